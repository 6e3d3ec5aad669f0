import { counted, oneLine } from "@gaia/core";
import type { McpServer } from "@gaia/tools-mcp";
import type { CommandContext } from "../commands/command.ts";
import type { McpAccess } from "./access.ts";

const USAGE = "Usage: /mcp [server], /mcp start|stop [server], or /mcp forget";
const BLOCKERS = { denied: "denied by a rule", "not agreed": "not agreed to; /mcp start asks" };

/** `/mcp`: shows the servers' state or one's tools, and starts or stops them. */
export async function mcpCommand(argument: string, mcp: McpAccess, context: CommandContext): Promise<boolean> {
  const { agent, frontend, signal } = context;
  const [, verb, name] = /^(?:(start|stop|forget)(?:\s+|$))?(.*)$/s.exec(argument) ?? [];
  const all = mcp.catalog.servers;
  const servers = name ? all.filter((server) => server.name === name) : all;
  if (name && (servers.length === 0 || verb === "forget")) {
    throw new Error(`${USAGE}. The servers are ${all.map((server) => server.name).join(", ")}.`);
  }
  let ok = true;
  if (verb === "forget") {
    if (!mcp.project) throw new Error("This project has no .mcp.json, so there is no agreement to take back.");
    mcp.project.forget();
    await Promise.all(all.filter((server) => mcp.isFromProject(server)).map((server) => server.stop()));
  } else if (verb === "stop") await Promise.all(servers.map((server) => server.stop()));
  else if (verb === "start") {
    mcp.askAgain();
    // This runs as a turn, because only then can a front end ask questions and the user cancel.
    const turn = agent.conversation.run(
      async ({ signal: stopped }) => {
        ok = (await mcp.catalog.list(servers, stopped, { fresh: true })).problems.length === 0;
        return { text: "" };
      },
      { signal },
    );
    if ((await frontend.follow(turn)).outcome !== "answered") return false;
  }
  const width = Math.max(...servers.map((server) => server.name.length));
  const rows = await Promise.all(
    servers.map(async (server) => `${server.name.padEnd(width)}  ${await stateOf(server, mcp)}`),
  );
  const tools = name && !verb ? await toolRows(servers[0] as McpServer) : [];
  frontend.show([...rows, ...tools].join("\n") || "There are no MCP servers now.");
  return ok;
}

async function stateOf(server: McpServer, mcp: McpAccess): Promise<string> {
  const [blocker, tools] = await Promise.all([mcp.blocker(server), server.knownTools()]);
  const facts = [server.transport, mcp.isFromProject(server) && ".mcp.json", tools && counted(tools.length, "tool")];
  const known = facts.filter(Boolean).join(", ");
  const state = blocker ? BLOCKERS[blocker] : server.state;
  return `${state}${known && ` (${known})`}${state === "failed" ? `: ${oneLine(server.problem ?? "", 800)}` : ""}`;
}

async function toolRows(server: McpServer): Promise<string[]> {
  const tools = await server.knownTools();
  if (!tools) return [`/mcp start ${server.name} gets the list of its tools.`];
  return tools.map(({ name, description }) => `  ${server.namespace}__${name}  ${oneLine(description, 70)}`);
}
