import { APPS, machine } from "@gaia/test-kit";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, onTestFinished } from "vitest";

it("--read-only lists only tools that read, and refuses a change, as --deny does", async () => {
  const { root, env, sh } = await machine();
  const client = new Client({ name: "test", version: "1" });
  const args = [APPS.mcp, "--read-only", "--deny", "uname"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root, env }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  const fails = async (name, input) => (await client.callTool({ name, arguments: input })).isError;
  expect(await fails("file_write", { path: "m", content: "x" })).toBe(true);
  const failures = [];
  for (const command of ["touch m", "uname", "df"]) failures.push(await fails("bash_execute", { command }));
  expect([failures, sh("ls")]).toEqual([[true, true, false], ""]);
});
