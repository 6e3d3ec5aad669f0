import { fallBackTo, isInside, type ToolContext, toByteString } from "@gaia/core";
import { basename, dirname, join, relative, resolve } from "@gaia/core/path";
import { type Git, GitError } from "./git.ts";
import { checkVersion, type GitSettings, inertGit, readSettings, withoutFilters } from "./inert-git.ts";
import { fromRaw } from "./names.ts";

/** These speak of the outer repository, so git too unsets them when it enters a submodule. */
const OUTER_VARIABLES = ["DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE"];

/** One line of `git status`. Paths are raw and start at the top of the work tree. */
export interface StatusEntry {
  /** The state in the index, then in the work tree. */
  code: string;
  path: string;
  renamedFrom?: string;
}

interface Location {
  top: string;
  gitDir: string;
  /** What linked work trees share. */
  commonDir: string;
}

/** The repository around a conversation's current directory, or a submodule of it, seen through a git that only reads. */
export class Repository {
  readonly context: ToolContext;
  readonly git: Git;
  readonly settings: GitSettings;
  readonly top: string;
  readonly gitDir: string;
  readonly #commonDir: string;
  readonly #realCwd: string;

  private constructor(context: ToolContext, git: Git, settings: GitSettings, realCwd: string, location: Location) {
    this.context = context;
    this.git = withoutFilters(git, settings);
    this.settings = settings;
    this.#realCwd = realCwd;
    this.top = location.top;
    this.gitDir = location.gitDir;
    this.#commonDir = location.commonDir;
  }

  static async open(context: ToolContext): Promise<Repository> {
    const { workspace, state, signal } = context;
    const [found, cwd] = await Promise.all([
      workspace.stat(state.cwd),
      workspace.realPath(state.cwd).catch(fallBackTo(state.cwd)),
    ]);
    if (found?.kind !== "directory") {
      throw new GitError(`The current directory, ${state.cwd}, no longer exists. Use cd to leave it.`);
    }
    const git = await inertGit(workspace, cwd, signal);
    const [version, answers] = [checkVersion(git), Promise.all([readSettings(git), locate(git, cwd)])];
    // All are asked in one round trip. The version is checked first, since an old git would explain any other failure.
    await Promise.allSettled([version, answers]);
    await version;
    const [settings, location] = await answers.catch((error: unknown) => {
      if (!(error instanceof GitError && error.message.includes("not a git repository (or any"))) throw error;
      throw new GitError(`${state.cwd} is not a git repository, nor inside one. Go on without git, or cd into one.`);
    });
    return new Repository(context, git, settings, cwd, location);
  }

  /** The submodule at a raw path, with its own filters turned off. Undefined if it is not checked out. */
  async submodule(path: string): Promise<Repository | undefined> {
    const { workspace } = this.context;
    const cwd = this.absolute(path);
    if (toByteString(fromRaw(path)) !== path) throw new GitError("its name is not UTF-8");
    if (!(await workspace.stat(join(cwd, ".git"))) || (await workspace.realPath(cwd)) !== cwd) return undefined;
    const env = Object.fromEntries(OUTER_VARIABLES.map((name) => [`GIT_${name}`, undefined]));
    const git = (await inertGit(workspace, cwd, this.context.signal)).with({ env });
    const [settings, location] = await Promise.all([readSettings(git), locate(git, cwd)]);
    // Otherwise a `.git` file could bring any repository of the user's into view.
    const belongs = [this.top, this.#commonDir].some((folder) => isInside(folder, location.commonDir));
    if (location.top !== cwd || !belongs) throw new GitError("its .git leads to another place");
    return new Repository(this.context, git, settings, cwd, location);
  }

  /** Where a raw path from the top of the work tree lies. */
  absolute(path: string): string {
    return join(this.top, fromRaw(path));
  }

  /** A path from the directory that git runs in, as one from the top of the work tree. */
  fromTop(path: string): string {
    return relative(this.top, resolve(this.#realCwd, path));
  }

  /** A path from the top of the work tree, as the file tools take it from the current directory. */
  fromCwd(path: string): string {
    const absolute = join(this.top, path);
    // Under a linked directory, ".." leads the file tools somewhere else than it leads git.
    if (this.#realCwd !== this.context.state.cwd && !isInside(this.#realCwd, absolute)) return absolute;
    const near = relative(this.#realCwd, absolute) || ".";
    return `${near.startsWith("~") ? "./" : ""}${near}${path.endsWith("/") ? "/" : ""}`;
  }

  /** A path as the caller typed it, for git. It is a glob only if no file has that very name. */
  async pathspec(path: string): Promise<string> {
    const { workspace, state } = this.context;
    if (path.includes("\0")) throw new GitError("The path holds a NUL byte.");
    const typed = state.resolve(path);
    // Git tracks a link, not its target, so the last part is only followed when it leads in from outside.
    const [folder, followed] = await Promise.all([
      workspace.realPath(dirname(typed)).catch(fallBackTo(dirname(typed))),
      workspace.realPath(typed).catch((error: Error) => error),
    ]);
    const itself = join(folder, basename(typed));
    const real = typed !== state.cwd && isInside(this.top, itself) ? itself : followed;
    if (real instanceof Error) throw real;
    if (!isInside(this.top, real)) {
      throw new GitError(`${path} is outside the repository at ${this.top}. Use cd to enter its own repository.`);
    }
    const isGlob = /[*?[]/.test(path) && !(await workspace.stat(real, { followLinks: false }));
    return `:(top${isGlob ? "" : ",literal"})${relative(this.top, real)}`;
  }

  /** The id of the object that a name means, if any. */
  async lookUp(name: string): Promise<string | undefined> {
    const { exitCode, stdout } = await this.git.attempt(["rev-parse", "--quiet", "--verify", name]);
    return exitCode === 0 ? stdout.trim() : undefined;
  }

  /** Where one of git's own files lies, which linked work trees and variables can move. */
  async gitPath(name: string): Promise<string> {
    return resolve(this.#realCwd, (await this.git.run(["rev-parse", "--git-path", name])).stdout.replace(/\n$/, ""));
  }

  /** The current branch; undefined when HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return (await this.git.attempt(["symbolic-ref", "--quiet", "--short", "HEAD"])).stdout.trim() || undefined;
  }

  /** Git's status with filters off and submodules unopened; `readWorkTree` makes up for both. */
  async status(
    pathspecs: readonly string[] = [],
    flags: readonly string[] = [],
    onWarnings?: (text: string) => void,
  ): Promise<StatusEntry[]> {
    const args = ["status", "--porcelain", "-z", "--ignore-submodules=dirty", ...flags, "--", ...pathspecs];
    const fields = await this.git.fields(args, { onWarnings });
    const entries: StatusEntry[] = [];
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as string;
      const code = field.slice(0, 2);
      entries.push({ code, path: field.slice(3), renamedFrom: /[RC]/.test(code) ? fields[++index] : undefined });
    }
    return entries;
  }
}

async function locate(git: Git, cwd: string): Promise<Location> {
  // One at a time, because a path may hold a line break.
  const ask = async (flag: string): Promise<string> =>
    resolve(cwd, (await git.run(["rev-parse", flag])).stdout.replace(/\n$/, ""));
  const [top, gitDir, commonDir] = await Promise.all([ask("--show-cdup"), ask("--git-dir"), ask("--git-common-dir")]);
  return { top, gitDir, commonDir };
}
