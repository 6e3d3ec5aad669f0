import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { ByteString } from "../shell/quoting.ts";

/** The nodes that do something themselves. Keywords, comments and here-documents only belong to one. */
const RUNNABLE = ["Command", "TestCommand", "ArithmeticCommand", "Case", "For", "ArithmeticFor", "Select"];
const SUBSTITUTIONS = ["CommandExpansion", "ProcessSubstitution"];

/** A command of a script, with what surrounds it. */
export interface RunnableCommand {
  node: SyntaxNode;
  /** The line on which it starts. */
  line: number;
  /** From the whole script down to its parent. */
  ancestors: readonly SyntaxNode[];
}

/** A script's commands in the order of its text. Throws, with the line, if it does not parse. */
export function runnableCommands(source: ByteString): RunnableCommand[] {
  const script = parse(source);
  const lineOf = lineFinder(source);
  const [error] = script.errors ?? [];
  if (error) throw new Error(`line ${lineOf(error.pos)} does not parse as sh or bash`);

  const commands: RunnableCommand[] = [];
  const visit = (node: SyntaxNode, ancestors: readonly SyntaxNode[]): void => {
    // Backquotes and here-documents have quoting rules of their own, so they count as part of their command.
    if (node.type === "HereDocBody" || (node.type.endsWith("CommandExpansion") && source[node.pos] === "`")) return;
    if (RUNNABLE.includes(node.type) && !isPartOfLine(node, ancestors, lineOf)) {
      commands.push({ node, line: lineOf(node.pos), ancestors });
    }
    const above = [...ancestors, node];
    forEachChild(node, (child) => void visit(child, above));
  };
  visit(script, []);
  return commands;
}

/** A substitution on one line adds no line. Leaving it alone keeps `$(<file)` and `$(jobs)`, which shells treat specially. */
function isPartOfLine(node: SyntaxNode, ancestors: readonly SyntaxNode[], lineOf: (offset: number) => number): boolean {
  const substitution = ancestors.findLast(({ type }) => SUBSTITUTIONS.some((kind) => type.endsWith(kind)));
  return substitution !== undefined && lineOf(substitution.pos) === lineOf(node.pos);
}

function lineFinder(source: string): (offset: number) => number {
  const lines = new Uint32Array(source.length + 1);
  for (let offset = 0, line = 1; offset <= source.length; offset++) {
    lines[offset] = line;
    if (source[offset] === "\n") line++;
  }
  return (offset) => lines[Math.min(offset, source.length)] ?? 1;
}
