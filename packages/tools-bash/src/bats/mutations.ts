import { fromByteString } from "@gaia/core";
import type { Command, SyntaxNode } from "unbash";
import type { ByteString } from "../shell/quoting.ts";
import type { ScriptCoverage } from "./coverage.ts";
import { type RunnableCommand, runnableCommands } from "./runnable-commands.ts";
import type { CopiedScript } from "./scripts-under-test.ts";

/** Taking these out is rarely something that a test could see, or else breaks everything. */
const BOOKKEEPING =
  /^(:|true|set|shopt|local|declare|typeset|readonly|export|unset|sleep|shift|trap|cd|read|break|continue|source|\.)$/;
const CONTROL: readonly string[] = [
  "Script",
  "Statement",
  "CompoundList",
  "If",
  "Elif",
  "Case",
  "CaseItem",
  "For",
  "While",
  "AndOr",
  "BraceGroup",
];

/** A script with one fault put in. */
export interface Mutant extends CopiedScript {
  line: number;
  /** What was done, such as "reversed the condition". */
  change: string;
  /** The start of the command, as it was. */
  code: string;
}

interface Edit {
  change: string;
  text: string;
  /** It changes what the script reports, and cannot change what it does. */
  harmless?: boolean;
}

/**
 * Up to `count` mutants of commands that ran, of each kind in turn and spread over the scripts; the same ones each
 * time. A reversed condition can disarm the guard before an `rm`, so `harmlessOnly` is for runs outside a sandbox.
 */
export function chooseMutants(scripts: readonly ScriptCoverage[], count: number, harmlessOnly: boolean): Mutant[] {
  const kinds = [reverseCondition, changeStatus, dropOutput, dropCommand];
  const candidates = scripts.flatMap((script) =>
    script.unmeasured
      ? []
      : runnableCommands(script.source).flatMap((command, index) =>
          script.commands[index]?.ran ? { script, command } : [],
        ),
  );
  const pools = kinds.map((kind) =>
    candidates.flatMap(({ script, command }) => {
      const edit = kind(command, script.source);
      return edit && (edit.harmless || !harmlessOnly) ? { script, command, edit } : [];
    }),
  );
  const shares = pools.map(() => 0);
  for (let round = 0, left = count; round < count; round++) {
    for (const [index, pool] of pools.entries()) if (round < pool.length && left-- > 0) shares[index] = round + 1;
  }
  return pools
    .flatMap((pool, index) => spread(pool, shares[index] ?? 0))
    .map(({ script: { path, source }, command: { node, line }, edit }) => ({
      path,
      line,
      change: edit.change,
      code: fromByteString(sourceOf(node, source)).split("\n", 1)[0] ?? "",
      source: source.slice(0, node.pos) + edit.text + source.slice(node.end),
    }))
    .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line);
}

/** `count` items at even distances. */
function spread<Item>(items: readonly Item[], count: number): Item[] {
  return Array.from({ length: count }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)] as Item);
}

/** A loop's condition is left alone, since the mutant would often never end. */
function reverseCondition({ node, ancestors }: RunnableCommand, source: ByteString): Edit | undefined {
  const parent = ancestors.at(-1);
  const owner = ancestors.findLast(
    (each) => "clause" in each && each.clause.pos <= node.pos && node.end <= each.clause.end,
  );
  if (owner?.type === "While" || !["Command", "TestCommand", "ArithmeticCommand"].includes(node.type)) return undefined;
  if (parent?.type === "Pipeline" && parent.commands.at(-1) !== node) return undefined;
  const isTest = node.type !== "Command" || /^(\[|test)$/.test(node.name?.text ?? "");
  const decides = owner !== undefined || (isTest && parent?.type === "AndOr" && parent.commands.at(-1) !== node);
  return decides && parent?.type !== "Redirected"
    ? { change: "reversed the condition", text: `{ ! ${sourceOf(node, source)}; }` }
    : undefined;
}

function changeStatus(command: RunnableCommand): Edit | undefined {
  const { name, args = [] } = simple(command) ?? {};
  const status = args[0]?.text;
  if (!/^(exit|return)$/.test(name?.text ?? "") || status === undefined || !/^\d+$/.test(status)) return undefined;
  const text = `${name?.text} ${status === "0" ? 1 : 0}`;
  return { change: `made it \`${text}\``, text, harmless: name?.text === "exit" && isTopLevel(command) };
}

function dropOutput(command: RunnableCommand, source: ByteString): Edit | undefined {
  const node = simple(command);
  if (!node || !/^(echo|printf)$/.test(node.name?.text ?? "") || !/\w/.test(node.args.map(({ text }) => text).join("")))
    return undefined;
  if (node.args[0]?.text === "-v" || node.redirects.some((each) => !/^1?>&2$/.test(sourceOf(each, source))))
    return undefined;
  return {
    change: "dropped its output",
    text: `{ ${sourceOf(node, source)}; } >/dev/null 2>&1`,
    harmless: isTopLevel(command),
  };
}

function dropCommand(command: RunnableCommand, source: ByteString): Edit | undefined {
  const node = simple(command);
  const name = node?.name?.text ?? "";
  if (
    !node ||
    BOOKKEEPING.test(name) ||
    changeStatus(command) ||
    dropOutput(command, source) ||
    reverseCondition(command, source)
  )
    return undefined;
  // The body of a here-document would be left behind as code, and an empty value is what an unset variable has anyway.
  if (node.redirects.some(({ type }) => type === "HereDoc") || /^\w+=(""|''|0|\(\))?$/.test(sourceOf(node, source)))
    return undefined;
  const inLoopCondition = command.ancestors.some((each) => each.type === "While" && node.end <= each.clause.end);
  return inLoopCondition ? undefined : { change: "removed the command", text: ":" };
}

function simple({ node }: RunnableCommand): Command | undefined {
  return node.type === "Command" ? node : undefined;
}

/** Outside functions, subshells, pipelines and redirected blocks, no other part of the script sees output or a status. */
function isTopLevel({ ancestors }: RunnableCommand): boolean {
  return ancestors.every(({ type }) => CONTROL.includes(type));
}

function sourceOf({ pos, end }: SyntaxNode, source: ByteString): ByteString {
  return source.slice(pos, end);
}
