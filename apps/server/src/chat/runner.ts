import type { BashAgent } from "@gaia/bash-agent";
import type { AgentEvent, ChatModel, Conversation, Message, SendOptions } from "@gaia/core";
import { ConcurrencyLimit, LIMITS } from "../limits.ts";
import type { Services } from "../services.ts";
import { Deltas, type ModelQuirks } from "./deltas.ts";
import type { JsonFormat } from "./json-format.ts";
import { continueReply, plainConversation } from "./plain-reply.ts";
import type { Chat } from "./request.ts";
import { ChatResponse } from "./response.ts";

/** The reply to a chat, whole or streamed. Call only one of the methods; it starts the turn. */
export interface ChatReply {
  completion(): ReturnType<ChatResponse["completion"]>;
  chunks(): ReturnType<ChatResponse["chunks"]>;
}

interface ChatRun {
  chat: Chat;
  model: ChatModel;
  format: JsonFormat | undefined;
  session: string | undefined;
  options: SendOptions;
  /** Called with the conversation that will answer. */
  onStart(conversation: Conversation): void;
}

/** Answers chats, for both the chat completions and the Responses API. */
export class ChatRunner {
  readonly #services: Services;
  readonly #limit = new ConcurrencyLimit(LIMITS.turns, "chat turns");
  readonly #quirks = new WeakMap<ChatModel, ModelQuirks>();

  constructor(services: Services) {
    this.#services = services;
  }

  async reply(chat: Chat, session: string | undefined, signal: AbortSignal): Promise<ChatReply> {
    const format = chat.schema && new (await import("./json-format.ts")).JsonFormat(chat.schema);
    const model = await this.#services.models.choose(chat.body.model);
    const quirks = this.#quirks.get(model) ?? { omitsThinkTag: false };
    this.#quirks.set(model, quirks);
    let wasKept = (_text: string): boolean => false;
    const onStart = (conversation: Conversation): void => {
      wasKept = watchReplies(conversation);
    };
    const options = { signal, sampling: chat.sampling };
    const events = withEndLast(this.#turn({ chat, model, format, session, options, onStart }));
    const response = new ChatResponse(chat, model);
    // A JSON answer arrives in one piece, so it never has to be held back as possible thinking.
    const deltas = new Deltas(format ? { omitsThinkTag: false } : quirks, (text) => wasKept(text));
    return { completion: () => response.completion(events), chunks: () => response.chunks(events, deltas) };
  }

  async *#turn(run: ChatRun): AsyncIterable<AgentEvent> {
    const { chat, model, format, options } = run;
    const { config, conversations } = this.#services;
    const release = this.#limit.acquire();
    try {
      const answer = withEndLast(this.#answer(run));
      const events = format?.apply(answer, chat.input.content, plainConversation(model, config), options);
      for await (const event of events ?? answer) {
        // Few clients show warnings, such as that a turn cannot be undone, so the server logs them too.
        if (event.type === "notice" && event.level === "warning") conversations.warn(event.message);
        yield event;
      }
    } finally {
      release();
    }
  }

  async *#answer(run: ChatRun): AsyncIterable<AgentEvent> {
    const { chat, model, session, options } = run;
    const { conversations } = this.#services;
    if (chat.prefill !== undefined) {
      const history: Message[] = [...chat.history, { role: "user", ...chat.input }];
      return yield* continueReply(this.#conversationWithoutTools(run, history), chat.prefill, options);
    }
    if (chat.housekeeping || (!chat.usesTools && session === undefined))
      return yield* this.#answerWithoutTools(run, chat.history);
    const { agent, release } = await conversations.lease(session, chat);
    const { conversation } = agent;
    const configured = conversation.model;
    try {
      if (!chat.usesTools) return yield* this.#answerWithoutToolsInSession(run, agent);
      conversation.model = model;
      run.onStart(conversation);
      yield* agent.send(chat.input, options);
    } finally {
      conversation.model = configured;
      await release();
    }
  }

  /** A housekeeping request gets no `--system-prompt`, which is meant for answers and would spoil a title. */
  #conversationWithoutTools({ chat, model }: ChatRun, history: readonly Message[]): Conversation {
    const { config } = this.#services;
    const instructions = [!chat.housekeeping && config.systemPrompt, chat.instructions].filter(Boolean).join("\n\n");
    return plainConversation(model, config, { instructions, history });
  }

  #answerWithoutTools(run: ChatRun, history: readonly Message[]): AsyncIterable<AgentEvent> {
    const { chat, format, options, onStart } = run;
    const conversation = this.#conversationWithoutTools(run, history);
    onStart(conversation);
    const content = [chat.input.content, format?.instruction].filter(Boolean).join("\n\n");
    return conversation.send({ ...chat.input, content }, options);
  }

  /** Answers from the session's history, then adds the message and the answer to that session. */
  async *#answerWithoutToolsInSession(run: ChatRun, { conversation }: BashAgent): AsyncIterable<AgentEvent> {
    const past = conversation.entries.map(({ message }) => message);
    for await (const event of this.#answerWithoutTools(run, past)) {
      if (event.type === "turn_end" && event.outcome === "answered") {
        const saving = conversation.run(async ({ history }) => {
          history.add({ role: "user", ...run.chat.input });
          history.add({ role: "assistant", content: event.answer });
          return { text: "" };
        });
        for await (const each of saving) if (each.type === "notice") yield each;
      }
      yield event;
    }
  }
}

/** Delays `turn_end` until the source has released its session and slot, so the client's next request can have them. */
async function* withEndLast(events: AsyncIterable<AgentEvent>): AsyncIterable<AgentEvent> {
  let end: AgentEvent | undefined;
  for await (const event of events) {
    if (event.type === "turn_end") end = event;
    else yield event;
  }
  if (end) yield end;
}

/** Returns a function that says whether a text is a reply that the conversation has stored since this call. */
function watchReplies(conversation: Conversation): (text: string) => boolean {
  const start = conversation.entries.length;
  return (text) =>
    conversation.entries.slice(start).some(({ message }) => message.role === "assistant" && message.content === text);
}
