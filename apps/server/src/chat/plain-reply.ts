import { type Config, profileOf } from "@gaia/bash-agent";
import {
  type AgentEvent,
  askAside,
  type ChatModel,
  Conversation,
  type Message,
  runLoop,
  type SendOptions,
} from "@gaia/core";

const CONTINUE = "Continue your last message from where it stops. Do not repeat any of it.";

/** A conversation with the model alone. It has no tools, no workspace and no session, so it can run nothing. */
export function plainConversation(
  model: ChatModel,
  { maxTokens, temperature, thinking }: Config,
  { instructions, history }: { instructions?: string; history?: readonly Message[] } = {},
): Conversation {
  return new Conversation({
    model,
    history,
    sampling: { maxTokens, temperature, thinking },
    strategy: ({ id }, info) => ({
      opening: instructions ? [{ role: "system", content: instructions.toWellFormed() }] : [],
      offersTools: false,
      sampling: profileOf(id, info).sampling,
      respond: runLoop,
    }),
  });
}

/** Has the model continue a reply that starts with `prefill`. The events hold only the new text. */
export function continueReply(
  conversation: Conversation,
  prefill: string,
  options: SendOptions,
): AsyncIterable<AgentEvent> {
  return conversation.run(async (turn) => {
    const { supports } = await turn.prepare();
    const { messages } = turn.request();
    const asked: Message[] = [
      ...messages,
      { role: "assistant", content: prefill },
      { role: "user", content: CONTINUE },
    ];
    const request = supports?.prefill ? { messages, prefill } : { messages: asked };
    const reply = await askAside(turn, request, { draft: "the rest of the reply" });
    const text = reply.text.startsWith(prefill) ? reply.text.slice(prefill.length) : reply.text;
    turn.emit({ type: "text", text });
    return { text, truncated: reply.finish === "length" };
  }, options);
}
