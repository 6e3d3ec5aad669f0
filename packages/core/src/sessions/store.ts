import { appendFileSync, existsSync, rmSync, truncateSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { isContext } from "../context/surroundings.ts";
import { writeAtomically } from "../workspace/atomic-write.ts";
import { acquireLock, type Release } from "../workspace/claim-lock.ts";
import { describeError, errorCode } from "../workspace/file-errors.ts";
import type { MessageEntry, SessionEntry } from "./entries.ts";
import { entryLine, headerLine, type StoredSession } from "./format.ts";
import { SessionError } from "./session-error.ts";
import { type Session, SessionFile } from "./session-file.ts";

const ID = /^[A-Za-z0-9_-]{1,100}$/;
const PREVIEW_LENGTH = 100;

export interface SessionSummary {
  id: string;
  /** When it was last written, as `YYYY-MM-DDTHH:MM:SSZ`. */
  timestamp: string;
  /** The start of the first thing that the user said, on one line. */
  preview: string;
  messageCount: number;
  /** The folder in which it was started, if known. */
  folder?: string;
  /** Why it cannot be opened. */
  problem?: string;
}

export interface SessionStoreOptions {
  /** The `id` of the workspace whose sessions these are. Others are not listed, and are refused. Defaults to `local`. */
  machine?: string;
  /** Nothing is written: no session can be created, and one that is opened goes on unsaved. */
  readOnly?: boolean;
  /** A sentence on how to go on with a session of another machine, for that refusal. */
  advice?: (machine: string, folder: string | undefined) => string;
}

type Loaded = StoredSession & { modified: number };

/** A folder of sessions: ours as `<id>.jsonl`, and the C++ agent's as `<id>.json`, which are never rewritten. */
export class SessionStore {
  readonly folder: string;
  readonly readOnly: boolean;
  /** As a session's header has it. */
  readonly #machine: string | undefined;
  readonly #advice: SessionStoreOptions["advice"];

  constructor(folder: string, { machine, advice, readOnly = false }: SessionStoreOptions = {}) {
    this.folder = folder;
    this.readOnly = readOnly;
    this.#machine = machine === "local" ? undefined : machine;
    this.#advice = advice;
  }

  /** Starts a session, under the given id or one made from the time. */
  async create({ id, folder }: { id?: string; folder?: string } = {}): Promise<Session> {
    const stamp = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
    for (let count = 1; ; count++) {
      const candidate = id ?? `session-${stamp}${count > 1 ? `-${count}` : ""}`;
      try {
        return await this.#locked(candidate, id === undefined ? 1 : undefined, (path, release) => {
          if (this.#exists(candidate)) throw new SessionError("exists", `The session ${candidate} already exists.`);
          writeAtomically(path, headerLine(candidate, folder, this.#machine), { flush: true, draft: `${path}.new` });
          const empty = { folder, machine: this.#machine, entries: [], warnings: [] };
          return new SessionFile({ id: candidate, path, release, isNew: true, ...empty });
        });
      } catch (error) {
        const taken = error instanceof SessionError && (error.code === "exists" || error.code === "in_use");
        if (id !== undefined || !taken) throw error;
      }
    }
  }

  /** Opens a session to continue it, mending a torn end. A C++ session is continued in a copy under the same id. */
  async open(id: string): Promise<Session> {
    if (this.readOnly) return this.openUnsaved(id);
    this.#mustExist(id);
    return this.#locked(id, undefined, async (path, release) => {
      if (!existsSync(path)) {
        const { entries } = this.#own(id, await this.#load(id));
        writeAtomically(path, headerLine(id, undefined) + entries.map(entryLine).join(""), {
          flush: true,
          draft: `${path}.new`,
        });
      }
      const bytes = await readRegularFile(path);
      const { parseSession } = await import("./parse-session.ts");
      const { soundBytes, ...stored } = this.#own(id, parseSession(path, bytes));
      if (soundBytes < bytes.length) truncateSync(path, soundBytes);
      else if (bytes.at(-1) !== 10) appendFileSync(path, "\n");
      return new SessionFile({ id, path, release, isNew: false, ...stored });
    });
  }

  /** Opens a session to go on from it, without adding to its file. */
  async openUnsaved(id: string, warnings: readonly string[] = []): Promise<Session> {
    const { entries, folder, machine } = await this.read(id);
    return { id, folder, machine, entries, warnings, unsaved: true, append: () => {}, close: () => {} };
  }

  /** A session as it stands, without opening it. */
  async read(id: string): Promise<SessionSummary & { entries: SessionEntry[]; machine?: string }> {
    this.#mustExist(id);
    const loaded = this.#own(id, await this.#load(id).catch((error: unknown) => this.#rethrow(error)));
    return { ...summarise(id, loaded), entries: loaded.entries, machine: loaded.machine };
  }

  /** All sessions in which something was said, newest first. A damaged one is listed with its problem. */
  async list(): Promise<SessionSummary[]> {
    const names = await readdir(this.folder).catch((error: unknown) =>
      errorCode(error) === "ENOENT" ? [] : this.#rethrow(error),
    );
    const ids = new Set(names.flatMap((name) => /^(.*)\.jsonl?$/.exec(name)?.[1] ?? []).filter((id) => ID.test(id)));
    const found: { summary: SessionSummary; modified: number }[] = [];
    for (const id of ids) {
      try {
        const loaded = await this.#load(id);
        if (loaded.machine !== this.#machine) continue;
        if (loaded.entries.length > 0) found.push({ summary: summarise(id, loaded), modified: loaded.modified });
      } catch (error) {
        const file = await stat(this.#newestPath(id)).catch(() => undefined);
        if (!file) continue;
        const summary = summarise(id, { entries: [], warnings: [], modified: file.mtimeMs });
        found.push({ summary: { ...summary, problem: describeError(error) }, modified: file.mtimeMs });
      }
    }
    return found.sort((a, b) => b.modified - a.modified).map(({ summary }) => summary);
  }

  /** Deletes a session that nobody has open. */
  async delete(id: string): Promise<void> {
    this.#mustExist(id);
    // A damaged one can be deleted from anywhere, as it is listed everywhere.
    const loaded = await this.#load(id).catch(() => undefined);
    if (loaded) this.#own(id, loaded);
    await this.#locked(id, undefined, (path, release) => {
      for (const file of [path, this.#cppPath(id)]) rmSync(file, { force: true });
      release();
    });
  }

  /** Runs `work` with the session's lock. `work` must release it, except when it throws. */
  async #locked<Value>(
    id: string,
    attempts: number | undefined,
    work: (path: string, release: Release) => Value | Promise<Value>,
  ): Promise<Value> {
    if (this.readOnly) throw new SessionError("io", `The sessions in ${this.folder} are open for reading only.`);
    const path = this.#path(id);
    const lock = await acquireLock(join(this.folder, ".locks"), id, attempts).catch((error) => this.#rethrow(error));
    if (typeof lock === "number") {
      throw new SessionError("in_use", `The session ${id} is open in process ${lock}; end that one first.`);
    }
    try {
      return await work(path, lock);
    } catch (error) {
      lock();
      return this.#rethrow(error);
    }
  }

  #own<Stored extends StoredSession>(id: string, session: Stored): Stored {
    const { machine, folder } = session;
    if (machine === this.#machine) return session;
    const [theirs, ours] = [machine, this.#machine].map((each) => each ?? "this machine");
    const advice = this.#advice?.(machine ?? "local", folder) ?? "";
    throw new SessionError("other_target", `The session ${id} belongs to ${theirs}, not to ${ours}. ${advice}`.trim());
  }

  async #load(id: string): Promise<Loaded> {
    const path = this.#newestPath(id);
    const bytes = await readRegularFile(path);
    const { mtimeMs } = await stat(path);
    // The parsers are loaded lazily, because a run that starts a new session reads none.
    if (path.endsWith(".jsonl")) {
      const { parseSession } = await import("./parse-session.ts");
      return { ...parseSession(path, bytes), modified: mtimeMs };
    }
    const { parseCppSession } = await import("./cpp-format.ts");
    const { timestamp, ...stored } = parseCppSession(path, bytes);
    return { ...stored, modified: timestamp === undefined ? mtimeMs : Date.parse(timestamp) };
  }

  #path(id: string): string {
    if (ID.test(id)) return join(this.folder, `${id}.jsonl`);
    const shown = JSON.stringify(id.slice(0, 120));
    throw new SessionError("bad_id", `${shown} is not a session id: use up to 100 letters, digits, "-" and "_".`);
  }

  #cppPath(id: string): string {
    return this.#path(id).slice(0, -1);
  }

  #newestPath(id: string): string {
    return existsSync(this.#path(id)) ? this.#path(id) : this.#cppPath(id);
  }

  #exists(id: string): boolean {
    return existsSync(this.#newestPath(id));
  }

  #mustExist(id: string): void {
    if (!this.#exists(id)) throw new SessionError("not_found", `There is no session ${id} in ${this.folder}.`);
  }

  #rethrow(error: unknown): never {
    if (error instanceof SessionError) throw error;
    throw new SessionError("io", `Cannot use the sessions in ${this.folder}: ${describeError(error)}.`);
  }
}

async function readRegularFile(path: string): Promise<Buffer> {
  if (!(await stat(path)).isFile()) throw new SessionError("damaged", `${path} is not a regular file.`);
  return readFile(path);
}

function summarise(id: string, { entries, folder, modified }: Loaded): SessionSummary {
  const messages = entries.filter((entry): entry is MessageEntry => entry.type === "message");
  const first = messages.find((entry) => entry.message.role === "user" && !entry.aside)?.message.content ?? "";
  const characters = [...first.slice(0, 1000).replace(/\s+/g, " ").trim()];
  const long = characters.length > PREVIEW_LENGTH;
  return {
    id,
    timestamp: `${new Date(modified).toISOString().slice(0, 19)}Z`,
    preview: long ? `${characters.slice(0, PREVIEW_LENGTH - 3).join("")}...` : characters.join(""),
    messageCount: messages.filter((entry) => !isContext(entry)).length,
    ...(folder !== undefined && { folder }),
  };
}
