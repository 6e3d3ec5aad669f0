import { setTimeout as sleep } from "node:timers/promises";
import { compact } from "../context/compact.ts";
import type { ChatRequest, Sampling } from "../model/chat-model.ts";
import { collectReply, type Reply } from "../model/collect.ts";
import { ModelError } from "../model/model-error.ts";
import { TurnError } from "./events.ts";
import { RepetitionWatch } from "./repetition.ts";
import type { Turn } from "./turn.ts";

/** The pause before each further try; a restarted backend needs a moment. */
const RETRY_DELAYS_MS = [250, 1500];
const MAX_OVERFLOWS = 3;

/** Counts a step, or fails the turn if it has none left. */
export function beginStep(turn: Turn): void {
  const { maxSteps } = turn;
  if (turn.steps >= maxSteps) {
    throw new TurnError("step_limit", `Stopped at the limit of ${maxSteps} steps, before the model had finished.`);
  }
  turn.emit({ type: "step", step: ++turn.steps, maxSteps });
}

/** Gets the next reply of the dialogue, making room first and trying again where that can help. No tool runs in here. */
export async function askModel(turn: Turn, sampling: Sampling): Promise<Reply> {
  const { budget } = turn;
  if (budget.estimate(turn.request()) > budget.limit(turn.maxTokens)) await compact(turn);

  let failures = 0;
  let overflows = 0;
  for (;;) {
    const request = withinWindow(turn, { ...turn.request(), ...sampling });
    try {
      const reply = await streamReply(turn, request);
      if (reply.usage) budget.calibrate(request, reply.usage.promptTokens);
      if (!filledWindow(turn, request, reply)) return reply;
      const full = `The reply filled the context window of ${budget.window} tokens`;
      if (overflows++ > 0 || !(await compact(turn, { always: true }))) {
        turn.emit({ type: "notice", level: "warning", message: `${full}; only a larger window gives it more room.` });
        return reply;
      }
      turn.emit({ type: "retry", reason: full });
    } catch (error) {
      turn.signal.throwIfAborted();
      if (!(error instanceof ModelError)) throw error;
      if (error.code === "context_overflow") {
        const refitted = await turn.resize(error.contextSize ?? budget.window);
        budget.calibrate(request, error.promptTokens ?? 0);
        if (++overflows > MAX_OVERFLOWS || !((await compact(turn)) || refitted)) throw error;
        turn.emit({ type: "retry", reason: "The request was too long for the context window" });
        continue;
      }
      await pauseBeforeRetry(turn, error, request, failures++);
      // Older servers report an overflow only by ending the stream, so a second cut-off stream is treated as an
      // overflow.
      if (error.code === "stream_cut" && failures > 1) await compact(turn);
    }
  }
}

export interface AskOptions {
  /** Names a reply that is not the answer, such as "a script". Its text is then reported in `draft` events. */
  draft?: string;
}

/**
 * Asks the model with a request that the caller built. Neither it nor the reply joins the history, but it counts as a
 * step. Throws `RunawayReply` if the model keeps repeating itself.
 */
export async function askAside(turn: Turn, own: ChatRequest, { draft }: AskOptions = {}): Promise<Reply> {
  await turn.prepare();
  await turn.beforeAction?.();
  beginStep(turn);
  const maxTokens = Math.min(own.maxTokens ?? Infinity, turn.maxTokens);
  const request = withinWindow(turn, { ...turn.sampling, ...own, maxTokens });
  for (let failures = 0; ; failures++) {
    try {
      return await streamReply(turn, request, draft);
    } catch (error) {
      turn.signal.throwIfAborted();
      if (!(error instanceof ModelError)) throw error;
      if (error.code === "context_overflow" && error.contextSize) await turn.resize(error.contextSize);
      await pauseBeforeRetry(turn, error, request, failures);
    }
  }
}

/**
 * In a small window, refuses a prompt that leaves no room for the reply. Some servers would silently drop the start of
 * such a prompt.
 */
function withinWindow({ budget, maxTokens: usual }: Turn, request: ChatRequest): ChatRequest {
  if (!budget.small) return request;
  const { maxTokens = usual } = request;
  const [tokens, limit] = [budget.estimate(request), budget.limit(maxTokens)];
  if (tokens <= limit) return { ...request, maxTokens: budget.replyLimit(request, maxTokens) };
  throw new TurnError(
    "context_overflow",
    `The request may take ${tokens} tokens, and the model's window of ${budget.window} has room for ${limit} beside the reply, so it was not sent. Ask for less at once, or use a model with a larger window.`,
  );
}

/** Throws the error unless another try may help. */
async function pauseBeforeRetry(turn: Turn, error: ModelError, request: ChatRequest, failures: number): Promise<void> {
  const delay = RETRY_DELAYS_MS[failures];
  if (!error.retryable || delay === undefined) throw withLikelyCause(error, turn.budget.estimate(request));
  turn.emit({ type: "retry", reason: error.message });
  await sleep(delay, undefined, { signal: turn.signal });
}

async function streamReply(turn: Turn, request: ChatRequest, draft?: string): Promise<Reply> {
  const watch = new RepetitionWatch();
  const reply = await collectReply(turn.model.stream(request, turn.signal), (event) => {
    if (event.type === "call" || event.type === "finish") return;
    if (event.type === "reasoning" && event.replacesText && draft === undefined) {
      turn.emit({ type: "retry", reason: "The text so far was the model's thinking, not its answer", sameReply: true });
    }
    turn.emit(draft !== undefined && event.type === "text" ? { type: "draft", what: draft, text: event.text } : event);
    if (event.type !== "progress" && event.type !== "notice") watch.see(event.type, event.text);
  });
  if (reply.usage) turn.emit({ type: "usage", usage: reply.usage, contextSize: turn.budget.window });
  if (reply.finish === "length" && reply.calls.length === 0) watch.seeCutOff();
  return reply;
}

/** Servers say `length` both when a reply reaches its own limit and when the window runs out under it. */
function filledWindow({ budget, maxTokens }: Turn, request: ChatRequest, { finish, usage }: Reply): boolean {
  if (budget.small) return finish === "length" && (request.maxTokens ?? maxTokens) < maxTokens;
  if (finish !== "length" || !usage || usage.completionTokens >= maxTokens) return false;
  return usage.promptTokens + usage.completionTokens >= budget.window * 0.98;
}

function withLikelyCause(error: ModelError, promptTokens: number): ModelError {
  if (error.code !== "stream_cut" || /context/i.test(error.message)) return error;
  const hint = `The server's context size may be too small for this request of about ${promptTokens} tokens.`;
  return new ModelError(error.code, `${error.message} ${hint}`, { cause: error });
}
