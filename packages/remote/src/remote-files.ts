import { posix } from "node:path";
import {
  type Attributes,
  type DirEntry,
  type EntryKind,
  errorCode,
  type FileOperation,
  type FileStat,
  fileError,
  type Inspection,
  pathFromBytes,
  type RestorableFiles,
  TaskQueue,
  type WriteOptions,
} from "@gaia/core";
import type { Connection } from "./connection.ts";
import { type Argument, commandLine, verbatim } from "./helper/bash.ts";
import { RemoteError } from "./remote-error.ts";
import { ask, errorFrom, parseStat, split, stream } from "./requests.ts";

/** Each request is a few processes on the target. */
const MAX_REQUESTS = 48;
const FIRST_PIECE_BYTES = 256 * 1024;
const BATCH_BYTES = 8 * 1024 * 1024;
/** Keeps a command's arguments well within what any Linux allows. */
const BATCH_PATH_BYTES = 48 * 1024;
/** The helper holds what it writes in memory, several times over. */
const MAX_WRITE_BYTES = 128 * 1024 * 1024;
const ENTRY_KINDS: Readonly<Record<string, EntryKind>> = { f: "file", d: "directory", l: "symlink", o: "other" };
const MISSING = ["ENOENT", "ENOTDIR"];

/** A target's files, through whichever connection is current. */
export class RemoteFiles implements RestorableFiles {
  readonly #connect: () => Promise<Connection>;
  readonly #requests = new TaskQueue(MAX_REQUESTS);

  constructor(connect: () => Promise<Connection>) {
    this.#connect = connect;
  }

  async stat(path: string, { followLinks = true }: { followLinks?: boolean } = {}): Promise<FileStat | undefined> {
    try {
      const [record = ""] = await this.#ask(["describe", ...(followLinks ? ["-L"] : []), absolute(path)], path);
      return parseStat(record).stat;
    } catch (error) {
      if (MISSING.includes(errorCode(error) ?? "")) return undefined;
      throw error;
    }
  }

  async realPath(path: string): Promise<string> {
    const [record = ""] = await this.#ask(["real_path", absolute(path)], path);
    return record.slice(1);
  }

  async list(path: string): Promise<DirEntry[]> {
    const [entries = []] = await this.listMany([path]);
    if (entries instanceof Error) throw entries;
    return entries;
  }

  /** In pieces that grow, since most callers want only the start. */
  async *read(path: string): AsyncIterable<Uint8Array> {
    let inode: number | undefined;
    for (let offset = 0, size = FIRST_PIECE_BYTES; ; offset += size, size = Math.min(size * 4, BATCH_BYTES)) {
      const [record, rest] = await this.#parts(["piece", absolute(path), offset, size], path, 1);
      const { stat } = parseStat(pathFromBytes(record as Buffer));
      inode ??= stat.inode;
      if (stat.inode !== inode) throw fileError("ECHANGED", path);
      const bytes = (rest as Buffer).subarray(1);
      if (bytes.length > 0) yield bytes;
      if (bytes.length < size) return;
    }
  }

  async write(path: string, content: Uint8Array, options: WriteOptions = {}): Promise<void> {
    const { expect, expectPath = "", executable } = options;
    if (content.length > MAX_WRITE_BYTES) throw fileError("EFBIG", path);
    const expected = expect === null ? "none" : (expect ?? "any");
    await this.#ask(["write", absolute(path), content, content.length, expected, executable ? 1 : 0, expectPath], path);
  }

  async inspect(path: string, maxBytes: number): Promise<Inspection> {
    const parts = await this.#parts(["inspect", absolute(path), maxBytes], path, 3);
    const [real = "", record = ""] = parts.slice(0, 2).map((part) => pathFromBytes(part.subarray(1)));
    const bytes = parts[3]?.subarray(1);
    const stat = record === "" ? undefined : parseStat(record).stat;
    return { realPath: real, stat, ...(bytes && bytes.length <= maxBytes && { bytes }) };
  }

  async statMany(paths: readonly string[]): Promise<(FileStat | undefined | Error)[]> {
    if (paths.length === 0) return [];
    const found = new Map<string, FileStat | Error>();
    for (const record of await this.#ask(["stat_many", ...paths.map(absolute)], "/")) {
      if (record.startsWith("s")) {
        const { path, stat } = parseStat(record);
        found.set(path, stat);
        continue;
      }
      const [, code = "", path = ""] = /^e(\w+) (.*)$/s.exec(record) ?? [];
      if (!MISSING.includes(code)) found.set(path, fileError(code, path));
    }
    return paths.map((path) => found.get(path));
  }

  async listMany(folders: readonly string[], options: { stats?: boolean } = {}): Promise<(DirEntry[] | Error)[]> {
    if (folders.length === 0) return [];
    const lists: (DirEntry[] | Error)[] = [];
    const stats = new Map<string, FileStat>();
    for (const record of await this.#ask(["list_many", options.stats ? 1 : 0, ...folders.map(absolute)], "/")) {
      const [letter, text, last] = [record.charAt(0), record.slice(1), lists.length - 1];
      const kind = ENTRY_KINDS[letter];
      if (kind) (lists[last] as DirEntry[]).push({ name: text, kind });
      else if (letter === "F") lists.push([]);
      else if (letter === "e") lists[last] = fileError(text, folders[last] as string);
      else {
        const { path, stat } = parseStat(record);
        stats.set(path, stat);
      }
    }
    if (!options.stats) return lists;
    return lists.map((entries, index) => {
      if (entries instanceof Error) return entries;
      const folder = (folders[index] as string).replace(/\/$/, "");
      return entries.flatMap(({ name }) => {
        const stat = stats.get(`${folder}/${name}`);
        return stat ? { name, kind: stat.kind, stat } : [];
      });
    });
  }

