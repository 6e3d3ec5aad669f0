import * as fs from "node:fs";
import { join } from "@gaia/core/path";
import type { Entries, Entry } from "./entry.ts";
import { writeStoreFile } from "./objects.ts";

/** The log is rewritten once its later lines are larger than both this and a quarter of its first line. */
const SLACK_BYTES = 64 * 1024;

/** A path and its entry. Rows take half the time and room of objects. */
type Row = [string, ...unknown[]];

/** How a scan differs from the one before it. This shape is stored. */
interface Line {
  rows: Row[];
  gone: string[];
}

interface Contents {
  entries: Entries;
  bytes: number;
  firstLineBytes: number;
}

/**
 * The last scan by any agent, as JSON lines: a whole scan, then what each later one found different. Writing every
 * path each time would add about 15% to the cost of a checkpoint.
 */
export class ScanLog {
  readonly #path: string;
  #known: { version: string; contents: Contents | undefined } | undefined;
  /** Each pinned scan, by its folder, until it is first read back. This saves decoding a log that has moved on. */
  readonly #pins = new Map<string, Contents | undefined>();

  constructor(path: string) {
    this.#path = path;
  }

  /** Its objects are never swept, so the next scan can trust its ids. Undefined if there is none, or it is damaged. */
  latest(): Entries | undefined {
    return this.#current()?.entries;
  }

  save(entries: Entries): void {
    const saved = this.#current();
    if (saved?.entries === entries) return;
    const line = difference(saved?.entries, entries);
    if (saved && line.rows.length + line.gone.length === 0) {
      // Calls that share this scan each save it, and can then skip the comparison.
      this.#known = { version: contentVersion(this.#path), contents: { ...saved, entries } };
      return;
    }
    const text = encode(line);
    const bytes = (saved?.bytes ?? 0) + text.length;
    let contents: Contents;
    if (saved && bytes - saved.firstLineBytes <= Math.max(SLACK_BYTES, saved.firstLineBytes / 4)) {
      fs.appendFileSync(this.#path, text);
      contents = { ...saved, entries, bytes };
    } else {
      const whole = saved ? encode(difference(undefined, entries)) : text;
      writeStoreFile(this.#path, whole);
      contents = { entries, bytes: whole.length, firstLineBytes: whole.length };
    }
    this.#known = { version: contentVersion(this.#path), contents };
  }

  /**
   * Keeps the latest scan in `folder`, whatever is saved later. The log is only appended to, so a hard link and its
   * length are enough.
   */
  pin(folder: string): void {
    const copy = join(folder, "scans.jsonl");
    try {
      fs.linkSync(this.#path, copy);
    } catch {
      fs.copyFileSync(this.#path, copy);
    }
    fs.writeFileSync(join(folder, "length"), String(fs.statSync(copy).size), { mode: 0o600 });
    this.#pins.set(folder, this.#current());
  }

  /** Undefined if it is damaged. */
  pinned(folder: string): Entries | undefined {
    const remembered = this.#pins.get(folder);
    this.#pins.delete(folder);
    try {
      const copy = join(folder, "scans.jsonl");
      const length = Number(fs.readFileSync(join(folder, "length"), "utf8"));
      if (remembered?.bytes === length && fs.statSync(copy).size >= length) return remembered.entries;
      const current = contentVersion(copy) === contentVersion(this.#path) ? this.#current() : undefined;
      if (current?.bytes === length) return current.entries;
      const contents = decode(fs.readFileSync(copy).subarray(0, length));
      // A log that is too short holds an earlier scan, which would make the user's own changes look like the turn's.
      return contents.bytes === length ? contents.entries : undefined;
    } catch {
      return undefined;
    }
  }

  #current(): Contents | undefined {
    const version = contentVersion(this.#path);
    if (this.#known?.version !== version) {
      try {
        this.#known = { version, contents: decode(fs.readFileSync(this.#path)) };
      } catch {
        this.#known = { version, contents: undefined };
      }
    }
    return this.#known.contents;
  }
}

function difference(saved: Entries | undefined, entries: Entries): Line {
  const rows: Row[] = [];
  let kept = 0;
  entries.forEach((entry, path) => {
    const old = saved?.get(path);
    if (old) kept++;
    if (old !== entry && !(old && String(rowOf(path, old)) === String(rowOf(path, entry)))) {
      rows.push(rowOf(path, entry));
    }
  });
  const gone = saved && kept < saved.size ? [...saved.keys()].filter((path) => !entries.has(path)) : [];
  return { rows, gone };
}

function encode(line: Line): Buffer {
  return Buffer.from(`${JSON.stringify(line)}\n`);
}

/** Throws unless every line is whole. */
function decode(log: Buffer): Contents {
  const lines = log.toString().split("\n");
  if (lines.pop() !== "") throw new Error("The last line is cut short.");
  const entries: Entries = new Map();
  for (const text of lines) {
    const { rows, gone } = JSON.parse(text) as Line;
    for (const path of gone) entries.delete(path);
    for (const [path, kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled, links] of rows) {
      entries.set(path, { kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled, links } as Entry);
    }
  }
  if (lines.length === 0) throw new Error("The log is empty.");
  return { entries, bytes: log.length, firstLineBytes: log.indexOf("\n") + 1 };
}

function rowOf(path: string, { kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled, links }: Entry): Row {
  return [path, kind, mode, uid, gid, ino, size, mtime, ctime, id, gap, unsettled, links];
}

/** Without the change time, which a new hard link moves. */
function contentVersion(path: string): string {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}
