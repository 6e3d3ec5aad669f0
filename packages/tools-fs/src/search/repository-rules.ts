import {
  decodeText,
  fallBackTo,
  homeFolder,
  IgnoreRules,
  isInside,
  parentsOf,
  readBytes,
  repositoriesAmong,
  type Workspace,
} from "@gaia/core";
import { join, relative, resolve } from "@gaia/core/path";
import { ignoreSettings, trackedIn } from "./ask-git.ts";

const MAX_RULE_FILE_BYTES = 1024 * 1024;

/** The rules that reach a folder from outside it, and its path as they know it: empty, or ending with a slash. */
export interface Inherited {
  rules: IgnoreRules;
  prefix: string;
  /** By absolute path. No rule applies to what git tracks. Absent outside a repository. */
  isTracked?: (path: string) => Promise<boolean>;
}

/**
 * The ignore rules that a folder inherits from its repository and parents. If the folder is itself ignored, the caller
 * has asked for it on purpose, so it inherits none.
 */
export async function inheritedRules(workspace: Workspace, folder: string): Promise<Inherited> {
  const [repository] = await repositoriesAmong(workspace, [folder, ...parentsOf(folder)]);
  const top = repository ?? (isInside(workspace.root, folder) ? workspace.root : folder);
  const names = relative(top, folder).split("/").filter(Boolean);
  const above = names.map((_, depth) => join(top, ...names.slice(0, depth), ".gitignore"));
  let [rules, texts] = await Promise.all([
    repository === undefined ? new IgnoreRules() : repositoryRules(workspace, repository),
    readUnlessLinks(workspace, above),
  ]);
  const isTracked = repository === undefined ? undefined : trackedIn(workspace, repository);
  let prefix = "";
  for (const [depth, name] of names.entries()) {
    rules = rules.with(prefix, texts[depth] ?? "");
    prefix += `${name}/`;
    if (rules.ignores(prefix)) return { rules: new IgnoreRules(), prefix: "", isTracked };
  }
  return { rules, prefix, isTracked };
}

/** The rules that hold throughout the repository at `top`: the user's own, then `info/exclude`. */
export async function repositoryRules(workspace: Workspace, top: string): Promise<IgnoreRules> {
  const [settings, exclude] = await Promise.all([ignoreSettings(workspace, top), infoExclude(workspace, top)]);
  const configFolder = workspace.env.XDG_CONFIG_HOME || join(homeFolder(workspace), ".config");
  const personal = settings.get("core.excludesfile") ?? join(configFolder, "git", "ignore");
  const ignoreCase = /^(true|yes|on|1)$/i.test(settings.get("core.ignorecase") ?? "");
  return new IgnoreRules(ignoreCase).with("", await readText(workspace, resolve(top, personal))).with("", exclude);
}

/** A small file's text. As for git, one that cannot be read or is too large is as good as empty. */
export async function readText(workspace: Workspace, path: string): Promise<string> {
  return readBytes(workspace, path, MAX_RULE_FILE_BYTES).then(
    ({ bytes, whole }) => (whole ? decodeText(bytes) : ""),
    fallBackTo(""),
  );
}

/** Git does not follow a .gitignore that is a link. */
async function readUnlessLinks(workspace: Workspace, paths: readonly string[]): Promise<string[]> {
  const texts = (await workspace.statMany(paths)).map((found, index) =>
    found instanceof Error || found?.kind !== "file" ? "" : readText(workspace, paths[index] as string),
  );
  return Promise.all(texts);
}

/** In a submodule or linked work tree, `.git` is a file that points to the real folder. */
async function infoExclude(workspace: Workspace, top: string): Promise<string> {
  const read = (...parts: string[]): Promise<string> => readText(workspace, resolve(top, ...parts));
  const [dotGit, usual] = await Promise.all([read(".git"), read(".git", "info", "exclude")]);
  const pointer = /^gitdir: (.*)/.exec(dotGit)?.[1];
  return pointer === undefined ? usual : read(pointer, (await read(pointer, "commondir")).trim(), "info", "exclude");
}
