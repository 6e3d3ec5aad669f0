import { posix } from "node:path";
import type { Entry } from "../changes.ts";
import { isKnown, SOME_LINES, UNKNOWN } from "../markers.ts";
import { readOptions } from "../options.ts";
import { patternRegExp, walk } from "../patterns.ts";
import { absolute } from "../shell-state.ts";
import { splitAt } from "../words.ts";
import { type ProgramCall, recordChange } from "./call.ts";

type Run = (call: ProgramCall) => unknown;
type Test = (entry: Entry) => boolean | undefined;

const VALUED =
  /^-(i?(name|path|wholename|regex|lname)|x?type|size|perm|user|group|[ug]id|links|inum|samefile|fstype|[acm](time|min)|\w?newer\w*|used|m(ax|in)depth|regextype|printf)$/;
const KINDS: Readonly<Record<string, string>> = { f: "file", d: "directory", l: "symlink" };

/** Simulates find. Tests on names and types narrow its results, and all other tests are assumed to pass. */
export function find(call: ProgramCall, run: Run): string | undefined {
  const { state, shell } = call;
  const args = call.args.filter((arg, index) => index > 0 || !/^-[HLP]$/.test(arg));
  const start = args.findIndex((arg) => /^(-.|[(!]$)/.test(arg));
  const roots = start < 0 ? args : args.slice(0, start);
  const { tests, actions, maxDepth, printed } = readExpression(call, start < 0 ? [] : args.slice(start));
  if (actions.length === 0 && state.output === undefined) return undefined;
  if (call.hasUnknownArgs && actions.length > 0) shell.changes.unknown();
  const followsLinks = call.args[0] === "-L" || args.includes("-follow");
  const found = (roots.length > 0 ? roots : ["."]).flatMap((root): Entry[] => {
    const path = absolute(state.cwd, root);
    if (path.includes(UNKNOWN) || followsLinks) return [{ name: UNKNOWN, kind: undefined }];
    const below = walk(path, shell.changes, { maxDepth }).map(({ name, kind }) => ({
      name: `${root.replace(/\/$/, "")}/${name}`,
      kind,
    }));
    const kind =
      shell.changes.touched(path) || shell.changes.kind(path) === "symlink" ? undefined : shell.changes.kind(path);
    return [{ name: root, kind }, ...below];
  });
  const passing = (count: number): string[] =>
    found
      .filter((entry) => !isKnown(entry.name) || tests.slice(0, count).every((test) => test(entry) !== false))
      .map(({ name }) => name);

  for (const { action, argv, after } of actions) {
    for (const path of passing(after)) {
      if (action === "-delete") {
        recordChange(call, path, { operation: "remove", noFollow: true });
        continue;
      }
      const inFolder = action.endsWith("dir");
      const [name = "", ...rest] = argv.map((arg) =>
        arg.replaceAll("{}", () => (inFolder ? `./${posix.basename(path)}` : path)),
      );
      const cwd = inFolder ? absolute(state.cwd, posix.dirname(path)) : state.cwd;
      run({ ...call, name, args: rest, state: { ...state, cwd, output: undefined } });
    }
  }
  if (actions.length > 0 || !printed) return undefined;
  return (
    SOME_LINES +
    passing(printed.after)
      .map((path) => path + printed.end)
      .join("")
  );
}

interface Expression {
  tests: Test[];
  /** `after` is the number of tests that come before the action. */
  actions: { action: string; argv: string[]; after: number }[];
  maxDepth?: number;
  printed?: { end: string; after: number };
}

function readExpression(call: ProgramCall, words: readonly string[]): Expression {
  const expression: Expression = { tests: [], actions: [] };
  const { tests, actions } = expression;
  const rest = [...words];
  const prints: NonNullable<Expression["printed"]>[] = [];
  let [negated, branches, formatted] = [false, false, false];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const value = VALUED.test(word) ? (rest.shift() ?? "") : "";
    const test = testFor(word, value);
    const inverted = negated;
    if (test) tests.push((entry) => (inverted && test(entry) !== undefined ? !test(entry) : test(entry)));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      const end = rest.findIndex((arg, index) => arg === ";" || (arg === "+" && rest[index - 1] === "{}"));
      actions.push({ action: word, argv: rest.splice(0, end + 1).slice(0, -1), after: tests.length });
    } else if (word === "-delete") actions.push({ action: word, argv: [], after: tests.length });
    else if (/^-f(print[0f]?|ls)$/.test(word)) recordChange(call, rest.shift() ?? "", { operation: "write" });
    else if (/^-print0?$/.test(word)) prints.push({ end: word === "-print" ? "\n" : "\0", after: tests.length });
    else if (word === "-maxdepth" && /^\d+$/.test(value)) expression.maxDepth = Number(value);
    else if (word === "-files0-from") call.shell.changes.unknown();
    branches ||= /^(-o|-or|,)$/.test(word) || (negated && word === "(");
    formatted ||= /^-(printf|ls)$/.test(word);
    negated = /^(!|-not)$/.test(word) && !negated;
  }
  // With `-o` and the like, a file may be found although any one test fails.
  if (branches) tests.length = 0;
  if (!formatted && prints.length < 2) expression.printed = prints[0] ?? { end: "\n", after: tests.length };
  return expression;
}

function testFor(word: string, value: string): Test | undefined {
  if (word === "-type" && Object.hasOwn(KINDS, value)) return ({ kind }) => kind && kind === KINDS[value];
  const [, ignoreCase, what] = /^-(i?)(name|path)$/.exec(word) ?? [];
  const matcher = what && patternRegExp(value, Boolean(ignoreCase));
  return matcher ? ({ name }) => matcher.test(what === "name" ? posix.basename(name) : name) : undefined;
}

export function xargs(call: ProgramCall, run: Run): undefined {
  const valued =
    "-a -d -E -I -J -L -n -P -s -i[=] -l[=] -e[=] --arg-file --delimiter --max-args --max-procs --max-chars --replace[=]";
  const given = readOptions(call.args, valued, true);
  const [name = "echo", ...args] = given.operands;
  const placeholder = given.value("-I -J -i --replace") ?? (given.has("-i --replace") ? "{}" : undefined);
  const delimiter = given.has("-0 --null") ? "\0" : given.value("-d --delimiter")?.replace("\\n", "\n");
  const { input } = call.state;
  const unreadable =
    given.has("-a --arg-file") || input.includes(UNKNOWN) || (delimiter ? delimiter.length > 1 : /['"\\]/.test(input));
  const text = unreadable ? UNKNOWN : input.replaceAll(SOME_LINES, "");
  const items = splitAt(text, delimiter ?? (placeholder ? "\n" : " \t\n"))
    .map((item) => (delimiter ? item : item.trimStart()))
    .filter(Boolean);
  const inner = { ...call, name, state: { ...call.state, input: "", output: undefined } };
  if (placeholder) {
    for (const item of items) run({ ...inner, args: args.map((arg) => arg.replaceAll(placeholder, () => item)) });
    return;
  }
  const uncertain = new Set([...call.uncertain, ...(isKnown(input) && !given.has("-n -L -l --max-args") ? [] : items)]);
  const single = given.value("-n --max-args") === "1";
  for (const batch of single ? items.map((item) => [item]) : [items]) {
    run({ ...inner, args: [...args, ...batch], uncertain: single ? call.uncertain : uncertain });
  }
}
