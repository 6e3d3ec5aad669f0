import { posix } from "node:path";
import { testResult } from "./conditions.ts";
import { isKnown, UNKNOWN } from "./markers.ts";
import { readOptions } from "./options.ts";
import type { ProgramCall } from "./programs/call.ts";
import { absolute, assign, print, type SimulatedState, valuesOf, withUnknownStatus } from "./shell-state.ts";

type Builtin = (call: ProgramCall) => SimulatedState[];

const TABLE: Readonly<Record<string, Builtin>> = {
  ": true": ({ state }) => [{ ...state, succeeded: true }],
  false: ({ state }) => [{ ...state, succeeded: false }],
  "test [": ({ name, args, state, uncertain }) => [
    { ...state, succeeded: uncertain.size > 0 ? undefined : testResult(name === "[" ? args.slice(0, -1) : args) },
  ],
  "exit return": ({ name, args: [code = ""], state }) => [
    { ...state, jump: name as "exit" | "return", succeeded: /^\d$/.test(code) ? code === "0" : undefined },
  ],
  "break continue": ({ name, args, state }) => {
    const jump = name as "break" | "continue";
    // `break 2` and the like may resume anywhere, so both the jump and carrying on are simulated.
    return args.length > 0 ? [state, { ...state, jump: "break" }] : [{ ...state, jump }];
  },
  "cd pushd": changeFolder,
  popd: ({ args, state }) => {
    const [cwd = UNKNOWN, ...stack] = args.length > 0 ? [] : valuesOf(state, "DIRSTACK");
    return [withUnknownStatus(print(assign({ ...state, cwd }, "DIRSTACK", stack), UNKNOWN))];
  },
  shift: ({ args: [count = "1"], state }) => {
    const [zero = "", ...rest] = state.args;
    if (!/^\d+$/.test(count) || rest.includes(UNKNOWN)) return [withUnknownStatus({ ...state, args: [zero, UNKNOWN] })];
    const succeeded = Number(count) <= rest.length;
    return [{ ...state, succeeded, args: succeeded ? [zero, ...rest.slice(Number(count))] : state.args }];
  },
  set: ({ args, state }) => {
    const given = readOptions(
      args.map((arg) => arg.replace(/^\+/, "-")),
      "-o",
      true,
    );
    // `set +f` counts as `set -f`. That is safe, because an option only ever adds to the footprint.
    const named = [
      ...given.values("-o"),
      ...(given.has("-f") ? ["noglob"] : []),
      ...(given.has("-a") ? ["allexport"] : []),
    ];
    const replaces = given.operands.length > 0 || args.includes("--");
    const positional = replaces
      ? [state.args[0] ?? "", ...args.slice(args.length - given.operands.length)]
      : state.args;
    return [withUnknownStatus({ ...withOptions(state, named), args: positional })];
  },
  shopt: ({ args, state }) => [withUnknownStatus(withOptions(state, args.includes("-s") ? args : []))],
  unset: ({ args, state }) => [
    withUnknownStatus(
      args.includes("-f")
        ? { ...state, functions: new Map([...state.functions].filter(([name]) => !args.includes(name))) }
        : args.reduce(
            (next, name) => assign(next, name.replace(/\[.*/s, ""), name.includes("[") ? [UNKNOWN] : []),
            state,
          ),
    ),
  ],
  "read mapfile readarray getopts let": ({ args, state }) => {
    const names = [...(args.join(" ").match(/(?<![-\w])[a-z_]\w*/gi) ?? []), "REPLY", "MAPFILE", "OPTARG", "OPTIND"];
    return [
      withUnknownStatus(names.reduce((next, name) => assign(next, name, [UNKNOWN]), { ...state, input: UNKNOWN })),
    ];
  },
  printf: ({ args: [format = "", ...values], state }) => {
    if (format === "-v") return [withUnknownStatus(assign(state, values[0] ?? "", [UNKNOWN]))];
    const end = { "%s": "", "%s\\n": "\n", "%s\\0": "\0" }[format];
    return [
      withUnknownStatus(print(state, typeof end === "string" ? values.map((value) => value + end).join("") : UNKNOWN)),
    ];
  },
  trap: ({ args, state }) => {
    const [action = "", ...signals] = args.filter((arg) => arg !== "--");
    const sets = signals.length > 0 && !action.startsWith("-");
    return [withUnknownStatus(sets ? { ...state, traps: [...new Set([...state.traps, action])] } : state)];
  },
  eval: ({ args, state, shell }) => shell.source(args.join(" "), state),
  "source .": ({ args: [file = "", ...args], state, shell }) => {
    const text = shell.changes.text(absolute(state.cwd, file));
    if (text === undefined) shell.changes.unknown();
    const inner = assign(args.length > 0 ? { ...state, args: [state.args[0] ?? "", ...args] } : state, "BASH_SOURCE", [
      file,
    ]);
    return shell.source(text ?? "", inner).map((end) => ({
      ...assign(end, "BASH_SOURCE", valuesOf(state, "BASH_SOURCE")),
      args: args.length > 0 ? state.args : end.args,
      jump: end.jump === "return" ? undefined : end.jump,
    }));
  },
};

/** The builtins that change the shell itself. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(TABLE).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

function withOptions(state: SimulatedState, names: readonly string[]): SimulatedState {
  return { ...state, options: [...new Set([...state.options, ...names])] };
}

function changeFolder({ name, args, state, shell, uncertain }: ProgramCall): SimulatedState[] {
  const given = readOptions(args, "", true);
  const [operand] = given.operands;
  const target =
    operand === undefined ? valuesOf(state, "HOME")[0] : operand === "-" ? valuesOf(state, "OLDPWD")[0] : operand;
  const searched =
    (valuesOf(state, "CDPATH")[0] || state.options.includes("cdable_vars")) && !/^\.{0,2}(\/|$)/.test(target ?? "");
  const rotates = name === "pushd" && (!/^[^+]/.test(operand ?? "") || !given.only(""));
  const path =
    target === undefined || searched || rotates || uncertain.size > 0 ? UNKNOWN : absolute(state.cwd, target);
  const physical = given.has("-P") || state.options.includes("physical");
  const cwd = !isKnown(path) ? UNKNOWN : physical ? shell.changes.realPath(path) : posix.resolve(path);
  let moved = assign({ ...state, cwd, succeeded: true }, "OLDPWD", [state.cwd]);
  if (name === "pushd") moved = assign(moved, "DIRSTACK", [state.cwd, ...valuesOf(state, "DIRSTACK")]);
  if (name === "pushd" || operand === "-") moved = print(moved, UNKNOWN);
  // What follows a failed cd runs in the old folder.
  const stayed = { ...state, succeeded: false };
  const [isFolder, canEnter] = [shell.changes.isFolder(cwd), shell.changes.canEnter(cwd)];
  if (isFolder && canEnter) return [moved];
  return isFolder === false && !shell.changes.anyUnknown && !target?.includes("..") ? [stayed] : [moved, stayed];
}
