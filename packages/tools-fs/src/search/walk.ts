import type { DirEntry, Workspace } from "@gaia/core";
import { inParallel } from "./in-parallel.ts";
import { type Inherited, inheritedRules, readText, repositoryRules } from "./repository-rules.ts";

/** What a walk found. Paths are relative to its folder, with `/` between their parts, and sorted. */
export interface Walk {
  /** Regular files, and links to them. */
  files: string[];
  /** How many entries the ignore rules left out; a folder counts as one. */
  ignored: number;
  /** The folders that could not be listed. */
  unreadable: string[];
}

/** Lists the files below an absolute folder that git's ignore rules leave. Links to folders and `.git` are passed over. */
export async function walkFiles(
  workspace: Workspace,
  folder: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Walk> {
  const { files, ignored, unreadable } = await walk(workspace, await workspace.realPath(folder), signal);
  signal?.throwIfAborted();
  return { files, ignored, unreadable };
}

interface Folder extends Inherited {
  /** Relative to the start: empty, or ending with a slash. */
  path: string;
}

/** As `walkFiles` from a real path, but an abort gives what was found so far. `links` says which files are links. */
export async function walk(
  workspace: Workspace,
  root: string,
  signal: AbortSignal | undefined,
): Promise<Walk & { links: Set<string> }> {
  const found = { files: [] as string[], links: new Set<string>(), ignored: 0, unreadable: [] as string[] };
  const folders: Folder[] = [{ path: "", ...(await inheritedRules(workspace, root)) }];

  await inParallel(folders, signal, async (folder) => {
    const absolute = `${root.replace(/\/$/, "")}/${folder.path}`;
    const entries = await workspace.list(absolute).catch((error: unknown) => {
      if (folder.path === "") throw error;
      found.unreadable.push(folder.path.slice(0, -1));
      return [];
    });
    const { rules, prefix } = await rulesInside(workspace, absolute, folder, entries);
    for (const { name, kind } of entries) {
      if (name === ".git" || kind === "other") continue;
      const entry = kind === "directory" ? `${name}/` : name;
      const path = folder.path + entry;
      if (rules.ignores(prefix + entry)) found.ignored++;
      else if (kind === "directory") folders.push({ path, rules, prefix: prefix + entry });
      else if (kind === "file") found.files.push(path);
      else if ((await workspace.stat(absolute + name).catch(() => undefined))?.kind === "file") {
        found.files.push(path);
        found.links.add(path);
      }
    }
  });
  found.files.sort();
  found.unreadable.sort();
  return found;
}

async function rulesInside(
  workspace: Workspace,
  absolute: string,
  folder: Folder,
  entries: readonly DirEntry[],
): Promise<Inherited> {
  // A repository within another answers only to its own rules.
  const nested = folder.path !== "" && entries.some(({ name }) => name === ".git");
  const { rules, prefix } = nested ? { rules: await repositoryRules(workspace, absolute), prefix: "" } : folder;
  // Git does not follow a .gitignore that is a link.
  if (!entries.some(({ name, kind }) => name === ".gitignore" && kind === "file")) return { rules, prefix };
  return { rules: rules.with(prefix, await readText(workspace, `${absolute}.gitignore`)), prefix };
}
