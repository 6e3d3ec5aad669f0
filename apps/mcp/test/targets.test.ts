import { APPS, withTarget } from "@gaia/test-kit";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, onTestFinished } from "vitest";

it("works on a target, and names it to the client and in each tool", async (context) => {
  const { flag, root, env, label } = await withTarget(context, "container");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [APPS.mcp, ...flag], cwd: root, env }),
  );
  onTestFinished(() => client.close());
  expect(client.getInstructions()).toContain(`${label}, starting in /app`);
  const { tools } = await client.listTools();
  expect(
    tools.filter(({ title, description }) => !title?.includes(label) || !description.includes(label)),
  ).toMatchObject([{ name: "clipboard_copy" }]);
  const { structuredContent } = await client.callTool({
    name: "bash_execute",
    arguments: { command: "cat /etc/os-release" },
  });
  expect(structuredContent.stdout).toContain("Test Box 1");
});
