import type { DirEntry, FileStat, IgnoreRules } from "@gaia/core";
import { type Entries, type Entry, entryOf, type Gap, isCurrent, sameStamp } from "./entry.ts";
import type { RuleFile } from "./ignore-rules.ts";
import { IGNORED_LIMITS, OverLimit } from "./limits.ts";
import { childOf } from "./paths.ts";
import type { Project } from "./project.ts";

/** A level is listed in batches of this many folders, so that a scan of `/` notices its limits in time. */
const FOLDERS_AT_ONCE = 1000;

export interface ScanOptions {
  /** An earlier scan. A file whose times have not moved since is not read again. */
  known?: Entries;
  /** Set for the scan after a call. It enters the same folders as the one before, and no limit makes it fail. */
  before?: Entries;
  /** Set for the scan of the working folder, which goes by ignore rules and fails beyond its limits. */
  rules?: IgnoreRules;
  signal?: AbortSignal;
}

/** A file or link whose content has yet to be saved. */
export interface Unsaved {
  path: string;
  entry: Entry;
  ignored: boolean;
}

/** A folder that is skipped whole if it turns out to hold too much. */
interface Subtree {
  path: string;
  below: string[];
  closed?: true;
}

interface Folder {
  path: string;
  device: number;
  rules?: IgnoreRules;
  ignored?: boolean;
  subtree?: Subtree;
}

/**
 * One walk of a tree. It goes level by level, so that a remote machine is asked once for each level. The only files
 * that it reads are ignore rules.
 */
export class Scan {
  readonly entries: Entries = new Map();
  /** The size of the files that are not ignored, as far as is known. */
  bytes = 0;
  /** Whether the scan after a call passed over some new paths. */
  partial = false;
  readonly startedAt: number = Date.now();
  readonly #project: Project;
  readonly #options: ScanOptions;
  readonly #unsaved: Unsaved[] = [];
  readonly #subtrees: Subtree[] = [];
  /** The inodes of the folders that the earlier scan did not enter. They are not entered after being moved either. */
  readonly #closedInodes = new Map<number, Entry>();
  #next: Folder[] = [];
  #inSubtrees = 0;
  #topLength = 0;

  constructor(project: Project, options: ScanOptions) {
    this.#project = project;
    this.#options = options;
    options.before?.forEach((entry) => {
      if (entry.gap && entry.kind === "folder") this.#closedInodes.set(entry.ino, entry);
    });
  }

  get unsaved(): Unsaved[] {
    return this.#unsaved.filter(({ path }) => this.entries.has(path));
  }

  /** Records a path, and with `tree` all that lies below it. */
  start(path: string, stat: FileStat, tree: boolean): void {
    this.#topLength = childOf(path, "").length;
    if (stat.kind !== "directory" || tree) this.#add({ path, device: stat.device }, path, stat, true);
    else this.entries.set(path, entryOf(stat));
  }

