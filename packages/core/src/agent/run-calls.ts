import { setImmediate as nextTick } from "node:timers/promises";
import { fixedTokens, roomBesideTask } from "../context/compact.ts";
import { clipToTokens, estimateTokens } from "../context/tokens.ts";
import { parseCallArguments } from "../model/call-arguments.ts";
import type { ToolCall } from "../model/chat-model.ts";
import type { Reply } from "../model/collect.ts";
import { clipMiddle } from "../text/plain-text.ts";
import { type CallOptions, refusal } from "../tools/registry.ts";
import { type ToolContext, type ToolResult, toolFailure } from "../tools/tool.ts";
import { describeError } from "../workspace/file-errors.ts";
import { join } from "../workspace/path.ts";
import type { CallLoopGuard } from "./call-loop-guard.ts";
import { hasMessages } from "./steering.ts";
import type { PlannedCall, Turn } from "./turn.ts";

const SKIPPED = "skipped";

export interface PreparedCall {
  call: ToolCall;
  /** Undefined when the model's arguments were not JSON. */
  args: Record<string, unknown> | undefined;
}

/** Makes a reply's calls fit for the history: ids of our own, proper names, and valid JSON. */
export function prepareCalls({ tools, history }: Turn, calls: Reply["calls"]): PreparedCall[] {
  return calls.map((raw, index) => {
    const args = parseCallArguments(raw.arguments);
    // Nine letters and digits: the strictest form that a chat template asks for.
    const id = `c${history.entries.length.toString(36).padStart(5, "0")}${index.toString(36).padStart(3, "0")}`;
    const name = tools.find(raw.name)?.name ?? raw.name.slice(0, 100).toWellFormed();
    return { call: { id, name, arguments: JSON.stringify(args ?? {}) }, args };
  });
}

/** Runs a step's calls in order. Each gets a result in the history, even after a cancel or a message from the user. */
export async function runCalls(
  turn: Turn,
  calls: readonly PreparedCall[],
  loops?: CallLoopGuard,
): Promise<ToolResult[]> {
  const limits = limitsOfResults(turn, calls.length);
  const signature: string[] = [];
  const results: ToolResult[] = [];
  let notesSoFar = 0;
  for (const prepared of calls) {
    const { id, name, arguments: args } = prepared.call;
    const { result, durationMs } = await runCall(turn, prepared, { ...limits, skippable: loops !== undefined });
    results.push(result);
    signature.push(name, args, result.text);
    const warning =
      prepared === calls.at(-1) && !wasSkipped(result) ? loops?.record(JSON.stringify(signature)) : undefined;
    const text = await fitResult(turn, result.text, limits, id);
    const notes = await turn.notesFor({ args: prepared.args ?? {}, result, notesSoFar });
    notesSoFar += notes.length;
    turn.history.saveState();
    turn.history.add(
      { role: "tool", callId: id, name, content: [text, notes, warning].filter(Boolean).join("\n\n") },
      { outcome: { ok: result.ok, summary: result.summary, ...(result.status && { status: result.status }) } },
    );
    turn.emit({ type: "tool_end", id, name, result, durationMs });
    if (warning)
      turn.emit({ type: "notice", level: "warning", message: "The model is repeating its calls; it was warned." });
  }
  return results;
}

interface ResultLimits {
  textLimit: number;
  tokenLimit?: number;
}

function limitsOfResults(turn: Turn, calls: number): ResultLimits {
  const { budget, maxTokens } = turn;
  if (!budget.small) return { textLimit: budget.resultLimit(calls, budget.limit(maxTokens) - fixedTokens(turn)) };
  const tokenLimit = budget.resultTokens(calls, roomBesideTask(turn));
  // Listings and code are estimated at about two characters to a token.
  return { textLimit: 2 * tokenLimit, tokenLimit };
}

/** Makes a call on the model's behalf: it needs the same approval as the model's own, and joins the history. */
export function callAsModel(turn: Turn, name: string, args: Record<string, unknown>): Promise<ToolResult> {
  return unlessSteered(turn, { name, args }, async () => {
    const calls = prepareCalls(turn, [{ name, arguments: JSON.stringify(args) }]);
    turn.history.add({ role: "assistant", content: "", toolCalls: calls.map(({ call }) => call) });
    const [result] = await runCalls(turn, calls);
    return result as ToolResult;
  });
}

interface AsideCallOptions extends Pick<CallOptions, "approved" | "textLimit" | "tokenLimit" | "tool"> {
  /** The turn's work is done without it, so it is not listed as denied if there is nobody to ask. */
  optional?: boolean;
}

