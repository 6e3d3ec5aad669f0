import { constants } from "node:fs";
import { lstat, open, readdir, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode, notRegularFile } from "./file-errors.ts";
import type { DirEntry, FileOperation, FileStat, Inspection, RestorableFiles, WriteOptions } from "./files.ts";
import type { NetworkShares } from "./host/windows-shares.ts";
import { all, carryOut, each, fileStat, kindOf, listFolder, readEntry, statEntry } from "./host-batches.ts";
import { checkExpected, inspectFile } from "./inspect-file.ts";
import { onDisk, pathFromBytes } from "./path-bytes.ts";
import { replaceFile } from "./replace-file.ts";

const READ_CHUNK_BYTES = 256 * 1024;

/** This machine's files. */
export abstract class HostFiles implements RestorableFiles {
  /** Only Windows has them. */
  protected shares: NetworkShares | undefined;

  async stat(path: string, { followLinks = true }: { followLinks?: boolean } = {}): Promise<FileStat | undefined> {
    try {
      return fileStat(await (followLinks ? stat : lstat)(onDisk(this.#checked(path))));
    } catch (error) {
      if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
      throw error;
    }
  }

  async realPath(path: string): Promise<string> {
    try {
      const real = pathFromBytes(await realpath(onDisk(this.#checked(path)), "buffer"));
      this.shares?.allow(real);
      return real;
    } catch (error) {
      if (errorCode(error) !== "ENOENT" || dirname(path) === path) throw error;
    }
    const parent = await this.realPath(dirname(path));
    const end = join(parent, basename(path));
    const danglingTarget = await readlink(onDisk(end), "buffer").then(pathFromBytes, () => undefined);
    if (danglingTarget === undefined) return end;
    const target = resolve(parent, danglingTarget);
    return target === end ? end : this.realPath(target);
  }

  async list(path: string): Promise<DirEntry[]> {
    const entries = await readdir(onDisk(this.#checked(path)), { withFileTypes: true });
    if (entries.some(({ name }) => name.includes("\ufffd"))) return listFolder(path, false);
    return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  }

  async *read(path: string): AsyncIterable<Uint8Array> {
    // Merely opening a FIFO or a device has effects, so look first; O_NONBLOCK covers a swap in between.
    const before = await stat(onDisk(this.#checked(path)));
    if (!before.isFile()) throw notRegularFile(path, before);
    const file = await open(onDisk(path), constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      // Files under /proc claim to be empty, so the size only chooses the buffer.
      const chunkBytes = Math.min(Math.max(before.size + 1, 4096), READ_CHUNK_BYTES);
      for (;;) {
        const buffer = Buffer.allocUnsafe(chunkBytes);
        const { bytesRead } = await file.read(buffer, 0, chunkBytes, null);
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await file.close();
    }
  }

  async write(path: string, content: Uint8Array, options: WriteOptions = {}): Promise<void> {
    const real = await this.realPath(path);
    await checkExpected(this, real, options);
    await replaceFile(real, content, () => this.findCp(), options.executable ? 0o777 : 0o666);
  }

  inspect(path: string, maxBytes: number): Promise<Inspection> {
    return inspectFile(this, path, maxBytes);
  }

  statMany(paths: readonly string[]): Promise<(FileStat | undefined | Error)[]> {
    return all(each(paths, (path) => statEntry(this.#checked(path))));
  }

  listMany(folders: readonly string[], { stats = false }: { stats?: boolean } = {}): Promise<(DirEntry[] | Error)[]> {
    return all(each(folders, (folder) => listFolder(this.#checked(folder), stats)));
  }

  readMany(paths: readonly string[], maxBytes: number): AsyncIterable<Uint8Array | Error> {
    return each(paths, (path) => readEntry(this.#checked(path), maxBytes));
  }

  apply(groups: readonly (readonly FileOperation[])[]): Promise<(Error | undefined)[]> {
    return all(each(groups, (group) => void group.forEach(carryOut)));
  }

  #checked(path: string): string {
    this.shares?.check(path);
    return path;
  }

  /** The program that copies a replaced file's ACL and extended attributes. */
  protected abstract findCp(): Promise<string | undefined>;
}
