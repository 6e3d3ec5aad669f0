import {
  describeError,
  fallBackTo,
  isCredentialFile,
  isInside,
  isLinkFailure,
  printable,
  ReadPolicy,
  readBytes,
  type Workspace,
} from "@gaia/core";
import { join, relative } from "@gaia/core/path";
import { isShellScript, MAX_SCRIPT_BYTES } from "@gaia/tools-bash";
import { globMatcher, globProblem, walkFiles } from "@gaia/tools-fs";
import type { CommandContext } from "../commands/command.ts";

const MAX_SCRIPTS = 5000;
const MAX_FILES = 200_000;
const START_BYTES = 8192;
const GLOB = /[*?]|\[.+\]|\{.*,.*\}/s;
/** Files with these extensions are not opened to look for a shebang, unless they are executable. */
const NEVER_SCRIPTS =
  /\.(c|cc|cpp|h|hpp|cs|go|rs|java|class|kt|swift|py|pyc|rb|php|[cm]?[jt]sx?|map|json|ya?ml|toml|xml|lock|html?|s?css|md|rst|csv|po|mo|png|jpe?g|gif|svg|ico|webp|pdf|woff2?|ttf|mp[34]|gz|xz|zst|zip|jar|o|a|so|wasm)$/i;

export interface FoundScript {
  /** The absolute path. */
  path: string;
  /** The path to show and to pass to tools. It is relative if the script is below the current directory. */
  name: string;
}

export interface FindOptions {
  /** Which files of a folder or glob count, going by the path and the first bytes. Defaults to shell scripts. */
  accept?: (path: string, start: Uint8Array) => boolean;
}

/** Thrown when the names lead to no script or to too many, before anything has been done. */
export class ScriptNameError extends Error {
  override readonly name: string = "ScriptNameError";
}

interface Search extends Required<FindOptions> {
  workspace: Workspace;
  signal: AbortSignal;
  warn(message: string): void;
}

/**
 * Expands files, globs and folders into scripts, each once and in the order given. A file that is named directly is
 * always included. Folders and globs leave out links and credential files, and folders also leave out what git ignores.
 */
export async function findScripts(
  names: readonly string[],
  { agent, frontend, signal }: CommandContext,
  { accept = isShellScript }: FindOptions = {},
): Promise<FoundScript[]> {
  const { workspace, state } = agent.tools;
  const search: Search = { workspace, signal, accept, warn: (message) => frontend.show(message, "warning") };
  const found = await Promise.all(names.map((name) => scriptsOf(name, state.resolve(name), search)));
  const paths = [...new Set(found.flat())];
  if (paths.length > MAX_SCRIPTS) {
    throw new ScriptNameError(
      `These are ${paths.length} scripts, and the limit is ${MAX_SCRIPTS}. Name fewer at once.`,
    );
  }
  const realPaths = await Promise.all(paths.map((path) => workspace.realPath(path).catch(fallBackTo(path))));
  const stats = await workspace.statMany(realPaths);
  // Hard links count as one script. After it was saved under one name, it would seem to have changed under the other.
  const identities = stats.map((stat, index) =>
    stat && !(stat instanceof Error) && stat.links > 1
      ? `${stat.device} ${stat.inode} ${stat.ctimeMs}`
      : realPaths[index],
  );
  const firstAt = new Map(identities.map((identity, index) => [identity, index] as const).reverse());
  const policy = await ReadPolicy.open(workspace);
  const mayRead = (path: string, realPath: string): boolean => {
    const rule = policy.denyRule(realPath);
    if (rule === undefined) return true;
    const message = `${printable(path)} was not read, as the deny rule ${rule} forbids it.`;
    if (names.some((name) => state.resolve(name) === path)) throw new ScriptNameError(message);
    search.warn(message);
    return false;
  };
  const scripts = paths
    .filter((path, index) => firstAt.get(identities[index]) === index && mayRead(path, realPaths[index] as string))
    .map((path) => ({ path, name: isInside(state.cwd, path) ? relative(state.cwd, path) : path }));
  const [only] = scripts;
  if (!only) throw new ScriptNameError("Deny rules forbid reading any of these scripts.");
  if (scripts.length === 1 && !only.path.endsWith(".bats")) agent.lastScript = only.path;
  return scripts;
}

