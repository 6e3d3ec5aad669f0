import { estimateTokens, type Message, mainCode } from "@gaia/core";
import type { SyntaxNode } from "unbash";
import { type Finding, replace } from "../change.ts";
import type { Draft } from "../draft.ts";
import { Script } from "../script/script.ts";
import { isExpansion } from "../script/tree.ts";
import { overreach } from "./guard.ts";
import { type Lesson, lessonFor } from "./lessons.ts";
import { probeProgram, SAME } from "./probe.ts";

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
  ask(request: { messages: Message[]; maxTokens: number; attempt: number }): Promise<string>;
  /** Runs a bash program in the sandbox and returns its output, or undefined if there is no sandbox. */
  run(program: string): Promise<string | undefined>;
}

/** The command or expansion around a finding, if it is one that the model can rewrite on its own. */
export function regionFor(script: Script, { code, offset }: Finding): SyntaxNode | undefined {
  const types = lessonFor(code)?.expansion ? (["ParameterExpansion"] as const) : COMMANDS;
  const command = script.at(offset, ...types);
  if (!command || !lessonFor(code) || command.end - command.pos > MAX_REGION_LENGTH) return undefined;
  // These cannot be rewritten alone: later commands use a match's groups, and a here-document goes on over later lines.
  const reachesFurther =
    (command.type === "TestCommand" && script.text.includes("BASH_REMATCH")) ||
    script.all("HereDoc", command).length > 0;
  return reachesFurther ? undefined : command;
}

/** Has the model rewrite one command. A rewrite is kept if it changes no more than allowed and behaves the same. */
export async function mendWithModel(
  draft: Draft,
  finding: Finding,
  repairer: Repairer,
  porting: boolean,
): Promise<void> {
  const { version } = draft;
  const { script } = version;
  const [region, lesson] = [regionFor(script, finding), lessonFor(finding.code)];
  if (!region || !lesson) return;
  const before = (lesson.expansion ? ASSIGNMENT : "") + script.source(region);
  const tried = new Set<string>();
  let problem: string | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const messages = request(before, finding, lesson, porting);
    const reply = await repairer.ask({ messages, maxTokens: 2 * estimateTokens(before) + 48, attempt });
    const after = (mainCode(reply) ?? reply).trim();
    if (tried.has(after)) break;
    tried.add(after);
    const verdict = await judge(before, after, lesson, repairer);
    problem = verdict.problem;
    if (problem) continue;
    const text = replacementFor(script, region, after);
    problem = text === undefined ? "it is not one value" : undefined;
    if (text === undefined) continue;
    await draft.offer([{ edits: [replace(region, text)], findings: [finding], by: "model", effect: verdict.effect }]);
    if (draft.version !== version) return;
  }
  if (problem) draft.refuse(finding, `the model's fix was refused: ${problem}`);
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

function request(command: string, { message }: Finding, { hint, example }: Lesson, porting: boolean): Message[] {
  const block = (code: string): string => `\`\`\`sh\n${code}\n\`\`\``;
  return [
    { role: "system", content: SYSTEM },
    { role: "user", content: `${porting ? "Make it POSIX sh. " : ""}${hint}\n${block(example[0])}` },
    { role: "assistant", content: block(example[1]) },
    { role: "user", content: `${message} ${hint}\n${block(command)}` },
  ];
}

async function judge(
  before: string,
  after: string,
  lesson: Lesson,
  repairer: Repairer,
): Promise<{ problem?: string; effect?: string }> {
  const problem = overreach(before, after, lesson);
  if (problem) return { problem };
  if ("spacing" in lesson.allows) return { effect: `the model changed what this command does; it was: ${before}` };
  const output = await repairer.run(probeProgram(before, after, lesson.allows.adds));
  if (output === undefined)
    return { effect: "the model rewrote this command, and there is no sandbox here to try it in" };
  return output === SAME
    ? { effect: lesson.effect }
    : { problem: /^it .{1,100}$/.test(output) ? output : "it could not be tried" };
}
