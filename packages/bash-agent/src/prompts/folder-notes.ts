import { estimateTokens, type FinishedCall, fallBackTo, isInside, type Turn, withinTokens } from "@gaia/core";
import { dirname, relative } from "@gaia/core/path";
import type { ReadAccess } from "../read-access.ts";
import { wordsOf } from "../requests/named-paths.ts";
import { shellWord } from "./listing.ts";
import { findNotes, MAX_NOTES_LENGTH, type NotesFile, readNotes, wholeLines } from "./project-notes.ts";

const MAX_PATHS = 200;
const MAX_WAITING_NAMED = 5;
/** What lies in these was not written by the project's authors. */
const FOREIGN = /(^|[\\/])(node_modules|site-packages|\.git)([\\/]|$)/;

/** The AGENTS.md files of the project's other folders, which are given when the work gets there. */
export class FolderNotes {
  readonly #readAccess: ReadAccess;
  readonly #project: string;
  readonly #warned = new Set<string>();

  constructor(readAccess: ReadAccess, project: string) {
    this.#readAccess = readAccess;
    this.#project = project;
  }

  /** The notes for the folders that a call was about, less those that the model has before it. */
  forResult(turn: Turn, call: FinishedCall): Promise<string> | string {
    return call.result.ok ? this.forPaths(turn, pathsOf(call), { unseen: true, used: call.notesSoFar }) : "";
  }

  /**
   * The notes of the current folder, of the folders of `paths`, and of those between them and the project's root.
   * Nothing records what was given: notes that compaction or /clear took out of the model's view are unseen again.
   */
  async forPaths(turn: Turn, paths: readonly string[], { unseen = false, used = 0 } = {}): Promise<string> {
    const allowance = allowanceIn(turn);
    const sections: string[] = [];
    const waiting: string[] = [];
    let room = allowance.most - used;
    for (const folder of await this.#foldersOf(turn, paths)) {
      const file = await findNotes(this.#readAccess.workspace, folder);
      const text = file && (await this.#read(turn, file, allowance));
      if (!text) continue;
      const name = shellWord(relative(turn.tools.workspace.root, file.path));
      const section = `[The project's instructions for this folder, from ${name}:\n${text}]`;
      if (unseen && turn.history.view().some(({ content }) => content.includes(section))) continue;
      if (allowance.sizeOf(text) > room) waiting.push(name);
      else {
        room -= allowance.sizeOf(text);
        sections.unshift(section);
      }
    }
    const names = waiting.slice(0, MAX_WAITING_NAMED).join(", ");
    if (names) sections.push(`[There is no room here for the instructions in ${names}.]`);
    if (names && !unseen) this.#warn(turn, `${names} did not fit in the ${allowance.name} for subfolders' AGENTS.md.`);
    return sections.join("\n\n");
  }

  /** The deepest first. The working folder and those above it had their notes given at the start. */
  async #foldersOf({ tools: { workspace, state } }: Turn, paths: readonly string[]): Promise<string[]> {
    const given = [...new Set([state.cwd, ...paths.map((path) => state.resolve(path))])].slice(0, MAX_PATHS);
    const folders = new Set<string>();
    for (const real of await Promise.all(given.map((path) => workspace.realPath(path).catch(fallBackTo(undefined))))) {
      if (real === undefined || !isInside(this.#project, real)) continue;
      for (let folder = real; !isInside(folder, workspace.root); folder = dirname(folder)) {
        if (!FOREIGN.test(relative(this.#project, folder))) folders.add(folder);
      }
    }
    return [...folders].sort((a, b) => b.length - a.length);
  }

  async #read(turn: Turn, file: NotesFile, allowance: Allowance): Promise<string> {
    const { workspace } = this.#readAccess;
    const { path, found } = file;
    // In a home folder that serves as the project, not every subfolder may be read.
    if (found instanceof Error || (await this.#readAccess.restriction(dirname(path)))) return "";
    const text = await readNotes(workspace, file, (message) => this.#warn(turn, message));
    const kept = allowance.cut(text);
    if (kept !== text) this.#warn(turn, `${shellWord(path)} is cut short: there is room for ${allowance.name}.`);
    return kept;
  }

  #warn(turn: Turn, message: string): void {
    if (!this.#warned.has(message)) turn.emit({ type: "notice", level: "warning", message });
    this.#warned.add(message);
  }
}

/** The room for the notes that are given at one time. */
interface Allowance {
  most: number;
  /** For the user: "8000 characters". */
  name: string;
  sizeOf(text: string): number;
  cut(text: string): string;
}

function allowanceIn({ budget }: Turn): Allowance {
  if (budget.small) {
    const most = Math.floor(budget.window / 20);
    return {
      most,
      name: `${most} tokens`,
      sizeOf: estimateTokens,
      cut: (text) => withinTokens(text, most, wholeLines),
    };
  }
  const most = Math.min(MAX_NOTES_LENGTH, Math.floor(budget.window / 2));
  return { most, name: `${most} characters`, sizeOf: (text) => text.length, cut: (text) => wholeLines(text, most) };
}

/** What a call named, wrote or found. Of a command, any word may be a path. */
function pathsOf({ args, result: { data, changes = [] } }: FinishedCall): string[] {
  const command = args.command ?? args.cmd;
  const words = typeof command === "string" ? wordsOf(command) : [];
  const found = Array.isArray(data.matches) ? data.matches.map((match) => match?.path) : [];
  return [args.path, data.path, ...changes.map(({ path }) => path), ...found, ...words].filter(
    (each) => typeof each === "string",
  );
}
