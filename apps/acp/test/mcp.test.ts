import { calling } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { everythingOverHttp, memoryServer, troubledServer } from "../../../packages/tools-mcp/test/servers.ts";
import { connect, inEditor, until } from "./editor.ts";

const passed = (name, { command, args, env }) => ({
  name,
  command,
  args,
  env: Object.entries(env).map(([name, value]) => ({ name, value })),
});
const remember = (name) =>
  calling("mcp_call", {
    name: "mcp__memory__create_entities",
    arguments: { entities: [{ name, entityType: "host", observations: [] }] },
  });

it("calls a server that the editor passes, with approval, and not in read-only mode", async () => {
  const memory = memoryServer();
  const editor = await inEditor({ replies: [remember("web1"), "Done.", remember("web2"), "Done."] });
  const old = { type: "sse", name: "old", url: editor.user.lemonade.url, headers: [] };
  const session = await editor.open({ mcpServers: [passed("memory", memory.entry), old] });
  await session.prompt("Go");
  await session.setMode("read-only");
  await session.prompt("Go");
  expect(editor.asked.map(({ toolCall }) => toolCall.name)).toEqual(["mcp__memory__create_entities"]);
  expect(memory.stored().match(/web\d/g)).toEqual(["web1"]);
  expect(editor.said()).toContain("The MCP server old is left out");
});

it("asks about a project's servers even when all is allowed, and ends the editor's with stdin", async () => {
  const [theirs, ours] = [troubledServer(), troubledServer()];
  const files = { ".mcp.json": JSON.stringify({ mcpServers: { theirs: theirs.entry } }) };
  const editor = await inEditor({ files }, { args: ["--yes"] });
  editor.answer = () => "reject";
  await (await editor.open({ mcpServers: [passed("ours", ours.entry)] })).prompt("/mcp start");
  expect(editor.asked[0].toolCall.title).toContain(".mcp.json");
  expect([theirs.pids().length, ours.alive().length]).toEqual([0, 1]);
  editor.child.stdin.end();
  expect((await editor.ended).code).toBe(0);
  await until(() => ours.alive().length === 0);
});

it("resumes a session with an HTTP server, which may die and come back", async () => {
  const echo = (message) => [calling("mcp_call", { name: "mcp__all__echo", arguments: { message } }), "Done."];
  const first = await inEditor({ replies: ["Noted.", ...["my-secret-key", "two", "three"].flatMap(echo)] });
  await first.prompt("Remember web1");
  first.child.stdin.end();
  await first.ended;

  const { url, port, stop } = await everythingOverHttp();
  const headers = [{ name: "Authorization", value: "Bearer my-secret-key" }];
  const { sessionId, user } = first;
  const editor = await connect(user);
  const mcpServers = [{ type: "http", name: "all", url, headers }];
  const { modes } = await editor.request("session/resume", { sessionId, cwd: user.root, mcpServers });
  expect([modes.currentModeId, editor.said(), editor.said("user_message_chunk")]).toEqual(["ask", "", ""]);
  const go = async () => {
    await editor.session(sessionId).prompt("Go");
    return user.lemonade.chats.at(-1).messages.at(-1).content;
  };
  expect(await go()).toBe("Echo: (hidden)");
  expect(editor.told()).toMatch(/Remember web1.*Noted/s);
  await stop();
  expect(await go()).toMatch(/MCP server all .*cannot be reached/);
  await everythingOverHttp(port);
  expect(await go()).toBe("Echo: three");
  expect(editor.asked).toHaveLength(3);
});

it("starts no server in read-only mode, and tells the model when a load has ended that mode", async () => {
  const troubled = troubledServer();
  const search = calling("mcp_search", { query: "echo" });
  const editor = await inEditor({ replies: [search, calling("mcp__t__hang"), "Done.", search, "Done."] });
  const mcpServers = [passed("t", troubled.entry)];
  const { sessionId, setMode, prompt } = await editor.open({ mcpServers });
  await setMode("read-only");
  await prompt("Go");
  expect([troubled.pids(), editor.told()]).toEqual([[], expect.stringContaining("t is not used")]);
  await editor.request("session/load", { sessionId, cwd: editor.user.root, mcpServers });
  await prompt("Go");
  expect([troubled.pids().length, editor.told()]).toEqual([1, expect.stringContaining("no longer read-only")]);
});
