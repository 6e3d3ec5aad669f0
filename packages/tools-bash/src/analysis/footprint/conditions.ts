import type { TestExpression } from "unbash";
import { isKnown } from "./markers.ts";
import { patternRegExp } from "./patterns.ts";
import type { WordExpander } from "./words.ts";

const COMPARISONS: ReadonlyMap<string, (difference: number) => boolean> = new Map([
  ["-eq", (difference: number) => difference === 0],
  ["-ne", (difference) => difference !== 0],
  ["-lt", (difference) => difference < 0],
  ["-le", (difference) => difference <= 0],
  ["-gt", (difference) => difference > 0],
  ["-ge", (difference) => difference >= 0],
]);

/** The result of `test` on known strings and numbers. Undefined for any other test, including those on files. */
export function testResult(args: readonly string[]): boolean | undefined {
  if (!args.every(isKnown)) return undefined;
  const [first = "", second = "", third = ""] = args;
  if (args.length < 2) return first !== "";
  if (args.length === 2 && /^-[nz]$/.test(first)) return (second === "") === (first === "-z");
  if (args.length === 3 && /^(==?|!=)$/.test(second)) return (first === third) === (second !== "!=");
  const numbers = args.length === 3 && [first, third].every((text) => /^(0|[1-9]\d*)$/.test(text));
  return numbers ? COMPARISONS.get(second)?.(Number(first) - Number(third)) : undefined;
}

/** Whether a text matches a shell pattern. Undefined if either is unknown. */
export function matchesPattern(text: string, pattern: string, words: WordExpander): boolean | undefined {
  return isKnown(text) && !words.state.options.includes("nocasematch") ? patternRegExp(pattern)?.test(text) : undefined;
}

/** The result of `[[ … ]]`, where it can be known. */
export function conditionResult(node: TestExpression, words: WordExpander): boolean | undefined {
  if (node.type === "TestUnary") return testResult([node.operator, words.text(node.operand)]);
  if (node.type !== "TestBinary") return void words.sideEffects(node);
  const left = words.text(node.left);
  if (!/^(==?|!=)$/.test(node.operator)) return testResult([left, node.operator, words.text(node.right)]);
  const matches = matchesPattern(left, words.pattern(node.right), words);
  return matches === undefined ? undefined : matches === (node.operator !== "!=");
}
