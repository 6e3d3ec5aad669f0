import { tryJson } from "@gaia/core";
import * as z from "zod";

const count = z.number().nullish();
const said = z.object({
  content: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  reasoning: z.string().nullish(),
  tool_calls: z
    .array(z.object({ function: z.object({ name: z.string().nullish(), arguments: z.unknown() }).nullish() }))
    .nullish(),
});
const chunk = z.object({
  choices: z
    .array(z.object({ delta: said.nullish(), message: said.nullish(), finish_reason: z.string().nullish() }))
    .nullish(),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
    })
    .nullish(),
  timings: z.object({ cache_n: count, prompt_n: count, predicted_n: count }).nullish(),
  error: z.unknown().optional(),
});

/** A reply as the server sent it, before any agent has made something of it. */
export interface WireReply {
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string }[];
  finish?: string;
  error?: unknown;
  /** The server's own counts. Each is missing if the server did not give it. */
  promptTokens?: number;
  cachedTokens?: number;
  replyTokens?: number;
}

/** Reads the body of a chat response, streamed or whole, however early it was cut off. */
export function readReply(body: string): WireReply {
  const reply: WireReply = { text: "", reasoning: "", calls: [] };
  const pieces = body.trimStart().startsWith("{") ? [body] : (body.match(/(?<=^data:).*/gm) ?? []);
  for (const piece of pieces) {
    const { choices, usage, timings, error } = chunk.safeParse(tryJson(piece)).data ?? {};
    const [choice] = choices ?? [];
    const delta = choice?.delta ?? choice?.message;
    reply.text += delta?.content ?? "";
    reply.reasoning += delta?.reasoning_content ?? delta?.reasoning ?? "";
    for (const { function: part } of delta?.tool_calls ?? []) {
      if (part?.name) reply.calls.push({ name: part.name, arguments: "" });
      const [call, given] = [reply.calls.at(-1), part?.arguments ?? ""];
      if (call) call.arguments += typeof given === "string" ? given : JSON.stringify(given);
    }
    const timed = timings?.prompt_n == null ? undefined : timings.prompt_n + (timings.cache_n ?? 0);
    reply.finish = choice?.finish_reason ?? reply.finish;
    reply.error = error ?? reply.error;
    reply.promptTokens = usage?.prompt_tokens ?? timed ?? reply.promptTokens;
    reply.cachedTokens = usage?.prompt_tokens_details?.cached_tokens ?? timings?.cache_n ?? reply.cachedTokens;
    reply.replyTokens = usage?.completion_tokens ?? timings?.predicted_n ?? reply.replyTokens;
  }
  return reply;
}
