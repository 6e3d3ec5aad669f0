import { Script } from "../script/script.ts";
import { isExpansion, nameOf } from "../script/tree.ts";
import type { Recipe } from "./recipes.ts";

/**
 * Says why the model's rewrite changes more than the fix needs, judged by its text. Returns undefined if it does not.
 */
export function exceedsRecipe(before: string, after: string, { allows }: Recipe): string | undefined {
  if (after === before) return "it changed nothing";
  if ("spacing" in allows) {
    const outline = (text: string): string => text.replace(allows.spacing, "");
    const quoted = (text: string): string => String(text.match(/"[^"]*"|'[^']*'/g));
    return outline(before) === outline(after) && quoted(before) === quoted(after) ? undefined : "it changed other text";
  }
  const [old, made] = [new Script(before), new Script(after)];
  if (!made.parses || made.root.commands.length !== 1) return "it is not one command";
  if (made.source(made.root.commands[0] ?? made.root).length < after.replace(/;$/, "").length)
    return "it added a comment";
  if ([...after].some((char) => char > "~" && !before.includes(char))) return "it added other characters";

  const isDropped = (word: string): boolean => (allows.drops ?? []).some((each) => new RegExp(`^${each}$`).test(word));
  const commands = (script: Script): string[] =>
    script
      .all("Command")
      .map(nameOf)
      .filter((name) => name !== "" && !allows.adds.includes(name) && !isDropped(name));
  if (String(commands(old)) !== String(commands(made))) return "it runs other commands";
  const words = (text: string): string[] => text.match(/\w+/g) ?? [];
  const lost = words(before).find((word) => !isDropped(word) && !after.includes(word));
  if (lost) return `it lost the word ${lost}`;
  if (String(structure(old)) !== String(structure(made))) return "it changed redirections or the flow";
  return String(splitting(old)) === String(splitting(made)) ? undefined : "it changed which values are split";
}

/** Lists the parts of a command that could hide a failure, redirect output or change the order in which things run. */
function structure(script: Script): string[] {
  const redirections = script.all("Redirect").map((redirect) => script.source(redirect).replace(/\s/g, ""));
  const joins = [...script.all("AndOr").flatMap(({ operators }) => operators)];
  for (const { operator, operands } of script.all("TestLogical")) joins.push(...operands.slice(1).map(() => operator));
  const assigned = script.all("Assignment").filter(({ name }) => /^[A-Z_]+$/.test(name) && script.isExported(name));
  const background = script.all("Statement").filter((statement) => statement.background);
  return [...redirections, ...joins.sort(), ...assigned.map(({ name }) => name), `${background.length}`];
}

/**
 * The commands that get an unquoted expansion, once for each. The model is never allowed to add or remove those quotes.
 */
function splitting(script: Script): string[] {
  return script.nodes.filter(isExpansion).flatMap((part) => {
    const word = script.parent(part);
    const owner = word?.type === "Word" ? script.parent(word) : undefined;
    return owner?.type === "Command" && part.type !== "ArithmeticExpansion" ? nameOf(owner) : [];
  });
}
