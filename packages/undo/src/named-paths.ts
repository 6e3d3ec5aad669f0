import { type Footprint, fallBackTo } from "@gaia/core";
import { copy, withinBudget } from "./copy.ts";
import { type Entries, UNSEEN } from "./entry.ts";
import type { ScanResult } from "./folder-scan.ts";
import { ancestorsOf, childOf, isWithin, parentOf } from "./paths.ts";
import type { Project } from "./project.ts";
import { Scan, type Unsaved } from "./scan.ts";
import { type StatsByPath, statAt, statWithAncestors } from "./stat-paths.ts";

/** Writing to these changes nothing that lasts. */
const STREAMS = /^\/dev\/(?:null|zero|full|tty|std(?:in|out|err)|fd\/\d+|pts\/\d+)$|^\/proc\/self\/fd\//;
/** These look like files, but writing to one changes a kernel setting or a device, which undo cannot restore. */
const KERNEL = /^\/(?:proc|sys)\//;
/** On another machine a few small files are read with the first look at them, which saves two round trips. */
const FETCHED = { files: 8, bytes: 256 * 1024 };
/** A record of more named paths than this is kept, so that the next call need not read them again. */
const WORTH_CACHING = 100;

/**
 * The paths that a call names, each with whether its whole tree is meant. Links in their parent folders are already
 * resolved.
 */
export type NamedPaths = Map<string, boolean>;

/** The named paths as they are now, before their contents are saved. */
export interface Survey {
  paths: NamedPaths;
  found: StatsByPath;
  scan: Scan;
  /** The files that are within the limits. */
  toSave: Unsaved[];
  fetched: Map<string, Uint8Array>;
  /** The paths that cannot be saved at all, each with the reason. */
  refused: [path: string, reason: string][];
}

/** The paths of a footprint that are worth saving. A sandboxed call cannot reach beyond its folder. */
export function pathsOf(project: Project, footprint: Footprint | undefined): Footprint["paths"] {
  return (footprint?.paths ?? []).flatMap(({ path: given, tree }) => {
    const path = project.path(given);
    if (STREAMS.test(path)) return [];
    if (!project.workspace.confined || isWithin(project.root, path)) return { path, tree };
    return tree && isWithin(path, project.root) ? { path: project.root, tree } : [];
  });
}

/**
 * Whether a call is a file tool's write that can surely be undone, judging by its footprint alone. Rights need no
 * check: if the tool can write the file, so can undo.
 */
export function isPlainWrite(project: Project, footprint: Footprint | undefined): boolean {
  if (footprint?.replacedBytes === undefined) return false;
  const {
    limits,
    store,
    excluded: [ownCopies],
  } = project;
  const special = ({ path }: { path: string }): boolean =>
    KERNEL.test(path) || (ownCopies !== undefined && isWithin(ownCopies, path));
  const room = Math.min(limits.fileBytes, limits.bytes, store.room());
  return footprint.replacedBytes < room && !pathsOf(project, footprint).some(special);
}

/** Looks at the paths that a call names. It copies nothing, so it can be done before the call is approved. */
export async function survey(project: Project, given: Footprint["paths"], signal?: AbortSignal): Promise<Survey> {
  const names = given.map(({ path }) => path);
  let [found, fetched] = await Promise.all([statWithAncestors(project, names), fetchSmall(project, names)]);
  const real = await throughLinks(project, names, found);
  if (real.some((path, index) => path !== names[index])) found = await statWithAncestors(project, real);

  const store = project.excluded[0];
  const paths: NamedPaths = new Map();
  const refused: Survey["refused"] = [];
  for (const [index, path] of real.entries()) {
    const tree = given[index]?.tree === true;
    if (store && tree && isWithin(path, store)) refused.push([store, "undo's own copies"]);
    if (KERNEL.test(path)) refused.push([path, "a setting of the kernel"]);
    else if (store && isWithin(store, path)) refused.push([path, "undo's own copies"]);
    else if (found.get(path) instanceof Error) refused.push([path, "unreadable"]);
    else {
      // If the path is not a folder now, any folder that appears there was made by the call, so its whole tree counts.
      paths.set(path, paths.get(path) || tree || statAt(found, path)?.kind !== "directory");
      for (const folder of ancestorsOf(path)) if (!found.get(folder) && !paths.has(folder)) paths.set(folder, false);
    }
  }
  const anyFolder = [...paths].some(([path, tree]) => tree && statAt(found, path)?.kind === "directory");
  const known = anyFolder || paths.size > WORTH_CACHING ? project.store.scans("named").latest() : undefined;
  const scan = await walk(new Scan(project, { known, signal }), paths, found);
  const toSave = withinBudget(scan.unsaved, Math.min(project.limits.bytes, project.store.room()));
  return { paths, found, scan, toSave, fetched: matching(fetched, scan.entries), refused };
}

