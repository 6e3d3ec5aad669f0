import { isCredentialFile, type Scope, type ToolContext } from "@gaia/core";
import type { Task } from "../requests/task.ts";

/** How the approval rules judge a command. */
export interface RuleVerdict {
  /** Whether every part is in the table of harmless uses, and every file that it reads may be read. */
  harmless: boolean;
  /** Whether it reads a file that can hold credentials, perhaps through a glob or a search. */
  secret: boolean;
}

/** Judges a command as its approval would, as if the user had allowed the harmless uses of every program. */
export async function judgeByRules({ turn, setup }: Task, command: string): Promise<RuleVerdict> {
  const { workspace, state } = turn.tools;
  const reads = (scope: Scope): string[] => scope.flatMap((rule) => /^read:(.*)$/s.exec(rule)?.[1] ?? []);
  const isSecret = (scope: Scope): boolean => reads(scope).some(isCredentialFile);
  // A scope only has a `run:` rule if the table of harmless uses put it there. Rules that must be typed look different.
  const permitted = async (scope: Scope): Promise<boolean> =>
    scope.some((rule) => rule.startsWith("run:")) ||
    (reads(scope).length > 0 && !isSecret(scope) && setup.readAccess.permitted(scope));
  const { signal } = turn;
  const context: ToolContext = {
    workspace,
    state,
    signal,
    textLimit: 0,
    textLimitFor: () => 0,
    direct: false,
    permitted,
    output: () => {},
  };
  const plan = await turn.tools.find("bash_execute")?.plan({ command }, context);
  const { scopes = [[]], warnings = [] } = plan && "run" in plan ? await plan.intent() : {};
  const covered = await Promise.all(scopes.map(permitted));
  return { harmless: warnings.length === 0 && covered.every(Boolean), secret: scopes.some(isSecret) };
}
