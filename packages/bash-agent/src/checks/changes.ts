import { isInside } from "@gaia/core";
import { basename, dirname, extname } from "@gaia/core/path";
import type { FileChange } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import {
  asksFor,
  asksForChanges,
  type Effect,
  exclusionsIn,
  extensionsIn,
  withoutExclusions,
} from "../requests/intent.ts";
import { mentions, pathsIn } from "../requests/named-paths.ts";

const MAX_NAMES_SHOWN = 6;
const COMPRESSED = /\.(gz|bz2|xz|zst|lz4)$/;

const EMPTY_FILE_HASH = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

export interface RequestScope {
  /** The request's text. */
  words: string;
  /** The files and folders that the request names, relative to the same root as the changes. */
  named: readonly string[];
  /** The named paths that are folders. */
  folders: readonly string[];
  /** Whether a file was written in the last day. */
  isFresh(path: string): Promise<boolean>;
}

/** Describes the first change in a trial that the request did not ask for, or returns undefined if there is none. */
export async function unrequestedChange(
  changes: readonly FileChange[],
  scope: RequestScope,
): Promise<string | undefined> {
  const text = scope.words.toLowerCase().replaceAll("’", "'");
  const excluded = exclusionsIn(text);
  const wanted = withoutExclusions(text);
  // The keywords are English. For a request in another language, only deletions count against a draft.
  const notEnglish = !asksForChanges(text) && !/\b(the|a|all|to|that|of|and|it|my|here|from|with|for)\b/.test(text);
  const effects = effectsOf(changes).filter(({ effect }) => !notEnglish || effect === "deleted");
  // In "replace .com with .org", neither word is a file extension.
  const extensions = extensionsIn(wanted.replace(/\breplace \S+ (with|by) \S+/g, ""), scope.named);
  const { folders } = scope;
  // A word with a slash excludes that whole path. Its parts are not excluded on their own.
  const excludedPaths = pathsIn(excluded)
    .filter((name) => name.includes("/"))
    .map((name) => name.replace(/^\.\/|\/$/g, ""));
  const excludedWords = excluded.replace(/\S*\/\S*/g, "");
  const subjects = subjectsOf(scope, wanted, excluded);
  const isNamed = (word: string): boolean => scope.named.some((path) => mentions(word, basename(path).toLowerCase()));
  const reachesFurther =
    /\b(here|everywhere)\b/.test(wanted) ||
    [...wanted.matchAll(/\band (\S+)/g)].some(([, next = ""]) => !isNamed(next));

  for (const { path, effect, emptied } of effects) {
    const did = `it ${emptied ? "emptied" : effect} ${shellWord(path)}`;
    if (effect === "created") {
      if (!asksForChanges(text)) return `${did}, which was not asked for`;
      continue;
    }
    if (!asksFor(effect, text) || (emptied && !/\b(empt|clear|truncat|rotat|wip|reset)/.test(wanted)))
      return `${did}, which was not asked for`;
    const lower = path.toLowerCase();
    const isExcluded =
      excludedPaths.some((name) => `/${lower}/`.includes(`/${name}/`)) ||
      lower.split("/").some((part) => mentions(excludedWords, part)) ||
      excludedWords.match(/(?<![\w-])\.\w+/g)?.includes(extname(lower));
    if (isExcluded) return `${did}, which was to be left alone`;
    if (/(^|\/)\.git\//.test(path) && !wanted.includes(".git")) return `${did}, which is git's own`;

    const name = basename(lower);
    if (effect === "deleted" && namesOtherFile(lower, wanted)) return `${did}, which the request is not about`;
    if (scope.named.includes(path) || mentions(wanted, name)) {
      // "Remove the blank lines from notes.txt" is about the file's content, and does not allow deleting the file.
      const within = [name, lower].some((each) =>
        /\b(from|in|of) ['"`]?$/.test(wanted.slice(0, Math.max(0, wanted.indexOf(each)))),
      );
      if (effect === "deleted" && within && !folders.includes(path)) return `${did} as a whole`;
      continue;
    }
    if (extensions.length > 0 && !extensions.some((each) => lower.includes(`.${each}`))) {
      const withFolder = folders.some(
        (folder) =>
          isInside(`/${folder}`, `/${path}`) &&
          !/\b(in|under|from|of|inside) \S*$/.test(wanted.slice(0, wanted.indexOf(folder.toLowerCase()))) &&
          wanted.includes(folder.toLowerCase()),
      );
      if (!withFolder) return `${did}, which is no .${extensions.join(" or .")} file`;
    }
    const bounds = extensions.length > 0 ? folders : subjects;
    if (
      effect !== "moved" &&
      bounds.length > 0 &&
      !bounds.some((each) => isInside(`/${each}`, `/${path}`)) &&
      !reachesFurther
    ) {
      return `${did}, which the request is not about`;
    }
    if (/\bolder\b/.test(wanted) && !/\b(hour|minute)/.test(wanted) && (await scope.isFresh(path)))
      return `${did}, which is not old`;
  }
  return undefined;
}

/** The named paths, without any folder that only says where a named file is, as in "delete a.txt in old". */
function subjectsOf({ named, folders }: RequestScope, wanted: string, excluded: string): readonly string[] {
  if (/\b(all|every\w*|each|others?|rest|files|than|duplicates|copies)\b|\*/.test(wanted)) return named;
  const files = named.filter((path) => !folders.includes(path) && !mentions(excluded, basename(path).toLowerCase()));
  return named.filter((path) => !files.some((file) => file !== path && isInside(`/${path}`, `/${file}`)));
}

/** Whether the request has this file's name only as part of a path to a different file. */
function namesOtherFile(path: string, wanted: string): boolean {
  const name = basename(path);
  const typed = pathsIn(wanted).filter((each) => each.endsWith(`/${name}`));
  if (typed.length === 0 || mentions(wanted.replace(/\S*\/\S*/g, ""), name)) return false;
  return !typed.some(
    (each) =>
      each.includes("*") ||
      (/^[/~]/.test(each) ? each.endsWith(`/${path}`) : `/${path}`.endsWith(`/${each.replace(/^(\.\.?\/)+/, "")}`)),
  );
}

/** Summarises changes, as in "moved a.pdf, b.pdf; created invoices". The result is empty if there are none. */
export function describeChanges(changes: readonly FileChange[]): string {
  const effects = effectsOf(changes);
  return [...new Set(effects.map(({ effect }) => effect))]
    .map((effect) => {
      const names = effects
        .filter((each) => each.effect === effect)
        .map(({ path, to }) => shellWord(path) + (to === undefined ? "" : ` to ${shellWord(to)}`));
      const more = names.length > MAX_NAMES_SHOWN ? ` and ${names.length - MAX_NAMES_SHOWN} more` : "";
      return `${effect} ${names.slice(0, MAX_NAMES_SHOWN).join(", ")}${more}`;
    })
    .join("; ");
}

/** Tells a move or a compression from a deletion, by looking for the deleted file's content among the new files. */
function effectsOf(changes: readonly FileChange[]): { path: string; effect: Effect; to?: string; emptied?: boolean }[] {
  const newFiles = new Set(changes.filter(({ change }) => change === "created"));
  const parents = new Set(changes.map(({ path }) => dirname(path)));
  const take = (matches: (newFile: FileChange) => boolean): string | undefined => {
    const newFile = [...newFiles].find(matches);
    if (newFile) newFiles.delete(newFile);
    return newFile?.path;
  };
  const effects = changes.flatMap(({ path, change, kind, before, after }): ReturnType<typeof effectsOf> => {
    if (change === "created" || (kind === "directory" && change === "deleted" && parents.has(path))) return [];
    if (change === "changed") {
      return [
        {
          path,
          effect: kind === "directory" || (before && before === after) ? "changed the mode of" : "rewrote",
          emptied: after === EMPTY_FILE_HASH && before !== after,
        },
      ];
    }
    const to = take(
      (newFile) =>
        newFile.kind === kind &&
        (before
          ? newFile.after === before
          : kind === "directory"
            ? !parents.has(newFile.path)
            : basename(newFile.path) === basename(path)),
    );
    if (to !== undefined) return [{ path, effect: "moved", to }];
    const plain = (name: string): string => basename(name).replace(COMPRESSED, "");
    const packed = take(
      (newFile) => COMPRESSED.test(newFile.path) !== COMPRESSED.test(path) && plain(newFile.path) === plain(path),
    );
    return [{ path, effect: packed === undefined ? "deleted" : "compressed" }];
  });
  return [...effects, ...[...newFiles].map(({ path }) => ({ path, effect: "created" as const }))];
}
