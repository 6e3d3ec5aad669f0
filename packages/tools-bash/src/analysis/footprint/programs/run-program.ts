import { listed, programName } from "../../argument-tests.ts";
import { isKnown, UNKNOWN } from "../markers.ts";
import { readOptions } from "../options.ts";
import { absolute, assign, environmentOf, newShell, valuesOf } from "../shell-state.ts";
import { ARCHIVERS } from "./archives.ts";
import { byName, type Program, type ProgramCall, recordChange } from "./call.ts";
import { copy, sync } from "./copies.ts";
import { curl, wget } from "./downloads.ts";
import { find, xargs } from "./find.ts";
import { git } from "./git.ts";
import { OTHER_EFFECTS } from "./other-effects.ts";
import { onlyReads, PRINTERS } from "./readers.ts";
import { awk, dd, patch, runWriter } from "./run-writer.ts";
import { WRITERS } from "./writers.ts";

const SHELLS = "bash sh dash ash";
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;
const SHELL_SCRIPT = /^(?!#!)|^#!\s*\S*\/(env\s+(-S\s+)?)?(ba|da|a)?sh(\s|$)/;

/** A program that runs another. Lists of options are space-separated. */
interface Wrapper {
  valued?: string;
  /** How many operands come before the command. */
  operands?: number;
  chdir?: string;
  outputs?: string;
  /** The options with which the command gets an environment that is not known. */
  resets?: string;
  /** The options with which it runs no command. */
  runsNothingWith?: string;
  unknownWith?: string;
}

const WRAPPERS = byName<Wrapper>({
  "sudo doas": {
    valued: "-u -g -h -p -C -R -T -U -r -t --user --group --prompt",
    chdir: "-D --chdir",
    resets: "always",
    runsNothingWith: "-l -v --list --validate",
    unknownWith: "-i -s -e -R --login --shell --edit --chroot",
  },
  env: {
    valued: "-u -a --unset",
    chdir: "-C --chdir",
    resets: "-i -u --ignore-environment --unset",
    unknownWith: "-S --split-string",
  },
  timeout: { valued: "-k -s --kill-after --signal", operands: 1 },
  nice: { valued: "-n --adjustment" },
  ionice: { valued: "-c -n --class --classdata" },
  stdbuf: { valued: "-i -o -e" },
  time: { valued: "-f --format", outputs: "-o --output" },
  flock: { valued: "-w -E --timeout --wait", operands: 1 },
  "taskset chrt": { operands: 1 },
  exec: { valued: "-a" },
  command: { runsNothingWith: "-v -V" },
  "nohup setsid builtin busybox toybox": {},
});

const PROGRAMS: ReadonlyMap<string, Program> = new Map([
  ...ARCHIVERS,
  ...byName<Program>({
    "cp mv ln install": copy,
    "rsync scp": sync,
    "awk gawk mawk nawk": awk,
    dd,
    patch,
    curl,
    wget,
    git,
  }),
]);

/** Records what a program changes, and returns its output. */
export function runProgram(given: ProgramCall): string {
  const { changes } = given.shell;
  given.shell.step();
  const name = given.name.replace(SYSTEM_FOLDER, "");
  const call = { ...given, name };
  if (name.includes("/")) return runScript(call, name, true);
  const wrapper = WRAPPERS.get(name);
  if (wrapper) return runWrapped(call, wrapper);
  if (/^--(version|help)$/.test(call.args.join(" ")) && isKnown(name)) return UNKNOWN;
  if (listed(SHELLS, name)) return runShell(call);
  if (listed("find gfind", name)) return find(call, runProgram) ?? UNKNOWN;

  const writer = WRITERS.get(programName(name));
  const program = PROGRAMS.get(name);
  const others = OTHER_EFFECTS.get(programName(name));
  if (call.hasUnknownArgs && (writer || program)) changes.unknown();
  if (name === "xargs") xargs(call, runProgram);
  else if (writer) runWriter(call, writer);
  else if (program) program(call);
  else if (!PRINTERS.has(name) && !onlyReads(name, call.args) && !others?.reads?.test(call.args.join(" "))) {
    if (others && !others.scripts?.test(call.args.join(" "))) changes.otherEffect();
    if (!others || others.files) changes.unknown();
  }
  return PRINTERS.get(name)?.(call) ?? UNKNOWN;
}

function runWrapped(call: ProgramCall, wrapper: Wrapper): string {
  const { chdir = "", outputs = "", resets, operands = 0 } = wrapper;
  const given = readOptions(call.args, `${wrapper.valued ?? ""} ${chdir} ${outputs}`, true);
  if (given.has(wrapper.runsNothingWith)) return UNKNOWN;
  if (given.has(wrapper.unknownWith)) call.shell.changes.unknown();
  for (const file of given.values(outputs)) recordChange(call, file, { operation: "write" });
  call.shell.changes.background ||= call.name === "setsid";
  const argv = given.operands.slice(operands);
  if (call.name === "flock" && argv.length > 0)
    recordChange(call, given.operands[0] ?? "", { operation: "attributes" });
  if (call.name === "flock" && /^(-c|--command)$/.test(argv[0] ?? "")) argv.splice(0, 1, "sh", "-c");
  let state = { ...call.state, cwd: given.values(chdir).reduce(absolute, call.state.cwd) };
  if (resets === "always" || given.has(resets)) state = { ...state, variables: {}, inherited: () => UNKNOWN };
  while (/^\w+=/.test(argv[0] ?? "")) {
    const [variable = "", ...value] = argv.shift()?.split("=") ?? [];
    state = { ...assign(state, variable, [value.join("=")]), exported: [...state.exported, variable] };
  }
  const [name, ...args] = argv;
  return name === undefined ? UNKNOWN : runProgram({ ...call, name, args, state });
}

function runShell(call: ProgramCall): string {
  const given = readOptions(call.args, "-o -O --rcfile", true);
  const [first, ...args] = given.operands;
  if (given.has("-n")) return "";
  const options = [...given.values("-o -O"), ...(given.has("-f") ? ["noglob"] : [])];
  if (given.has("-c")) return runText(call, first ?? "", args.length > 0 ? args : [call.name], options);
  if (first !== undefined && !given.has("-s")) return runScript({ ...call, args }, first, false, options);
  return runText(
    { ...call, state: { ...call.state, input: UNKNOWN } },
    call.state.input,
    [call.name, ...given.operands],
    options,
  );
}

function runScript(call: ProgramCall, path: string, byItself: boolean, options: string[] = []): string {
  const text = call.shell.changes.text(absolute(call.state.cwd, path));
  const readable = text !== undefined && (!byItself || SHELL_SCRIPT.test(text));
  return runText(call, readable ? text : UNKNOWN, [path, ...call.args], options);
}

function runText(
  { state, shell, hasUnknownArgs }: ProgramCall,
  text: string,
  args: readonly string[],
  options: string[],
): string {
  if (!isKnown(text) || hasUnknownArgs || valuesOf(state, "BASH_ENV")[0]?.replace(UNKNOWN, "")) shell.changes.unknown();
  if (text === UNKNOWN) return UNKNOWN;
  const fresh = { ...newShell(state.cwd, environmentOf(state), args), options, input: state.input };
  const start = assign(
    { ...fresh, output: state.output === undefined ? undefined : "" },
    "BASH_SOURCE",
    args.slice(0, 1),
  );
  return shell.subshell(start, (inner) => shell.source(text, inner)).output ?? UNKNOWN;
}
