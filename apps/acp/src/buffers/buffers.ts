import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import {
  describeError,
  type FileStat,
  fileError,
  type Inspection,
  isInside,
  looksBinary,
  type Workspace,
  type WriteOptions,
} from "@gaia/core";
import { join, relative } from "@gaia/core/path";
import type { Editor } from "../editor.ts";
import { backUp } from "./backups.ts";
import { asBuffer, asSaved, normalizeText, sameText } from "./text.ts";

/** A larger file is read and written on disk only, which leaves its buffer alone. */
const MAX_BUFFER_BYTES = 2 * 1024 * 1024;
/** A file's times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/**
 * How a buffer relates to its file. It is `behind` when the editor has yet to reload a file that has changed. It is in
 * `conflict` when one of our commands has changed the file, and the buffer is neither the old text nor the new.
 */
type Relation = "same" | "unsaved" | "behind" | "conflict";

/** A file and its buffer, read at the same moment. */
interface OpenFile {
  relation: Relation;
  stat: FileStat;
  saved: Buffer;
  buffer: string;
  /** What tools see: the buffer's text if it is unsaved, and otherwise the file's. */
  bytes: Buffer;
}

interface SessionFolder {
  root: string;
  /** The editor's name for `root`, which may lead there through a link. */
  cwd: string;
  config: { dataFolder: string };
}

/** The editor's buffers, laid over the files of one session's folder. */
export class Buffers {
  /** Set while a prompt runs. The editor is asked nothing at other times. */
  signal: AbortSignal | undefined;
  /** Set during a call that cannot see buffers, such as a command, so that its safety checks read the disk too. */
  diskOnly = false;
  readonly #editor: Editor;
  readonly #root: string;
  readonly #cwd: string;
  readonly #dataFolder: string;
  readonly #warn: (message: string) => void;
  /** For each file, the hash of its text and its change time when the buffer last matched it. */
  readonly #lastInSync = new Map<string, { text: string; ctimeMs: number }>();
  readonly #commandTimes: { from: number; to: number }[] = [];
  #disk: Workspace | undefined;
  /** The signal of the prompt in which the editor timed out. The editor is not asked again during that prompt. */
  #timedOutPrompt: AbortSignal | undefined;

  constructor(editor: Editor, { root, cwd, config }: SessionFolder, warn: (message: string) => void) {
    this.#editor = editor;
    this.#root = root;
    this.#cwd = cwd;
    this.#dataFolder = config.dataFolder;
    this.#warn = warn;
  }

