/** Control codes in caret notation, so that a file's content can neither hide itself nor drive a terminal. */
export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(/[\x00-\x08\x0b-\x1f\x7f]/g, (code) => `^${String.fromCharCode(code.charCodeAt(0) ^ 64)}`)
    .replace(/[\x80-\x9f]/g, "\ufffd");
}

/** A name as it is, unless it could pass for more than one line or lose its ends: then as a JSON string. */
export function printable(name: string): string {
  return /[\x00-\x1f]|^[ "]| $/.test(name) ? JSON.stringify(name) : name;
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
