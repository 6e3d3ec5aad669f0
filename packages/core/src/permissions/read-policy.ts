import type { Scope } from "../tools/tool.ts";
import { fallBackTo } from "../workspace/file-errors.ts";
import type { FileStat, Inspection } from "../workspace/files.ts";
import { findProjectRoot, isInside, parentsOf, readBytes, realHomeFolder } from "../workspace/lookups.ts";
import { basename, dirname, join, relative } from "../workspace/path.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdsCredentials, holdsOnlyCertificates, isCredentialFile } from "./credential-files.ts";
import { type DeniedPath, deniedPaths, deniedScope } from "./denied-reading.ts";
import { Modes } from "./modes.ts";

/** Where the system keeps its own files. macOS reaches some of them through /private. */
const SYSTEM =
  /^(\/private)?\/(etc|usr|s?bin|lib(x?32|64|exec)?|opt|var|run|proc|sys|dev|boot|snap|nix|System|Library|Applications)(?=\/|$)/;
/** The parts of those that hold people's files, whatever their modes. */
const PERSONAL =
  /^(\/private)?\/(var\/(tmp|home|roothome|mnt|folders|mail|spool\/mail)|run\/(user|media|host|secrets|credentials)|dev\/shm|usr\/home|System\/Volumes)(\/|$)/i;
/** What a home folder holds for programs: their settings, caches and logins. */
const SETTINGS_IN_HOME = /^(\.|(Library|AppData|snap)([\\/]|$))/i;
/** What /proc tells of a process, apart from its environment, arguments, memory and open files. */
const PROCESS = /^\/proc\/\d+(\/task\/\d+)?(\/(?<entry>[^/]+))?/;
const HARMLESS_PROCESS_ENTRY = /^(status|stat|statm|comm|limits|cgroup|mounts|mountinfo|mountstats|net|sched|wchan)$/;
/** These can lead elsewhere for the reader than for us: a shell has its own folder, and a container its own root. */
const LINK_OF_PROCESS = /^\/proc\/(\d+(\/task\/\d+)?\/(root|cwd)|(thread-)?self(\/task\/\d+)?\/cwd)(\/|$)/;
/** A private key of any usual size, with its certificates, fits in this. */
export const MAX_KEY_FILE_BYTES: number = 64 * 1024;

/** Why a path is not read unasked. */
export interface ReadRestriction {
  /** The path with its links resolved. */
  path: string;
  /** A clause, such as "it can hold credentials". */
  reason: string;
  /** The `read:` rules that permit it, the narrowest first. */
  scope: Scope;
  /** It is restricted for what it can hold, and not only for where it lies. */
  credentials?: true;
}

interface Places {
  /** What rules are relative to. */
  project: string;
  home: string;
  /** The folder that may be read, if there is one. */
  free: string | undefined;
  denied: readonly DeniedPath[];
}

/** What a model may read unasked: the project less its credential files, and system files that every user may read. */
export class ReadPolicy {
  readonly #workspace: Workspace;
  readonly #places: Places;
  readonly #modes: Modes;
  /** What rules are relative to, with links resolved. */
  readonly project: string;
  readonly home: string;

  /**
   * Modes are remembered, so one policy should serve one call. The paths that are `expected` to be judged have their
   * folders looked at in the same round trip.
   */
  static async open(workspace: Workspace, expected: readonly string[] = []): Promise<ReadPolicy> {
    const modes = new Modes(workspace);
    const folders = expected.filter((path) => SYSTEM.test(path)).flatMap(parentsOf);
    const [project, home, denied] = await Promise.all([
      findProjectRoot(workspace),
      realHomeFolder(workspace),
      deniedPaths(workspace),
      ...folders.map((folder) => modes.of(folder)),
    ]);
    const free = await freeFolder(workspace, project, home);
    return new ReadPolicy(workspace, { project, home, free, denied }, modes);
  }

  private constructor(workspace: Workspace, places: Places, modes: Modes) {
    this.#workspace = workspace;
    this.#places = places;
    this.#modes = modes;
    ({ project: this.project, home: this.home } = places);
  }

