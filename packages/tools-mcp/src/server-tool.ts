import { counted, describeError, oneLine, plainText, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { McpServer } from "./server.ts";
import type { ListedTool } from "./tool-cache.ts";

/** A server's tool. */
export interface FoundTool {
  /** `mcp__<server>__<tool>`, with the tool's name exactly as its server gives it. */
  name: string;
  server: McpServer;
  listed: ListedTool;
}

/** A server's tool as one of core's, with its own schema. Each call needs approval, or a rule for it or its server. */
export function serverTool({ name, server, listed }: FoundTool): Tool {
  return {
    name,
    description: listed.description,
    input: listed.inputSchema,
    policy: "confirm",
    effects: { changes: "destructive", network: true },
    outside: true,
    plan: async (input, { signal, workspace }) => ({
      intent: () => {
        const where = workspace.confined ? ", outside the sandbox" : workspace.target ? ", from this machine" : "";
        return {
          summary: `Use ${listed.name} of the MCP server ${server.name}${where}`,
          detail: JSON.stringify(input, null, 2),
          scopes: [[`tool:${name}`, `tool:${server.namespace}`]],
        };
      },
      footprint: async () => ({ paths: [], unknown: [], otherEffects: [name] }),
      run: () =>
        server.call(listed.name, input, signal).then(resultOf, (error: unknown) => {
          signal.throwIfAborted();
          return toolFailure(describeError(error));
        }),
    }),
  };
}

function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const structured = structuredContent === undefined ? "" : JSON.stringify(structuredContent);
  const text = plainText(content.map(blockText).join("\n") || structured).toWellFormed();
  if (isError) return toolFailure(text || "The tool failed, and did not say why.");
  const lines = text.trimEnd().split("\n").length;
  const summary = lines > 1 ? counted(lines, "line") : oneLine(text, 60) || "done";
  return { ok: true, text, summary, data: { text, ...(structured && { structuredContent }) } };
}

function blockText(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `[${block.name}: ${block.uri}]`;
  if (block.type !== "resource") return `[${block.mimeType} data, which cannot be shown]`;
  return "text" in block.resource
    ? block.resource.text
    : `[${block.resource.uri}, which is binary and cannot be shown]`;
}
