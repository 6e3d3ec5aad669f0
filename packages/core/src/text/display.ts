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

/** The size of a download or of a disk's free space: "12.5 MB", "2.50 GB". */
export function describeDiskSize(bytes: number): string {
  return bytes < 1e8 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** A text as one word of a POSIX shell, in which nothing is expanded. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
