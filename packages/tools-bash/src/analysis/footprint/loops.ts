import type { ArithmeticFor, For, Select, While } from "unbash";
import type { Evaluator } from "./evaluator.ts";
import { SOME_LINES, UNKNOWN } from "./markers.ts";
import { readOptions } from "./options.ts";
import { assign, distinct, merge, type SimulatedState, valuesOf, withStatus } from "./shell-state.ts";

/** A `while` loop whose condition is known is simulated one iteration at a time, up to this many. */
const MAX_ITERATIONS = 32;

type Iteration = (state: SimulatedState) => SimulatedState[];

/** Simulates a loop. */
export function runLoop(
  node: For | Select | ArithmeticFor | While,
  state: SimulatedState,
  shell: Evaluator,
): SimulatedState[] {
  const body: Iteration = (inner) => shell.run(node.body, inner);
  if (node.type === "While") return whileLoop(node, state, shell);
  const words = shell.words(state);
  if (node.type === "ArithmeticFor") {
    for (const part of [node.initialize, node.test, node.update]) if (part) words.sideEffects(part);
    return untilStable([body], words.state);
  }
  const values = node.wordlist?.flatMap((word) => words.fields(word)) ?? valuesOf(state, "@");
  const iterations = values.map(
    (value): Iteration =>
      (inner) =>
        body(assign(inner, node.name.value, [value])),
  );
  const certain = node.type === "For" && words.uncertain.size === 0 && !values.some((value) => value.includes(UNKNOWN));
  if (!certain) return untilStable(iterations, assign(words.state, node.name.value, [UNKNOWN]));
  const ends = iterations.reduce(
    (states, iteration) =>
      distinct(states.flatMap((each) => (each.jump ? each : iteration(each).map(clearJump("continue"))))),
    [words.state],
  );
  return ends.map(clearJump("break"));
}

function whileLoop(node: While, state: SimulatedState, shell: Evaluator): SimulatedState[] {
  const reading = linesRead(node, state, shell);
  if (reading) {
    const { name, lines } = reading;
    const start = assign({ ...state, input: UNKNOWN }, name, [UNKNOWN]);
    return untilStable(
      lines.map((line) => (inner) => shell.run(node.body, assign(inner, name, [line]))),
      start,
    );
  }
  const loopsOnSuccess = node.kind === "while";
  const ends: SimulatedState[] = [];
  const iteration: Iteration = (inner) => {
    const tested = shell.run(node.clause, inner);
    ends.push(...withStatus(tested, !loopsOnSuccess));
    return shell.runAll(node.body, withStatus(tested, loopsOnSuccess));
  };
  let states = [state];
  for (let count = 0; count < MAX_ITERATIONS && ends.length === 0 && states.length > 0; count++) {
    const after = distinct(states.flatMap(iteration)).map(clearJump("continue"));
    ends.push(...after.filter(({ jump }) => jump === "break"));
    states = after.filter(({ jump }) => !jump);
    // One branch may `exit` or `return` while the others go on looping.
    for (const ended of after.filter(({ jump }) => jump && jump !== "break")) ends.push(ended);
  }
  const rest = states.flatMap((each) => untilStable([iteration], each));
  return distinct([...ends, ...rest].map(clearJump("break")));
}

/** For `while read name`, the values that the name may get. */
function linesRead(
  node: While,
  state: SimulatedState,
  shell: Evaluator,
): { name: string; lines: string[] } | undefined {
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
 * Simulates iterations that may run in any order, any number of times. A variable that one of them changes is unknown
 * to the next, so they are simulated again until nothing more becomes unknown.
 */
function untilStable(iterations: readonly Iteration[], entry: SimulatedState): SimulatedState[] {
  const key = (state: SimulatedState): string => JSON.stringify({ ...state, succeeded: undefined });
  for (let state = entry, pass = 0; ; pass++) {
    const start = state;
    const ends = iterations
      .flatMap((iteration) => iteration(start))
      .map(clearJump("continue"))
      .map(clearJump("break"));
    state = merge(
      start,
      ends.filter(({ jump }) => !jump),
    );
    // The second pass sees the files that the first one makes.
    if (pass > 0 && key(state) === key(start)) return distinct([state, ...ends.filter(({ jump }) => jump)]);
  }
}

function clearJump(handled: SimulatedState["jump"]): (state: SimulatedState) => SimulatedState {
  return (state) => (state.jump === handled ? { ...state, jump: undefined } : state);
}
