import type { Command, Statement, SyntaxNode } from "unbash";
import { type NodeOf, nameOf, Tree, wordsOf } from "./tree.ts";
import { findMentions, type Mention } from "./variables.ts";

/** Commands whose failure a script need not plan for. */
const NEVER_FAILING = /^(basename|dirname|echo|printf|pwd|uname|date|id|whoami|hostname|tr|wc)$/;

/** A script's tree, with what rules need to know of its variables and its flow. */
export class Script extends Tree {
  /** Whether `set -e`, or a trap on ERR, may make a failing command end the script. */
  readonly stopsOnError: boolean;
  /** Whether it may be sourced, so that its variables and its `exit` are another script's too. */
  readonly maybeSourced: boolean;
  /** Whether it sources other files, which may set and read its variables. */
  readonly sourcesFiles: boolean;
  /**
   * Whether it is sourced or sources others. Its options, `IFS` and variables may then be set by code that is not seen.
   */
  readonly sharesShell: boolean;
  readonly #mentions: Map<string, Mention[]>;

  constructor(text: string) {
    super(text);
    this.#mentions = findMentions(this);
    this.sourcesFiles = this.calls(".", "source").length > 0;
    const returns = this.calls("return").some((command) => !this.above(command, "Function"));
    const onlyDefines = this.root.commands.every(
      ({ command }) => command.type === "Function" || (command.type === "Command" && !command.name),
    );
    const checksCaller = /BASH_SOURCE\S*\s+!?==?\s+"?\$\{?0|\$\{?0\}?"?\s+!?==?\s+\S*BASH_SOURCE/.test(text);
    this.maybeSourced = !text.startsWith("#!") || returns || onlyDefines || checksCaller;
    this.sharesShell = this.maybeSourced || this.sourcesFiles;
    this.stopsOnError =
      /^[ \t]*@test\s/m.test(text) ||
      this.hasOption("e", "errexit") ||
      this.calls("trap").some((trap) => /\bERR\b/.test(this.source(trap)));
  }

  mentions(name: string): readonly Mention[] {
    return this.#mentions.get(name) ?? [];
  }

  /** Whether the shebang or any `set` turns an option on. */
  hasOption(letter: string, name: string): boolean {
    const flag = new RegExp(`\\s-[a-zA-Z]*(${letter}|o\\s+${name}\\b)`);
    const lines = [/^#!.*/.exec(this.text)?.[0] ?? "", ...this.calls("set").map((set) => this.source(set))];
    return lines.some((line) => flag.test(line.replace(/\s--\s.*/s, "")));
  }

  /** The assignments to `IFS`, except those such as `IFS=, read`, which apply to one builtin or program only. */
  separatorSettings(): NodeOf<"Assignment">[] {
    const isFunction = (command: Command): boolean =>
      this.all("Function").some(({ name }) => name.value === nameOf(command));
    return this.all("Assignment").filter((node) => {
      const command = this.parent(node) as Command;
      return node.name === "IFS" && (!command.name || node.pos > command.name.pos || isFunction(command));
    });
  }

  /** The statement that consists of this node alone, so that others can be put beside it. */
  ownStatement(node: SyntaxNode): Statement | undefined {
    const parent = this.parent(node);
    return parent?.type === "Statement" && !parent.background ? parent : undefined;
  }

  /** The statement after the one that holds a node, in the same list. */
  next(node: SyntaxNode): Statement | undefined {
    const statement = node.type === "Statement" ? node : this.above(node, "Statement");
    const list = statement && this.above(statement, "CompoundList", "Script");
    return list?.commands[list.commands.indexOf(statement as Statement) + 1];
  }

  /** Whether a node is part of what an `if` or `while` tests, or is followed by `&&` or `||`. `set -e` ignores these. */
  isTested(node: SyntaxNode): boolean {
    const parent = this.parent(node);
    if (!parent || parent.type === "Function" || parent.type === "Script") return false;
    if ("clause" in parent && parent.clause === node) return true;
    if (parent.type === "AndOr" && parent.commands.at(-1) !== node) return true;
    if (parent.type === "Pipeline" && parent.prefixes.some(({ type }) => type === "Negation")) return true;
    return this.isTested(parent);
  }

  /** Whether anything but `set -e` may see a command's exit status: a test, `$?`, or the caller of a function. */
  statusIsRead(node: SyntaxNode): boolean {
    if (this.isTested(node)) return true;
    const next = this.next(node);
    if (next) return /\$\{?\?|^(return|exit)\s*;?$/.test(this.source(next).split("\n", 1)[0] ?? "");
    const statement = this.above(node, "Statement");
    const list = statement && this.parent(statement);
    const outer = list?.type === "CompoundList" ? this.parent(list) : undefined;
    return !outer || this.parent(outer)?.type === "Function" || this.statusIsRead(outer);
  }

  /** Whether a node holds a command substitution that may fail. */
  mayFail(node: SyntaxNode): boolean {
    const pipefail = /\bpipefail\b/.test(this.text);
    return this.all("CommandExpansion", node).some(({ script }) => {
      const last = script?.commands.at(-1)?.command;
      const stages = last?.type === "Pipeline" ? last.commands.slice(pipefail ? 0 : -1) : [last];
      return !stages.every((stage) => stage?.type === "Command" && NEVER_FAILING.test(nameOf(stage)));
    });
  }

  /** The calls of one of the script's functions. */
  callsOf(definition: NodeOf<"Function">): Command[] {
    return this.calls(definition.name.value);
  }

  /** The script's functions that may run while this one does. Any word that names one counts as a call. */
  reachedFrom(start: NodeOf<"Function">): Set<NodeOf<"Function">> {
    const reached = new Set<NodeOf<"Function">>();
    const visit = (caller: NodeOf<"Function">): void => {
      const words = new Set(this.source(caller.body).split(/[^\w:.-]+/));
      for (const callee of this.all("Function")) {
        if (reached.has(callee) || !words.has(callee.name.value)) continue;
        reached.add(callee);
        visit(callee);
      }
    };
    visit(start);
    return reached;
  }

  /** Whether `export`, `declare -x` or `set -a` may hand a variable to other programs. */
  isExported(name: string): boolean {
    const exports = ({ node }: Mention): boolean => {
      const command = this.parent(node);
      if (command?.type !== "Command") return false;
      if (command.name && (command.prefix as readonly SyntaxNode[]).includes(node)) return true;
      const flagged =
        /^(declare|typeset|local)$/.test(nameOf(command)) && /^-\w*x/.test(wordsOf(command)[0]?.text ?? "");
      return flagged || nameOf(command) === "export";
    };
    return this.hasOption("a", "allexport") || this.mentions(name).some(exports);
  }
}
