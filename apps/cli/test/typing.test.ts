import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { APPS, calling, needsPrograms, withoutContext } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { gate, KEY, openScreen, running, tui, tuiMachine, turns } from "./tui/screen.ts";

const said = (host) =>
  turns(host)
    .at(-1)
    ?.messages.filter(({ role }) => role === "user")
    .map(({ content }) => withoutContext(content));
const rules = (host) => host.sh("cat ~/.gaia/security/allowed_tools.json 2>/dev/null || true");
const WRITE = calling("file_write", { path: "m", content: "x\n" });

async function lineConsole({ script, args = ["--no-tui"], ...options } = {}) {
  const host = await tuiMachine(options);
  const screen = openScreen(host, { args, columns: 120, rows: 50, script });
  if (args.includes("--no-tui")) await screen.shows(/^>/m);
  return { ...screen, host };
}

describe("a sentence typed at a dialog of the TUI", () => {
  it.for(["actually no", "you should not", "yes but wait", "please stop", "no way", "run it later", "ab"])(
    "%j answers nothing, withdraws the question, and goes to the model",
    async (sentence) => {
      const screen = await tui({ replies: [running("touch m"), "Heard."] });
      screen.send("go");
      await screen.asks("$ touch m");
      await screen.typeSlowly(`${sentence}\r`);
      await screen.shows("Heard.");
      expect(screen.raw()).not.toMatch(/Previewing|Why\?/);
      expect([screen.host.sh("ls"), rules(screen.host), said(screen.host)]).toEqual(["", "", ["go", sentence]]);
    },
  );

  it.for([
    ["toda", "y"],
    ["keep the dat", "a"],
  ])("%j is not answered by its last letter, after a pause for the dialog", async ([start, letter]) => {
    const { opened, open } = gate();
    const screen = await tui({ replies: [{ ...WRITE, gate: opened }, "Heard."] });
    screen.send("go");
    await screen.shows("esc cancels");
    screen.type(start);
    await screen.shows(`› ${start}`);
    open();
    await screen.asks("a always");
    await screen.typeSlowly(`${letter}\r`);
    await screen.shows("Heard.");
    expect([screen.host.sh("ls"), said(screen.host)]).toEqual(["", ["go", start + letter]]);
  });

  it("a alone saves nothing, and backspace takes a letter back", async () => {
    const screen = await tui({ replies: [WRITE, "Done."] });
    screen.send("go");
    await screen.asks("a always");
    await screen.typeSlowly("y\x7f");
    await screen.typeSlowly("a", 1500);
    await screen.shows('Press enter for "always"');
    expect([screen.host.sh("ls"), rules(screen.host)]).toEqual(["", ""]);
    screen.type(KEY.enter);
    await screen.shows("Done.");
    expect([screen.host.sh("ls"), rules(screen.host)]).toEqual(["m\n", expect.stringContaining("write:")]);
  });

  it("starts no download", async () => {
    const screen = await tui({ columns: 120 });
    screen.send("/model Qwen3-0.6B-GGUF");
    await screen.asks("Download it", "y yes");
    await screen.typeSlowly("you must not");
    await screen.asks("› you must not", "y yes");
    expect(screen.host.lemonade.downloads).toEqual([]);
  });
});

describe("a sentence typed at a question of the console", () => {
  it.for(["xterm", "dumb"])("answers nothing and goes to the model, with TERM=%s", async (TERM) => {
    const screen = await lineConsole({ env: { TERM }, replies: [WRITE, WRITE, "Two."] });
    screen.send("go");
    await screen.shows("Allow?");
    screen.send("actually no");
    await expect.poll(() => screen.text().match(/Allow\?/g)).toHaveLength(2);
    screen.send("yes but wait");
    await screen.shows("Two.");
    expect([screen.host.sh("ls"), said(screen.host)]).toEqual(["", ["go", "actually no", "yes but wait"]]);
  });

  it.for(["xterm", "dumb"])("is finished before a question that comes in mid-word, with TERM=%s", async (TERM) => {
    const { opened, open } = gate();
    const screen = await lineConsole({ env: { TERM }, replies: [{ ...WRITE, gate: opened }, "Heard."] });
    screen.send("go");
    await expect.poll(() => turns(screen.host)).toHaveLength(1);
    await screen.enter("");
    await screen.typeSlowly("not to");
    open();
    await screen.shows("+x");
    await screen.typeSlowly("day\r");
    await screen.shows("Heard.");
    expect([screen.host.sh("ls"), said(screen.host)]).toEqual(["", ["go", "not today"]]);
  });

  it("goes to the model with the denial in a single query", async () => {
    const screen = await lineConsole({ args: ["go"], replies: [WRITE, "Denied."] });
    await screen.shows("Allow?");
    screen.send("you should not");
    await screen.shows(/not one of the choices\.\nAllow\?/);
    screen.send("n");
    expect([await screen.ended, turns(screen.host)[1].messages.at(-1).content]).toEqual([
      0,
      expect.stringContaining("you should not"),
    ]);
  });
});

