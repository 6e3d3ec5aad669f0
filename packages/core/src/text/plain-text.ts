/** CSI sequences; OSC, DCS and other strings up to their end on the same line; and two-byte escapes. */
const ESCAPE_SEQUENCE =
  /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]{0,4096}(?:\x07|\x1b\\)|\x1b[ -/]{0,4}[0-~]/g;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** What a terminal would leave on the screen: no escape codes or controls, and only the last state of a redrawn line. */
export function plainText(text: string): string {
  const bare = text.replace(ESCAPE_SEQUENCE, "");
  const settled = bare.includes("\r") ? bare.split("\n").map(lastDrawing).join("\n") : bare;
  return settled
    .replace(/[^\x08\n]\x08/gu, "")
    .replaceAll("\0", "\n")
    .replace(CONTROL, "");
}

function lastDrawing(line: string): string {
  return line.split("\r").findLast((drawing) => drawing.trim() !== "") ?? "";
}

/** At most `limit` UTF-16 units from the start of a text, never half a character. */
export function startOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
}

/** At most `limit` UTF-16 units from the end of a text, never half a character. */
export function endOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(text.length - limit).replace(/^[\udc00-\udfff]/, "");
}

/**
 * Keeps the start and end of a text within about `limit` characters, cutting at line ends where it can. With
 * `cutBefore` the text was already clipped once, so the marker gives no count, which would be too low.
 */
export function clipMiddle(text: string, limit: number, advice = "", cutBefore = false): string {
  if (text.length <= limit) return text;
  const half = Math.max(0, Math.floor((limit - advice.length - 48) / 2));
  let head = startOf(text, half);
  let tail = endOf(text, half);
  if (head.lastIndexOf("\n") > half / 2) head = head.slice(0, head.lastIndexOf("\n"));
  if (tail.includes("\n") && tail.indexOf("\n") < half / 2) tail = tail.slice(tail.indexOf("\n") + 1);
  const omitted = text.length - head.length - tail.length;
  return `${head}\n[... ${cutBefore ? "more" : `${omitted} characters`} left out${advice && `; ${advice}`} ...]\n${tail}`;
}
