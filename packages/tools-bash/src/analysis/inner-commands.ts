import { listed, programName } from "./argument-tests.ts";
import { AWKS, SHELLS, WRAPPERS } from "./program-rules.ts";
import type { ShellWord } from "./shell-word.ts";

/** One program's part of a call, and what it hands on. */
export interface InnerCommands {
  /** The arguments that are the program's own. */
  own: readonly ShellWord[];
  /** The programs that it starts, each with its arguments. */
  commands?: (readonly ShellWord[])[];
  /** Text that it gives to a shell. */
  script?: string;
  /** Whether it may run more than these. */
  unknown?: boolean;
}

interface Wrapper {
  /** The options whose value is the next word. */
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
  /** Options with which it runs a shell, or splits a text of its own accord. */
  unknown?: RegExp;
}

const PLAIN_WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries<Wrapper>({
    sudo: {
      valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir --prompt",
      unknown: /^-[a-zA-Z]*[is]$|^--(shell|login)/,
    },
    doas: { valued: "-u -C", unknown: /^-s/ },
    env: { valued: "-u -C -a --unset --chdir --argv0", unknown: /^-[iv]*S|^--split/ },
    xargs: { valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars" },
    timeout: { valued: "-k -s --kill-after --signal", operands: 1 },
    nice: { valued: "-n --adjustment" },
    ionice: { valued: "-c -n -p --class --classdata" },
    stdbuf: { valued: "-i -o -e --input --output --error" },
    time: { valued: "-f -o --format --output" },
    flock: { valued: "-w -E --timeout --wait", operands: 1 },
    taskset: { operands: 1 },
    exec: { valued: "-a" },
    nohup: {},
    setsid: {},
    command: {},
    builtin: {},
    busybox: {},
    toybox: {},
  }),
);

const ECHO: ShellWord = { value: "echo", text: "echo", dependsOn: "nothing", tilde: false, single: true };

/** Looks one step through a wrapper, `find -exec`, `sh -c` or `trap`. */
export function innerCommands(program: string, args: readonly ShellWord[]): InnerCommands {
  const name = programName(program);
  if (name === "command" && /^-p?[vV]/.test(args[0]?.value ?? "")) return { own: args };
  const wrapper = PLAIN_WRAPPERS.get(name);
  if (wrapper) return wrapped(name, wrapper, args);
  if (listed("find gfind", name)) return findActions(args);
  if (listed(SHELLS, name)) return shellScript(args);
  if (name === "trap") {
    const [action, ...signals] = args.filter(({ value }) => value !== "--");
    if (!action || signals.length === 0 || action.value.startsWith("-")) return { own: args };
    // In the usual `trap "rm -f $file" EXIT`, a variable stands only for an argument.
    return { own: signals, script: action.value };
  }
  if (name === "eval") return { own: [], script: args.map(({ value }) => value).join(" "), unknown: true };
  if (listed(AWKS, name))
    return { own: args, unknown: args.some(({ value }) => /\bsystem\s*\(|\|&?\s*getline\b/.test(value)) };
  if (listed("fd fdfind", name)) return { own: args, unknown: args.some(({ value }) => /^(-[xX]|--exec)/.test(value)) };
  return { own: args, unknown: listed(`${WRAPPERS} source .`, name) };
}

function wrapped(
  name: string,
  { valued = "", operands = 0, unknown }: Wrapper,
  args: readonly ShellWord[],
): InnerCommands {
  let start = 0;
  for (let word = args[0]; word && /^-|^\w+=/.test(word.value); word = args[start]) {
    // In a cluster such as `-0n`, the last letter takes the value.
    const letter = /^-\w+$/.test(word.value)
      ? [...word.value.slice(1)].findIndex((each) => listed(valued, `-${each}`))
      : -1;
    start += listed(valued, word.value) || (letter >= 0 && letter === word.value.length - 2) ? 2 : 1;
    if (word.value === "--") break;
  }
  const [own, command] = [args.slice(0, start + operands), args.slice(start + operands)];
  if (name === "flock" && listed("-c --command", command[0]?.value ?? "")) return { own, ...scriptIn(command[1]) };
  if (own.some(({ value }) => unknown?.test(value))) return { own: args, unknown: true };
  return { own, commands: [command.length === 0 && name === "xargs" ? [ECHO] : command] };
}

function findActions(args: readonly ShellWord[]): InnerCommands {
  const own: ShellWord[] = [];
  const commands: ShellWord[][] = [];
  let open: ShellWord[] | undefined;
  for (const word of args) {
    if (open && (word.value === ";" || (word.value === "+" && open.at(-1)?.value === "{}"))) open = undefined;
    else if (open) open.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word.value)) {
      open = [];
      commands.push(open);
    } else own.push(word);
  }
  return { own, commands };
}

function shellScript(args: readonly ShellWord[]): InnerCommands {
  const isOption = (word: ShellWord, index: number): boolean =>
    /^[-+]/.test(word.value) || /^[-+]\w*[oO]$/.test(args[index - 1]?.value ?? "");
  const operand = args.findIndex((word, index) => !isOption(word, index));
  const options = (operand < 0 ? args : args.slice(0, operand)).map(({ value }) => value);
  if (options.some((value) => /^-[a-z]*n[a-z]*$|^--(version|help)$/.test(value))) return { own: args };
  if (!options.some((value) => /^-\w*c\w*$/.test(value))) return { own: args, unknown: true };
  return { own: args.filter((_, index) => index !== operand), ...scriptIn(args[operand]) };
}

function scriptIn(word: ShellWord | undefined): Pick<InnerCommands, "script" | "unknown"> {
  return { script: word?.value, unknown: word?.dependsOn !== "nothing" };
}
