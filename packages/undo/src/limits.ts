/** The limits on what is saved. They apply separately to the scan of the folder and to the paths that a call names. */
export interface CheckpointLimits {
  /** Files, links and folders; a folder that is passed over counts as one. */
  files: number;
  /** Their sizes together. */
  bytes: number;
  /** A larger file is passed over, and named. */
  fileBytes: number;
  /** The time that one scan may take. */
  timeMs: number;
  /** How many turns can be undone. */
  turns: number;
}

export const MIB: number = 1024 * 1024;

export const DEFAULT_LIMITS: CheckpointLimits = {
  files: 50_000,
  bytes: 512 * MIB,
  fileBytes: 32 * MIB,
  timeMs: 10_000,
  turns: 50,
};

/** How much of what git would ignore a scan takes: `.env` and `config/`, but not `node_modules/`. */
export const IGNORED_LIMITS: Readonly<Record<"fileBytes" | "bytes" | "folderFiles" | "files", number>> = {
  fileBytes: MIB,
  bytes: 32 * MIB,
  folderFiles: 500,
  files: 2000,
};

/** A folder exceeds a limit. The message is worded to follow "because". */
export class OverLimit extends Error {
  readonly limit: "files" | "bytes" | "timeMs" | "disk";

  constructor(limit: OverLimit["limit"], limits: CheckpointLimits) {
    const causes = {
      files: `this folder holds more than ${limits.files} files that are not ignored`,
      bytes: `this folder holds more than ${Math.round(limits.bytes / MIB)} MiB that is not ignored`,
      timeMs: `copying this folder takes more than ${limits.timeMs / 1000} s`,
      disk: "the disk is nearly full",
    };
    super(causes[limit]);
    this.limit = limit;
  }
}
