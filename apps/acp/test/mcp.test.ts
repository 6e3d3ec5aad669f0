import { calling } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { memoryServer, troubledServer } from "../../../packages/tools-mcp/test/servers.ts";
import { inEditor, until } from "./editor.ts";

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
