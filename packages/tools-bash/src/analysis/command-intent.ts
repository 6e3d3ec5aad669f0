import { canBeSaved, denyRuleOf, type Intent, LOOKING, type ToolContext } from "@gaia/core";
import type { SyntaxNode } from "unbash";
import { type Coverage, callCoverage, steersShell } from "./call-scope.ts";
import { callWarnings } from "./call-warnings.ts";
import { cmdIntent, runsInCmd } from "./cmd-command.ts";
import { commandParts, type Folders } from "./command-parts.ts";
import { exactRules } from "./exact-rules.ts";
import { hidesGlob, knownVariables } from "./known-variables.ts";
import { lingers, usesOpenDescriptor } from "./looking.ts";
import { substitutedNames } from "./name-lists.ts";
import { listCoverage, openingCoverage, overwriteWarnings } from "./opening-scope.ts";
import { processListings } from "./process-listings.ts";
import { type ShellView, shellView } from "./shell-view.ts";
import { type ShellWord, shellWord } from "./shell-word.ts";
import { UsedValues } from "./used-values.ts";

/** More calls, redirections and loops than this are not looked up one by one. */
const MAX_PARTS = 500;
const MAX_REASONS = 3;
const USES_NAMES = /xargs|-exec|\$\(|`/;

/**
 * What a shell command would do, as the rules that would permit each part and the reasons why it could destroy
 * something. `known.redefined` names the aliases and functions of the shell that will run it.
 */
export async function commandIntent(
  command: string,
  context: ToolContext,
  known?: { redefined: ReadonlySet<string> },
): Promise<Intent> {
  if (await runsInCmd(context.workspace)) return cmdIntent(command);
  const view = await shellView(context, known?.redefined);
  const lists: { words: ShellWord[]; folders: Folders }[] = [];
  const nodes: { node: SyntaxNode; folders: Folders }[] = [];
  const { calls, openings, unknowns } = commandParts(command, view, (node, folders) => {
    nodes.push({ node, folders });
    if (node.type === "For") lists.push({ words: (node.wordlist ?? []).map(shellWord), folders });
    if (node.type === "ArrayValue") lists.push({ words: node.elements.map(shellWord), folders });
  });
  // Opening /dev/stdout opens whatever is behind it anew, even a file that `1<file` opened only for reading.
  const reads = openings.some(({ mode, target }) => mode === "read" && target.value !== "/dev/null");
  const harmless = reads ? /^\/dev\/null$/ : /^\/dev\/(null|stdout|stderr)$/;
  const files = openings.filter(({ target }) => !harmless.test(target.value));
  const warnings = callWarnings(calls, view);
  for (const file of files.slice(0, MAX_PARTS)) warnings.push(...(await overwriteWarnings(file, view.workspace, view)));
  const intent = { summary: "Run a command", command, warnings: [...new Set(warnings)] };

  const script = nodes[0]?.node;
  if (calls.length + files.length + lists.length > MAX_PARTS) unknowns.push("It has too many parts to analyse.");
  if (!script || unknowns.length > 0) return { ...intent, ...explained(unknowns.map((why) => ({ scope: [], why }))) };

  const values = new UsedValues();
  values.read(script);
  const text = command.replace(/^[ \t\n]+|(?<![\\ \t\n])[ \t\n]+$/g, "");
  const exact = await exactRules(text, calls, view.cwd, view);
  const whole = {
    exact,
    varies: values.varies,
    steered: calls.some(steersShell),
    lingers: nodes.some(({ node }) => lingers(node)),
  };
  const cover = async (seen: ShellView): Promise<Coverage[]> => {
    if (!whole.steered) seen.variables = await knownVariables(nodes, values.foreign, seen);
    const found: Coverage[] = [...values.foreign].map((name) => ({
      scope: exact,
      why: `It uses $${name}, whose value is not shown here.`,
      onlyReads: true,
    }));
    if (hidesGlob(nodes))
      found.push({ scope: exact, why: "A variable holds a wildcard, which may match in any folder.", onlyReads: true });
    if (nodes.some(({ node }) => usesOpenDescriptor(node))) found.push({ scope: exact });
    for (const call of calls) found.push(...(await callCoverage(call, whole, seen)));
    for (const file of files) found.push(...(await openingCoverage(file, whole, seen)));
    for (const list of lists) found.push(...(await listCoverage(list, whole, seen)));
    return found.length > 0 ? found : [{ scope: exact }];
  };
  const changesNothing = (found: readonly Coverage[]): boolean => found.every(({ onlyReads }) => onlyReads);
  let coverage = await cover({ ...view });
  if (!changesNothing(coverage) && !whole.steered && USES_NAMES.test(command)) {
    const listing: ShellView = { ...view, namesOf: (...given) => substitutedNames(...given, listing) };
    const withNames = await cover(listing);
    // Names are listed before the command runs, so they permit it only if it changes nothing. They can always forbid it.
    if (changesNothing(withNames)) coverage = withNames;
    else coverage.push(...withNames.filter(({ scope }) => denyRuleOf(scope)));
  }
  if (!changesNothing(coverage)) return { ...intent, ...explained(coverage) };
  // A listing is taken before the command runs, which gives the same only if the command changes nothing.
  const masked = new Set(processListings(command).map(({ call }) => call));
  const looking = coverage.map((part) =>
    part.maskable !== undefined && masked.has(part.maskable) ? { scope: [...part.scope, LOOKING] } : part,
  );
  return { ...intent, ...explained(looking), onlyReads: true };
}

function explained(coverage: readonly Coverage[]): Pick<Intent, "scopes" | "detail" | "whyNoRule"> {
  const scopes = new Map(coverage.map(({ scope }) => [JSON.stringify(scope), [...new Set(scope)]]));
  const reasons = (wanted: (part: Coverage) => boolean): string => {
    const all = [...new Set(coverage.flatMap((part) => (wanted(part) && part.why) || []))];
    const more = all.length > MAX_REASONS ? [`And ${all.length - MAX_REASONS} more.`] : [];
    return [...all.slice(0, MAX_REASONS), ...more].join("\n");
  };
  const [detail, whyNoRule] = [
    reasons(({ scope }) => scope.some(canBeSaved)),
    reasons(({ scope }) => !scope.some(canBeSaved)),
  ];
  return { scopes: [...scopes.values()], ...(detail && { detail }), ...(whyNoRule && { whyNoRule }) };
}
