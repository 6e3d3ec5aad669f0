import { withoutContext } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { KEY, openScreen, running, tui, tuiMachine } from "./screen.ts";

/** The private modes that are not as a terminal starts out. */
function modesLeftChanged(raw: string): string[] {
  const last = new Map([...raw.matchAll(/\x1b\[\?(\d+)([hl])/g)].map(([, mode, state]) => [mode, state]));
  expect([...last.keys()]).toEqual(expect.arrayContaining(["1049", "2004", "25"]));
  return [...last].filter(([mode, state]) => state !== (["7", "25"].includes(mode) ? "h" : "l")).map(([mode]) => mode);
}

const WATCHED = `stty -g > before; bash -c 'echo $$ > pid; exec "$@"' bash "$@"; echo "code $?"; stty -g > after`;
const signalled = (name: string) => (screen) => process.kill(Number(screen.host.sh("cat pid")), name);

test.each([
  ["/exit", (screen) => screen.send("/exit"), 0],
  ["ctrl-d", (screen) => screen.type(KEY.ctrl("d")), 0],
  ["ctrl-c twice", (screen) => screen.type(KEY.ctrl("c").repeat(2)), 130],
  ["SIGTERM", signalled("SIGTERM"), 143],
  ["SIGHUP", signalled("SIGHUP"), 129],
  ["SIGQUIT", signalled("SIGQUIT"), 131],
])("%s gives the terminal back as it was, with the way to resume", async (name, end, code) => {
  const screen = await tui({ script: WATCHED, replies: ["Hello."] });
  screen.send("hi");
  await screen.shows(/Hello\.[\s\S]*\[ok\]/);
  end(screen);
  await screen.ended;
  expect(screen.text()).toContain(`code ${code}`);
  expect(/gaia-bash --resume session-/.test(screen.text())).toBe(name !== "SIGQUIT");
  expect(modesLeftChanged(screen.raw())).toEqual([]);
  expect(screen.host.sh("cat after")).toBe(screen.host.sh("cat before"));
});

test("a crash gives the terminal back, with the error in sight", async () => {
  const screen = await tui({
    files: { "crash.cjs": 'process.on("SIGURG", () => { throw new Error("planted fault"); });' },
    script: `export NODE_OPTIONS="--require $PWD/crash.cjs"; ${WATCHED}`,
  });
  signalled("SIGURG")(screen);
  await screen.ended;
  expect(screen.text()).toMatch(/planted fault[\s\S]*code 1/);
  expect(modesLeftChanged(screen.raw())).toEqual([]);
  expect(screen.host.sh("cat after")).toBe(screen.host.sh("cat before"));
});

test("ctrl-z stops the job with the terminal restored, and fg brings the screen back", async () => {
  const screen = await tui({ script: `set -m; stty -g > before; "$@"; stty -g > after; echo paused; read -r; fg` });
  screen.type(`draft${KEY.ctrl("z")}`);
  await screen.shows("paused");
  expect(modesLeftChanged(screen.raw())).toEqual([]);
  expect(screen.host.sh("cat after")).toBe(screen.host.sh("cat before"));
  screen.resize(50, 12);
  screen.type(KEY.enter);
  await screen.shows(/^─{50}\n› draft\n─{50}\n\[ok\]/m);
  screen.type("ed");
  await screen.shows("› drafted");
});

test("/edit hands the terminal and its keys to the editor, then restores the screen", async () => {
  const screen = await tui({
    files: { "editor.sh": 'echo "editing"; read -r line; echo "$line" > "$1"' },
    env: { EDITOR: "sh editor.sh" },
  });
  screen.send("/edit notes.txt");
  await screen.shows("editing");
  expect(modesLeftChanged(screen.raw())).toEqual([]);
  screen.send("typed in the editor");
  await screen.shows(/› \/edit notes.txt[\s\S]*\[ok\]/);
  expect(screen.host.sh("cat notes.txt")).toBe("typed in the editor\n");
});

test.each(["neo-blessed", "blessed"])("on %s, a turn with an approval survives any resize", async (library) => {
  const screen = await tui({
    env: { GAIA_TUI_LIBRARY: library, TERM: "tmux-256color" },
    replies: [running("echo 表示 > m"), "| a | b |\n|---|---|\n| 表示 | `cp f.{a,b} x` |\n\n- last"],
  });
  const resizeAround = async () => {
    for (const [width, height] of [
      [1, 1],
      [2, 2],
      [3, 40],
      [200, 1],
      [7, 5],
      [13, 9],
      [250, 70],
      [80, 24],
    ]) {
      const before = screen.raw().length;
      screen.resize(width, height);
      await expect.poll(() => screen.raw().slice(before), { interval: 10 }).toContain("\x1b[2J");
    }
  };
  screen.send("go");
  await screen.asks("$ echo");
  await resizeAround();
  await screen.asks(/^╭─ Run a command ─{62}╮$/m);
  screen.type("y");
  await screen.shows(/last[\s\S]*\[ok\]/);
  await resizeAround();
  await screen.shows(/表示 │ cp f\.\{a,b\} x\n\n {2}• last[\s\S]*^─{80}\n\[ok\]/m);
  screen.send("/exit");
  expect(await screen.ended).toBe(0);
  expect(modesLeftChanged(screen.raw())).toEqual([]);
});

test("wide characters are never split, and no row is wider than the screen", async () => {
  const unit = "表示✅👩‍💻é";
  const screen = await tui({ columns: 40, replies: [{ text: [...unit.repeat(30)] }] });
  screen.send("go");
  const reply = () => screen.lines().filter((line) => /[表✅é]/u.test(line));
  await expect.poll(() => reply().join("").replaceAll(" ", "")).toBe(unit.repeat(30));
  for (const line of reply()) {
    const columns = line
      .replaceAll(" ", "")
      .replaceAll("👩‍💻", "..")
      .replace(/[表示✅]/gu, "..");
    expect(columns).toMatch(/^[.é]{1,38}$/);
  }
  screen.type("still here");
  await screen.shows("› still here");
});

test("tags and escape sequences from the model, a file or a command stay text", async () => {
  const nasty = "{red-fg}x{/} \x1b]0;title\x07\x1b[31mred\x1b[2J\x9b6n";
  const screen = await tui({ files: { "n.txt": nasty }, replies: [nasty] });
  screen.send("go");
  await screen.shows("{red-fg}x{/} ^[]0;title^G^[[31mred^[[2J<U+009B>6n");
  screen.send("/run cat n.txt");
  await screen.shows(/^ {2}\{red-fg\}x\{\/\} red\n.*exit 0/m);
  expect(screen.raw()).not.toMatch(/\x1b\]|\x07|\x9b|\x1b\[31m/);
});

test("NO_COLOR leaves only bold, underline and inverse", async () => {
  const screen = await tui({ env: { NO_COLOR: "1" }, replies: ["```bash\necho 'hi'\n```"] });
  screen.send("go");
  await screen.shows("echo 'hi'");
  expect(new Set(screen.raw().match(/\x1b\[[\d;]*m/g))).toEqual(new Set(["\x1b[1m", "\x1b[m"]));
});

test.each([
  ["--no-tui", { args: ["--no-tui"] }],
  ["TERM=dumb", { script: 'TERM=dumb "$@"' }],
  ["redirected stdin", { script: 'cat | "$@"' }],
])("%s gives the plain console", async (_, options) => {
  const screen = openScreen(await tuiMachine({ replies: ["Plain answer."] }), options);
  screen.send("hi");
  await screen.shows("Plain answer.");
  expect(screen.raw()).not.toContain("\x1b[?1049h");
});

test("redirected stdout gives the plain console, and the pipe gets the answer alone", async () => {
  const host = await tuiMachine({ replies: ["Plain answer."] });
  const screen = openScreen(host, { script: '"$@" | cat > piped' });
  screen.send("hi");
  await expect.poll(() => host.lemonade.chats).toHaveLength(1);
  screen.send("/exit");
  await screen.ended;
  expect(host.sh("cat piped")).toBe("Plain answer.\n");
  expect(screen.text()).toContain("say what you need");
  expect(screen.raw()).not.toContain("\x1b[?1049h");
});

test("--tui takes the screen on pipes, runs the query first, and ends with its input", async () => {
  const host = await tuiMachine({ replies: ["First.", running("touch m"), "Second."] });
  const { code, stdout, stderr } = await host.run(["--tui", "one"], { stdin: "two\n" });
  expect([code, stderr]).toEqual([3, expect.stringMatching(/Not done.*touch m/)]);
  expect(modesLeftChanged(stdout)).toEqual([]);
  const asked = host.lemonade.chats.at(-1).messages.filter(({ role }) => role === "user");
  expect(asked.map(({ content }) => withoutContext(content))).toEqual(["one", "two"]);
  expect(host.sh("ls")).toBe("");
});

test("a bad setting is named before the screen is taken", async () => {
  const screen = openScreen(await tuiMachine({ env: { GAIA_TUI_LIBRARY: "curses" } }));
  expect(await screen.ended).toBe(2);
  expect(screen.text()).toContain("GAIA_TUI_LIBRARY must be neo-blessed or blessed");
});

test("--debug writes to a file, not to the screen", async () => {
  const screen = await tui({ args: ["--debug"], replies: ["Hello."] });
  screen.send("hi");
  await screen.shows("Hello.");
  expect(screen.host.sh('cat "$TMPDIR"/gaia-bash-*/debug.log')).toContain('\\nhi"');
  expect(screen.raw()).not.toContain("[debug");
});
