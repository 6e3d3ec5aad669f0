import type { SyntaxNode } from "unbash";
import { UNKNOWN } from "./markers.ts";

/** One possible state of the shell at some point in a command. Where the analysis cannot tell, it keeps several. */
export interface SimulatedState {
  readonly cwd: string;
  /** The variables that the command has set. Any variable can be an array, so each is a list; empty means unset. */
  readonly variables: Readonly<Record<string, readonly string[]>>;
  readonly exported: readonly string[];
  /** Looks up the other variables. */
  readonly inherited: (name: string, exportedOnly?: boolean) => string | undefined;
  /** `$0` and the arguments. */
  readonly args: readonly string[];
  /** The possible bodies of each function. `undefined` among them means that it may not be defined. */
  readonly functions: ReadonlyMap<string, readonly (SyntaxNode | undefined)[]>;
  /** The options of `set` and `shopt` that are on. */
  readonly options: readonly string[];
  readonly traps: readonly string[];
  /** The variables that the current function has made local. */
  readonly locals: readonly string[];
  readonly input: string;
  /** What has been printed so far. It is tracked only when a pipe or a substitution reads it. */
  readonly output?: string;
  /** Whether the last command succeeded. Undefined if that cannot be told. */
  readonly succeeded?: boolean;
  /** Set while the state is skipping commands because of this builtin. */
  readonly jump?: "break" | "continue" | "return" | "exit";
}

const SET_BY_BASH =
  /^(BASH\w*|S?RANDOM|SECONDS|EPOCH\w+|E?UID|GROUPS|PPID|LINENO|HOST(NAME|TYPE)|(OS|MACH)TYPE|SHLVL|FUNCNAME|PIPESTATUS|DIRSTACK|_|\W)$/;

export function newShell(cwd: string, inherited: SimulatedState["inherited"], args: readonly string[]): SimulatedState {
  const empty = { variables: {}, exported: [], functions: new Map(), options: [], traps: [], locals: [] };
  return { ...empty, cwd, inherited, args, input: UNKNOWN };
}

/** The elements of a variable or a parameter. */
export function valuesOf(state: SimulatedState, name: string): readonly string[] {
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

export function assign(state: SimulatedState, name: string, values: readonly string[]): SimulatedState {
  return { ...state, variables: { ...state.variables, [name]: values } };
}

/** The environment that a program started from here gets. */
export function environmentOf(state: SimulatedState): SimulatedState["inherited"] {
  return (name) => {
    if (name === "IFS") return undefined;
    const exported = state.exported.includes(name) || state.options.includes("allexport");
    return exported || state.inherited(name, true) !== undefined ? valuesOf(state, name)[0] : undefined;
  };
}

export function print(state: SimulatedState, text: string): SimulatedState {
  return state.output === undefined ? state : { ...state, output: state.output + text };
}

/** Combines states into one, in which every value that they disagree on is unknown. */
export function merge(first: SimulatedState, others: readonly SimulatedState[]): SimulatedState {
  if (others.length === 0) return first;
  const all = [first, ...others];
  const agreed = <Value>(read: (state: SimulatedState) => Value, otherwise: Value): Value => {
    const text = JSON.stringify(read(first));
    return others.every((state) => JSON.stringify(read(state)) === text) ? read(first) : otherwise;
  };
  const every = (read: (state: SimulatedState) => readonly string[]): string[] => [...new Set(all.flatMap(read))];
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
    jump: agreed(({ jump }) => jump, undefined),
  };
}

const MAX_STATES = 16;

/** Drops duplicates, and merges states where there are too many to follow. */
export function distinct(states: readonly SimulatedState[]): SimulatedState[] {
  if (states.length < 2) return [...states];
  const groups = new Map<string, SimulatedState[]>();
  for (const state of states) {
    const key = JSON.stringify({ ...state, succeeded: undefined });
    groups.set(key, [...(groups.get(key) ?? []), state]);
  }
  const kept = groups.size > MAX_STATES ? [states] : [...groups.values()];
  return kept.flatMap(([first, ...others]) => (first ? merge(first, others) : []));
}

/**
 * Makes a path absolute. `..` is not collapsed, because after a symbolic link it means the parent of the link's target.
 */
export function absolute(cwd: string, path: string): string {
  return path.startsWith("/") ? path : `${cwd === "/" ? "" : cwd}/${path}`;
}

/** Keeps the states in which the last command can have had this status, and sets it in them. */
export function withStatus(states: readonly SimulatedState[], succeeded: boolean): SimulatedState[] {
  return states
    .filter((state) => state.jump || state.succeeded !== !succeeded)
    .map((state) => (state.jump ? state : { ...state, succeeded }));
}

export function withUnknownStatus(state: SimulatedState): SimulatedState {
  return { ...state, succeeded: undefined };
}
