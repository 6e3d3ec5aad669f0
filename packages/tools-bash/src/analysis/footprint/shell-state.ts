import type { SyntaxNode } from "unbash";
import { UNKNOWN } from "./markers.ts";

/** One way in which the shell may stand at some point of a command. */
export interface ShellState {
  readonly cwd: string;
  /** Those that the command has set. Each is a list, as any variable can be an array; an empty one is unset. */
  readonly variables: Readonly<Record<string, readonly string[]>>;
  readonly exported: readonly string[];
  /** Looks up the other variables. */
  readonly inherited: (name: string, exportedOnly?: boolean) => string | undefined;
  /** `$0` and the arguments. */
  readonly args: readonly string[];
  /** The bodies that a name may have. `undefined` among them says that it may be no function. */
  readonly functions: ReadonlyMap<string, readonly (SyntaxNode | undefined)[]>;
  /** The options of `set` and `shopt` that are on. */
  readonly options: readonly string[];
  readonly traps: readonly string[];
  /** The variables that the current function has made local. */
  readonly locals: readonly string[];
  readonly input: string;
  /** What has been printed, where a pipe or a substitution takes it. */
  readonly output?: string;
  /** Of the last command. Undefined if it may go either way. */
  readonly succeeded?: boolean;
  readonly leaving?: "break" | "continue" | "return" | "exit";
}

const SET_BY_BASH =
  /^(BASH\w*|S?RANDOM|SECONDS|EPOCH\w+|E?UID|GROUPS|PPID|LINENO|HOST(NAME|TYPE)|(OS|MACH)TYPE|SHLVL|FUNCNAME|PIPESTATUS|DIRSTACK|_|\W)$/;

/** A new shell. */
export function newShell(cwd: string, inherited: ShellState["inherited"], args: readonly string[]): ShellState {
  const empty = { variables: {}, exported: [], functions: new Map(), options: [], traps: [], locals: [] };
  return { ...empty, cwd, inherited, args, input: UNKNOWN };
}

/** The elements of a variable or a parameter. */
export function valuesOf(state: ShellState, name: string): readonly string[] {
  const { args, variables } = state;
  if (Object.hasOwn(variables, name)) return variables[name] ?? [];
  if (name === "PWD") return [state.cwd];
  if (name === "@" || name === "*") return args.slice(1);
  if (/^\d+$/.test(name)) {
    const index = Number(name);
    // An unknown argument may be any number of them.
    return args.slice(1, index + 1).includes(UNKNOWN) ? [UNKNOWN] : args.slice(index, index + 1);
  }
  if (name === "#") return [args.includes(UNKNOWN) ? UNKNOWN : String(args.length - 1)];
  const value = SET_BY_BASH.test(name) ? UNKNOWN : state.inherited(name);
  return value === undefined ? [] : [value];
}

export function assign(state: ShellState, name: string, values: readonly string[]): ShellState {
  return { ...state, variables: { ...state.variables, [name]: values } };
}

/** The environment that a program started from here gets. */
export function environmentOf(state: ShellState): ShellState["inherited"] {
  return (name) => {
    if (name === "IFS") return undefined;
    const exported = state.exported.includes(name) || state.options.includes("allexport");
    return exported || state.inherited(name, true) !== undefined ? valuesOf(state, name)[0] : undefined;
  };
}

export function print(state: ShellState, text: string): ShellState {
  return state.output === undefined ? state : { ...state, output: state.output + text };
}

/** One state that stands for them all: what they disagree on is unknown. */
export function merge(first: ShellState, others: readonly ShellState[]): ShellState {
  if (others.length === 0) return first;
  const all = [first, ...others];
  const agreed = <Value>(read: (state: ShellState) => Value, otherwise: Value): Value => {
    const text = JSON.stringify(read(first));
    return others.every((state) => JSON.stringify(read(state)) === text) ? read(first) : otherwise;
  };
  const every = (read: (state: ShellState) => readonly string[]): string[] => [...new Set(all.flatMap(read))];
  const names = every(({ variables }) => Object.keys(variables));
  return {
    ...first,
    cwd: agreed(({ cwd }) => cwd, UNKNOWN),
    variables: Object.fromEntries(names.map((name) => [name, agreed((state) => valuesOf(state, name), [UNKNOWN])])),
    args: agreed(({ args }) => args, [first.args[0] ?? UNKNOWN, UNKNOWN]),
    functions: new Map(
      every(({ functions }) => [...functions.keys()]).map((name) => [
        name,
        [...new Set(all.flatMap(({ functions }) => functions.get(name) ?? [undefined]))],
      ]),
    ),
    exported: every(({ exported }) => exported),
    options: every(({ options }) => options),
    traps: every(({ traps }) => traps),
    output: agreed(({ output }) => output, UNKNOWN),
    succeeded: agreed(({ succeeded }) => succeeded, undefined),
    leaving: agreed(({ leaving }) => leaving, undefined),
  };
}

const MAX_STATES = 16;

/** Drops repeats, and merges states where there are too many to follow. */
export function distinct(states: readonly ShellState[]): ShellState[] {
  if (states.length < 2) return [...states];
  const groups = new Map<string, ShellState[]>();
  for (const state of states) {
    const key = JSON.stringify({ ...state, succeeded: undefined });
    groups.set(key, [...(groups.get(key) ?? []), state]);
  }
  const kept = groups.size > MAX_STATES ? [states] : [...groups.values()];
  return kept.flatMap(([first, ...others]) => (first ? merge(first, others) : []));
}

/** A path as a program in that folder would take it. `..` is left in, as it goes up from where a link leads. */
export function absolute(cwd: string, path: string): string {
  return path.startsWith("/") ? path : `${cwd === "/" ? "" : cwd}/${path}`;
}

/** The states in which the last command may have succeeded, or failed. */
export function ending(states: readonly ShellState[], succeeded: boolean): ShellState[] {
  return states
    .filter((state) => state.leaving || state.succeeded !== !succeeded)
    .map((state) => (state.leaving ? state : { ...state, succeeded }));
}

export function eitherWay(state: ShellState): ShellState {
  return { ...state, succeeded: undefined };
}
