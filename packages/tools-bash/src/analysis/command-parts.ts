import { resolve } from "@gaia/core/path";
import { type AndOr, type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";
import { hiddenEffect, steersCommands } from "./hidden-effects.ts";
import { type PathSpelling, pathsFrom } from "./shell-paths.ts";
import { pathOf, type ShellWord, shellWord } from "./shell-word.ts";

/** The folders that the shell may be in at some point of a command; undefined when there is no telling. */
export type Folders = readonly string[] | undefined;

/** A simple command, or assignments that steer later ones. */
export interface Call {
  /** As written, with its assignments and redirections. */
  text: string;
  assignments: ShellWord[];
  /** The program and its arguments. */
  words: ShellWord[];
  /** Whether it reads a pipe, file or here-document, so that its own text is not all that it is told. */
  fed: boolean;
  /** The stages before it, if their output is its input. */
  pipedFrom?: readonly SyntaxNode[];
  folders: Folders;
}

/** A file that a redirection opens. */
export interface Opening {
  target: ShellWord;
  mode: "read" | "append" | "overwrite";
  /** Whether the command can read the file through it, as it also can with `<>`. */
  readable: boolean;
  folders: Folders;
}

/** All that a command would do, wherever in its text that stands. */
export interface CommandParts {
  calls: Call[];
  openings: Opening[];
  /** Why the calls and openings may not be everything. */
  unknowns: string[];
  /** Whether the parser read all of it as bash would. */
  parsed: boolean;
}

export interface ShellPlace extends PathSpelling {
  cwd: string;
  home: string;
  /** Whether CDPATH may send `cd name` elsewhere. */
  cdpath?: boolean;
  redefined?: ReadonlySet<string>;
}

/** Sees each node of the syntax tree, and where the shell may be at that point. */
export type NodeListener = (node: SyntaxNode, folders: Folders) => void;

const MAX_COMMAND_LENGTH = 256 * 1024;
const MAX_FOLDERS = 8;
const MAY_MOVE = new Set(["pushd", "popd", "eval", "source", ".", "builtin", "command", "trap"]);
/** Nodes whose only hidden effect is a failure to parse. */
const PARSED_APART = new Set(["Script", "CommandExpansion", "ProcessSubstitution"]);

/** Takes a command apart without running any of it. */
export function commandParts(command: string, place: ShellPlace, onNode?: NodeListener): CommandParts {
  const walk = new Walk(place, onNode);
  if (command.length > MAX_COMMAND_LENGTH) walk.cannotRead("The command is too long to analyse.");
  // Bash drops NULs and uses \x01 and \x7f as its own quoting marks, so it may not read what the parser reads.
  if (/[\0\x01\x7f]/.test(command)) walk.cannotRead("The command holds control characters.");
  try {
    if (command.length <= MAX_COMMAND_LENGTH) walk.visit(parse(command), command, false);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    walk.cannotRead("The command is nested too deeply to analyse.");
  }
  return walk.parts;
}

/** The absolute paths that a word may name. `..` is left in, as it goes up from where a link leads. */
export function possiblePaths(word: ShellWord, folders: Folders, place: ShellPlace): string[] | undefined {
  const path = pathOf(word, place.home);
  return path === undefined ? undefined : pathsFrom(folders, path, place);
}

class Walk {
  readonly parts: CommandParts = { calls: [], openings: [], unknowns: [], parsed: true };
  readonly #place: ShellPlace;
  readonly #onNode: NodeListener | undefined;
  readonly #pipedFrom = new Map<SyntaxNode, readonly SyntaxNode[]>();
  #folders: Folders;

  constructor(place: ShellPlace, onNode?: NodeListener) {
    this.#onNode = onNode;
    this.#place = place;
    this.#folders = [place.cwd];
  }

  cannotRead(why: string): void {
    this.parts.unknowns.push(why);
    this.parts.parsed = false;
  }

  visit(node: SyntaxNode, outerSource: string, fed: boolean): void {
    const source = (node.type === "Script" && node.source) || outerSource;
    const children = (childrenFed = fed): void => forEachChild(node, (child) => this.visit(child, source, childrenFed));
    const before = this.#folders;
    const unknown = hiddenEffect(node);
    if (unknown) this.parts.unknowns.push(unknown);
    if (unknown && PARSED_APART.has(node.type)) this.parts.parsed = false;
    this.#onNode?.(node, before);

    switch (node.type) {
      case "Command":
        children();
        this.#call(node, source, fed);
        break;
      case "Redirect":
        children();
        this.#open(node);
        break;
      case "Redirected":
        // The files are opened before the body can change folder.
        for (const redirect of node.redirects) this.visit(redirect, source, fed);
        this.visit(node.command, source, true);
        break;
      case "Pipeline":
        for (const [index, stage] of node.commands.entries()) {
          if (index > 0 && !node.operators.includes("|&")) this.#pipedFrom.set(stage, node.commands.slice(0, index));
          this.visit(stage, source, fed || index > 0);
        }
        break;
      case "AndOr":
        this.#chain(node, source, fed);
        break;
      case "Subshell":
      case "ProcessSubstitution":
        children(fed || node.type === "ProcessSubstitution");
        this.#folders = before;
        break;
      case "For":
      case "ArithmeticFor":
      case "Select":
      case "While":
        this.#loop(children);
        break;
      default:
        children();
    }
  }

  #call(node: Command, source: string, fed: boolean): void {
    const assigned = node.prefix.filter((part) => part.type === "Assignment");
    const words = node.name ? [node.name, ...node.args].map(shellWord) : [];
    if (words.length === 0 && !assigned.some(({ name }) => steersCommands(name))) return;
    const onlyOutput = node.redirects.every(
      (each) =>
        each.type === "Redirect" &&
        /^&?>/.test(each.operator) &&
        (each.descriptor?.type !== "FileDescriptor" || each.descriptor.value !== 0),
    );
    this.parts.calls.push({
      text: source.slice(node.pos, node.end),
      assignments: assigned.map(shellWord),
      words,
      fed: fed || node.redirects.some(({ operator }) => operator.startsWith("<")),
      pipedFrom: onlyOutput ? this.#pipedFrom.get(node) : undefined,
      folders: this.#folders,
    });
    this.#folders = union(this.#folders, this.#afterSuccess(node, this.#folders));
  }

  #open({ operator, target }: Redirect): void {
    if (!target) return;
    const word = shellWord(target);
    const duplicates = operator.endsWith("&") && /^(\d+-?|-)$/.test(word.value);
    const piped = target.parts?.length === 1 && target.parts[0]?.type === "ProcessSubstitution";
    if (duplicates || piped) return;
    const keeps = operator.endsWith(">>") || operator === "<>";
    const mode = operator === "<" ? "read" : keeps ? "append" : "overwrite";
    this.parts.openings.push({ target: word, mode, readable: operator.startsWith("<"), folders: this.#folders });
  }

  /** In `cd a && b`, b runs only in a. After the chain, or an `||`, any step may have failed. */
  #chain(node: AndOr, source: string, fed: boolean): void {
    let reached = this.#folders;
    let certain = true;
    for (const [index, step] of node.commands.entries()) {
      const before = this.#folders;
      this.visit(step, source, fed);
      reached = union(reached, this.#folders);
      certain &&= node.operators[index] === "&&";
      if (!certain) this.#folders = reached;
      else if (step.type === "Command" && this.#folders) this.#folders = this.#afterSuccess(step, before);
    }
  }

  /** A loop that changes folder starts its next round somewhere else. */
  #loop(visitBody: () => void): void {
    const { calls, openings } = this.parts;
    const [before, firstCall, firstOpening] = [this.#folders, calls.length, openings.length];
    visitBody();
    if (this.#folders?.every((folder) => before?.includes(folder))) return;
    this.#folders = undefined;
    for (const part of [...calls.slice(firstCall), ...openings.slice(firstOpening)]) part.folders = undefined;
  }

  #afterSuccess(node: Command, folders: Folders): Folders {
    if (!node.name) return folders;
    const { home, cdpath, redefined } = this.#place;
    const { value: name, dependsOn } = shellWord(node.name);
    if (dependsOn !== "nothing" || MAY_MOVE.has(name) || redefined?.has(name)) return undefined;
    if (name !== "cd") return folders;
    const [operand, ...more] = node.args.map(shellWord);
    const path = operand ? pathOf(operand, home) : home;
    if (path === undefined || path.startsWith("-") || more.length > 0 || node.prefix.length > 0) return undefined;
    if (cdpath && !/^\.{0,2}(\/|$)/.test(path)) return undefined;
    return folders && pathsFrom(folders, path, this.#place)?.map((each) => resolve(each));
  }
}

function union(first: Folders, second: Folders): Folders {
  const all = first && second && [...new Set([...first, ...second])];
  return all && all.length <= MAX_FOLDERS ? all : undefined;
}
