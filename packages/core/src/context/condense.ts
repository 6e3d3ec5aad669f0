import type { Turn } from "../agent/turn.ts";
import { isRecord, tryJson } from "../json.ts";
import type { ToolCall } from "../model/chat-model.ts";
import type { MessageEntry } from "../sessions/entries.ts";
import { instructionsWithin } from "./instructions.ts";
import { isContext } from "./surroundings.ts";
import { clipToTokens, estimateMessage, estimateTokens, withinTokens } from "./tokens.ts";
import type { Cut } from "./view.ts";

/** Token allowances for each part of a listed step, most generous first. The first at which all steps fit is used. */
const DETAIL = [200, 120, 80, 56, 40, 30, 22, 16, 12];
const LEAST_DETAIL = 12;
/** Shares of the room that is free beside the user's request. What stays empty is left for the next step. */
const SHARE_FOR_INSTRUCTIONS = 0.4;
const SHARE_FOR_OWN_CALL = 0.3;
const SHARE_TO_FILL = 0.6;
const SHARE_FOR_EARLIER_TURNS = 0.25;
/** A longer list adds little, and brings the next compaction sooner, which invalidates the server's prompt cache. */
const MOST_LIST_TOKENS = 700;

type Line = (tokens: number, withResult?: boolean) => string;

/**
 * The cut for a small window: the request word for word, a list of the steps so far, and the newest step whole if it
 * fits. The list is made from the log, since a summary of summaries by a small model soon loses what was done.
 */
export function condensedCut(turn: Turn, { always }: { always: boolean }): Cut | undefined {
  const { history, budget } = turn;
  const { entries } = history;
  const task = entries.findLastIndex(isRequest);
  const newest = entries.findLastIndex(({ message }) => message.role !== "tool");
  if (task < 0 || entries.slice(0, newest).every(isContext)) return undefined;
  const { state, workspace } = turn.tools;
  const place = state.cwd === workspace.root ? "" : `The current directory is ${JSON.stringify(state.cwd)}.`;
  const request = entries[task]?.message.content ?? "";

  const cutAt = (keepFrom: number, earlier: string, done: string, instructions: Cut["instructions"] = []): Cut => {
    const parts = [
      earlier && `Earlier:\n${earlier}`,
      task < keepFrom && `My request:\n${request}`,
      done && `Done so far (do not repeat it):\n${done}`,
      place,
    ];
    const summary = { text: parts.filter(Boolean).join("\n\n"), keepFrom };
    // The newest step is included so that its reasoning is dropped. Its results come after it, and stay whole.
    return { trimBefore: newest + 1, summary, ...(instructions.length > 0 && { instructions }) };
  };
  const roomAfter = (cut: Cut): number => budget.limit(turn.maxTokens) - budget.estimate(turn.request(cut));

  const room = roomAfter(cutAt(task === newest ? task : entries.length, "-", "-"));
  // The request and the instructions given with it may take half of the window together.
  const besideTask = budget.window / 2 - (budget.limit(turn.maxTokens) - room);
  const kept = instructionsWithin(turn, Math.max(besideTask, 0) + room * SHARE_FOR_INSTRUCTIONS, estimateMessage);
  const instructions = roomAfter(cutAt(entries.length, "-", "-", kept)) >= 0 ? kept : [];
  const free = roomAfter(cutAt(entries.length, "-", "-", instructions));
  // Results that the model has not read yet are kept, even if the list must shrink. A long call that it wrote itself,
  // such as a whole file, is not.
  const own = entries[newest]?.message;
  const wroteMuch = own?.role === "assistant" && estimateMessage({ ...own, reasoning: "" }) > free * SHARE_FOR_OWN_CALL;
  const fits = roomAfter(cutAt(newest, "", "", instructions)) >= (wroteMuch ? free * SHARE_TO_FILL : 0);
  const keepFrom = task === newest || fits ? newest : entries.length;

  const left = roomAfter(cutAt(keepFrom, "-", "-", instructions));
  const lists = Math.min(left, Math.min(free * SHARE_TO_FILL, MOST_LIST_TOKENS) / (always ? 2 : 1));
  const past = linesOf(entries.slice(0, task));
  const steps = linesOf(entries.slice(task + 1, keepFrom));
  const done = listWithin(steps, past.length > 0 ? lists * (1 - SHARE_FOR_EARLIER_TURNS) : lists);
  return cutAt(keepFrom, listWithin(past, lists - estimateTokens(done)), done, instructions);
}

