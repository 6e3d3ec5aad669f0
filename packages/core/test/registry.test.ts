import { testToolbelt } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { defineTool, toolFailure, toolSpec } from "../src/index.ts";

const echo = (name, input, extra = {}) =>
  defineTool({
    name,
    description: `The ${name} tool`,
    input: z.object(input),
    policy: "allow",
    run: async (data) => ({ ok: true, data: { ran: name, ...data }, text: "done", summary: "done" }),
    ...extra,
  });

const tools = [
  echo("file_read", { path: z.string(), start_line: z.int().optional() }, { aliases: { file_path: "path" } }),
  echo("file_write", { path: z.string(), content: z.string() }),
  echo("git_status", { all: z.boolean().default(false), paths: z.array(z.string()).optional() }),
  echo("job_status", {}, { otherNames: ["ps"] }),
];

describe("names", () => {
  it.for([
    ["FILE_READ", "file_read"],
    ["fileRead", "file_read"],
    ["read_file", "file_read"],
    ["ReadFile", "file_read"],
    ["read", "file_read"],
    ["functions.file_read", "file_read"],
    ["file_reads", "file_read"],
    ["file_read<|channel|>commentary", "file_read"],
    ["functions.file_write<|channel|>analysis <|constrain|>json<|message|>", "file_write"],
    ["assistant<|channel|>commentary to=functions.file_read", "file_read"],
    ["file_readcommentary", "file_read"],
    ["[TOOL_CALLS]git_status[ARGS]", "git_status"],
    ["function<｜tool▁sep｜>read_file", "file_read"],
    ["file_read\n</tool_call>", "file_read"],
    ["<function=file_read>", "file_read"],
    ["file_read<|chan", "file_read"],
    ["functions.file_read:0", "file_read"],
    ["teleport<|channel|>file_write", undefined],
    ["<|channel|>commentary", undefined],
    ["ps", "job_status"],
    ["status", undefined],
    ["file", undefined],
    ["", undefined],
  ])("%j means %s", async ([asked, meant]) => {
    expect((await testToolbelt(tools)).registry.find(asked)?.name).toBe(meant);
  });

  it("lists the tools when a name is unknown", async () => {
    const { data } = await (await testToolbelt(tools)).call("teleport");
    expect(data).toMatchObject({ status: "error", error: expect.stringContaining("file_read, file_write") });
  });
});

describe("arguments", () => {
  it.for([
    ["file_read", { filePath: "a", startLine: "2" }, { path: "a", start_line: 2 }],
    ["file_read", { file_path: "wrong", path: "a", start_line: null, extra: 1 }, { path: "a" }],
    ["file_read", { arguments: '{"path":"a"}' }, { path: "a" }],
    ["file_read", { path: 7, start_line: "" }, { path: "7" }],
    ["file_read", { path: ["a"] }, { path: "a" }],
    ["file_write", { path: "a", content: { n: [1] } }, { path: "a", content: '{\n  "n": [\n    1\n  ]\n}' }],
    ["file_write", { path: "a", content: ["x\n", "", "y"] }, { path: "a", content: "x\n\ny" }],
    ["git_status", { all: "True", paths: "a b" }, { all: true, paths: ["a b"] }],
    ["git_status", { paths: '["a","b"]' }, { all: false, paths: ["a", "b"] }],
  ])("repairs %s %j", async ([name, given, meant]) => {
    expect((await (await testToolbelt(tools)).call(name, given)).data).toEqual({ ran: name, ...meant });
  });

  it("names a missing field and shows a correct call", async () => {
    const result = await (await testToolbelt(tools)).call("file_write", { path: "n.txt", content: null });
    expect(result.text).toBe(
      'Error: file_write was not run: "content" is missing. Call it like this: {"path":"...","content":"..."}',
    );
  });

  it.for([[{ path: "a", start_line: "two" }], [{ path: { a: 1 } }], [["a"]], ["a"]])("refuses %j", async ([given]) => {
    expect((await (await testToolbelt(tools)).call("file_read", given)).data.code).toBe("invalid_arguments");
  });

  it("tells the model only names and types when there is a brief", () => {
    const tool = echo("t", { n: z.int().min(1).default(3).describe("A count"), s: z.string() }, { brief: "Short." });
    expect(toolSpec(tool)).toEqual({
      name: "t",
      description: "Short.",
      parameters: { type: "object", properties: { n: { type: "integer" }, s: { type: "string" } }, required: ["s"] },
    });
  });
});

