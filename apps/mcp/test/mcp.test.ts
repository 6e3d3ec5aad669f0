import { APPS, machine, needsPrograms, processesMatching } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { CLIENTS, connectClient } from "./clients.ts";

const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const toolCall = (id, name, input) => request(id, "tools/call", { name, arguments: input });
const replies = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.for(CLIENTS)("through $name", (kind) => {
  async function connect({ args = [APPS.mcp], files } = {}) {
    const host = await machine({ files });
    return { ...host, ...(await connectClient(kind, args, host)) };
  }

  it.for([[[APPS.mcp]], [[APPS.cli, "--mcp"]]])(
    "lists 17 tools with schemas and annotations, asking no model",
    async ([args]) => {
      const { tools, lemonade, client } = await connect({ args });
      expect(client.getServerVersion().name).toBe("gaia-bash");
      expect(tools.filter((tool) => tool.inputSchema && tool.outputSchema && tool.description)).toHaveLength(17);
      const changing = tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name);
      expect(changing).toEqual([
        "bash_background",
        "bash_execute",
        "clipboard_copy",
        "file_edit",
        "file_write",
        "git_commit",
        "script_test",
      ]);
      expect(lemonade.requests).toEqual([]);
    },
  );

  it("makes calls that --undo takes back, while it is still connected", async () => {
    const { call, run, sh } = await connect({ files: { a: "one\n" } });
    await call("bash_execute", { command: "rm a" });
    expect((await run(["--undo"])).stdout).toBe('Took back 1 change of the turn "bash_execute rm a".\nRestored: a\n');
    expect(sh("cat a")).toBe("one\n");
  });

  it("runs every tool, with structured content that fits its schema and equals the text", async () => {
    const { call, tools, sh } = await connect({ files: { "t.bats": '@test "t" { true; }\n' } });
    sh("git init -q");
    const calls = {
      file_write: { path: "a.sh", content: "#!/bin/sh\necho $1\n" },
      file_read: { path: "a.sh" },
      file_edit: { path: "a.sh", old_string: "echo", new_string: "echo a" },
      file_search: { pattern: "*.sh", content_pattern: "echo" },
      script_lint: { path: "a.sh" },
      script_test: { path: "t.bats" },
      git_status: {},
      git_commit: { message: "Add", paths: ["."] },
      git_diff: {},
      git_log: {},
      git_show: {},
      bash_execute: { command: "exit 3" },
      bash_background: { command: "sleep 60" },
      process_list: {},
      env_inspect: {},
      man_lookup: { command: "cd" },
    };
    for (const [name, input] of Object.entries(calls)) {
      const { isError, content, structuredContent } = await call(name, input);
      expect([name, isError, JSON.parse(content[0].text)]).toEqual([name, false, structuredContent]);
    }
    expect(tools.map(({ name }) => name).filter((name) => !(name in calls))).toEqual(["clipboard_copy"]);
    expect(await call("clipboard_copy", { text: "x" })).toMatchObject({ isError: true });
  });

  it("reports failures as results", async () => {
    const { call } = await connect();
    for (const [name, input] of [
      ["file_read", {}],
      ["file_read", { path: "none" }],
      ["git_commit", {}],
    ]) {
      const { isError, content } = await call(name, input);
      expect([isError, JSON.parse(content[0].text).error]).toEqual([true, expect.any(String)]);
    }
  });

  it("reports an unknown tool as a protocol error, and still repairs a near miss", async () => {
    const { call } = await connect({ files: { f: "text" } });
    await expect(call("nope", {})).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('There is no tool named "nope". Use one of: bash_background, '),
    });
    expect((await call("read_file", { path: "f" })).structuredContent.content).toBe("text");
  });

  it("answers a ping and a read during a long command, reports its progress, and cancels it", async () => {
    const { call, client } = await connect({ files: { f: "text" } });
    const stop = new AbortController();
    const messages = [];
    await call("bash_execute", { command: "X=kept" });
    const long = call(
      "bash_execute",
      { command: "echo building; sleep 7301" },
      { signal: stop.signal, onprogress: ({ message }) => messages.push(message) },
    );
    await expect.poll(() => messages).toContain("building");
    // The protocol of 2026 has no ping.
    if (kind.version < "2026") expect(await client.ping()).toEqual({});
    expect((await call("file_read", { path: "f" })).structuredContent.content).toBe("text");
    stop.abort();
    await expect(long).rejects.toThrow();
    await expect.poll(() => processesMatching("sleep 7301")).toEqual([]);
    expect((await call("bash_execute", { command: "echo $X" })).structuredContent.stdout).toBe("kept\n");
  });

  it("fills the four prompts, keeping their argument as text", async () => {
    const { client } = await connect();
    const { prompts } = await client.listPrompts();
    expect(prompts.map(({ name, arguments: [only] }) => `${name}(${only.name})`)).toEqual([
      "review-script(path)",
      "generate-bats-test(path)",
      "explain-command(command)",
      "posix-check(path)",
    ]);
    const { messages } = await client.getPrompt({ name: "explain-command", arguments: { command: "echo $& ```" } });
    expect(messages[0].content.text).toContain("````\necho $& ```\n````");
    await expect(client.getPrompt({ name: "posix-check" })).rejects.toThrow('"path"');
    await expect(client.getPrompt({ name: "nope" })).rejects.toThrow("review-script");
  });

  it("keeps to the folder under --sandbox", async (context) => {
    needsPrograms(context, "bwrap");
    const { call, sh } = await connect({ args: [APPS.mcp, "--sandbox"] });
    await call("bash_execute", { command: "touch in ~/out" });
    expect(sh("ls . ~")).not.toContain("out");
    expect(sh("ls")).toBe("in\n");
  });
});

