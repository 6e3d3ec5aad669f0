import { constants, type Dirent, realpathSync, type Stats } from "node:fs";
import { lstat, open, readdir, readlink, realpath, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { forwardAbort } from "../abort.ts";
import { errorCode, notRegularFile } from "./file-errors.ts";
import { installedPrograms } from "./installed-programs.ts";
import { replaceFile } from "./replace-file.ts";
import { runProcess } from "./run-process.ts";
import { makeTemporaryFolder } from "./temporary-folder.ts";
import type { DirEntry, EntryKind, Environment, FileStat, RunOptions, RunResult, Workspace } from "./workspace.ts";

const READ_CHUNK_BYTES = 256 * 1024;

export interface HostWorkspaceOptions {
  /** Defaults to the process's directory. */
  root?: string;
  /** Defaults to the process's environment. */
  env?: Environment;
}

/** The user's own machine, unconfined. */
export class HostWorkspace implements Workspace {
  readonly root: string;
  readonly env: Environment;
  readonly confined: boolean = false;
  readonly #running = new Set<AbortController>();
  #scratch: string | undefined;

  constructor({ root = process.cwd(), env = process.env }: HostWorkspaceOptions = {}) {
    this.root = realpathSync(root);
    this.env = { ...env };
  }

  async stat(path: string, { followLinks = true }: { followLinks?: boolean } = {}): Promise<FileStat | undefined> {
    try {
      const found = await (followLinks ? stat(path) : lstat(path));
      return { kind: kindOf(found), size: found.size, mode: found.mode & 0o7777, mtimeMs: found.mtimeMs };
    } catch (error) {
      if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
      throw error;
    }
  }

  async realPath(path: string): Promise<string> {
    try {
      return await realpath(path);
    } catch (error) {
      if (errorCode(error) !== "ENOENT" || dirname(path) === path) throw error;
    }
    const parent = await this.realPath(dirname(path));
    const end = join(parent, basename(path));
    const danglingTarget = await readlink(end).catch(() => undefined);
    if (danglingTarget === undefined) return end;
    const target = resolve(parent, danglingTarget);
    return target === end ? end : this.realPath(target);
  }

  async list(path: string): Promise<DirEntry[]> {
    const entries = await readdir(path, { withFileTypes: true });
    return entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
  }

  async *read(path: string): AsyncIterable<Uint8Array> {
    // Merely opening a FIFO or a device has effects, so look first; O_NONBLOCK covers a swap in between.
    const before = await stat(path);
    if (!before.isFile()) throw notRegularFile(path, before);
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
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

  async write(path: string, content: Uint8Array): Promise<void> {
    await replaceFile(await this.realPath(path), content, async () => (await installedPrograms(this)).find("cp"));
  }

  async run(argv: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    options.signal?.throwIfAborted();
    const stop = new AbortController();
    const unlink = forwardAbort(options.signal, stop);
    this.#running.add(stop);
    try {
      const { cwd = this.root, env = this.env } = options;
      return await runProcess(argv, { ...options, cwd, env, signal: stop.signal });
    } finally {
      this.#running.delete(stop);
      unlink();
    }
  }

  async launch(argv: readonly string[], _cwd: string): Promise<string[]> {
    return [...argv];
  }

  async scratch(): Promise<string> {
    this.#scratch ??= makeTemporaryFolder();
    return this.#scratch;
  }

  async close(): Promise<void> {
    for (const stop of this.#running) stop.abort();
    const scratch = this.#scratch;
    this.#scratch = undefined;
    if (scratch !== undefined) await rm(scratch, { recursive: true, force: true, maxRetries: 2 });
  }
}

function kindOf(entry: Stats | Dirent): EntryKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "directory";
  return entry.isSymbolicLink() ? "symlink" : "other";
}
