import type { ServerResponse } from "node:http";
import type { Catalogue, ServedModel } from "./catalogue.ts";
import { Refusal, sendEvent, startEvents } from "./exchange.ts";
import { ollamaChat } from "./personalities/ollama.ts";
import type { Exchange, Fields } from "./personalities/personality.ts";
import { personalityOf } from "./personalities/table.ts";
import type { ChatBody, RecordedChat, ReplyParts, ScriptedLemonadeOptions, WireCall, WireMessage } from "./script.ts";
import { chunks, sendReply } from "./send-reply.ts";

interface BackendError {
  code: number;
  type: string;
  message: string;
  n_ctx?: number;
  n_prompt_tokens?: number;
}

/** Makes the handler of `/chat/completions`, which checks each request as the backend does before it replies. */
export function chatRoute(
  catalogue: Catalogue,
  options: ScriptedLemonadeOptions,
): (chat: RecordedChat, response: ServerResponse) => Promise<void> {
  const { replies = [], flavour = "lemonade" } = options;
  const tokensIn = tokenCounter(options);
  let answered = 0;

  return async (chat, response) => {
    const ignoresName = flavour === "llama-server" || flavour === "ryzenai";
    const model = (ignoresName && catalogue.models[0]) || catalogue.find(chat.model);
    if (!model.loadedAt)
      catalogue.load(model, (options.ignoresChatContextSize ? undefined : chat.ctx_size) ?? model.grants);
    const personality = personalityOf(flavour, model.recipe);
    const tools = (personality.showsTools?.({ chat, model }) ?? !model.ignoresTools) ? chat.tools : undefined;
    const exchange: Exchange = {
      chat,
      model,
      response,
      behindLemonade: flavour === "lemonade",
      window: Math.min(model.loadedAt ?? 0, model.maxContext),
      render: (messages) => renderPrompt(messages, tools, model.dropsCalls ?? personality.dropsCalls),
      tokensIn,
    };
    try {
      chat.prompt = (chat.messages && personality.prompt?.(exchange)) ?? exchange.render(chat.messages ?? []);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      chat.rejected = refusal.message;
      if (!exchange.behindLemonade) throw refusal;
      // Lemonade has sent its 200 by then, and frames the backend's body as an event.
      startEvents(response);
      return sendEvent(response, refusal.body);
    }
    chat.promptTokens ||= tokensIn(chat.prompt);
    const error =
      historyError(chat.messages) ??
      roleError(chat.messages, model) ??
      (personality.prompt ? undefined : overflowError(chat.promptTokens, exchange.window));
    if (error) {
      chat.rejected = error.message;
      return reject(error, chat, response, options);
    }
    chat.cachedTokens = Math.min(tokensIn(commonPrefix(chat.prompt, model.lastPrompt)), chat.promptTokens - 1);
    model.lastPrompt = chat.prompt;

    const index = answered++;
    const reply = typeof replies === "function" ? await replies(chat, index) : replies[index];
    if (reply === undefined) throw new Refusal(400, { error: `The script has no reply for request ${index + 1}.` });
    const parts = typeof reply === "string" ? { text: reply } : reply;
    if (chat.messages.at(-1)?.role === "assistant" && personality.continues?.(chat) === false) {
      throw new Refusal(400, { error: "The script failed: this backend would not have continued the last message." });
    }
    await sendReply(personality.continues ? parts : withEcho(parts, chat, options), exchange, personality);
  };
}

/** Answers `/api/chat`, where calls have objects for arguments. It uses up no reply. */
export function ollamaChatRoute(body: Fields, catalogue: Catalogue, options: ScriptedLemonadeOptions): Fields {
  const { messages, tools, model } = body as ChatBody;
  const asText = ({ function: { name, arguments: given }, ...call }: WireCall): WireCall => {
    if (typeof given !== "object") throw new Refusal(400, { error: "A call's arguments must be an object" });
    return { ...call, function: { name, arguments: JSON.stringify(given) } };
  };
  const prompt = renderPrompt(
    messages.map((each) => ({ ...each, tool_calls: each.tool_calls?.map(asText) })),
    tools,
  );
  return ollamaChat(tokenCounter(options)(prompt), catalogue.find(model).loadedAt ?? 0, body);
}

function tokenCounter({ bytesPerToken = 4, tokensPerDigit }: ScriptedLemonadeOptions): (text: string) => number {
  return (text) => {
    const rest = tokensPerDigit ? text.replace(/\d/g, "") : text;
    return Math.ceil((text.length - rest.length) * (tokensPerDigit ?? 0) + Buffer.byteLength(rest) / bytesPerToken);
  };
}

