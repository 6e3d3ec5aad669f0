// The flags for cron and CI.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { FRONT_ENDS } from "./front-ends.ts";
import { eventsOf } from "./shell.ts";
import { openScreen, tuiMachine } from "./tui/screen.ts";

const GUIDED = { models: [{ id: "SmolLM3-3B" }], env: { LEMONADE_MODEL: "SmolLM3-3B" } };
const running = (command) => calling("bash_execute", { command });
/** Makes the app's timer of about an hour fire on SIGURG, so that the test need not guess how long a start takes. */
const CLOCK = `const real = setTimeout;
  globalThis.setTimeout = (work, ms, ...rest) => {
    if (ms > 3_400_000 && ms <= 3_600_000) process.on("SIGURG", work);
    return real(work, ms, ...rest);
  };`;

describe("--json", () => {
  it("gives the answer, what tools and commands changed, and the usage", async () => {
    const replies = [
      calling("file_write", { path: "new.txt", content: "new\n" }),
      running("rm gone; echo more >> kept; touch passing; rm passing"),
      "Done.",
    ];
    const { run } = await machine({ files: { gone: "a", kept: "b", same: "c" }, replies });
    const { code, stdout } = await run(["--json", "--yes", "q"]);
    const report = JSON.parse(stdout);
    expect([code, report]).toMatchObject([
      0,
      { ok: true, exit_code: 0, answer: "Done.", error: null, denied: [], steps: 3 },
    ]);
    expect(report.files_changed).toEqual([
      { path: "gone", change: "deleted" },
      { path: "kept", change: "modified" },
      { path: "new.txt", change: "created" },
    ]);
    expect(report.usage.total_tokens).toBeGreaterThan(0);
    expect((await run(["--list-sessions"])).stdout).toContain(report.session);
  });

  it("lists denials, for a query from stdin too", async () => {
    const { run } = await machine({ replies: [running("touch m"), "All done."] });
    const { code, stdout } = await run(["--json"], { stdin: "make m" });
    expect([code, JSON.parse(stdout)]).toMatchObject([
      3,
      { ok: false, error: { code: "denied" }, denied: [{ tool: "bash_execute" }], files_changed: [] },
    ]);
  });

  it("reports what a failed slash command changed", async () => {
    const { stdout } = await (await machine()).run(["--json", "/run touch m; false"]);
    expect(JSON.parse(stdout)).toMatchObject({ exit_code: 1, files_changed: [{ path: "m", change: "created" }] });
  });

  it.for([
    [["--prnt", "q"], 2, "usage"],
    [["--profile", "none", "q"], 2, "usage"],
    [["--cwd", "missing", "q"], 2, "usage"],
    [["--timeout", "soon", "q"], 2, "usage"],
    [["--resume"], 2, "usage"],
    [["--continue", "q"], 1, "not_started"],
    [["--model", "Unknown", "q"], 1, "model_not_found"],
  ])("writes an object for the failure of %j", async ([args, exitCode, errorCode]) => {
    const { code, stdout, stderr } = await (await machine()).run(["--json", ...args]);
    const report = JSON.parse(stdout);
    expect([code, report]).toMatchObject([exitCode, { ok: false, exit_code: exitCode, error: { code: errorCode } }]);
    expect(stderr).toContain(report.error.message);
  });
});

describe("--timeout", () => {
  it("ends the running command, and still reports the changes", async () => {
    const replies = [running("sleep 300 & echo $! > pid.new; mv pid.new pid; wait")];
    const { start, root, sh } = await machine({ files: { "clock.cjs": CLOCK }, replies });
    const app = start(["--json", "--yes", "--timeout", "1h", "q"], { env: { NODE_OPTIONS: "--require ./clock.cjs" } });
    await expect.poll(() => existsSync(join(root, "pid"))).toBe(true);
    app.child.kill("SIGURG");
    const { code, stdout } = await app.ended;
    expect([code, JSON.parse(stdout)]).toMatchObject([124, { exit_code: 124, error: { code: "timeout" } }]);
    expect(JSON.parse(stdout).files_changed).toEqual([{ path: "pid", change: "created" }]);
    const pid = readFileSync(join(root, "pid"), "utf8").trim();
    await expect.poll(() => sh(`ps -o stat= -p ${pid} || true`)).toMatch(/^(Z.*\n)?$/);
  });

  it.for([
    ["a model that never ends", ["-p", "q"], ""],
    ["input that never ends", ["-p"], null],
    ["a console that waits", ["--no-tui"], null],
  ])("ends %s", async ([, args, stdin]) => {
    const { run } = await machine({ replies: () => ({ finish: "never" }) });
    expect(await run(["--timeout", "1", ...args], { stdin })).toMatchObject({
      code: 124,
      stderr: expect.stringContaining("Stopped after 1s"),
    });
  });
});

it("--cwd moves the tools, the project's settings and the session", async () => {
  const files = { "a b/.gaia/gaia-bash.json": '{ "maxTokens": 55 }' };
  const { run, root, lemonade, sh } = await machine({ files, replies: [running("echo $PWD > here"), "ok", "again"] });
  await run(["--cwd", "a b", "-p", "--yes", "q"]);
  expect([sh("cat 'a b/here'"), lemonade.chats[0].max_tokens]).toEqual([`${root}/a b\n`, 55]);
  expect((await run(["-c", "-p", "q"], { cwd: join(root, "a b") })).stdout).toBe("again\n");
});

