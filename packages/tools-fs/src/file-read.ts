import {
  counted,
  defineTool,
  planRead,
  startOf,
  type Tool,
  type ToolContext,
  type ToolResult,
  toolFailure,
} from "@gaia/core";
import * as z from "zod";
import { type Location, locateReal } from "./locate.ts";
import { cannotOpen, PATH_ALIASES, pathParameter } from "./paths.ts";
import { type Excerpt, readLines } from "./read-lines.ts";
import { ALL_LINES, type LineRange, NO_LINES, recordSeen } from "./read-record.ts";
import { shortHash } from "./snapshot.ts";
import { shellWord, shownPath, visible } from "./text/display.ts";
import { occurrences } from "./text/lines.ts";
import { BOM, UNDECODED } from "./text/text-file.ts";

export function fileRead(): Tool {
  return defineTool({
    name: "file_read",
    kind: "read",
    description:
      "Read a text file, or a range of its lines, up to 32 KiB a call. The file's hash is remembered, so that a " +
      "later file_write or file_edit is refused if the file has changed since.",
    brief: "Read a text file, or some of its lines.",
    policy: "allow",
    input: z.object({
      path: pathParameter(),
      start_line: z.int().min(0).optional().describe("The first line, counted from 1."),
      end_line: z.int().optional().describe("The last line, inclusive. Absent, 0 or less reads to the end."),
    }),
    output: () =>
      z.object({
        content: z.string().describe("The lines without the last newline; when truncated, a marker line follows."),
        lines: z.int().optional().describe("In the whole file. Absent above 512 MiB."),
        path: z.string(),
        truncated: z.boolean(),
        content_hash: z
          .string()
          .optional()
          .describe("12 hex digits of the whole file's SHA-256. Absent above 512 MiB."),
        next_start_line: z.int().optional().describe("Where to go on when truncated."),
        not_utf8: z.literal(true).optional().describe("U+FFFD in content stands for bytes that are not UTF-8."),
      }),
    otherNames: ["cat", "view", "view_file", "open_file"],
    aliases: {
      ...PATH_ALIASES,
      ...Object.fromEntries(["start", "offset", "from", "line_start"].map((name) => [name, "start_line"])),
      ...Object.fromEntries(["end", "to", "line_end"].map((name) => [name, "end_line"])),
    },

    async plan({ path, start_line, end_line = 0 }, context) {
      const first = start_line || 1;
      const last = end_line > 0 ? end_line : Infinity;
      if (last < first) {
        return toolFailure(`end_line ${last} is before start_line ${first}. Both are line numbers.`, { path });
      }
      const location = await locateReal(context, path);
      return planRead(context, [location.absolute], async () => {
        try {
          return present({ ...(await readLines(context, location.real, first, last)), ...location, first }, context);
        } catch (error) {
          return cannotOpen(context, "read", location, error);
        }
      });
    },
  });
}

interface FileExcerpt extends Excerpt, Location {
  real: string;
  first: number;
}

/** The part of an excerpt that fits a size limit. */
interface Page {
  body: string;
  /** Which lines these are, and how to get the rest. Empty for a whole file. */
  note: string;
  next?: number;
  /** The lines that `body` holds whole. */
  shown: LineRange;
}

function present(reading: FileExcerpt, { textLimitFor, state }: ToolContext): ToolResult {
  const { path, real, whole, cut, size } = reading;
  const record = (shown: LineRange): void => {
    if (whole) recordSeen(state, real, whole, shown);
    else state.seen.delete(real);
  };
  if (reading.binary) {
    // A binary file is recorded as seen too, because a read is the only way to clear a refusal for being stale.
    record(ALL_LINES);
    const advice = "Look at it with a command such as file or od.";
    return toolFailure(`${shownPath(path)} holds binary data (${size} bytes), not text. ${advice}`, { path });
  }
  const wire = pageOf(reading, Infinity);
  const remarks = remarksOn(reading);
  const render = ({ body, note }: Page): string =>
    [visible(body).replace(/\n$/, ""), note, ...remarks].filter(Boolean).join("\n");
  const textLimit = textLimitFor((room) => render(pageOf(reading, room)));
  let page = wire;
  // The length of the note depends on the page, so the page is shrunk until both fit.
  for (let room = textLimit; render(page).length > textLimit && room > 0; room -= render(page).length - textLimit) {
    page = pageOf(reading, room);
  }
  record(page.shown);
  const content = (reading.hasBom && reading.first === 1 ? BOM : "") + wire.body.replace(/\n$/, "");
  return {
    ok: true,
    data: {
      content: cut ? `${content}\n${wire.note}` : content,
      path,
      truncated: cut,
      ...(whole && { lines: whole.lines, content_hash: shortHash(whole) }),
      ...(wire.next !== undefined && { next_start_line: wire.next }),
      ...(!reading.valid && { not_utf8: true }),
    },
    text: render(page) || "[The file is blank.]",
    summary: whole ? counted(whole.lines, "line") : counted(size, "byte"),
  };
}

/** What the model cannot see in the text itself. */
function remarksOn({ text, encoding, hasBom, valid, lookAlike }: FileExcerpt): string[] {
  const remarks = [
    text.includes("\r\n") && "Lines end in CRLF: give file_edit a single line as old_string.",
    encoding === "UTF-8" ? hasBom && "The file starts with a byte order mark (BOM)." : `Encoding: ${encoding}.`,
    !valid &&
      `Not valid UTF-8, perhaps Latin-1: ${UNDECODED} stands for bytes that iconv or od can show. Edits keep them.`,
    lookAlike,
  ];
  return remarks.filter(Boolean).map((remark) => `[${remark}]`);
}

function pageOf(reading: FileExcerpt, room: number): Page {
  const { text, first, whole } = reading;
  const total = whole?.lines ?? Infinity;
  const extent = whole ? `${total}` : `a file of ${reading.size} bytes`;
  if (text === "") {
    const past = `[start_line ${first} is past the end: the file has ${counted(total, "line")}.]`;
    return { body: "", note: total === 0 ? "[The file is empty.]" : past, shown: NO_LINES };
  }
  const fitting = startOf(text, room);
  const cut = reading.cut || fitting.length < text.length;
  const body = cut ? fitting.slice(0, fitting.lastIndexOf("\n") + 1) || fitting : text;
  const last = first + occurrences(body.slice(0, -1), "\n");
  const next = cut && last < total ? last + 1 : undefined;
  const onward = next === undefined ? "" : ` Continue with start_line=${next}.`;
  if (cut && !body.endsWith("\n")) {
    const note = `[Line ${first} of ${extent} is cut. More of it: ${restOf(reading, body)}${onward}]`;
    return { body, next, note, shown: NO_LINES };
  }
  const note = first === 1 && last === total ? "" : `[Lines ${first}-${last} of ${extent}.${onward}]`;
  return { body, next, note, shown: [first, last] };
}

/** A command that prints what follows `shown` in an overlong line. */
function restOf({ real, first, encoding, hasBom, valid }: FileExcerpt, shown: string): string {
  const passed = (hasBom && first === 1 ? BOM : "") + (valid ? shown : shown.replaceAll(UNDECODED, "?"));
  const offset = Buffer.byteLength(passed) + 1;
  const source = encoding.startsWith("UTF-16")
    ? `iconv -f ${encoding} -t UTF-8 ${shellWord(real)} | tail -n +${first}`
    : `tail -n +${first} ${shellWord(real)}`;
  return `\`${source} | tail -c +${offset} | head -c 4000\`.`;
}
