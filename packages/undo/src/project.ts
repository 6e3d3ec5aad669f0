import { posix } from "node:path";
import { findProjectRoot, homeFolder, type RestorableFiles, type Workspace } from "@gaia/core";
import type { Entry } from "./entry.ts";
import { RuleFiles } from "./ignore-rules.ts";
import type { CheckpointLimits } from "./limits.ts";
import { ancestorsOf, isWithin, storedPath } from "./paths.ts";
import { Store } from "./store.ts";

/** File times advance by the kernel's tick, or by one or two seconds on some file systems and under BusyBox. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2500;

export interface ProjectOptions {
  workspace: Workspace;
  project?: string;
  store: string;
  exclude: readonly string[];
  limits: CheckpointLimits;
  /** The stores that are open already, by their project's top folder. */
  stores: Map<string, Store>;
}

/** One project: its files, which may be on another machine, and its store of checkpoints on this one. */
export class Project {
  readonly workspace: Workspace;
  readonly files: RestorableFiles;
  readonly limits: CheckpointLimits;
  readonly store: Store;
  readonly ruleFiles: RuleFiles;
  /** The working folder. */
  readonly root: string;
  /** The repository around it, or else the working folder itself. */
  readonly top: string;
  /** What no scan looks at. The first is the store, if that is on the same machine. */
  readonly excluded: readonly string[];
  /** Whether a program of the agent's may be at work while files are read. */
  programsStarted = false;
  readonly #options: ProjectOptions;
  #groups: Promise<number[]> | undefined;

  static async open(options: ProjectOptions): Promise<Project> {
    const { workspace, store, exclude } = options;
    const own = workspace.target === undefined ? [store, ...exclude] : [];
    const [top, ...excluded] = await Promise.all([
      options.project ?? findProjectRoot(workspace),
      ...own.map((path) => workspace.unconfined.realPath(path).catch(() => path)),
    ]);
    return new Project(options, top, excluded);
  }

  private constructor(options: ProjectOptions, top: string, excluded: readonly string[]) {
    this.#options = options;
    this.workspace = options.workspace;
    this.files = options.workspace.unconfined;
    this.limits = options.limits;
    this.root = this.path(options.workspace.root);
    this.top = this.path(top);
    this.excluded = excluded.map((path) => this.path(path));
    this.store = options.stores.get(this.top) ?? new Store(options.store, options.workspace.id, this.top);
    options.stores.set(this.top, this.store);
    this.ruleFiles = new RuleFiles(options.workspace);
  }

  /**
   * The other folders whose history an undo from here could mean, nearest first. Outside a repository these are the
   * parent folders. Inside one they are the folders up to its top, as the repository may be newer than the history. The
   * home folder holds many projects, so it never counts.
   */
  async enclosing(): Promise<Project[]> {
    const [git] = await this.files.statMany([`${this.top}/.git`]);
    const home = this.path(homeFolder(this.workspace));
    const inRepository = [this.root, ...ancestorsOf(this.root)].filter((path) => !isWithin(path, this.top));
    const above = git ? inRepository : ancestorsOf(this.top).slice(0, -1);
    return above.filter((path) => !isWithin(path, home)).map((top) => new Project(this.#options, top, this.excluded));
  }

  path(path: string): string {
    return storedPath(path, this.workspace.system.platform);
  }

  /** A path as the user would type it in the working folder. A folder's ends in a slash. */
  nameOf(path: string, entry?: Entry): string {
    const name = isWithin(this.top, path) ? posix.relative(this.root, path) || "." : path;
    return entry?.kind === "folder" && !name.endsWith("/") ? `${name}/` : name;
  }

  /** The time by the clock that stamps its files. */
  now(): number {
    return Date.now() + this.workspace.system.clockOffsetMs;
  }

  /** How far a file's times may lag behind `now`. Another machine's clock is only roughly known. */
  tickMs(entry?: Entry): number {
    const coarse = this.workspace.target !== undefined || (entry !== undefined && entry.ctime % 10_000 === 0);
    return coarse ? COARSE_TICK_MS : FINE_TICK_MS;
  }

  /**
   * Reads files' contents. A sandboxed program could replace a folder with a link between our stat and our read, so
   * that a hidden file is saved and later restored where it can see it. So once one may be running, we read from inside
   * the sandbox.
   */
  read(paths: readonly string[]): AsyncIterable<Uint8Array | Error> {
    const fenced = this.workspace.confined && this.programsStarted && paths.every((path) => isWithin(this.root, path));
    return (fenced ? this.workspace : this.files).readMany(paths, this.limits.fileBytes);
  }

  /** Whether we own a path, and so may set its mode and times. */
  owns({ uid }: Entry): boolean {
    const own = this.workspace.system.uid;
    return own === undefined || own === 0 || own === uid;
  }

  /** Whether an entry's mode gives us a permission. `bits` is 4 for reading and 2 for writing. */
  async allows(entry: Entry, bits: number): Promise<boolean> {
    const own = this.workspace.system.uid;
    if (own === undefined || own === 0) return true;
    if (own === entry.uid) return ((entry.mode >> 6) & bits) === bits;
    const [asGroup, asOther] = [entry.mode >> 3, entry.mode].map((mode) => (mode & bits) === bits);
    if (asGroup === asOther) return asOther === true;
    this.#groups ??= this.workspace.run(["/usr/bin/env", "-i", "id", "-G"]).then(
      ({ stdout }) => (stdout.match(/\d+/g) ?? []).map(Number),
      () => [],
    );
    return ((await this.#groups).includes(entry.gid) ? asGroup : asOther) === true;
  }
}
