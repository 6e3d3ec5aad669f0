import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needsPrograms, withTarget } from "@gaia/test-kit";
import { describe, expect, it, vi } from "vitest";
import { memoryServer, troubledServer } from "../../../packages/tools-mcp/test/servers.ts";

const PATIENT = { timeout: 30_000 };
const ADA = { entities: [{ name: "Ada", entityType: "person", observations: [] }] };
const ECHO = calling("mcp__t__Echo.v2", { a: "hello" });
const lines = (...each) => ({ stdin: each.map((line) => `${line}\n`).join("") });
const prompts = (stderr) => stderr.match(/^Allow\?/gm)?.length ?? 0;
const lastResult = ({ lemonade }) => lemonade.chats.at(-1).messages.findLast(({ role }) => role === "tool").content;
const offered = ({ lemonade }) => (lemonade.chats.at(-1).tools ?? []).map((tool) => tool.function.name).join();
/** Makes the call for each message, and then answers. */
const always = (call) => (chat) => (chat.messages.at(-1).role === "tool" ? "Done." : call);

function saveServers({ home }, mcpServers) {
  mkdirSync(join(home, ".gaia"), { recursive: true });
  writeFileSync(join(home, ".gaia/gaia-bash.json"), JSON.stringify({ mcpServers }));
}

async function withServers(mcpServers, options = {}) {
  const host = await machine({ replies: always(ECHO), ...options });
  saveServers(host, mcpServers);
  return host;
}

