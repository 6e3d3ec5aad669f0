import { basename, dirname, relative, sep } from "node:path";
import type { Scope } from "../tools/tool.ts";
import { findProjectRoot, homeFolder, isInside, readBytes } from "../workspace/lookups.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdsCredentials, isCredentialFile } from "./credential-files.ts";

/** Where the system keeps its own files. macOS reaches some of them through /private. */
const SYSTEM =
  /^(\/private)?\/(etc|usr|s?bin|lib\w*|opt|var|run|proc|sys|dev|boot|srv|snap|nix|System|Library|Applications)(\/|$)/;
/** The parts of those that hold people's files, whatever their modes. */
const PERSONAL =
  /^(\/private)?\/(var\/(tmp|home|roothome|folders|mail|spool\/mail)|run\/(user|media|secrets)|dev\/shm|usr\/home)(\/|$)/;
/** What /proc tells of a process, apart from its environment, arguments, memory and open files. */
const PROCESS = /^\/proc\/\d+(\/task\/\d+)?(\/(?<entry>[^/]+))?/;
const HARMLESS_PROCESS_ENTRY = /^(status|stat|statm|comm|limits|cgroup|mounts|mountinfo|mountstats|net|sched|wchan)$/;
/** A private key of any usual size, with its certificates, fits in this. */
const MAX_KEY_FILE_BYTES = 64 * 1024;

/** Why a path is not read unasked. */
export interface ReadRestriction {
  /** The path with its links resolved. */
  path: string;
  /** A clause, such as "it holds credentials". */
  reason: string;
  /** The `read:` rules that permit it, the narrowest first. */
  scope: Scope;
}

/** What a model may read unasked: the project less its credential files, and system files that every user may read. */
export class ReadPolicy {
  readonly #workspace: Workspace;
  readonly #project: string;
  readonly #home: string;
  readonly #openFolders = new Map<string, Promise<boolean>>();

  /** Folders' modes are remembered, so one policy should serve one call. */
  static async open(workspace: Workspace): Promise<ReadPolicy> {
    const home = homeFolder(workspace);
    const [project, realHome] = await Promise.all([
      findProjectRoot(workspace),
      workspace.realPath(home).catch(() => home),
    ]);
    return new ReadPolicy(workspace, project, realHome);
  }

  private constructor(workspace: Workspace, project: string, home: string) {
    this.#workspace = workspace;
    this.#project = project;
    this.#home = home;
  }

  /** Judges a file or folder by where its links lead, and a small file also by what it holds. */
  async restriction(path: string): Promise<ReadRestriction | undefined> {
    const real = await this.#workspace.realPath(path).catch(() => path);
    const found = await this.#workspace.stat(real).catch(() => undefined);
    const isFile = found?.kind === "file";
    // A virtualenv is often a folder named .env.
    const namedSo = [path, real].some((name) => isCredentialFile(found?.kind === "directory" ? `${name}/_` : name));
    if (namedSo) return this.#credentials(real);
    const byPlace = await this.#placeRestriction(real, found?.mode);
    const small = isFile && found.size > 0 && found.size <= MAX_KEY_FILE_BYTES;
    const content = small ? await readBytes(this.#workspace, real, MAX_KEY_FILE_BYTES).catch(() => {}) : undefined;
    return content && holdsCredentials(real, content.bytes) ? this.#credentials(real) : byPlace;
  }

  /** As `restriction`, for a walk: `file` holds no links, is not opened, and inside the project is not even looked at. */
  async restrictionByPath(file: string): Promise<ReadRestriction | undefined> {
    if (isCredentialFile(file)) return this.#credentials(file);
    if (this.#inProject(file)) return undefined;
    return this.#placeRestriction(file, (await this.#workspace.stat(file).catch(() => undefined))?.mode);
  }

  async #placeRestriction(path: string, mode: number | undefined): Promise<ReadRestriction | undefined> {
    const restricted = (reason: string): ReadRestriction => ({
      path,
      reason,
      scope: [path, ...parentsOf(path)].map((each) => this.#rule(each)),
    });
    const process = PROCESS.exec(path);
    if (process && !HARMLESS_PROCESS_ENTRY.test(process.groups?.entry ?? "")) {
      return restricted("it belongs to a process, whose environment and arguments can hold secrets");
    }
    if (this.#inProject(path) || (await this.#isSavedOutput(path))) return undefined;
    if (this.#home !== sep && isInside(this.#home, path)) {
      return restricted(
        this.#home === this.#project ? "it is among your personal settings" : "it is in your home folder",
      );
    }
    if (path !== sep && (!SYSTEM.test(path) || PERSONAL.test(path))) return restricted("it is outside the project");
    const open = ((mode ?? 0o004) & 0o004) !== 0 && (await this.#isOpenToAll(dirname(path)));
    return open ? undefined : restricted("not every user may read it");
  }

  /** A rule for a folder above never covers credentials, unless that folder is one of credentials itself. */
  #credentials(path: string): ReadRestriction {
    const folders = parentsOf(path).filter((folder) => isCredentialFile(`${folder}/_`));
    return { path, reason: "it can hold credentials", scope: [path, ...folders].map((each) => this.#rule(each)) };
  }

  /** In the home folder, the hidden entries are no part of the project. Above it, nothing is. */
  #inProject(path: string): boolean {
    if (!isInside(this.#project, path)) return false;
    if (this.#project === this.#home) return !relative(this.#home, path).startsWith(".");
    return this.#project !== sep && !isInside(this.#project, this.#home);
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

  #rule(path: string): string {
    return readRule(path, this.#project, this.#home);
  }
}

/** The rule that permits reading a resolved path: from the project's root, else from `~`, else absolute. */
export function readRule(path: string, project: string, home: string): string {
  const from = (folder: string): string => relative(folder, path).split(sep).join("/");
  if (isInside(project, path) && !isInside(project, home)) return `read:${from(project).replace(/^~/, "./~") || "."}`;
  return `read:${home !== sep && isInside(home, path) ? `~/${from(home)}`.replace(/\/$/, "") : path}`;
}

function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...parentsOf(parent)];
}
