import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished } from "vitest";

/** The SDK's clients, each with the protocol version that it speaks. */
export const CLIENTS = [
  { name: "the 1.x SDK's client", old: true, version: "2025-11-25" },
  { name: "the 2.x SDK's client", version: "2026-07-28" },
];

/** Starts a built app on a test's machine, and connects to it. */
export async function connectClient({ old, version, mode = { pin: version } }, args, { root, env }) {
  const info = { name: "test", version: "1" };
  const server = { command: process.execPath, args, cwd: root, env };
  const client = old ? new OldClient(info) : new Client(info, { versionNegotiation: { mode } });
  await client.connect(old ? new OldTransport(server) : new StdioClientTransport(server));
  onTestFinished(() => client.close());
  if (!old) expect(client.getNegotiatedProtocolVersion()).toBe(version);
  // Listing makes the client check every result against its output schema.
  const { tools } = await client.listTools();
  const call = (name, input, options) =>
    client.callTool({ name, arguments: input }, ...(old ? [undefined, options] : [options]));
  return { client, tools, call };
}
