const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;

/** File text for a reader: LF line ends, no BOM, and a picture (␛) for each control code. */
export function visible(text: string): string {
  return text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .replace(CONTROL, (code) => (code < " " ? String.fromCharCode(0x2400 + code.charCodeAt(0)) : "\uFFFD"));
}

/** A path on one line: as it is, or as a JSON string if it holds a control code. */
export function shownPath(path: string): string {
  return /[\x00-\x1f]/.test(path) ? JSON.stringify(path) : path;
}

/** A path as one word of a command that a message suggests. */
export function shellWord(path: string): string {
  return /^\/[\w./-]*$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** At most `limit` UTF-16 units from the start of a text, never half a character. */
export function startOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(0, limit).replace(/[\ud800-\udbff]$/, "");
}

/** "1 line", "2 lines". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
