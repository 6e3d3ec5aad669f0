import { mkdtempSync, realpathSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { describeError, type Environment, errorCode, isInside, type RunResult } from "@gaia/core";
import { checkCommand, findBubblewrap, hostAt, isolation, probeBubblewrap, runConfined } from "./bubblewrap.ts";
import { collectChanges } from "./collect-changes.ts";
import type { FileChange } from "./file-change.ts";
import { repositoryStore } from "./git/locks.ts";
import { settingsFormat } from "./git/settings-format.ts";
import { BIN_FOLDER } from "./home/toolchains.ts";
import { resolveLinks } from "./host-paths.ts";
import { findGit, findHostProgram } from "./host-programs.ts";
import { MountTable, projectTop } from "./mount-table.ts";
import { layerParents, NO_LAYER_PARENT, overlayFailure, overlayOn } from "./overlay.ts";
import { blindSpots, previewCovers } from "./preview-covers.ts";
import { coversOf } from "./project-credentials.ts";
import { removeTree } from "./remove-tree.ts";
import { SandboxError } from "./sandbox-error.ts";
import type { SandboxOptions } from "./sandbox-workspace.ts";
import { withoutSecrets } from "./secret-variables.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
/**
 * This shell is process 1, so its exit kills every background job before the upper layer is read. It limits each file
 * to 1 GiB.
 */
const SUPERVISOR = 'ulimit -f 2097152 2>/dev/null; "$BASH" -c -- "$0" bash; exit';

export interface PreviewOptions
  extends Pick<SandboxOptions, "root" | "env" | "readable" | "hidden" | "closed" | "bwrap"> {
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

/** Runs a command in bash on a throw-away overlay of `root`, with no network. Rejects with a `SandboxError` if it can't. */
export async function previewCommand(options: PreviewOptions): Promise<Preview> {
  const { command, env = process.env, readable, hidden, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  checkCommand(command);
  const host = hostAt(options.root, env);
  const cwd = resolveLinks(resolve(host.root, options.cwd ?? "."));
  // Not the PATH of `env`, which may come from a shell that a model has worked in.
  const bwrap = options.bwrap ?? (await findBubblewrap(host.root, process.env.PATH));
  const top = await projectTop(host);
  const git = await findGit(host.root, process.env.PATH);
  // The real run would not use a bash that the project has put on the PATH either.
  const bash = (await findHostProgram("bash", host.root, process.env.PATH ?? "")) ?? "/bin/bash";
  const store = repositoryStore(top, settingsFormat(git));
  // The whole work tree, since git does not look for its repository beyond the edge of an overlay.
  const lowers = store === undefined ? [host.root] : isInside(top, store) ? [top] : [top, store];
  const covers = await previewCovers(host, top, lowers, signal);

  let complaint = NO_LAYER_PARENT;
  for (const parent of layerParents(lowers)) {
    const folder = realpathSync(mkdtempSync(join(parent, "gaia-preview-")));
    try {
      const overlays = lowers.map((lower, index) => overlayOn(lower, join(folder, `layer-${index}`)));
      const mountTable = new MountTable({
        top,
        env,
        toolEnv: toolEnvironment(env),
        folder,
        git,
        readable,
        hidden,
        elsewhere: covers.elsewhere,
        closed: [...covers.system, ...covers.credentials, ...coversOf(options.closed ?? [], top)],
        openings: overlays,
      });
      const prefix = [bwrap, ...isolation(false), "--as-pid-1", ...mountTable.arguments()];
      const refusal = await probeBubblewrap(host, prefix, signal);
      if (refusal !== undefined) {
        complaint = refusal;
        continue;
      }
      // Not sh, which may drop exported functions. POSIX mode leaves BASH_ENV to the command's own shell.
      const argv = [bash, "--posix", "-c", SUPERVISOR, command];
      const running = { cwd, env: withoutSecrets(env), timeoutMs, signal };
      const result = await runConfined(host, prefix, argv, running).catch((error) => {
        if (signal?.aborted || errorCode(error) === undefined) throw error;
        const why = `${describeError(error)} inside the fence, which has an empty /tmp and hides other folders`;
        throw new SandboxError("bad-request", `Cannot preview in ${cwd}: ${why}. Go back to ${host.root} first.`);
      });
      const blind = blindSpots(covers, { command, top, cwd, env });
      const stderr = blind ? result.stderr.replace(/[^\n]$/, "$&\n") + blind : result.stderr;
      return { ...result, stderr, ...(await collectChanges(bwrap, host.root, overlays, signal)) };
    } finally {
      await removeTree(folder);
    }
  }
  throw await overlayFailure(host, bwrap, complaint, signal);
}

/**
 * Of what a model's shell has added to the PATH, only `bin` folders count. Otherwise it could have any folder made
 * visible.
 */
function toolEnvironment(env: Environment): Environment {
  const added = (env.PATH ?? "").split(delimiter).filter((folder) => BIN_FOLDER.test(resolveLinks(folder)));
  return { ...process.env, PATH: [process.env.PATH, ...added].join(delimiter) };
}
