import { APPS, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { CLIENTS, connectClient } from "./clients.ts";

it.for(CLIENTS)("works on a target, and names it to the client and in each tool: $name", async (kind, context) => {
  const { flag, label, ...host } = await withTarget(context, "container");
  const { client, tools } = await connectClient(kind, [APPS.mcp, ...flag], host);
  expect(client.getInstructions()).toContain(`${label}, starting in /app`);
  expect(
    tools.filter(({ title, description }) => !title?.includes(label) || !description.includes(label)),
  ).toMatchObject([{ name: "clipboard_copy" }]);
  const { structuredContent } = await client.callTool({
    name: "bash_execute",
    arguments: { command: "cat /etc/os-release" },
  });
  expect(structuredContent.stdout).toContain("Test Box 1");
});
