import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { join, relative, sep } from "node:path";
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
import { backUp } from "./backups.ts";
import { asBuffer, asSaved, comparable, sameText } from "./buffer-text.ts";
import type { Editor } from "./editor.ts";

/** A larger file is read and written on disk only, which leaves its buffer alone. */
const MAX_BUFFER_BYTES = 2 * 1024 * 1024;
/** A file's times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 20;

/**
 * How a buffer relates to its file. It is `behind` when the editor has yet to reload a file that has changed. It is in
 * `conflict` when one of our commands has changed the file, and the buffer is neither the old text nor the new.
 */
type Relation = "same" | "unsaved" | "behind" | "conflict";

interface Look {
  relation: Relation;
  stat: FileStat;
  saved: Buffer;
  buffer: string;
  /** What tools are to see. */
  bytes: Buffer;
}

interface Place {
  root: string;
  /** The editor's name for `root`, which may lead there through a link. */
  cwd: string;
  config: { dataFolder: string };
}

/** The editor's buffers, laid over the files of one session's folder. */
export class Buffers {
  /** Set while a prompt runs. The editor is asked nothing at other times. */
  signal: AbortSignal | undefined;
  /** Set while a call is planned or run that sees only the disk, so that its safety checks judge what it will see. */
  diskOnly = false;
  readonly #editor: Editor;
  readonly #root: string;
  readonly #cwd: string;
  readonly #dataFolder: string;
  readonly #warn: (message: string) => void;
  /** For each file, its version when it was last known to be the buffer's too. */
  readonly #agreed = new Map<string, { text: string; ctimeMs: number }>();
  readonly #commands: { from: number; to: number }[] = [];
  #disk: Workspace | undefined;
  /** The prompt in which the editor failed to answer in time. It is not waited for again in that one. */
  #silentIn: AbortSignal | undefined;

  constructor(editor: Editor, { root, cwd, config }: Place, warn: (message: string) => void) {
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
      // Only a write that expects a version is of a user's file.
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
    const relation = this.#disk && real && (await this.#look(this.#disk, real))?.relation;
    return relation === "unsaved" || relation === "conflict";
  }

  /** Saves the user's unsaved text. Undo keeps what is on disk, so this comes before a change is recorded. */
  async save(real: string): Promise<void> {
    const disk = this.#disk;
    const look = disk && (await this.#look(disk, real));
    if (!disk || look?.relation !== "unsaved") return;
    await this.#keepSaved(real, look);
    await disk.write(real, look.bytes, { expect: hash(look.saved), expectPath: real });
    this.#agree(real, look.buffer, await disk.stat(real));
  }

  /** Runs work that may change files behind the editor's back. */
  async behindEditor<Value>(work: () => Promise<Value>): Promise<Value> {
    const span = { from: Date.now() - CLOCK_SLACK_MS, to: Number.POSITIVE_INFINITY };
    this.#commands.push(span);
    try {
      return await work();
    } finally {
      span.to = Date.now() + 1;
    }
  }

  async #inspect(disk: Workspace, path: string, maxBytes: number, bufferOnly = false): Promise<Inspection> {
    const found = await disk.inspect(path, bufferOnly ? -1 : maxBytes);
    // The reading policy skips the content of an empty file, so for one of those even the size must be the buffer's.
    const wanted = found.stat && !this.diskOnly && (maxBytes >= 0 || found.stat.size === 0);
    const look = wanted ? await this.#look(disk, found.realPath) : undefined;
    if (!look) return found;
    const { bytes, stat } = look;
    return {
      realPath: found.realPath,
      stat: { ...stat, size: bytes.length },
      ...(bytes.length <= maxBytes && { bytes }),
    };
  }

  async #write(disk: Workspace, path: string, content: Uint8Array, options: WriteOptions): Promise<void> {
    const real = await disk.realPath(path);
    const look = await this.#look(disk, real);
    if (!look) return this.#writeUnseen(disk, { path, real, content, options });
    if (look.relation === "conflict")
      throw new Error("a command changed it on disk, and the editor has other text for it. Save or reload it there");
    if (options.expect !== hash(look.bytes) || (options.expectPath ?? real) !== real) throw fileError("ECHANGED", path);
    if (look.relation === "unsaved") await this.#keepSaved(real, look);

