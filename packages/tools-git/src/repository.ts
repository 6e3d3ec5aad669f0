import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isInside, type ToolContext } from "@gaia/core";
import { type Git, GitError } from "./git.ts";
import { inertGit } from "./inert-git.ts";

/** One line of `git status`. Paths are raw and start at the top of the work tree. */
export interface StatusEntry {
  /** The state in the index, then in the work tree. */
  code: string;
  path: string;
  renamedFrom?: string;
}

/** The repository around a conversation's current directory, seen through a git that only reads. */
export class Repository {
  readonly git: Git;
  readonly top: string;
  readonly #context: ToolContext;
  readonly #realCwd: string;

  private constructor(context: ToolContext, git: Git, realCwd: string, top: string) {
    this.#context = context;
    this.git = git;
    this.#realCwd = realCwd;
    this.top = top;
  }

  static async open(context: ToolContext): Promise<Repository> {
    const { workspace, state, signal } = context;
    if ((await workspace.stat(state.cwd))?.kind !== "directory") {
      throw new GitError(`The current directory, ${state.cwd}, no longer exists. Use cd to leave it.`);
    }
    const cwd = await workspace.realPath(state.cwd);
    const git = await inertGit(workspace, cwd, signal);
    const { stdout } = await git.run(["rev-parse", "--show-cdup"]).catch((error: unknown) => {
      if (!(error instanceof GitError && error.message.includes("not a git repository (or any"))) throw error;
      throw new GitError(`${state.cwd} is not a git repository, nor inside one. Go on without git, or cd into one.`);
    });
    return new Repository(context, git, cwd, resolve(cwd, stdout.replace(/\n$/, "")));
  }

  /** A path from the top of the work tree, as the file tools take it from the current directory. */
  fromCwd(path: string): string {
    const absolute = join(this.top, path);
    // Under a linked directory, ".." leads the file tools somewhere else than it leads git.
    if (this.#realCwd !== this.#context.state.cwd && !isInside(this.#realCwd, absolute)) return absolute;
    const near = relative(this.#realCwd, absolute).replaceAll(sep, "/") || ".";
    return `${near.startsWith("~") ? "./" : ""}${near}${path.endsWith("/") ? "/" : ""}`;
  }

  /** A path as the caller typed it, for git. It is a glob only if no file has that very name. */
  async pathspec(path: string): Promise<string> {
    const { workspace, state } = this.#context;
    if (path.includes("\0")) throw new GitError("The path holds a NUL byte.");
    const typed = state.resolve(path);
    // Git tracks a link, not its target, so the last part is only followed when it leads in from outside.
    const itself = join(await workspace.realPath(dirname(typed)).catch(() => dirname(typed)), basename(typed));
    const real = typed !== state.cwd && isInside(this.top, itself) ? itself : await workspace.realPath(typed);
    if (!isInside(this.top, real)) {
      throw new GitError(`${path} is outside the repository at ${this.top}. Use cd to enter its own repository.`);
    }
    const isGlob = /[*?[]/.test(path) && !(await workspace.stat(real, { followLinks: false }));
    return `:(top${isGlob ? "" : ",literal"})${relative(this.top, real).replaceAll(sep, "/")}`;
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

  async status(pathspecs: readonly string[] = [], flags: readonly string[] = []): Promise<StatusEntry[]> {
    const args = ["status", "--porcelain", "-z", "--ignore-submodules=dirty", ...flags, "--", ...pathspecs];
    const fields = await this.git.fields(args);
    const entries: StatusEntry[] = [];
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as string;
      const code = field.slice(0, 2);
      entries.push({ code, path: field.slice(3), renamedFrom: /[RC]/.test(code) ? fields[++index] : undefined });
    }
    return entries;
  }

  /** Runs `work`; if git rejects the ref, says so in words that lead on. */
  async explainingRef<Value>(ref: string, work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      const unknown = /bad revision|unknown revision|invalid object name|not a valid object name/i;
      if (!(error instanceof GitError && unknown.test(error.message))) throw error;
      if (!(await this.lookUp("HEAD"))) throw new GitError(`There are no commits yet, so ${ref} does not exist.`);
      const [, commit, path] = /^([^:]+):(.+)$/s.exec(ref) ?? [];
      if (commit && (await this.lookUp(commit))) throw new GitError(`The path ${path} does not exist in ${commit}.`);
      const { workspace, state } = this.#context;
      const isFile = await workspace.stat(state.resolve(ref)).catch(() => undefined);
      const advice = isFile ? `It is a path; its committed version is HEAD:${ref}` : "git_log lists the commits.";
      throw new GitError(`There is no commit, branch or tag ${JSON.stringify(ref)}. ${advice}`);
    }
  }
}

/** Refuses what git could take for an option. No real ref starts with a dash. */
export function checkedRef(ref: string): string {
  if (ref.startsWith("-") || ref.includes("\0")) {
    throw new GitError(`${JSON.stringify(ref)} is not a ref, and options are not accepted. Give one such as HEAD~1.`);
  }
  return ref;
}
