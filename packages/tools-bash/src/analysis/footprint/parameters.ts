import type { ParameterExpansionPart, ParameterOperation, Word } from "unbash";
import { isKnown, UNKNOWN } from "./markers.ts";
import { patternRegExp } from "./patterns.ts";
import { type SimulatedState, valuesOf } from "./shell-state.ts";

/** Patterns are tried at every position of a value, which takes too long for a longer one. */
const MAX_LENGTH = 512;

interface Operands {
  text(word: Word): string;
  pattern(word: Word): string;
}

/** The values that `${…}` expands to. */
export function expandParameter(
  part: ParameterExpansionPart,
  state: SimulatedState,
  operands: Operands,
): readonly string[] {
  const { parameter, prefix, index, operation } = part;
  const all = valuesOf(state, parameter);
  const subscript = /^[@*]$/.test(parameter) ? "@" : index ? index.text.replace("*", "@") : "0";
  if (prefix === "!" || !/^(@|\d+)$/.test(subscript)) return [UNKNOWN];
  if (subscript !== "0" && all.includes(UNKNOWN)) return [UNKNOWN];
  const values = subscript === "@" ? all : all.slice(Number(subscript), Number(subscript) + 1);
  if (prefix === "#") {
    return [
      values.every(isKnown) ? String(subscript === "@" ? values.length : [...(values[0] ?? "")].length) : UNKNOWN,
    ];
  }
  if (!operation) return values;
  if (operation.type !== "Default") {
    if (operation.type === "Slice" && subscript === "@") return [UNKNOWN];
    return values.map((value) =>
      isKnown(value) && value.length <= MAX_LENGTH ? edit(value, operation, operands) : UNKNOWN,
    );
  }
  const { operator, operand } = operation;
  if (operator.endsWith("?")) return values.length > 0 ? values : [UNKNOWN];
  const other = operands.text(operand);
  const missing = values.length === 0 || (operator.startsWith(":") && values.join("") === "");
  if (values.includes(UNKNOWN)) return [UNKNOWN];
  // Quotes inside the braces would prevent splitting and globbing, which is not simulated.
  const given = /["'\\]/.test(operand.text) && /[\s*?['"]/.test(other) ? [UNKNOWN] : [other];
  if (operator.endsWith("+")) return missing ? [] : given;
  return missing ? given : values;
}

function edit(value: string, operation: ParameterOperation, operands: Operands): string {
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  switch (operation.type) {
    case "Remove": {
      const { operator } = operation;
      const matcher = patternRegExp(operands.pattern(operation.operand));
      if (!matcher) return UNKNOWN;
      const ordered = operator === "#" || operator === "%%" ? cuts : cuts.toReversed();
      if (operator.startsWith("#")) return value.slice(ordered.find((cut) => matcher.test(value.slice(0, cut))));
      const cut = ordered.find((each) => matcher.test(value.slice(each)));
      return value.slice(0, cut);
    }
    case "Replace": {
      const { operator } = operation;
      const pattern = operands.pattern(operation.pattern);
      const body = patternRegExp(pattern)?.source.slice(1, -1);
      const replacement = operands.text(operation.replacement);
      // Since bash 5.2, `&` stands for what matched.
      if (body === undefined || replacement.includes("&") || /^\*+$/.test(pattern)) return UNKNOWN;
      const source = `${operator === "/#" ? "^" : ""}${body}${operator === "/%" ? "$" : ""}`;
      return source === ""
        ? value
        : value.replace(new RegExp(source, operator === "//" ? "gsu" : "su"), () => replacement);
    }
    case "Slice": {
      const [offset = "", length] = [operation.offset, operation.length].map((word) => word && operands.text(word));
      if (![offset, length ?? "0"].every((number) => /^(0|[1-9]\d*)$/.test(number))) return UNKNOWN;
      return [...value]
        .slice(Number(offset), length === undefined ? undefined : Number(offset) + Number(length))
        .join("");
    }
    case "CaseModification": {
      if (operation.operand?.text || /[^ -~]/.test(value)) return UNKNOWN;
      const end = operation.operator.length === 2 ? value.length : 1;
      const start = value.slice(0, end);
      return (operation.operator.startsWith("^") ? start.toUpperCase() : start.toLowerCase()) + value.slice(end);
    }
    default:
      return UNKNOWN;
  }
}
