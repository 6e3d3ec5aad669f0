import { posix } from "node:path";
import type { DirEntry, EntryKind } from "@gaia/core";
import type { FileQueries } from "../git-bash-files.ts";

const MAX_TEXT_BYTES = 64 * 1024;
const MISSING = /^(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG)$/;

/** Cached answers by path, and the paths that were looked up before they had one. */
class Answers<Value> {
  readonly #known = new Map<string, Value>();
  readonly wanted = new Set<string>();

  get(path: string, guess: Value): Value {
    if (this.#known.has(path)) return this.#known.get(path) as Value;
    this.wanted.add(path);
    return guess;
  }

  async fetch(ask: (paths: string[]) => Promise<Value[]>): Promise<void> {
    const paths = [...this.wanted];
    this.wanted.clear();
    const values = paths.length > 0 ? await ask(paths) : [];
    for (const [index, path] of paths.entries()) this.#known.set(path, values[index] as Value);
  }
}

/**
 * The files as they are before a command. What is not yet known is guessed and noted, and `fetch` then asks for all of
 * it at once. An analysis that is repeated until it guesses nothing costs one round trip for each repeat.
 */
export class FileCache {
  readonly #files: FileQueries;
  readonly #kinds = new Answers<EntryKind | undefined>();
  readonly #realPaths = new Answers<string>();
  readonly #listings = new Answers<DirEntry[] | undefined>();
  readonly #texts = new Answers<string | undefined>();
  readonly #listedKinds = new Map<string, EntryKind>();

  constructor(files: FileQueries) {
    this.#files = files;
  }

  get guessed(): boolean {
    return [this.#kinds, this.#realPaths, this.#listings, this.#texts].some(({ wanted }) => wanted.size > 0);
  }

  /** A link at the end of the path is not followed. */
  kind(path: string): EntryKind | undefined {
    return this.#listedKinds.get(path) ?? this.#kinds.get(path, undefined);
  }

  realPath(path: string): string {
    return this.#realPaths.get(path, posix.resolve(path));
  }

  /** Empty where there is no folder, and undefined for one that cannot be read. */
  list(folder: string): DirEntry[] | undefined {
    return this.#listings.get(folder, []);
  }

  /** Undefined unless it is a small text file. */
  text(path: string): string | undefined {
    return this.#texts.get(path, undefined);
  }

  async fetch(): Promise<void> {
    const files = this.#files;
    const realPath = (path: string): Promise<string> =>
      files.realPath(path).catch((error) => orFileError(error, posix.resolve(path)));
    await Promise.all([
      this.#kinds.fetch(async (paths) =>
        (await files.statMany(paths)).map((stat) =>
          stat instanceof Error ? orFileError(stat, undefined) : stat?.kind,
        ),
      ),
      this.#realPaths.fetch((paths) => Promise.all(paths.map(realPath))),
      this.#listings.fetch((folders) => this.#list(folders)),
      this.#texts.fetch((paths) => Promise.all(paths.map((path) => this.#read(path)))),
    ]);
  }

  async #list(folders: string[]): Promise<(DirEntry[] | undefined)[]> {
    return (await this.#files.listMany(folders)).map((entries, index) => {
      if (entries instanceof Error) return orFileError(entries, MISSING.test(codeOf(entries)) ? [] : undefined);
      for (const { name, kind } of entries) this.#listedKinds.set(posix.join(folders[index] ?? "", name), kind);
      return entries;
    });
  }

  async #read(path: string): Promise<string | undefined> {
    const found = await this.#files.inspect(path, MAX_TEXT_BYTES).catch((error) => orFileError(error, undefined));
    const text = found?.bytes && Buffer.from(found.bytes).toString();
    return text === undefined || /[\0\uFFFD]/.test(text) ? undefined : text;
  }
}

function codeOf(error: unknown): string {
  return String((error as NodeJS.ErrnoException).code);
}

/** Returns `value` for an ordinary file error, and rethrows any other: a lost connection is not a missing file. */
function orFileError<Value>(error: unknown, value: Value): Value {
  if (MISSING.test(codeOf(error)) || /^E(ACCES|PERM|INVAL|IO|ISDIR|NOTFILE|STALE)$/.test(codeOf(error))) return value;
  throw error;
}
