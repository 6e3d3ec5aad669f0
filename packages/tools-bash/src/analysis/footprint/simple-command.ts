import type { Assignment, Command, SyntaxNode } from "unbash";
import { BUILTINS } from "./builtins.ts";
import type { Evaluator } from "./evaluator.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import type { ProgramCall } from "./programs/call.ts";
import { runProgram } from "./programs/run-program.ts";
import { assign, print, type SimulatedState, valuesOf, withUnknownStatus } from "./shell-state.ts";
import type { WordExpander } from "./words.ts";

const DECLARES = /^(declare|typeset|local|export|readonly)$/;

/** Simulates a simple command: its assignments, and the call of a function, a builtin or a program. */
export function runCommand(node: Command, state: SimulatedState, shell: Evaluator): SimulatedState[] {
  const words = shell.words(state);
  const argv = node.name ? words.fields(node.name) : [];
  const declared: [string, readonly string[]][] = [];
  for (const word of node.args) {
    if (word.type === "Word") argv.push(...words.fields(word));
    else if (DECLARES.test(argv[0] ?? "")) declared.push([word.name, assignedValues(word, words)]);
    else argv.push(assignedValues(word, words).join(" ").replace(/^/, `${word.name}=`));
  }
  const before = words.state;
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  for (const each of assignments) {
    const values = assignedValues(each, words);
    words.state = assign(words.state, each.name, values);
  }
  const [name, ...args] = argv;
  if (name === undefined) return shell.redirected(node.redirects, words.state, (inner) => [withUnknownStatus(inner)]);

  const names = assignments.map((each) => each.name);
  const ends = shell.redirected(node.redirects, before, (opened) => {
    const inner = names.reduce((next, each) => assign(next, each, valuesOf(words.state, each)), opened);
    const exported = [...new Set([...inner.exported, ...names])];
    const { uncertain, hasUnknownArgs } = words;
    const call = { name, args, state: { ...inner, exported }, shell, uncertain, hasUnknownArgs };
    return DECLARES.test(name)
      ? [declare(call, declared)]
      : (inner.functions.get(name) ?? [undefined]).flatMap((body) => dispatch(call, body));
  });
  return ends.map((end) => {
    const restored = restore(end, before, names);
    const exported = end.exported.filter((each) => !names.includes(each) || before.exported.includes(each));
    // After `exec` with no program, the redirections stay in force.
    const kept = name === "exec" && node.redirects.length > 0;
    return kept ? print({ ...restored, input: UNKNOWN }, UNKNOWN) : { ...restored, exported };
  });
}

function dispatch(call: ProgramCall, body: SyntaxNode | undefined): SimulatedState[] {
  const { name, args, state, shell } = call;
  if (body) {
    const inner = { ...state, args: [state.args[0] ?? "", ...args], locals: [] };
    return shell
      .nested(() => shell.run(body, inner), inner)
      .map((end) => ({
        ...restore(end, state, end.locals),
        args: state.args,
        locals: state.locals,
        jump: end.jump === "exit" ? "exit" : undefined,
      }));
  }
  if (shell.redefined.has(name)) shell.changes.unknown();
  const [first = "", ...rest] = args.filter((arg, index) => index > 0 || !/^(-p|--)$/.test(arg));
  const bare = /^(command|builtin)$/.test(name) && BUILTINS.has(first) ? { ...call, name: first, args: rest } : call;
  return BUILTINS.get(bare.name)?.(bare) ?? [withUnknownStatus(print(state, runProgram(call)))];
}

function assignedValues({ name, value, append, index }: Assignment, words: WordExpander): readonly string[] {
  const old = append ? valuesOf(words.state, name) : [];
  const values =
    value.type === "Word"
      ? [(old[0] ?? "") + words.text(value), ...old.slice(1)]
      : [...old, ...value.elements.flatMap((word) => words.fields(word))];
  const keyed = index || (value.type === "ArrayValue" && value.elements.some(({ text }) => text.startsWith("[")));
  return keyed || words.state.options.includes(`converts:${name}`) ? [UNKNOWN] : values;
}

function declare({ name, args, state, shell }: ProgramCall, declared: [string, readonly string[]][]): SimulatedState {
  const flags = args.filter((arg) => arg.startsWith("-")).join("");
  if (/[fFp]/.test(flags)) return withUnknownStatus(print(state, UNKNOWN));
  // After `declare -n`, any later assignment may go to another variable.
  if (flags.includes("n") || !args.every(isKnown)) shell.changes.unknown();
  const local = /^(local|declare|typeset)$/.test(name) && !flags.includes("g");
  const plain = args
    .filter((arg) => !/^[-+]/.test(arg))
    .map((arg): [string, readonly string[]] => {
      const [, variable = arg, value] = /^(\w+)=(.*)$/s.exec(arg) ?? [];
      return [variable, value !== undefined ? [value] : name === "local" ? [] : valuesOf(state, variable)];
    });
  const all = [...plain, ...declared];
  const names = all.map(([variable]) => variable);
  // These attributes change every value that the variable is given.
  const converts = /[ilu]/.test(flags);
  const also = (list: readonly string[], more: string[]): string[] => [...new Set([...list, ...more])];
  return {
    ...all.reduce((next, [variable, values]) => assign(next, variable, converts ? [UNKNOWN] : values), state),
    exported: also(state.exported, name === "export" || flags.includes("x") ? names : []),
    locals: also(state.locals, local ? names : []),
    options: also(state.options, converts ? names.map((variable) => `converts:${variable}`) : []),
    succeeded: undefined,
  };
}

function restore(state: SimulatedState, earlier: SimulatedState, names: readonly string[]): SimulatedState {
  return names.reduce((next, name) => assign(next, name, valuesOf(earlier, name)), state);
}
