import {
  type DirEntry,
  type FileStat,
  fallBackTo,
  findProjectRoot,
  homeFolder,
  type Inspection,
  isInside,
  MAX_KEY_FILE_BYTES,
  ReadPolicy,
  statAll,
  type Workspace,
} from "@gaia/core";
import { basename, dirname, join, relative } from "@gaia/core/path";
import { runSystem } from "../shell/run-system.ts";
import { mustRun } from "./must-run.ts";

const MAX_FILES = 2000;
const MAX_FOLDERS = 200;
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Each program listens to the abort signal, and Node warns of more than ten listeners. */
const GROUP_SIZE = 8;
const NEVER_COPIED = /^(\.git|\.hg|\.svn|\.venv|\.cache|\.gaia|__pycache__)$/;
const TEST_FOLDER = /^(tests?|specs?|t|bats)$/i;

/** The folder that counts as "around" a test file: its project, and at least the parent of a `test` folder. */
export async function baseFolder(workspace: Workspace, testFile: string): Promise<string> {
  const folder = dirname(testFile);
  const near = TEST_FOLDER.test(basename(folder)) ? dirname(folder) : folder;
  const project = await findProjectRoot(workspace);
  const isProject = !isInside(project, homeFolder(workspace));
  return isProject && isInside(project, near) ? project : near;
}

export interface CopyRequest {
  testFile: string;
  base: string;
  /** Where `base` goes. */
  to: string;
  signal: AbortSignal;
}

/** Paths relative to `base`. */
export interface Omissions {
  /** Over the limits, or unreadable. */
  leftOut: string[];
  /** What a model may not read unasked. */
  withheld: string[];
}

/** Copies what is under `base`, nearest to the test file first, within limits. `copied` has the originals' paths. */
export async function copyNearby(
  workspace: Workspace,
  request: CopyRequest,
): Promise<Omissions & { copied: string[] }> {
  const { testFile, base, to, signal } = request;
  const copyOf = (path: string): string => join(to, relative(base, path));
  const room = { files: MAX_FILES, bytes: MAX_BYTES, steps: MAX_FOLDERS };
  const leftOut: string[] = [];
  const withheld: string[] = [];
  const isPrivate = await privacyTest(workspace, base);
  const listings = new Map<string, DirEntry[] | Error>();
  const stats = new Map<string, FileStat | undefined>();
  const copies = new Map<string, string[]>();
  const links: [target: string, link: string][] = [];
  // A set's iterator also visits what is added on the way, which makes this a breadth-first walk.
  const folders = new Set([dirname(testFile)]);

  for (const folder of folders) {
    if (room.steps > 0 && !listings.has(folder)) {
      // All that wait their turn are listed in one round trip.
      const waiting = [...folders].filter((each) => !listings.has(each)).slice(0, room.steps);
      const found = await workspace.listMany(waiting, { stats: true });
      for (const [index, each] of waiting.entries()) listings.set(each, found[index] ?? []);
    }
    const listed = { realPath: folder, stat: stats.get(folder) };
    if (!isInside(folder, testFile) && room.steps > 0 && (await isPrivate(folder, listed.stat && listed))) {
      withheld.push(folder);
      continue;
    }
    const entries = room.steps-- > 0 ? listings.get(folder) : undefined;
    if (folder !== base) folders.add(dirname(folder));
    if (!entries || entries instanceof Error) {
      leftOut.push(folder);
      continue;
    }
    const files: string[] = [];
    copies.set(folder, files);
    const names = entries.filter(({ name }) => wanted(folder, name, homeFolder(workspace)));
    // Where a crowded folder passes the limit, its scripts are what the tests need.
    names.sort((a, b) => Number(/\.(ba)?sh$/.test(b.name)) - Number(/\.(ba)?sh$/.test(a.name)));
    for (const { name, kind, stat } of names) {
      signal.throwIfAborted();
      const path = join(folder, name);
      if (kind !== "symlink") stats.set(path, stat);
      if (kind === "directory") folders.add(path);
      if (kind === "directory" || kind === "other" || path === testFile) continue;
      const real = kind === "symlink" ? await workspace.realPath(path).catch(fallBackTo(undefined)) : undefined;
      // A link is aimed at the copy, or replaced by its content: a test must not write through it to an original.
      if (real !== undefined && isInside(base, real) && room.steps-- > 0) {
        links.push([copyOf(real), copyOf(path)]);
        if (/\/node_modules$/.test(folder)) folders.add(real);
        continue;
      }
      const found =
        kind === "symlink" && room.files > 0 ? await workspace.stat(path).catch(fallBackTo(undefined)) : stat;
      if (room.files > 0 && found?.kind === "file" && found.size <= Math.min(room.bytes, MAX_FILE_BYTES)) {
        room.files--;
        room.bytes -= found.size;
        files.push(path);
      } else leftOut.push(path);
    }
  }

  await mustRun(workspace, ["mkdir", "-p", ...[...copies.keys()].map(copyOf)], signal);
  const secret = await privateAmong(workspace, [...copies.values()].flat(), stats, isPrivate);
  withheld.push(...secret);
  await inGroups([...copies], async ([folder, candidates]) => {
    const files = candidates.filter((path) => !secret.includes(path));
    if (files.length === 0) return;
    const names = files.map((path) => `./${basename(path)}`);
    const { exitCode } = await runSystem(workspace, ["cp", "-pL", ...names, copyOf(folder)], { cwd: folder, signal });
    if (exitCode === 0) return;
    const made = await statAll(workspace, files.map(copyOf));
    leftOut.push(...files.filter((_, index) => !made[index]));
  });
  await inGroups(links, ([target, link]) => mustRun(workspace, ["ln", "-s", target, link], signal));
  const named = (paths: string[]): string[] => paths.map((path) => relative(base, path));
  const missing = new Set([...leftOut, ...withheld]);
  const copied = [...copies.values()].flat().filter((path) => !missing.has(path));
  return { leftOut: named(leftOut), withheld: named(withheld), copied };
}

