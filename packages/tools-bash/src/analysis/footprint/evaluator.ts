import type { Redirection, SyntaxNode } from "unbash";
import type { Changes } from "./changes.ts";
import type { ShellState } from "./shell-state.ts";
import type { Words } from "./words.ts";

/** What loops, commands and programs ask of the `Interpreter` that calls them, to follow the text inside them. */
export interface Evaluator {
  readonly changes: Changes;
  readonly redefined: ReadonlySet<string>;
  readonly gnu: boolean;
  step(): void;
  source(text: string, state: ShellState): ShellState[];
  nested(follow: () => ShellState[], state: ShellState): ShellState[];
  subshell(outer: ShellState, follow: (inner: ShellState) => ShellState[]): ShellState;
  words(state: ShellState): Words;
  run(node: SyntaxNode, state: ShellState): ShellState[];
  runAll(node: SyntaxNode, states: readonly ShellState[]): ShellState[];
  redirected(
    redirects: readonly Redirection[],
    outer: ShellState,
    follow: (inner: ShellState) => ShellState[],
  ): ShellState[];
}
