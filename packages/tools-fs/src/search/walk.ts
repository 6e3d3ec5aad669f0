import { type DirEntry, fallBackTo, isInside, isLinkFailure, type Workspace } from "@gaia/core";
import { trackedIn } from "./ask-git.ts";
import { inParallel, widthForBatches } from "./in-parallel.ts";
import { type LeftOut, nothingLeftOut } from "./left-out.ts";
import { batchListing, targetListing } from "./listing.ts";
import type { ReadGate } from "./read-gate.ts";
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

/** Lists the files below an absolute folder that git does not ignore. Links to folders and `.git` are passed over. */
export async function walkFiles(
  workspace: Workspace,
  folder: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<Walk> {
  const { files, leftOut } = await walk(workspace, await workspace.realPath(folder), signal);
  signal?.throwIfAborted();
  return { files, ignored: leftOut.ignored.length, unreadable: leftOut.unreadable.sort() };
}

interface Folder extends Inherited {
  /** Relative to the start: empty, or ending with a slash. */
  path: string;
  /** It is ignored, and was entered for the sake of the tracked files in it. */
  ignored?: boolean;
}

export interface Listing {
  files: string[];
  /** Those of the files that are links. */
  links: Set<string>;
  leftOut: LeftOut;
}

/** As `walkFiles` from a real path, but an abort gives what was found so far. `gate` judges folders and links. */
export async function walk(
  workspace: Workspace,
  root: string,
  signal: AbortSignal | undefined,
  gate?: ReadGate,
): Promise<Listing> {
  const { files, links, leftOut }: Listing = { files: [], links: new Set(), leftOut: nothingLeftOut() };
  const onMode = gate && !isInside(workspace.root, root) ? gate.learnMode.bind(gate) : undefined;
  const list =
    workspace.target === undefined ? batchListing(workspace) : targetListing({ workspace, root, signal }, onMode);
  const folders: Folder[] = [{ path: "", ...(await inheritedRules(workspace, root)) }];
  const follow = async (path: string, absolute: string): Promise<void> => {
    // Checked first, because even whether a restricted path exists must not be revealed.
    if (gate && !(await gate.admitsLink(absolute))) return void leftOut.restricted.push(path);
    const kind = (await workspace.stat(absolute).catch(fallBackTo(undefined)))?.kind;
    if (kind === "directory") leftOut.linked_folder.push(`${path}/`);
    if (kind !== "file") return;
    files.push(path);
    links.add(path);
  };

  const linked: { path: string; absolute: string }[] = [];
  const enter = async (folder: Folder): Promise<void> => {
    const absolute = `${root.replace(/\/$/, "")}/${folder.path}`;
    if (gate && folder.path !== "" && !(await gate.admitsFolder(absolute.slice(0, -1)))) {
      return void leftOut.restricted.push(folder.path);
    }
    const entries = await list(absolute).catch((error: unknown) => {
      if (folder.path === "" || isLinkFailure(error)) throw error;
      leftOut.unreadable.push(folder.path.slice(0, -1));
      return [];
    });
    const inside = await rulesInside(workspace, absolute, folder, entries);
    const { rules, prefix, isTracked } = inside;
    for (const { name, kind } of entries) {
      if (name === ".git" || kind === "other") continue;
      const entry = kind === "directory" ? `${name}/` : name;
      const path = folder.path + entry;
      const ignored = inside.ignored || rules.ignores(prefix + entry);
      if (ignored && !(await isTracked?.(absolute + name))) leftOut.ignored.push(path);
      else if (kind === "directory") folders.push({ path, rules, prefix: prefix + entry, isTracked, ignored });
      else if (kind === "file") files.push(path);
      else linked.push({ path, absolute: absolute + name });
    }
  };
  await inParallel(folders, signal, enter, widthForBatches(workspace));
  await inParallel(linked, signal, ({ path, absolute }) => follow(path, absolute));
  return { files: files.sort(), links, leftOut };
}

async function rulesInside(
  workspace: Workspace,
  absolute: string,
  folder: Folder,
  entries: readonly DirEntry[],
): Promise<Omit<Folder, "path">> {
  // A repository within another answers only to its own rules.
  const nested = folder.path !== "" && entries.some(({ name }) => name === ".git");
  const inherited = nested
    ? { rules: await repositoryRules(workspace, absolute), prefix: "", isTracked: trackedIn(workspace, absolute) }
    : folder;
  // Git does not follow a .gitignore that is a link.
  if (!entries.some(({ name, kind }) => name === ".gitignore" && kind === "file")) return inherited;
  const own = await readText(workspace, `${absolute}.gitignore`);
  return { ...inherited, rules: inherited.rules.with(inherited.prefix, own) };
}