  editorPath(path: string): string {
    return isInside(this.#root, path) ? join(this.#cwd, relative(this.#root, path)) : path;
  }

  /** A workspace whose single files are read from their buffers, and written to them. Batches see the disk. */
  over(disk: Workspace): Workspace {
    if (disk.target || !this.#editor.capabilities.fs?.readTextFile) return disk;
    const inspect = this.#inspect.bind(this, disk);
    const overrides: Partial<Workspace> = {
      inspect,
      async *read(path: string): AsyncIterable<Uint8Array> {
        const found = await inspect(path, Number.POSITIVE_INFINITY, true).catch(() => undefined);
        if (!found?.bytes) yield* disk.read(path);
        else if (found.bytes.length > 0) yield found.bytes;
      },
      // Tools pass `expect` when they write a user's file. Other writes are of scratch files.
      write: (path, content, options) =>
        options?.expect === undefined ? disk.write(path, content, options) : this.#write(disk, path, content, options),
    };
    this.#disk = disk;
    return new Proxy(disk, {
      get(_, key): unknown {
        const value = Reflect.get(Object.hasOwn(overrides, key) ? overrides : disk, key);
        return typeof value === "function" ? value.bind(disk) : value;
      },
    });
  }

  /** Whether the editor holds text for a file that is not on disk. */
  async isUnsaved(path: string): Promise<boolean> {
    const real = await this.#disk?.realPath(path).catch(() => undefined);
    const relation = this.#disk && real && (await this.#readWithBuffer(this.#disk, real))?.relation;
    return relation === "unsaved" || relation === "conflict";
  }

  /** Saves the user's unsaved text. Call it before a change, because undo can only restore what was on disk. */
  async save(real: string): Promise<void> {
    const disk = this.#disk;
    const file = disk && (await this.#readWithBuffer(disk, real));
    if (!disk || file?.relation !== "unsaved") return;
    await this.#backUpDiskVersion(real, file);
    await disk.write(real, file.bytes, { expect: hash(file.saved), expectPath: real });
    this.#markInSync(real, file.buffer, await disk.stat(real));
  }

  /** Runs work that may change files without the editor, and notes when, so that conflicts can be detected. */
  async trackDiskChanges<Value>(work: () => Promise<Value>): Promise<Value> {
    const span = { from: Date.now() - CLOCK_SLACK_MS, to: Number.POSITIVE_INFINITY };
    this.#commandTimes.push(span);
    try {
      return await work();
    } finally {
      span.to = Date.now() + 1;
    }
  }

  async #inspect(disk: Workspace, path: string, maxBytes: number, bufferOnly = false): Promise<Inspection> {
    const found = await disk.inspect(path, bufferOnly ? -1 : maxBytes);
    // Tools do not read a file whose size is 0, so for an empty file even a stat must report the buffer's size.
    const wanted = found.stat && !this.diskOnly && (maxBytes >= 0 || found.stat.size === 0);
    const file = wanted ? await this.#readWithBuffer(disk, found.realPath) : undefined;
    if (!file) return found;
    const { bytes, stat } = file;
    return {
      realPath: found.realPath,
      stat: { ...stat, size: bytes.length },
      ...(bytes.length <= maxBytes && { bytes }),
    };
  }

  async #write(disk: Workspace, path: string, content: Uint8Array, options: WriteOptions): Promise<void> {
    const real = await disk.realPath(path);
    const file = await this.#readWithBuffer(disk, real);
    if (!file) return this.#writeWithoutBuffer(disk, { path, real, content, options });
    if (file.relation === "conflict")
      throw new Error("a command changed it on disk, and the editor has other text for it. Save or reload it there");
    if (options.expect !== hash(file.bytes) || (options.expectPath ?? real) !== real) throw fileError("ECHANGED", path);
    if (file.relation === "unsaved") await this.#backUpDiskVersion(real, file);

    const onDisk = { ...options, expect: hash(file.saved) };
    const text = Buffer.from(content).toString();
    if (!this.#editor.capabilities.fs?.writeTextFile || !isUtf8(content)) {
      await disk.write(path, content, onDisk);
      return this.#markInSync(real, file.buffer, file.stat);
    }
    // The editor is outside the sandbox, so the write is first made inside, where it can be refused.
    if (disk.confined) await disk.write(path, content, onDisk);
    const accepted = await this.#writeBuffer(real, asBuffer(text, file.buffer, file.saved.toString()));
    // Some editors do not save, or save other line ends, which is corrected here. Formatting on save is kept.
    const now = Buffer.from((await disk.inspect(real, 8 * MAX_BUFFER_BYTES)).bytes ?? file.saved);
    const expected = now.equals(file.saved) || sameText(now.toString(), text);
    if (!accepted && !expected) throw fileError("ECHANGED", path);
    if (expected && !now.equals(content)) await disk.write(path, content, { ...options, expect: hash(now) });
    this.#markInSync(real, accepted ? text : file.buffer, await disk.stat(real));
  }

  /** A buffer that seems unsaved may only be out of date, so a disk version that it never held is backed up. */
  async #backUpDiskVersion(real: string, { saved, stat }: OpenFile): Promise<void> {
    const inSync = this.#lastInSync.get(real);
    if (inSync?.ctimeMs === stat.ctimeMs && inSync.text === textHash(saved.toString())) return;
    const copy = await backUp(this.#dataFolder, real, saved).catch((error: unknown) => {
      const cause = `no copy of the one on disk could be kept (${describeError(error)})`;
      throw new Error(`The editor has another version of ${real}, and ${cause}. Save or reload it there.`);
    });
    const name = relative(this.#root, real);
    this.#warn(`The editor's text replaces ${name} on disk. If another program had changed that, see ${copy}`);
  }

