import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { Refusal, sendEvent, sendJson, startEvents } from "./exchange.ts";
import type { RecordedChat, ReplyParts } from "./script.ts";

type Fields = Record<string, unknown>;
type Call = { name: string; arguments: string };

const BACKEND_KILLED = {
  details: { backend: "llama-server", code: "backend_watchdog_reset", retryable: true },
  message: "llama-server stopped answering and was reset. The next request loads the model again.",
  type: "backend_error",
};

/** Sends one scripted reply, streamed if the request asked for that. */
export async function sendReply(reply: ReplyParts, chat: RecordedChat, response: ServerResponse): Promise<void> {
  if (reply.httpError) throw new Refusal(reply.httpError.status, reply.httpError.body);
  const calls = (reply.calls ?? []).map(({ name, arguments: given = {} }) => ({
    name,
    arguments: typeof given === "string" ? given : JSON.stringify(given),
  }));
  const deltas = [
    ...chunks(reply.reasoning).map((text) => ({ reasoning_content: text })),
    ...chunks(reply.text).map((content) => ({ content })),
    ...calls.flatMap(reply.npu ? leakedDeltas : callDeltas),
  ];
  const reason = reply.finish === "length" ? "length" : calls.length > 0 && !reply.npu ? "tool_calls" : "stop";
  const counts = countTokens(reply, chat, deltas.length);
  const head = { id: `chatcmpl-${randomId()}`, created: Math.floor(Date.now() / 1000), model: `${chat.model}.gguf` };

  if (!chat.stream) {
    await reply.gate;
    const choice = { finish_reason: reason, index: 0, message: wholeMessage(reply, calls) };
    return sendJson(response, 200, { ...head, object: "chat.completion", choices: [choice], ...counts });
  }

  const send = (fields: Fields): Promise<void> =>
    sendEvent(response, { ...head, object: "chat.completion.chunk", ...fields });
  const sendDelta = (delta: Fields, fields: Fields = {}, finish: string | null = null): Promise<void> =>
    send({ choices: [{ finish_reason: finish, index: 0, delta }], ...fields });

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
  for (let processed = cache; chat.return_progress && !reply.npu && processed < total + 2048; processed += 2048) {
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

  const withUsage = chat.stream_options?.include_usage;
  await sendDelta({}, withUsage || reply.npu ? {} : { timings: counts.timings }, reason);
  for (const call of reply.npu ? calls : []) {
    await sendDelta({ tool_calls: [{ index: 0, id: "call_0", type: "function", function: call }] });
  }
  if (withUsage) await send({ choices: [], ...counts });
  await sendEvent(response, "[DONE]");
}

export function chunks(text: string | readonly string[] = ""): readonly string[] {
  return typeof text === "string" ? (text.match(/\s*\S+|\s+/g) ?? []) : text;
}

function callDeltas(call: Call, index: number): Fields[] {
  const [first = "", ...rest] = chunks(call.arguments);
  return [
    { tool_calls: [{ index, id: randomId(), type: "function", function: { name: call.name, arguments: first } }] },
    ...rest.map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
  ];
}

function leakedDeltas(call: Call): Fields[] {
  const markup = `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`;
  return chunks(markup).map((content) => ({ content }));
}

function wholeMessage({ text, reasoning }: ReplyParts, calls: Call[]): Fields {
  return {
    role: "assistant",
    content: chunks(text).join(""),
    reasoning_content: reasoning,
    ...(calls.length > 0 && {
      tool_calls: calls.map((call) => ({ id: randomId(), type: "function", function: call })),
    }),
  };
}

function countTokens(reply: ReplyParts, chat: RecordedChat, sent: number): { usage: Fields; timings?: Fields } {
  const { promptTokens, cachedTokens, completionTokens = sent } = { ...chat, ...reply.usage };
  const usage = {
    completion_tokens: completionTokens,
    prompt_tokens: promptTokens,
    total_tokens: promptTokens + completionTokens,
  };
  if (reply.npu) return { usage: { ...usage, decoding_speed_tps: 20 } };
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
