import type { Command, SyntaxNode, Word } from "unbash";
import { nameOf, parameterOf, type Tree, wordsOf } from "./tree.ts";

const DECLARING: readonly string[] = ["local", "declare", "typeset", "readonly", "export"];
const NAME = /^[A-Za-z_]\w*$/;

/** One place where a script names a variable. */
export interface Mention {
  /** `input` means that `read` or a similar command sets it. `named` means that it gets no value, as in `local x`. */
  role: "used" | "assigned" | "loop" | "input" | "named";
  node: SyntaxNode;
  /** The offset of the name itself. */
  pos: number;
}

/** Every mention of each variable, in the order of the text. */
export function findMentions(tree: Tree): Map<string, Mention[]> {
  const found = new Map<string, Mention[]>();
  const add = (name: string, role: Mention["role"], node: SyntaxNode, pos = node.pos): void => {
    if (!found.has(name)) found.set(name, []);
    found.get(name)?.push({ role, node, pos });
  };
  for (const node of tree.nodes) {
    if (node.type === "SimpleExpansion") add(parameterOf(node) ?? "", "used", node, node.pos + 1);
    else if (node.type === "ParameterExpansion") add(node.parameter, "used", node, node.parameterPos);
    else if (node.type === "Assignment") add(node.name, "assigned", node);
    else if (node.type === "For" || node.type === "Select") add(node.name.value, "loop", node, node.name.pos);
    else if (node.type === "ArithmeticWord" && !node.parts) {
      const [, sigil = "", name] = /^(\$\{?)?([A-Za-z_]\w*)\}?$/.exec(node.value) ?? [];
      if (name) add(name, "used", node, node.pos + sigil.length);
    } else if (node.type === "Command") {
      for (const word of filledBy(node)) add(word.text, "input", word);
      if (![...DECLARING, "unset"].includes(nameOf(node))) continue;
      for (const word of wordsOf(node)) if (NAME.test(word.text)) add(word.text, "named", word);
    }
  }
  return found;
}

/** The names of the variables that a command such as `read` fills. */
export function filledBy(command: Command): Word[] {
  const words = wordsOf(command);
  const candidates = (): Word[] => {
    switch (nameOf(command)) {
      case "read":
        return words.filter((_, at) => !/^-\w*[pdnNtui]$/.test(words[at - 1]?.text ?? ""));
      case "getopts":
        return words.slice(1, 2);
      case "mapfile":
      case "readarray":
        return words.slice(-1);
      case "printf":
        return words[0]?.text === "-v" ? words.slice(1, 2) : [];
      default:
        return [];
    }
  };
  return candidates().filter(({ text }) => NAME.test(text));
}
