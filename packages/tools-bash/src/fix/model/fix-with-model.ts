import { estimateTokens, type Message, mainCode } from "@gaia/core";
import type { SyntaxNode } from "unbash";
import { type Finding, replace } from "../change.ts";
import { Script } from "../script/script.ts";
import { isExpansion } from "../script/tree.ts";
import type { WorkingCopy } from "../working-copy.ts";
import { exceedsRecipe } from "./check-rewrite.ts";
import { probeProgram, SAME } from "./probe.ts";
import { type Recipe, recipeFor } from "./recipes.ts";

const MAX_REGION_LENGTH = 400;
const ATTEMPTS = 2;
const COMMANDS = ["Command", "TestCommand", "ArithmeticCommand"] as const;
/** An expansion is shown to the model as the value of this assignment, to match the form of its example. */
const ASSIGNMENT = "result=";
/** This is the same in every request, so that the server can cache it. */
const SYSTEM =
  "You fix one shell command. Change as little as you can. Reply with only the fixed command, in a code block.";

/** What the fixer needs from the model and the sandbox. */
export interface Repairer {
  /** Returns the reply's text. `attempt` counts from 0. */
  ask(repairPrompt: { messages: Message[]; maxTokens: number; attempt: number }): Promise<string>;
  /** Runs a bash program in the sandbox and returns its output, or undefined if there is no sandbox. */
  run(program: string): Promise<string | undefined>;
}

/** The command or expansion around a finding, if it is one that the model can rewrite on its own. */
export function regionFor(script: Script, { code, offset }: Finding): SyntaxNode | undefined {
  const types = recipeFor(code)?.expansion ? (["ParameterExpansion"] as const) : COMMANDS;
  const command = script.at(offset, ...types);
  if (!command || !recipeFor(code) || command.end - command.pos > MAX_REGION_LENGTH) return undefined;
  // These cannot be rewritten alone: later commands use a match's groups, and a here-document goes on over later lines.
  const reachesFurther =
    (command.type === "TestCommand" && script.text.includes("BASH_REMATCH")) ||
    script.all("HereDoc", command).length > 0;
  return reachesFurther ? undefined : command;
}

/** Has the model rewrite one command. A rewrite is kept if it changes no more than allowed and behaves the same. */
export async function fixWithModel(
  copy: WorkingCopy,
  finding: Finding,
  repairer: Repairer,
  porting: boolean,
): Promise<void> {
  const { version } = copy;
  const { script } = version;
  const [region, recipe] = [regionFor(script, finding), recipeFor(finding.code)];
  if (!region || !recipe) return;
  const before = (recipe.expansion ? ASSIGNMENT : "") + script.source(region);
  const tried = new Set<string>();
  let problem: string | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const messages = repairPrompt(before, finding, recipe, porting);
    const reply = await repairer.ask({ messages, maxTokens: 2 * estimateTokens(before) + 48, attempt });
    const after = (mainCode(reply) ?? reply).trim();
    if (tried.has(after)) break;
    tried.add(after);
    const verdict = await checkRewrite(before, after, recipe, repairer);
    problem = verdict.problem;
    if (problem) continue;
    const text = replacementFor(script, region, after);
    problem = text === undefined ? "it is not one value" : undefined;
    if (text === undefined) continue;
    await copy.offer([{ edits: [replace(region, text)], findings: [finding], by: "model", effect: verdict.effect }]);
    if (copy.version !== version) return;
  }
  if (problem) copy.refuse(finding, `the model's fix was refused: ${problem}`);
}

function replacementFor(script: Script, region: SyntaxNode, reply: string): string | undefined {
  const made = new Script(reply);
  if (region.type === "ParameterExpansion") {
    // Quotes around the expansion, if it needs any, are in the script already.
    const [value = ""] = made.nodes.filter(isExpansion).map((part) => made.source(part));
    return [value, `"${value}"`].includes(reply.slice(ASSIGNMENT.length)) ? value : undefined;
  }
  const isList = made.root.commands[0]?.command.type === "AndOr";
  return isList && !script.ownStatement(region) ? `{ ${reply}; }` : reply;
}

function repairPrompt(command: string, { message }: Finding, { hint, example }: Recipe, porting: boolean): Message[] {
  const block = (code: string): string => `\`\`\`sh\n${code}\n\`\`\``;
  return [
    { role: "system", content: SYSTEM },
    { role: "user", content: `${porting ? "Make it POSIX sh. " : ""}${hint}\n${block(example[0])}` },
    { role: "assistant", content: block(example[1]) },
    { role: "user", content: `${message} ${hint}\n${block(command)}` },
  ];
}

async function checkRewrite(
  before: string,
  after: string,
  recipe: Recipe,
  repairer: Repairer,
): Promise<{ problem?: string; effect?: string }> {
  const problem = exceedsRecipe(before, after, recipe);
  if (problem) return { problem };
  if ("spacing" in recipe.allows) return { effect: `the model changed what this command does; it was: ${before}` };
  const output = await repairer.run(probeProgram(before, after, recipe.allows.adds));
  if (output === undefined)
    return { effect: "the model rewrote this command, and there is no sandbox here to try it in" };
  return output === SAME
    ? { effect: recipe.effect }
    : { problem: /^it .{1,100}$/.test(output) ? output : "it could not be tried" };
}
