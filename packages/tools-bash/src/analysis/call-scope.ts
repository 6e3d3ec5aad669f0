import type { Scope } from "@gaia/core";
import { listed, programName } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { DESTRUCTIVE } from "./destructive-rules.ts";
import { COVERED_EXACTLY, ruleFor, SAVED_EXACTLY, WITH_SUBCOMMANDS } from "./program-rules.ts";
import { mayHideOptions, type ShellWord } from "./shell-word.ts";

/** A scope and, when it is empty, the reason. */
export interface Coverage {
  scope: Scope;
  why?: string;
}

/** The command that a call is part of. */
export interface WholeCommand {
  text: string;
  dynamic: boolean;
  redefined?: ReadonlySet<string>;
}

/** The rules that permit one call, narrowest first. */
export function callScope(call: Call, whole: WholeCommand): Coverage {
  const [program, ...given] = call.words;
  const exactly = (reason: string, ...wider: string[]): Coverage => {
    // `exact:bash` would cover whatever is piped into it, so a call that is fed stands for the whole command.
    const varies = [...call.assignments, ...call.words].some((word) => word.dependsOn === "state");
    const unknown = varies || (call.fed && whole.dynamic);
    if (unknown) return { scope: [], why: `${reason}, and what it is given is only known when it runs.` };
    return { scope: [`exact:${call.fed ? whole.text : call.text}`, ...wider] };
  };
  if (!program) return exactly("An assignment can change what later commands do");
  const written = program.value;
  if (program.dependsOn !== "nothing") return { scope: [], why: `What ${written} names is only known when it runs.` };
  if (whole.redefined?.has(written)) return { scope: [], why: `${written} is an alias or a function in this shell.` };
  if (call.assignments.length > 0) return exactly(`A variable set before ${written} can change what it does`);
  // With a space in it, a name would pass for a program and its subcommand.
  if (!/^[^\s%]+$/.test(written)) return exactly(`${written} is an unusual name`);

  const name = programName(written);
  const words = name === "git" ? withoutHarmlessGitOptions(given) : given;
  const args = words.map((word) => word.value);
  const hazard = ruleFor(COVERED_EXACTLY, name, args)?.reason ?? variableHazard(name, words);
  if (hazard) return exactly(`${written} ${hazard}`);
  const subcommands = listed(WITH_SUBCOMMANDS, name);
  const guarded = subcommands || COVERED_EXACTLY.some((rule) => listed(rule.programs, name));
  if (guarded && given.some(mayHideOptions)) return exactly(`${written} has options that run or write things`);

  const run = `run:${written}`;
  const powerful = ruleFor(SAVED_EXACTLY, name, args);
  if (powerful) return exactly(`${written} ${powerful.reason}`, run);
  if (ruleFor(DESTRUCTIVE, name, args)) return exactly(`${written} is destructive here`);
  // A relative path names another file in every folder.
  if (/^[^/].*\//.test(written)) return exactly(`${written} is a script or program given by its path`, run);
  if (!subcommands) return { scope: [run] };
  const [subcommand = ""] = args;
  if (/^\w[\w:-]*$/.test(subcommand)) return { scope: [`${run} ${subcommand}`, run] };
  const informs = args.length === 0 || (args.length === 1 && /^--(version|help)$/.test(subcommand));
  return exactly(`${written} has options before its subcommand`, ...(informs ? [run] : []));
}

/** `git -C dir status` does no more than `cd dir; git status`. */
function withoutHarmlessGitOptions(words: readonly ShellWord[]): readonly ShellWord[] {
  let start = 0;
  for (;;) {
    const option = words[start]?.value;
    if (option === "--no-pager" || option === "-P") start += 1;
    else if (option === "-C" && words[start + 1]?.dependsOn === "nothing") start += 2;
    else return words.slice(start);
  }
}

/** `printf -v` and `test -v` take a variable's name, and bash runs the substitutions in its subscript. */
function variableHazard(name: string, words: readonly ShellWord[]): string | undefined {
  const mayBeV = (word: ShellWord): boolean =>
    word.value.startsWith("-v") || (mayHideOptions(word) && !(word.single && /^[\w%./ ]/.test(word.value)));
  if (name === "printf") return words[0] && mayBeV(words[0]) ? "may set a variable" : undefined;
  if (name !== "test" && name !== "[") return undefined;
  const evaluates = words.some((word, index) => {
    const next = words[index + 1];
    if (mayHideOptions(word) && !word.single && !/^\$[?#]$/.test(word.value)) return true;
    return mayBeV(word) && next !== undefined && (next.dependsOn !== "nothing" || next.value.includes("["));
  });
  return evaluates ? "may evaluate a variable's subscript" : undefined;
}
