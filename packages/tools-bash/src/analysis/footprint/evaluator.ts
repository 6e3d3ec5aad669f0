import type { Redirection, SyntaxNode } from "unbash";
import type { Changes } from "./changes.ts";
import type { SimulatedState } from "./shell-state.ts";
import type { WordExpander } from "./words.ts";

/**
 * The part of `Interpreter` that loops, builtins and programs call back into. Importing the class would form a circle.
 */
export interface Evaluator {
  readonly changes: Changes;
  readonly redefined: ReadonlySet<string>;
  readonly gnu: boolean;
  step(): void;
  source(text: string, state: SimulatedState): SimulatedState[];
  nested(simulate: () => SimulatedState[], state: SimulatedState): SimulatedState[];
  subshell(outer: SimulatedState, simulate: (inner: SimulatedState) => SimulatedState[]): SimulatedState;
  words(state: SimulatedState): WordExpander;
  run(node: SyntaxNode, state: SimulatedState): SimulatedState[];
  runAll(node: SyntaxNode, states: readonly SimulatedState[]): SimulatedState[];
  redirected(
    redirects: readonly Redirection[],
    outer: SimulatedState,
    simulate: (inner: SimulatedState) => SimulatedState[],
  ): SimulatedState[];
}
