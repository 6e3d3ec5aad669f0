import type { ArithmeticFor, For, Select, While } from "unbash";
import type { Evaluator } from "./evaluator.ts";
import { SOME_LINES, UNKNOWN } from "./markers.ts";
import { readOptions } from "./options.ts";
import { assign, distinct, ending, merge, type ShellState, valuesOf } from "./shell-state.ts";

/** A `while` loop whose condition is known is followed round by round, up to this many. */
const MAX_ROUNDS = 32;

type Round = (state: ShellState) => ShellState[];

/** Follows a loop. */
export function runLoop(node: For | Select | ArithmeticFor | While, state: ShellState, shell: Evaluator): ShellState[] {
  const body: Round = (inner) => shell.run(node.body, inner);
  if (node.type === "While") return whileLoop(node, state, shell);
  const words = shell.words(state);
  if (node.type === "ArithmeticFor") {
    for (const part of [node.initialize, node.test, node.update]) if (part) words.sideEffects(part);
    return inAnyOrder([body], words.state);
  }
  const values = node.wordlist?.flatMap((word) => words.fields(word)) ?? valuesOf(state, "@");
  const rounds = values.map(
    (value): Round =>
      (inner) =>
        body(assign(inner, node.name.value, [value])),
  );
  const certain = node.type === "For" && words.uncertain.size === 0 && !values.some((value) => value.includes(UNKNOWN));
  if (!certain) return inAnyOrder(rounds, assign(words.state, node.name.value, [UNKNOWN]));
  const ends = rounds.reduce(
    (states, round) => distinct(states.flatMap((each) => (each.leaving ? each : round(each).map(past("continue"))))),
    [words.state],
  );
  return ends.map(past("break"));
}

function whileLoop(node: While, state: ShellState, shell: Evaluator): ShellState[] {
  const reading = linesRead(node, state, shell);
  if (reading) {
    const { name, lines } = reading;
    const start = assign({ ...state, input: UNKNOWN }, name, [UNKNOWN]);
    return inAnyOrder(
      lines.map((line) => (inner) => shell.run(node.body, assign(inner, name, [line]))),
      start,
    );
  }
  const goesOn = node.kind === "while";
  const ends: ShellState[] = [];
  const round: Round = (inner) => {
    const tested = shell.run(node.clause, inner);
    ends.push(...ending(tested, !goesOn));
    return shell.runAll(node.body, ending(tested, goesOn));
  };
  let states = [state];
  for (let count = 0; count < MAX_ROUNDS && ends.length === 0 && states.length > 0; count++) {
    const after = distinct(states.flatMap(round)).map(past("continue"));
    ends.push(...after.filter(({ leaving }) => leaving === "break"));
    states = after.filter(({ leaving }) => !leaving);
    // An exit does not end the following of the other ways.
    for (const gone of after.filter(({ leaving }) => leaving && leaving !== "break")) ends.push(gone);
  }
  const rest = states.flatMap((each) => inAnyOrder([round], each));
  return distinct([...ends, ...rest].map(past("break")));
}

/** For `while read name`, the values that the name may get. */
function linesRead(node: While, state: ShellState, shell: Evaluator): { name: string; lines: string[] } | undefined {
  const [statement, ...more] = node.clause.commands;
  const command = statement?.command;
  if (node.kind !== "while" || more.length > 0 || command?.type !== "Command" || command.name?.text !== "read")
    return undefined;
  const given = readOptions(
    command.args.map((word) => (word.type === "Word" ? word.value : "-?")),
    "-d",
  );
  const [name, ...others] = given.operands;
  if (!name || others.length > 0 || !given.only("-r -d") || command.redirects.length > 0) return undefined;
  if (state.input.includes(UNKNOWN) || (!given.has("-r") && state.input.includes("\\"))) return undefined;
  const prefix = command.prefix.find((part) => part.type === "Assignment" && part.name === "IFS");
  const separators =
    prefix?.type === "Assignment" && prefix.value.type === "Word"
      ? shell.words(state).text(prefix.value)
      : (valuesOf(state, "IFS")[0] ?? " \t\n");
  if (!/^( \t\n|\n|)$/.test(separators)) return undefined;
  const delimiter = given.has("-d") ? given.value("-d")?.[0] || "\0" : "\n";
  const lines = state.input.replaceAll(SOME_LINES, "").split(delimiter);
  if (lines.at(-1) === "") lines.pop();
  return { name, lines: lines.map((line) => (separators.includes(" ") ? line.replace(/^[ \t]+|[ \t]+$/g, "") : line)) };
}

/**
 * Follows rounds that may come in any order, any number of times. What they change is unknown to the next round, so
 * they are followed again until nothing more becomes unknown.
 */
function inAnyOrder(rounds: readonly Round[], entry: ShellState): ShellState[] {
  const key = (state: ShellState): string => JSON.stringify({ ...state, succeeded: undefined });
  for (let state = entry, pass = 0; ; pass++) {
    const start = state;
    const ends = rounds
      .flatMap((round) => round(start))
      .map(past("continue"))
      .map(past("break"));
    state = merge(
      start,
      ends.filter(({ leaving }) => !leaving),
    );
    // The second pass sees the files that the first one makes.
    if (pass > 0 && key(state) === key(start)) return distinct([state, ...ends.filter(({ leaving }) => leaving)]);
  }
}

function past(jump: ShellState["leaving"]): (state: ShellState) => ShellState {
  return (state) => (state.leaving === jump ? { ...state, leaving: undefined } : state);
}
