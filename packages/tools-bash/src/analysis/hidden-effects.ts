import type { SyntaxNode, Word } from "unbash";

const NUMBER = /^\s*-?(\d+|0x[\da-f]+)\s*$/i;
/** Upper-case names that one-off commands are full of, and that neither bash nor a usual program reads. */
const SCRIPTS_OWN = /^(LOG|LOG_?FILE|LOG_?DIR|LOG_PATH|ACCESS_LOG|ERROR_LOG|FILE|DIR|THRESHOLD)$/;
const EVALUATES = "Bash evaluates a variable here as an expression, which can run commands.";

/** Whether setting a variable can change what later commands do. By convention, lower-case names are a script's own. */
export function steersCommands(name: string): boolean {
  if (SCRIPTS_OWN.test(name)) return false;
  return !/^[a-z_][a-z0-9_]*$/.test(name) || /_proxy$|^npm_|^(histchars|auto_resume)$/.test(name);
}

/**
 * Why a node can do more than its children show, if it can. Arithmetic is the usual way: with `x='a[$(cmd)]'`,
 * `$((x))` runs cmd.
 */
export function hiddenEffect(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case "Script":
      return node.errors?.[0] && `The command cannot be parsed: ${node.errors[0].message}.`;
    case "CommandExpansion":
    case "ProcessSubstitution":
      return node.script ? undefined : "A substitution cannot be parsed.";
    case "Function":
      return `It defines the function ${node.name.value}, which changes what that name runs.`;
    case "Coproc":
      return "It starts a coprocess, which later commands can feed.";
    case "For":
    case "Select":
      return setting(node.name.value);
    case "FileDescriptorVariable":
      return setting(node.name);
    case "ArithmeticWord":
      return NUMBER.test(node.value) || /^\$[#?$]$/.test(node.value) ? undefined : EVALUATES;
    case "ArithmeticCommandExpansion":
      return EVALUATES;
    case "Assignment":
      return evaluating(node.index);
    case "ArrayValue":
      return node.elements.some((element) => /^\[(?!\d+\])/.test(element.text)) ? EVALUATES : undefined;
    case "Slice":
      return evaluating(node.offset) ?? evaluating(node.length);
    case "TestUnary":
      return /^-[vR]$/.test(node.operator) && !/^\w+$/.test(node.operand.text) ? EVALUATES : undefined;
    case "TestBinary":
      return /^-(eq|ne|[lg][te])$/.test(node.operator) ? (evaluating(node.left) ?? evaluating(node.right)) : undefined;
    case "ParameterExpansion": {
      const { prefix, index, operation, parameter } = node;
      if (operation?.type === "Unknown") return `The expansion ${node.text} cannot be parsed.`;
      if (prefix === "!" || (operation?.type === "Transform" && operation.operand.value === "P")) return EVALUATES;
      return evaluating(index) ?? (operation?.operator.endsWith("=") ? setting(parameter) : undefined);
    }
    default:
      return undefined;
  }
}

function evaluating(word: Word | undefined): string | undefined {
  return !word || NUMBER.test(word.value) || /^([@*]|\$[#?$])$/.test(word.value) ? undefined : EVALUATES;
}

function setting(name: string): string | undefined {
  return steersCommands(name) ? `It sets ${name}, which can change what later commands do.` : undefined;
}
