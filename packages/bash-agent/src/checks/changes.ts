import { basename, dirname, extname } from "node:path";
import { isInside } from "@gaia/core";
import type { FileChange } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import { asksFor, asksForChanges, type Effect, extensionsIn, sparedIn, wantedIn } from "../requests/intent.ts";
import { mentions, pathsIn } from "../requests/named-paths.ts";

const MAX_NAMES_SHOWN = 6;
const COMPRESSED = /\.(gz|bz2|xz|zst|lz4)$/;

const HASH_OF_NOTHING = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

export interface Scope {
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
export async function unrequestedChange(changes: readonly FileChange[], scope: Scope): Promise<string | undefined> {
  const text = scope.words.toLowerCase().replaceAll("’", "'");
  const spared = sparedIn(text);
  const wanted = wantedIn(text);
  // The keywords are English. For a request in another language, only deletions count against a draft.
  const foreign = !asksForChanges(text) && !/\b(the|a|all|to|that|of|and|it|my|here|from|with|for)\b/.test(text);
  const effects = effectsOf(changes).filter(({ effect }) => !foreign || effect === "deleted");
  // In "replace .com with .org", neither word is a file extension.
  const extensions = extensionsIn(wanted.replace(/\breplace \S+ (with|by) \S+/g, ""), scope.named);
  const { folders } = scope;
  // A word with a slash excludes that whole path. Its parts are not excluded on their own.
  const sparedPaths = pathsIn(spared)
    .filter((name) => name.includes("/"))
    .map((name) => name.replace(/^\.\/|\/$/g, ""));
  const sparedWords = spared.replace(/\S*\/\S*/g, "");
  const subjects = subjectsOf(scope, wanted, spared);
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
    const isSpared =
      sparedPaths.some((name) => `/${lower}/`.includes(`/${name}/`)) ||
      lower.split("/").some((part) => mentions(sparedWords, part)) ||
      sparedWords.match(/(?<![\w-])\.\w+/g)?.includes(extname(lower));
    if (isSpared) return `${did}, which was to be left alone`;
    if (/(^|\/)\.git\//.test(path) && !wanted.includes(".git")) return `${did}, which is git's own`;

    const name = basename(lower);
    if (effect === "deleted" && isNamesake(lower, wanted)) return `${did}, which the request is not about`;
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
function subjectsOf({ named, folders }: Scope, wanted: string, spared: string): readonly string[] {
  if (/\b(all|every\w*|each|others?|rest|files|than|duplicates|copies)\b|\*/.test(wanted)) return named;
  const files = named.filter((path) => !folders.includes(path) && !mentions(spared, basename(path).toLowerCase()));
  return named.filter((path) => !files.some((file) => file !== path && isInside(`/${path}`, `/${file}`)));
}

/** Whether the request has this file's name only as part of a path to a different file. */
function isNamesake(path: string, wanted: string): boolean {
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
  const arrivals = new Set(changes.filter(({ change }) => change === "created"));
  const parents = new Set(changes.map(({ path }) => dirname(path)));
  const take = (matches: (arrival: FileChange) => boolean): string | undefined => {
    const arrival = [...arrivals].find(matches);
    if (arrival) arrivals.delete(arrival);
    return arrival?.path;
  };
  const effects = changes.flatMap(({ path, change, kind, before, after }): ReturnType<typeof effectsOf> => {
    if (change === "created" || (kind === "directory" && change === "deleted" && parents.has(path))) return [];
    if (change === "changed") {
      return [
        {
          path,
          effect: kind === "directory" || (before && before === after) ? "changed the mode of" : "rewrote",
          emptied: after === HASH_OF_NOTHING && before !== after,
        },
      ];
    }
    const to = take(
      (arrival) =>
        arrival.kind === kind &&
        (before
          ? arrival.after === before
          : kind === "directory"
            ? !parents.has(arrival.path)
            : basename(arrival.path) === basename(path)),
    );
    if (to !== undefined) return [{ path, effect: "moved", to }];
    const plain = (name: string): string => basename(name).replace(COMPRESSED, "");
    const packed = take(
      (arrival) => COMPRESSED.test(arrival.path) !== COMPRESSED.test(path) && plain(arrival.path) === plain(path),
    );
    return [{ path, effect: packed === undefined ? "deleted" : "compressed" }];
  });
  return [...effects, ...[...arrivals].map(({ path }) => ({ path, effect: "created" as const }))];
}
