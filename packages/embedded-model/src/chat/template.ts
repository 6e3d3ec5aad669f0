import {
  CallReader,
  type ChatRequest,
  describeError,
  HERMES,
  inTemplateOrder,
  type Message,
  ModelError,
  type ModelSupport,
  TAGGED_DIALECTS,
  type TaggedDialect,
  type ToolSpec,
  withCallsAsText,
  withToolsAsText,
} from "@gaia/core";
import { Template } from "@huggingface/jinja";
import { toTurn } from "./turns.ts";

export interface Prompt {
  text: string;
  /** The end of `text` that is already part of the reply: an open thought, or the start of a call. */
  opening: string;
  /** The request's stop strings, and those that this form of prompt needs. */
  stop: string[] | undefined;
}

const CHATML = String.raw`{% for turn in messages %}{{ '<|im_start|>' + turn.role + '\n' + turn.content + '<|im_end|>\n' }}{% endfor %}{{ '<|im_start|>assistant\n' }}`;

/** The control tokens of gpt-oss. Without them its thoughts would run into its answer, with nothing to part them. */
const CHANNEL_MARKS = ["<|start|>", "<|channel|>", "<|constrain|>", "<|message|>", "<|end|>"];

/** A model's own Jinja template, which lays a conversation out as the model was trained to read it. */
export class ChatTemplate {
  readonly dialect: TaggedDialect;
  /** The control tokens that are kept in a reply, for a reader to act on. */
  readonly syntax: readonly string[];
  readonly supports: ModelSupport;
  readonly #template: Template;
  readonly #tokens: { bos_token: string; eos_token: string };
  readonly #knowsTools: boolean;

  constructor(source: string | undefined, { bos, eos }: { bos: string; eos: string }) {
    this.#template = new Template(source || CHATML);
    this.#tokens = { bos_token: bos, eos_token: eos };
    const { dialect, ...supports } = this.#probe();
    this.supports = supports;
    this.#knowsTools = dialect !== undefined;
    this.dialect = dialect ?? HERMES;
    this.syntax = [...this.dialect.syntax, ...(source?.includes("<|channel|>") ? CHANNEL_MARKS : [])];
  }

  /** Every string of the request goes through `shield` before the template sees it. */
  render(request: ChatRequest, shield: (text: string) => string): Prompt {
    const tools = mapStrings(request.tools ?? [], shield);
    const messages = request.messages.map((message) => shieldMessage(message, shield));
    const fitted = this.#fitTools({ ...request, tools, messages });
    const { prefill = "" } = request;
    const forced = request.requireTool === true && tools.length > 0 && prefill === "";
    const thinking = forced || prefill !== "" ? false : request.thinking;
    const text = this.#renderSomehow(inTemplateOrder(fitted.messages), fitted.tools ?? [], thinking);

    const { thought, forcedCall } = this.dialect;
    const inThought = text.trimEnd().endsWith(thought.open);
    // Some templates open a thought whatever they are told.
    const added = (inThought && thinking === false ? `\n${thought.close}\n\n` : "") + (forced ? forcedCall : "");
    return {
      text: text + added + shield(prefill),
      opening: (inThought ? thought.open : "") + added,
      stop: fitted.stop,
    };
  }

  /** Writes as text what the template would leave out, or would write in a form that no dialect reads. */
  #fitTools(request: ChatRequest): ChatRequest {
    if (!this.#knowsTools) return withToolsAsText(request);
    return this.supports.callsInHistory ? request : withCallsAsText(request);
  }

  #renderSomehow(messages: Message[], tools: readonly ToolSpec[], thinking: boolean | undefined): string {
    try {
      return this.#apply(messages, tools, thinking);
    } catch (cause) {
      try {
        return this.#apply(withoutSystemRole(messages), tools, thinking);
      } catch {
        const message = `The model's chat template refused the conversation: ${describeError(cause)}`;
        throw new ModelError("server_error", message, { cause });
      }
    }
  }

  #apply(messages: Message[], tools: readonly ToolSpec[], thinking: boolean | undefined): string {
    return this.#template.render({
      ...this.#tokens,
      messages: messages.map(toTurn),
      add_generation_prompt: true,
      ...(tools.length > 0 && {
        tools: tools.map(({ exactName: _, ...tool }) => ({ type: "function", function: tool })),
      }),
      ...(thinking !== undefined && { enable_thinking: thinking }),
    });
  }

  /** Has the template write a tool and a call, to see what it keeps and which dialect can read the call back. */
  #probe(): ModelSupport & { dialect?: TaggedDialect } {
    const name = "probe_tool";
    const parameters = { type: "object", properties: { key: { type: "string" } }, required: ["key"] };
    const messages: Message[] = [
      { role: "user", content: "question" },
      { role: "assistant", content: "", toolCalls: [{ id: "probe0001", name, arguments: '{"key":"probe_value"}' }] },
      { role: "tool", callId: "probe0001", name, content: "result" },
    ];
    try {
      const text = this.#apply(messages, [{ name, description: "probe_description", parameters }], undefined);
      const tools = text.includes("probe_description");
      const dialect = TAGGED_DIALECTS.find((each) => holdsCall(text, each, name));
      return { tools, callsInHistory: text.includes("probe_value"), dialect: tools ? dialect : undefined };
    } catch {
      return { tools: false, callsInHistory: false };
    }
  }
}

function holdsCall(text: string, dialect: TaggedDialect, name: string): boolean {
  return text
    .split(dialect.call.open)
    .slice(1)
    .some((part) => {
      const reader = new CallReader(dialect, []);
      return [...reader.push(part), ...reader.end()].some((event) => event.type === "call" && event.name === name);
    });
}

function withoutSystemRole(messages: Message[]): Message[] {
  return inTemplateOrder(
    messages.map((message) => (message.role === "system" ? { ...message, role: "user" } : message)),
  );
}

/** A call's arguments are shielded value by value, since their JSON may spell a special token with escapes. */
function shieldMessage(message: Message, shield: (text: string) => string): Message {
  if (message.role !== "assistant" || !message.toolCalls) return mapStrings(message, shield);
  const { toolCalls, ...rest } = message;
  const calls = toolCalls.map(({ arguments: json, ...call }) => ({
    ...mapStrings(call, shield),
    arguments: JSON.stringify(mapStrings(JSON.parse(json), shield)),
  }));
  return { ...mapStrings(rest, shield), toolCalls: calls };
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) => {
    if (typeof item === "string") return change(item);
    if (typeof item !== "object" || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, field]) => [change(key), field]));
  });
}
