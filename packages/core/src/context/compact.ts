import type { Turn } from "../agent/turn.ts";
import type { MessageEntry } from "../sessions/entries.ts";
import { clipMiddle } from "../text/plain-text.ts";
import { messageBytes } from "./budget.ts";
import { condensedCut, isRequest } from "./condense.ts";
import { instructionsWithin } from "./instructions.ts";
import { summarise } from "./summary.ts";
import { estimateMessage } from "./tokens.ts";
import { type Cut, viewOf } from "./view.ts";

/** A compaction invalidates the server's prompt cache, so each must free enough to put the next one far off. */
const SHARE_AFTER_TRIMMING = 0.6;
const SHARE_KEPT_VERBATIM = 0.25;
const SHARE_FOR_INSTRUCTIONS = 0.5;
const LEAST_WORTHWHILE_BYTES = 1000;

/**
 * Makes the model's view of the history smaller: by trimming old tool output if that frees enough, else by
 * summarising. The log stays whole. False when nothing more can go.
 */
export async function compact(turn: Turn, { always = false }: { always?: boolean } = {}): Promise<boolean> {
  const { history, budget } = turn;
  if (budget.small) return condense(turn, always);
  const tokensAfter = (cut: Cut): number => budget.estimate(turn.request(cut));
  const before = tokensAfter(history.cut);
  const fixed = fixedTokens(turn);
  const limit = budget.limit(turn.maxTokens);
  // If the server refused a prompt that seemed to fit, the limit is no guide, so shrink relative to the current size.
  const room = Math.min(limit, before) - fixed;

  const lastStep = history.entries.findLastIndex(({ message }) => message.role !== "tool");
  const instructions = instructionsWithin(turn, budget.bytesFor((limit - fixed) * SHARE_FOR_INSTRUCTIONS));
  const trimmed: Cut = {
    trimBefore: Math.max(0, lastStep),
    summary: history.cut.summary,
    ...(instructions.length > 0 && { instructions }),
  };
  const trimmingFrees = tokensAfter(trimmed) < before;
  let cut = trimmingFrees ? trimmed : undefined;
  if (always || !trimmingFrees || tokensAfter(trimmed) - fixed > room * SHARE_AFTER_TRIMMING) {
    const summarised = await summarisedCut(turn, trimmed, room * SHARE_KEPT_VERBATIM);
    if (summarised && tokensAfter(summarised) < tokensAfter(trimmed)) cut = summarised;
  }
  const left = tokensAfter(cut ?? history.cut);
  if (left > limit && instructions.length > 0) {
    // Instructions are dropped only when nothing else frees enough room.
    const bare = { ...(cut ?? trimmed), instructions: instructionsWithin(turn, 0) };
    if (tokensAfter(bare) < left) cut = bare;
  }
  if (!cut) return false;

  const how = cut.summary === history.cut.summary ? "Old tool output was dropped" : "Earlier messages were summarised";
  const message = `${how} to make room: about ${before} tokens are now ${tokensAfter(cut)}.`;
  history.applyCut(cut);
  turn.emit({ type: "notice", level: "info", message });
  return true;
}

function condense(turn: Turn, always: boolean): boolean {
  const cut = condensedCut(turn, { always });
  const [before, after] = [turn.budget.estimate(turn.request()), turn.budget.estimate(turn.request(cut))];
  if (!cut || after >= before) return false;
  // It happens at nearly every step, so the user hears of it once in a turn.
  const told = turn.history.cut.trimBefore > turn.history.entries.findLastIndex(isRequest);
  turn.history.applyCut(cut);
  if (told && !always) return true;
  const message = `Earlier steps were shortened to a list to make room: about ${before} tokens are now ${after}.`;
  turn.emit({ type: "notice", level: "info", message });
  return true;
}

/** What is left of a prompt's limit beside the system prompt, the tools and the user's latest request. */
export function roomBesideTask(turn: Turn): number {
  const task = turn.history.entries.findLast(isRequest);
  return turn.budget.limit(turn.maxTokens) - fixedTokens(turn) - (task ? estimateMessage(task.message) : 0);
}

/** What the system prompt and the tools take of every request. */
export function fixedTokens(turn: Turn): number {
  return turn.budget.estimate({ ...turn.request(), messages: turn.system });
}

async function summarisedCut(turn: Turn, trimmed: Cut, tailTokens: number): Promise<Cut | undefined> {
  const { history, budget } = turn;
  const { entries } = history;
  const { state, workspace } = turn.tools;
  const task = entries.findLastIndex(isRequest);
  const from = trimmed.summary?.keepFrom ?? 0;
  const keepFrom = tailStart(entries, from, budget.bytesFor(tailTokens));
  const dropped = entries.slice(from, keepFrom).filter((entry) => entry !== entries[task]);
  if (dropped.reduce((sum, { message }) => sum + messageBytes(message), 0) < LEAST_WORTHWHILE_BYTES) return undefined;

  turn.emit({ type: "progress", phase: "compact", message: "Summarising the conversation to make room" });
  const past = viewOf(history.messages.slice(0, keepFrom), { trimBefore: 0, summary: trimmed.summary });
  const notes = await summarise(turn.model, past, budget.window, turn.signal);
  const first = entries.findIndex(isRequest);
  const text = (index: number): string => entries[index]?.message.content ?? "";
  const parts = [
    ...(first < Math.min(task, keepFrom)
      ? [`My first request was:\n${clipMiddle(text(first), budget.window / 8)}`]
      : []),
    `Notes on our work so far:\n${notes}`,
    ...(state.cwd === workspace.root ? [] : [`The current directory is ${JSON.stringify(state.cwd)}.`]),
    ...(task < keepFrom ? [`My latest request was:\n${text(task)}`] : []),
  ];
  return { ...trimmed, summary: { text: parts.join("\n\n"), keepFrom } };
}

/** The earliest position from which the rest is small enough to keep, without parting a result from its call. */
function tailStart(entries: readonly MessageEntry[], from: number, maxBytes: number): number {
  let start = entries.length;
  let bytes = 0;
  for (let index = entries.length - 1; index > from; index--) {
    const entry = entries[index] as MessageEntry;
    bytes += messageBytes(entry.message);
    // The newest step gets more leeway: the model has not read its results yet.
    if (bytes > (start === entries.length ? 2.5 * maxBytes : maxBytes)) break;
    if (entry.message.role !== "tool") start = index;
  }
  return start;
}