/** Makes a call that the user sees and the history does not hold. */
export function callAside(
  turn: Turn,
  name: string,
  args: Record<string, unknown>,
  { optional, ...options }: AsideCallOptions = {},
): Promise<ToolResult> {
  return unlessSteered(turn, options.approved ? undefined : { name, args }, async () => {
    const id = asideId();
    const { result, durationMs } = await runCall(
      turn,
      { call: { id, name }, args },
      { ...options, skippable: optional },
    );
    if (optional) delete result.unapproved;
    turn.emit({ type: "tool_end", id, name, result, durationMs });
    return result;
  });
}

/**
 * Makes a workflow's call. If the user sends a message before the call starts, `beforeAction` runs again to decide
 * whether it is still wanted.
 */
async function unlessSteered(
  turn: Turn,
  call: PlannedCall | undefined,
  attempt: () => Promise<ToolResult>,
): Promise<ToolResult> {
  for (;;) {
    await turn.beforeAction?.(call);
    const result = await attempt();
    turn.signal.throwIfAborted();
    if (!turn.beforeAction || !wasSkipped(result)) return result;
  }
}

function wasSkipped({ status, data }: ToolResult): boolean {
  return status === "cancelled" && data.code === SKIPPED;
}

/**
 * Reports work that is not a tool call, such as a trial run, with the events of one, so that front ends show it the
 * same way.
 */
export async function showStep<Value>(
  { emit }: Turn,
  name: string,
  args: Record<string, unknown>,
  work: (output: ToolContext["output"]) => Promise<{ value: Value; result: ToolResult }>,
): Promise<Value> {
  const [id, started] = [asideId(), Date.now()];
  const end = (result: ToolResult): void =>
    emit({ type: "tool_end", id, name, result, durationMs: Date.now() - started });
  emit({ type: "tool_start", id, name, args });
  emit({ type: "tool_run", id });
  try {
    const { value, result } = await work((stream, text) => emit({ type: "tool_output", id, stream, text }));
    end(result);
    return value;
  } catch (error) {
    end(toolFailure(describeError(error)));
    throw error;
  }
}

function asideId(): string {
  return `a${Math.random().toString(36).slice(2, 10)}`;
}

interface RunCallOptions extends AsideCallOptions {
  /** It is not run if the user has said something that the model has yet to read. */
  skippable?: boolean | undefined;
}

async function runCall(
  turn: Turn,
  { call: { id, name }, args }: Pick<PreparedCall, "args"> & { call: Pick<ToolCall, "id" | "name"> },
  { skippable, ...options }: RunCallOptions,
): Promise<{ result: ToolResult; durationMs: number }> {
  const { tools, signal, emit } = turn;
  const kind = tools.find(name)?.kind;
  emit({ type: "tool_start", id, name, args: args ?? {}, ...(kind && { kind }) });
  if (!args) {
    const problem = `${name} was not run: its arguments were not a valid JSON object. Escape quotes and backslashes in strings, and call it again.`;
    return { result: refusal(problem, "invalid_arguments"), durationMs: 0 };
  }
  // A message can come at any time before the tool starts. It also withdraws a request for approval.
  const skip = new AbortController();
  const stopWatching = skippable || turn.beforeAction ? turn.steering?.onMessage(() => skip.abort()) : undefined;
  if (skippable && !turn.beforeAction && hasMessages(turn)) skip.abort();
  // Lets the front end show the call before its approver is asked about it.
  await nextTick();
  let started: number | undefined;
  const result = await tools.call(name, args, {
    ...options,
    callId: id,
    signal: stopWatching ? AbortSignal.any([signal, skip.signal]) : signal,
    onRun: () => {
      stopWatching?.();
      started = Date.now();
      emit({ type: "tool_run", id });
    },
    onOutput: (stream, text) => emit({ type: "tool_output", id, stream, text }),
  });
  stopWatching?.();
  if (skip.signal.aborted && result.status === "cancelled") {
    const skipped = refusal(`${name} was not run, because the user sent a message first.`, SKIPPED);
    return { result: { ...skipped, status: "cancelled", summary: "not run, as you wrote first" }, durationMs: 0 };
  }
  return { result, durationMs: started === undefined ? 0 : Date.now() - started };
}

/** A result's text within the limit. What does not fit is left in a file that the model can read. */
async function fitResult(
  { tools: { workspace } }: Turn,
  text: string,
  limits: ResultLimits,
  id: string,
): Promise<string> {
  const { textLimit, tokenLimit } = limits;
  // A tool that keeps to the limit may still add a line or two of its own.
  const fits = tokenLimit === undefined ? text.length <= textLimit * 1.25 : estimateTokens(text) <= tokenLimit * 1.1;
  if (fits) return text || "(no output)";
  const clip = (advice?: string): string =>
    tokenLimit === undefined
      ? clipMiddle(text, textLimit, advice)
      : clipToTokens(text, tokenLimit, advice) || clipMiddle(text, 0, advice);
  try {
    const path = join(await workspace.scratch(), `output-${id}.txt`);
    await workspace.write(path, Buffer.from(text));
    return clip(`read or grep ${path} for them`);
  } catch {
    return clip();
  }
}
