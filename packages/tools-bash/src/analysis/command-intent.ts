import { canBeSaved, type Intent, LOOKING, type ToolContext } from "@gaia/core";
import type { SyntaxNode } from "unbash";
import { type Coverage, callCoverage, steersShell } from "./call-scope.ts";
import { callWarnings } from "./call-warnings.ts";
import { commandParts, type Folders } from "./command-parts.ts";
import { exactRules } from "./exact-rules.ts";
import { knownVariables } from "./known-variables.ts";
import { lingers, usesOpenDescriptor } from "./looking.ts";
import { listCoverage, openingCoverage, overwriteWarnings } from "./opening-scope.ts";
import { processListings } from "./process-listings.ts";
import { shellView } from "./shell-view.ts";
import { type ShellWord, shellWord } from "./shell-word.ts";
import { UsedValues } from "./used-values.ts";

/** More calls, redirections and loops than this are not looked up one by one. */
const MAX_PARTS = 500;
const MAX_REASONS = 3;

/**
 * What a shell command would do, as the rules that would permit each part and the reasons why it could destroy
 * something. `known.redefined` names the aliases and functions of the shell that will run it.
 */
export async function commandIntent(
  command: string,
  context: ToolContext,
  known?: { redefined: ReadonlySet<string> },
): Promise<Intent> {
  const view = await shellView(context, known?.redefined);
  const lists: { words: ShellWord[]; folders: Folders }[] = [];
  const nodes: { node: SyntaxNode; folders: Folders }[] = [];
  const { calls, openings, unknowns } = commandParts(command, view, (node, folders) => {
    nodes.push({ node, folders });
    if (node.type === "For") lists.push({ words: (node.wordlist ?? []).map(shellWord), folders });
  });
  // Opening /dev/stdout opens whatever is behind it anew, even a file that `1<file` opened only for reading.
  const reads = openings.some(({ mode, target }) => mode === "read" && target.value !== "/dev/null");
  const harmless = reads ? /^\/dev\/null$/ : /^\/dev\/(null|stdout|stderr)$/;
  const files = openings.filter(({ target }) => !harmless.test(target.value));
  const warnings = callWarnings(calls, view);
  for (const file of files.slice(0, MAX_PARTS))
    warnings.push(...(await overwriteWarnings(file, view.workspace, view.home)));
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
  if (!whole.steered) view.variables = await knownVariables(nodes, values.foreign, view);
  const coverage: Coverage[] = [...values.foreign].map((name) => ({
    scope: exact,
    why: `It uses $${name}, whose value is not shown here.`,
    onlyReads: true,
  }));
  if (nodes.some(({ node }) => usesOpenDescriptor(node))) coverage.push({ scope: exact });
  for (const call of calls) coverage.push(...(await callCoverage(call, whole, view)));
  for (const file of files) coverage.push(...(await openingCoverage(file, whole, view)));
  for (const list of lists) coverage.push(...(await listCoverage(list, whole, view)));
  if (coverage.length === 0) coverage.push({ scope: exact });
  if (!coverage.every(({ onlyReads }) => onlyReads)) return { ...intent, ...explained(coverage) };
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
