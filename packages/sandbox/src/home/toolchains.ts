import { closeSync, openSync, readSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { decodeText, type Environment, isInside } from "@gaia/core";
import { entriesIn, peek, resolveLinks } from "../host-paths.ts";
import { routeTo } from "../route.ts";
import {
  BESIDE_BIN,
  INSTALLATION_MARKS,
  PREFIX_VARIABLES,
  SEARCH_VARIABLES,
  TOOLCHAINS,
  type Toolchain,
} from "./known-toolchains.ts";

export const BIN_FOLDER: RegExp = /\/(s?bin|condabin|shims)\/?$/;
/** The parts of a home folder in which all programs keep their data. */
const SHARED_FOLDERS = [".local", ".local/share", ".local/state", ".config", ".cache"];

export interface ToolchainPlan {
  env: Environment;
  homes: readonly string[];
  /** Whether a real path is out of the sandbox's sight unless it is shown. */
  isHidden(path: string): boolean;
  /** Whether a command could have written a real path. A link there must not choose what is shown. */
  isProject(path: string): boolean;
}

/** Finds what the programs on the PATH need of the folders that are hidden. */
export class Toolchains {
  /** To be shown read-only, each with the links on the way to it. */
  readonly paths: Set<string> = new Set();
  readonly settings: Set<string> = new Set();
  readonly #plan: ToolchainPlan;
  readonly #shared: string[];
  readonly #known: { toolchain: Toolchain; home: string; folder: string; real: string }[];
  readonly #searched = new Set<string>();

  constructor(plan: ToolchainPlan) {
    const { env, homes } = plan;
    const listed = (name: string): string[] => (env[name] ?? "").split(delimiter).filter(isAbsolute);
    this.#plan = plan;
    this.#shared = homes.flatMap((home) => [home, ...SHARED_FOLDERS.map((name) => resolveLinks(join(home, name)))]);
    this.#known = homes.flatMap((home) =>
      TOOLCHAINS.flatMap((toolchain) =>
        [join(home, toolchain.folder), ...listed(toolchain.variable ?? "")]
          .filter((folder) => peek(folder))
          .map((folder) => ({ toolchain, home, folder, real: resolveLinks(folder) })),
      ),
    );
    const searchPath = listed("PATH");
    for (const folder of [...searchPath, ...PREFIX_VARIABLES.flatMap(listed).map((prefix) => join(prefix, "bin"))]) {
      this.#addFolder(folder);
    }
    for (const path of SEARCH_VARIABLES.flatMap(listed)) this.add(path);
    for (const { toolchain, real } of this.#known) {
      const { program } = toolchain;
      if (program && searchPath.some((folder) => peek(join(folder, program)))) this.#addToolchainAt(real);
    }
    this.#addProgram(process.execPath);
  }

  /**
   * Makes a file or folder visible, unless that would expose a whole home folder. Returns its real path if it is shown.
   */
  add(path: string): string | undefined {
    const real = this.#follow(path);
    if (real === undefined || this.#isShared(real)) return undefined;
    this.paths.add(path);
    return real;
  }

  #isShared(real: string): boolean {
    return this.#shared.some((folder) => isInside(real, folder));
  }

  #follow(path: string): string | undefined {
    const route = routeTo(path);
    if (route === undefined || !peek(route.end)) return undefined;
    return [...route.links.map((link) => link.path), route.end].some(this.#plan.isProject) ? undefined : route.end;
  }

  #addFolder(given: string): void {
    const folder = this.#follow(given);
    if (folder === undefined) return;
    const whole = this.add(given) !== undefined;
    if (this.#searched.has(folder)) return;
    this.#searched.add(folder);
    const hidden = this.#plan.isHidden(folder);
    const known = hidden && this.#addToolchainAt(folder);
    if (hidden && whole && BIN_FOLDER.test(folder)) this.#addPrefix(dirname(folder));
    for (const entry of entriesIn(folder)) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) {
        if (hidden || this.#plan.isHidden(resolveLinks(path))) this.#addProgram(path);
      } else if (hidden && !known && isProgram(path)) {
        if (!whole) this.add(path);
        this.#addInterpreter(path);
      }
    }
  }

  #addProgram(given: string): void {
    const path = this.#follow(given);
    if (path === undefined || this.paths.has(given) || !isProgram(path)) return;
    this.add(given);
    if (!this.#plan.isHidden(path)) return;
    const packages = /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
    if (packages) this.add(packages);
    if (!this.#addToolchainAt(path)) this.#addInterpreter(path);
    if (BIN_FOLDER.test(dirname(path))) this.#addFolder(dirname(path));
  }

  /** A virtualenv's Python is a link, and finds its packages from where the link lies. */
  #addInterpreter(script: string): void {
    const interpreter = /^#! ?(\/\S+)/.exec(firstBytesOf(script))?.[1];
    if (interpreter === undefined || !this.#plan.isHidden(resolveLinks(dirname(interpreter)))) return;
    if (BIN_FOLDER.test(dirname(interpreter))) this.#addFolder(dirname(interpreter));
    else this.#addProgram(interpreter);
  }

  #addPrefix(prefix: string): void {
    if (this.#plan.homes.includes(prefix)) return;
    const isInstallation = INSTALLATION_MARKS.some((mark) => peek(join(prefix, mark)));
    if (isInstallation && this.add(prefix)) return;
    for (const name of BESIDE_BIN) this.add(join(prefix, name));
  }

  /** Shows the known toolchains that hold a path, and says whether there is one. */
  #addToolchainAt(path: string): boolean {
    const around = this.#known.filter(({ real }) => isInside(real, path));
    for (const { toolchain, home, folder } of around) {
      for (const part of toolchain.parts ?? ["."]) this.add(join(folder, part));
      for (const file of toolchain.settings ?? []) this.settings.add(join(home, file));
    }
    return around.some(({ real }) => !this.#isShared(real));
  }
}

function isProgram(path: string): boolean {
  const stats = peek(path);
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

function firstBytesOf(file: string): string {
  try {
    const [fd, start] = [openSync(file, "r"), Buffer.alloc(256)];
    const size = readSync(fd, start);
    closeSync(fd);
    return decodeText(start.subarray(0, size));
  } catch {
    return "";
  }
}