  async *readMany(paths: readonly string[], maxBytes: number): AsyncIterable<Uint8Array | Error> {
    const stats = await this.statMany(paths);
    const items = paths.map((path, index) => ({ path, stat: stats[index] }));
    const sizeOf = ({ stat }: ToRead): number => (isSmallFile(stat, maxBytes) ? stat.size : 0);
    for (const batch of inBatches(items, sizeOf, ({ path }) => path.length + 64)) {
      const files = batch.filter(({ stat }) => isSmallFile(stat, maxBytes));
      const contents = await this.#readTogether(files, maxBytes);
      const reads = batch.map((item) => contents.get(item) ?? this.#readAlone(item, maxBytes));
      for (const [index, read] of (await Promise.all(reads)).entries()) {
        const { path, stat } = batch[index] as ToRead;
        const grown = !(read instanceof Error) && isSmallFile(stat, maxBytes) && read.length > maxBytes;
        yield grown ? fileError("EFBIG", path) : read;
      }
    }
  }

  async apply(groups: readonly (readonly FileOperation[])[]): Promise<(Error | undefined)[]> {
    const scripts = groups.map((group) => ({
      path: group[0]?.path ?? "/",
      script: group.map((operation) => commandLine(commandFor(operation))).join(" && ") || ":",
    }));
    const results: (Error | undefined)[] = [];
    for (const batch of inBatches(scripts, ({ script }) => script.length)) {
      const records = await this.#ask(["apply", ...batch.map(({ script }) => verbatim(script))], "/");
      for (const [index, { path }] of batch.entries()) {
        const record = records[index] ?? "";
        results.push(record.endsWith(" ok") ? undefined : errorFrom(record, path));
      }
    }
    return results;
  }

  /**
   * Reads several files in one request. Returns an empty map if any fails, since one program reads them all and cannot
   * say which.
   */
  async #readTogether(files: readonly ToRead[], maxBytes: number): Promise<Map<ToRead, Buffer>> {
    if (files.length < 2) return new Map();
    const words = ["contents", Math.max(maxBytes + 1, 64), ...files.map(({ path }) => path)];
    const parts = await this.#parts(words, "/").catch(unlessDropped);
    if (parts instanceof Error || parts.length !== files.length + 1) return new Map();
    return new Map(files.map((file, index) => [file, parts[index] as Buffer]));
  }

  async #readAlone({ path, stat }: ToRead, maxBytes: number): Promise<Buffer | Error> {
    if (stat === undefined) return fileError("ENOENT", path);
    if (stat instanceof Error) return stat;
    if (stat.kind === "file" && stat.size > maxBytes) return fileError("EFBIG", path);
    return this.#parts(["content", maxBytes + 1, path], path, 0).then(([bytes]) => bytes as Buffer, unlessDropped);
  }

  #ask(words: readonly Argument[], path: string): Promise<string[]> {
    return this.#requests.add(async () => ask(await this.#connect(), words, path));
  }

  #parts(words: readonly Argument[], path: string, cuts?: number): Promise<Buffer[]> {
    return this.#requests.add(async () => {
      const connection = await this.#connect();
      return split(await stream(connection, words, path), connection.secrets.separator, cuts);
    });
  }
}

interface ToRead {
  path: string;
  stat: FileStat | Error | undefined;
}

function isSmallFile(stat: ToRead["stat"], maxBytes: number): stat is FileStat {
  return stat !== undefined && !(stat instanceof Error) && stat.kind === "file" && stat.size <= maxBytes;
}

/** Returns a file's error as a value, but throws if the connection has failed. */
function unlessDropped(error: Error): Error {
  if (error instanceof RemoteError || error.name === "AbortError") throw error;
  return error;
}

function* inBatches<Item>(
  items: readonly Item[],
  bytesOf: (item: Item) => number,
  pathBytesOf: (item: Item) => number = () => 0,
): Iterable<Item[]> {
  let [batch, bytes, pathBytes]: [Item[], number, number] = [[], 0, 0];
  for (const item of items) {
    batch.push(item);
    bytes += bytesOf(item);
    pathBytes += pathBytesOf(item);
    if (bytes < BATCH_BYTES && pathBytes < BATCH_PATH_BYTES) continue;
    yield batch;
    [batch, bytes, pathBytes] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}

function commandFor(operation: FileOperation): Argument[] {
  const start = [`op_${operation.op}`, absolute(operation.path)];
  switch (operation.op) {
    case "create":
      return [...start, operation.content, ...attributeWords(operation.attributes)];
    case "overwrite":
      return [...start, operation.content, operation.content.length];
    case "symlink":
      return [...start, operation.target, ...attributeWords(operation.attributes)];
    case "rename":
      return [...start, absolute(operation.to)];
    case "remove":
      return start;
    default:
      return [...start, ...attributeWords(operation.attributes)];
  }
}

/** As chmod, chown and touch take them, each empty if it is to stay. */
function attributeWords({ mode, uid, gid, mtimeMs }: Attributes = {}): string[] {
  const owner = `${uid ?? ""}${gid === undefined ? "" : `:${gid}`}`;
  return [mode?.toString(8) ?? "", owner, mtimeMs === undefined ? "" : (mtimeMs / 1000).toFixed(6)];
}

function absolute(path: string): string {
  if (!posix.isAbsolute(path)) throw new Error(`${path} is not an absolute path.`);
  return path;
}