describe("the user's MCP servers", () => {
  it("have a tool found, approved for always, and called", async () => {
    const memory = memoryServer();
    const create = calling("mcp_call", { name: "mcp__memory__create_entities", arguments: ADA });
    const replies = [calling("mcp_search", { query: "create entity" }), create, "Done.", create, "Done."];
    const host = await withServers({ memory: memory.entry }, { replies });
    const { stdout, stderr } = await host.run([], lines("/mcp", "remember Ada", "a", "/mcp memory"));
    expect(stderr).toMatch(/Use create_entities of the MCP server memory.*Undo cannot take back `mcp__memory__/s);
    expect(stdout).toMatch(
      /memory {2}not started \(stdio\).*memory {2}running \(stdio, 9 tools\).*mcp__memory__read_graph/s,
    );
    expect(memory.stored()).toContain('"Ada"');
    expect((await host.run(["-p", "again"])).code).toBe(0);
  });

  it("are not started by a query that needs none, and keep their secrets", async () => {
    const troubled = troubledServer({ TOKEN: "${MINE}", OTHER: "written-out" });
    const host = await withServers(
      { t: troubled.entry },
      {
        env: { MINE: "top-secret", LEMONADE_API_KEY: "our-own-key" },
        replies: ["Hi.", calling("mcp__t__environment", {}), "Done."],
      },
    );
    await host.run(["-p", "hello"]);
    expect([offered(host), troubled.pids()]).toEqual([expect.stringContaining("mcp_search,mcp_call"), []]);
    const config = (await host.run(["--show-config"])).stdout;
    expect([config, config]).toEqual([
      expect.stringMatching(/mcpServers.*\bt\b/),
      expect.not.stringMatching(/written-out|top-secret/),
    ]);
    const { stderr } = await host.run(["--debug", "--yes", "-p", "go"]);
    expect(lastResult(host)).toContain('"TOKEN":"${MINE}"');
    expect(stderr + JSON.stringify(host.lemonade.chats) + host.sh("grep -rh '' ~/.gaia")).not.toMatch(
      /top-secret|our-own-key/,
    );
  });

  it.for([
    [[], /Nobody is here/],
    [["--allow", "mcp__t__Echo.v2"], /hello/],
    [["--allow", "mcp__t__*"], /hello/],
    [["--allow", "mcp__t__hang"], /Nobody is here/],
    [["--yes", "--deny", "mcp__t__Echo.v2"], /deny rule/],
  ])("with %j give %s", async ([flags, result]) => {
    const host = await withServers({ t: troubledServer().entry });
    await host.run([...flags, "-p", "go"]);
    expect(lastResult(host)).toMatch(result);
  });

  it.for([[["--deny", "mcp__t"]], [["--read-only"]], [["--no-tools"]]])(
    "are not started with --yes %j",
    async ([flags]) => {
      const troubled = troubledServer();
      const host = await withServers({ t: troubled.entry });
      await host.run(["--yes", ...flags, "-p", "go"]);
      expect([host.lemonade.chats.length > 0, troubled.pids()]).toEqual([true, []]);
    },
  );

  it("are listed in a warning if a rule names none of them", async () => {
    const host = await withServers({ "my.server": { command: "x" } }, { replies: ["Hi."] });
    const { stderr } = await host.run(["--deny", "mcp__my.server", "-p", "hello"]);
    expect(stderr).toContain("--deny mcp__my.server names none of the MCP servers, which are mcp__my_server.");
  });

  it("ask under --sandbox, to start and to be called", async (context) => {
    needsPrograms(context, "bwrap");
    const troubled = troubledServer();
    const host = await withServers({ t: troubled.entry });
    expect((await host.run(["--sandbox", "-p", "go"])).stderr).toContain("pass --allow mcp__t, or --yes");
    expect(troubled.pids()).toEqual([]);
    await host.run(["--sandbox"], lines("go", "y"));
    expect(troubled.pids()).toEqual([]);
    const { stderr } = await host.run(["--sandbox"], lines("go", "trust", "n"));
    expect(stderr).toMatch(/Start the MCP server t, outside the sandbox.*Use Echo.v2 of the MCP server t, outside/s);
    expect(lastResult(host)).toContain("was denied");
  });

  it("run on this machine beside a target, whose .mcp.json is not used", async (context) => {
    const host = await withTarget(context, "ssh", {
      replies: always(ECHO),
      there: { ".mcp.json": '{"mcpServers":{"far":{"command":"x"}}}' },
    });
    saveServers(host, { t: troubledServer().entry });
    const { stdout, stderr } = await host.run(host.flag, lines("go", "y", "/mcp"));
    expect(stderr).toMatch(/^Use Echo.v2 of the MCP server t, from this machine/m);
    expect([lastResult(host), stdout.includes("far")]).toEqual(['{"a":"hello"}', false]);
  });

  it("do not outlive a kill", async () => {
    const troubled = troubledServer({ STUBBORN: "1" });
    const host = await withServers({ t: troubled.entry }, { replies: [calling("mcp__t__hang", {})] });
    const { child } = host.start(["--yes", "-p", "go"]);
    await vi.waitUntil(() => troubled.notes().includes("hanging"), PATIENT);
    expect(troubled.alive()).toHaveLength(2);
    child.kill("SIGKILL");
    await vi.waitUntil(() => troubled.alive().length === 0, PATIENT);
  });

  it("are shared by the REST server's conversations", async () => {
    const troubled = troubledServer();
    const host = await withServers({ t: troubled.entry }, { env: { GAIA_API_KEY: "a-key-for-this-test" } });
    const { child, output, ended } = host.start(["--serve", "--port", "0", "--allow", "mcp__t"]);
    const [url] = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stderr), PATIENT);
    const headers = { authorization: "Bearer a-key-for-this-test", "content-type": "application/json" };
    for (const content of ["one", "two"]) {
      const body = JSON.stringify({ messages: [{ role: "user", content }] });
      expect(await (await fetch(`${url}/v1/chat/completions`, { method: "POST", headers, body })).text()).toContain(
        "Done.",
      );
      expect(lastResult(host)).toBe('{"a":"hello"}');
    }
    child.kill("SIGTERM");
    await ended;
    expect([troubled.pids().length, troubled.alive()]).toEqual([1, []]);
  });
});

describe("a project's .mcp.json", () => {
  it("is used only once the user has agreed to it as it is", async () => {
    const troubled = troubledServer({ TOKEN: "${MINE}" });
    const host = await machine({ replies: always(ECHO), env: { MINE: "top-secret" } });
    const save = (entry) =>
      writeFileSync(join(host.root, ".mcp.json"), `\ufeff${JSON.stringify({ mcpServers: { t: entry } })}\r\n`);
    const unattended = async () => (await host.run(["--yes", "-p", "go"])).stderr;
    save(troubled.entry);
    expect(await unattended()).toContain(".mcp.json are skipped");
    expect(offered(host)).not.toContain("mcp_");

    const { stderr } = await host.run(["--yes"], lines("go", "y", "again"));
    expect(stderr).toMatch(/your variables MINE.*t runs \S+ \S+troubled-server\.mjs.*with TOKEN=\$\{MINE\}/s);
    expect([stderr.match(/answer `trust`/g).length, troubled.pids()]).toEqual([1, []]);
    expect(JSON.stringify(host.lemonade.chats.at(-1).messages)).toContain('"content":"y"');

    expect((await host.run([], lines("/mcp", "/mcp start", "trust"))).stdout).toMatch(/not agreed to.*running/s);
    expect([await unattended(), lastResult(host)]).toEqual([expect.not.stringContaining("skipped"), '{"a":"hello"}']);

    save({ ...troubled.entry, args: [...troubled.entry.args, "--more"] });
    expect(await unattended()).toContain("skipped");
    expect(troubled.pids()).toHaveLength(2);
    expect((await host.run([], lines("/mcp start", "trust", "/mcp forget"))).stderr).toContain("which has changed");
    expect(await unattended()).toContain("skipped");
  });

  it("costs only a warning if it is broken", async () => {
    const host = await machine({ replies: ["Hi."], files: { ".mcp.json": "{ oops" } });
    expect(await host.run(["-p", "hello"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("not valid JSON"),
    });
  });
});

describe("a small model", () => {
  const SMALL = { flavour: "llama-server", models: [{ id: "SmolLM3-3B" }] };

  it("picks a tool and fills in its arguments, and the answer is the tool's", async () => {
    const memory = memoryServer();
    const replies = [
      '{"tool": "create_entities"}',
      "{}",
      JSON.stringify(ADA),
      '{"tool": "search_nodes"}',
      '{"query": "Ada"}',
    ];
    const host = await withServers({ memory: memory.entry }, { ...SMALL, replies });
    const { stdout, stderr } = await host.run(
      [],
      lines("use the memory server to add Ada", "y", "search the knowledge graph for Ada", "y"),
    );
    expect([prompts(stderr), stdout]).toEqual([2, expect.stringMatching(/"Ada".*"Ada".*"relations"/s)]);
    expect(memory.stored()).toContain('"Ada"');
    const schemas = host.lemonade.chats.map((chat) => chat.response_format.json_schema.schema);
    expect(schemas[1].required).toEqual(["entities"]);
    expect(schemas[3].properties.tool.enum).toEqual(expect.arrayContaining(["search_nodes", "shell"]));
  });

  it("fails with the reason if the server that is asked for cannot start", async () => {
    const host = await withServers({ memory: { command: "${NOPE}" } }, SMALL);
    expect(await host.run(["-p", "memory: find Ada"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("NOPE is not set"),
    });
  });
});
