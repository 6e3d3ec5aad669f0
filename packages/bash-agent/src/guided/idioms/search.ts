import { keywords } from "@gaia/core";
import { shellWord } from "../../prompts/listing.ts";
import type { Userland } from "../../prompts/machine-facts.ts";
import type { NamedPath } from "../../requests/named-paths.ts";
import { IDIOMS } from "./library.ts";

const GNU_ONLY =
  /-printf|sed -i|uniq -D|stat -c|mv -n -t|cp -t|date -r|--sort=|,,\}|md5sum|^(free|ss|ip|systemctl|journalctl) /;
const IN_BUSYBOX_TOO = /sed -i|stat -c|,,\}|md5sum|^(free|ip) /;
const CHANGES_FILES = /\b(mv|cp|gzip|chmod|mkdir|sed -i|tar -[cx]|git add)|-delete|>> /;
/** An idiom that scores less than this share of the best one's score would only mislead the model. */
const MIN_SHARE_OF_BEST = 0.25;
/** An idiom with this score is kept whatever the best one scores. It is about the score of one rare word. */
const SUFFICIENT_SCORE = 2;
/**
 * Once a chosen idiom has a word, its weight is multiplied by this, so the next idiom covers another part of the task.
 */
const COVERED_WORD_WEIGHT = 0.4;
/** The score is multiplied by this for an idiom about one file when the request is about a folder, or the reverse. */
const OFF_SUBJECT_WEIGHT = 0.3;

const PLACEHOLDERS = /\b(DIR|FILE|OLD|NEW|SRC|DEST|COL)\b|<\w+>/g;

