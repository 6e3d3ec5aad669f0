import { fallBackTo } from "@gaia/core";
import { basename } from "@gaia/core/path";
import { shellWord } from "../prompts/listing.ts";
import { withoutExclusions } from "../requests/intent.ts";
import { mentions } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";

const WORD = String.raw`("[^"]*"|'[^']*'|[^\s;|&<>()]+)`;
const TRUNCATED = new RegExp(String.raw`(?:(?<![>&])>\|?(?![>&])|\btee(?= +[^-])) *${WORD}`, "g");
const MOVED_ONTO = new RegExp(String.raw`\b(?:mv|cp)(?: +-\S+)* +${WORD} +${WORD}`, "g");
const HERE_DOCUMENT = /(<<-? *['"]?(\w+)['"]?.*\n)[\s\S]*?^\s*\2$/gm;
const ASKS_TO_REPLACE =
  /\b(overwrit|empty|clear|truncat|reset|wipe|regenerat|replace (the |its )?(whole|contents?)\b|(write|save|store|export|output|dump|merge|combine|concatenate)\b.*\b(to|into|as|in)\b)/;

/** Says why a command would lose a file's content by overwriting it. The model has seen only a few of its lines. */
export async function unsafeOverwrite({ turn }: Task, code: string, words: string): Promise<string | undefined> {
  if (ASKS_TO_REPLACE.test(withoutExclusions(words))) return undefined;
  const { workspace, state } = turn.tools;
  const command = code.replace(HERE_DOCUMENT, "$1");
  const written = [...command.matchAll(TRUNCATED)].map(([, target = ""]) => target);
  const moves = [...command.matchAll(MOVED_ONTO)].filter(([, source = ""]) => written.includes(source));
  const rest = moves.reduce((text, [move]) => text.replace(move, ""), command).replace(TRUNCATED, "");
  for (const word of [...written, ...moves.map(([, , target = ""]) => target)]) {
    const name = word.replace(/^(["'])(.*)\1$/s, "$2");
    const found = await workspace.stat(state.resolve(name)).catch(fallBackTo(undefined));
    // A command that also reads the file is assumed to make the new content from the old.
    if (found?.kind === "file" && found.size > 0 && !mentions(rest, basename(name))) {
      return `it replaces all of ${shellWord(name)} without reading it; change only the lines concerned`;
    }
  }
  return undefined;
}
