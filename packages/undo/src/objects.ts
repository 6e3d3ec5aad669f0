import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflate, deflateSync, inflateSync } from "node:zlib";
import { type Entry, entryOf, onDisk } from "./entry.ts";

/** Larger contents are compressed off the main thread, so that a screen stays alive. */
const BLOCKING_BYTES = 256 * 1024;

/**
 * Contents as loose git blobs. They are written here and not by `git add`, so no attribute, filter or line-end
 * setting can come between a file and its copy.
 */
export class Objects {
  /** The bytes added since this was last set to zero. */
  added = 0;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async put(content: Buffer): Promise<string> {
    const id = idOf(content);
    const path = this.#path(id);
    // A power cut can leave an empty file under a good name.
    if (fs.statSync(path, { throwIfNoEntry: false })?.size) return id;
    const whole = Buffer.concat([header(content), content]);
    const options = { level: 1 };
    const packed =
      whole.length > BLOCKING_BYTES ? await promisify(deflate)(whole, options) : deflateSync(whole, options);
    fs.mkdirSync(join(path, ".."), { recursive: true });
    writeWhole(path, packed);
    this.added += packed.length;
    return id;
  }

  /** Undefined if the object is missing or damaged. */
  get(id: string): Buffer | undefined {
    try {
      const whole = inflateSync(fs.readFileSync(this.#path(id)));
      const content = whole.subarray(whole.indexOf(0) + 1);
      return idOf(content) === id ? content : undefined;
    } catch {
      return undefined;
    }
  }

  /** Deletes every object but these. */
  sweep(wanted: ReadonlySet<Entry["id"]>): void {
    for (const prefix of fs.readdirSync(this.#folder)) {
      for (const rest of fs.readdirSync(join(this.#folder, prefix))) {
        if (!wanted.has(prefix + rest)) fs.rmSync(join(this.#folder, prefix, rest), { force: true });
      }
    }
  }

  #path(id: string): string {
    return `${this.#folder}/${id.slice(0, 2)}/${id.slice(2)}`;
  }
}

export function idOf(content: Buffer): string {
  return createHash("sha1").update(header(content)).update(content).digest("hex");
}

/** Replaces a file of the store in one step. The store's lock makes the temporary name ours. */
export function writeWhole(path: string, content: string | Buffer): void {
  try {
    fs.writeFileSync(`${path}.tmp`, content, { mode: 0o600 });
    fs.renameSync(`${path}.tmp`, path);
  } catch (error) {
    fs.rmSync(`${path}.tmp`, { force: true });
    throw error;
  }
}

/** A link's target, or a file's bytes, brought up to date in `entry`. Throws if it has become something else. */
export function readContent(base: string, path: string, entry: Entry, maxBytes: number): Buffer {
  if (entry.kind === "link") return fs.readlinkSync(onDisk(base, path), "buffer");
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const file = fs.openSync(onDisk(base, path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    if (!stats.isFile() || stats.size > maxBytes || !liesBelow(file, base)) throw new Error("The file was replaced.");
    Object.assign(entry, entryOf(stats));
    const content = Buffer.allocUnsafe(stats.size);
    let size = 0;
    for (let got = 1; got > 0 && size < content.length; size += got) {
      got = fs.readSync(file, content, size, content.length - size, size);
    }
    return content.subarray(0, size);
  } finally {
    fs.closeSync(file);
  }
}

/** A confined job could swap a parent for a link between our look and our read, to have a hidden file copied. */
function liesBelow(file: number, base: string): boolean {
  const link = `/proc/self/fd/${file}`;
  return !fs.existsSync(link) || fs.readlinkSync(link, "latin1").startsWith(base === "/" ? base : `${base}/`);
}

function header(content: Buffer): Buffer {
  return Buffer.from(`blob ${content.length}\0`);
}