/** Rewrites common phrases into the words that the idiom library uses. */
const PARAPHRASES: readonly (readonly [RegExp, string])[] = [
  [
    /\b(counting|including|with|in) sub-?(folder|director)\w*|sub-?(folder|director)\w* (included|too)|recursively|\btree\b/g,
    "",
  ],
  [/\b(no need to|don't|do not|without) recurs\w*/g, "directly"],
  [/\bhow many\b(?! days)|\bnumber of\b/g, "count"],
  [/\badd up\b/g, "sum"],
  [/\b(in|under|from|of) (an?|the|one)( given)? (folder|directory|path)\b/g, ""],
  [/\b(finds?|lists?|given|every|under|all(?! but))\b/g, ""],
  [/\b(shows? up|appears?|occurs?) (the )?most\b|\bthe most(?= \w+ \w+)/g, "most frequent"],
  [/\b(of|for|by) each\b|\bper\b/g, "tally each"],
  [
    /\b(first|second|third|only|as an?) argument\b|\b(that|so) many\b|\bfirst row is a header\b|\S+\.sh\b|\bmake (me )?a\b|\bcall it\b/g,
    "",
  ],
];

export interface IdiomSearch {
  userland: Userland;
  count: number;
  /** Leaves out idioms that change files, which a small model would copy whatever it was asked. */
  readOnly: boolean;
  /** The paths to put in place of the idioms' variables. In a command, the model would otherwise copy them unset. */
  named?: readonly NamedPath[];
  /** A value in the named file that the request selects rows by. */
  value?: string | undefined;
  /** The field of that file that the request asks about. */
  field?: number | undefined;
}

/** The idioms that together best cover a request, as commented shell code. The result is empty if none fits. */
export function findIdioms(request: string, { userland, count, readOnly, named, value, field }: IdiomSearch): string {
  // File names are removed, because they say nothing about the task.
  const unnamed = (named ?? []).reduce(
    (text, { name }) => text.replaceAll(name, ""),
    request.replace(PLACEHOLDERS, " "),
  );
  // A word in capitals or quotes is usually one to search for.
  const marked = named && /\b[A-Z]{4,}s?\b|\s["'`]\w/.test(unnamed) ? " contain word" : "";
  const query = PARAPHRASES.reduce(
    (text, [pattern, word]) => text.replace(pattern, word),
    unnamed.toLowerCase() + marked + (value ? " matching" : ""),
  );
  const file = named?.find(({ kind }) => kind === "file");
  const aboutOneFile = named ? file !== undefined : !/\b(files|folder|director|dir\b|tree)/i.test(request);

  const candidates = IDIOMS.filter(
    ([purpose, code]) =>
      !(file && !/\$(file|dir|dest|archive|a|list)\b|^(sort|git)/.test(code)) &&
      // If the request gives no limit, the model makes one up and then takes the empty result for an answer.
      !(named && code.includes('"$limit"') && !/\d/.test(request)) &&
      // The model is shown the real fields of a named file, so it needs no idiom for them.
      !(file && purpose.startsWith("fields of")) &&
      !(readOnly && (CHANGES_FILES.test(code) || (named && /\b(for|while) .*; do/.test(code)))) &&
      (userland === "GNU" || !GNU_ONLY.test(code) || (userland === "BusyBox" && IN_BUSYBOX_TOO.test(code))),
  ).map(([purpose, code, synonyms = ""]) => {
    const needsFields = /\$N\b|-kN/.test(code) && !file && !/\b(column|field|csv|log|row)/.test(query);
    const offSubject = code.includes('"$file"') ? !aboutOneFile : aboutOneFile && code.includes('"$dir"');
    return {
      purpose,
      code,
      core: keywords(purpose.replace(/\(.*\)|(of|in) field N/g, "")),
      words: keywords(`${purpose.replace(/\(.*\)/, "")} ${synonyms}`),
      fit: offSubject || needsFields ? OFF_SUBJECT_WEIGHT : 1,
    };
  });
  const rarity = (word: string): number =>
    Math.log(1 + candidates.length / candidates.filter(({ words }) => words.has(word)).length);
  const sum = (words: Iterable<string>, weigh: (word: string) => number): number =>
    [...words].reduce((total, word) => total + weigh(word), 0);

  const asked = keywords(query);
  const weights = new Map([...asked].map((word) => [word, rarity(word)]));
  const score = ({ core, words, fit }: (typeof candidates)[number]): number => {
    const shared = sum(words, (word) => weights.get(word) ?? 0);
    // An idiom with words that the request lacks is too specific, and loses to a plainer one.
    return shared === 0 ? 0 : (fit * shared) / (1 + sum(core, (word) => (asked.has(word) ? 0 : rarity(word))) / 12);
  };

  const chosen: typeof candidates = [];
  let least = 0;
  while (chosen.length < count) {
    const scored = candidates.filter((each) => !chosen.includes(each)).map((each) => ({ each, points: score(each) }));
    const [best] = scored.sort((a, b) => b.points - a.points);
    if (!best || best.points <= least) break;
    least ||= Math.min(best.points * MIN_SHARE_OF_BEST, SUFFICIENT_SCORE);
    chosen.push(best.each);
    for (const word of best.each.words) if (weights.has(word)) weights.set(word, rarity(word) * COVERED_WORD_WEIGHT);
  }
  // An idiom that reads from a pipe goes last, so that the idioms stand in the order of a pipeline.
  chosen.sort((a, b) => Number(a.code.startsWith("sort |")) - Number(b.code.startsWith("sort |")));
  const text = chosen
    .map(({ purpose, code }) => `# ${purpose}\n${named ? fillInIdiom(code, named, value) : code}`)
    .join("\n");
  return field === undefined ? text : text.replaceAll("print $N", () => `print $${field}`);
}

/** Puts the request's own file or folder into an idiom, and adapts the field separator to that file. */
function fillInIdiom(code: string, named: readonly NamedPath[], value: string | undefined): string {
  const [file, folder] = (["file", "directory"] as const).map((kind) => named.find((each) => each.kind === kind)?.name);
  const values: Readonly<Record<string, string>> = {
    dir: shellWord(folder ?? "."),
    file: shellWord(file ?? "FILE"),
    n: "1",
  };
  const split =
    file === undefined
      ? code
      : file.endsWith(".csv")
        ? code.replace("awk '{", "awk -F, 'NR > 1 {").replace("awk '$", "awk -F, '$")
        : code
            .replace(/awk -F, '(NR > 1 (&& )?)?/, "awk '")
            .replace(/tail -n \+2 ("\$file") \| sort -t,/, "cat $1 | sort");
  const variable =
    /"\$(dir|file|n|days|minutes|dest|src|name|other|archive|a|b|list|word|url|host|limit|size|prefix)"/g;
  const selecting =
    value === undefined ? split : split.replace("'word'", `'${value}'`).replace('"value"', `"${value}"`);
  return selecting.replace(variable, (_, name: string) => values[name] ?? name.toUpperCase());
}
