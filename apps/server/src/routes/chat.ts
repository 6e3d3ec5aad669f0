import type { AgentEvent, Conversation } from "@gaia/core";
import { readJson } from "../body.ts";
import { type Chat, chatRequest, parseChat } from "../chat-request.ts";
import { ChatResponse, chatCompletion } from "../chat-response.ts";
import { textFitsWindow } from "../chat-size.ts";
import { Deltas, type ModelHabits } from "../deltas.ts";
import { sendEvents } from "../event-source.ts";
import { LIMITS } from "../limits.ts";
import { places, SESSION_HEADER, type Services } from "../services.ts";
import type { Route } from "./route.ts";

export function chatRoute({ model, conversations, bodies, windowSize }: Services): Route {
  const takePlace = places(LIMITS.turns, "chat turns");
  const habits: ModelHabits = { thinksUnmarked: false };

  /** A turn's events. Its agent is given back before the end is reported, so the client's next request finds it free. */
  async function* turn(
    chat: Chat,
    session: string | undefined,
    signal: AbortSignal,
    onStart: (conversation: Conversation) => void,
  ): AsyncIterable<AgentEvent> {
    const free = takePlace();
    let end: AgentEvent | undefined;
    try {
      const { agent, release } = await conversations.lease(session, chat);
      try {
        onStart(agent.conversation);
        for await (const event of agent.send(chat.input, { signal, sampling: chat.sampling })) {
          // Few clients ask for events, and someone has to learn that a turn cannot be undone or saved.
          if (event.type === "notice" && event.level === "warning") conversations.warn(event.message);
          if (event.type === "turn_end") end = event;
          else yield event;
        }
      } finally {
        await release();
      }
    } finally {
      free();
    }
    if (end) yield end;
  }

  return {
    method: "post",
    path: "/v1/chat/completions",
    summary: "Run a turn of the agent. With stream, the reply is server-sent events of chat.completion.chunk.",
    body: chatRequest,
    reply: chatCompletion,
    streams: true,
    session: true,
    async handle(c): Promise<Response> {
      const { signal } = c.req.raw;
      const fits = textFitsWindow(() => windowSize(signal));
      const chat = parseChat(await readJson(c.env, bodies, fits));
      let wasKept = (_text: string): boolean => false;
      const events = turn(chat, c.req.header(SESSION_HEADER), signal, (conversation) => {
        wasKept = isLaterReplyIn(conversation);
      });
      const deltas = new Deltas(habits, (text) => wasKept(text));
      const response = new ChatResponse(chat, model.id);
      return chat.body.stream
        ? sendEvents(c, response.chunks(events, deltas), LIMITS.keepAliveMs)
        : c.json(await response.completion(events));
    },
  };
}

/** Gives a test of whether a text is one of the replies that the conversation has gained since this call. */
function isLaterReplyIn(conversation: Conversation): (text: string) => boolean {
  const start = conversation.entries.length;
  return (text) =>
    conversation.entries.slice(start).some(({ message }) => message.role === "assistant" && message.content === text);
}
