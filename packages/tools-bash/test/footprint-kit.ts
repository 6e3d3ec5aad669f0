import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type Footprint, ToolRegistry, type Workspace } from "@gaia/core";
import { onTestFinished } from "vitest";
import { shellTools } from "../src/index.ts";

/** A conversation in which commands can be run, or asked for their footprint. */
export function conversation(workspace: Workspace, tools = shellTools()) {
  const registry = new ToolRegistry({ tools, workspace });
  onTestFinished(() => registry.close());
  const context = {
    workspace,
    state: registry.state,
    signal: new AbortController().signal,
    textLimit: 1000,
    direct: true,
    permitted: async () => true,
    output() {},
  };
  async function footprintOf(tool: string, input: object): Promise<Footprint> {
    const plan = await registry.find(tool).plan(input, context);
    return plan.footprint();
  }
  return {
    footprintOf,
    footprint: (command: string) => footprintOf("bash_execute", { command }),
    run: (command: string) => registry.call("bash_execute", { command }, { approved: true }),
  };
}

/** The kind, mode and content of everything below a folder. */
export function scan(folder: string, found = new Map<string, string>()) {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const stat = lstatSync(path);
    const content = stat.isSymbolicLink() ? readlinkSync(path) : stat.isFile() ? readFileSync(path) : "";
    found.set(path, `${stat.mode} ${createHash("sha1").update(content).digest("hex")}`);
    if (stat.isDirectory()) scan(path, found);
  }
  return found;
}

export function changedPaths(before: Map<string, string>, after: Map<string, string>) {
  return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
}

export function covers({ paths }: Footprint, changed: string) {
  return paths.some(({ path, tree }) => path === changed || (tree && changed.startsWith(`${path}/`)));
}
