import { writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { findProjectRoot, homeFolder, isInside, readBytes, type Workspace } from "@gaia/core";
import { environmentWithout, Git, GitTimeout } from "../git.ts";
import { INERT_SETTINGS, INERT_VARIABLES } from "../inert-git.ts";
import { nulTerminated, toRaw } from "../names.ts";
import { parentOf, versionOf } from "./entry.ts";

/** Whatever could point git at the user's repository; which global settings apply is still theirs to say. */
const UNWANTED = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/;
const MAX_RULE_BYTES = 1024 * 1024;

/** Where the repository around a folder keeps what bears on ignoring. */
interface Places {
  top: string;
  index: string;
  exclude: string;
}

/**
 * Git's verdict on what is ignored, from a private git directory laid over the work tree. The settings and hooks of
 * the repositories in there, which a command may have written, are never read.
 */
export class IgnoreRules {
  readonly #workspace: Workspace;
  readonly #gitDir: string;
  readonly #places: Places;
  readonly #git: Git;
  #prepared: Promise<Git> | undefined;
  #tracked: Promise<Set<string>> | undefined;

  private constructor(workspace: Workspace, gitDir: string, places: Places, git: Git) {
    this.#workspace = workspace;
    this.#gitDir = gitDir;
    this.#places = places;
    this.#git = git;
  }

  /** Starts no program, as most scans have nothing to ask. */
  static async open(
    workspace: Workspace,
    gitDir: string,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<IgnoreRules> {
    const top = await findProjectRoot(workspace);
    const own = { GIT_DIR: gitDir, GIT_WORK_TREE: top, GIT_FLUSH: "0" };
    const env = { ...environmentWithout(workspace.env, UNWANTED), ...INERT_VARIABLES, ...own };
    const options = { cwd: workspace.root, env, settings: INERT_SETTINGS, timeoutMs, signal };
    const git = await Git.find(workspace, options, { onlyOutside: true });
    // In a linked work tree or a submodule, .git is a file that says where the real one is.
    const pointer = /^gitdir: (.*)/.exec(String(await smallFile(workspace, join(top, ".git"))))?.[1];
    const usersDir = resolve(top, pointer ?? ".git");
    const commonDir = resolve(usersDir, String(await smallFile(workspace, join(usersDir, "commondir"))).trim());
    const places = { top, index: join(usersDir, "index"), exclude: join(commonDir, "info", "exclude") };
    return new IgnoreRules(workspace, gitDir, places, git);
  }

  /** Changes when the set of tracked files may have. */
  indexVersion(): string {
    return versionOf(toRaw(this.#places.index));
  }

  /** The raw paths of the files outside the folder that rules come from, or would come from if they existed. */
  async outerSources(): Promise<string[]> {
    const { root, env } = this.#workspace;
    const home = homeFolder(this.#workspace);
    const settings = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
    const sources = [
      join(home, ".gitconfig"),
      join(settings, "config"),
      join(settings, "ignore"),
      this.#places.exclude,
    ];
    for (let folder = root; folder !== dirname(folder) && isInside(this.#places.top, dirname(folder)); ) {
      folder = dirname(folder);
      sources.push(join(folder, ".gitignore"));
    }
    const named = await this.#git.fields(["config", "-z", "--path", "core.excludesFile"], { alsoFine: 1 });
    return [...sources.map(toRaw), ...named];
  }

  /** Those of some raw paths that are ignored. One that the repository tracks all the same is not. */
  async ignored(paths: readonly string[]): Promise<Set<string>> {
    if (paths.length === 0) return new Set();
    // The "./" keeps a leading colon from being read as pathspec magic.
    const stdin = nulTerminated(paths.map((path) => `./${path}`));
    const git = await this.#ready();
    const matched = await git.fields(["check-ignore", "--no-index", "-z", "--stdin"], { stdin, alsoFine: 1 });
    const tracked = matched.length > 0 ? await this.trackedDespiteRules() : undefined;
    return new Set(matched.map((path) => path.slice(2)).filter((path) => !tracked?.has(path)));
  }

  /** Such files, and the folders that lead to them. */
  trackedDespiteRules(): Promise<Set<string>> {
    this.#tracked ??= this.#listTracked();
    return this.#tracked;
  }

  async #listTracked(): Promise<Set<string>> {
    const tracked = new Set<string>();
    try {
      if ((await this.#workspace.stat(this.#places.index))?.kind !== "file") return tracked;
      const git = (await this.#ready()).with({ env: { GIT_INDEX_FILE: this.#places.index } });
      for (const file of await git.fields(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])) {
        for (let path = file; path !== ""; path = parentOf(path)) tracked.add(path);
      }
    } catch (error) {
      // With no index that can be read, the rules alone decide.
      if (error instanceof GitTimeout) throw error;
    }
    return tracked;
  }

  #ready(): Promise<Git> {
    this.#prepared ??= this.#prepare();
    return this.#prepared;
  }

  async #prepare(): Promise<Git> {
    const { root } = this.#workspace;
    const exclude = join(this.#gitDir, "info", "exclude");
    writeFileSync(exclude, await smallFile(this.#workspace, this.#places.exclude));
    const outer = this.#places.top === root ? undefined : await this.#git.attempt(["check-ignore", "--no-index", root]);
    if (outer?.exitCode !== 0) return this.#git;
    // Someone who works in an ignored folder still wants its files back.
    writeFileSync(exclude, "");
    return this.#git.with({ env: { GIT_WORK_TREE: root } });
  }
}

async function smallFile(workspace: Workspace, path: string): Promise<Buffer> {
  return (await readBytes(workspace, path, MAX_RULE_BYTES).catch(() => undefined))?.bytes ?? Buffer.alloc(0);
}