  async run(): Promise<void> {
    const { files, limits } = this.#project;
    const { before, rules, signal } = this.#options;
    while (this.#next.length > 0) {
      const folders = this.#next.splice(0, FOLDERS_AT_ONCE).filter(({ subtree }) => !subtree?.closed);
      const paths = folders.map(({ path }) => path);
      const listings = await files.listMany(paths, { stats: true });
      signal?.throwIfAborted();
      if (rules) await this.#readRules(folders, listings);
      for (const [index, folder] of folders.entries()) this.#enter(folder, listings[index] ?? []);
      if (before) continue;
      if (rules && this.entries.size - this.#inSubtrees > limits.files) throw new OverLimit("files", limits);
      if (Date.now() - this.startedAt <= limits.timeMs) continue;
      if (rules) throw new OverLimit("timeMs", limits);
      for (const { path, subtree } of this.#next.splice(0)) this.#close(subtree ?? { path, below: [] });
    }
  }

  async #readRules(folders: Folder[], listings: (DirEntry[] | Error)[]): Promise<void> {
    const found: [Folder, RuleFile][] = [];
    for (const [index, folder] of folders.entries()) {
      const listing = listings[index];
      if (!folder.rules || folder.ignored || !Array.isArray(listing)) continue;
      const stat = listing.find(({ name }) => name === ".gitignore")?.stat;
      if (stat?.kind !== "file") continue;
      const [path, from] = [childOf(folder.path, ".gitignore"), childOf(folder.path, "").slice(this.#topLength)];
      found.push([folder, { path, entry: entryOf(stat), folder: from, inherited: folder.rules }]);
    }
    const rules = await this.#project.ruleFiles.extend(found.map(([, file]) => file));
    for (const [index, [folder]] of found.entries()) folder.rules = rules[index];
  }

  #enter(folder: Folder, listing: DirEntry[] | Error): void {
    const { excluded, limits } = this.#project;
    const { before, rules } = this.#options;
    if (folder.subtree?.closed) return;
    if (listing instanceof Error) {
      (this.entries.get(folder.path) as Entry).gap = "unreadable";
      return;
    }
    // When a named tree is too large, its largest child folders are skipped, or all of it if it has too many entries of
    // its own.
    const owner = folder.subtree ?? { path: folder.path, below: [] };
    if (!before && !rules && listing.length > limits.files) {
      this.#close(owner);
      return;
    }
    const prefix = childOf(folder.path, "");
    for (const { name, stat } of listing) {
      const path = prefix + name;
      if (!stat || excluded.includes(path)) continue;
      if (before && this.entries.size > before.size + limits.files && !before.has(path)) this.partial = true;
      else this.#add(folder, path, stat);
    }
    if (before) return;
    if (rules && owner.below.length > IGNORED_LIMITS.folderFiles) this.#close(owner);
    while (this.#inSubtrees > (rules ? IGNORED_LIMITS.files : limits.files)) {
      this.#close(this.#subtrees.reduce((most, each) => (each.below.length > most.below.length ? each : most)));
    }
  }

  #add(parent: Folder, path: string, stat: FileStat, isTop = false): void {
    if (parent.subtree) {
      parent.subtree.below.push(path);
      this.#inSubtrees++;
    }
    const known = this.#options.known?.get(path);
    if (known && isCurrent(known, stat)) {
      this.entries.set(path, known);
      if (!parent.ignored) this.bytes += known.size;
      return;
    }
    const entry = entryOf(stat);
    this.entries.set(path, entry);
    const isFolder = entry.kind === "folder";
    const ignored = parent.ignored || parent.rules?.ignores(path.slice(this.#topLength) + (isFolder ? "/" : ""));
    if (isFolder) this.#addFolder(parent, path, entry, { device: stat.device, ignored, isTop });
    else if (entry.gap) return;
    else if (entry.size > this.#project.limits.fileBytes) entry.gap = ignored ? "ignored" : "large";
    else {
      this.#unsaved.push({ path, entry, ignored: ignored === true });
      if (!ignored) this.bytes += entry.size;
    }
  }

  #addFolder(parent: Folder, path: string, entry: Entry, about: Omit<Folder, "path"> & { isTop: boolean }): void {
    const { before, rules } = this.#options;
    const { device, ignored, isTop } = about;
    entry.gap = device === parent.device ? this.#whyClosed(path, entry, ignored) : "mount";
    if (entry.gap) return;
    let { subtree } = parent;
    if (!subtree && !before && (rules ? ignored : !isTop)) {
      subtree = { path, below: [] };
      this.#subtrees.push(subtree);
    }
    this.#next.push({ path, device, ignored, subtree, rules: isTop ? rules : parent.rules });
  }

  #whyClosed(path: string, entry: Entry, ignored: boolean | undefined): Gap | undefined {
    const { before, known, rules } = this.#options;
    if (rules && /\/\.git$/i.test(path)) return "repository";
    const old = (before ?? known)?.get(path);
    if (before && old?.kind === "folder") return old.gap ?? undefined;
    const moved = this.#closedInodes.get(entry.ino);
    if (moved && sameStamp(moved, entry)) return moved.gap ?? undefined;
    // Finding out again that node_modules is large would cost more than the rest of the scan.
    return ignored && old?.gap === "ignored" && sameStamp(old, entry) ? "ignored" : undefined;
  }

  #close(subtree: Subtree): void {
    if (subtree.closed) return;
    subtree.closed = true;
    this.#inSubtrees -= subtree.below.length;
    for (const path of subtree.below.splice(0)) this.entries.delete(path);
    (this.entries.get(subtree.path) as Entry).gap = this.#options.rules ? "ignored" : "overLimit";
  }
}
