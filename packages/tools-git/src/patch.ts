import { clipMiddle, counted, printable, visible } from "@gaia/core";
import { fromRaw, unquote } from "./names.ts";
import type { Note } from "./notes.ts";

const SECTION_START = /(?<=^|\n)(?=diff --(?:git|cc) )/;
const HEADER_LINE = /^(diff --|index |--- |\+\+\+ |(old|new|deleted) |(dis)?similarity |rename |copy |mode |Binary )/;

/** A file in a patch. */
export interface ChangedFile {
  /** From the top of the work tree; raw. */
  path: string;
  /** "+3 -1", or "binary". */
  lines: string;
}

export interface Patch {
  /** Git's output, within the cap. */
  content: string;
  /** Every file, even those that the cap cut out. */
  files: ChangedFile[];
  truncated: boolean;
  /** What the content lacks, or shows in another way than git would. */
  notes: Note[];
}

/** A patch within `limit` characters. One that had to be cut starts with a list of its files. */
export function patchText(patch: Patch, rename: (path: string) => string, limit: number, advice = ""): string {
  const text = readablePatch(patch.content, rename).trimEnd();
  if (!patch.truncated && text.length <= limit) return text;
  const list = patch.files.map(({ path, lines }) => `${printable(rename(fromRaw(path)))} ${lines}`).join("\n");
  const overview = `${counted(patch.files.length, "file")} changed:\n${clipMiddle(list, limit / 3)}\n`;
  const body = clipMiddle(text, limit - overview.length - advice.length - 32, "", patch.truncated);
  return `${overview}${advice && `Too long to show whole; ${advice}.\n`}\n${body}`;
}

/** A patch for reading, not applying: names as `rename` gives them, with no prefixes, hashes or raw control codes. */
function readablePatch(patch: string, rename: (path: string) => string): string {
  const sections = patch.split(SECTION_START).map((section) => {
    if (!section.startsWith("diff --")) return visible(section);
    const lines = section.split("\n");
    const end = lines.findIndex((line) => !HEADER_LINE.test(line));
    const header = lines.splice(0, end === -1 ? lines.length : end);
    const body = lines.join("\n");
    const endsIn = (sign: string): boolean => lines.some((line) => line.startsWith(sign) && line.endsWith("\r"));
    // Line ends are only worth showing where they are what changed.
    const endsChanged = /\n-/.test(body) && /\n\+/.test(body) && endsIn("-") !== endsIn("+");
    return `${readableHeader(header, rename)}\n${visible(endsChanged ? body.replaceAll("\r", "^M") : body)}`;
  });
  return sections.join("");
}

function readableHeader([first = "", ...rest]: string[], rename: (path: string) => string): string {
  const field = (pattern: RegExp): string | undefined => rest.map((line) => pattern.exec(line)?.[1]).find(Boolean);
  const names = first.replace(/^diff --\w+ /, "");
  // Unless the file was renamed, "a/NAME b/NAME" has two halves of one length, whatever spaces it holds.
  const same = first.startsWith("diff --cc") ? unquote(names) : unquote(names.slice((names.length + 1) / 2)).slice(2);
  const side = (pattern: RegExp): string => {
    const moved = field(pattern);
    return printable(rename(moved === undefined ? same : unquote(moved)));
  };
  const before = field(/^(new) file /) ? "/dev/null" : side(/^(?:rename|copy) from (.*)/s);
  const after = field(/^(deleted) file /) ? "/dev/null" : side(/^(?:rename|copy) to (.*)/s);
  const modes = rest.filter((line) => /^(old mode|new mode|new file mode (?!100644))/.test(line));
  const binary = field(/^(Binary) /) ? ["Binary file changed"] : [];
  return visible([`--- ${before}`, `+++ ${after}`, ...modes, ...binary].join("\n"));
}
