import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { describeError, tryLock } from "@gaia/core";
import { dirname, join } from "@gaia/core/path";

const VERSION = 1;
const MAX_ENTRIES = 1000;
const MAX_ENTRY_BYTES = 16_384;
const MAX_FILE_BYTES = 262_144;

/**
 * What the user has entered, across runs. Each entry is one appended line, so runs at the same time cannot
 * overwrite each other; a full file is moved aside whole instead of being rewritten.
 */
export class HistoryFile {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Returns the entries, oldest first. Lines that are incomplete or of another version are skipped. */
  read(): string[] {
    const lines = [`${this.#path}.1`, this.#path].flatMap((path) => readOrEmpty(path).split("\n"));
    return lines.flatMap(parseEntry).slice(-MAX_ENTRIES);
  }

  /** Throws if the file cannot be written. */
  append(text: string): void {
    // The newline comes first, so that a line that a crash cut short cannot corrupt the next entry.
    const line = `\n${JSON.stringify({ version: VERSION, text })}`;
    if (Buffer.byteLength(line) > MAX_ENTRY_BYTES) return;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, line, { mode: 0o600 });
    if (this.#isFull()) this.#moveAside();
  }

  #isFull(): boolean {
    return (statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES;
  }

  /**
   * Rotates the file. Without the lock, a second run that found it full would move the new, empty file over the old.
   */
  #moveAside(): void {
    const release = tryLock(join(dirname(this.#path), ".locks"), "history");
    if (typeof release === "number") return;
    try {
      if (this.#isFull()) renameSync(this.#path, `${this.#path}.1`);
    } finally {
      release();
    }
  }
}

/** The history that the TUI and the line console share. */
export interface InputHistory {
  /** What earlier runs stored, oldest first. */
  readonly earlier: string[];
  /** As in bash, input that starts with a space, or repeats the last, is not stored. */
  add(text: string): void;
}

/** Opens the history in the data folder. If it cannot be written, `warn` is told once. */
export function openInputHistory(dataFolder: string, warn: (message: string) => void): InputHistory {
  const file = new HistoryFile(join(dataFolder, "input-history.jsonl"));
  const earlier = file.read();
  let last = earlier.at(-1);
  let failed = false;
  return {
    earlier,
    add: (text) => {
      if (failed || text === last || text.startsWith(" ") || text.trim() === "") return;
      last = text;
      try {
        file.append(text);
      } catch (error) {
        failed = true;
        warn(`Input history is not being saved: ${describeError(error)}.`);
      }
    },
  };
}

function readOrEmpty(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}

function parseEntry(line: string): string[] {
  try {
    const { version, text } = JSON.parse(line);
    return version === VERSION && typeof text === "string" ? [text] : [];
  } catch {
    return [];
  }
}
