import type { ServerResponse } from "node:http";
import type { Catalogue, ServedModel } from "../catalogue.ts";
import type { RecordedChat, WireMessage } from "../script.ts";

export type Fields = Record<string, unknown>;

/** A request while it is being answered. */
export interface Exchange {
  chat: RecordedChat;
  model: ServedModel;
  response: ServerResponse;
  behindLemonade: boolean;
  /** The tokens that the model is loaded with. */
  window: number;
  /** The prompt that the template makes of these messages and the request's tools. */
  render(messages: WireMessage[]): string;
  tokensIn(text: string): number;
}

/** How a reply came out. */
export interface Outcome {
  reason: "stop" | "length" | "tool_calls";
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
}

/** How one backend differs from llama-server, which is what it does wherever a member is left out. */
export interface Personality {
  /** Its `owned_by` in `/v1/models`. */
  owner: string;
  /** Whether it starts with no model in memory. */
  loadsOnDemand?: boolean;
  /** Its own routes, given from the root. Undefined for any other. */
  answer?(route: string, body: Fields, catalogue: Catalogue): unknown;
  showsTools?(exchange: Pick<Exchange, "chat" | "model">): boolean;
  dropsCalls?: boolean;
  /** The prompt that the model gets. Throws a `Refusal` for a request that the backend turns down. */
  prompt?(exchange: Exchange): string;
  /** Whether it takes a last assistant message as the start of the reply. */
  continues?(chat: RecordedChat): boolean;
  obeysStop?: boolean;
  /** The tokens that a reply may have. By default there is no limit. */
  room?(exchange: Exchange): number;
  reasoningField?: string;
  /** How calls are sent: each whole in one chunk, or first as text and again after the finish. */
  calls?: "whole" | "text";
  encode?(chunk: Fields): string;
  /** The chunks between a reply's last delta and `[DONE]`. */
  closing?(outcome: Outcome, exchange: Exchange): Fields[];
  /** What it writes to the stream when the engine fails in mid-reply. */
  failure?(message: string, exchange: Exchange): string;
}

export function choice(delta: Fields, finish: string | null = null): Fields {
  return { choices: [{ index: 0, delta, finish_reason: finish }] };
}

/** OpenAI's own closing: the finish, then the usage if that was asked for. */
export function plainClosing({ reason, promptTokens, completionTokens }: Outcome, { chat }: Exchange): Fields[] {
  const usage = { prompt_tokens: promptTokens, completion_tokens: completionTokens };
  return [choice({}, reason), ...(chat.stream_options?.include_usage ? [{ choices: [], usage }] : [])];
}

/** What is left of the window after the prompt, within the request's cap. */
export function roomInWindow({ chat, window }: Exchange): number {
  return Math.min(chat.max_tokens ?? window, window - chat.promptTokens);
}

export function event(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export const DONE = "data: [DONE]\n\n";
