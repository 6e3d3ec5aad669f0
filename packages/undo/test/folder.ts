import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, sh, tempFolder } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { Checkpoints, type CheckpointsOptions } from "../../src/index.ts";

/** A folder with checkpoints, after `script` has run there. */
export function coveredFolder(script = "", options: Partial<CheckpointsOptions> & { below?: string } = {}) {
  const outer = tempFolder();
  onTestFinished(() => void sh(outer, "chmod -R u+rwX ."));
  const env = cleanEnvironment();
  sh(outer, `mkdir work; cd work; umask 022\n${script}`, env);
  const root = join(outer, "work", options.below ?? "");
  const store = join(outer, "store");
  const workspace = new HostWorkspace({ root, env });
  const restarted = (more: Partial<CheckpointsOptions> = {}) =>
    new Checkpoints({ workspace, store, ...options, ...more });
  const checkpoints = restarted();
  const run = (commands: string) => sh(root, `umask 022\n${commands}`, env);
  const turn = async (commands: string, agent = checkpoints) => {
    const coverage = await agent.begin(commands);
    if (!coverage.covered) throw new Error(coverage.reason);
    run(commands);
    return agent.end();
  };
  return { root, store, env, checkpoints, restarted, sh: run, turn, tree: () => treeOf(root) };
}

/** The kind, mode and bytes of every path, read without the code under test. */
export function treeOf(root: string): Record<string, string> {
  const tree: Record<string, string> = {};
  const visit = (path: string) => {
    const whole = Buffer.concat([Buffer.from(root), Buffer.from(path, "latin1")]);
    const stats = lstatSync(whole);
    const content = stats.isFile() ? readFileSync(whole, "latin1") : "";
    tree[path] = stats.isSymbolicLink()
      ? `-> ${readlinkSync(whole, "latin1")}`
      : `${stats.mode.toString(8)} ${content}`;
    if (stats.isDirectory()) for (const name of readdirSync(whole, "latin1")) visit(`${path}/${name}`);
  };
  visit("");
  return tree;
}
