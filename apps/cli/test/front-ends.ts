import { withoutContext } from "@gaia/test-kit";
import { expect } from "vitest";
import { openScreen, tui, tuiMachine, turns } from "./tui/screen.ts";

type Options = Parameters<typeof tui>[0];

const SIZE = { columns: 140, rows: 50 };

/** The line console on a real terminal, at its first prompt. */
export async function lineConsole({ args = [], ...options }: Options = {}) {
  const host = await tuiMachine(options);
  const screen = openScreen(host, { args: ["--no-tui", ...args], ...SIZE });
  const idle = () => expect.poll(() => screen.text().trimEnd().split("\n").at(-1), { interval: 15 }).toBe(">");
  await idle();
  return { ...screen, host, idle };
}

/** Both front ends, for `describe.for`. */
export const FRONT_ENDS = [
  ["the TUI", (options: Options = {}) => tui({ ...SIZE, ...options })],
  ["the console", lineConsole],
] as const;

/** The messages of the latest request that are the user's. */
export const said = (host) =>
  turns(host)
    .at(-1)
    ?.messages.filter(({ role }) => role === "user")
    .map(({ content }) => withoutContext(content));

/** Enters a line during a turn, and waits until the front end holds it. */
export async function typeAhead(screen, line: string): Promise<void> {
  const fullScreen = screen.terminal.buffer.active.type === "alternate";
  screen.send(line);
  // The console shows the line end only once it has taken the line.
  await (fullScreen ? screen.shows(`queued: ${line}`) : expect.poll(screen.raw).toContain(`${line}\r`));
}

/** Answers a yes-or-no question. */
export async function confirm(screen, question: string | RegExp, answer: "y" | "n"): Promise<void> {
  if (screen.terminal.buffer.active.type === "alternate") await screen.asks(question, "y yes");
  else {
    await screen.shows(question);
    await expect.poll(() => screen.text().trimEnd()).toMatch(/\[y\/N\]$/);
  }
  screen.send(answer);
}
