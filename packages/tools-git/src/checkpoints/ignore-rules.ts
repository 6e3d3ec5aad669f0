import { statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findProjectRoot, readBytes, type Workspace } from "@gaia/core";
import { environmentWithout, Git } from "../git.ts";
import { INERT_SETTINGS, INERT_VARIABLES } from "../inert-git.ts";
import { nulTerminated } from "../names.ts";
import { parentOf } from "./entry.ts";

/** Whatever could point git at the user's repository; which global settings apply is still theirs to say. */
const UNWANTED = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;
const MAX_RULE_BYTES = 1024 * 1024;

/**
 * Git's verdict on what is ignored, from a private git directory laid over the work tree. The settings and hooks of
 * the repositories in there, which a command may have written, are never read.
 */
export class IgnoreRules {
  readonly #git: Git;
  /** The index of the repository around the folder. */
  readonly #usersIndex: string | undefined;
  #tracked: Promise<Set<string>> | undefined;

  private constructor(git: Git, usersIndex?: string) {
    this.#git = git;
    this.#usersIndex = usersIndex;
  }

  static async open(
    workspace: Workspace,
    gitDir: string,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<IgnoreRules> {
    const { root } = workspace;
    const top = await findProjectRoot(workspace);
    const own = { GIT_DIR: gitDir, GIT_WORK_TREE: top, GIT_FLUSH: "0" };
    const env = { ...environmentWithout(workspace.env, UNWANTED), ...INERT_VARIABLES, ...own };
    const git = await Git.find(workspace, { cwd: root, env, settings: INERT_SETTINGS, timeoutMs, signal });

    const small = async (path: string): Promise<Buffer> =>
      (await readBytes(workspace, path, MAX_RULE_BYTES).catch(() => undefined))?.bytes ?? Buffer.alloc(0);
    // In a linked work tree or a submodule, .git is a file that says where the real one is.
    const pointer = /^gitdir: (.*)/.exec(String(await small(join(top, ".git"))))?.[1];
    const usersDir = resolve(top, pointer ?? ".git");
    const commonDir = resolve(usersDir, String(await small(join(usersDir, "commondir"))).trim());
    const exclude = join(gitDir, "info", "exclude");
    writeFileSync(exclude, await small(join(commonDir, "info", "exclude")));
    const outer = top === root ? undefined : await git.attempt(["check-ignore", "--no-index", root], { cwd: top });
    if (outer?.exitCode !== 0) return new IgnoreRules(git, join(usersDir, "index"));
    // Someone who works in an ignored folder still wants its files back.
    writeFileSync(exclude, "");
    return new IgnoreRules(git.with({ env: { GIT_WORK_TREE: root } }));
  }

  /** Those of some raw paths that are ignored. One that the repository tracks all the same is not. */
  async ignored(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    // The "./" keeps a leading colon from being read as pathspec magic.
    const stdin = nulTerminated(paths.map((path) => `./${path}`));
    this.#tracked ??= this.#trackedDespiteRules();
    const [matched, tracked] = await Promise.all([
      this.#git.fields(["check-ignore", "--no-index", "-z", "--stdin"], { stdin, alsoFine: 1 }),
      this.#tracked,
    ]);
    return new Set(matched.map((path) => path.slice(2)).filter((path) => !tracked.has(path)));
  }

  /** Such files, and the folders that lead to them. */
  async #trackedDespiteRules(): Promise<Set<string>> {
    const tracked = new Set<string>();
    try {
      if (!this.#usersIndex || !statSync(this.#usersIndex).isFile()) return tracked;
      const git = this.#git.with({ env: { GIT_INDEX_FILE: this.#usersIndex } });
      for (const file of await git.fields(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])) {
        for (let path = file; path !== ""; path = parentOf(path)) tracked.add(path);
      }
    } catch {
      // With no index that can be read, the rules alone decide.
    }
    return tracked;
  }
}
