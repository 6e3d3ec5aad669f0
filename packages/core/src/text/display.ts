/** A name as it is, unless it could pass for more than one line or lose its ends: then as a JSON string. */
export function printable(name: string): string {
  return /[\x00-\x1f]|^[ "]| $/.test(name) ? JSON.stringify(name) : name;
}

/** "1 file", "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
