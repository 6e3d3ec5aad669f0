import { existsSync } from "node:fs";
import { calling, machine, needs, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { eventsOf, inShell } from "./shell.ts";
import { tuiMachine } from "./tui/screen.ts";

const WRITE = calling("file_write", { path: "x.txt", content: "x\n" });
const claiming = (answer = "I have created x.txt.") => ({
  replies: (chat) => (chat.messages.at(-1).role === "tool" ? answer : WRITE),
});

describe("a call that nobody could approve", () => {
  it.for([
    [["-p", "go"], ""],
    [["--code", "go"], ""],
    [["go"], ""],
    [[], "go\n"],
    [[], "go\n/run true\n"],
    [["--json-events", "go"], ""],
    [["--json-events"], "go\n/help\n"],
  ])("gives 3 and is named, with %j and the input %j", async ([args, stdin]) => {
    const { run, sh } = await machine(claiming("echo created"));
    expect(await run(args, { stdin })).toEqual({
      code: 3,
      stdout: expect.stringContaining("echo created"),
      stderr: expect.stringMatching(/Not done.*x\.txt/),
    });
    expect(sh("ls")).toBe("");
  });

  it("gives 3 from a TUI whose piped input has ended", async () => {
    const { run } = await tuiMachine({ replies: [WRITE, "Created."] });
    expect(await run(["--tui", "go"])).toMatchObject({ code: 3, stderr: expect.stringMatching(/Not done.*x\.txt/) });
  });

  it.for(["-p", "--no-tui", "--json-events"])("gives 3 if it is a read, with %s", async (flag) => {
    const { run, sh, lemonade } = await machine({
      replies: [calling("file_read", { path: "~/diary" }), "It is empty."],
    });
    sh("echo PRIVATE > ~/diary");
    expect(await run([flag, "go"])).toMatchObject({ code: 3, stderr: expect.stringMatching(/Not done.*diary/) });
    expect(JSON.stringify(lemonade.chats)).not.toContain("PRIVATE");
  });

  it("is listed in the events, with every other", async () => {
    const touch = calling("bash_execute", { command: "touch m" });
    const { run } = await machine({ replies: [{ calls: [...WRITE.calls, ...touch.calls] }, "Done."] });
    const { stdout, stderr } = await run(["--json-events", "go"]);
    expect(eventsOf(stdout).at(-2)).toMatchObject({
      type: "answer",
      denied: [
        { tool: "file_write", action: expect.stringContaining("x.txt") },
        { tool: "bash_execute", action: expect.stringContaining("touch m") },
      ],
    });
    expect(stderr.match(/Not done/g)).toHaveLength(2);
  });

  it.for(["n", "no keep it", "3"])("is not the user's own %j", async (answer) => {
    const { code, stderr } = await (await machine(claiming())).run([], { stdin: `go\n${answer}\n` });
    expect([code, stderr.includes("Not done")]).toEqual([0, false]);
  });

  it("gives 3 from a slash command", async () => {
    const { run } = await machine({
      files: { "a.sh": "#!/bin/sh\necho hi\n" },
      replies: () => '@test "runs" {\n  run sh "$SCRIPT"\n  [ "$status" -eq 0 ]\n}',
    });
    expect(await run(["-p", "/test a.sh"])).toMatchObject({ code: 3, stderr: expect.stringMatching(/Not done.*bats/) });
  });

  it("gives 3 from a guided model, with the command that was not run", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await machine({
      files: { "a.txt": "a\n" },
      env: { GAIA_ACTING: "guided" },
      flavour: "openai",
      replies: () => "```bash\nmv a.txt b.txt\n```",
    });
    const query = "rename a.txt to b.txt";
    for (const args of [["-p", query], [query]])
      expect(await run(args)).toMatchObject({ code: 3, stdout: expect.stringContaining("mv a.txt b.txt") });
    expect(eventsOf((await run(["--json-events", query])).stdout).at(-2)).toMatchObject({
      type: "agent_error",
      code: "denied",
      denied: [{ tool: "bash_execute" }],
    });
    expect(sh("ls")).toBe("a.txt\n");
  });
});

describe("output that cannot be written", () => {
  const MODES = [
    "--help",
    "--version",
    "--completion zsh",
    "--list-sessions",
    "--list-models",
    "--diff",
    "--doctor",
    "-p q",
    "--code q",
    "q",
    "/help",
    "--json-events q",
    "<<< q",
    "--tui <<< q",
    `--mcp <<< '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'`,
  ];

  it.for(MODES)("fails %s, with the cause", async (mode, context) => {
    needs(context, existsSync("/dev/full"), "there is no /dev/full");
    const host = await machine({ replies: () => "echo hi" });
    if (mode === "--list-sessions") await host.run(["-p", "q"]);
    const { code, stderr } = await inShell(host, `"$@" ${mode} > /dev/full`);
    expect([code, stderr.match(/Cannot write the output: the disk is full/g)?.length]).toEqual([1, 1]);
  });

  const LONG = Array.from({ length: 3000 }, (_, n) => n).join(" ");

  it.for(["--help", "-p q", "q", "--json-events q"])("fails %s when only a part fits the size limit", async (mode) => {
    const host = await machine({ replies: () => ({ text: [LONG] }) });
    const { code, stderr } = await inShell(host, `head -c 102000 /dev/zero > out; ulimit -f 100; "$@" ${mode} >> out`);
    expect([code, stderr]).toEqual([1, expect.stringContaining("has reached its size limit")]);
  });

  it("fails when the disk fills up in the middle", async (context) => {
    needsPrograms(context, "bwrap");
    const host = await machine({ replies: () => ({ text: [LONG] }), files: { "small/x": "" } });
    const script = `bwrap --dev-bind / / --size 4096 --tmpfs "$PWD/small" sh -c '"$@" -p q > small/out' sh "$@"`;
    expect(await inShell(host, script)).toMatchObject({ code: 1, stderr: expect.stringContaining("disk is full") });
  });

  it("fails when stdout is closed or only for reading, but not when it is thrown away", async (context) => {
    needs(context, process.platform === "linux", "a closed stdout is recognised through /proc");
    const script = ["1</dev/null", ">&-", ">/dev/null"].map((to) => `"$@" --version ${to}; echo $?`).join("\n");
    const { stdout, stderr } = await inShell(await machine(), script);
    expect([stdout, stderr.match(/stdout is closed/g)?.length]).toEqual(["1\n1\n0\n", 2]);
  });

  it.for(["--help", "-p q", "--json-events q", "<<< q"])(
    "ends %s quietly with 141 if the reader has left",
    async (mode) => {
      const host = await machine({ replies: () => "ok" });
      const script = `{ until [ -e gone ]; do sleep 0.05; done; "$@" ${mode}; echo $? > code; } | { exec <&-; touch gone; }; cat code`;
      expect(await inShell(host, script)).toMatchObject({
        stdout: "141\n",
        stderr: expect.not.stringMatching(/Error|Cannot/),
      });
    },
  );
});
