import { existsSync } from "node:fs";
import type { RuleBook, Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import type { BashAgentOptions } from "../agent-options.ts";
import type { McpAccess } from "./access.ts";

/** Gives an agent its MCP servers, once it has its rules. Undefined if none of them can be used. */
export type McpOpener = (rules: RuleBook) => McpAccess | undefined;

/** Loads the code for MCP servers, but only for a run that has some and may use them. */
export async function prepareMcp(
  options: BashAgentOptions,
  workspace: Workspace,
  project: string,
): Promise<McpOpener | undefined> {
  const { config, mcpServers, readOnly } = options;
  // A server's own word is all there is to show that a tool only reads.
  if (readOnly || config.tools === false) return undefined;
  // The commands in a target's file are meant for that machine, and would run on this one.
  const folders = workspace.target ? [] : [workspace.root, project];
  const projectFile = folders.map((folder) => join(folder, ".mcp.json")).find(existsSync);
  if (!projectFile && Object.keys({ ...config.mcpServers, ...mcpServers }).length === 0) return undefined;
  const { McpAccess } = await import("./access.ts");
  return (rules) => McpAccess.open({ agent: options, workspace, rules, projectFile });
}
