export type EntryKind = "file" | "directory" | "symlink" | "other";

/** What is known about a path. Times are by the clock of the machine that it is on. */
export interface FileStat {
  kind: EntryKind;
  size: number;
  /** Permission bits only. */
  mode: number;
  mtimeMs: number;
  /** When the content, name, mode or owner last changed. Unlike `mtimeMs`, no program can set it. */
  ctimeMs: number;
  /** When the file was made, where that is known. A move within a file system keeps it. */
  birthtimeMs?: number;
  uid: number;
  gid: number;
  inode: number;
  device: number;
  /** How many names the file has. */
  links: number;
}

/** One name in a folder. Links are reported as links. */
export interface DirEntry {
  name: string;
  kind: EntryKind;
  /** Only from `listMany` with `stats`. */
  stat?: FileStat;
}

/** All that a tool wants to know before it reads or changes a file. */
export interface Inspection {
  /** As from `realPath`. */
  realPath: string;
  /** Of the file that links lead to. Undefined when nothing is there. */
  stat: FileStat | undefined;
  /** The whole content of a regular file that can be read and is within the limit. */
  bytes?: Uint8Array;
}

export interface WriteOptions {
  /** The SHA-256 in hex that the file must still have, or null if there must be none. Otherwise: `ECHANGED`. */
  expect?: string | null;
  /** The real path that the path must still lead to. Otherwise: `ECHANGED`. */
  expectPath?: string;
  /** A new file is made executable, as far as the umask allows. */
  executable?: boolean;
}

/**
 * The mode, owner and time that a path is to have. If the owner may not be set, it is skipped, and so are the set-id
 * bits.
 */
export type Attributes = Partial<Pick<FileStat, "mode" | "uid" | "gid" | "mtimeMs">>;

/** One step of `apply`. None follows a link at the end of its path, and none makes missing parents. */
export type FileOperation =
  /** Makes a new file, private until it has its attributes. `EEXIST` if anything is there. */
  | { op: "create"; path: string; content: Uint8Array; attributes?: Attributes }
  /** Changes a regular file's content in place, for all of its names. */
  | { op: "overwrite"; path: string; content: Uint8Array }
  | { op: "mkdir"; path: string; attributes?: Attributes }
  | { op: "symlink"; path: string; target: string; attributes?: Attributes }
  /** Replaces what is at `to` in one step. `EISDIR` if that is a folder. */
  | { op: "rename"; path: string; to: string }
  /** Removes a file, a link or an empty folder. */
  | { op: "remove"; path: string }
  | { op: "attributes"; path: string; attributes: Attributes };

/**
 * A machine's files. Paths are absolute, and failures are errors with Node's `code` (`ENOENT`, `EACCES`). A byte of a
 * name that is not UTF-8 is the lone surrogate U+DC00 plus that byte: see `pathToBytes`.
 *
 * On another machine each call is a round trip. Calls that are made together share one, and so does a batch.
 */
export interface Files {
  /** Describes a path, following links unless told otherwise. Undefined when nothing is there. */
  stat(path: string, options?: { followLinks?: boolean }): Promise<FileStat | undefined>;
  /** The path that a write would land on: every link resolved, whether or not its end exists yet. */
  realPath(path: string): Promise<string>;
  list(path: string): Promise<DirEntry[]>;
  /** Streams a regular file. Anything else is refused at once, with the code `EISDIR` or `ENOTFILE`. */
  read(path: string): AsyncIterable<Uint8Array>;
  /** Creates or replaces a regular file, making its parents. Mode and links stay; a failure leaves the old bytes. */
  write(path: string, content: Uint8Array, options?: WriteOptions): Promise<void>;
  /** `realPath`, `stat` and a read of up to `maxBytes`, in one. */
  inspect(path: string, maxBytes: number): Promise<Inspection>;
  /** Describes each path without following a link at its end. Undefined when nothing is there. */
  statMany(paths: readonly string[]): Promise<(FileStat | undefined | Error)[]>;
  /** Lists each folder. With `stats`, each entry is described as by `statMany`. */
  listMany(folders: readonly string[], options?: { stats?: boolean }): Promise<(DirEntry[] | Error)[]>;
  /** Yields, in order, each file's content or each link's target. A file beyond `maxBytes` gives `EFBIG`. */
  readMany(paths: readonly string[], maxBytes: number): AsyncIterable<Uint8Array | Error>;
}

/** Files that can be put back exactly as they were. */
export interface RestorableFiles extends Files {
  /**
   * Carries out the operations of each group in order. A failure stops only its own group. Returns each group's error,
   * if any.
   */
  apply(groups: readonly (readonly FileOperation[])[]): Promise<(Error | undefined)[]>;
}
