import type { Change } from "../changes.ts";
import type { Evaluator } from "../evaluator.ts";
import { absolute, type SimulatedState } from "../shell-state.ts";

/** A command with its words expanded. */
export interface ProgramCall {
  name: string;
  args: readonly string[];
  state: SimulatedState;
  shell: Evaluator;
  /** The arguments that may be absent or in another position at run time. */
  uncertain: ReadonlySet<string>;
  /** Whether it may get further arguments at run time, which could be any options. */
  hasUnknownArgs: boolean;
}

/** Records what a call changes, and returns its output if that can be known. */
export type Program = (call: ProgramCall) => string | undefined;

/** Records a change to a path, which may be relative to the call's folder. */
export function recordChange({ state, shell }: ProgramCall, path: string, what: Change): undefined {
  if (path !== "") shell.changes.add(absolute(state.cwd, path), what);
}

/** Builds a map by name from a table whose keys are space-separated lists of names. */
export function byName<Value>(table: Readonly<Record<string, Value>>): ReadonlyMap<string, Value> {
  return new Map(Object.entries(table).flatMap(([names, value]) => names.split(/\s+/).map((name) => [name, value])));
}