it("--no-session saves nothing, not after /clear nor into a session that it goes on from", async () => {
  const { run, sh, lemonade } = await machine({ replies: () => "ok" });
  await run(["--no-session"], { stdin: "one\n/clear\ntwo\n" });
  expect([lemonade.chats.length, sh("find ~ -path '*sessions*'")]).toEqual([2, ""]);
  await run(["-p", "first"]);
  const saved = sh("cat ~/.gaia/sessions/*.jsonl");
  expect(JSON.parse((await run(["--json", "-c", "--no-session", "second"])).stdout).session).toBe(null);
  expect(JSON.stringify(lemonade.chats.at(-1))).toContain("first");
  expect(sh("cat ~/.gaia/sessions/*.jsonl")).toBe(saved);
});

it("--no-session keeps no piped input, though the model can read it", async () => {
  const replies = ({ messages }) => {
    const path = /\/\S*stdin-\S*\.txt/.exec(messages.at(-1).content)?.[0];
    return messages.at(-1).role === "user" ? calling("file_read", { path, end_line: 1 }) : messages.at(-1).content;
  };
  const { run, sh } = await machine({ replies });
  const { stdout } = await run(["--no-session", "-p", "q"], { stdin: "private line\n".repeat(20_000) });
  expect(stdout).toContain("private line");
  expect(sh("grep -rl 'private line' ~ $TMPDIR || true")).toBe("");
});

it.for(FRONT_ENDS)("--no-session keeps what is typed in %s out of the input history", async ([, open]) => {
  const screen = await open({ args: ["--no-session"], replies: ["Noted."] });
  screen.send("a private matter");
  await screen.shows("Noted.");
  expect(screen.host.sh("grep -rl private ~ || true")).toBe("");
});

describe.for([
  ["native", {}],
  ["guided", GUIDED],
])("with a %s model", ([, options]) => {
  it("--no-tools offers, runs and reads nothing, and --system-prompt is then the whole prompt", async () => {
    const replies = [{ text: "No idea.", ...running("touch m") }];
    const { run, lemonade, sh } = await machine({ ...options, files: { "a.txt": "hidden words" }, replies });
    const args = ["-p", "--yes", "--no-tools", "--system-prompt", "Be a pirate.", "how many lines has a.txt?"];
    expect(await run(args)).toMatchObject({ code: 0, stdout: "No idea.\n" });
    const [{ messages, tools }] = lemonade.chats;
    expect([tools, sh("ls"), messages[0].role]).toEqual([undefined, "a.txt\n", "system"]);
    expect(messages[0].content).toMatch(/^Be a pirate\.(\s*\/no_think)?$/);
    expect(JSON.stringify(messages)).not.toContain("hidden words");
  });

  it.for(["explain trap", "how many lines has a.txt?"])("--system-prompt comes with %j", async (query) => {
    const { run, lemonade } = await machine({ ...options, files: { "a.txt": "a\n" }, replies: () => "wc -l a.txt" });
    await run(["-p", "--system-prompt", "Be a pirate.", query]);
    expect(JSON.stringify(lemonade.chats.at(-1))).toContain("Be a pirate.");
  });
});

it("--no-tools refuses input that the model could only look into with tools", async () => {
  const { run, lemonade } = await machine();
  const { code, stderr } = await run(["-p", "--no-tools", "q"], { stdin: "line\n".repeat(20_000) });
  expect([code, stderr, lemonade.chats]).toEqual([1, expect.stringContaining("too large"), []]);
});

it("gives the JSON events of a call its id", async () => {
  const calls = ["a", "b"].map((path) => ({ name: "file_read", arguments: { path } }));
  const { stdout } = await (await machine({ replies: [{ calls }, "ok"] })).run(["--json-events", "q"]);
  const ids = eventsOf(stdout).flatMap(({ type, call_id }) => (type.startsWith("tool_") ? call_id : []));
  expect(ids).toEqual([...Array(4).fill(ids[0]), ...Array(4).fill(ids[4])]);
  expect(ids[0]).not.toBe(ids[4]);
});

it.for([[["--resume"]], [["--resume", "-p", "q"]], [["q", "--resume"]]])(
  "%j needs a terminal to pick at",
  async ([args]) => {
    expect(await (await machine()).run(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--list-sessions"),
    });
  },
);

it("--timeout gives the terminal back, and says how to resume with the profile", async () => {
  const host = await tuiMachine({ files: { "clock.cjs": CLOCK }, replies: ["Noted."] });
  host.sh(`mkdir ~/.gaia; echo '{ "profiles": { "my job": {} } }' > ~/.gaia/gaia-bash.json`);
  const script = 'echo $$ > pid; NODE_OPTIONS="--require ./clock.cjs" exec "$@"';
  const screen = openScreen(host, {
    args: ["--tui", "--timeout", "1h", "--profile", "my job", "q"],
    script,
    columns: 120,
  });
  await expect.poll(screen.text).toContain("Noted.");
  host.sh('kill -URG "$(cat pid)"');
  expect(await screen.ended).toBe(124);
  expect(screen.text()).toMatch(/gaia-bash --profile 'my job' --resume session-.*Stopped after 1h/s);
});
