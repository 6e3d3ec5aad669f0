import { tryJson } from "../json.ts";
import type { Message } from "../model/chat-model.ts";
import type { KeptInstructions, MessageEntry } from "../sessions/entries.ts";
import type { ToolRegistry } from "../tools/registry.ts";
import { messageBytes } from "./budget.ts";
import { type Cut, viewOf } from "./view.ts";

/** The parts of a `Turn` in which instructions are found. */
interface InstructionSource {
  readonly history: { readonly entries: readonly MessageEntry[] };
  readonly tools: ToolRegistry;
}

const HEADING = /^<instructions for=(".*")>\n/;

/** Wraps instructions in tags, so that the model can tell them from the user's own words in the same message. */
export function asInstructions(title: string, text: string): string {
  return `<instructions for=${JSON.stringify(title)}>\n${text}\n</instructions>`;
}

/** The latest copy of each set of instructions. The newest are kept whole, as far as they fit. */
export function instructionsWithin(
  turn: InstructionSource,
  most: number,
  sizeOf: (message: Message) => number = messageBytes,
): KeptInstructions[] {
  const found = new Map<string, KeptInstructions>();
  let room = most;
  for (const [at, entry] of [...turn.history.entries.entries()].reverse()) {
    const { message } = entry;
    const title = titleOf(entry, turn);
    if (title === undefined) continue;
    const key = `${message.role === "tool" ? message.name : ""} ${title}`;
    if (found.has(key)) continue;
    const whole = sizeOf(message) <= room;
    if (whole) room -= sizeOf(message);
    found.set(key, { at, title, whole });
  }
  return [...found.values()].reverse();
}

function titleOf({ message, outcome, aside }: MessageEntry, { tools }: InstructionSource): string | undefined {
  if (message.role === "tool") return outcome?.ok && tools.find(message.name)?.instructs ? outcome.summary : undefined;
  const title = aside && tryJson(HEADING.exec(message.content)?.[1] ?? "");
  return typeof title === "string" ? title : undefined;
}

/** The view after a cut, with the instructions that it names: each in its own place, or else before the summary. */
export function viewWithInstructions(messages: readonly Message[], cut: Cut): Message[] {
  const { summary, trimBefore, instructions = [] } = cut;
  const beforeSummary: string[] = [];
  const byCall = new Map<string, string>();
  for (const { at, title, whole } of instructions) {
    const message = messages[at];
    if (!message) continue;
    const name = `The instructions ${JSON.stringify(title)}`;
    const remedy = message.role === "tool" ? `get them again with ${message.name}` : "ask the user for them";
    const lost = `${name} were dropped to make room. If you still need them, ${remedy}.`;
    if (at < (summary?.keepFrom ?? 0)) beforeSummary.push(whole ? `${name} still hold:\n${message.content}` : lost);
    else if (at < trimBefore && message.role === "tool") byCall.set(message.callId, whole ? message.content : lost);
  }
  const extended = summary && { ...summary, text: [...beforeSummary, summary.text].join("\n\n") };
  return viewOf(messages, { ...cut, summary: extended }).map((message) => {
    const content = message.role === "tool" ? byCall.get(message.callId) : undefined;
    return content === undefined ? message : { ...message, content };
  });
}
