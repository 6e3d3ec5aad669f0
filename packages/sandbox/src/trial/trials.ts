import { mkdtempSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeError, type Environment, homeFolder, ReadPolicy, type Scope } from "@gaia/core";
import { cannotRun, checkCommand, findBubblewrap, hostAt, PROBE_TIMEOUT_MS } from "../bubblewrap.ts";
import { collectChanges } from "../collect-changes.ts";
import { layerParents, NO_LAYER_PARENT, overlayFailure, overlayOn } from "../overlay.ts";
import type { Preview } from "../preview.ts";
import { removeTree } from "../remove-tree.ts";
import { SandboxError } from "../sandbox-error.ts";
import { trialEnvironment } from "./allowlist.ts";
import { launch } from "./launch.ts";
import { TrialView } from "./trial-view.ts";

export interface TrialOptions {
  /** The working folder. */
  root: string;
  /** Where PATH, HOME and the locale come from. Defaults to the process's environment. */
  env?: Environment;
  /** More paths to make unreadable. */
  hidden?: readonly string[];
  /** More paths to show read-only, less the credentials in them. Those that a model may not read unasked stay away. */
  readable?: readonly string[];
  /** Whether the user has approved reading such a path, given the rules that would cover it. Defaults to no. */
  permitted?: (scope: Scope) => Promise<boolean>;
  /** Cancels the opening only. */
  signal?: AbortSignal;
}

export interface TrialRunOptions {
  /** Defaults to the root. */
  cwd?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Runs commands that nobody has approved. It holds nothing open between runs, and they may overlap. */
export interface Trials {
  /** Runs a command in bash, on a fresh overlay of the root. Rejects with a `SandboxError` if it can't. */
  run(command: string, options: TrialRunOptions): Promise<Preview>;
  /** Whether a trial sees this absolute path as the real machine has it. A folder may still hold withheld files. */
  shows(path: string): boolean;
  /** The absolute paths of the credential files and folders that are unreadable, as of the last run. */
  readonly withheld: readonly string[];
}

/** Prepares throw-away runs in `root` that see no network and no credentials. Rejects with a `SandboxError` if it can't. */
export async function openTrials(options: TrialOptions): Promise<Trials> {
  const { env = process.env, hidden = [] } = options;
  const host = hostAt(options.root, env);
  const { root } = host;
  // Not the PATH of `env`, which may come from a shell that a model has worked in.
  const bwrap = await findBubblewrap(root, process.env.PATH);
  const policy = await ReadPolicy.open(host);
  const readable: string[] = [];
  const permitted: string[] = [];
  for (const path of options.readable ?? []) {
    const restriction = await policy.restriction(resolve(path));
    if (restriction && !(await options.permitted?.(restriction.scope))) continue;
    readable.push(path);
    if (restriction) permitted.push(path);
  }
  const view = new TrialView({ root, givenRoot: options.root, env, hidden, readable, permitted });
  const fixed = { host, bwrap, view, env: trialEnvironment(env, homeFolder({ env })) };

  async function attempt(
    parent: string,
    command: string,
    { cwd = ".", timeoutMs, signal }: TrialRunOptions,
  ): Promise<Preview | { complaint: string }> {
    let folder: string;
    try {
      folder = mkdtempSync(join(parent, "gaia-trial-"));
    } catch (error) {
      return { complaint: `cannot write in ${parent}: ${describeError(error)}` };
    }
    try {
      const overlay = overlayOn(root, join(folder, "layer"));
      const result = await launch(command, { ...fixed, overlay, folder, cwd: resolve(root, cwd), timeoutMs, signal });
      return "complaint" in result ? result : { ...result, ...(await collectChanges(bwrap, root, [overlay], signal)) };
    } finally {
      await removeTree(folder);
    }
  }

  async function run(parent: string, command: string, running: TrialRunOptions): Promise<Preview> {
    checkCommand(command);
    if (running.cwd?.includes("\0")) throw new SandboxError("bad-request", "A folder's name cannot hold a NUL byte.");
    await view.refresh(running.signal);
    const result = await attempt(parent, command, running);
    if (!("complaint" in result)) return result;
    if (!result.complaint.includes("Can't chdir")) throw cannotRun(result.complaint);
    throw new SandboxError(
      "bad-request",
      `Nothing was tried: a trial cannot enter ${running.cwd}. Go back to ${root} first.`,
    );
  }

  await view.refresh(options.signal);
  let complaint = NO_LAYER_PARENT;
  for (const parent of layerParents([root])) {
    const probe = await attempt(parent, ":", { timeoutMs: PROBE_TIMEOUT_MS, signal: options.signal });
    if ("complaint" in probe) complaint = probe.complaint;
    else if (probe.exitCode !== 0) complaint = probe.stderr.trim() || "bash did not finish";
    else {
      return {
        run: (command, running) => run(parent, command, running),
        shows: (path) => view.shows(path),
        get withheld(): readonly string[] {
          return view.withheld;
        },
      };
    }
  }
  if (complaint !== NO_LAYER_PARENT && !/overlay|Unknown option/i.test(complaint)) throw cannotRun(complaint);
  throw await overlayFailure(host, bwrap, complaint, options.signal);
}
