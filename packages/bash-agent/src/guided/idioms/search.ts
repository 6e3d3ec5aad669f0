import { keywords } from "@gaia/core";
import { shellWord } from "../../prompts/listing.ts";
import type { Userland } from "../../prompts/machine-facts.ts";
import type { NamedPath } from "../../requests/named-paths.ts";
import { IDIOMS } from "./library.ts";

const GNU_ONLY =
  /-printf|sed -i|uniq -D|stat -c|mv -n -t|cp -t|date -r|--sort=|,,\}|md5sum|^(free|ss|ip|systemctl|journalctl) /;
const IN_BUSYBOX_TOO = /sed -i|stat -c|,,\}|md5sum|^(free|ip) /;
const CHANGES_FILES = /\b(mv|cp|gzip|chmod|mkdir|sed -i|tar -[cx]|git add)|-delete|>> /;
/** An idiom that fits much worse than the best one would only mislead. */
const LEAST_SHARE_OF_BEST = 0.25;
/** About the score of one rare word. */
const ALWAYS_ENOUGH = 2;
/** What is left of a word's weight once a chosen idiom covers it, so that the next is for another part of the job. */
const COVERED = 0.4;
/** For an idiom on one file where the request is about a folder, and the like. */
const OFF_SUBJECT = 0.3;

const PLACEHOLDERS = /\b(DIR|FILE|OLD|NEW|SRC|DEST|COL)\b|<\w+>/g;

/** Ways of saying what the library has one word for. */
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
  /** Leaves out those that change files, which a weak model would copy whatever it was asked. */
  readOnly: boolean;
  /** For a command: what takes the place of the idioms' variables, which the model would copy unset. */
  named?: readonly NamedPath[];
  /** A value in the named file that the request selects rows by. */
  value?: string | undefined;
  /** The field of that file that the request asks about. */
  field?: number | undefined;
}

/** The idioms that together best cover a request, as commented shell code. Empty if none fits. */
export function findIdioms(request: string, { userland, count, readOnly, named, value, field }: IdiomSearch): string {
  // A file's name says nothing about the job.
  const unnamed = (named ?? []).reduce(
    (text, { name }) => text.replaceAll(name, ""),
    request.replace(PLACEHOLDERS, " "),
  );
  // A word in capitals or quotes is most often one to search for.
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
      // Given no limit, a model makes one up, and then takes the empty result for an answer.
      !(named && code.includes('"$limit"') && !/\d/.test(request)) &&
      // The fields of a file that is named are shown as they are.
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
      fit: offSubject || needsFields ? OFF_SUBJECT : 1,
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
    // An idiom for something more special than was asked loses to a plainer one.
    return shared === 0 ? 0 : (fit * shared) / (1 + sum(core, (word) => (asked.has(word) ? 0 : rarity(word))) / 12);
  };

  const chosen: typeof candidates = [];
  let least = 0;
  while (chosen.length < count) {
    const scored = candidates.filter((each) => !chosen.includes(each)).map((each) => ({ each, points: score(each) }));
    const [best] = scored.sort((a, b) => b.points - a.points);
    if (!best || best.points <= least) break;
    least ||= Math.min(best.points * LEAST_SHARE_OF_BEST, ALWAYS_ENOUGH);
    chosen.push(best.each);
    for (const word of best.each.words) if (weights.has(word)) weights.set(word, rarity(word) * COVERED);
  }
  // In the order of a pipeline: what reads its input comes after what makes it.
  chosen.sort((a, b) => Number(a.code.startsWith("sort |")) - Number(b.code.startsWith("sort |")));
  const text = chosen
    .map(({ purpose, code }) => `# ${purpose}\n${named ? filledIn(code, named, value) : code}`)
    .join("\n");
  return field === undefined ? text : text.replaceAll("print $N", () => `print $${field}`);
}

/** An idiom with the request's own file or folder, and split as that file is. */
function filledIn(code: string, named: readonly NamedPath[], value: string | undefined): string {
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