describe("through a plain pipe", () => {
  it("answers the manual's line", async () => {
    const { code, stdout } = await (await machine()).run(["--mcp"], {
      stdin: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n',
    });
    expect([code, replies(stdout).map(({ id, result }) => [id, result.tools.length])]).toEqual([0, [[1, 17]]]);
  });

  it("answers what is in flight when stdin closes, then leaves no process", async () => {
    const stdin = [
      toolCall(1, "bash_background", { command: "sleep 7302" }),
      toolCall(2, "bash_execute", { command: "sleep 0.3; echo late" }),
      toolCall(3, "file_write", { path: "f", content: "x".repeat(300_000) }),
      toolCall(4, "file_read", { path: "f" }),
    ].join("\r\n");
    const { code, stdout } = await (await machine()).run([], { app: "mcp", stdin });
    const results = Object.fromEntries(replies(stdout).map(({ id, result }) => [id, result.structuredContent]));
    expect([code, results]).toMatchObject([
      0,
      { 1: { pid: expect.any(Number) }, 2: { stdout: "late\n" }, 4: { truncated: true } },
    ]);
    await expect.poll(() => processesMatching("sleep 7302")).toEqual([]);
  });

  it("answers bad lines with errors, and goes on", async () => {
    const stdin = [
      "{nope",
      '{"id":7}',
      request(8, "no/such"),
      '{"jsonrpc":"2.0","method":"notifications/initialized"}',
      request(9, "ping"),
    ].join("\n");
    const { stdout } = await (await machine()).run([], { app: "mcp", stdin });
    expect(Object.fromEntries(replies(stdout).map(({ id, error }) => [id, error?.code ?? "ok"]))).toEqual({
      null: -32700,
      7: -32600,
      8: -32601,
      9: "ok",
    });
  });

  it("takes a handshake typed by hand, and names the parameter that is wrong", async () => {
    const stdin = [
      request(1, "initialize", {}),
      request(2, "ping", null),
      toolCall(3, "process_list", null),
      request(4, "tools/call", { arguments: {} }),
      request(5, "prompts/get", { name: "nope" }),
      `[${request(6, "ping")}]`,
    ].join("\n");
    const { stdout } = await (await machine()).run([], { app: "mcp", stdin });
    expect(Object.fromEntries(replies(stdout).map(({ id, result, error }) => [id, result ?? error]))).toMatchObject({
      1: { protocolVersion: "2024-11-05" },
      2: expect.not.objectContaining({ code: expect.anything() }),
      3: { isError: false },
      4: { code: -32602, message: expect.stringContaining("params.name: expected string") },
      5: { code: -32602, message: expect.stringMatching(/^There is no prompt/) },
      null: { message: expect.stringContaining("batch") },
    });
  });

  it("ends its commands on SIGTERM", async () => {
    const { child, ended } = (await machine()).start([], { app: "mcp", stdin: null });
    child.stdin.write(`${toolCall(1, "bash_execute", { command: "sleep 7303" })}\n`);
    await expect.poll(() => processesMatching("sleep 7303")).not.toEqual([]);
    child.kill("SIGTERM");
    expect((await ended).code).toBe(0);
    await expect.poll(() => processesMatching("sleep 7303")).toEqual([]);
  });
});
