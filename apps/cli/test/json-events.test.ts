import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { expect, it } from "vitest";

const parse = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const loaded = [{ id: "Gemma-4-E4B-it-GGUF", loadedAt: 16384 }];

it("writes the C++ agent's events, in its order", async () => {
  const { run } = await machine({
    models: loaded,
    replies: [{ reasoning: "Run it.", ...calling("bash_execute", { command: "echo out; echo err >&2" }) }, "Done."],
  });
  const { code, stdout } = await run(["--json-events", "--yes", "--query", "go"]);
  expect(code).toBe(0);
  expect(parse(stdout)).toMatchObject([
    { type: "step", step: 1, total: 20, status: "started" },
    { type: "status", status: "working" },
    { type: "thinking", content: "Run it." },
    { type: "tool_start", tool: "bash_execute" },
    { type: "tool_args", tool: "bash_execute", args: { command: "echo out; echo err >&2" } },
    { type: "status", status: "working" },
    { type: "tool_end", success: true },
    {
      type: "tool_result",
      title: "bash_execute",
      success: true,
      result_data: { exit_code: 0 },
      command_output: { stdout: "out\n", stderr: "err\n" },
    },
    { type: "step", step: 2 },
    { type: "status", status: "working" },
    { type: "answer", content: "Done.", steps: 2, tools_used: 1, usage: { total_tokens: expect.any(Number) } },
    { type: "status", status: "complete", steps: 2, total: 20 },
  ]);
});

it("takes a query a line, and reports a failure as an event and an exit code", async () => {
  const { run } = await machine({ replies: [{ httpError: { status: 401, body: { error: "no" } } }, "Fine."] });
  const { code, stdout } = await run(["--json-events"], { stdin: "one\r\n\ntwo" });
  const ends = parse(stdout).filter(
    ({ type, status }) => type === "answer" || type === "agent_error" || status === "complete",
  );
  expect([code, ends.map(({ type }) => type)]).toEqual([1, ["agent_error", "status", "answer", "status"]]);
});

it("reports a failure to start as an event too", async () => {
  const { code, stdout } = await (await machine()).run(["--json-events", "--resume", "nope", "q"]);
  expect([code, parse(stdout)]).toMatchObject([1, [{ type: "agent_error", code: "not_started" }]]);
});

it("runs a slash command that is the query, with no model", async (context) => {
  needsPrograms(context, "shellcheck");
  const { run, lemonade } = await machine({ files: { "x.sh": "#!/bin/sh\necho $1\n" } });
  const { code, stdout } = await run(["--json-events", "/lint x.sh"], { stdin: null });
  expect([code, lemonade.requests]).toEqual([0, []]);
  expect(parse(stdout).slice(-3)).toMatchObject([
    { type: "tool_result", title: "script_lint" },
    { type: "answer", content: expect.stringContaining("SC2086") },
    { type: "status", status: "complete" },
  ]);
});

it("ends each command of stdin as it ends a query", async () => {
  const { run, lemonade } = await machine({ replies: ["Hello."] });
  const lines = ["/run echo hi", "/help", "/nope", "/edit a.sh", "hello", "/clear", "/exit", "never"];
  const { code, stdout } = await run(["--json-events"], { stdin: lines.join("\n") });
  const events = parse(stdout);
  expect(events.filter(({ type }) => type === "answer" || type === "agent_error")).toMatchObject([
    { type: "answer", content: "hi" },
    { type: "answer", content: expect.stringContaining("/review") },
    { type: "agent_error", content: expect.stringContaining("no command /nope") },
    { type: "agent_error", content: expect.stringContaining("No editor") },
    { type: "answer", content: "Hello." },
    { type: "answer", content: "" },
    { type: "answer", content: "" },
  ]);
  const sessions = events.filter(({ status }) => status === "complete").map(({ session }) => session);
  expect([code, lemonade.chats.length, sessions.length, new Set(sessions).size]).toEqual([1, 1, 7, 2]);
});
