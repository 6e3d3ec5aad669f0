import type { Change } from "../changes.ts";
import type { Evaluator } from "../evaluator.ts";
import { absolute, type ShellState } from "../shell-state.ts";

/** A command with its words expanded. */
export interface Call {
  name: string;
  args: readonly string[];
  state: ShellState;
  shell: Evaluator;
  /** The arguments that may be missing or stand elsewhere. */
  uncertain: ReadonlySet<string>;
  /** Whether there may be arguments, and so options, that are not known. */
  unbounded: boolean;
}

/** Notes what a call changes, and gives what it prints if that can be told. */
export type Program = (call: Call) => string | undefined;

/** Notes a change to a path as the call names it. */
export function change({ state, shell }: Call, path: string, what: Change): undefined {
  if (path !== "") shell.changes.add(absolute(state.cwd, path), what);
}

/** Makes a table from one whose keys are several names with spaces between. */
export function byName<Value>(table: Readonly<Record<string, Value>>): ReadonlyMap<string, Value> {
  return new Map(Object.entries(table).flatMap(([names, value]) => names.split(/\s+/).map((name) => [name, value])));
}
