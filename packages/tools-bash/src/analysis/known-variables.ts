import type { SyntaxNode } from "unbash";
import type { Folders } from "./command-parts.ts";
import { expandWords, UNKNOWN } from "./expand-word.ts";
import { steersCommands } from "./hidden-effects.ts";
import type { ShellView } from "./shell-view.ts";
import { pathOf, shellWord } from "./shell-word.ts";

/** All that a variable can hold. A loop's has several values, one at a time. */
export interface KnownVariable {
  values: string[];
  loops: boolean;
}

/**
 * The variables that a command sets just once, to plain text or in a loop over files, as in `log=a.log; wc "$log"`.
 * Those in `foreign` may be used before they are set.
 */
export async function knownVariables(
  nodes: readonly { node: SyntaxNode; folders: Folders }[],
  foreign: ReadonlySet<string>,
  view: ShellView,
): Promise<Map<string, KnownVariable>> {
  const set = nodes.flatMap(({ node }) => namesSetBy(node));
  const isSteady = (name: string): boolean =>
    !foreign.has(name) && !steersCommands(name) && name !== "_" && set.indexOf(name) === set.lastIndexOf(name);
  const known = new Map<string, KnownVariable>();
  for (const { node, folders } of nodes) {
    if (node.type === "Assignment" && node.value.type === "Word" && isSteady(node.name)) {
      const value = node.text.startsWith(`${node.name}=`) ? pathOf(shellWord(node.value), view.home) : undefined;
      // In an assignment, bash also expands a `~` after a colon.
      if (value !== undefined && !/~|\$'/.test(node.value.text.replace(/^~/, "")))
        known.set(node.name, { values: [value], loops: false });
    }
    if (node.type === "For" && node.wordlist && folders?.length === 1 && isSteady(node.name.value)) {
      const values = (await expandWords(node.wordlist.map(shellWord), folders[0], view))?.args.map(({ text }) => text);
      if (values?.length && !values.some((value) => value.includes(UNKNOWN) || value.includes("\x01")))
        known.set(node.name.value, { values, loops: true });
    }
  }
  return known;
}

function namesSetBy(node: SyntaxNode): string[] {
  if (node.type === "Assignment" || node.type === "FileDescriptorVariable") return [node.name];
  if (node.type === "For" || node.type === "Select") return [node.name.value];
  if (node.type === "ParameterExpansion") return node.operation?.operator.endsWith("=") ? [node.parameter] : [];
  if (node.type !== "Command" || !/^(read|printf|wait)$/.test(node.name?.value ?? "")) return [];
  // These set the variables that they name, also right after an option.
  return node.args.flatMap((arg) => (arg.type === "Word" ? arg.value.replace(/^-\w*?[avp]/, "") : []));
}
