import type { Workspace } from "@gaia/core";
import { callWarnings } from "./call-warnings.ts";
import { commandParts, type Folders, type Opening, type ShellPlace } from "./command-parts.ts";
import { diskWarning } from "./destructive-rules.ts";
import { innerCommands } from "./inner-commands.ts";
import { namedPaths, pathArguments, pathWordsIn } from "./named-paths.ts";
import { overwriteWarnings } from "./opening-scope.ts";
import type { ShellWord } from "./shell-word.ts";

const MAX_DEPTH = 8;
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/s?bin\/(?=[^/]+$)/;

/** Gathers what a script runs and names, along with the scripts that it hands to other shells. */
export class Inspection {
  readonly programs: Set<string> = new Set();
  readonly paths: Set<string> = new Set();
  readonly warnings: Set<string> = new Set();
  opaque: boolean = false;
  readonly #openings: Opening[] = [];

  read(text: string, place: ShellPlace, outerFunctions: ReadonlySet<string> = new Set(), depth: number = 0): void {
    const functions = new Set(outerFunctions);
    const { calls, openings, parsed } = commandParts(text, place, (node, folders) => {
      if (node.type === "Function") functions.add(node.name.value);
      this.#notePaths(pathWordsIn(node), folders, place);
    });
    this.opaque ||= !parsed;
    for (const warning of callWarnings(calls, place)) this.warnings.add(warning);
    for (const { words, folders } of calls) {
      const [program, ...args] = words;
      if (program && functions.has(program.value)) this.#notePaths(pathArguments("", args), folders, place);
      else this.#noteCall(words, { place, folders, functions }, depth);
    }
    this.#openings.push(...openings);
    for (const { target, mode, folders } of openings) {
      this.#notePaths([target], folders, place);
      const warning = mode === "read" ? undefined : diskWarning(target.value);
      if (warning) this.warnings.add(warning);
    }
  }

  /** Warns of the existing files that the redirections read so far would replace. */
  async noteOverwrites(workspace: Workspace, place: ShellPlace): Promise<void> {
    for (const opening of this.#openings) {
      for (const warning of await overwriteWarnings(opening, workspace, place)) this.warnings.add(warning);
    }
  }

  #noteCall(
    [program, ...args]: readonly ShellWord[],
    context: { place: ShellPlace; folders: Folders; functions: ReadonlySet<string> },
    depth: number,
  ): void {
    if (!program) return;
    const { place, folders, functions } = context;
    // `{}` is whatever find or xargs puts there.
    if (program.dependsOn !== "nothing" || program.value.includes("{}") || depth > MAX_DEPTH) {
      this.opaque = true;
      this.#notePaths([program, ...args], folders, place);
      return;
    }
    const { own, commands = [], script, unknown = false } = innerCommands(program.value, args);
    this.programs.add(program.value.replace(SYSTEM_FOLDER, ""));
    this.opaque ||= unknown;
    this.#notePaths([program, ...pathArguments(program.value, own)], folders, place);
    if (program.value === "cd" && args.length === 0) this.paths.add(place.home);
    for (const command of commands) this.#noteCall(command, context, depth + 1);
    if (script !== undefined) this.read(script, { ...place, cwd: folders?.at(-1) ?? place.cwd }, functions, depth + 1);
  }

  #notePaths(words: readonly ShellWord[], folders: Folders, { cwd, home }: ShellPlace): void {
    for (const word of words) {
      // Another user's home folder.
      this.opaque ||= word.tilde && /^~[a-z_][\w-]*(\/|$)/i.test(word.value);
      for (const path of namedPaths(word, folders ?? [cwd], home)) this.paths.add(path);
    }
  }
}
