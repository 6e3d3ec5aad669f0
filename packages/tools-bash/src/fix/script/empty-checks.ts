import type { SyntaxNode } from "unbash";
import type { Script } from "./script.ts";
import type { NodeOf } from "./tree.ts";

const TEST = "^(?:\\[\\[?|test) ";
const END = "(?: \\]\\]?)?;?$";
const LEAVES = /\b(exit|return|die|usage|fail|fatal)\b[^\n]*[\s;}]*$/;

/** Whether the script has made sure that a variable or argument is not empty where it is used. */
export function isCheckedBefore(script: Script, name: string, use: SyntaxNode): boolean {
  const value = `"\\$\\{?${name}(?::?-)?\\}?"`;
  const isSet = (test: string): boolean =>
    new RegExp(`${TEST}-[nfderswx] ${value}${END}`).test(test) || countsArguments(test, name, /^(eq|ge)$/);
  const isMissing = (test: string): boolean =>
    new RegExp(`${TEST}(-z|! -[fderswx]) ${value}${END}`).test(test) || countsArguments(test, name, /^(ne|lt)$/);
  const comesFirst = (guard: SyntaxNode): boolean => {
    const block = script.above(guard, "CompoundList", "Script");
    const isSameScope = script.above(guard, "Function") === script.above(use, "Function") || !/^\d/.test(name);
    return guard.end <= use.pos && isSameScope && block !== undefined && script.contains(block, use);
  };
  // Only the statements that name the value, or count the arguments, can be its guards.
  const named = [...script.mentions(name), ...(/^\d/.test(name) ? script.mentions("#") : [])];
  const around = <Type extends "If" | "AndOr">(type: Type): NodeOf<Type>[] =>
    [...new Set(named.flatMap(({ node, pos }) => (pos < use.pos && script.above(node, type)) || []))] as NodeOf<Type>[];
  const byIf = around("If").some((node) => {
    const tests = script.source(node.clause);
    if (script.contains(node.then, use)) return !tests.includes("||") && tests.split(" && ").some(isSet);
    return (
      comesFirst(node) &&
      LEAVES.test(script.source(node.then)) &&
      !tests.includes("&&") &&
      tests.split(" || ").some(isMissing)
    );
  });
  const byList = around("AndOr").some((node) => {
    const [test = "", action = ""] = node.commands.map((command) => script.source(command));
    if (script.contains(node, use)) return node.operators.every((each) => each === "&&") && isSet(test);
    return LEAVES.test(action) && comesFirst(node) && (node.operators[0] === "||" ? isSet(test) : isMissing(test));
  });
  return byIf || byList;
}

/** Whether a test compares `$#`, by one of these operators, with a number that includes this argument. */
function countsArguments(test: string, position: string, operators: RegExp): boolean {
  const [, operator = "", count] = new RegExp(`${TEST}"?\\$#"? -(\\w\\w) (\\d+)${END}`).exec(test) ?? [];
  if (operator === "eq" && count === "0") return position === "1" && operators.test("lt");
  return operators.test(operator) && Number(position) <= Number(count);
}
