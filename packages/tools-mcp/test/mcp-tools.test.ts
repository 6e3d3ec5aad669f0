import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { estimatePrompt, ToolRegistry, toolSpec } from "@gaia/core";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { McpCatalog, McpServer, mcpTools } from "../src/index.ts";
import { EVERYTHING, memoryServer, troubledServer } from "./servers.ts";

const PATIENT = { timeout: 30_000 };

function open(entries, options = {}) {
  const servers = Object.entries(entries).map(([name, entry]) => new McpServer(name, entry, options));
  const asked = [];
  const approve = async (request) => ({ allow: asked.push(request) > 0 });
  const tools = new ToolRegistry({ tools: mcpTools(new McpCatalog({ servers: () => servers })), approve });
  const close = () => Promise.all([tools.close(), ...servers.map((server) => server.close())]);
  onTestFinished(close);
  return { servers, tools, asked, close, call: (name, args = {}, signal) => tools.call(name, args, { signal }) };
}

describe("real servers", () => {
  it("have their tools found and called, each call approved under its own name", async () => {
    const memory = memoryServer();
    const { call, asked } = open({
      memory: memory.entry,
      everything: { command: process.execPath, args: [EVERYTHING] },
    });
    expect((await call("mcp_search", { query: "sum of two numbers" })).data.tools[0]).toBe("mcp__everything__get-sum");
    expect((await call("mcp_search", { query: "create an entity" })).data.tools[0]).toBe(
      "mcp__memory__create_entities",
    );
    expect((await call("mcp__everything__get-sum", { a: 2, b: 40 })).text).toContain("42");
    expect((await call("mcp__everything__get-tiny-image")).text).toContain("[image/png data, which cannot be shown]");

    const entities = [{ name: "Ada", entityType: "person", observations: [] }];
    await call("mcp_call", { name: "mcp__memory__create_entities", arguments: { entities } });
    expect(memory.stored()).toContain('"Ada"');
    expect(asked.at(-1)).toMatchObject({ tool: "mcp__memory__create_entities", input: { entities }, outside: true });
    expect(await call("mcp__memory__create_entities", {})).toMatchObject({
      ok: false,
      text: expect.stringContaining("entities"),
    });
  });
});

describe("the tools on offer", () => {
  it("take under 200 tokens for 100 tools, which are found with their own schemas", async () => {
    const troubled = troubledServer({ FILLER: "100" });
    const others = Array.from({ length: 30 }, (_, index) => [`another-server-${index}`, { command: "x" }]);
    const { tools, call } = open({ widgets: troubled.entry, ...Object.fromEntries(others) });
    const [own, specs] = [{ name: "x", description: "", parameters: {} }, tools.tools.map(toolSpec)];
    const cost = (offered) => estimatePrompt({ messages: [], tools: [own, ...offered] });
    expect(cost(specs) - cost([])).toBeLessThanOrEqual(200);
    expect(troubled.pids()).toEqual([]);

    const { text, data } = await call("mcp_search", { query: "widgets weather forecast" });
    expect(data.tools[0]).toBe("mcp__widgets__get_widget_77");
    expect(text).toContain('{"type":"object","properties":{"a":{"type":["string","null"],"x-own":1}}}');
    expect(text).not.toContain("not installed");
  });

  it("go only by their exact names, and get their arguments as they came", async () => {
    const { call } = open({ "my.server": troubledServer().entry });
    const args = { a: null, extra: 1, arguments: { name: "x" } };
    expect(JSON.parse((await call("mcp__my_server__Echo.v2", args)).text)).toEqual(args);
    const asText = await call("mcp_call", { name: "mcp__my_server__Echo.v2", arguments: '{"a":"b"}' });
    expect(asText.text).toBe('{"a":"b"}');
    expect((await call("mcp__my_server__echo_v2")).text).toMatch(/no MCP tool .* nearest are mcp__my_server__Echo\.v2/);
    expect((await call("mcp_call", { name: "mcp__my_server__Echo.v2", arguments: [1] })).text).toContain("was not run");
  });

  it("come from the last run's list without a start, and follow a change", async () => {
    const [troubled, cacheFolder] = [troubledServer(), tempFolder()];
    await open({ t: troubled.entry }, { cacheFolder }).call("mcp_search", { query: "echo" });
    const { call } = open({ t: troubled.entry }, { cacheFolder });
    expect((await call("mcp_search", { query: "echo" })).data.tools).toEqual(["mcp__t__Echo.v2"]);
    expect(troubled.pids()).toHaveLength(1);
    await call("mcp__t__grow");
    expect((await call("mcp_search", { query: "grown" })).data.tools).toEqual(["mcp__t__grown"]);
  });
});

