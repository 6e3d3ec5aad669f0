import { expect, test } from "vitest";
import { troubledServer } from "../../../../packages/tools-mcp/test/servers.ts";
import { tui } from "./screen.ts";

test("/mcp start shows what a project's file would run, and starts it after a yes", async () => {
  const troubled = troubledServer();
  const screen = await tui({ files: { ".mcp.json": JSON.stringify({ mcpServers: { t: troubled.entry } }) } });
  screen.send("/mcp start");
  await screen.asks("t runs");
  expect(troubled.pids()).toEqual([]);
  screen.send("y");
  await screen.shows("running (stdio, .mcp.json, 10 tools)");
});
