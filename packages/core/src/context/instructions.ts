import type { Turn } from "../agent/turn.ts";
import type { Message } from "../model/chat-model.ts";
import type { KeptInstructions } from "../sessions/entries.ts";
import { messageBytes } from "./budget.ts";
import { type Cut, viewOf } from "./view.ts";

/** The latest copy of each set of instructions that a tool gave. The newest are kept whole, as far as they fit. */
export function instructionsWithin({ history, tools }: Turn, maxBytes: number): KeptInstructions[] {
  const found = new Map<string, KeptInstructions>();
  let room = maxBytes;
  for (const [at, { message, outcome }] of [...history.entries.entries()].reverse()) {
    if (message.role !== "tool" || !outcome?.ok || !tools.find(message.name)?.instructs) continue;
    const key = `${message.name} ${outcome.summary}`;
    if (found.has(key)) continue;
    const whole = messageBytes(message) <= room;
    if (whole) room -= messageBytes(message);
    found.set(key, { at, title: outcome.summary, whole });
  }
  return [...found.values()].reverse();
}

/** The view after a cut, with the instructions that it names: each in its own place, or else before the summary. */
export function viewWithInstructions(messages: readonly Message[], cut: Cut): Message[] {
  const { summary, trimBefore, instructions = [] } = cut;
  const beforeSummary: string[] = [];
  const byCall = new Map<string, string>();
  for (const { at, title, whole } of instructions) {
    const message = messages[at];
    if (message?.role !== "tool") continue;
    const name = `The instructions ${JSON.stringify(title)}`;
    const lost = `${name} were dropped to make room. If you still need them, get them again with ${message.name}.`;
    if (at < (summary?.keepFrom ?? 0)) beforeSummary.push(whole ? `${name} still hold:\n${message.content}` : lost);
    else if (at < trimBefore) byCall.set(message.callId, whole ? message.content : lost);
  }
  const extended = summary && { ...summary, text: [...beforeSummary, summary.text].join("\n\n") };
  return viewOf(messages, { ...cut, summary: extended }).map((message) => {
    const content = message.role === "tool" ? byCall.get(message.callId) : undefined;
    return content === undefined ? message : { ...message, content };
  });
}