type PrivacyTest = (path: string, known?: Inspection) => Promise<boolean>;

/** Small files are judged by their content, which is read in batches. `stats` describes those that are not links. */
async function privateAmong(
  workspace: Workspace,
  paths: readonly string[],
  stats: ReadonlyMap<string, FileStat | undefined>,
  isPrivate: PrivacyTest,
): Promise<string[]> {
  const found = new Set<string>();
  const regular = paths.filter((path) => stats.has(path));
  const others = paths.filter((path) => !stats.has(path));
  let index = 0;
  for await (const bytes of workspace.readMany(regular, MAX_KEY_FILE_BYTES)) {
    const path = regular[index++] as string;
    if (bytes instanceof Error) others.push(path);
    else if (await isPrivate(path, { realPath: path, stat: stats.get(path), bytes })) found.add(path);
  }
  await inGroups(others, async (path) => {
    if (await isPrivate(path)) found.add(path);
  });
  return paths.filter((path) => found.has(path));
}

/** The tasks of a group run together, and so share their round trips. */
async function inGroups<Item>(items: readonly Item[], task: (item: Item) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += GROUP_SIZE) {
    await Promise.all(items.slice(start, start + GROUP_SIZE).map(task));
  }
}

/** Leave to run the tests is leave to read `base`. Like a rule for that folder, it covers no credentials in there. */
async function privacyTest(workspace: Workspace, base: string): Promise<PrivacyTest> {
  const policy = await ReadPolicy.open(workspace);
  const granted = (await policy.restriction(base))?.scope[0];
  return async (path, known) => {
    const restriction = await policy.restriction(path, known);
    return restriction !== undefined && (granted === undefined || !restriction.scope.includes(granted));
  };
}

function wanted(folder: string, name: string, home: string): boolean {
  if (NEVER_COPIED.test(name) || (folder === home && name.startsWith("."))) return false;
  // Of node_modules, tests need only helper libraries such as bats-assert.
  return basename(folder) !== "node_modules" || name.startsWith("bats-");
}
