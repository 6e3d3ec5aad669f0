import { type DirEntry, fallBackTo, type ToolContext, type Workspace } from "@gaia/core";
import { basename, dirname, isAbsolute, join, relative } from "@gaia/core/path";
import { shownPath } from "./text/display.ts";
import { differenceOf, nameAppearance, spelledOut } from "./text/look-alike.ts";
import { UNDECODED } from "./text/text-file.ts";

/** Where a path that a caller gave leads. */
export interface Location {
  /** As the caller gave it or, for a look-alike, would have to. */
  path: string;
  absolute: string;
  /** Set if the given name does not exist and this one looks like it: a sentence that tells the two apart. */
  lookAlike?: string;
}

/** Resolves a path. If a name in it does not exist, but exactly one in its folder looks the same, that one is used. */
export async function locate({ workspace, state }: ToolContext, path: string): Promise<Location> {
  const typed = state.resolve(path);
  const absolute = await lookAlikeOf(workspace, typed).catch(fallBackTo(undefined));
  if (absolute === undefined) return { path, absolute: typed };
  const actual = isAbsolute(path) || path.startsWith("~") ? absolute : relative(state.cwd, absolute);
  const lookAlike = absolute.includes(UNDECODED)
    ? `The name of ${shownPath(actual)} is not valid UTF-8, so only a shell command can reach it.`
    : `The real name is ${spelledOut(actual, path)}: it ${differenceOf(actual, path)}.`;
  return { path: actual, absolute, lookAlike };
}

/** As `locate`, and also resolves links. Opening `real` later then opens the same file that was approved now. */
export async function locateReal(context: ToolContext, path: string): Promise<Location & { real: string }> {
  const resolved = (absolute: string): Promise<string> =>
    context.workspace.realPath(absolute).catch(fallBackTo(absolute));
  const [location, real] = await Promise.all([locate(context, path), resolved(context.state.resolve(path))]);
  return { ...location, real: location.lookAlike ? await resolved(location.absolute) : real };
}

/** Undefined if the path exists, or no part of it has a look-alike. */
async function lookAlikeOf(workspace: Workspace, path: string): Promise<string | undefined> {
  if (dirname(path) === path || (await workspace.stat(path, { followLinks: false }))) return undefined;
  const list = (folder: string): Promise<DirEntry[]> => workspace.list(folder).catch(fallBackTo([]));
  const [otherFolder, beside] = await Promise.all([lookAlikeOf(workspace, dirname(path)), list(dirname(path))]);
  const wanted = basename(path);
  const folder = otherFolder ?? dirname(path);
  const appearance = nameAppearance(wanted);
  // How the name would be listed if it had been saved in Latin-1.
  const undecoded = wanted.normalize().replace(/[^\0-\x7f]/gu, UNDECODED);
  const listed = otherFolder === undefined ? beside : await list(otherFolder);
  const entries = listed.map(({ name }) => ({ name: name.toWellFormed() }));
  const [alike, second] = entries.filter(({ name }) => name === undecoded || nameAppearance(name) === appearance);
  // An exact match is a file that was created just now, not a look-alike, unless it stands for a name that is not
  // UTF-8.
  if (alike && !second && (alike.name !== wanted || wanted.includes(UNDECODED))) return join(folder, alike.name);
  return otherFolder && join(otherFolder, wanted);
}
