import { closeSync, fstatSync, ftruncateSync, openSync, rmSync, writeFileSync } from "node:fs";
import type { Release } from "../workspace/claim-lock.ts";
import type { SessionEntry, SessionLog } from "./entries.ts";
import { entryLine, type StoredSession } from "./format.ts";

/** A session that is open for writing, by this process alone. */
export interface Session extends SessionLog {
  readonly id: string;
  /** The folder in which it was started, if known. */
  readonly folder: string | undefined;
  /** The `id` of the workspace that it belongs to. Undefined for this machine. */
  readonly machine?: string;
  /** What was wrong with the file, for the user. */
  readonly warnings: readonly string[];
  /** What is appended is not kept. */
  readonly unsaved?: boolean;
  /** Lets others open it. A new session in which nothing was said leaves no file. */
  close(): void;
}

interface Opened extends StoredSession {
  id: string;
  path: string;
  release: Release;
  isNew: boolean;
}

export class SessionFile implements Session {
  readonly id: string;
  readonly folder: string | undefined;
  readonly machine: string | undefined;
  readonly entries: readonly SessionEntry[];
  readonly warnings: readonly string[];
  readonly #opened: Opened;
  #descriptor: number | undefined;
  /** Lines that a full disk refused; they go out with the next entry. */
  #unwritten = "";
  #used = false;

  constructor(opened: Opened) {
    this.#opened = opened;
    this.id = opened.id;
    this.folder = opened.folder;
    this.machine = opened.machine;
    this.entries = opened.entries;
    this.warnings = opened.warnings;
    this.#descriptor = openSync(opened.path, "a");
  }

  append(entry: SessionEntry): void {
    if (this.#descriptor === undefined) throw new Error("the session is closed");
    this.#used = true;
    this.#unwritten += entryLine(entry);
    const { size } = fstatSync(this.#descriptor);
    try {
      // Synchronous, so that what has happened is on file before anything else does. A state entry is
      // flushed with the message that follows it.
      writeFileSync(this.#descriptor, this.#unwritten, { flush: entry.type !== "state" });
      this.#unwritten = "";
    } catch (error) {
      ftruncateSync(this.#descriptor, size);
      throw error;
    }
  }

  close(): void {
    if (this.#descriptor === undefined) return;
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#opened.isNew && !this.#used) rmSync(this.#opened.path, { force: true });
    this.#opened.release();
  }
}
