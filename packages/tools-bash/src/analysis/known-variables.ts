import type { SyntaxNode, Word, WordPart } from "unbash";
import type { Folders } from "./command-parts.ts";
import { expandWords, soleSubstitution, UNKNOWN } from "./expand-word.ts";
import { steersCommands } from "./hidden-effects.ts";
import { substitutedFact } from "./name-lists.ts";
import type { KnownVariable, ShellView } from "./shell-view.ts";
import { pathOf, shellWord } from "./shell-word.ts";

/**
 * The variables that a command sets just once, to plain text or in a loop over files, as in `log=a.log; wc "$log"`.
 * Those in `foreign` may be used before they are set. A substitution such as `$(date +%F)` counts as one, by its text.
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
  for (const { node, folders } of view.namesOf ? nodes : []) {
    const fact = node.type === "CommandExpansion" && folders?.[0] && (await substitutedFact(node, folders[0], view));
    if (fact) known.set(node.text, { values: [fact], loops: false });
  }
  for (const { node, folders } of nodes) {
    if (node.type === "Assignment" && node.value.type === "Word" && isSteady(node.name)) {
      const value = node.text.startsWith(`${node.name}=`) ? pathOf(shellWord(node.value), view.home) : undefined;
      // In an assignment, bash also expands a `~` after a colon.
      if (value !== undefined && !/~|\$'/.test(node.value.text.replace(/^~/, "")))
        known.set(node.name, { values: [value], loops: false });
      const output = node.text.startsWith(`${node.name}=`) && soleSubstitution(shellWord(node.value));
      if (output && folders?.length === 1 && folders[0]) {
        const fact = known.get(output.text);
        const names = fact ? undefined : await view.namesOf?.(output, true, folders[0]);
        const held = fact ?? (names && { values: names, loops: true });
        if (held) known.set(node.name, held);
      }
    }
    if (node.type === "For" && node.wordlist && folders?.length === 1 && isSteady(node.name.value)) {
      const values = (await expandWords(node.wordlist.map(shellWord), folders[0], view))?.args.map(({ text }) => text);
      if (values?.length && !values.some((value) => value.includes(UNKNOWN) || value.includes("\x01")))
        known.set(node.name.value, { values, loops: true });
    }
  }
  return known;
}

/** Whether a variable is given a wildcard and then used without quotes, where bash matches it against any folder. */
export function hidesGlob(nodes: readonly { node: SyntaxNode }[]): boolean {
  const patterns = nodes.flatMap(({ node }) =>
    node.type === "Assignment" && node.value.type === "Word" && holdsWildcard(node.value) ? node.name : [],
  );
  const isPattern = ({ type, text }: WordPart): boolean =>
    /^(Simple|Parameter)Expansion$/.test(type) && patterns.includes(/\w+/.exec(text)?.[0] ?? "");
  return nodes.some(({ node }) => node.type === "Word" && node.parts?.some(isPattern));
}

function holdsWildcard({ value, parts }: Word): boolean {
  const written = (part: WordPart): string =>
    part.type === "DoubleQuoted" ? part.parts.map(written).join("") : part.type.endsWith("Expansion") ? "" : part.text;
  return /[*?[]/.test(parts ? parts.map(written).join("") : value);
}

function namesSetBy(node: SyntaxNode): string[] {
  if (node.type === "Assignment" || node.type === "FileDescriptorVariable") return [node.name];
  if (node.type === "For" || node.type === "Select") return [node.name.value];
  if (node.type === "ParameterExpansion") return node.operation?.operator.endsWith("=") ? [node.parameter] : [];
  if (node.type !== "Command" || !/^(read|printf|wait)$/.test(node.name?.value ?? "")) return [];
  // These set the variables that they name, also right after an option.
  return node.args.flatMap((arg) => (arg.type === "Word" ? arg.value.replace(/^-\w*?[avp]/, "") : []));
}
