import { calling } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { KEY, running, tui } from "./screen.ts";

test("the input is edited as in readline, cleared by esc, and brought back by up", async () => {
  const screen = await tui();
  screen.type(`one two three${KEY.ctrl("w")}${KEY.ctrl("a")}${KEY.ctrl("y")} \x1bd\x1b[13;2u`);
  await screen.shows("› three\n   two\n");
  screen.type(KEY.esc);
  await screen.shows("Ask for something");
  screen.type(KEY.up);
  await screen.shows("› three\n   two\n");
});

test("shift-tab goes back through the candidates", async () => {
  const screen = await tui({ files: { "a1.sh": "", "a2.sh": "" } });
  screen.type(`/lint a${KEY.tab}`);
  await screen.shows("a2.sh");
  screen.type("\x1b[Z");
  await screen.shows("› /lint a2.sh");
});

test("up takes a queued message back", async () => {
  const screen = await tui({ replies: [{ text: "Going on", finish: "never" }] });
  screen.send("go");
  await screen.shows("Going on");
  screen.send("next");
  await screen.shows("queued: next");
  screen.type(KEY.up);
  await screen.shows("─\n› next\n");
  expect(screen.text()).not.toContain("queued");
});

test("the wheel and shift-up scroll, ctrl-end goes back, and ctrl-l redraws", async () => {
  const screen = await tui();
  screen.send("/run seq 100");
  await screen.shows(/100\n.*exit 0[\s\S]*\[ok\]/);
  for (const key of ["\x1b[<64;1;1M", "\x1b[1;2A"]) {
    screen.type(key);
    await screen.shows("pgdn for newer");
    screen.type("\x1b[1;5F");
    await screen.hides("pgdn for newer");
  }
  screen.terminal.write("\x1b[2J");
  await screen.hides("[ok]");
  screen.type(KEY.ctrl("l"));
  await screen.shows("[ok]");
});

test.each([
  ["1", "vt200"],
  ["0", "none"],
])("GAIA_TUI_MOUSE=%s sets the mouse reports to %s", async (GAIA_TUI_MOUSE, mode) => {
  expect((await tui({ env: { GAIA_TUI_MOUSE } })).terminal.modes.mouseTrackingMode).toBe(mode);
});

test("a destructive command has a red border and wrap marks, and ctrl-c cancels its turn", async () => {
  const screen = await tui({ replies: [running(`rm -rf ${"folder ".repeat(15)}`)] });
  screen.send("go");
  await screen.asks("│ ↳ ");
  expect(screen.cellAt("╭").getFgColor()).toBe(1);
  screen.type(KEY.ctrl("c"));
  await screen.shows(/Cancelled\.[\s\S]*Ask for something/);
});

test("shell text is not taken for Markdown, and a failed turn shows in the bar", async () => {
  const screen = await tui({
    replies: ["Remove *.log and *.tmp, not __init__.py", { httpError: { status: 401, body: { error: "no" } } }],
  });
  screen.send("go");
  await screen.shows("Remove *.log and *.tmp, not __init__.py");
  screen.send("again");
  await screen.shows(/^\[!\]/m);
});

test("a long diff is folded until ctrl-o", async () => {
  const content = Array.from({ length: 30 }, (_, n) => `row ${n}\n`).join("");
  const screen = await tui({
    args: ["--yes"],
    rows: 60,
    replies: [calling("file_write", { path: "a.txt", content }), "Saved."],
  });
  screen.send("go");
  await screen.shows("Saved.");
  expect(screen.text().match(/row \d+/g).length).toBeLessThanOrEqual(14);
  screen.type(KEY.ctrl("o"));
  await expect.poll(() => screen.text().match(/row \d+/g)).toHaveLength(30);
});

test("a full input history is moved aside, and input over 16 KiB is not stored", async () => {
  const screen = await tui({ replies: ["One.", "Two."] });
  screen.host.sh(`yes '{"version":1,"text":"old"}' | head -n 11000 > ~/.gaia/input-history.jsonl`);
  screen.send("short");
  await screen.shows("One.");
  screen.send(KEY.paste(Array.from({ length: 4000 }, (_, n) => n).join(" ")));
  await screen.shows("Two.");
  expect(screen.host.sh("cd ~/.gaia; ls input*; tail -n 1 input*")).toBe(
    'input-history.jsonl.1\n{"version":1,"text":"short"}',
  );
});