describe("an approval of a read", () => {
  const path = `~/${"a long folder name/".repeat(6)}diary.txt`;
  const replies = [calling("file_read", { path }), "Read."];
  const write = (host) => host.sh(`f=~/"${path.slice(2)}"; mkdir -p "$(dirname "$f")"; echo dear > "$f"`);

  it("shows the whole path, the reason and the rule in the TUI", async () => {
    const screen = await tui({ replies });
    write(screen.host);
    screen.send("go");
    await screen.asks(/diary\.txt[\s\S]*in your home folder[\s\S]*reading ~\/a long[\s\S]*diary\.txt/);
    screen.send("a");
    await screen.shows("Read.");
    expect(rules(screen.host)).toContain(`read:${path}`);
  });

  it("shows them in the console", async () => {
    const host = await tuiMachine({ replies });
    write(host);
    const { stderr } = await host.run([], { stdin: "go\ny\n" });
    expect(stderr).toMatch(/^Read .*diary\.txt\n│ .*in your home folder[\s\S]*reading ~\/.*diary\.txt\nAllow\?/m);
    expect(turns(host)[1].messages.at(-1).content).toContain("dear");
  });
});

describe.for([
  ["the TUI", tui],
  ["the console", lineConsole],
  ["the console on a dumb terminal", (options) => lineConsole({ ...options, env: { TERM: "dumb" } })],
  ["the console under tee", (options) => lineConsole({ ...options, script: '"$@" | tee "$HOME/log"' })],
])("an unmarked paste into %s", ([name, open]) => {
  /** Sends the draft as a person does, who looks at it first. */
  const sendDraft = async (screen, last) => {
    await screen.shows(last);
    await screen.typeSlowly(" ", 600);
    screen.send("!");
  };

  it.for([
    ["one\r/run touch m\r\tthree\r", "one\n/run touch m\n\tthree\n !"],
    ["one\n/run touch m\nthree", "one\n/run touch m\nthree !"],
    ["one\r\nthree", "one\nthree !"],
  ])("is one draft: %j", async ([pasted, message]) => {
    const screen = await open({ replies: ["Got it."] });
    screen.type(pasted);
    await sendDraft(screen, "three");
    await screen.shows("Got it.");
    // A terminal that edits lines itself makes two line ends of CRLF.
    const sent = said(screen.host).map((text) => text.replace("one\n\n", "one\n"));
    expect([sent, screen.host.sh("ls")]).toEqual([[message], ""]);
  });

  it("answers no question", async () => {
    const screen = await open({ replies: [WRITE, "Denied."] });
    screen.send("go");
    await (name === "the TUI" ? screen.asks("a always") : screen.shows("Allow?"));
    screen.type("a\ry\rlast");
    await screen.shows("last");
    await screen.typeSlowly(" ", 1200);
    screen.type(KEY.ctrl("c"));
    await screen.shows("Cancelled.");
    expect([screen.host.sh("ls"), rules(screen.host)]).toEqual(["", ""]);
  });

  it("is refused if huge, and the next line works", async () => {
    const screen = await open({});
    screen.type(name.includes("dumb") ? `${"x".repeat(5000)}\r` : `${"x".repeat(3_000_000)}\r/run touch m\r`);
    await screen.shows(/over the limit of 1 MiB|cuts lines at 4095 bytes/);
    // Keys are dropped with the paste for as long as it lasts.
    await expect.poll(() => screen.enter("/run touch next").then(() => screen.host.sh("ls"))).toBe("next\n");
  });
});

it.for([[], ["--no-tui"]])("tmux's paste-buffer without -p makes one draft, with %j", async (args, context) => {
  needsPrograms(context, "tmux");
  const host = await tuiMachine({ replies: ["Got it."] });
  const tmux = (...words) =>
    execFileSync("tmux", ["-S", join(host.env.TMPDIR, "tmux"), ...words], {
      cwd: host.root,
      env: host.env,
      encoding: "utf8",
    });
  const shows = (text) => expect.poll(() => tmux("capture-pane", "-p")).toMatch(text);
  tmux("new-session", "-d", process.execPath, APPS.cli, ...args);
  onTestFinished(() => void tmux("kill-server"));
  await shows(/Ask for something|say what you need/);
  const text = `${Array.from({ length: 1000 }, (_, n) => `line ${n}\n`).join("")}/run touch m\nlast`;
  tmux("set-buffer", text);
  tmux("paste-buffer");
  await shows("[Pasted text #1, 1002 lines]");
  tmux("send-keys", "Enter");
  await expect.poll(() => said(host)).toEqual([text]);
  expect(host.sh("ls")).toBe("");
});
