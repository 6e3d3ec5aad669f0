import { clipMiddle, counted, type Gateway, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import { type Listing, type McpCatalog, rankTools } from "./catalog.ts";
import { type FoundTool, serverTool } from "./server-tool.ts";

const CALL = "mcp_call";
/** The names of the servers are part of every request. */
const MAX_NAMES_LENGTH = 48;
const MAX_DESCRIBED = 4;
const MAX_DESCRIPTION_LENGTH = 700;
const MAX_LIST_LENGTH = 4000;

/** `mcp_search` and `mcp_call`, which stand for all the tools of a catalog at a small, fixed cost in tokens. */
export function mcpTools(catalog: McpCatalog): Tool[] {
  const names = joinedWithin(
    catalog.servers.map(({ name }) => name),
    MAX_NAMES_LENGTH,
  );
  const search: Tool = {
    name: "mcp_search",
    kind: "search",
    description: `Find tools of MCP servers: ${names}`,
    input: { type: "object", properties: { query: { type: "string" } } },
    policy: "allow",
    plan: async (input, { signal, textLimit }) => ({
      intent: () => ({ summary: "Search the tools of MCP servers" }),
      run: async () => {
        // A model that gives the parameter another name still means the words.
        const query = Object.values(input).flat().join(" ").slice(0, 1000);
        return searchResult(query, await catalog.searchable(query, signal), textLimit);
      },
    }),
  };
  const resolve: Gateway["resolve"] = async (asked, input, { signal }) => {
    const call = asked.startsWith("mcp__") ? { name: asked, args: input } : innerCall(input);
    if (!call) return toolFailure(`${CALL} was not run: it takes {"name": "mcp__server__tool", "arguments": {...}}.`);
    const found = await catalog.find(call.name, signal);
    return typeof found === "string" ? toolFailure(found) : { tool: serverTool(found), input: call.args };
  };
  const call: Tool = {
    name: CALL,
    description: "Call a found tool",
    input: { type: "object", properties: { name: { type: "string" }, arguments: { type: "object" } } },
    policy: "confirm",
    gateway: { prefix: "mcp__", resolve },
    plan: async () => toolFailure(`${CALL} works only through a ToolRegistry.`),
  };
  return [search, call];
}

/** Models also write the arguments as JSON text, or beside the name. */
function innerCall(input: Record<string, unknown>): { name: string; args: Record<string, unknown> } | undefined {
  const { name, arguments: given, ...beside } = input;
  if (given !== undefined && Object.keys(beside).length > 0) return undefined;
  try {
    const args = typeof given === "string" ? JSON.parse(given) : (given ?? beside);
    return typeof name === "string" && args === Object(args) && !Array.isArray(args) ? { name, args } : undefined;
  } catch {
    return undefined;
  }
}

function searchResult(query: string, { tools, problems }: Listing, textLimit: number): ToolResult {
  if (tools.length === 0) return toolFailure(problems.join("\n") || "The MCP servers have no tools.");
  const ranked = rankTools(query, tools);
  const room = Math.min(MAX_LIST_LENGTH, textLimit * 0.75);
  const described: string[] = [];
  for (const text of ranked.slice(0, MAX_DESCRIBED).map(describe)) {
    if (described.length > 0 && described.join().length + text.length > room) break;
    described.push(text);
  }
  const others = (ranked.length > 0 ? ranked.slice(described.length) : tools).map(({ name }) => name);
  const listed = joinedWithin(others, ranked.length > 0 ? room / 6 : room);
  const parts = [
    ...(ranked.length > 0 ? [`Call one with ${CALL}, by its whole name.`] : ["No tool matches those words."]),
    ...described,
    ...(others.length > 0 ? [`Search for a name to see its arguments: ${listed}`] : []),
    ...problems,
  ];
  const data = { tools: ranked.slice(0, described.length).map(({ name }) => name), problems };
  return { ok: true, text: parts.join("\n\n"), summary: counted(ranked.length, "tool"), data };
}

function describe({ name, listed: { description, inputSchema } }: FoundTool): string {
  return `${name}: ${clipMiddle(description, MAX_DESCRIPTION_LENGTH)}\narguments: ${JSON.stringify(inputSchema)}`;
}

function joinedWithin(names: readonly string[], length: number): string {
  const all = names.join(", ");
  return all.length <= length ? all : `${all.slice(0, Math.max(0, all.lastIndexOf(" ", length) + 1))}...`;
}
