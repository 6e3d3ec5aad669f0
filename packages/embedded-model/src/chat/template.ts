import {
  type ChatRequest,
  describeError,
  HERMES,
  inTemplateOrder,
  type Message,
  ModelError,
  type ModelSupport,
  type TaggedDialect,
  type ToolSpec,
  withCallsAsText,
  withToolsAsText,
} from "@gaia/core";
import { compileJinja } from "./jinja.ts";
import { type Needs, probe, type TemplateTraits } from "./probe.ts";
import { oneCallAtATime, toTemplateMessage, withCallsWritten } from "./template-messages.ts";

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
  readonly #render: (variables: Record<string, unknown>) => string;
  readonly #tokens: { bos_token: string; eos_token: string };
  readonly #hasChannels: boolean;
  readonly #traits: TemplateTraits;

  constructor(source: string | undefined, { bos, eos }: { bos: string; eos: string }) {
    this.#render = compileJinja(source || CHATML);
    this.#tokens = { bos_token: bos, eos_token: eos };
    this.#hasChannels = source?.includes("<|channel|>") ?? false;
    this.#traits = probe((messages, tools, needs) => this.#apply(messages, tools, undefined, needs));
    this.supports = this.#traits.supports;
    this.dialect = this.#traits.dialect ?? HERMES;
    this.syntax = [...this.dialect.syntax, ...(this.#hasChannels ? CHANNEL_MARKS : [])];
  }

  /**
   * Renders a request as a prompt. Every string goes through `shield` first, so that it cannot spell a special token.
   */
  render(request: ChatRequest, shield: (text: string) => string): Prompt {
    const tools = mapStrings(request.tools ?? [], shield);
    const messages = request.messages.map((message) => shieldMessage(message, shield));
    const fitted = this.#fitTools({ ...request, tools, messages });
    const { prefill = "" } = request;
    const forced = request.requireTool === true && tools.length > 0 && prefill === "";
    const thinking = forced || prefill !== "" ? false : request.thinking;
    const text = this.#renderWithFallback(inTemplateOrder(fitted.messages), fitted.tools ?? [], thinking);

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
    const { dialect, severalCalls, keepsSystem } = this.#traits;
    if (!dialect) return withToolsAsText(request);
    const { callsInHistory } = this.supports;
    if (!callsInHistory && !dialect.writeCalls) return withCallsAsText(request);
    const messages = keepsSystem || !request.tools?.length ? request.messages : withoutSystemRole(request.messages);
    if (!callsInHistory && dialect.writeCalls)
      return { ...request, messages: withCallsWritten(messages, dialect.writeCalls) };
    return { ...request, messages: severalCalls ? messages : oneCallAtATime(inTemplateOrder(messages)) };
  }

  #renderWithFallback(messages: Message[], tools: readonly ToolSpec[], thinking: boolean | undefined): string {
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

  #apply(
    messages: Message[],
    tools: readonly ToolSpec[],
    thinking: boolean | undefined,
    needs: Needs = this.#traits.needs,
  ): string {
    const shown = tools.map(({ exactName: _, ...tool }) => tool);
    const described = needs.descriptions ? shown.map(withDescriptions) : shown;
    const listed = described.map((tool) => ({ type: "function", function: tool }));
    return this.#render({
      ...this.#tokens,
      messages: messages.map((message) => toTemplateMessage(message, this.#hasChannels)),
      add_generation_prompt: true,
      ...((tools.length > 0 || needs.toolList) && { tools: listed }),
      // SmolLM3's first templates know the tools only by this name.
      ...(tools.length > 0 && { xml_tools: described.map((tool) => JSON.stringify(tool)) }),
      ...(needs.functions && { functions: JSON.stringify(described), datetime: new Date().toDateString() }),
      ...(thinking !== undefined && { enable_thinking: thinking }),
    });
  }
}

function withDescriptions({ parameters, ...tool }: ToolSpec): ToolSpec {
  const fields = Object.entries((parameters.properties ?? {}) as Record<string, object>);
  const properties = Object.fromEntries(fields.map(([name, field]) => [name, { description: "", ...field }]));
  return { ...tool, parameters: { required: [], ...parameters, properties } };
}

function withoutSystemRole(messages: readonly Message[]): Message[] {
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