/** Saves what a survey found. There is no time limit, so that what was promised in the approval holds. */
export async function saveNamed(project: Project, found: Survey, signal?: AbortSignal): Promise<void> {
  const { entries } = found.scan;
  await copy(project, found.toSave, { entries, fetched: found.fetched, signal });
  if (entries.size > WORTH_CACHING) project.store.scans("named").save(entries);
}

/** Records the named paths after their call. */
export async function namedAfter(project: Project, paths: NamedPaths, before: Entries): Promise<ScanResult> {
  const names = [...paths.keys()];
  const [found, fetched] = await Promise.all([statWithAncestors(project, names), fetchSmall(project, names)]);
  const scan = await walk(new Scan(project, { known: before, before }), paths, found);
  const { entries } = scan;
  for (const path of names) {
    const old = before.get(path);
    if (old && found.get(path) instanceof Error)
      entries.set(path, { ...old, id: undefined, ino: UNSEEN, gap: "unreadable" });
  }
  const files = withinBudget(scan.unsaved, Math.min(project.limits.bytes, project.store.room()));
  const deadline = scan.startedAt + project.limits.timeMs;
  await copy(project, files, { entries, fetched: matching(fetched, entries), deadline });
  return scan;
}

/** Whether a path is among the named ones, or lies below one that stands for its tree. */
export function isNamed(paths: NamedPaths, path: string): boolean {
  return paths.has(path) || ancestorsOf(path).some((folder) => paths.get(folder));
}

async function walk(scan: Scan, paths: NamedPaths, found: StatsByPath): Promise<Scan> {
  for (const [path, tree] of paths) {
    const stat = statAt(found, path);
    // A folder inside a named tree is reached by that tree's walk. A file is added by itself, so that it is saved even
    // if its folder proves too large.
    const reached = stat?.kind === "directory" && ancestorsOf(path).some((folder) => paths.get(folder));
    if (stat && !reached) scan.start(path, stat, tree);
  }
  await scan.run();
  return scan;
}

/** Each path with the links above it resolved. */
async function throughLinks(project: Project, paths: readonly string[], found: StatsByPath): Promise<string[]> {
  const parents = new Map<string, Promise<string | undefined>>();
  return Promise.all(
    paths.map(async (path) => {
      if (!ancestorsOf(path).some((folder) => statAt(found, folder)?.kind === "symlink")) return path;
      const parent = parentOf(path);
      if (!parents.has(parent)) parents.set(parent, project.files.realPath(parent).catch(fallBackTo(undefined)));
      const real = await parents.get(parent);
      return typeof real === "string" ? childOf(project.path(real), path.slice(path.lastIndexOf("/") + 1)) : path;
    }),
  );
}

async function fetchSmall(project: Project, paths: readonly string[]): Promise<Map<string, Uint8Array>> {
  const fetched = new Map<string, Uint8Array>();
  if (project.workspace.target === undefined || paths.length > FETCHED.files) return fetched;
  const fetch = async (path: string): Promise<void> => {
    const file = await project.files.inspect(path, FETCHED.bytes).catch(fallBackTo(undefined));
    if (file?.bytes && file.realPath === path) fetched.set(path, file.bytes);
  };
  await Promise.all(paths.filter((path) => !KERNEL.test(path)).map(fetch));
  return fetched;
}

/**
 * Keeps the fetched contents that have the size in their entry. The two were requested in parallel, so a file that was
 * being written may differ.
 */
function matching(fetched: Map<string, Uint8Array>, entries: Entries): Map<string, Uint8Array> {
  return new Map([...fetched].filter(([path, bytes]) => entries.get(path)?.size === bytes.length));
}
