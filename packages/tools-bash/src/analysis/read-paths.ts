import { fallBackTo, isInside, type ReadRestriction } from "@gaia/core";
import { basename, join, resolve } from "@gaia/core/path";
import { fitsPieces } from "./expand-word.ts";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";

/** The restricted paths among those that something reads, or undefined when there is no telling what it reads. */
export type Restrictions = ReadRestriction[] | undefined;

/** How a program goes through a folder. The names are globs. */
export interface WalkOptions {
  followsLinks: boolean;
  files: readonly string[];
  notFiles: readonly string[];
  notFolders: readonly string[];
}

const MAX_WALKED = 10_000;
const MAX_RESTRICTED = 50;
const AT_ONCE = 32;
const NO_FILE = /^\/dev\/(null|stdin|zero|u?random)$/;
/** These lead to one place for this process and to another for the shell. */
const PER_PROCESS = /^\/(dev\/(fd|std\w+)|proc\/[^/]+\/(cwd|root|fd|map_files|task))(\/|$)/;

/** Puts together what several reads need. */
export function allOf(each: readonly Restrictions[]): Restrictions {
  return each.includes(undefined) ? undefined : each.flatMap((found) => found ?? []);
}

/** Whether this run may read whatever a command turns out to read. */
export async function readsAnything({ policy, context }: ShellView): Promise<boolean> {
  return !policy.denies && (await context.permitted([]));
}

/** For showing what a file holds or, given `walk`, what all below a folder hold. */
export async function readingContent(
  written: string,
  folder: string | undefined,
  view: ShellView,
  walk?: WalkOptions,
): Promise<Restrictions> {
  if (NO_FILE.test(written)) return [];
  const place = await locate(written, folder, view);
  if (!place) return undefined;
  const top = await view.policy.restriction(place.path);
  const found = top ? [top] : [];
  if (!walk || !place.isFolder) return found;
  // The walk is only worth its time if what it finds could decide whether anyone is asked.
  if (top && !(await view.context.permitted(top.scope))) return found;
  return (await readsAnything(view)) ? undefined : allOf([found, await walkFolder(place.real, top, walk, view)]);
}

/** For showing the names in a folder. Of a file, only its size and dates show. */
export async function readingNames(
  written: string,
  folder: string | undefined,
  view: ShellView,
  recursive = false,
): Promise<Restrictions> {
  const place = await locate(written, folder, view);
  if (!place?.isFolder) return place && [];
  const folders = recursive && isInside(place.real, view.home) ? [place.path, view.home] : [place.path];
  const found = await Promise.all(folders.map((each) => view.policy.restriction(each)));
  return found.filter((restriction) => restriction !== undefined);
}

async function locate(
  written: string,
  folder: string | undefined,
  view: ShellView,
): Promise<{ path: string; real: string; isFolder: boolean } | undefined> {
  const { workspace, project } = view;
  const path = pathFrom(folder, written, view);
  if (path === undefined) return undefined;
  const segments = path.split("/");
  if (segments.some((_, index) => PER_PROCESS.test(resolve("/", ...segments.slice(0, index + 1))))) return undefined;
  const real = await workspace.realPath(path).catch(fallBackTo(resolve(path)));
  // A link to /proc/self/cwd leads into the project from here, wherever the shell is.
  const away = folder === undefined || !isInside(project, await workspace.realPath(folder).catch(fallBackTo("/")));
  if (away && real !== resolve(path) && isInside(project, real)) return undefined;
  return { path, real, isFolder: (await workspace.stat(real).catch(fallBackTo(undefined)))?.kind === "directory" };
}

async function walkFolder(
  top: string,
  allowed: ReadRestriction | undefined,
  options: WalkOptions,
  { workspace, policy, context }: ShellView,
): Promise<Restrictions> {
  const folders = new Set([top]);
  const files: string[] = [];
  for (const folder of folders) {
    context.signal.throwIfAborted();
    for (const { name, kind } of await workspace.list(folder).catch(fallBackTo([]))) {
      if (kind === "symlink" && !options.followsLinks) continue;
      if (name.includes("\uFFFD") || files.length + folders.size > MAX_WALKED) return undefined;
      const path = join(folder, name);
      const target = kind === "symlink" ? (await workspace.stat(path).catch(fallBackTo(undefined)))?.kind : kind;
      // Git's objects are compressed, so no search can show what they hold.
      const skipped = surelyFits(name, options.notFolders) || (name === "objects" && basename(folder) === ".git");
      if (target === "directory" && !skipped) folders.add(kind === "symlink" ? await workspace.realPath(path) : path);
      if (target !== "directory" && isSearched(name, options)) files.push(path);
    }
  }
  const found: ReadRestriction[] = [];
  for (let start = 0; start < files.length; start += AT_ONCE) {
    context.signal.throwIfAborted();
    for (const each of await Promise.all(files.slice(start, start + AT_ONCE).map((file) => policy.restriction(file)))) {
      if (each && !allowed?.scope.every((rule) => each.scope.includes(rule))) found.push(each);
    }
    if (found.length > MAX_RESTRICTED) return undefined;
  }
  return found;
}

/** Where both kinds of glob are given their order decides, so neither is relied on. */
function isSearched(name: string, { files, notFiles }: WalkOptions): boolean {
  if (files.length === 0) return !surelyFits(name, notFiles);
  return notFiles.length > 0 || !files.every(isPlainGlob) || surelyFits(name, files);
}

function surelyFits(name: string, globs: readonly string[]): boolean {
  return globs.some((glob) => isPlainGlob(glob) && fitsPieces(name, glob.split("*")));
}

function isPlainGlob(glob: string): boolean {
  return !/[?[\\/]/.test(glob);
}
