import { chmodSync, mkdirSync, mkdtempSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { describeError, errorCode, findProjectRoot, type HostWorkspace, isInside, type RunResult } from "@gaia/core";
import { cannotRun, findBubblewrap, hostAt, isolation, runConfined } from "./bubblewrap.ts";
import { Fence } from "./fence.ts";
import { describeChange, type FileChange } from "./file-change.ts";
import { FileServer } from "./file-server.ts";
import { repositoryStore } from "./git-guard.ts";
import { peek, resolveLinks } from "./host-paths.ts";
import type { Mount } from "./mounts.ts";
import { differences } from "./overlay-changes.ts";
import { removeTree } from "./remove-tree.ts";
import { SandboxError } from "./sandbox-error.ts";
import type { SandboxOptions } from "./sandbox-workspace.ts";
import { withoutSecrets } from "./secrets.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 30_000;
/** Linux's limit on one argument. */
const MAX_COMMAND_BYTES = 128 * 1024 - 1;
const MAX_CHANGES = 500;
/** Counting stops here, so that `rm -rf` in a home folder is answered quickly. */
const MAX_COUNTED = 20_000;
const MAX_TOTAL_DIFF_CHARACTERS = 256 * 1024;
/** As process 1, this shell takes every background job with it before the upper layer is read. 1 GiB a file. */
const SUPERVISOR = 'ulimit -f 2097152 2>/dev/null; bash -c -- "$0"; exit';

export interface PreviewOptions extends Pick<SandboxOptions, "root" | "env" | "readable" | "hidden" | "bwrap"> {
  command: string;
  /** Defaults to the root. */
  cwd?: string;
  /** Defaults to 30 seconds. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** What a command printed, and what it would have done. After a timeout, what it had done by then. */
export interface Preview extends RunResult {
  /** The first 500, in path order with git's own files last. */
  changes: FileChange[];
  /** How many more there are, counted up to 20,000 in all. */
  omittedChanges: number;
}

type Overlay = Extract<Mount, { kind: "overlay" }>;

/** Runs a command in bash on a throw-away overlay of `root`, with no network. Rejects with a `SandboxError` if it can't. */
export async function previewCommand(options: PreviewOptions): Promise<Preview> {
  const { command, env = process.env, readable, hidden, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  if (command.includes("\0") || Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
    throw new SandboxError("bad-request", "Cannot preview a command that holds a NUL byte or is longer than 128 KiB.");
  }
  const host = hostAt(options.root, env);
  const cwd = resolveLinks(resolve(host.root, options.cwd ?? "."));
  // Not the PATH of `env`, which may come from a shell that a model has worked in.
  const bwrap = options.bwrap ?? (await findBubblewrap(host.root, process.env.PATH));
  const top = await findProjectRoot(host);
  const store = repositoryStore(top);
  // The whole work tree, since git does not look for its repository beyond the edge of an overlay.
  const lowers = store === undefined ? [host.root] : isInside(top, store) ? [top] : [top, store];

  let complaint = "no temporary folder lies outside the working folder";
  // An upper layer cannot lie in its lower one, nor on another overlay, as a container's /tmp does.
  for (const parent of new Set([tmpdir(), "/var/tmp", "/dev/shm"].map(resolveLinks))) {
    if (!peek(parent) || lowers.some((lower) => isInside(lower, parent))) continue;
    const folder = realpathSync(mkdtempSync(join(parent, "gaia-preview-")));
    try {
      const overlays = lowers.map((lower, index) => overlayOn(lower, join(folder, `layer-${index}`)));
      const fence = new Fence({ top, env, folder, readable, hidden, openings: overlays });
      const prefix = [bwrap, ...isolation(false), "--as-pid-1", ...fence.arguments()];
      const refusal = await complaintOf(host, prefix, signal);
      if (refusal !== undefined) {
        complaint = refusal;
        continue;
      }
      // Not sh, which may drop exported functions. POSIX mode leaves BASH_ENV to the command's own shell.
      const argv = ["bash", "--posix", "-c", SUPERVISOR, command];
      const running = { cwd, env: withoutSecrets(env), timeoutMs, signal };
      const result = await runConfined(host, prefix, argv, running).catch((error) => {
        if (signal?.aborted || errorCode(error) === undefined) throw error;
        const why = `${describeError(error)} inside the fence, which has an empty /tmp and hides credentials`;
        throw new SandboxError("bad-request", `Cannot preview in ${cwd}: ${why}. Go back to ${host.root} first.`);
      });
      return { ...result, ...(await collectChanges(bwrap, host.root, overlays, signal)) };
    } finally {
      await removeTree(folder);
    }
  }
  const basic = await complaintOf(host, [bwrap, ...isolation(false), "--ro-bind", "/", "/"], signal);
  throw basic === undefined ? noOverlay(complaint) : cannotRun(basic);
}

function overlayOn(path: string, folder: string): Overlay {
  const [upper, work] = [join(folder, "upper"), join(folder, "work")];
  for (const layer of [folder, upper, work]) mkdirSync(layer);
  // The top of an overlay takes its mode from the upper layer.
  chmodSync(upper, statSync(path).mode & 0o7777);
  return { kind: "overlay", path, upper, work };
}

/** A dry run, so that bubblewrap's own failure is never taken for the command's. */
async function complaintOf(host: HostWorkspace, prefix: string[], signal?: AbortSignal): Promise<string | undefined> {
  const probe = await host.run([...prefix, "/bin/sh", "-c", ":"], { env: {}, timeoutMs: PROBE_TIMEOUT_MS, signal });
  return probe.exitCode === 0 ? undefined : probe.stderr.trim();
}

function noOverlay(complaint: string): SandboxError {
  const needs = /Unknown option|setuid/i.test(complaint)
    ? "It needs bubblewrap 0.11 or later, not installed setuid: upgrade it."
    : "It needs Linux 5.11 or later, and a working folder with no other file system mounted below it.";
  return new SandboxError("no-overlay", `A preview cannot lay an overlay on the folder (${complaint}). ${needs}`);
}

async function collectChanges(
  bwrap: string,
  root: string,
  overlays: readonly Overlay[],
  signal?: AbortSignal,
): Promise<Pick<Preview, "changes" | "omittedChanges">> {
  const changes: FileChange[] = [];
  let count = 0;
  let room = MAX_TOTAL_DIFF_CHARACTERS;
  for (const { path: lower, upper, work } of overlays) {
    // Node cannot read the attribute that marks a replaced folder, so the overlay is mounted again and listed.
    const view = join(work, "view");
    mkdirSync(view);
    const mount = ["--overlay-src", lower, "--overlay-src", upper, "--ro-overlay", view];
    const merged = new FileServer([bwrap, "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", ...mount]);
    const inView = (path: string): string =>
      Buffer.from(view).toString("latin1") + path.slice(Buffer.byteLength(lower));
    try {
      const mergedNames = (path: string): Promise<string[]> => merged.call("rawNames", inView(path));
      for await (const difference of differences({ lower, upper, mergedNames })) {
        signal?.throwIfAborted();
        if (count === MAX_COUNTED) break;
        if (++count > MAX_CHANGES) continue;
        const change = await describeChange(relative(root, difference.path) || ".", difference, room);
        room -= change.diff.length;
        changes.push(change);
      }
    } finally {
      await merged.stop();
    }
  }
  return { changes, omittedChanges: count - changes.length };
}
