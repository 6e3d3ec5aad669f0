/**
 * A file name for display. It is quoted as JSON if it has control characters, a leading quote, or a space at either
 * end.
 */
export function printable(name: string): string {
  return /[\x00-\x1f]|^[ "]| $/.test(name) ? JSON.stringify(name) : name;
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