describe("time limits", () => {
  const timed = [...tools, echo("wait", { timeout_ms: z.int().optional() })];

  it.for([
    [{ timeout: 30 }, 30_000],
    [{ timeout: "0.5" }, 500],
    [{ timeout: 1800 }, 1_800_000],
    [{ timeout: 5000 }, 5000],
    [{ timeout: 120_000 }, 120_000],
    [{ timeout: "2 min" }, 120_000],
    [{ timeout: "30ms" }, 30],
    [{ timeoutSeconds: 2000 }, 2_000_000],
    [{ time_limit: 5 }, 5000],
    [{ timeoutMs: 30 }, 30],
    [{ timeout_ms: "30s" }, 30_000],
    [{ timeout: 5, timeout_ms: 30 }, 30],
  ])("takes %j as %d ms", async ([given, meant]) => {
    expect((await (await testToolbelt(timed)).call("wait", given)).data.timeout_ms).toBe(meant);
  });

  it("never drops one without a word", async () => {
    const { call } = await testToolbelt(timed);
    expect((await call("wait", { timeout: "a while" })).data.code).toBe("invalid_arguments");
    expect((await call("job_status", { timeout: 5 })).text).toContain('"timeout" had no effect');
  });
});

describe("approval", () => {
  const guarded = [echo("danger", {}, { policy: "confirm" })];

  it("denies a confirm call when there is nobody to ask", async () => {
    const { registry } = await testToolbelt(guarded);
    expect((await registry.call("danger", {})).data).toMatchObject({ status: "error", code: "denied" });
  });

  it("passes the reason of a denial on", async () => {
    const { call } = await testToolbelt(guarded, { approve: async () => ({ allow: false, reason: "Use rsync." }) });
    expect((await call("danger")).text).toContain("Use rsync.");
  });

  it("gives up on an unanswered question when cancelled", async () => {
    const stop = new AbortController();
    const { call } = await testToolbelt(guarded, { approve: () => new Promise(() => stop.abort()) });
    expect((await call("danger", {}, { signal: stop.signal })).data.code).toBe("cancelled");
  });

  it("does not ask about a call that its plan refuses", async () => {
    const stale = { ...guarded[0], plan: async () => toolFailure("stale") };
    const { call } = await testToolbelt([stale], { approve: () => Promise.reject(new Error("asked")) });
    expect((await call("danger")).data).toEqual({ error: "stale" });
  });
});

describe("running", () => {
  it("wraps the tool in middleware, first outermost", async () => {
    const wrap = (mark) => async (_call, next) => {
      const result = await next();
      return { ...result, text: `${mark}(${result.text})` };
    };
    const { call } = await testToolbelt(tools, { middleware: [wrap("a"), wrap("b")] });
    expect((await call("job_status")).text).toBe("a(b(done))");
  });

  it("turns an exception into a result", async () => {
    const { call } = await testToolbelt([echo("bad", {}, { run: () => Promise.reject(new Error("boom")) })]);
    expect(await call("bad")).toMatchObject({ ok: false, data: { error: "bad failed: boom" } });
  });

  it("cancels calls in flight on close, and refuses later ones", async () => {
    const slow = echo("slow", {}, { run: (_, { workspace, signal }) => workspace.run(["sleep", "600"], { signal }) });
    const { call, registry } = await testToolbelt([slow]);
    const pending = call("slow");
    await registry.close();
    expect((await pending).data.code).toBe("cancelled");
    expect((await call("slow")).data.code).toBe("closed");
  });
});
