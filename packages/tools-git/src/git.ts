import {
  type Environment,
  findProgram,
  installedPrograms,
  isInside,
  type RunOptions,
  type RunResult,
  type Workspace,
} from "@gaia/core";
import { delimiterOf, dirname, isAbsolute } from "@gaia/core/path";

const TIMEOUT_MS = 30_000;
/** The cap on output that is parsed, and so must be whole. */
const MAX_LISTING_BYTES = 64 * 1024 * 1024;

/** An expected failure, with a message fit for the user. */
export class GitError extends Error {}

export class GitTimeout extends GitError {}

export interface GitOptions {
  cwd: string;
  env: Environment;
  /** `name=value` settings that outrank every configuration file. */
  settings?: readonly string[];
  signal?: AbortSignal;
  timeoutMs?: number;
}

interface ListingOptions {
  stdin?: Uint8Array;
  /** An exit code that only means "nothing found". */
  alsoFine?: number;
  /** Given what git wrote to stderr although it succeeded. */
  onWarnings?: (text: string) => void;
}

/** The git program, bound to a folder, an environment and settings. */
export class Git {
  readonly #workspace: Workspace;
  readonly #program: string;
  readonly #options: GitOptions;

  private constructor(workspace: Workspace, program: string, options: GitOptions) {
    this.#workspace = workspace;
    this.#program = program;
    this.#options = options;
  }

  /**
   * Finds the installed git, never one of the project's files. `onlyOutside` also refuses any git below the workspace's
   * root, even if that is not a project.
   */
  static async find(workspace: Workspace, options: GitOptions, { onlyOutside = false } = {}): Promise<Git> {
    const program = await (await installedPrograms(workspace)).find("git");
    if (program && (!onlyOutside || (await isOutsideRoot(workspace, program)))) {
      return new Git(workspace, program, options);
    }
    const elsewhere = await findProgram(workspace, "git");
    if (elsewhere) throw new GitError("the only git on the PATH lies inside this folder.");
    const { target } = workspace;
    throw new GitError(
      target ? `git is not installed on ${target}. Install it there, or go on without git.` : "git is not installed.",
    );
  }

  /** The same git, with variables and settings added and other options replaced. */
  with(more: Partial<GitOptions>): Git {
    const { env, settings = [] } = this.#options;
    return new Git(this.#workspace, this.#program, {
      ...this.#options,
      ...more,
      env: { ...env, ...more.env },
      settings: [...settings, ...(more.settings ?? [])],
    });
  }

  /** Runs git whatever its exit code. Only a timeout or an abort throws. */
  async attempt(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { settings = [], timeoutMs = TIMEOUT_MS, ...common } = this.#options;
    const argv = [this.#program, "--no-pager", ...settings.flatMap((setting) => ["-c", setting]), ...args];
    const result = await this.#workspace.run(argv, { ...common, timeoutMs, ...options });
    if (result.timedOut) throw new GitTimeout(`git ${args[0]} was stopped after ${timeoutMs / 1000} s.`);
    return result;
  }

  /** Runs git and throws its complaint if it fails. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const result = await this.attempt(args, options);
    if (result.exitCode !== 0) throw complaint(args, result);
    return result;
  }

  /** The whole of stdout, undecoded. */
  async bytes(args: readonly string[], options: ListingOptions = {}): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    const result = await this.attempt(args, {
      stdin: options.stdin,
      onOutput: (stream, chunk) => {
        if (stream !== "stdout") return;
        size += chunk.length;
        if (size <= MAX_LISTING_BYTES) chunks.push(chunk);
      },
    });
    if (result.exitCode !== 0 && result.exitCode !== options.alsoFine) throw complaint(args, result);
    if (size > MAX_LISTING_BYTES) throw new GitError(`git ${args[0]} listed more than 64 MiB.`);
    options.onWarnings?.(result.stderr);
    return Buffer.concat(chunks);
  }

  /** The NUL-terminated fields of stdout, as raw strings. */
  async fields(args: readonly string[], options: ListingOptions = {}): Promise<string[]> {
    return (await this.bytes(args, options)).toString("latin1").split("\0").slice(0, -1);
  }
}

/** The user's environment without the variables that match, and without relative PATH entries. */
export function environmentWithout(workspace: Workspace, env: Environment, unwanted: RegExp): Environment {
  const delimiter = delimiterOf(workspace);
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !unwanted.test(name)));
  return { ...kept, PATH: (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter) };
}

async function isOutsideRoot(workspace: Workspace, path: string): Promise<boolean> {
  const ways = [dirname(path), await workspace.realPath(dirname(path)), await workspace.realPath(path)];
  return !ways.some((way) => isInside(workspace.root, way));
}

function complaint(args: readonly string[], { stderr, exitCode }: RunResult): GitError {
  const said = stderr.replace(/^(fatal|error): /gm, "").trim();
  return new GitError(`git ${args[0]} failed: ${said.slice(-1000) || `exit code ${exitCode}`}`);
}
