import { basename, dirname, join, relative, sep } from "node:path";
import type { Scope } from "../tools/tool.ts";
import type { FileStat } from "../workspace/files.ts";
import { findProjectRoot, homeFolder, isInside, readBytes } from "../workspace/lookups.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdsCredentials, holdsOnlyCertificates, isCredentialFile } from "./credential-files.ts";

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
const MAX_KEY_FILE_BYTES = 64 * 1024;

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
}

/** What a model may read unasked: the project less its credential files, and system files that every user may read. */
export class ReadPolicy {
  readonly #workspace: Workspace;
  readonly #places: Places;
  readonly #openFolders = new Map<string, Promise<boolean>>();

  /** Folders' modes are remembered, so one policy should serve one call. */
  static async open(workspace: Workspace): Promise<ReadPolicy> {
    const given = homeFolder(workspace);
    const [project, home] = await Promise.all([
      findProjectRoot(workspace),
      workspace.realPath(given).catch(() => given),
    ]);
    return new ReadPolicy(workspace, { project, home, free: await freeFolder(workspace, project, home) });
  }

  private constructor(workspace: Workspace, places: Places) {
    this.#workspace = workspace;
    this.#places = places;
  }

  /** Judges a file or folder by where its links lead, and a file also by what its start holds. */
  async restriction(path: string): Promise<ReadRestriction | undefined> {
    const real = await this.#workspace.realPath(path).catch(() => undefined);
    const found = real === undefined ? undefined : await this.#stat(real);
    const judged = real ?? path;
    if (await this.#isCredential(path, judged, found)) return this.#credentials(judged);
    const byPlace = await this.#placeRestriction(judged, found?.mode);
    if (byPlace) return byPlace;
    // The kernel follows links that we cannot: to a deleted file, or by a path that is too long to resolve.
    const untraced = LINK_OF_PROCESS.test(path) || (!found && real !== path && (await this.#stat(path)));
    return untraced ? { path, reason: "it is not certain where it leads", scope: [this.#rule(path)] } : undefined;
  }

  /** As `restriction`, for a walk: `file` holds no links, is not opened, and inside the project is not even looked at. */
  async restrictionByPath(file: string): Promise<ReadRestriction | undefined> {
    if (isCredentialFile(file)) return this.#credentials(file);
    return this.#placeRestriction(file, this.#inProject(file) ? undefined : (await this.#stat(file))?.mode);
  }

  /** Why a project's file that goes into a prompt by itself must not, given where its links lead. A clause. */
  async linkProblem(path: string): Promise<string | undefined> {
    const real = await this.#workspace.realPath(path);
    if (real === path) return undefined;
    const restriction = await this.restriction(path);
    if (restriction?.credentials) return "it links to a file that can hold credentials";
    return restriction || !this.#inProject(real) ? "it links to a place outside the project" : undefined;
  }

  async #isCredential(path: string, real: string, found: FileStat | undefined): Promise<boolean> {
    // A virtualenv is often a folder named .env.
    const named = [path, real].some((name) => isCredentialFile(found?.kind === "directory" ? `${name}/_` : name));
    // Files in /proc claim to be empty, and reading some of them has effects.
    if (found?.kind !== "file" || found.size === 0 || (named && !/\.pem$/i.test(path))) return named;
    const start = await readBytes(this.#workspace, real, MAX_KEY_FILE_BYTES).catch(() => undefined);
    if (!start) return named;
    return named ? !(start.whole && holdsOnlyCertificates(start.bytes)) : holdsCredentials(real, start.bytes);
  }

  async #placeRestriction(path: string, mode: number | undefined): Promise<ReadRestriction | undefined> {
    const restricted = (reason: string): ReadRestriction => ({
      path,
      reason,
      scope: [path, ...parentsOf(path)].map((each) => this.#rule(each)),
    });
    const { home, free } = this.#places;
    const ofProcess = PROCESS.exec(path);
    if (ofProcess && !HARMLESS_PROCESS_ENTRY.test(ofProcess.groups?.entry ?? "")) return this.#process(path);
    if (this.#inProject(path) || (await this.#isSavedOutput(path))) return undefined;
    if (home !== sep && isInside(home, path)) {
      return restricted(home === free ? "it is among your personal settings" : "it is in your home folder");
    }
    if (path !== sep && (!SYSTEM.test(path) || PERSONAL.test(path))) return restricted("it is outside the project");
    const open = ((mode ?? 0o004) & 0o004) !== 0 && (await this.#isOpenToAll(dirname(path)));
    return open ? undefined : restricted("not every user may read it");
  }

  /** A rule for a folder above never covers credentials, unless that folder is one of credentials itself. */
  #credentials(path: string): ReadRestriction {
    const folders = parentsOf(path).filter((folder) => isCredentialFile(`${folder}/_`));
    const scope = [path, ...folders].map((each) => this.#rule(each));
    return { path, reason: "it can hold credentials", scope, credentials: true };
  }

  /** A saved rule names our own process as `self`, since its number will later be another's. */
  #process(path: string): ReadRestriction {
    const names = [path.replace(new RegExp(`^/proc/${process.pid}(?=/|$)`), "/proc/self"), path];
    const covering = names.flatMap((name) => [name, ...parentsOf(name)]).filter((each) => each !== sep);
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
      /^output-\w+\.txt$/.test(basename(path)) && dirname(path) === (await this.#workspace.scratch().catch(() => {}))
    );
  }

  #isOpenToAll(folder: string): Promise<boolean> {
    const known = this.#openFolders.get(folder);
    if (known) return known;
    const open = this.#workspace.stat(folder).then(
      (found) => ((found?.mode ?? 0o001) & 0o001) !== 0 && (folder === sep || this.#isOpenToAll(dirname(folder))),
      () => false,
    );
    this.#openFolders.set(folder, open);
    return open;
  }

  #stat(path: string): Promise<FileStat | undefined> {
    return this.#workspace.stat(path).catch(() => undefined);
  }

  #rule(path: string): string {
    return readRule(path, this.#places.project, this.#places.home);
  }
}

/** The rule that permits reading a resolved path: from the project's root, else from `~`, else absolute. */
export function readRule(path: string, project: string, home: string): string {
  const from = (folder: string): string => relative(folder, path).split(sep).join("/");
  if (isInside(project, path) && !isInside(project, home)) return `read:${from(project).replace(/^~/, "./~") || "."}`;
  return `read:${home !== sep && isInside(home, path) ? `~/${from(home)}`.replace(/\/$/, "") : path}`;
}

/** The project's folder. Starting in `/`, `/etc` or `/home` does not make a project of everything below. */
async function freeFolder(workspace: Workspace, project: string, home: string): Promise<string | undefined> {
  // A repository of dotfiles is taken for the project when HOME reaches it through a link.
  if (project === home && project !== workspace.root) return workspace.root;
  if (project === dirname(project) || SYSTEM.exec(project)?.[0] === project) return undefined;
  if (project === home || !isInside(project, home)) return project;
  return (await workspace.stat(join(project, ".git")).catch(() => undefined)) && project;
}

function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}
