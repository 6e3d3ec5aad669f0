import { LOOKING, type ReadRestriction, type Scope } from "@gaia/core";
import { listed } from "./argument-tests.ts";
import type { Call } from "./command-parts.ts";
import { exactRules } from "./exact-rules.ts";
import { handedOnCall } from "./handed-on.ts";
import { harmlessCall, runsSystemProgram, tableEntry } from "./harmless-call.ts";
import { secretsShown } from "./looking.ts";
import { namedCall } from "./named-call.ts";
import { STEERING } from "./program-rules.ts";
import type { ShellView } from "./shell-view.ts";

/** A scope, and what the user should know of it: why it is empty, or what private thing it is for. */
export interface Coverage {
  scope: Scope;
  why?: string;
  /** This part is known to change nothing. */
  onlyReads?: boolean;
  /** The text of a call that needs no approval if its output is masked. */
  maskable?: string;
}

/** The command that a call is part of. */
export interface WholeCommand {
  /** The rules for its whole text. */
  exact: Scope;
  /** Whether that text could do something else another time. */
  varies: boolean;
  /** Whether one of its calls changes how the shell runs the others. */
  steered: boolean;
  /** Whether a loop or an `&` can keep it going. */
  lingers: boolean;
}

/** Whether a call can change what the names and words of other calls mean. */
export function steersShell({ words, text }: Call): boolean {
  const name = words[0]?.value;
  if (/^set( [-+][eux]+| [-+][eux]*o pipefail)+$/.test(text)) return false;
  return name === undefined || listed(`${STEERING} source . eval exec builtin`, name);
}

/** The rules that permit one call: every scope is needed, and the first rule of each is the one to offer. */
export async function callCoverage(call: Call, whole: WholeCommand, view: ShellView): Promise<Coverage[]> {
  const [program] = call.words;
  const written = program?.value ?? "an assignment";
  if (program && program.dependsOn !== "nothing") return none(`What ${written} names is only known when it runs.`);
  if (program && view.redefined?.has(written)) return none(`${written} is an alias or a function in this shell.`);

  const exact = await exactly(call, whole, view);
  const harmless = whole.steered ? undefined : ((await harmlessCall(call, view)) ?? (await handedOnCall(call, view)));
  const entry = tableEntry(call);
  // `--version` is in the table for every program, which says nothing of the program's other uses.
  const undescribed = !entry || entry.subcommand[0] === "--version" || entry.uses.every(({ partial }) => partial);
  const told = harmless?.restrictions && harmless;
  const wide = told ?? (undescribed ? await namedCall(call, view) : undefined);
  const { rules = [], restrictions = [] } = wide ?? {};
  const offered = told?.named && restrictions.length === 0;
  const scope = offered ? [...rules, ...exact, ...whole.exact] : [...exact, ...rules];

  const secrets = harmless || whole.steered ? undefined : secretsShown(call);
  const onlyReads = harmless?.onlyReads ?? (secrets !== undefined && (await runsSystemProgram(call, view)));
  const free = onlyReads && !whole.lingers && !harmless?.obstacle;
  const showsArguments = secrets !== undefined || (entry?.name === "systemctl" && entry.subcommand[0] === "status");
  const unknown = exact.length === 0 && !offered ? `What ${written} is given is only known when it runs.` : undefined;
  const untold = harmless && !told ? `Which files ${written} would read cannot be told beforehand.` : undefined;
  return [
    {
      scope: free && told && !showsArguments ? [...scope, LOOKING] : scope,
      why: unknown ?? harmless?.obstacle ?? untold ?? secrets,
      onlyReads,
      ...(free && showsArguments && { maskable: call.text }),
    },
    ...readCoverage(restrictions, exact),
  ];
}

/** A private file is covered by its `read:` rule, but "always" saves only the command that the user saw. */
export function readCoverage(restrictions: readonly ReadRestriction[], exact: Scope): Coverage[] {
  return restrictions.map(({ path, reason, scope }) => ({
    scope: [...exact, ...scope],
    why: `It reads ${path}, which needs your approval because ${reason}.`,
    onlyReads: true,
  }));
}

async function exactly(call: Call, whole: WholeCommand, view: ShellView): Promise<Scope> {
  const [folder, ...others] = call.folders ?? [];
  const expands = [...call.assignments, ...call.words].some((word) => word.dependsOn === "state");
  // `exact:bash` would cover whatever is piped into it, so such a call stands for the whole command.
  const alone = folder !== undefined && others.length === 0 && !call.fed && !expands;
  if (alone && (!whole.steered || steersShell(call))) {
    return [...(await exactRules(call.text, [call], folder, view)), ...whole.exact];
  }
  return whole.varies ? [] : whole.exact;
}

function none(why: string): Coverage[] {
  return [{ scope: [], why }];
}
