import { basename, dirname, extname } from "node:path";
import { isInside } from "@gaia/core";
import type { FileChange } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import { mentions, pathsIn } from "../requests/named-paths.ts";

const MAX_NAMES_SHOWN = 6;
const COMPRESSED = /\.(gz|bz2|xz|zst|lz4)$/;

const HASH_OF_NOTHING = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

type Effect = "deleted" | "moved" | "compressed" | "rewrote" | "changed the mode of" | "created";

/** The English words that ask for each effect. */
const ASKED_BY: Readonly<Record<Effect, RegExp>> = {
  deleted:
    /\b(delet|remov|eras|wip|purg|prun|clean|clear|discard|drop|rotat|dedup|de-dup|sync|mirror|get(s|ting)? rid|empt(y|ies) (the|out)|rm\b|keep(s|ing)? (only|just|the (\w+ )?(last|latest|newest|\d|n\b)))/,
  moved:
    /\b(mov|renam|mv\b|organi[sz]|sorts?\b|put|flatten|archiv|rotat|prefix|suffix|lower|upper|chang(e|es|ing)\b|convert|replac|(re)?number(s|ing)? (the|them|each|all)|group|tid(y|ies)|trash)/,
  compressed: /\b(compress|decompress|uncompress|g?(un)?zip|b?(un)?zip2|xz|zstd|unpack|untar|extract|archiv|rotat)/,
  rewrote:
    /\b(replac|chang(e|es|ing)\b|edit(s|ing)?\b|updat(e|es|ing)\b|sets?\b|fix|add(s|ing)?\b(?! up)|append|prepend|insert|remov|delet|strip|trim|convert|comments? (\S+ )?out|uncomment|substitut|rewrit|overwrit|truncat|empt(y|ies) (the|out|it|them|\S+\.)|clear|rotat|bump|increas|lower|rais|renam|enabl|disabl|turn|switch|normali[sz]|format|sorts?\b|dedup|cop(y|ies) .* over\b|onto\b|sync|mirror|in[- ]place|sav|writ|log(s|ging)? .*\bto\b)/,
  "changed the mode of":
    /\b(chmod|permission|executable|mode\b|read-?only|readable|writ(e)?able|private|to [0-7]{3}\b)/,
  created:
    /\b(creat|mak|mkdir|touch|generat|writ|sav|stor|cop(y|ie)|cp\b|back(s|ing)? (\S+ )?up|backup|pack(s|ing)?\b|tar\b|(sym)?link \S+ (to|as)\b|split|merg|combin|concat|join|export|new\b|into\b|to (an? )?(\w+ )?file|outputs? .*\bto\b|records? (it|them|the)\b|download|init|set(s|ting)? up|scaffold|snapshot|manifest|log(s|ging)? .*\bto\b)/,
};
/** From one of these words to the end of its clause, a request says what to leave as it is. */
const SPARING =
  /\b(?:don't|do not|never|without|except|apart from|other than|but not|leave|leaving|keep(?:ing)?|skip(?:ping)?|ignor(?:e|ing))\b.*?(?=[,;!?]|\.(?:\s|$)|$)/g;
const ASKS_FOR_SCRIPT =
  /\b(?:write|create|make|generate|save)\b(?: \S+){0,4} (?:script|\S+\.(?:ba)?sh)\b|\b(?:write|save) it\b/g;

export interface Scope {
  /** The request. */
  words: string;
  /** The files and folders that it is about, relative to the root of the changes. */
  named: readonly string[];
  /** Those of them that are folders. */
  folders: readonly string[];
  /** Whether a file was written in the last day. */
  isFresh(path: string): Promise<boolean>;
}

/** Says what a trial did that the request did not ask for. Undefined if there is nothing. */
export async function unrequestedChange(changes: readonly FileChange[], scope: Scope): Promise<string | undefined> {
  const text = scope.words.toLowerCase().replaceAll("’", "'");
  const spared = (text.match(SPARING) ?? []).join("\n");
  const wanted = wantedIn(text);
  const asked = (effect: Effect): boolean => ASKED_BY[effect].test(wanted);
  // The cues are English. Of a request in another language, all that is held against a draft is a loss.
  const foreign = !asksForChanges(text) && !/\b(the|a|all|to|that|of|and|it|my|here|from|with|for)\b/.test(text);
  const effects = effectsOf(changes).filter(({ effect }) => !foreign || effect === "deleted");
  // In "replace .com with .org", neither is a kind of file.
  const extensions = extensionsIn(wanted.replace(/\breplace \S+ (with|by) \S+/g, ""), scope.named);
  const { folders } = scope;
  // A word with a slash is a whole path, whose parts are not spared on their own.
  const sparedPaths = pathsIn(spared)
    .filter((name) => name.includes("/"))
    .map((name) => name.replace(/^\.\/|\/$/g, ""));
  const sparedWords = spared.replace(/\S*\/\S*/g, "");

  for (const { path, effect, emptied } of effects) {
    const did = `it ${emptied ? "emptied" : effect} ${shellWord(path)}`;
    if (effect === "created") {
      if (!asksForChanges(text)) return `${did}, which was not asked for`;
      continue;
    }
    if (!asked(effect) || (emptied && !/\b(empt|clear|truncat|rotat|wip|reset)/.test(wanted)))
      return `${did}, which was not asked for`;
    const lower = path.toLowerCase();
    const isSpared =
      sparedPaths.some((name) => `/${lower}/`.includes(`/${name}/`)) ||
      lower.split("/").some((part) => mentions(sparedWords, part)) ||
      sparedWords.match(/(?<![\w-])\.\w+/g)?.includes(extname(lower));
    if (isSpared) return `${did}, which was to be left alone`;
    if (/(^|\/)\.git\//.test(path) && !wanted.includes(".git")) return `${did}, which is git's own`;

    const name = basename(lower);
    if (scope.named.includes(path) || mentions(wanted, name)) {
      // "Remove the blank lines from notes.txt" is about what the file holds.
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
    const bounds = extensions.length > 0 ? folders : scope.named;
    if (
      effect !== "moved" &&
      bounds.length > 0 &&
      !bounds.some((each) => isInside(`/${each}`, `/${path}`)) &&
      !/\b(here|everywhere|and)\b/.test(wanted)
    ) {
      return `${did}, which the request is not about`;
    }
    if (/\bolder\b/.test(wanted) && !/\b(hour|minute)/.test(wanted) && (await scope.isFresh(path)))
      return `${did}, which is not old`;
  }
  return undefined;
}

/** What was done, in a sentence's worth: "moved a.pdf, b.pdf; created invoices". Empty if nothing was. */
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

/** Tells a move or a compression from a loss, by what became of a deleted file's content. */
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

const COMMON_EXTENSIONS = /\b(pdf|jpe?g|png|gif|mp[34]|txt|csv|tmp|bak|json|html|xml|ya?ml|pyc)s?\b(?![./])/g;

/** The kinds of file that a request speaks of: ".log files", "*.tmp", "the pdfs". */
export function extensionsIn(words: string, named: readonly string[] = []): string[] {
  const text = words.toLowerCase();
  const dotted = [...text.matchAll(/(?<![\w./-])\*?\.([a-z]\w{0,7})\b/g)].map((match) => match[1] ?? "");
  const plain = [...text.matchAll(COMMON_EXTENSIONS)]
    .filter((match) => text[match.index - 1] !== "." && !named.includes(match[0]))
    .map((match) => match[1] ?? "");
  return [...new Set([...dotted, ...plain])].filter((extension) => !["tar", "tgz", "gz"].includes(extension));
}

export function asksToDelete(words: string): boolean {
  return ASKED_BY.deleted.test(wantedIn(words));
}

/** Whether any of a request's words could be asking to change or create files. */
export function asksForChanges(words: string): boolean {
  return Object.values(ASKED_BY).some((pattern) => pattern.test(wantedIn(words)));
}

/** A request without what it forbids, and without its asking for a script. */
export function wantedIn(words: string): string {
  const text = words.toLowerCase().replaceAll("’", "'").replace(ASKS_FOR_SCRIPT, "");
  return text.replace(SPARING, (clause) => (clause.startsWith("keep") ? clause : ""));
}