/** The echo of a prefill comes in one chunk with the first token. */
function withEcho(reply: ReplyParts, { messages }: RecordedChat, { prefillEcho }: ScriptedLemonadeOptions): ReplyParts {
  const last = messages.at(-1);
  if (last?.role !== "assistant" || typeof last.content !== "string" || prefillEcho === "none") return reply;
  const [first = "", ...rest] = chunks(reply.text);
  return { ...reply, text: [(prefillEcho === "trimmed" ? last.content.trim() : last.content) + first, ...rest] };
}

function renderPrompt(messages: WireMessage[], tools: ChatBody["tools"], dropsCalls = false): string {
  const turns = messages.map(({ role, content, tool_calls: calls = [] }) => {
    const parts = typeof content === "string" ? [content] : (content ?? []).map((part) => part.text ?? "[image]");
    const shown = dropsCalls ? [] : calls.map((call) => call.function.name + call.function.arguments);
    return `<${role}>${[...parts, ...shown].join("")}\n`;
  });
  return (tools ? JSON.stringify(tools) : "") + turns.join("");
}

function commonPrefix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}

function historyError(messages: WireMessage[] | undefined): BackendError | undefined {
  const invalid = (message: string): BackendError => ({ code: 400, type: "invalid_request_error", message });
  if (!messages) return invalid("'messages' is required");
  const open = new Set<string | undefined>();
  for (const { role, tool_call_id: answers, tool_calls: calls = [] } of messages) {
    if (role === "tool" && !open.delete(answers)) return invalid(`No open tool call has the id ${answers}`);
    if (role !== "tool" && open.size > 0) break;
    for (const call of calls) {
      open.add(call.id);
      try {
        parseStrictly(call.function.arguments);
      } catch (error) {
        return { code: 500, type: "server_error", message: `Failed to parse tool call arguments as JSON: ${error}` };
      }
    }
  }
  if (open.size > 0) return invalid(`No result follows the tool call ${[...open].join(", ")}`);
  const twoAtTheEnd = messages.at(-1)?.role === "assistant" && messages.at(-2)?.role === "assistant";
  return twoAtTheEnd ? invalid("The list ends with two assistant messages") : undefined;
}

function roleError(messages: WireMessage[], { strictRoles }: ServedModel): BackendError | undefined {
  if (!strictRoles) return undefined;
  const refusal = (message: string): BackendError => ({ code: 500, type: "server_error", message });
  const spoken = messages
    .slice(messages[0]?.role === "system" ? 1 : 0)
    .filter(({ role, tool_calls: calls }) => role !== "tool" && !calls?.length);
  if (spoken.some(({ role }, index) => role !== (index % 2 === 0 ? "user" : "assistant"))) {
    return refusal("After the optional system message, roles must alternate between user and assistant");
  }
  const hasEmptyReply = spoken.some(({ role, content }) => role === "assistant" && !content);
  return hasEmptyReply ? refusal("An assistant message needs content or tool calls") : undefined;
}

/** As `JSON.parse`, but half a surrogate pair is an error, as it is for the server's parser. */
export function parseStrictly(text: string): unknown {
  return JSON.parse(text, (_, value: unknown) => {
    if (typeof value === "string" && !value.isWellFormed()) throw new SyntaxError("invalid string: lone surrogate");
    return value;
  });
}

function overflowError(tokens: number, window: number): BackendError | undefined {
  if (tokens < window) return undefined;
  const message = `request (${tokens} tokens) exceeds the available context size (${window} tokens), try increasing it`;
  return { code: 400, type: "exceed_context_size_error", message, n_ctx: window, n_prompt_tokens: tokens };
}

async function reject(
  error: BackendError,
  chat: RecordedChat,
  response: ServerResponse,
  { flavour = "lemonade", overflow }: ScriptedLemonadeOptions,
): Promise<void> {
  const framing = (error.n_ctx && overflow) || (flavour === "lemonade" ? "event" : "status");
  if (chat.stream && framing !== "status") {
    startEvents(response);
    if (framing === "event") await sendEvent(response, { error: { ...error, status_code: error.code } });
    return;
  }
  if (flavour !== "lemonade") throw new Refusal(error.code, { error });
  throw new Refusal(error.code, {
    error: {
      code: error.n_ctx ? "context_length_exceeded" : error.code,
      details: { backend: "llama-server", response: { error } },
      message: error.message,
      status_code: error.code,
      type: error.n_ctx ? "invalid_request_error" : error.type,
    },
  });
}