async function scriptsOf(name: string, path: string, search: Search): Promise<string[]> {
  const refuse = (reason: string): never => {
    throw new ScriptNameError(`${printable(name) || '""'}: ${reason.replace(/\.$/, "")}.`);
  };
  const explain = (error: unknown): never => {
    if (isLinkFailure(error) || search.signal.aborted) throw error;
    return refuse(describeError(error));
  };
  const stat = name === "" ? undefined : await search.workspace.stat(path).catch(explain);
  if (stat?.kind === "file") return [path];
  if (stat && stat.kind !== "directory") return refuse("it is not a regular file or a folder");
  if (!stat && !GLOB.test(name)) return refuse("there is no such file or folder");
  const problem = stat ? undefined : globProblem(name);
  if (problem) return refuse(`the ${problem}`);

  const files = await (stat ? filesBelow(path, search) : filesMatching(name, path, search)).catch(explain);
  if (files.length > MAX_FILES) return refuse(`it has more than the limit of ${MAX_FILES} files; name a part of it`);
  const scripts = await scriptsAmong(files, search);
  if (scripts.length > 0) return scripts;
  return refuse(stat ? "no script was found there, apart from any that git ignores" : "no script matches it");
}

async function filesBelow(folder: string, { workspace, signal, warn }: Search): Promise<string[]> {
  const { files, unreadable } = await walkFiles(workspace, folder, { signal });
  for (const path of unreadable) warn(`The folder ${printable(join(folder, path))} cannot be read, and was left out.`);
  return files.map((file) => join(folder, file));
}

/** Expands as a shell does: `*` stays within one folder and skips hidden names, and `**` goes to any depth. */
async function filesMatching(glob: string, path: string, search: Search): Promise<string[]> {
  // Only what the user typed is a pattern: the current directory may have brackets in its name.
  const typed = glob.split("/").filter((part) => part !== "" && part !== ".");
  const parts = typed.slice(typed.findIndex((part) => GLOB.test(part)));
  const expand = async (folder: string, [part, ...rest]: readonly string[]): Promise<string[]> => {
    search.signal.throwIfAborted();
    if (part === undefined) return filesBelow(folder, search);
    if ((await search.workspace.stat(folder))?.kind !== "directory") return [];
    if (part === "**") {
      const matches = globMatcher([part, ...(rest.length > 0 ? rest : ["*"])].join("/"));
      return (await filesBelow(folder, search)).filter((file) => matches(relative(folder, file).replaceAll("\\", "/")));
    }
    const matches = globMatcher(part);
    const entries = (await search.workspace.list(folder))
      .filter(({ name }) => matches(name) && name !== ".git" && (part.startsWith(".") || !name.startsWith(".")))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const below = entries.map(({ name, kind }) => {
      if (kind === "directory") return expand(join(folder, name), rest);
      return rest.length === 0 ? [join(folder, name)] : [];
    });
    return (await Promise.all(below)).flat();
  };
  return expand(join(path, ...parts.map(() => "..")), parts);
}

async function scriptsAmong(files: readonly string[], { workspace, signal, accept, warn }: Search): Promise<string[]> {
  const stats = await workspace.statMany(files);
  const candidates = files.filter((path, index) => {
    const stat = stats[index];
    if (stat instanceof Error || stat?.kind !== "file" || isCredentialFile(path)) return false;
    return (stat.mode & 0o111) !== 0 || !NEVER_SCRIPTS.test(path);
  });
  const scripts: string[] = [];
  let index = 0;
  for await (const content of workspace.readMany(candidates, MAX_SCRIPT_BYTES)) {
    signal.throwIfAborted();
    const path = candidates[index++] as string;
    // A script that is too large or unreadable is kept, so that the command reports it and does not pass silently.
    const start =
      content instanceof Error
        ? await readBytes(workspace, path, START_BYTES).then(({ bytes }) => bytes, fallBackTo(undefined))
        : content.subarray(0, START_BYTES);
    if (accept(path, start ?? new Uint8Array())) scripts.push(path);
    else if (!start) warn(`${printable(path)} cannot be read, and was left out.`);
  }
  return scripts;
}
