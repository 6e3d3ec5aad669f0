import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Footprint } from "@gaia/core";
import { cleanEnvironment, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { onTestFinished } from "vitest";
import { Checkpoints, type CheckpointsOptions } from "../src/index.ts";

/** A folder with checkpoints, after `script` has run there. The workspace is this run's: the host's, or a remote one. */
export async function coveredFolder(script = "", options: Partial<CheckpointsOptions> & { below?: string } = {}) {
  const outer = tempFolder();
  onTestFinished(() => void sh(outer, "chmod -R u+rwX ."));
  const env = cleanEnvironment();
  sh(outer, `mkdir work; cd work; umask 022\n${script}`, env);
  const root = join(outer, "work", options.below ?? "");
  const store = join(outer, "store");
  const workspace = await testWorkspace(root, env);
  const restarted = (more: Partial<CheckpointsOptions> = {}) =>
    new Checkpoints({ workspace, store, ...options, ...more });
  const checkpoints = restarted();
  const run = (commands: string) => sh(root, `umask 022\n${commands}`, env);
  /** A turn whose changes are not known beforehand. */
  const turn = async (commands: string, agent = checkpoints) => {
    const coverage = await agent.begin(commands);
    if (!coverage.covered) throw new Error(coverage.reason);
    run(commands);
    return agent.end();
  };
  /** The footprint of a call that names these paths. One that ends in a slash stands for its tree. */
  const naming = (paths: string[], more: Partial<Footprint> = {}): Footprint => ({
    paths: paths.map((path) => ({ path: resolve(root, path), tree: path.endsWith("/") })),
    unknown: [],
    otherEffects: [],
    ...more,
  });
  /** A turn of one call that names its paths. Gives the line on what cannot be undone. */
  const call = async (commands: string, paths: string[], more: Partial<Footprint> = {}) => {
    const record = checkpoints.turn(commands);
    const saved = await record.save({ footprint: naming(paths, more) });
    run(commands);
    await saved.finish();
    await record.end();
    return saved.notUndoable;
  };
  const tree = () => treeOf(root);
  return { outer, root, store, env, workspace, checkpoints, restarted, sh: run, turn, naming, call, tree };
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
