import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { promisify } from "node:util";
import { deflate, deflateSync, inflateSync } from "node:zlib";
import { writeAtomically } from "@gaia/core";
import { join } from "@gaia/core/path";
import type { Entry } from "./entry.ts";

/** Larger contents are compressed off the main thread, so that a screen stays alive. */
const BLOCKING_BYTES = 256 * 1024;

/** Saved contents, by their hash. They are in the format of git's loose blobs, which version 1 used, but need no git. */
export class Objects {
  /** The bytes added since this was last set to zero. */
  added = 0;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async put(content: Uint8Array): Promise<string> {
    const id = idOf(content);
    const path = this.#path(id);
    // A power cut can leave an empty file under a good name.
    if (fs.statSync(path, { throwIfNoEntry: false })?.size) return id;
    const whole = Buffer.concat([header(content), content]);
    const options = { level: 1 };
    const packed =
      whole.length > BLOCKING_BYTES ? await promisify(deflate)(whole, options) : deflateSync(whole, options);
    fs.mkdirSync(join(path, ".."), { recursive: true, mode: 0o700 });
    writeStoreFile(path, packed);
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

export function idOf(content: Uint8Array): string {
  return createHash("sha1").update(header(content)).update(content).digest("hex");
}

/** Replaces a file of the store atomically. A fixed temporary name is safe, because the store is locked. */
export function writeStoreFile(path: string, content: string | Uint8Array): void {
  writeAtomically(path, content, { draft: `${path}.tmp` });
}

/** Undefined for a file that is missing or damaged. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(fs.readFileSync(path, "utf8")) as Value;
  } catch {
    return undefined;
  }
}

function header(content: Uint8Array): Buffer {
  return Buffer.from(`blob ${content.length}\0`);
}
