import {
  effectsOf,
  inputSchema,
  outputSchema,
  plainText,
  type Tool,
  type ToolRegistry,
  type ToolResult,
} from "@gaia/core";
import { type Tool as McpTool, ProtocolError, ProtocolErrorCode, type Server } from "@modelcontextprotocol/server";
import type { WriteOrder } from "./write-order.ts";

const PROGRESS_EVERY_MS = 500;
/** A silent command still reports this often, since clients restart their time-out on progress. */
const HEARTBEAT_TICKS = 10;

/** Offers every tool of the registry. The client gets its user's approval, so this server never asks. */
export function serveTools(server: Server, tools: ToolRegistry, order: WriteOrder, log?: (line: string) => void): void {
  const listed = [...tools.tools].sort((a, b) => (a.name < b.name ? -1 : 1));
  server.setRequestHandler("tools/list", () => ({
    tools: listed.map((tool) => describe(tool, tools.workspace.target)),
  }));

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal, notify } }) => {
    const tool = tools.find(params.name);
    if (!tool) {
      const known = listed.map(({ name }) => name).join(", ");
      const message = `There is no tool named ${JSON.stringify(params.name.slice(0, 100))}. Use one of: ${known}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    const progressToken = params._meta?.progressToken;
    const progress =
      progressToken === undefined
        ? undefined
        : reportProgress((count, message) =>
            notify({ method: "notifications/progress", params: { progressToken, progress: count, message } }),
          );
    const run = (): Promise<ToolResult> =>
      tools.call(params.name, params.arguments, { approved: true, signal, onOutput: progress?.onOutput });
    const call = tool.kind === "edit" ? order.write(run) : order.afterWrites(run);
    const { ok, data, summary } = await call.finally(() => progress?.stop());
    log?.(JSON.stringify({ tool: params.name, summary }));
    // A failure gets no structured content, because clients check that against the schema of a successful result.
    return {
      content: [{ type: "text", text: JSON.stringify(data, null, 2) }],
      ...(ok && { structuredContent: data }),
      isError: !ok,
    };
  });
}

function describe(tool: Tool, target: string | undefined): McpTool {
  // Clients show a tool's title and description when they ask for approval. The clipboard is always this machine's.
  const remote = target !== undefined && tool.name !== "clipboard_copy";
  const { changes, network = false } = effectsOf(tool);
  return {
    name: tool.name,
    ...(remote && { title: `${tool.name} on ${target}` }),
    description: remote ? `On ${target}: ${tool.description}` : tool.description,
    inputSchema: inputSchema(tool) as McpTool["inputSchema"],
    outputSchema: outputSchema(tool) as McpTool["outputSchema"],
    annotations: {
      readOnlyHint: changes === "none",
      destructiveHint: changes === "destructive",
      openWorldHint: network,
    },
  };
}

/** Reports a command's latest line of output, at a bounded rate. */
function reportProgress(send: (count: number, message: string) => Promise<void>): {
  onOutput(stream: string, text: string): void;
  stop(): void;
} {
  let latest = "";
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks % HEARTBEAT_TICKS !== 0 && latest === "") return;
    const line = plainText(latest).trimEnd().split("\n").at(-1);
    latest = "";
    send(ticks, line || "Still running").catch(() => {});
  }, PROGRESS_EVERY_MS);
  return {
    onOutput: (_stream, text) => {
      latest = (latest + text).slice(-300).toWellFormed();
    },
    stop: () => clearInterval(timer),
  };
}
