import { type Case, type Command, type ParsedScript, parse, type Redirection, type SyntaxNode } from "unbash";
import type { Changes } from "./changes.ts";
import { conditionResult, fits } from "./conditions.ts";
import type { Evaluator } from "./evaluator.ts";
import { runLoop } from "./loops.ts";
import { UNKNOWN } from "./markers.ts";
import { absolute, distinct, eitherWay, ending, merge, print, type ShellState } from "./shell-state.ts";
import { runCommand } from "./simple-command.ts";
import { Words } from "./words.ts";

const MAX_STEPS = 100_000;
const MAX_DEPTH = 12;
const MAX_PART_LENGTH = 60;

/** Follows shell text along every way that it may go, without running anything. */
export class Interpreter implements Evaluator {
  readonly changes: Changes;
  /** The aliases and functions of the shell that will run the command. */
  readonly redefined: ReadonlySet<string>;
  /** Whether programs take options after operands, as GNU's and BusyBox's do. */
  readonly gnu: boolean;
  #steps = 0;
  #depth = 0;
  #source = "";

  constructor(changes: Changes, redefined: ReadonlySet<string>, gnu: boolean) {
    this.changes = changes;
    this.redefined = redefined;
    this.gnu = gnu;
  }

  /** Counts a unit of work. Throws a RangeError once there has been too much. */
  step(): void {
    if (++this.#steps > MAX_STEPS) throw new RangeError("The command has too many steps to follow.");
  }

  /** Follows a text in the given shell, as `eval` does. */
  source(text: string, state: ShellState): ShellState[] {
    const script = parse(text);
    if (this.#depth === 0) this.#source = text;
    // An unknown piece could hold any syntax.
    if (script.errors?.length || text.includes(UNKNOWN)) this.changes.unknown();
    return this.nested(() => this.run(script, state), state);
  }

  /** Follows a function or a script, unless it calls itself without end. */
  nested(follow: () => ShellState[], state: ShellState): ShellState[] {
    if (this.#depth >= MAX_DEPTH) {
      this.changes.unknown();
      return [state];
    }
    this.#depth++;
    const states = follow();
    this.#depth--;
    return states;
  }

  /** Follows something in a shell of its own, from which only the output and the status come back. */
  subshell(outer: ShellState, follow: (inner: ShellState) => ShellState[]): ShellState {
    const [first = outer, ...others] = follow({ ...outer, traps: [] });
    for (const end of [first, ...others]) {
      for (const trap of end.traps) this.source(trap, { ...end, leaving: undefined });
    }
    const { output, succeeded } = merge(first, others);
    return { ...outer, output, succeeded };
  }

  words(state: ShellState): Words {
    return new Words(state, this.changes, (script, current) => this.#output(script, current));
  }

  /** Follows a node from each state that has not left by `exit` or the like. */
  runAll(node: SyntaxNode, states: readonly ShellState[]): ShellState[] {
    return distinct(states.flatMap((state) => (state.leaving ? state : this.run(node, state))));
  }

  run(node: SyntaxNode, state: ShellState): ShellState[] {
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return node.commands.reduce((states, statement) => this.runAll(statement, states), [state]);
      case "Statement":
        this.changes.background ||= Boolean(node.background) || node.command.type === "Coproc";
        return node.background ? [this.#apart(node.command, state)] : this.run(node.command, state);
      case "Subshell":
      case "Coproc":
        return [this.#apart(node.body, state)];
      case "BraceGroup":
        return this.run(node.body, state);
      case "AndOr":
        return node.commands.reduce(
          (states, step, index) => {
            if (index === 0) return this.runAll(step, states);
            const wanted = node.operators[index - 1] === "&&";
            return [...ending(states, !wanted), ...this.runAll(step, ending(states, wanted))];
          },
          [state],
        );
      case "Pipeline": {
        const negated = node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
        const last = node.commands.at(-1);
        if (!last) return [state];
        let { input } = state;
        for (const stage of node.commands.slice(0, -1))
          input = this.#apart(stage, { ...state, input, output: "" }).output ?? "";
        const inShell = node.commands.length === 1 || state.options.includes("lastpipe");
        const ends = inShell ? this.run(last, { ...state, input }) : [this.#apart(last, { ...state, input })];
        return ends.map((end) => {
          const known = node.commands.length === 1 && end.succeeded !== undefined;
          return { ...end, input: state.input, succeeded: known ? end.succeeded !== negated : undefined };
        });
      }
      case "If": {
        let rest = [state];
        const ends = [node, ...node.elif].flatMap((branch) => {
          const tested = this.runAll(branch.clause, rest);
          rest = ending(tested, false);
          return this.runAll(branch.then, ending(tested, true));
        });
        return [...ends, ...(node.else ? this.runAll(node.else, rest) : rest.map(eitherWay))];
      }
      case "Case":
        return this.#case(node, state);
      case "For":
      case "Select":
      case "ArithmeticFor":
      case "While":
        return runLoop(node, state, this).map(eitherWay);
      case "Function":
        return [eitherWay({ ...state, functions: new Map(state.functions).set(node.name.value, [node.body]) })];
      case "Redirected":
        this.#name(node.redirects[0] ?? node, node.end);
        return this.redirected(node.redirects, state, (inner) => this.run(node.command, inner));
      case "Command":
        return this.#command(node, state);
      default: {
        const words = this.words(state);
        const succeeded =
          node.type === "TestCommand" ? conditionResult(node.expression, words) : void words.sideEffects(node);
        return [{ ...words.state, succeeded }];
      }
    }
  }

  /** Opens files for a command. */
  redirected(
    redirects: readonly Redirection[],
    outer: ShellState,
    follow: (inner: ShellState) => ShellState[],
  ): ShellState[] {
    if (redirects.length === 0) return follow(outer);
    const words = this.words(outer);
    let { input } = outer;
    let diverted = false;
    for (const redirect of redirects) {
      const descriptor =
        redirect.descriptor && (redirect.descriptor.type === "FileDescriptor" ? redirect.descriptor.value : -1);
      const text = this.#open(redirect, words);
      if (redirect.operator.startsWith("<")) input = descriptor ? input : text;
      else diverted ||= (descriptor ?? 1) === 1;
    }
    return follow({ ...words.state, input }).map((end) => ({
      ...end,
      input: outer.input,
      output: diverted ? outer.output : end.output,
      // A file that cannot be opened fails the command.
      succeeded: end.succeeded && redirects.some(mayFail) ? undefined : end.succeeded,
    }));
  }

  /** Notes what a redirection writes, and gives what can be read through it. */
  #open(redirect: Redirection, words: Words): string {
    if (redirect.type === "HereDoc")
      return redirect.body.parts ? words.quoted(redirect.body.parts) : redirect.body.text;
    const { operator, target } = redirect;
    if (!target) return UNKNOWN;
    if (operator === "<<<") return `${words.text(target)}\n`;
    const [only] = target.parts ?? [];
    if (operator === "<" && only?.type === "ProcessSubstitution") return this.#output(only.script, words.state);
    const names = words
      .fields(target)
      .filter((name) => name !== "" && !(operator.endsWith("&") && /^(\d+-?|-)$/.test(name)));
    const paths = names.map((name) => absolute(words.state.cwd, name));
    if (operator === "<" || operator === "<&")
      return (paths.length === 1 ? this.changes.text(paths[0] ?? "") : undefined) ?? UNKNOWN;
    for (const path of paths) this.changes.add(path, { does: "write" });
    return UNKNOWN;
  }

  #command(node: Command, state: ShellState): ShellState[] {
    this.step();
    const outer = this.changes.part;
    this.#name(node, node.end);
    const states = runCommand(node, state, this);
    this.changes.part = outer;
    return states;
  }

  /** What happens inside a script or a function is put down to the call that the user sees. */
  #name({ pos }: SyntaxNode, end: number): void {
    if (this.#depth > 1) return;
    this.changes.part = shortened(this.#source.slice(pos, end));
  }

  #case(node: Case, state: ShellState): ShellState[] {
    const words = this.words(state);
    const text = words.text(node.word);
    const ends: ShellState[] = [];
    let open = [eitherWay(words.state)];
    let falling: ShellState[] = [];
    for (const { pattern, body, terminator } of node.items) {
      const results = pattern.map((word) => word.text === "*" || fits(text, words.pattern(word), words));
      const after = this.runAll(body, [...falling, ...(results.every((result) => result === false) ? [] : open)]);
      if (results.includes(true)) open = [];
      falling = terminator === ";&" ? after : [];
      if (terminator === ";;&") open = [...open, ...after];
      else if (terminator !== ";&") ends.push(...after);
    }
    return [...ends, ...falling, ...open];
  }

  #apart(node: SyntaxNode, state: ShellState): ShellState {
    return this.subshell(state, (inner) => this.run(node, inner));
  }

  #output(script: ParsedScript | undefined, state: ShellState): string {
    if (!script || script.errors?.length) this.changes.unknown();
    if (!script) return UNKNOWN;
    const follow = (): ShellState[] => [this.#apart(script, { ...state, output: "" })];
    // The positions in such a script are not those of the command's text.
    return (script.source ? this.nested(follow, print(state, UNKNOWN)) : follow())[0]?.output ?? UNKNOWN;
  }
}

/** The first line of a part, short enough for a list in an approval. */
export function shortened(text: string): string {
  const line = text.trim().split("\n", 1)[0] ?? "";
  return line.length > MAX_PART_LENGTH ? `${line.slice(0, MAX_PART_LENGTH - 1)}…` : line;
}

function mayFail(redirect: Redirection): boolean {
  return redirect.type === "Redirect" && !/^(\/dev\/null|\d)$/.test(redirect.target?.value ?? "");
}
