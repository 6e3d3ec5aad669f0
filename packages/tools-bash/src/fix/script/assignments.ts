import type { SyntaxNode } from "unbash";
import type { Script } from "./script.ts";
import type { Mention } from "./variables.ts";

export function setsVariable({ role }: Mention): boolean {
  return role === "assigned" || role === "loop" || role === "input";
}

/**
 * The assignments that may have given a variable its value at `use`. `isCertain` means that one of them always runs.
 */
export function assignmentsReaching(
  script: Script,
  name: string,
  use: SyntaxNode,
): { assignments: Mention[]; isCertain: boolean } {
  const all = script.mentions(name).filter(setsVariable);
  const scope = script.above(use, "Function");
  const last = all.findLast((assignment) => alwaysPrecedes(script, assignment, use));
  if (!last) return { assignments: all, isCertain: false };
  // A function may be called after any assignment outside it.
  if (script.above(last.node, "Function") !== scope) return { assignments: all, isCertain: true };
  const loops = [...script.all("For"), ...script.all("While"), ...script.all("ArithmeticFor")].filter(
    (loop) => script.contains(loop, use) && !script.contains(loop, last.node),
  );
  const mayIntervene = ({ node, pos }: Mention): boolean => {
    if (script.above(node, "Function") !== scope) return script.above(node, "Function") !== undefined;
    if (pos >= last.pos && pos < use.pos) return true;
    return loops.some((loop) => script.contains(loop, node));
  };
  const appends = last.node.type === "Assignment" && last.node.append;
  return { assignments: appends ? all : all.filter(mayIntervene), isCertain: true };
}

/** Whether the environment, a sourced file or a script that sources this one may have set the value that a use sees. */
export function mayBeSetOutside(script: Script, name: string, use: SyntaxNode): boolean {
  const isSetting = /^[A-Z][A-Z\d_]*$/.test(name);
  const last = script
    .mentions(name)
    .findLast((assignment) => setsVariable(assignment) && alwaysPrecedes(script, assignment, use));
  if (!last) return isSetting || script.sharesShell;
  const scope = script.above(use, "Function");
  const isGlobal = script.above(last.node, "Function") !== scope;
  const mayIntervene = (source: SyntaxNode): boolean => {
    const owner = script.above(source, "Function");
    if (owner !== scope) return isGlobal ? owner !== undefined || source.pos > last.pos : !scope;
    return source.pos > last.pos && source.pos < use.pos;
  };
  return (isGlobal && isSetting && script.maybeSourced) || script.calls(".", "source").some(mayIntervene);
}

function alwaysPrecedes(script: Script, { role, node }: Mention, use: SyntaxNode): boolean {
  if (node.type === "For" || node.type === "Select") return script.contains(node.body, use);
  const command = script.above(node, "Command");
  // An assignment in front of a command holds for that command only.
  if (!command || command.end > use.pos || (role === "assigned" && command.name && node.pos < command.name.pos))
    return false;
  const statement = script.ownStatement(command);
  const block = statement && script.parent(statement);
  const owner = block && script.parent(block);
  return block !== undefined && script.contains(owner?.type === "While" && owner.clause === block ? owner : block, use);
}
