import {
  type ApprovalRequest,
  type Approver,
  fallBackTo,
  findProjectRoot,
  gitBashOf,
  homeFolder,
  isRuleOf,
  LOOKING,
  RuleBook,
  readRule,
  resolvePath,
  type Scope,
  splitRule,
  type Workspace,
} from "@gaia/core";
import { isAbsolute, join } from "@gaia/core/path";
import type { Config } from "./config.ts";
import { ConfigError } from "./settings/config-error.ts";

export function rulesFile({ config }: { config: Pick<Config, "dataFolder"> }): string {
  return join(config.dataFolder, "security", "allowed_tools.json");
}

/** Gives a test of whether a saved or typed `read:` rule covers a scope. A sandbox needs it before it opens. */
export async function readRuleMatcher(
  host: Workspace,
  file: string,
  typed: readonly string[] = [],
): Promise<(scope: Scope) => Promise<boolean>> {
  const reads = typed.filter((rule) => isRuleOf(rule.trim(), "read"));
  const granted = await Promise.all(reads.map((rule) => parseRule(rule, [], host)));
  const rules = await new RuleBook({ file, project: await findProjectRoot(host), granted }).list();
  return async (scope) => rules.some(({ rule, deny }) => !deny && scope.includes(rule));
}

/** A rule as a user types it after `--allow`: a full rule, a tool's name, or a program with its subcommand. */
export async function parseRule(text: string, toolNames: readonly string[], workspace: Workspace): Promise<string> {
  const { kind, value } = splitTypedRule(text, toolNames);
  const refuse = (why: string): never => {
    throw new ConfigError(`${JSON.stringify(text)} is not a rule: ${why}.`);
  };
  if (value === "") refuse("it names nothing to allow");
  if (kind === "tool" && !namesTool(value, toolNames)) refuse(`the tools are ${toolNames.join(", ")}`);
  if (kind === "run" && !/^([\w./+@[-]+|:)( +\w[\w.:-]*){0,2}$/.test(value)) {
    refuse(`give a program, with its subcommand if it has one, or the whole command as "exact:${value}"`);
  }
  if (kind === "read") {
    const rule = await ruleForPath(value, workspace);
    return rule ?? refuse("give one file or folder, such as read:.env or read:~/notes");
  }
  if (kind !== "write") return plainRule(kind, value);
  const parts = value.split("/").filter((part) => part !== "" && part !== ".");
  if (/^[/~]|\*/.test(value) || parts.includes(".."))
    refuse('give a file or folder from the project\'s root, or "write:." for all of it');
  return `write:${parts.join("/") || "."}`;
}

/** A rule as a user types it after `--deny`. It may name options too, and a `write:` rule any path. */
export async function parseDenyRule(text: string, toolNames: readonly string[], workspace: Workspace): Promise<string> {
  const { kind, value } = splitTypedRule(text, toolNames);
  const refuse = (why: string): never => {
    throw new ConfigError(`${JSON.stringify(text)} is not a deny rule: ${why}.`);
  };
  if (value === "") refuse("it names nothing to deny");
  if (kind === "tool" && !namesTool(value, toolNames)) refuse(`the tools are ${toolNames.join(", ")}`);
  if (kind === "run" && !/^[\w./+@-]+( +[\w./+@:=,-]+)*$/.test(value))
    refuse(`give a program and plain words, such as 'git push --force', or a whole command as "exact:${value}"`);
  if (kind !== "read" && kind !== "write") return plainRule(kind, value);
  const rule = await ruleForPath(value, workspace);
  return rule?.replace(/^read/, kind) ?? refuse(`give one file or folder, such as ${kind}:.env or ${kind}:/etc`);
}

/** A rule without a kind is for a tool if it names one, and else for a program. */
function splitTypedRule(text: string, toolNames: readonly string[]): { kind: string; value: string } {
  // Other agents write the rule for a whole server as `mcp__memory__*`.
  const typed = text.trim().replace(/^((?:tool:)?mcp__\S+)__\*$/, "$1");
  const { kind = namesTool(typed, toolNames) ? "tool" : "run", value } = splitRule(typed);
  return { kind, value: value.trim() };
}

function plainRule(kind: string, value: string): string {
  return `${kind}:${kind === "run" ? value.replace(/ +/g, " ") : value}`;
}

/** An MCP server's tools are not known before it has started, so any name of the right form is accepted. */
function namesTool(name: string, toolNames: readonly string[]): boolean {
  return toolNames.includes(name) || /^mcp__[^\s*]+$/.test(name);
}

/** As for `write:`, a relative path starts at the project's root. Undefined for a glob, a variable or `~user`. */
async function ruleForPath(written: string, workspace: Workspace): Promise<string | undefined> {
  const real = (path: string): Promise<string | undefined> => workspace.realPath(path).catch(fallBackTo(undefined));
  const project = await findProjectRoot(workspace);
  const home = (await real(homeFolder(workspace))) ?? homeFolder(workspace);
  const given = written.replace(/^~(?=\/|$)/, () => home).replace(/(?<=.)\/+$/, "");
  // The path is not normalised, because `..` after a symbolic link means the parent of its target.
  const absolute = isAbsolute(given) ? given : `${project}/${given}`;
  const path = await real(gitBashOf(workspace) ? resolvePath(workspace, project, given) : absolute);
  if (path === undefined) return undefined;
  const unexpanded = /^~[^/]|[*$]/.test(written) && !(await workspace.stat(path).catch(fallBackTo(undefined)));
  return unexpanded ? undefined : readRule(path, project, home);
}

/** Denies every call, telling the model what to do instead and the user which flags would have allowed it. */
export function unattended(warn: (message: string) => void): Approver {
  return async (request) => {
    const needed = suggestedRules(request);
    const rules = needed.map((rule) => `--allow '${rule.replaceAll("'", "'\\''")}'`).join(" ");
    const narrow = rules !== "" && rules.length <= 200 ? rules : "--allow with a rule";
    const reads = needed.some((rule) => isRuleOf(rule, "read"));
    // The sandbox hides private files, so it is no way to read one. It does not cover another machine or an MCP server either.
    const flags =
      reads || request.target || request.outside ? `${narrow}, or --yes` : `--yes or --sandbox, or ${narrow}`;
    const where = request.target ? ` on ${request.target}` : "";
    warn(`${request.tool} was denied${where}, as there is nobody to ask. To allow it, pass ${flags}.`);
    const advice = reads
      ? "It reads something private, and nobody is here to approve that. Do not try to read it another way: go on " +
        "without it, and say in your answer what you could not read."
      : "Nobody is here to approve it. Do not try again: put the script or command in your answer instead.";
    return { allow: false, unattended: true, reason: advice };
  };
}

/**
 * The rules to suggest after `--allow`. For a command that reads something private, a `read:` rule is suggested instead
 * of the exact command, because it also covers the next command that reads the same file.
 */
function suggestedRules({ intent: { scopes = [] }, savableRules }: ApprovalRequest): string[] {
  const open = scopes.filter((scope) => !scope.includes(LOOKING) && scope.some((rule) => savableRules.includes(rule)));
  if (!open.flat().some((rule) => isRuleOf(rule, "read"))) return savableRules;
  const named = open.flatMap(
    (scope) =>
      scope.find((rule) => isRuleOf(rule, "read", "run")) ?? scope.find((rule) => savableRules.includes(rule)) ?? [],
  );
  return [...new Set(named)];
}