export function isRequest({ message, aside }: MessageEntry): boolean {
  return message.role === "user" && !aside;
}

/**
 * Lists all lines in as much detail as fits, with more for the last. If they cannot all fit, the oldest are dropped.
 */
function listWithin(lines: readonly Line[], tokens: number): string {
  // No line takes under four tokens, which bounds how many can fit.
  const latest = lines.slice(-Math.max(1, Math.floor(tokens / 4)));
  const list = (shown: readonly string[]): string => {
    const omitted = lines.length - shown.length;
    return [...(omitted > 0 ? [`(${omitted} earlier steps are not shown)`] : []), ...shown].join("\n");
  };
  let shown: string[] = [];
  for (const detail of DETAIL) {
    shown = latest.map((line, index) => line(index === latest.length - 1 ? 2 * detail : detail));
    if (estimateTokens(list(shown)) <= tokens) return list(shown);
  }
  // That a step was taken matters more than what it printed, so the oldest lose their results before any is dropped.
  for (const [index, line] of latest.entries()) {
    shown[index] = line(LEAST_DETAIL, false);
    if (estimateTokens(list(shown)) <= tokens) return list(shown);
  }
  while (shown.length > 0 && estimateTokens(list(shown)) > tokens) shown.shift();
  return shown.length > 0 ? list(shown) : "";
}

function linesOf(entries: readonly MessageEntry[]): Line[] {
  const calls = new Map<string, ToolCall>();
  return entries.flatMap((entry): Line[] => {
    const { message, outcome } = entry;
    if (isContext(entry) || message.content.startsWith("<instructions ")) return [];
    if (message.role === "tool") {
      const call = calls.get(message.callId);
      // A command's exit status is at the end of its text, which is clipped first, so it is repeated at the start.
      const failure = /^exit [1-9]|^timed out/.test(outcome?.summary ?? "") ? `${outcome?.summary}: ` : "";
      const asked = call ? callAsLine(call) : message.name;
      return [
        (tokens, withResult = true) => {
          const result = withResult
            ? failure + lineWithin(message.content, tokens)
            : outcome?.ok && !failure
              ? ""
              : "failed";
          return `- ${lineWithin(asked, tokens + 6)}${result && ` => ${result}`}`;
        },
      ];
    }
    if (message.role === "assistant") for (const call of message.toolCalls ?? []) calls.set(call.id, call);
    if (message.content.trim() === "" || (message.role === "assistant" && message.toolCalls?.length)) return [];
    const speaker = message.role === "assistant" ? "You" : "I";
    return [
      (tokens) =>
        `- ${speaker} said: ${clipToTokens(message.content, 2 * tokens) || lineWithin(message.content, tokens)}`,
    ];
  });
}

/**
 * A shell command is shown as typed. For other calls the short arguments come first, such as a path before its content.
 */
function callAsLine({ name, arguments: json }: ToolCall): string {
  const args = tryJson(json);
  if (!isRecord(args)) return name;
  if (typeof args.command === "string" && Object.keys(args).length === 1) return `$ ${args.command}`;
  const values = Object.entries(args).map(([key, value]) =>
    typeof value === "string" ? value : `${key}=${JSON.stringify(value)}`,
  );
  const isLong = (value: string): number => Number(value.length > 80 || value.includes("\n"));
  return [name, ...values.sort((a, b) => isLong(a) - isLong(b))].join(" ");
}

function lineWithin(text: string, tokens: number): string {
  const line = text
    .slice(0, 10 * tokens)
    .trim()
    .replace(/\s*\n\s*/g, "; ")
    .replace(/\s+/g, " ");
  const marked = text.trimEnd().length > 10 * tokens ? `${line}...` : line;
  return withinTokens(marked, tokens, (whole, length) => `${whole.slice(0, length).toWellFormed()}...`);
}