describe("variables", () => {
  it("are filled in, and their values kept out of results and errors", async () => {
    const variables = {
      PATH: process.env.PATH,
      MINE: 'se"cret value',
      LEMONADE_API_KEY: "ours",
      EMPTY: "",
      PASS: "abc",
      ON: "true",
    };
    const { entry } = troubledServer({
      TOKEN: "${MINE}",
      LEVEL: "${EMPTY:-low}",
      API_KEY: "written-out",
      A: "${PASS} ${ON}",
    });
    const { call } = open({ t: entry }, { variables, env: variables });
    const { STARTS: _, __CF_USER_TEXT_ENCODING: __, ...seen } = JSON.parse((await call("mcp__t__environment")).text);
    expect(seen).toEqual({
      PATH: process.env.PATH,
      TOKEN: "${MINE}",
      LEVEL: "low",
      API_KEY: "(hidden)",
      A: "${PASS} true",
    });
    expect((await call("mcp__t__crash")).text).toMatch(
      /exited with code 3; its error output ends: bad key \$\{MINE\}$/,
    );
  });

  it.for([
    [{ command: "${NOPE}" }, "the variable NOPE is not set"],
    [{ command: "no-such-program" }, "no-such-program is not installed"],
    [{ command: "sh", args: "-c" }, '"args" is wrong'],
    [{ command: "sh", cwd: "/no/such" }, "its folder /no/such does not exist"],
    [{ command: "sh", args: ["-c", "echo no database >&2; exit 2"] }, "code 2; its error output ends: no database"],
    [{ command: "cat", args: ["-", "/dev/null"], timeout: 60 }, "give milliseconds"],
    [{ command: "sleep", args: ["600"], startupTimeout: 1000 }, "did not answer within 1 s"],
    [{ url: "file:///x" }, "must be an http(s) URL"],
    [{ url: "http://127.0.0.1/sse", type: "sse" }, "SSE transport is not supported"],
    [{}, 'needs either "command" or "url"'],
  ])("and other mistakes, as in %j, fail that server alone", async ([entry, reason]) => {
    const { call, servers } = open({ bad: entry, good: troubledServer().entry }, { variables: {} });
    const { text, data } = await call("mcp_search", { query: "echo" });
    expect([text, data.tools]).toEqual([expect.stringContaining(reason), ["mcp__good__Echo.v2"]]);
    expect(servers.map(({ state }) => state)).toEqual(["failed", "running"]);
  });
});