  /** Takes a mode from a listing, so that `restrictionByPath` need not look it up. */
  learnMode(path: string, mode: number): void {
    this.#modes.learn(path, mode);
  }

  /** Judges a file or folder by where its links lead, and a file also by what its start holds, if not `known` already. */
  async restriction(path: string, known?: Inspection): Promise<ReadRestriction | undefined> {
    const { realPath: real, stat: found, bytes } = known ?? (await lookAt(this.#workspace, path)) ?? {};
    const judged = real ?? path;
    const denied = this.#denial(judged);
    if (denied) return denied;
    const [isCredential, byPlace] = await Promise.all([
      this.#isCredential(path, judged, found, bytes),
      this.#placeRestriction(judged, async () => found?.mode),
    ]);
    if (isCredential) return this.#credentials(judged);
    if (byPlace) return byPlace;
    // The kernel follows links that we cannot: to a deleted file, or by a path that is too long to resolve.
    const untraced = LINK_OF_PROCESS.test(path) || (!found && real !== path && (await this.#stat(path)));
    return untraced ? { path, reason: "it is not certain where it leads", scope: [this.#rule(path)] } : undefined;
  }

  /** Whether any deny rule is against reading, so that even with `--yes` not everything may be read. */
  get denies(): boolean {
    return this.#places.denied.length > 0;
  }

  /** The deny rule against a path without links. */
  denyRule(path: string): string | undefined {
    return this.#places.denied.find((each) => isInside(each.path, path))?.rule;
  }

  #denial(path: string): ReadRestriction | undefined {
    const rule = this.denyRule(path);
    if (rule === undefined) return undefined;
    return { path, reason: `the deny rule ${rule} forbids it`, scope: deniedScope(rule), credentials: true };
  }

  /** Whether `restrictionByPath` is sure to find none, which takes no look at the file. */
  isFreeByPath(file: string): boolean {
    return this.#inProject(file) && !PROCESS.test(file) && !isCredentialFile(file) && !this.denyRule(file);
  }

  /** As `restriction`, for a walk: `file` holds no links, is not opened, and inside the project is not even looked at. */
  async restrictionByPath(file: string): Promise<ReadRestriction | undefined> {
    const denied = this.#denial(file);
    if (denied) return denied;
    if (isCredentialFile(file)) return this.#credentials(file);
    return this.#placeRestriction(file, () => this.#modes.of(file));
  }

  /** Why a project's file that goes into a prompt by itself must not, given where its links lead. A clause. */
  async linkProblem(path: string): Promise<string | undefined> {
    const real = await this.#workspace.realPath(path);
    if (real === path) return undefined;
    const restriction = await this.restriction(path);
    if (restriction?.credentials) return "it links to a file that can hold credentials";
    return restriction || !this.#inProject(real) ? "it links to a place outside the project" : undefined;
  }

  async #isCredential(path: string, real: string, found: FileStat | undefined, bytes?: Uint8Array): Promise<boolean> {
    // A virtualenv is often a folder named .env.
    const named = [path, real].some((name) => isCredentialFile(found?.kind === "directory" ? `${name}/_` : name));
    // Files in /proc claim to be empty, and reading some of them has effects.
    if (found?.kind !== "file" || found.size === 0 || (named && !/\.pem$/i.test(path))) return named;
    const start = bytes
      ? { bytes: bytes.subarray(0, MAX_KEY_FILE_BYTES), whole: bytes.length <= MAX_KEY_FILE_BYTES }
      : await readBytes(this.#workspace, real, MAX_KEY_FILE_BYTES).catch(fallBackTo(undefined));
    if (!start) return named;
    return named ? !(start.whole && holdsOnlyCertificates(start.bytes)) : holdsCredentials(real, start.bytes);
  }

  async #placeRestriction(
    path: string,
    modeOf: () => Promise<number | undefined>,
  ): Promise<ReadRestriction | undefined> {
    const restricted = (reason: string): ReadRestriction => ({
      path,
      reason,
      scope: [path, ...parentsOf(path)].map((each) => this.#rule(each)),
    });
    const { home, free } = this.#places;
    const ofProcess = PROCESS.exec(path);
    if (ofProcess && !HARMLESS_PROCESS_ENTRY.test(ofProcess.groups?.entry ?? "")) return this.#process(path);
    if (this.#inProject(path) || (await this.#isSavedOutput(path))) return undefined;
    if (home !== "/" && isInside(home, path)) {
      return restricted(home === free ? "it is among your personal settings" : "it is in your home folder");
    }
    if (path !== "/" && (!SYSTEM.test(path) || PERSONAL.test(path))) return restricted("it is outside the project");
    const [mode, ...folders] = await Promise.all([modeOf(), ...parentsOf(path).map((each) => this.#modes.of(each))]);
    const open = ((mode ?? 0o004) & 0o004) !== 0 && folders.every((each) => ((each ?? 0o001) & 0o001) !== 0);
    return open ? undefined : restricted("not every user may read it");
  }

  /** A rule for a folder above never covers credentials, unless that folder is one of credentials itself. */
  #credentials(path: string): ReadRestriction {
    const folders = parentsOf(path).filter((folder) => isCredentialFile(`${folder}/_`));
    const scope = [path, ...folders].map((each) => this.#rule(each));
    return { path, reason: "it can hold credentials", scope, credentials: true };
  }

  /** A saved rule names our own process as `self`, since its number will later be another's. */
  async #process(path: string): Promise<ReadRestriction> {
    const own = await this.#workspace.realPath("/proc/self").catch(fallBackTo("/proc/self"));
    const names = [isInside(own, path) ? `/proc/self${path.slice(own.length)}` : path, path];
    const covering = names.flatMap((name) => [name, ...parentsOf(name)]).filter((each) => each !== "/");
    return {
      path,
      reason: "it belongs to a process, whose environment and arguments can hold secrets",
      scope: [...new Set(covering)].map((each) => `read:${each}`),
      credentials: true,
    };
  }

  /** A home folder within the project is no part of it. Of one that is the project, the settings are not. */
  #inProject(path: string): boolean {
    const { free, home } = this.#places;
    if (free === undefined || !isInside(free, path)) return false;
    if (free === home) return !SETTINGS_IN_HOME.test(relative(home, path));
    return !(isInside(free, home) && isInside(home, path));
  }

  /** The rest of a long result, which the model was told to read. */
  async #isSavedOutput(path: string): Promise<boolean> {
    return (
      /^output-\w+\.txt$/.test(basename(path)) &&
      dirname(path) === (await this.#workspace.scratch().catch(fallBackTo(undefined)))
    );
  }

  #stat(path: string): Promise<FileStat | undefined> {
    return this.#workspace.stat(path).catch(fallBackTo(undefined));
  }

  #rule(path: string): string {
    return readRule(path, this.#places.project, this.#places.home);
  }
}

/** The rule that permits reading a resolved path: from the project's root, else from `~`, else absolute. */
export function readRule(path: string, project: string, home: string): string {
  const from = (folder: string): string => relative(folder, path);
  if (isInside(project, path) && !isInside(project, home)) return `read:${from(project).replace(/^~/, "./~") || "."}`;
  return `read:${home !== "/" && isInside(home, path) ? `~/${from(home)}`.replace(/\/$/, "") : path}`;
}

/** The project's folder. Starting in `/`, `/etc` or `/home` does not make a project of everything below. */
async function freeFolder(workspace: Workspace, project: string, home: string): Promise<string | undefined> {
  // A repository of dotfiles is taken for the project when HOME reaches it through a link.
  if (project === home && project !== workspace.root) return workspace.root;
  if (project === dirname(project) || SYSTEM.exec(project)?.[0] === project) return undefined;
  if (project === home || !isInside(project, home)) return project;
  return (await workspace.stat(join(project, ".git")).catch(fallBackTo(undefined))) && project;
}

/** Where a path leads and what is there. It is not opened: reading some files has effects, and nobody was asked yet. */
export function lookAt(workspace: Workspace, path: string): Promise<Inspection | undefined> {
  return workspace.inspect(path, -1).catch(fallBackTo(undefined));
}