    const onDisk = { ...options, expect: hash(look.saved) };
    const text = Buffer.from(content).toString();
    if (!this.#editor.capabilities.fs?.writeTextFile || !isUtf8(content)) {
      await disk.write(path, content, onDisk);
      return this.#agree(real, look.buffer, look.stat);
    }
    // The editor is outside the sandbox, so there the fence must allow the write first.
    if (disk.confined) await disk.write(path, content, onDisk);
    const taken = await this.#send(real, asBuffer(text, look.buffer, look.saved.toString()));
    // Some editors do not save, and some save other line ends. Anything else, such as formatting on save, is left.
    const now = Buffer.from((await disk.inspect(real, 8 * MAX_BUFFER_BYTES)).bytes ?? look.saved);
    const expected = now.equals(look.saved) || sameText(now.toString(), text);
    if (!taken && !expected) throw fileError("ECHANGED", path);
    if (expected && !now.equals(content)) await disk.write(path, content, { ...options, expect: hash(now) });
    this.#agree(real, taken ? text : look.buffer, await disk.stat(real));
  }

  /** A buffer that seems unsaved may only be out of date, so the version on disk is kept unless the buffer once held it. */
  async #keepSaved(real: string, { saved, stat }: Look): Promise<void> {
    const agreed = this.#agreed.get(real);
    if (agreed?.ctimeMs === stat.ctimeMs && agreed.text === textHash(saved.toString())) return;
    const copy = await backUp(this.#dataFolder, real, saved).catch((error: unknown) => {
      const cause = `no copy of the one on disk could be kept (${describeError(error)})`;
      throw new Error(`The editor has another version of ${real}, and ${cause}. Save or reload it there.`);
    });
    const name = relative(this.#root, real);
    this.#warn(`The editor's text replaces ${name} on disk. If another program had changed that, see ${copy}`);
  }

  /** Writes a file that is new, or whose buffer is unknown and so must not be replaced. */
  async #writeUnseen(
    disk: Workspace,
    { path, real, content, options }: { path: string; real: string; content: Uint8Array; options: WriteOptions },
  ): Promise<void> {
    const isNew = options.expect === null && this.#covers(real);
    const buffer = isNew ? await this.#fetch(real) : undefined;
    if (buffer?.trim() && this.#agreed.get(real)?.text !== textHash(buffer) && !(await disk.stat(real)))
      throw new Error("the editor has text for it that has never been saved. Save or close it there");
    await disk.write(path, content, options);
    const text = Buffer.from(content).toString();
    const shows = isNew && this.#covers(real) && this.#editor.capabilities.fs?.writeTextFile && isText(content);
    if (shows && (await this.#send(real, text))) this.#agree(real, text, await disk.stat(real));
  }

  /** Undefined if the file has no buffer that can be relied on. */
  async #look(disk: Workspace, real: string): Promise<Look | undefined> {
    if (!this.#covers(real)) return undefined;
    const { stat, bytes } = await disk.inspect(real, MAX_BUFFER_BYTES);
    if (!stat || !bytes || !isText(bytes)) return undefined;
    // The sandbox hides a file by putting another in its place.
    if (disk.confined && (await disk.unconfined.stat(real))?.inode !== stat.inode) return undefined;
    const buffer = await this.#fetch(real);
    if (buffer === undefined) return undefined;
    const saved = Buffer.from(bytes);
    const relation = this.#relate(real, buffer, saved.toString(), stat);
    if (relation === "same") this.#agree(real, buffer, stat);
    const seen = relation === "unsaved" ? Buffer.from(asSaved(buffer, saved.toString())) : saved;
    return { relation, stat, saved, buffer, bytes: seen };
  }

  #relate(real: string, buffer: string, saved: string, { ctimeMs }: FileStat): Relation {
    if (sameText(buffer, saved)) return "same";
    const agreed = this.#agreed.get(real);
    if (agreed?.text === textHash(buffer)) return "behind";
    if (agreed?.text === textHash(saved) || agreed?.ctimeMs === ctimeMs) return "unsaved";
    return this.#commands.some(({ from, to }) => from <= ctimeMs && ctimeMs <= to) ? "conflict" : "unsaved";
  }

  #agree(real: string, text: string, stat: FileStat | undefined): void {
    this.#agreed.set(real, { text: textHash(text), ctimeMs: stat?.ctimeMs ?? 0 });
  }

  #covers(real: string): boolean {
    const asks = this.signal !== undefined && this.signal !== this.#silentIn;
    return asks && isInside(this.#root, real) && !relative(this.#root, real).split(sep).includes(".git");
  }

  /** An error is an editor's usual way to say that it does not have the file. */
  async #fetch(real: string): Promise<string | undefined> {
    const { signal } = this;
    if (!signal) return undefined;
    return this.#editor.read(this.editorPath(real), signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!(error instanceof Error && error.name === "TimeoutError")) return undefined;
      this.#silentIn = signal;
      this.#warn(`The editor did not answer for ${real}, so the files on disk are used for the rest of this turn.`);
      return undefined;
    });
  }

  #send(real: string, text: string): Promise<boolean> {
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
  return hash(comparable(text));
}
