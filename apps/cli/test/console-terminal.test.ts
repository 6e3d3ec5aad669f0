import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { machine, needsPrograms, processesMatching, withoutContext } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { gate, KEY, openScreen, running } from "./tui/screen.ts";

const PROMPT = /^>\s*$(?![\s\S]*\S)/m;
const said = ({ lemonade }) =>
  lemonade.chats
    .at(-1)
    .messages.filter(({ role }) => role === "user")
    .map(({ content }) => withoutContext(content));

/** The plain console on a real terminal, at its first prompt. */
async function plain({ script, ...options } = {}) {
  const host = await machine(options);
  const screen = openScreen(host, { args: ["--no-tui"], columns: 120, rows: 50, script });
  await screen.shows(PROMPT);
  const asked = (count) => expect.poll(() => host.lemonade.chats.length).toBe(count);
  return { ...screen, host, asked, touched: () => existsSync(join(host.root, "m")) };
}

describe("the plain console on a terminal", () => {
  it.for(["xterm", "dumb"])("never takes what was typed ahead for an approval, with TERM=%s", async (TERM) => {
    const { opened, open } = gate();
    const screen = await plain({
      env: { TERM },
      replies: [{ ...running("touch m"), gate: opened }, running("touch m"), "Later."],
    });
    screen.send("go");
    await screen.asked(1);
    await screen.enter("y");
    screen.type("yes");
    await screen.shows("yes");
    open();
    await screen.shows("Allow?");
    screen.type(KEY.enter);
    await screen.shows("Later.");
    expect([screen.touched(), said(screen.host)]).toEqual([false, ["go", "y"]]);
  });

  it("cancels a command on ctrl-c, with what was typed ahead, and goes on", async () => {
    const screen = await plain({ replies: [running("sleep 7311"), "Still here."] });
    screen.send("go");
    await screen.shows("Allow?");
    screen.send("y");
    await expect.poll(() => processesMatching("sleep 7311").length).toBeGreaterThan(0);
    screen.type(`then deploy\r${KEY.ctrl("c")}`);
    await screen.shows(/Cancelled\.\n>/);
    screen.type(KEY.up + KEY.up);
    await screen.shows(/Cancelled\.\n> go/);
    screen.send(" on");
    await screen.shows("Still here.");
    expect([said(screen.host), processesMatching("sleep 7311")]).toEqual([["go", "go on"], []]);
  });

  it("cancels the turn on ctrl-c at an approval", async () => {
    const screen = await plain({ replies: [running("touch m")] });
    screen.send("go");
    await screen.shows("Allow?");
    screen.type(`y${KEY.ctrl("c")}`);
    await screen.shows(/Cancelled\.\n>\n/);
    screen.type(KEY.ctrl("d"));
    expect([await screen.ended, screen.touched()]).toEqual([0, false]);
  });

  it("clears the line on ctrl-c, quits on two more however quick, and leaves the terminal as it was", async () => {
    const screen = await plain({ script: 'stty -g; "$@"; echo "code $?"; stty -g' });
    screen.type(`half${KEY.ctrl("c")}`);
    screen.type(KEY.ctrl("c").repeat(2));
    await screen.ended;
    expect(screen.text()).toMatch(/^([\da-f:]+)\n.*ctrl-c again.*code 130\n\1\n/s);
    expect([screen.text().includes("half"), screen.terminal.modes.bracketedPasteMode]).toEqual([false, false]);
  });

  it("sends a paste as one message, on Enter", async () => {
    const screen = await plain({ replies: ["Got it."] });
    expect(screen.terminal.modes.bracketedPasteMode).toBe(true);
    screen.type("fix: \x1b[200~one\r/exit\r\t");
    await screen.shows("fix:");
    screen.type("three\r\x1b[201~");
    screen.send("please");
    await screen.shows("Got it.");
    expect(said(screen.host)).toEqual(["fix: one\n/exit\n\tthree\nplease"]);
  });

  it("stops with its launcher on ctrl-z, and reads on after fg", async () => {
    const script = `set -m; sh -c '"$@"; exit' sh "$@"; echo "stopped $?"; read -r; fg >/dev/null`;
    const screen = await plain({ script, replies: ["Back."] });
    screen.type(`hel${KEY.ctrl("z")}`);
    await screen.shows("stopped 148");
    screen.send("");
    await screen.shows(/stopped 148\s+> hel/);
    screen.send("lo");
    await screen.shows("Back.");
    expect(said(screen.host)).toEqual(["hello"]);
  });

  it("survives a tab that is typed before it has started", async () => {
    const screen = openScreen(await machine(), { args: ["--no-tui"], script: 'stty -icanon; echo ready; "$@"' });
    await screen.shows("ready");
    screen.type("/exi\t");
    await screen.shows("> /exit");
    screen.send("");
    expect(await screen.ended).toBe(0);
  });

  it("hands the terminal to vi for /edit, and takes it back", async (context) => {
    needsPrograms(context, "vi");
    const screen = await plain({ files: { "a.sh": "first\n" }, env: { VISUAL: "vi" }, replies: ["Seen."] });
    screen.send("/edit a.sh");
    await screen.shows(/^first\n~/m);
    screen.type(`osecond${KEY.esc}:wq\r`);
    await screen.shows(PROMPT);
    screen.send("look");
    await screen.shows("Seen.");
    expect([screen.host.sh("cat a.sh"), said(screen.host)]).toEqual([
      "first\nsecond\n",
      [expect.stringMatching(/I edited .*a\.sh.*look/s)],
    ]);
  });

  it("leaves ctrl-c to an editor that has the terminal", async () => {
    const VISUAL = `trap 'echo "caught $((n += 1))"' INT; echo editing; until [ -e done ]; do sleep 0.3; done; :`;
    const screen = await plain({ env: { VISUAL }, replies: ["Alive."] });
    screen.send("/edit a.sh");
    await screen.shows("editing");
    for (const count of [1, 2, 3]) {
      screen.type(KEY.ctrl("c"));
      await screen.shows(`caught ${count}`);
    }
    screen.host.sh("touch done");
    await screen.shows(PROMPT);
    screen.send("hi");
    await screen.shows("Alive.");
  });

  it.for([
    ["1", false],
    ["", true],
  ])("with NO_COLOR=%j has colours: %j", async ([NO_COLOR, coloured]) => {
    const screen = await plain({ env: { NO_COLOR }, replies: [running("rm -r x"), "Done."] });
    screen.send("go");
    await screen.shows("Allow?");
    screen.send("n");
    await screen.shows("Done.");
    expect(/\x1b\[[\d;]*m/.test(screen.raw())).toBe(coloured);
  });
});

describe("with stdout redirected", () => {
  it("keeps the status up while the answer goes to a file", async () => {
    const { opened, open } = gate();
    const screen = await plain({ script: '"$@" > log', replies: [{ text: "An answer.", finishGate: opened }] });
    screen.send("go");
    await screen.shows(/^Answering · /m);
    open();
    await screen.shows(PROMPT);
    expect(screen.host.sh("cat log")).toBe("An answer.\n");
  });

  it("draws nothing over an answer, nor leaves a line open for it, however late a pipe's reader shows it", async () => {
    const { opened, open } = gate();
    const screen = await plain({
      script: `"$@" | { until [ -e show ]; do sleep 0.05; done; cat; }`,
      replies: [
        { text: "Looking.", ...running("touch m") },
        { text: "Done.", gate: opened },
      ],
    });
    screen.send("go");
    await screen.shows("Allow?");
    screen.send("n");
    await screen.asked(2);
    // Long enough for the status to be drawn, if it were.
    await sleep(1200);
    open();
    await screen.shows(/denied.*\n>\n/);
    screen.host.sh("touch show");
    await screen.shows(/\n>\nLooking\.\nDone\.\n/);
    expect(screen.raw().slice(screen.raw().indexOf("bash_execute"))).not.toMatch(/\x1b\[\d?[JK]/);
    expect(screen.text()).toMatch(/^Allow\?.*:\nn\n/m);
  });
});

describe("a single query on a terminal", () => {
  it.for(["", "echo y |"])("asks at the terminal each time, and not what came before: %j", async (pipe) => {
    const { opened, open } = gate();
    const host = await machine({ replies: [{ ...running("touch no"), gate: opened }, running("touch m"), "Done."] });
    const screen = openScreen(host, { args: ["go"], script: `stty -g; ${pipe} "$@"; stty -g`, columns: 120 });
    await expect.poll(() => host.lemonade.chats.length).toBe(1);
    screen.type("y\ryes");
    await screen.shows("yes");
    open();
    await screen.shows("Allow?");
    screen.send("");
    await screen.shows(/touch m\n.*Allow\?/s);
    screen.send("y");
    await screen.ended;
    expect([host.sh("ls"), screen.text()]).toEqual(["m\n", expect.stringMatching(/^([\da-f:]+)\n.*Done\.\n\1\n/s)]);
  });

  it("leaves keys to the shell while it asks nothing", async () => {
    const { opened, open } = gate();
    const host = await machine({ replies: [{ text: "Done.", gate: opened }] });
    const screen = openScreen(host, { args: ["go"], script: '"$@"; read -r line; echo "shell got $line"' });
    await expect.poll(() => host.lemonade.chats.length).toBe(1);
    screen.send("make");
    await screen.shows("make");
    open();
    await screen.shows("shell got make");
  });

  it("ends with 130 on ctrl-c at an approval", async () => {
    const host = await machine({ replies: [running("touch m")] });
    const screen = openScreen(host, { args: ["go"] });
    await screen.shows("Allow?");
    screen.type(KEY.ctrl("c"));
    expect([await screen.ended, host.sh("ls")]).toEqual([130, ""]);
  });
});
