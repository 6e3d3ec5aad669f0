import { statAll, type ToolState } from "@gaia/core";
import { unquotePath } from "./named-paths.ts";

const MAX_MENTIONS = 50;
const MAX_NAME_LENGTH = 1000;
const MAX_WORDS_IN_NAME = 6;
/** Code blocks are matched so that they can be skipped. An `@` inside a word, as in user@host, starts no mention. */
const MENTION = /(?<!`)(`{3,})(?!`).*?\1|(?<=^|[\s(])@(?=\S)/gs;
const CRON_SCHEDULE = /^(reboot|yearly|annually|monthly|weekly|daily|midnight|hourly)(?![\w./-]*\w)/;
const LOOKS_LIKE_PATH = /^(["'/]|[.~]+\/)|\.[a-z]\w{0,4}$/i;

/** A file or folder that a message names after an `@`. */
export interface FileMention {
  /** The position of the mention in the message, including its `@`. */
  start: number;
  end: number;
  /** The name as it was typed, without quotes and backslashes. */
  name: string;
  path: string;
  kind: "file" | "directory";
}

/**
 * Finds the mentions of existing files, and those that look like a path but do not exist. Any other `@` is plain text.
 */
export async function findFileMentions(
  state: ToolState,
  text: string,
): Promise<{ found: FileMention[]; missing: string[] }> {
  const starts = [...text.matchAll(MENTION)].filter(([match]) => match === "@").slice(0, MAX_MENTIONS);
  const mentions = starts.map(({ index }) =>
    spellingsOf(text.slice(index + 1, index + 1 + MAX_NAME_LENGTH)).map((typed) => {
      const name = unquotePath(typed);
      return { start: index, end: index + 1 + typed.length, typed, name, path: state.resolve(name) };
    }),
  );
  const paths = [...new Set(mentions.flat().map(({ path }) => path))];
  const stats = paths.length > 0 ? await statAll(state.workspace, paths) : [];
  const [found, missing]: [FileMention[], string[]] = [[], []];
  for (const spellings of mentions) {
    const [longest] = spellings.flatMap((spelling) => {
      const kind = stats[paths.indexOf(spelling.path)]?.kind;
      return kind === "file" || kind === "directory" ? [{ ...spelling, kind }] : [];
    });
    const shortest = spellings.at(-1);
    if (!longest && shortest && LOOKS_LIKE_PATH.test(shortest.typed)) missing.push(shortest.name);
    if (longest && longest.start >= (found.at(-1)?.end ?? 0)) found.push(longest);
  }
  return { found, missing };
}

/** The message with each mention as a plain name, which is how the rest of the agent recognises a path. */
export function withPlainNames(text: string, mentions: readonly FileMention[]): string {
  return mentions.reduceRight(
    (rest, { start, end, name }) => rest.slice(0, start) + (/\s/.test(name) ? `"${name}"` : name) + rest.slice(end),
    text,
  );
}

/**
 * The names that the text after an `@` could mean, longest first. A name can hold spaces or be followed by punctuation.
 */
function spellingsOf(text: string): string[] {
  const quoted = /^(["'])[^\n\0]+?\1/.exec(text)?.[0];
  if (quoted) return [quoted];
  if (CRON_SCHEDULE.test(text)) return [];
  const line = text.split(/[\n\0]/, 1)[0] ?? "";
  const words = [...line.matchAll(/(?:\\.|\S)+/g)].slice(0, MAX_WORDS_IN_NAME);
  return words
    .map((word) => line.slice(0, word.index + word[0].length))
    .reverse()
    .flatMap((whole) => [whole, whole.replace(/('s)?[.,:;!?)]*$/, "")])
    .filter((spelling) => spelling !== "");
}