describe("a troubled server", () => {
  it.for([
    ["crash", "exited with code 3", 2],
    ["long_line", "more than 8 MiB", 2],
    ["log", "more than 8 MiB", 2],
    ["junk", "more than 20000 lines", 2],
    ["refuse", "no such ticket", 1],
  ])("fails the call of %s alone", async ([tool, reason, starts]) => {
    const troubled = troubledServer();
    const { call } = open({ t: troubled.entry });
    expect(await call(`mcp__t__${tool}`)).toMatchObject({ ok: false, text: expect.stringContaining(reason) });
    expect((await call("mcp__t__Echo.v2", { a: "b" })).text).toBe('{"a":"b"}');
    expect([troubled.pids().length, troubled.alive().length]).toEqual([starts, 1]);
  });

  it("is given up at its time limit, and started anew if it is stuck", async () => {
    const troubled = troubledServer({}, { timeout: 1000 });
    const { call, servers } = open({ t: troubled.entry });
    expect((await call("mcp__t__spin")).text).toContain("did not answer within 1 s");
    await servers[0].start();
    expect(troubled.alive()).toEqual([troubled.pids()[1]]);
  });

  it("is told of a cancel", async () => {
    const [troubled, stop] = [troubledServer(), new AbortController()];
    const result = open({ t: troubled.entry }).call("mcp__t__hang", {}, stop.signal);
    await vi.waitUntil(() => troubled.notes().includes("hanging"), PATIENT);
    stop.abort();
    expect((await result).status).toBe("cancelled");
    await vi.waitUntil(() => troubled.notes().includes("cancelled"), PATIENT);
  });

  it("can be cancelled and closed while it starts", async () => {
    const stop = new AbortController();
    const { call, servers, close } = open({ t: { command: "sleep", args: ["600"], startupTimeout: 600_000 } });
    const result = call("mcp_search", { query: "x" }, stop.signal);
    await vi.waitUntil(() => servers[0].state === "starting", PATIENT);
    stop.abort();
    expect((await result).status).toBe("cancelled");
    await close();
    expect(servers[0].state).not.toBe("starting");
  });

  it("ends with its children, though it ignores SIGTERM", async () => {
    const troubled = troubledServer({ STUBBORN: "1" });
    const { call, close } = open({ t: troubled.entry });
    await call("mcp__t__Echo.v2");
    expect(troubled.alive()).toHaveLength(2);
    await close();
    await vi.waitUntil(() => troubled.alive().length === 0, PATIENT);
  });
});

describe("over HTTP", () => {
  /** A server with sessions, which wants the key `open-sesame`. */
  async function serve() {
    const state = { session: 0, calls: 0, ended: false };
    const http = createServer(async (request, response) => {
      if (request.headers.authorization !== "Bearer open-sesame") return response.writeHead(401).end();
      state.ended ||= request.method === "DELETE";
      if (request.method !== "POST") return response.writeHead(405).end();
      const { id, method, params } = await json(request);
      if (method === "initialize") state.session++;
      else if (request.headers["mcp-session-id"] !== String(state.session)) return response.writeHead(404).end();
      if (id === undefined) return response.writeHead(202).end();
      response.writeHead(200, { "content-type": "text/event-stream", "mcp-session-id": state.session });
      const answer = (result) => response.end(`data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`);
      const flood = () => response.write(`: ${"x".repeat(65_536)}\n`, (error) => error || setImmediate(flood));
      const serverInfo = { name: "web", version: "1" };
      const tools = ["count", "flood", "cut"].map((name) => ({ name, inputSchema: { type: "object" } }));
      if (method === "initialize") answer({ ...params, capabilities: { tools: {} }, serverInfo });
      else if (method === "tools/list") answer({ tools });
      else if (params.name === "flood") flood();
      else if (params.name === "cut") response.write(": working\n", () => response.destroy());
      else answer({ content: [{ type: "text", text: `${++state.calls} for ${request.headers.authorization}` }] });
    });
    await once(http.listen(0, "127.0.0.1"), "listening");
    const stop = () => http.close().closeAllConnections();
    onTestFinished(stop);
    const entry = { url: `http://127.0.0.1:${http.address().port}/mcp`, headers: { Authorization: "Bearer ${KEY}" } };
    return { entry, state, stop };
  }

  it("sends its headers, outlasts a flood, a cut and a lost session, and says goodbye", async () => {
    const { entry, state } = await serve();
    const { call, close } = open({ web: entry }, { variables: { KEY: "open-sesame" } });
    expect((await call("mcp__web__count")).text).toBe("1 for Bearer ${KEY}");
    expect((await call("mcp__web__flood")).text).toContain("more than 8 MiB");
    expect((await call("mcp__web__cut")).text).toMatch(/connection broke|cannot be reached/);
    state.session++;
    expect((await call("mcp__web__count")).text).toMatch(/^2 /);
    state.ended = false;
    await close();
    expect(state.ended).toBe(true);
  });

  it("names a wrong key, and a server that is down", async () => {
    const { entry, stop } = await serve();
    const { call } = open({ web: entry }, { variables: { KEY: "wrong" } });
    expect((await call("mcp__web__count")).text).toContain('HTTP status 401; check the key in its "headers"');
    stop();
    expect((await call("mcp__web__count")).text).toContain("cannot be reached");
  });
});
