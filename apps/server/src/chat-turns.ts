import type { BashAgent } from "@gaia/bash-agent";
import type { AgentEvent, ChatModel, Conversation, Message, SendOptions } from "@gaia/core";
import type { Chat } from "./chat-request.ts";
import { ChatResponse } from "./chat-response.ts";
import { Deltas, type ModelHabits } from "./deltas.ts";
import type { JsonFormat } from "./json-format.ts";
import { LIMITS } from "./limits.ts";
import { continueReply, plainConversation } from "./plain-reply.ts";
import { places, type Services } from "./services.ts";

/** A turn that begins when one of these is called. Only one may be. */
export interface Reply {
  completion(): ReturnType<ChatResponse["completion"]>;
  chunks(): ReturnType<ChatResponse["chunks"]>;
}

interface Request {
  chat: Chat;
  model: ChatModel;
  format: JsonFormat | undefined;
  session: string | undefined;
  options: SendOptions;
  /** Told of the conversation that will answer. */
  onStart(conversation: Conversation): void;
}

/** Answers chats, whichever route they came by. */
export class ChatTurns {
  readonly #services: Services;
  readonly #takePlace = places(LIMITS.turns, "chat turns");
  readonly #habits = new WeakMap<ChatModel, ModelHabits>();

  constructor(services: Services) {
    this.#services = services;
  }

  async reply(chat: Chat, session: string | undefined, signal: AbortSignal): Promise<Reply> {
    const format = chat.schema && new (await import("./json-format.ts")).JsonFormat(chat.schema);
    const model = await this.#services.models.choose(chat.body.model);
    const habits = this.#habits.get(model) ?? { thinksUnmarked: false };
    this.#habits.set(model, habits);
    let wasKept = (_text: string): boolean => false;
    const onStart = (conversation: Conversation): void => {
      wasKept = isLaterReplyIn(conversation);
    };
    const options = { signal, sampling: chat.sampling };
    const events = endingLast(this.#turn({ chat, model, format, session, options, onStart }));
    const response = new ChatResponse(chat, model);
    // An answer in a format comes whole, so it cannot turn out to be thinking.
    const deltas = new Deltas(format ? { thinksUnmarked: false } : habits, (text) => wasKept(text));
    return { completion: () => response.completion(events), chunks: () => response.chunks(events, deltas) };
  }

  async *#turn(request: Request): AsyncIterable<AgentEvent> {
    const { chat, model, format, options } = request;
    const { config, conversations } = this.#services;
    const free = this.#takePlace();
    try {
      const answer = endingLast(this.#answer(request));
      const events = format?.apply(answer, chat.input.content, plainConversation(model, config), options);
      for await (const event of events ?? answer) {
        // Few clients ask for events, and someone has to learn that a turn cannot be undone or saved.
        if (event.type === "notice" && event.level === "warning") conversations.warn(event.message);
        yield event;
      }
    } finally {
      free();
    }
  }

  async *#answer(request: Request): AsyncIterable<AgentEvent> {
    const { chat, model, session, options } = request;
    const { conversations } = this.#services;
    if (chat.begun !== undefined) {
      const history: Message[] = [...chat.history, { role: "user", ...chat.input }];
      return yield* continueReply(this.#alone(request, history), chat.begun, options);
    }
    if (chat.housekeeping || (!chat.usesTools && session === undefined))
      return yield* this.#plain(request, chat.history);
    const { agent, release } = await conversations.lease(session, chat);
    const { conversation } = agent;
    const own = conversation.model;
    try {
      if (!chat.usesTools) return yield* this.#plainInSession(request, agent);
      conversation.model = model;
      request.onStart(conversation);
      yield* agent.send(chat.input, options);
    } finally {
      conversation.model = own;
      await release();
    }
  }

  /** The server's own instructions are for answers to the user, and would spoil a title. */
  #alone({ chat, model }: Request, history: readonly Message[]): Conversation {
    const { config } = this.#services;
    const instructions = [!chat.housekeeping && config.systemPrompt, chat.instructions].filter(Boolean).join("\n\n");
    return plainConversation(model, config, { instructions, history });
  }

  #plain(request: Request, history: readonly Message[]): AsyncIterable<AgentEvent> {
    const { chat, format, options, onStart } = request;
    const conversation = this.#alone(request, history);
    onStart(conversation);
    const content = [chat.input.content, format?.request].filter(Boolean).join("\n\n");
    return conversation.send({ ...chat.input, content }, options);
  }

  /** The model alone answers, from the session's past, and the exchange joins the session. */
  async *#plainInSession(request: Request, { conversation }: BashAgent): AsyncIterable<AgentEvent> {
    const past = conversation.entries.map(({ message }) => message);
    for await (const event of this.#plain(request, past)) {
      if (event.type === "turn_end" && event.outcome === "answered") {
        const saving = conversation.run(async ({ history }) => {
          history.add({ role: "user", ...request.chat.input });
          history.add({ role: "assistant", content: event.answer });
          return { text: "" };
        });
        for await (const each of saving) if (each.type === "notice") yield each;
      }
      yield event;
    }
  }
}

/** Holds `turn_end` back until the source has given back what it holds, so the client's next request finds that free. */
async function* endingLast(events: AsyncIterable<AgentEvent>): AsyncIterable<AgentEvent> {
  let end: AgentEvent | undefined;
  for await (const event of events) {
    if (event.type === "turn_end") end = event;
    else yield event;
  }
  if (end) yield end;
}

/** Gives a test of whether a text is one of the replies that the conversation has gained since this call. */
function isLaterReplyIn(conversation: Conversation): (text: string) => boolean {
  const start = conversation.entries.length;
  return (text) =>
    conversation.entries.slice(start).some(({ message }) => message.role === "assistant" && message.content === text);
}
