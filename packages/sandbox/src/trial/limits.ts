const MIB = 1024 * 1024;

/** What one trial may use. */
export const LIMITS: Readonly<
  Record<"fileBytes" | "scratchBytes" | "writtenBytes" | "files" | "processes" | "memoryBytes", number>
> = {
  fileBytes: 256 * MIB,
  /** For each of the temporary folders and the empty home. */
  scratchBytes: 256 * MIB,
  /** In the working folder. */
  writtenBytes: 512 * MIB,
  files: 50_000,
  processes: 256,
  memoryBytes: 2048 * MIB,
};

/** A limit as it is named in a message. */
export function inMebibytes(size: number): string {
  return `${size / MIB} MiB`;
}