  /** Writes a file that is new, or whose buffer is unknown and so must not be replaced. */
  async #writeWithoutBuffer(
    disk: Workspace,
    { path, real, content, options }: { path: string; real: string; content: Uint8Array; options: WriteOptions },
  ): Promise<void> {
    const isNew = options.expect === null && this.#mayHaveBuffer(real);
    const buffer = isNew ? await this.#readBuffer(real) : undefined;
    if (buffer?.trim() && this.#lastInSync.get(real)?.text !== textHash(buffer) && !(await disk.stat(real)))
      throw new Error("the editor has text for it that has never been saved. Save or close it there");
    await disk.write(path, content, options);
    const text = Buffer.from(content).toString();
    const opensInEditor =
      isNew && this.#mayHaveBuffer(real) && this.#editor.capabilities.fs?.writeTextFile && isText(content);
    if (opensInEditor && (await this.#writeBuffer(real, text))) this.#markInSync(real, text, await disk.stat(real));
  }

  /** Undefined if the file has no buffer that can be relied on. */
  async #readWithBuffer(disk: Workspace, real: string): Promise<OpenFile | undefined> {
    if (!this.#mayHaveBuffer(real)) return undefined;
    const { stat, bytes } = await disk.inspect(real, MAX_BUFFER_BYTES);
    if (!stat || !bytes || !isText(bytes)) return undefined;
    // The sandbox hides a file by putting another in its place.
    if (disk.confined && (await disk.unconfined.stat(real))?.inode !== stat.inode) return undefined;
    const buffer = await this.#readBuffer(real);
    if (buffer === undefined) return undefined;
    const saved = Buffer.from(bytes);
    const relation = this.#compare(real, buffer, saved.toString(), stat);
    if (relation === "same") this.#markInSync(real, buffer, stat);
    const seen = relation === "unsaved" ? Buffer.from(asSaved(buffer, saved.toString())) : saved;
    return { relation, stat, saved, buffer, bytes: seen };
  }

  #compare(real: string, buffer: string, saved: string, { ctimeMs }: FileStat): Relation {
    if (sameText(buffer, saved)) return "same";
    const inSync = this.#lastInSync.get(real);
    if (inSync?.text === textHash(buffer)) return "behind";
    if (inSync?.text === textHash(saved) || inSync?.ctimeMs === ctimeMs) return "unsaved";
    return this.#commandTimes.some(({ from, to }) => from <= ctimeMs && ctimeMs <= to) ? "conflict" : "unsaved";
  }

  #markInSync(real: string, text: string, stat: FileStat | undefined): void {
    this.#lastInSync.set(real, { text: textHash(text), ctimeMs: stat?.ctimeMs ?? 0 });
  }

  #mayHaveBuffer(real: string): boolean {
    const canAsk = this.signal !== undefined && this.signal !== this.#timedOutPrompt;
    return canAsk && isInside(this.#root, real) && !relative(this.#root, real).split("/").includes(".git");
  }

  /** An error is an editor's usual way to say that it does not have the file. */
  async #readBuffer(real: string): Promise<string | undefined> {
    const { signal } = this;
    if (!signal) return undefined;
    return this.#editor.read(this.editorPath(real), signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!(error instanceof Error && error.name === "TimeoutError")) return undefined;
      this.#timedOutPrompt = signal;
      this.#warn(`The editor did not answer for ${real}, so the files on disk are used for the rest of this turn.`);
      return undefined;
    });
  }

  #writeBuffer(real: string, text: string): Promise<boolean> {
    return this.#editor.write(this.editorPath(real), text).then(
      () => true,
      (error: unknown) => {
        this.#warn(`The editor did not take the change to ${real} (${describeError(error)}). Reload the file there.`);
        return false;
      },
    );
  }
}

/** Editors decode other encodings in ways of their own, so such a buffer could not be told from an unsaved one. */
function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !looksBinary(bytes);
}

function hash(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

function textHash(text: string): string {
  return hash(normalizeText(text));
}
