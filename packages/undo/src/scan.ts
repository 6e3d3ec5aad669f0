import { readdirSync, type Stats } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { errorCode } from "@gaia/core";
import { type Entries, type Entry, entryOf, type Gap, isCurrent, onDisk, statsAt } from "./entry.ts";
import type { IgnoreRules } from "./ignore-rules.ts";
import { type CheckpointLimits, OverLimit } from "./limits.ts";
import { type Objects, readContent } from "./objects.ts";

/** The longest that the event loop is held. */
const SLICE_MS = 15;

export interface ScanOptions {
  /** The folder, raw. */
  base: string;
  /** Raw paths below it that are not looked at. */
  excluded: ReadonlySet<string>;
  rules: IgnoreRules;
  objects: Objects;
  limits: CheckpointLimits;
  /** The bytes that the disk can spare. */
  room: number;
  signal?: AbortSignal;
}

/** Whether a path is ignored, if that is known without asking git. */
type Verdict = (path: string, known: Entry | undefined) => boolean | undefined;

/** One walk over a folder, which copies what is new into the store. */
export class Scan {
  /** Whether a lenient scan passed over some new paths. */
  partial = false;
  readonly #options: ScanOptions;
  readonly #known: Entries;
  readonly #lenient: boolean;
  readonly #entries: Entries = new Map();
  readonly #startedAt = Date.now();
  #restedAt = this.#startedAt;
  #device: number | undefined;
  #bytes = 0;

  /** A `known` file whose times have not moved is not read again. A lenient scan does what it can within the limits. */
  constructor(options: ScanOptions, { known = new Map(), lenient }: { known?: Entries; lenient: boolean }) {
    this.#options = options;
    this.#known = known;
    this.#lenient = lenient;
  }

  async run(verdict: Verdict): Promise<Entries> {
    const top = statsAt(this.#options.base, "");
    if (!top?.isDirectory()) return this.#entries;
    this.#device = top.dev;
    this.#entries.set("", entryOf(top));
    const unread: [string, Entry][] = [];
    // Level by level, so that git is asked at most once for each, and an ignored folder is never entered.
    for (let folders = [""]; folders.length > 0; ) {
      const found: [string, Stats][] = [];
      for (const folder of folders) await this.#list(folder, verdict, found);
      folders = [];
      for (const [path, entry] of await this.#judge(found, verdict)) {
        this.#entries.set(path, entry);
        if (entry.gap) continue;
        if (entry.kind === "folder") folders.push(path);
        else this.#bytes += entry.size;
        if (entry.kind !== "folder" && !entry.id) unread.push([path, entry]);
      }
    }
    await this.#copy(unread);
    return this.#entries;
  }

  /** Enters the files that are as they were, and leaves the rest in `found`. */
  async #list(folder: string, verdict: Verdict, found: [string, Stats][]): Promise<void> {
    const { base, excluded, limits } = this.#options;
    try {
      for (const name of readdirSync(onDisk(base, folder), "latin1")) {
        const path = folder === "" ? name : `${folder}/${name}`;
        const known = this.#known.get(path);
        const count = this.#entries.size + found.length;
        if (count > limits.files && !this.#lenient) throw new OverLimit("files", limits);
        if (count > 2 * limits.files && !known) {
          this.partial = true;
          continue;
        }
        const stats = excluded.has(path) ? undefined : statsAt(base, path);
        if (!stats) continue;
        if (known && isCurrent(known, stats) && verdict(path, known) === false) {
          this.#entries.set(path, known);
          this.#bytes += known.size;
        } else found.push([path, stats]);
        if (count % 128 === 0) await this.#rest();
      }
    } catch (error) {
      this.#options.signal?.throwIfAborted();
      if (error instanceof OverLimit) throw error;
      (this.#entries.get(folder) as Entry).gap = "unreadable";
    }
  }

  async #judge(found: [string, Stats][], verdict: Verdict): Promise<[string, Entry][]> {
    const settled = (path: string): boolean | undefined =>
      isGitData(path) ? false : verdict(path, this.#known.get(path));
    const open = found.map(([path]) => path).filter((path) => settled(path) === undefined);
    const ignored = await this.#options.rules.ignored(open).catch((error: unknown) => {
      if (!this.#lenient) throw error;
      this.partial = true;
      return undefined;
    });
    return found.flatMap(([path, stats]): [string, Entry][] => {
      const isIgnored = settled(path) ?? ignored?.has(path);
      if (isIgnored === undefined) return [];
      const [entry, known] = [entryOf(stats), this.#known.get(path)];
      entry.gap = isIgnored ? "ignored" : this.#gapOf(path, stats);
      return [[path, known && !entry.gap && isCurrent(known, stats) ? known : entry]];
    });
  }

  #gapOf(path: string, stats: Stats): Gap | undefined {
    if (isGitData(path)) return "repository";
    if (stats.isDirectory()) return stats.dev === this.#device ? undefined : "mount";
    if (!stats.isFile() && !stats.isSymbolicLink()) return "special";
    return stats.size > this.#options.limits.fileBytes ? "large" : undefined;
  }

  async #copy(files: [string, Entry][]): Promise<void> {
    const { base, objects, limits, room } = this.#options;
    if (!this.#lenient) {
      if (this.#bytes > limits.bytes) throw new OverLimit("bytes", limits);
      if (files.reduce((sum, [, { size }]) => sum + size, 0) > room) throw new OverLimit("disk", limits);
    }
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

/** Some file systems ignore case. */
function isGitData(path: string): boolean {
  return /(?:^|\/)\.git$/i.test(path);
}
