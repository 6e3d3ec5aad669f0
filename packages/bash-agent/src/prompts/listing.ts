import { type DirEntry, fallBackTo, isInside, singleQuoted, type ToolMiddleware, type ToolState } from "@gaia/core";
import { dirname, join, relative } from "@gaia/core/path";
import type { ReadAccess } from "../read-access.ts";

const MAX_NAMES = 20;
const MAX_NAME_LENGTH = 80;
const NAMES_IN_SUBFOLDER = 3;

/** A name as it would be typed in bash, on one line whatever it holds. */
export function shellWord(name: string): string {
  if (/^[\p{L}\p{N}_./+@%,:=-]+$/u.test(name)) return name;
  if (!/\p{C}/u.test(name)) return singleQuoted(name);
  return `$'${JSON.stringify(name).slice(1, -1).replaceAll("'", "\\'")}'`;
}

/** A folder's entries in order, less the hidden ones. None if it cannot be listed, or may not be. */
export async function visibleEntries(readAccess: ReadAccess, folder: string): Promise<DirEntry[]> {
  const entries = (await readAccess.restriction(folder))
    ? []
    : await readAccess.workspace.list(folder).catch(fallBackTo([]));
  return entries
    .filter(({ name }) => !name.startsWith(".") && name.length <= MAX_NAME_LENGTH)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A folder's names on one line. Where they are few, each subfolder shows some of its own. */
export async function listFolder(readAccess: ReadAccess, folder: string, limit: number = MAX_NAMES): Promise<string> {
  const entries = await visibleEntries(readAccess, folder);
  const restriction = entries.length === 0 && (await readAccess.restriction(folder));
  if (restriction) return `not shown, as ${restriction.reason}`;
  const deep = entries.length + NAMES_IN_SUBFOLDER * entries.filter(isFolder).length <= limit;
  const shown = await Promise.all(
    entries.slice(0, limit).map(async (entry) => {
      const inner = deep && isFolder(entry) ? await visibleEntries(readAccess, join(folder, entry.name)) : [];
      const names = inner.slice(0, NAMES_IN_SUBFOLDER).map(label);
      if (inner.length > names.length) names.push("...");
      return names.length > 0 ? `${label(entry)} (${names.join(", ")})` : label(entry);
    }),
  );
  const more = entries.length > limit ? ` and ${entries.length - limit} more` : "";
  return `${shown.join(", ")}${more}` || "none";
}

/** For a command that complained of a missing file in the working folder: the names that do exist there. */
export async function namesThatExist(
  readAccess: ReadAccess,
  { workspace, cwd }: ToolState,
  stderr: string,
): Promise<string | undefined> {
  const complaint = stderr.split("\n").find((line) => /No such file or directory/i.test(line));
  if (complaint === undefined) return undefined;
  const missing = /([^\s'"‘’`:(]+)['"’`]?:? \(?No such file/i.exec(complaint)?.[1] ?? "";
  let folder = missing.startsWith("/") ? cwd : dirname(join(cwd, missing));
  while (isInside(cwd, folder) && folder !== cwd && !(await workspace.stat(folder).catch(fallBackTo(undefined)))) {
    folder = dirname(folder);
  }
  if (!isInside(cwd, folder)) folder = cwd;
  const place = folder === cwd ? "the current folder" : shellWord(`${relative(cwd, folder)}/`);
  return `The files in ${place} are: ${await listFolder(readAccess, folder)}`;
}

/** Adds the names that do exist to the result of a command that missed one. */
export function explainMissingFiles(readAccess: ReadAccess): ToolMiddleware {
  return async ({ context }, next) => {
    const result = await next();
    const { stderr, exit_code: exitCode } = result.data;
    // The command has run, so its result is worth more than this hint.
    const names =
      typeof stderr === "string" &&
      exitCode !== 0 &&
      (await namesThatExist(readAccess, context.state, stderr).catch(() => undefined));
    return names ? { ...result, text: `${result.text}\n[${names}]` } : result;
  };
}

function isFolder({ kind }: DirEntry): boolean {
  return kind === "directory";
}

function label(entry: DirEntry): string {
  return shellWord(isFolder(entry) ? `${entry.name}/` : entry.name);
}
