import { expect, onTestFinished, test, vi } from "vitest";
import { confirmDialog } from "../../src/tui/dialogs/confirm.ts";
import { DialogHost } from "../../src/tui/dialogs/dialog-host.ts";

function asking() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const host = new DialogHost({ changed: () => {}, reading: () => false, draft: () => "", type: () => {} });
  void host.ask<boolean>((answer) => confirmDialog("Sure?", answer), false);
  const readyAfter = (milliseconds: number): boolean => {
    vi.advanceTimersByTime(milliseconds);
    return host.ready;
  };
  return { host, readyAfter };
}

test("a dialog takes no answer until it has been in sight for a moment", () => {
  const { host, readyAfter } = asking();
  expect(readyAfter(5000)).toBe(false);
  host.drawn();
  expect([readyAfter(250), readyAfter(100)]).toEqual([false, true]);
});

test("a dialog takes no answer for as long as the user goes on typing", () => {
  const { host, readyAfter } = asking();
  for (let key = 0; key < 10; key++) {
    host.typed(true);
    host.drawn();
    expect(readyAfter(900)).toBe(false);
  }
  expect(readyAfter(200)).toBe(true);
});
