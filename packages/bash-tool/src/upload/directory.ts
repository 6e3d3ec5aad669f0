import { describeError, HostWorkspace, isInside, ReadPolicy, type Workspace } from "@gaia/core";
import { join, resolve } from "@gaia/core/path";
import { walkFiles } from "@gaia/tools-fs";
import picomatch from "picomatch";
import type { CreateBashToolOptions } from "../options.ts";
import type { Upload } from "./host-file.ts";
import { hostFile } from "./host-file.ts";

const NEVER_UPLOADED = new Set(["node_modules", ".git"]);

export interface DirectoryFiles {
  uploads: Upload[];
  /** The credential files that were left out. */
  withheld: string[];
}

/** The first `limit` regular files that `uploadDirectory` names, sorted. */
export async function directoryFiles(
  { source, include, gitignore, showCredentials }: NonNullable<CreateBashToolOptions["uploadDirectory"]>,
  limit: number,
): Promise<DirectoryFiles> {
  const workspace = new HostWorkspace();
  const included = include === undefined ? () => true : picomatch(include, { dot: true });
  const uploads: Upload[] = [];
  const withheld: string[] = [];
  try {
    const root = await workspace.realPath(resolve(source));
    const policy = showCredentials ? undefined : await ReadPolicy.open(workspace);
    for await (const path of gitignore ? unignoredFiles(workspace, root) : allFiles(workspace, root, "")) {
      if (!included(path) || !(await isOwnFile(workspace, root, path))) continue;
      if ((await policy?.restriction(join(root, path)))?.credentials) withheld.push(path);
      else if (uploads.push({ path, ...(await hostFile(workspace, join(root, path))) }) >= limit) break;
    }
  } catch (cause) {
    const where = (cause as { path?: string }).path ?? resolve(source);
    throw new Error(`Cannot read ${where} for uploadDirectory: ${describeError(cause)}.`, { cause });
  }
  return { uploads: uploads.sort((a, b) => (a.path < b.path ? -1 : 1)), withheld: withheld.sort() };
}

async function* allFiles(workspace: Workspace, root: string, prefix: string): AsyncIterable<string> {
  for (const { name, kind } of await workspace.list(join(root, prefix))) {
    if (NEVER_UPLOADED.has(name)) continue;
    if (kind === "directory") yield* allFiles(workspace, root, `${prefix}${name}/`);
    else yield prefix + name;
  }
}

async function* unignoredFiles(workspace: Workspace, root: string): AsyncIterable<string> {
  const wanted = (path: string): boolean => !path.split("/").some((part) => NEVER_UPLOADED.has(part));
  const { files, unreadable } = await walkFiles(workspace, root);
  // Listing it again raises the cause, as the other walk does.
  for (const folder of unreadable.filter(wanted)) await workspace.list(join(root, folder));
  yield* files.filter(wanted);
}

/** A link in a cloned project must not carry one of the user's other files into the sandbox. */
async function isOwnFile(workspace: Workspace, root: string, path: string): Promise<boolean> {
  const real = await workspace.realPath(join(root, path)).catch(() => undefined);
  return real !== undefined && isInside(root, real) && (await workspace.stat(real))?.kind === "file";
}
