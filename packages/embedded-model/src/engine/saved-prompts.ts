import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeError, type NoticeEvent } from "@gaia/core";
import type { LlamaContext, LlamaContextSequence, Token } from "node-llama-cpp";

/** A finished file is `<key>.<checksum>.state`. Files with names of another form are not ours, and are left alone. */
const OWN_NAME = /^[0-9a-f]{64}\.[0-9a-f-]+\.(state|part)$/;

export interface SavedPromptsOptions {
  folder: string;
  maxBytes: number;
}

/** The engine's state after the start of a prompt, kept on disk with one file for each start. */
export class SavedPrompts {
  readonly #options: SavedPromptsOptions;
  readonly #engineId: string;
  #writable = true;

  constructor(options: SavedPromptsOptions, engineId: string) {
    this.#options = options;
    this.#engineId = engineId;
  }

  /** The file with the state after exactly these tokens, if there is an intact one. A damaged one is deleted. */
  async find(tokens: Token[]): Promise<string | undefined> {
    const key = this.#key(tokens);
    for (const name of await this.#names()) {
      if (!name.startsWith(key) || !name.endsWith(".state")) continue;
      const path = join(this.#options.folder, name);
      // llama.cpp does not notice changed values, and may end the process over a wrong layout.
      if (name === (await finishedName(key, path).catch(() => undefined))) return path;
      await discard(path);
    }
    return undefined;
  }

  /** Loads a file that `find` gave into an empty sequence. If llama.cpp refuses it, the sequence stays empty. */
  async load(path: string, sequence: LlamaContextSequence): Promise<void> {
    try {
      await sequence.loadStateFromFile(path, { acceptRisk: true });
    } catch {
      return discard(path);
    }
    const now = new Date();
    await utimes(path, now, now).catch(() => {});
  }

  /** Saves all that the sequence holds. After a failure it gives one warning and tries no more. */
  async save(sequence: LlamaContextSequence, onNotice: (event: NoticeEvent) => void): Promise<void> {
    if (!this.#writable) return;
    const { folder } = this.#options;
    const key = this.#key(sequence.contextTokens);
    const part = join(folder, `${key}.${randomUUID()}.part`);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      // Made here, because llama.cpp would make it readable by everyone.
      await writeFile(part, "", { mode: 0o600, flag: "wx" });
      await sequence.saveStateToFile(part);
      await rename(part, join(folder, await finishedName(key, part)));
      await this.#prune();
    } catch (error) {
      this.#writable = false;
      await discard(part);
      const message = `Cannot save the prompt cache in ${folder}: ${describeError(error)}. Each run will read its prompt anew.`;
      onNotice({ type: "notice", level: "warning", message });
    }
  }

  /** Keeps the most recently used files that fit the limit. */
  async #prune(): Promise<void> {
    const files: { path: string; size: number; usedAt: number }[] = [];
    for (const name of await this.#names()) {
      const path = join(this.#options.folder, name);
      const stats = await stat(path).catch(() => undefined);
      if (stats) files.push({ path, size: stats.size, usedAt: stats.mtimeMs });
    }
    let total = 0;
    for (const { path, size } of files.sort((a, b) => b.usedAt - a.usedAt)) {
      if (total + size > this.#options.maxBytes) await discard(path);
      else total += size;
    }
  }

  async #names(): Promise<string[]> {
    const names = await readdir(this.#options.folder).catch((): string[] => []);
    return names.filter((name) => OWN_NAME.test(name));
  }

  #key(tokens: Token[]): string {
    return createHash("sha256").update(`${this.#engineId}\n${tokens.join()}`).digest("hex");
  }
}

/** Everything but the tokens that a saved state depends on. The model's file is too large to hash at each start. */
export async function identifyEngine(modelPath: string, context: LlamaContext): Promise<string> {
  const { ino, size, mtimeMs } = await stat(modelPath);
  const { model, contextSize, flashAttention, kvCacheKeyType, kvCacheValueType } = context;
  const build = [model.llama.llamaCppRelease, model.llama.gpu, process.arch];
  return JSON.stringify([ino, size, mtimeMs, build, contextSize, flashAttention, kvCacheKeyType, kvCacheValueType]);
}

async function finishedName(key: string, path: string): Promise<string> {
  const hash = createHash("sha256").update(key);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return `${key}.${hash.digest("hex").slice(0, 32)}.state`;
}

/** A file that cannot be deleted is no reason to fail a reply. */
function discard(path: string): Promise<void> {
  return rm(path, { force: true }).catch(() => {});
}
