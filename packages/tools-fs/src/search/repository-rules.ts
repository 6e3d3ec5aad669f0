import { dirname, join, relative, resolve, sep } from "node:path";
import { decodeText, homeFolder, IgnoreRules, isInside, readBytes, type Workspace } from "@gaia/core";
import { ignoreSettings, trackedIn } from "./ask-git.ts";

const MAX_RULE_FILE_BYTES = 1024 * 1024;

/** The rules that reach a folder from outside it, and its path as they know it: empty, or ending with a slash. */
export interface Inherited {
  rules: IgnoreRules;
  prefix: string;
  /** By absolute path. No rule applies to what git tracks. Absent outside a repository. */
  isTracked?: (path: string) => Promise<boolean>;
}

/** What a folder inherits from its repository and parents. One that is itself ignored was asked for, so starts afresh. */
export async function inheritedRules(workspace: Workspace, folder: string): Promise<Inherited> {
  const repository = await findRepository(workspace, folder);
  let top = repository ?? (isInside(workspace.root, folder) ? workspace.root : folder);
  let rules = repository === undefined ? new IgnoreRules() : await repositoryRules(workspace, repository);
  const isTracked = repository === undefined ? undefined : trackedIn(workspace, repository);
  let prefix = "";
  for (const name of relative(top, folder).split(sep).filter(Boolean)) {
    const own = await workspace.stat(join(top, ".gitignore"), { followLinks: false }).catch(() => undefined);
    if (own?.kind === "file") rules = rules.with(prefix, await readText(workspace, join(top, ".gitignore")));
    top = join(top, name);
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
    () => "",
  );
}

async function findRepository(workspace: Workspace, folder: string): Promise<string | undefined> {
  if (await workspace.stat(join(folder, ".git")).catch(() => undefined)) return folder;
  return dirname(folder) === folder ? undefined : findRepository(workspace, dirname(folder));
}

/** In a submodule or linked work tree, `.git` is a file that points to the real folder. */
async function infoExclude(workspace: Workspace, top: string): Promise<string> {
  const pointer = /^gitdir: (.*)/.exec(await readText(workspace, join(top, ".git")))?.[1];
  const gitFolder = resolve(top, pointer ?? ".git");
  const shared = pointer === undefined ? "" : (await readText(workspace, join(gitFolder, "commondir"))).trim();
  return readText(workspace, resolve(gitFolder, shared, "info", "exclude"));
}
