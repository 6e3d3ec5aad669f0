import { counted, oneLine, printable } from "@gaia/core";
import type { LeftFinding, RepairResult } from "@gaia/tools-bash";
import type { FoundScript } from "../../scripts/find-scripts.ts";

const MAX_LISTED_LINES = 12;

/** One script, with its fixed but unsaved content. */
export interface FixedScript extends FoundScript {
  realPath: string;
  before: Buffer;
  result: RepairResult;
  /** Sentences for the report about its tests, its shebang and what was compared. */
  notes: string[];
  /** Whether the script was to be ported, and still needs bash. */
  needsBash?: boolean;
}

/** The results so far of one run of the fixer. */
export interface FixRun {
  port: boolean;
  fixed: FixedScript[];
  /** The files that were left as they are. `failed` is false for a kind of file that the fixer does not handle. */
  untouched: { name: string; reason: string; failed: boolean }[];
  state: "unsaved" | "checked" | "saved";
  /** Why the model was needed and could not be used. */
  noModel?: string;
  /** Whether something needed approval when nobody could be asked. */
  unapproved?: boolean;
}

export function isChanged({ before, result }: FixedScript): boolean {
  return !result.content.equals(before);
}

/** Whether nothing is left to do: no warning or error, no script that needs bash, and no change that is not saved. */
export function passes({ fixed, untouched, state }: FixRun): boolean {
  const isDone = (script: FixedScript): boolean =>
    !script.needsBash && !script.result.left.some(isSerious) && (state === "saved" || !isChanged(script));
  return fixed.every(isDone) && !untouched.some(({ failed }) => failed);
}

/** What the user should know about a script's changes before approving them. */
export function warningsFor(script: FixedScript): string[] {
  const name = printable(script.name);
  const effects = grouped(script.result.effects, ({ text }) => text).map(
    ([first, also]) => `${name}:${first.line}: acts differently: ${oneLine(first.text, 300)}${also}`,
  );
  return [...effects, ...script.notes.map((note) => `${name}: ${note}`)];
}

export function reportOf(run: FixRun): string {
  const lines = run.fixed.flatMap((script) => [...warningsFor(script), ...describeRemaining(script)]);
  for (const { name, reason } of run.untouched)
    lines.push(`${printable(name)} was left as it is: ${reason.replace(/\.$/, "")}.`);
  if (run.noModel) lines.push(`The model's part was not done: ${run.noModel}`);
  return [...lines, ...(lines.length > 0 ? [""] : []), ...totalsOf(run)].join("\n");
}

function describeRemaining({ name, result }: FixedScript): string[] {
  // Warnings and errors get a line each, with ShellCheck's own words.
  const key = (left: LeftFinding): string =>
    isSerious(left) ? `${left.line} ${left.message}` : `${left.code} ${left.reason}`;
  return grouped(result.left, key).map(([{ line, severity, code, message, reason }, also]) => {
    const finding = `${printable(name)}:${line}: ${severity}: ${oneLine(message, 300)} [${code}]${also}`;
    return `${finding}\n  Left: ${oneLine(reason, 300)}.`;
  });
}

function totalsOf({ fixed, untouched, state }: FixRun): string[] {
  const cleared = fixed.flatMap(({ result }) => result.cleared);
  const left = fixed.flatMap(({ result }) => result.left);
  const changed = fixed.filter(isChanged).length;
  if (changed === 0 && left.length === 0) {
    return [untouched.length > 0 ? "No file was changed." : `Nothing to change in ${counted(fixed.length, "script")}.`];
  }
  const share = (what: string, wanted: boolean): string[] => {
    const [done, open] = [
      cleared.filter((each) => isSerious(each) === wanted),
      left.filter((each) => isSerious(each) === wanted),
    ];
    const by = (author: string): number => done.filter((each) => each.by === author).length;
    const authors = ` (ShellCheck ${by("shellcheck")}, rules ${by("rule")}, the model ${by("model")})`;
    const count = `${done.length} ${state === "saved" || changed === 0 ? "fixed" : "fixable"}${done.length > 0 ? authors : ""}`;
    return done.length + open.length === 0 ? [] : [`${what}: ${count}, ${open.length} left.`];
  };
  const scripts = counted(changed, "script");
  const outcome = {
    saved: `Changed ${scripts}.`,
    checked: `${scripts} would change.`,
    unsaved: "No file was changed.",
  };
  return [
    ...share("Warnings and errors", true),
    ...share("Other findings", false),
    outcome[changed > 0 ? state : "unsaved"],
  ];
}

/** Groups items by `key`. Returns the first of each group, with a text such as " (also lines 4, 9)" for the others. */
function grouped<Item extends { line: number }>(items: readonly Item[], key: (item: Item) => string): [Item, string][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return [...groups.values()].map(([first, ...others]) => {
    const lines = [...new Set(others.map(({ line }) => line))].filter((line) => line !== first.line);
    const more = lines.length > MAX_LISTED_LINES ? ` and ${lines.length - MAX_LISTED_LINES} more` : "";
    const listed = `line${lines.length > 1 ? "s" : ""} ${lines.slice(0, MAX_LISTED_LINES).join(", ")}${more}`;
    return [first, lines.length > 0 ? ` (also ${listed})` : ""];
  });
}

function isSerious({ severity }: Pick<LeftFinding, "severity">): boolean {
  return severity === "error" || severity === "warning";
}
