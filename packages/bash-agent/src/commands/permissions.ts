import { fullyVisible, type Rule, type RuleSpan } from "@gaia/core";
import { parseDenyRule, parseRule } from "../approvals.ts";
import type { CommandContext } from "./command.ts";
import { describeRule } from "./describe-rule.ts";

const SOURCES = {
  run: "for this run",
  session: "for this session",
  project: "in this project",
  everywhere: "in every project",
} as const;
const ADDING = /^(allow|deny)\s+(?:--(session|project|everywhere)\s+)?(.+?)(?:\s+--(session|project|everywhere))?$/s;
const USAGE = "Usage: /permissions [remove N], or /permissions allow|deny [--session|--everywhere] <rule>";

/** `/permissions`: lists the rules, and adds or removes one. */
export async function permissions(argument: string, context: CommandContext): Promise<boolean> {
  const [, verb, before, rule = "", after] = ADDING.exec(argument) ?? [];
  const named = /^(?:remove|rm)\s+(.+)$/s.exec(argument)?.[1];
  if (verb) await add(unquoted(rule), (before ?? after ?? "project") as RuleSpan, verb === "deny", context);
  else if (argument === "" || named !== undefined) await remove(named && unquoted(named), context);
  else throw new Error(USAGE);
  return true;
}

async function add(text: string, span: RuleSpan, deny: boolean, { agent, frontend }: CommandContext): Promise<void> {
  const { toolNames, workspace } = agent.tools;
  if (text.startsWith("-")) throw new Error(USAGE);
  const rule = await (deny ? parseDenyRule : parseRule)(text, toolNames, workspace);
  // A session rule works like one given with --allow. A saved rule applies unseen from then on, so it covers less.
  if (span === "session" && !deny) agent.rules.grant(rule);
  else await agent.rules.save([rule], span, deny || undefined);
  const limit =
    !deny && span !== "session" && rule.startsWith("run:")
      ? ` Saved, it covers only the uses that are known to be harmless. For others, add --session or allow "exact:<command>".`
      : "";
  frontend.show(`${deny ? "Denied" : "Allowed"}: ${label({ rule, source: span })}.${limit}`, "info");
}

async function remove(named: string | undefined, { agent, frontend }: CommandContext): Promise<void> {
  const rules = await agent.rules.list();
  if (named === undefined && rules.length === 0) {
    frontend.show('No rules yet. Answering "always" to an approval saves one, as does /permissions allow|deny <rule>.');
    return;
  }
  let index: number | undefined;
  if (named === undefined) {
    const labels = rules.map((rule) => `${rule.deny ? "deny " : "allow"} ${label(rule)}`);
    index = await frontend.choose("Pick a rule to remove it.", labels);
  } else if (/^\d+$/.test(named)) index = Number(named) - 1;
  else index = rules.findIndex(({ rule }) => [named, `run:${named}`, `tool:${named}`].includes(rule));
  if (index === undefined) return;
  const rule = rules[index];
  if (!rule) throw new Error(`There is no rule ${named}. /permissions lists them.`);
  await agent.rules.remove(rule);
  frontend.show(`No longer ${rule.deny ? "denied" : "allowed"}: ${label(rule)}.`, "info");
}

function label({ rule, source }: Rule): string {
  return `${fullyVisible(describeRule(rule))}, ${SOURCES[source]}`;
}

/** Removes the quotes that people put around a rule out of habit from --allow. */
function unquoted(text: string): string {
  return /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
}
