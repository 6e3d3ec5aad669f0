import { decodeText, fallBackTo, keywords, looksBinary, plainText, readBytes, type Workspace } from "@gaia/core";
import { shellWord } from "../prompts/listing.ts";
import type { NamedPath } from "../requests/named-paths.ts";
import { mayShow, type Task } from "../requests/task.ts";

const MAX_BYTES = 32 * 1024;
const MAX_LINE_LENGTH = 160;
const MAX_FIELDS = 14;
const ABOUT_TIME = /\d:\d|\b(when|time|hour|minute|day|date|before|after|between|since|first|last|[ap]m)s?\b/i;
const IP_ADDRESS = /^\d+(\.\d+){3}$/;
const ASKS_FOR_ADDRESS = /\b(which|what|top|distinct|unique|different) (\w+ )?(ips?|address(es)?|clients?)\b/i;
const SHORT_FILE_LENGTH = 240;

/** The start of a text file, or undefined if it is binary or unreadable. The caller must check that it may be read. */
export async function readStart(workspace: Workspace, path: string, bytes = MAX_BYTES): Promise<string | undefined> {
  const read = await readBytes(workspace, path, bytes).catch(fallBackTo(undefined));
  return read && !looksBinary(read.bytes) ? decodeText(read.bytes) : undefined;
}

export interface FilePreview {
  /** A line or two that describe the file to the model. It is empty if the file cannot be shown. */
  text: string;
  /** A value that occurs both in the request and in some of the file's rows. */
  value?: string | undefined;
  /** The number of the field that the request asks about, if the file's content makes that clear. */
  field?: number | undefined;
}

/** Describes a file's layout, with its fields numbered as awk does, since a small model cannot count them. */
export async function previewFile(
  task: Pick<Task, "turn" | "words" | "leftOut">,
  named: NamedPath,
): Promise<FilePreview> {
  const { name, path } = named;
  const text = mayShow(task, named) ? await readStart(task.turn.tools.workspace, path) : undefined;
  // Only the start of a long file was read, so its last line is incomplete and is dropped.
  const lines = plainText(text?.replace(text.length > MAX_BYTES / 4 ? /\n[^\n]*$/ : /$/, "") ?? "")
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "")
    .map((line) => line.slice(0, MAX_LINE_LENGTH));
  const [first] = lines;
  if (text === undefined || first === undefined) return { text: "" };
  const file = shellWord(name);
  const endings = text.includes("\r\n") ? " Its lines end in CRLF." : "";
  const words = task.words.replaceAll(name, "");

  const separator = separatorOf(lines);
  if (separator) {
    const rows = lines.slice(1).map((line) => line.split(separator));
    const { row, value } = mostRelevant(rows, words);
    const by = separator === "," ? "" : `, split by -F'${separator === "\t" ? "\\t" : separator}',`;
    const fields = first
      .split(separator)
      .slice(0, MAX_FIELDS)
      .map((field, index) => `$${index + 1}=${field}`);
    return { text: `${file}${by} has fields ${fields.join(" ")}\nA row: ${row.join(separator)}${endings}`, value };
  }
  if (text.length <= SHORT_FILE_LENGTH || /\.(json|ya?ml|ini|conf|toml|md|sh)$/.test(name)) {
    return { text: `${file} starts:\n${lines.join("\n").slice(0, SHORT_FILE_LENGTH)}${endings}` };
  }
  const rows = lines.map((line) => line.trim().split(/\s+/));
  const { row, value } = mostRelevant(rows, words);
  // A field that is the same in every line answers no question. It gets no number, so the model cannot pick it.
  const fields = row.slice(0, MAX_FIELDS).map((field, index) => {
    const varies = rows.some((other) => other[index] !== field);
    return varies ? `$${index + 1}=${describeField(field, words)}` : field;
  });
  const addresses = row.flatMap((field, index) => (IP_ADDRESS.test(field) ? index + 1 : []));
  const field = ASKS_FOR_ADDRESS.test(words) && addresses.length === 1 ? addresses[0] : undefined;
  return { text: `A line of ${file}, with its fields: ${fields.join(" ")}${endings}`, value, field };
}

/** Replaces an IP address or a time with a label, which tells the model more than the value does. */
function describeField(field: string, request: string): string {
  if (IP_ADDRESS.test(field)) return "<IP address>";
  return /\d\d:\d\d/.test(field) && !ABOUT_TIME.test(request) ? "<time>" : field;
}

/** The field separator of a table: a character that each of the first lines holds equally often. */
function separatorOf(lines: readonly string[]): string | undefined {
  const [first = ""] = lines;
  if (lines.length < 2 || /^\s*[{[]/.test(first)) return undefined;
  return [",", "\t", ";", "|", ":"].find((mark) => {
    const counts = new Set(lines.slice(0, 5).map((line) => line.replace(/"[^"]*"/g, "").split(mark).length));
    return counts.size === 1 && !counts.has(1) && (mark !== ":" || !/\d:\d\d|: /.test(first));
  });
}

/** Picks the first row with a value that the request mentions and that some rows lack, or else the first row. */
function mostRelevant(rows: readonly string[][], request: string): { row: readonly string[]; value?: string } {
  const asked = keywords(request);
  const isAsked = (field: string): boolean => {
    const words = /^[\w .-]+$/.test(field) ? [...keywords(field)] : [];
    return words.length > 0 && words.every((word) => asked.has(word));
  };
  for (const row of rows) {
    const value = row.find((field) => isAsked(field) && rows.some((other) => !other.includes(field)));
    if (value !== undefined) return { row, value };
  }
  return { row: rows[0] ?? [] };
}
