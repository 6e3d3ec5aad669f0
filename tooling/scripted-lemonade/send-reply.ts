import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { Refusal, sendEvent, sendJson, startEvents } from "./exchange.ts";
import {
  choice,
  type Exchange,
  event,
  type Fields,
  type Outcome,
  type Personality,
} from "./personalities/personality.ts";
import type { ReplyParts } from "./script.ts";

type WireCall = { name: string; arguments: string };

const BACKEND_KILLED = {
  details: { backend: "llama-server", code: "backend_watchdog_reset", retryable: true },
  message: "llama-server stopped answering and was reset. The next request loads the model again.",
  type: "backend_error",
};

/** Sends one scripted reply, streamed if the request asked for that. */
export async function sendReply(reply: ReplyParts, exchange: Exchange, personality: Personality): Promise<void> {
  const { chat, response } = exchange;
  if (reply.httpError) throw new Refusal(reply.httpError.status, reply.httpError.body);
  const calls = (reply.calls ?? []).map(({ name, arguments: given = {} }) => ({
    name,
    arguments: typeof given === "string" ? given : JSON.stringify(given),
  }));
  const { reasoningField = "reasoning_content", encode = JSON.stringify, closing = llamaClosing } = personality;
  const callDeltasOf = { text: leakedDeltas, whole: wholeDeltas, streamed: callDeltas }[
    personality.calls ?? "streamed"
  ];
  // Each delta is one token.
  const written = [
    ...chunks(reply.reasoning).map((text) => ({ [reasoningField]: text })),
    ...beforeStop(chunks(reply.text), (personality.obeysStop && chat.stop) || []).map((content) => ({ content })),
    ...calls.flatMap(callDeltasOf),
  ];
  const deltas = written.slice(0, personality.room?.(exchange));
  const ranOut = reply.finish === "length" || deltas.length < written.length;
  const outcome: Outcome = {
    reason: ranOut ? "length" : calls.length > 0 ? "tool_calls" : "stop",
    promptTokens: chat.promptTokens,
    cachedTokens: chat.cachedTokens,
    completionTokens: deltas.length,
    ...reply.usage,
  };
  const head = { id: `chatcmpl-${randomId()}`, created: Math.floor(Date.now() / 1000), model: `${chat.model}.gguf` };

  if (!chat.stream) {
    await reply.gate;
    const choices = [{ finish_reason: outcome.reason, index: 0, message: wholeMessage(reply, calls) }];
    return sendJson(response, 200, { ...head, object: "chat.completion", choices, ...llamaCounts(outcome) });
  }

  const send = (fields: Fields): Promise<void> =>
    sendEvent(response, encode({ ...head, object: "chat.completion.chunk", ...fields }));
  const sendDelta = (delta: Fields, fields: Fields = {}): Promise<void> => send({ ...choice(delta), ...fields });

  startEvents(response);
  if (reply.keepAlive) {
    const beat = setInterval(() => (reply.keepAlive === "chunk" ? sendDelta({}) : response.write(": ping\n\n")), 20);
    const stop = (): void => clearInterval(beat);
    // A write after the end would be an error.
    response.once("close", stop).once("prefinish", stop);
  }
  await reply.gate;
  if (reply.gate) response.write(": ping\n\n");
  const role = { role: "assistant", content: null };
  const { promptTokens: total, cachedTokens: cache } = chat;
  for (
    let processed = cache;
    chat.return_progress && !personality.closing && processed < total + 2048;
    processed += 2048
  ) {
    await sendDelta(role, { prompt_progress: { total, cache, processed: Math.min(processed, total), time_ms: 1 } });
  }
  await sendDelta(role);
  const firstCall = deltas.find((delta) => "tool_calls" in delta);
  for (const delta of deltas) {
    if (delta === firstCall) await reply.callGate;
    await sendDelta(delta);
  }
  const { repeat } = reply;
  while (repeat && !response.destroyed) {
    await sendDelta("text" in repeat ? { content: repeat.text } : { reasoning_content: repeat.reasoning });
  }
  await reply.finishGate;

  if (response.destroyed || reply.finish === "cut") return;
  if (reply.finish === "never") return void (await once(response, "close"));
  if (reply.finish === "dropped") return void response.destroy(new Error("Dropped by the script"));
  const error = reply.finish === "killed" ? BACKEND_KILLED : reply.streamError;
  if (error) return sendEvent(response, { error });

  if (reply.fails !== undefined) {
    const failure = personality.failure?.(reply.fails, exchange);
    return void response.write(failure ?? event({ error: { code: 500, message: reply.fails, type: "server_error" } }));
  }

  if (personality.calls === "text" && calls.length > 0 && chat.tools) {
    await send(choice({}, "stop"));
    // All with index 0 and one id.
    for (const call of calls)
      await sendDelta({ tool_calls: [{ index: 0, id: "call_0", type: "function", function: call }] });
  }
  for (const chunk of closing(outcome, exchange)) await send(chunk);
  await sendEvent(response, "[DONE]");
}

function beforeStop(pieces: readonly string[], stop: string[]): readonly string[] {
  const text = pieces.join("");
  const starts = stop.map((sequence) => text.indexOf(sequence)).filter((index) => index >= 0);
  return starts.length > 0 ? chunks(text.slice(0, Math.min(...starts))) : pieces;
}

export function chunks(text: string | readonly string[] = ""): readonly string[] {
  return typeof text === "string" ? (text.match(/\s*\S+|\s+/g) ?? []) : text;
}

function callDeltas(call: WireCall, index: number): Fields[] {
  const [first = "", ...rest] = chunks(call.arguments);
  return [
    { tool_calls: [{ index, id: randomId(), type: "function", function: { name: call.name, arguments: first } }] },
    ...rest.map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
  ];
}

function wholeDeltas(call: WireCall, index: number): Fields[] {
  return [{ tool_calls: [{ index, id: randomId(), type: "function", function: call }] }];
}

function leakedDeltas(call: WireCall): Fields[] {
  const markup = `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`;
  return chunks(markup).map((content) => ({ content }));
}

function wholeMessage({ text, reasoning }: ReplyParts, calls: WireCall[]): Fields {
  return {
    role: "assistant",
    content: chunks(text).join(""),
    reasoning_content: reasoning,
    ...(calls.length > 0 && {
      tool_calls: calls.map((call) => ({ id: randomId(), type: "function", function: call })),
    }),
  };
}

function llamaClosing(outcome: Outcome, { chat }: Exchange): Fields[] {
  const [finish, counts] = [choice({}, outcome.reason), llamaCounts(outcome)];
  return chat.stream_options?.include_usage
    ? [finish, { choices: [], ...counts }]
    : [{ ...finish, timings: counts.timings }];
}

function llamaCounts({ promptTokens, cachedTokens, completionTokens }: Outcome): { usage: Fields; timings: Fields } {
  const usage = {
    completion_tokens: completionTokens,
    prompt_tokens: promptTokens,
    total_tokens: promptTokens + completionTokens,
  };
  return {
    usage: { ...usage, prompt_tokens_details: { cached_tokens: cachedTokens } },
    timings: {
      cache_n: cachedTokens,
      prompt_n: promptTokens - cachedTokens,
      predicted_n: completionTokens,
      predicted_per_second: 50,
    },
  };
}

function randomId(): string {
  return randomBytes(16).toString("hex");
}
