import { type Case, type Command, type ParsedScript, parse, type Redirection, type SyntaxNode } from "unbash";
import type { Changes } from "./changes.ts";
import { conditionResult, matchesPattern } from "./conditions.ts";
import type { Evaluator } from "./evaluator.ts";
import { runLoop } from "./loops.ts";
import { UNKNOWN } from "./markers.ts";
import { absolute, distinct, merge, print, type SimulatedState, withStatus, withUnknownStatus } from "./shell-state.ts";
import { runCommand } from "./simple-command.ts";
import { WordExpander } from "./words.ts";

const MAX_STEPS = 100_000;
const MAX_DEPTH = 12;
const MAX_PART_LENGTH = 60;

/** Simulates shell code down every branch that it may take, without running anything. */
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

  /** Simulates shell code in the given state, as `eval` would run it. */
  source(text: string, state: SimulatedState): SimulatedState[] {
    const script = parse(text);
    if (this.#depth === 0) this.#source = text;
    // A part that is only known at run time could be any code at all.
    if (script.errors?.length || text.includes(UNKNOWN)) this.changes.unknown();
    return this.nested(() => this.run(script, state), state);
  }

  /** Simulates a function or a script. Past the depth limit, as in endless recursion, its changes count as unknown. */
  nested(simulate: () => SimulatedState[], state: SimulatedState): SimulatedState[] {
    if (this.#depth >= MAX_DEPTH) {
      this.changes.unknown();
      return [state];
    }
    this.#depth++;
    const states = simulate();
    this.#depth--;
    return states;
  }

  /** Simulates a subshell, from which only the output and the status come back. */
  subshell(outer: SimulatedState, simulate: (inner: SimulatedState) => SimulatedState[]): SimulatedState {
    const [first = outer, ...others] = simulate({ ...outer, traps: [] });
    for (const end of [first, ...others]) {
      for (const trap of end.traps) this.source(trap, { ...end, jump: undefined });
    }
    const { output, succeeded } = merge(first, others);
    return { ...outer, output, succeeded };
  }

  words(state: SimulatedState): WordExpander {
    return new WordExpander(state, this.changes, (script, current) => this.#substitute(script, current));
  }

  /** Simulates a node from each state, except those that `exit`, `return`, `break` or `continue` have made skip it. */
  runAll(node: SyntaxNode, states: readonly SimulatedState[]): SimulatedState[] {
    return distinct(states.flatMap((state) => (state.jump ? state : this.run(node, state))));
  }

  run(node: SyntaxNode, state: SimulatedState): SimulatedState[] {
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return node.commands.reduce((states, statement) => this.runAll(statement, states), [state]);
      case "Statement":
        this.changes.background ||= Boolean(node.background) || node.command.type === "Coproc";
        return node.background ? [this.#runInSubshell(node.command, state)] : this.run(node.command, state);
      case "Subshell":
      case "Coproc":
        return [this.#runInSubshell(node.body, state)];
      case "BraceGroup":
        return this.run(node.body, state);
      case "AndOr":
        return node.commands.reduce(
          (states, step, index) => {
            if (index === 0) return this.runAll(step, states);
            const wanted = node.operators[index - 1] === "&&";
            return [...withStatus(states, !wanted), ...this.runAll(step, withStatus(states, wanted))];
          },
          [state],
        );
      case "Pipeline": {
        const negated = node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
        const last = node.commands.at(-1);
        if (!last) return [state];
        let { input } = state;
        for (const stage of node.commands.slice(0, -1))
          input = this.#runInSubshell(stage, { ...state, input, output: "" }).output ?? "";
        const inShell = node.commands.length === 1 || state.options.includes("lastpipe");
        const ends = inShell ? this.run(last, { ...state, input }) : [this.#runInSubshell(last, { ...state, input })];
        return ends.map((end) => {
          const known = node.commands.length === 1 && end.succeeded !== undefined;
          return { ...end, input: state.input, succeeded: known ? end.succeeded !== negated : undefined };
        });
      }
      case "If": {
        let rest = [state];
        const ends = [node, ...node.elif].flatMap((branch) => {
          const tested = this.runAll(branch.clause, rest);
          rest = withStatus(tested, false);
          return this.runAll(branch.then, withStatus(tested, true));
        });
        return [...ends, ...(node.else ? this.runAll(node.else, rest) : rest.map(withUnknownStatus))];
      }
      case "Case":
        return this.#case(node, state);
      case "For":
      case "Select":
      case "ArithmeticFor":
      case "While":
        return runLoop(node, state, this).map(withUnknownStatus);
      case "Function":
        return [withUnknownStatus({ ...state, functions: new Map(state.functions).set(node.name.value, [node.body]) })];
      case "Redirected":
        this.#setPart(node.redirects[0] ?? node, node.end);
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

  /** Simulates a command with its redirections applied. */
  redirected(
    redirects: readonly Redirection[],
    outer: SimulatedState,
    simulate: (inner: SimulatedState) => SimulatedState[],
  ): SimulatedState[] {
    if (redirects.length === 0) return simulate(outer);
    const words = this.words(outer);
    let { input } = outer;
    let diverted = false;
    for (const redirect of redirects) {
      const descriptor =
        redirect.descriptor && (redirect.descriptor.type === "FileDescriptor" ? redirect.descriptor.value : -1);
      const text = this.#redirect(redirect, words);
      if (redirect.operator.startsWith("<")) input = descriptor ? input : text;
      else diverted ||= (descriptor ?? 1) === 1;
    }
    return simulate({ ...words.state, input }).map((end) => ({
      ...end,
      input: outer.input,
      output: diverted ? outer.output : end.output,
      // A file that cannot be opened fails the command.
      succeeded: end.succeeded && redirects.some(mayFail) ? undefined : end.succeeded,
    }));
  }

  /** Records the files that a redirection writes, and returns the text that it supplies as input. */
  #redirect(redirect: Redirection, words: WordExpander): string {
    if (redirect.type === "HereDoc")
      return redirect.body.parts ? words.quoted(redirect.body.parts) : redirect.body.text;
    const { operator, target } = redirect;
    if (!target) return UNKNOWN;
    if (operator === "<<<") return `${words.text(target)}\n`;
    const [only] = target.parts ?? [];
    if (operator === "<" && only?.type === "ProcessSubstitution") return this.#substitute(only.script, words.state);
    const names = words
      .fields(target)
      .filter((name) => name !== "" && !(operator.endsWith("&") && /^(\d+-?|-)$/.test(name)));
    const paths = names.map((name) => absolute(words.state.cwd, name));
    if (operator === "<" || operator === "<&")
      return (paths.length === 1 ? this.changes.text(paths[0] ?? "") : undefined) ?? UNKNOWN;
    for (const path of paths) this.changes.add(path, { operation: "write" });
    return UNKNOWN;
  }

  #command(node: Command, state: SimulatedState): SimulatedState[] {
    this.step();
    const outer = this.changes.part;
    this.#setPart(node, node.end);
    const states = runCommand(node, state, this);
    this.changes.part = outer;
    return states;
  }

  /** Changes made inside a script or a function are attributed to the call in the command that the user sees. */
  #setPart({ pos }: SyntaxNode, end: number): void {
    if (this.#depth > 1) return;
    this.changes.part = shortened(this.#source.slice(pos, end));
  }

  #case(node: Case, state: SimulatedState): SimulatedState[] {
    const words = this.words(state);
    const text = words.text(node.word);
    const ends: SimulatedState[] = [];
    let open = [withUnknownStatus(words.state)];
    let falling: SimulatedState[] = [];
    for (const { pattern, body, terminator } of node.items) {
      const results = pattern.map((word) => word.text === "*" || matchesPattern(text, words.pattern(word), words));
      const after = this.runAll(body, [...falling, ...(results.every((result) => result === false) ? [] : open)]);
      if (results.includes(true)) open = [];
      falling = terminator === ";&" ? after : [];
      if (terminator === ";;&") open = [...open, ...after];
      else if (terminator !== ";&") ends.push(...after);
    }
    return [...ends, ...falling, ...open];
  }

  #runInSubshell(node: SyntaxNode, state: SimulatedState): SimulatedState {
    return this.subshell(state, (inner) => this.run(node, inner));
  }

  #substitute(script: ParsedScript | undefined, state: SimulatedState): string {
    if (!script || script.errors?.length) this.changes.unknown();
    if (!script) return UNKNOWN;
    const simulate = (): SimulatedState[] => [this.#runInSubshell(script, { ...state, output: "" })];
    // A script with its own `source` has positions in that text, so it must not be used to quote the command.
    return (script.source ? this.nested(simulate, print(state, UNKNOWN)) : simulate())[0]?.output ?? UNKNOWN;
  }
}

/** The first line of a piece of code, shortened to fit a list in an approval request. */
export function shortened(text: string): string {
  const line = text.trim().split("\n", 1)[0] ?? "";
  return line.length > MAX_PART_LENGTH ? `${line.slice(0, MAX_PART_LENGTH - 1)}…` : line;
}

function mayFail(redirect: Redirection): boolean {
  return redirect.type === "Redirect" && !/^(\/dev\/null|\d)$/.test(redirect.target?.value ?? "");
}
