import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { holdsCredentials, ReadPolicy } from "@gaia/core";
import { join, relative } from "@gaia/core/path";
import type { Trials } from "@gaia/sandbox";
import type { Task } from "../requests/task.ts";
import { inform } from "../workflows/steps.ts";
import { copyFolder } from "./copy-folder.ts";
import { trialsOf } from "./trial.ts";

/**
 * Calls `work` with trials of the working folder, or with the reason why there can be none. A remote folder is first
 * copied to this machine without its private files, so that no trial runs on the remote one.
 */
export async function withFolderTrials<Value>(
  task: Task,
  work: (trials: Trials | string) => Promise<Value>,
): Promise<Value> {
  const { workspace } = task.turn.tools;
  if (!workspace.target) return work(await trialsOf(task, workspace.root));
  const copy = join(await task.setup.host.scratch(), `copy-${randomUUID()}`);
  try {
    const trials = await trialsOnCopy(task, copy);
    if (typeof trials === "string") inform(task.turn, trials);
    return await work(trials);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}

async function trialsOnCopy(task: Task, copy: string): Promise<Trials | string> {
  const { turn, setup } = task;
  const { workspace } = turn.tools;
  const { root } = workspace;
  const policy = await ReadPolicy.open(workspace);
  const withheld: string[] = [];
  const withholds = async (path: string, content?: Uint8Array): Promise<boolean> => {
    const secret = content ? holdsCredentials(path, content) : (await policy.restrictionByPath(path)) !== undefined;
    if (secret) withheld.push(path);
    return secret;
  };
  const problem =
    (await setup.readAccess.restriction(root))?.reason ??
    (await copyFolder({ from: workspace, root, to: setup.host.unconfined, copy, withholds, signal: turn.signal }));
  if (problem) return `Nothing is tried on a copy of ${root} first, as ${problem}.`;

  const inCopy = (path: string): string => join(copy, relative(root, path));
  // The private files are hidden as well as empty, so that a command which needs one fails visibly.
  const trials = await trialsOf(task, copy, { hidden: withheld.map(inCopy) });
  if (typeof trials === "string") return trials;
  return {
    run: (command, { cwd = root, ...options }) => trials.run(command, { ...options, cwd: inCopy(cwd) }),
    // An absolute path in the command would refer to this machine and not to the remote one.
    shows: () => false,
    get withheld(): readonly string[] {
      return [...new Set([...withheld, ...trials.withheld.map((path) => join(root, relative(copy, path)))])];
    },
  };
}
