import { basename, dirname, join, relative } from "node:path";
import { findProjectRoot, homeFolder, isInside, ReadPolicy, type Workspace } from "@gaia/core";
import { mustRun, runSystem } from "./must-run.ts";

const MAX_FILES = 2000;
const MAX_FOLDERS = 200;
const MAX_BYTES = 64 * 1024 * 1024;
const MAX_FILE_BYTES = 16 * 1024 * 1024;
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

/** Copies what is under `base`, nearest to the test file first, within limits. */
export async function copyNearby(workspace: Workspace, request: CopyRequest): Promise<Omissions> {
  const { testFile, base, to, signal } = request;
  const copyOf = (path: string): string => join(to, relative(base, path));
  const room = { files: MAX_FILES, bytes: MAX_BYTES, steps: MAX_FOLDERS };
  const leftOut: string[] = [];
  const withheld: string[] = [];
  const isPrivate = await privacyTest(workspace, base);
  const copies = new Map<string, string[]>();
  const links: [target: string, link: string][] = [];
  // A set's iterator also visits what is added on the way, which makes this a breadth-first walk.
  const folders = new Set([dirname(testFile)]);

  for (const folder of folders) {
    if (!isInside(folder, testFile) && room.steps > 0 && (await isPrivate(folder))) {
      withheld.push(folder);
      continue;
    }
    const entries = room.steps-- > 0 ? await workspace.list(folder).catch(() => undefined) : undefined;
    if (folder !== base) folders.add(dirname(folder));
    if (!entries) {
      leftOut.push(folder);
      continue;
    }
    const files: string[] = [];
    copies.set(folder, files);
    const names = entries.filter(({ name }) => wanted(folder, name, homeFolder(workspace)));
    // Where a crowded folder passes the limit, its scripts are what the tests need.
    names.sort((a, b) => Number(/\.(ba)?sh$/.test(b.name)) - Number(/\.(ba)?sh$/.test(a.name)));
    for (const { name, kind } of names) {
      signal.throwIfAborted();
      const path = join(folder, name);
      if (kind === "directory") folders.add(path);
      if (kind === "directory" || kind === "other" || path === testFile) continue;
      const real = kind === "symlink" ? await workspace.realPath(path).catch(() => undefined) : undefined;
      // A link is aimed at the copy, or replaced by its content: a test must not write through it to an original.
      if (real !== undefined && isInside(base, real) && room.steps-- > 0) {
        links.push([copyOf(real), copyOf(path)]);
        if (/\/node_modules$/.test(folder)) folders.add(real);
        continue;
      }
      const found = room.files > 0 ? await workspace.stat(path).catch(() => undefined) : undefined;
      if (found?.kind === "file" && found.size <= Math.min(room.bytes, MAX_FILE_BYTES)) {
        room.files--;
        room.bytes -= found.size;
        files.push(path);
      } else leftOut.push(path);
    }
  }

  await mustRun(workspace, ["mkdir", "-p", ...[...copies.keys()].map(copyOf)], signal);
  for (const [folder, candidates] of copies) {
    const files: string[] = [];
    for (const path of candidates) ((await isPrivate(path)) ? withheld : files).push(path);
    if (files.length === 0) continue;
    const names = files.map((path) => `./${basename(path)}`);
    const { exitCode } = await runSystem(workspace, ["cp", "-pL", ...names, copyOf(folder)], { cwd: folder, signal });
    if (exitCode === 0) continue;
    for (const path of files) if (!(await workspace.stat(copyOf(path)))) leftOut.push(path);
  }
  for (const [target, link] of links) await mustRun(workspace, ["ln", "-s", target, link], signal);
  const named = (paths: string[]): string[] => paths.map((path) => relative(base, path));
  return { leftOut: named(leftOut), withheld: named(withheld) };
}

/** Leave to run the tests is leave to read `base`. Like a rule for that folder, it covers no credentials in there. */
async function privacyTest(workspace: Workspace, base: string): Promise<(path: string) => Promise<boolean>> {
  const policy = await ReadPolicy.open(workspace);
  const granted = (await policy.restriction(base))?.scope[0];
  return async (path) => {
    const restriction = await policy.restriction(path);
    return restriction !== undefined && (granted === undefined || !restriction.scope.includes(granted));
  };
}

function wanted(folder: string, name: string, home: string): boolean {
  if (NEVER_COPIED.test(name) || (folder === home && name.startsWith("."))) return false;
  // Of node_modules, tests need only helper libraries such as bats-assert.
  return basename(folder) !== "node_modules" || name.startsWith("bats-");
}
