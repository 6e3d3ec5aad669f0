import { fallBackTo, hostSystem, isInside, keywords, type ReadRestriction, rank, type ToolState } from "@gaia/core";
import { basename, join, relative } from "@gaia/core/path";
import { visibleEntries } from "../prompts/listing.ts";
import type { ReadAccess } from "../read-access.ts";

const MAX_NAMED = 6;
const MAX_WORDS = 200;
const MAX_PATH_LENGTH = 300;
const MAX_SUBFOLDERS = 20;
const HTTP_ERRORS = /\b[45][0-2x][\dx](?:'?s| errors?| responses?)\b/i;
const SYSTEM_ACCESS_LOGS = ["/var/log/nginx/access.log", "/var/log/apache2/access.log", "/var/log/httpd/access_log"];

/** A file or folder that exists, and that a request is about. */
export interface NamedPath {
  /** As it would be typed in the current folder. */
  name: string;
  path: string;
  kind: "file" | "directory";
  /** The request only describes it, as "the access log" does access.log. */
  guessed?: true;
  /** Why it may not be read in passing. That a request names it is no leave to. */
  restriction?: ReadRestriction;
}

/** What a request names, in the current folder, one level below it or by its path. */
export async function findNamedPaths(readAccess: ReadAccess, state: ToolState, words: string): Promise<NamedPath[]> {
  const named = await matchingPaths(await nearbyPaths(readAccess, state.cwd), state, words);
  return Promise.all(named.map(async (each) => ({ ...each, restriction: await readAccess.restriction(each.path) })));
}

async function matchingPaths(nearby: readonly NamedPath[], state: ToolState, words: string): Promise<NamedPath[]> {
  const spelled = nearby.filter(
    ({ name, kind }) =>
      mentions(words, name) || (kind === "file" && /\./.test(name) && mentions(words, basename(name))),
  );
  const typed = await Promise.all(pathsIn(words).map((text) => lookUp(state, text)));
  const found = [...typed.flatMap((each) => each ?? []), ...spelled];
  const named = [...new Map(found.map((each) => [each.path, each])).values()].slice(0, MAX_NAMED);
  if (named.some(({ kind }) => kind === "file")) return named;

  const files = nearby.filter(({ kind }) => kind === "file");
  const asked = keywords(words);
  const [best, next] = rank(words, files, ({ name }) => basename(name)).filter(({ item, shared }) => {
    const stem = [...keywords(basename(item.name).replace(/\.\w+$/, ""))];
    return stem.some((word) => asked.has(word)) && (shared > 1 || stem.length === 1);
  });
  const guess = best && best.score !== next?.score ? best.item : await accessLogFor(words, files, state);
  return guess ? [...named, { ...guess, guessed: true }] : named;
}

/** "Who caused the 502s?" is about the web server's log: the one here, or else the system's, if there is just one. */
async function accessLogFor(
  words: string,
  files: readonly NamedPath[],
  state: ToolState,
): Promise<NamedPath | undefined> {
  if (!HTTP_ERRORS.test(words)) return undefined;
  const here = files.filter(({ name }) => /access[._]log$/.test(name));
  const logs = here.length > 0 ? here : await Promise.all(SYSTEM_ACCESS_LOGS.map((path) => lookUp(state, path)));
  const [only, other] = logs.filter((log) => log !== undefined);
  return other ? undefined : only;
}

/** Whether a text holds a name as a whole. */
export function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0 && name !== ""; at = text.indexOf(name, at + 1)) {
    const [before, after] = [text.slice(Math.max(0, at - 1), at), text.slice(at + name.length, at + name.length + 2)];
    if (!/[\p{L}\p{N}_.-]/u.test(before) && !/^([\p{L}\p{N}_-]|\.\w)/u.test(after)) return true;
  }
  return false;
}

/** The parts of a text that are written like paths: quoted, or with a slash or a dot. */
export function pathsIn(text: string): string[] {
  const quoted = [...text.matchAll(/(?<!\w)(["'`])([^\n]{1,300}?)\1(?!\w)/g)].map((match) => match[2] ?? "");
  const bare = text
    .split(/\s+/, MAX_WORDS)
    .filter((word) => word.length <= MAX_PATH_LENGTH)
    .map((word) => word.replace(/^["'`(<]+|["'`)>.,:;!?]+$/g, ""));
  return [...new Set([...quoted.slice(0, MAX_NAMED), ...bare.filter((word) => /\/|\.\w|^[a-z]:\\/i.test(word))])];
}

/** The words of a command without their quotes, any of which may be a path. */
export function wordsOf(command: string): string[] {
  return [...command.matchAll(/"([^"]*)"|'([^']*)'|((?:\\.|[^\s;|&<>()='"\\])+)/g)]
    .slice(0, MAX_WORDS)
    .map(([, double, single, bare = ""]) => double ?? single ?? bare.replace(/\\(.)/g, "$1"))
    .filter((word) => word.length <= MAX_PATH_LENGTH);
}

async function lookUp(state: ToolState, text: string): Promise<NamedPath | undefined> {
  const path = state.resolve(text);
  const kind = (await state.workspace.stat(path).catch(fallBackTo(undefined)))?.kind;
  if ((kind !== "file" && kind !== "directory") || path === state.cwd || path === "/") return undefined;
  return { name: isInside(state.cwd, path) ? relative(state.cwd, path) : path, path, kind };
}

async function nearbyPaths(readAccess: ReadAccess, cwd: string): Promise<NamedPath[]> {
  const within = async (folder: string): Promise<NamedPath[]> =>
    (await visibleEntries(readAccess, join(cwd, folder))).flatMap(({ name, kind }) =>
      kind === "file" || kind === "directory" ? { name: join(folder, name), path: join(cwd, folder, name), kind } : [],
    );
  const top = await within("");
  const folders = top.filter(({ kind }) => kind === "directory").slice(0, MAX_SUBFOLDERS);
  return [top, ...(await Promise.all(folders.map(({ name }) => within(name))))].flat();
}

/** A path as people type or drop it into a terminal: plain, in quotes, or with backslashes before its spaces. */
export function unquotePath(text: string): string {
  const quoted = /^(["'])(.*)\1$/s.exec(text)?.[2];
  return quoted ?? (hostSystem.posix ? text.replace(/\\(.)/gs, "$1") : text);
}
