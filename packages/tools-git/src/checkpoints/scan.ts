import { readdirSync, type Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { errorCode } from "@gaia/core";
import { GitTimeout } from "../git.ts";
import { type Entries, type Entry, entryOf, type Gap, onDisk, sameStamp, statsAt } from "./entry.ts";
import type { IgnoreRules } from "./ignore-rules.ts";
import { type CheckpointLimits, OverLimit } from "./limits.ts";
import { type Objects, readContent } from "./objects.ts";

/** The longest that the event loop is held. */
const SLICE_MS = 15;

/** A folder at one moment. */
export interface Snapshot {
  entries: Entries;
  /** The versions of the .gitignore files under which every path was last judged. */
  rules: string;
  /** Whether some new paths were passed over. */
  partial: boolean;
}

export interface ScanOptions {
  /** The folder, raw. */
  base: string;
  /** Raw paths below it that are not looked at. */
  excluded: ReadonlySet<string>;
  /** Files whose times have not moved since are not read again. */
  previous: Snapshot | undefined;
  rules: IgnoreRules;
  objects: Objects;
  limits: CheckpointLimits;
  /** The bytes that the disk can spare. */
  room: number;
  signal?: AbortSignal;
}

/** Records a folder before a turn, by today's ignore rules. Throws `OverLimit` rather than record it in part. */
export async function scanBefore(options: ScanOptions): Promise<Snapshot> {
  const { base, previous, rules } = options;
  const scan = new Scan(options, false);
  const verdicts = new Map<string, boolean>();
  const old = [...(previous?.entries ?? [])];
  const ruleFiles = old.map(([path]) => path).filter(isRuleFile);
  const current = previous?.rules === versionsOf(ruleFiles, (path) => tryEntry(base, path));
  if (current) {
    // Rules also come from outside the folder. Asking about every file would double the cost of a checkpoint.
    const telling = old.filter(([path, { kind, gap }]) => gap === "ignored" || (kind === "folder" && path !== ""));
    const ignored = await rules.ignored(telling.map(([path]) => path)).catch((error: unknown) => {
      // Git refuses a path whose parent has become a link; everything is then judged afresh.
      if (error instanceof GitTimeout) throw error;
    });
    if (ignored && telling.every(([path, { gap }]) => gap !== "ignored" || ignored.has(path))) {
      for (const [path] of old) verdicts.set(path, ignored.has(path));
    }
  }
  const entries = await scan.run((path) => verdicts.get(path));
  const judged = verdicts.size > 0 ? ruleFiles : [...entries.keys()].filter(isRuleFile);
  return { entries, rules: versionsOf(judged, (path) => entries.get(path)), partial: false };
}

/**
 * Records a folder after a turn. A path that was there before keeps its verdict, whatever the turn did to the rules.
 * No limit makes this fail, since the turn that went wild is the one that most needs undoing.
 */
export async function scanAfter(options: ScanOptions, before: Snapshot): Promise<Snapshot> {
  const scan = new Scan(options, true);
  const entries = await scan.run((path) => {
    const old = before.entries.get(path);
    return old && old.gap === "ignored";
  });
  return { entries, rules: before.rules, partial: scan.partial };
}

class Scan {
  partial = false;
  readonly #options: ScanOptions;
  readonly #lenient: boolean;
  readonly #entries: Entries = new Map();
  readonly #startedAt = Date.now();
  #restedAt = this.#startedAt;
  #device: number | undefined;

  constructor(options: ScanOptions, lenient: boolean) {
    this.#options = options;
    this.#lenient = lenient;
  }

  /** `verdict` says whether a path is ignored, if that is known. */
  async run(verdict: (path: string) => boolean | undefined): Promise<Entries> {
    const top = statsAt(this.#options.base, "");
    if (!top?.isDirectory()) return this.#entries;
    this.#device = top.dev;
    this.#entries.set("", entryOf(top));
    // Level by level, so that git is asked once for each, and an ignored folder is never entered.
    for (let folders = [""]; folders.length > 0; ) {
      const found: string[] = [];
      for (const folder of folders) await this.#list(folder, verdict, found);
      await this.#judge(found, verdict);
      folders = found.filter((path) => {
        const entry = this.#entries.get(path);
        return entry?.kind === "folder" && !entry.gap;
      });
    }
    await this.#copy(this.#unread());
    return this.#entries;
  }

  async #list(folder: string, verdict: (path: string) => boolean | undefined, found: string[]): Promise<void> {
    const { base, excluded, limits } = this.#options;
    try {
      for (const name of readdirSync(onDisk(base, folder), "latin1")) {
        const path = folder === "" ? name : `${folder}/${name}`;
        if (this.#entries.size > limits.files) {
          if (!this.#lenient) throw new OverLimit("files", limits);
          if (this.#entries.size > 2 * limits.files && verdict(path) === undefined) {
            this.partial = true;
            continue;
          }
        }
        const stats = excluded.has(path) ? undefined : statsAt(base, path);
        if (!stats) continue;
        const entry = entryOf(stats);
        entry.gap = this.#gapOf(name, entry, stats);
        this.#entries.set(path, entry);
        if (entry.gap !== "repository") found.push(path);
        if (this.#entries.size % 128 === 0) await this.#rest();
      }
    } catch (error) {
      this.#options.signal?.throwIfAborted();
      if (error instanceof OverLimit) throw error;
      (this.#entries.get(folder) as Entry).gap = "unreadable";
    }
  }

  #gapOf(name: string, { kind, size }: Entry, stats: Stats): Gap | undefined {
    // Some file systems ignore case.
    if (name.length === 4 && name.toLowerCase() === ".git") return "repository";
    if (kind === "folder") return stats.dev === this.#device ? undefined : "mount";
    if (kind === "other") return "special";
    return size > this.#options.limits.fileBytes ? "large" : undefined;
  }

  async #judge(paths: string[], verdict: (path: string) => boolean | undefined): Promise<void> {
    const open = paths.filter((path) => verdict(path) === undefined);
    const ignored = await this.#options.rules.ignored(open).catch((error: unknown) => {
      if (!this.#lenient) throw error;
      this.partial = true;
      for (const path of open) this.#entries.delete(path);
      return new Set<string>();
    });
    for (const path of paths) {
      if (verdict(path) ?? ignored.has(path)) (this.#entries.get(path) as Entry).gap = "ignored";
    }
  }

  /** Gives unchanged files their known ids, and returns the others, once it is clear that they may be copied. */
  #unread(): [string, Entry][] {
    const { previous, limits, room } = this.#options;
    const unread: [string, Entry][] = [];
    let bytes = 0;
    for (const [path, entry] of this.#entries) {
      if (entry.gap || entry.kind === "folder") continue;
      bytes += entry.size;
      const old = previous?.entries.get(path);
      if (old?.id && !old.unsettled && old.ctime === entry.ctime && sameStamp(old, entry)) entry.id = old.id;
      else unread.push([path, entry]);
    }
    if (this.#lenient) return unread;
    if (bytes > limits.bytes) throw new OverLimit("bytes", limits);
    if (unread.reduce((sum, [, { size }]) => sum + size, 0) > room) throw new OverLimit("disk", limits);
    return unread;
  }

  async #copy(files: [string, Entry][]): Promise<void> {
    const { base, objects, limits, room } = this.#options;
    let budget = Math.min(room, limits.bytes);
    for (const [path, entry] of files) {
      await this.#rest();
      if (this.#lenient && (entry.size > budget || this.#late())) {
        entry.gap = "overLimit";
        continue;
      }
      budget -= entry.size;
      const readAt = Date.now();
      let content: Buffer;
      try {
        content = readContent(base, path, entry, limits.fileBytes);
      } catch (error) {
        if (errorCode(error) === "ENOENT") this.#entries.delete(path);
        else entry.gap = "unreadable";
        continue;
      }
      entry.id = await objects.put(content);
      // File times advance by the kernel's tick, or by whole seconds on some file systems.
      const tickMs = entry.ctime % 10_000 === 0 ? 2500 : 50;
      if (entry.ctime / 1000 > readAt - tickMs) entry.unsettled = true;
    }
  }

  #late(): boolean {
    return Date.now() - this.#startedAt > this.#options.limits.timeMs;
  }

  async #rest(): Promise<void> {
    if (Date.now() - this.#restedAt < SLICE_MS) return;
    await nextTurn();
    this.#restedAt = Date.now();
    this.#options.signal?.throwIfAborted();
    if (!this.#lenient && this.#late()) throw new OverLimit("timeMs", this.#options.limits);
  }
}

function isRuleFile(path: string): boolean {
  return path === ".gitignore" || path.endsWith("/.gitignore");
}

function versionsOf(paths: string[], entryAt: (path: string) => Entry | undefined): string {
  return paths.map((path) => `${entryAt(path)?.ctime}:${entryAt(path)?.size}`).join();
}

function tryEntry(base: string, path: string): Entry | undefined {
  try {
    const stats = statsAt(base, path);
    return stats && entryOf(stats);
  } catch {
    return undefined;
  }
}
