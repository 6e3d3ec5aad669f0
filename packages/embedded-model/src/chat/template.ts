import { type ChatRequest, describeError, ModelError, type ModelSupport, type ToolSpec } from "@gaia/core";
import { Template } from "@huggingface/jinja";
import { DIALECTS, type Dialect, JSON_CALLS } from "./dialects.ts";
import { type Turn, toTurn, withoutSystemRole, withToolsAsText } from "./turns.ts";

export interface Prompt {
  text: string;
  /** The end of `text` that is already part of the reply: an open thought, or the start of a call. */
  opening: string;
}

const CHATML = String.raw`{% for turn in messages %}{{ '<|im_start|>' + turn.role + '\n' + turn.content + '<|im_end|>\n' }}{% endfor %}{{ '<|im_start|>assistant\n' }}`;

/** A model's own Jinja template, which lays a conversation out as the model was trained to read it. */
export class ChatTemplate {
  readonly dialect: Dialect;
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
    this.dialect = dialect ?? JSON_CALLS;
  }

  /** Every string of the request goes through `shield` before the template sees it. */
  render(request: ChatRequest, shield: (text: string) => string): Prompt {
    const tools = mapStrings(request.tools ?? [], shield);
    const turns = mapStrings(request.messages.map(toTurn), shield);
    const { prefill = "" } = request;
    const forced = request.requireTool === true && tools.length > 0 && prefill === "";
    const thinking = forced || prefill !== "" ? false : request.thinking;
    const text = this.#knowsTools
      ? this.#renderSomehow(turns, tools, thinking)
      : this.#renderSomehow(withToolsAsText(turns, tools), [], thinking);

    const { thought, forcedCall } = this.dialect;
    const inThought = text.trimEnd().endsWith(thought.open);
    // Some templates open a thought whatever they are told.
    const added = (inThought && thinking === false ? `\n${thought.close}\n\n` : "") + (forced ? forcedCall : "");
    return { text: text + added + shield(prefill), opening: (inThought ? thought.open : "") + added };
  }

  #renderSomehow(turns: Turn[], tools: readonly ToolSpec[], thinking: boolean | undefined): string {
    try {
      return this.#apply(turns, tools, thinking);
    } catch (cause) {
      try {
        return this.#apply(withoutSystemRole(turns), tools, thinking);
      } catch {
        const message = `The model's chat template refused the conversation: ${describeError(cause)}`;
        throw new ModelError("server_error", message, { cause });
      }
    }
  }

  #apply(messages: Turn[], tools: readonly ToolSpec[], thinking: boolean | undefined): string {
    return this.#template.render({
      ...this.#tokens,
      messages,
      add_generation_prompt: true,
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: "function", function: tool })) }),
      ...(thinking !== undefined && { enable_thinking: thinking }),
    });
  }

  /** Has the template write a tool and a call, to see what it keeps and which dialect can read the call back. */
  #probe(): ModelSupport & { dialect?: Dialect } {
    const name = "probe_tool";
    const parameters = { type: "object", properties: { key: { type: "string" } }, required: ["key"] };
    const turns = [
      toTurn({ role: "user", content: "question" }),
      toTurn({
        role: "assistant",
        content: "",
        toolCalls: [{ id: "probe0001", name, arguments: '{"key":"probe_value"}' }],
      }),
      toTurn({ role: "tool", callId: "probe0001", name, content: "result" }),
    ];
    try {
      const text = this.#apply(turns, [{ name, description: "probe_description", parameters }], undefined);
      const tools = text.includes("probe_description");
      const dialect = DIALECTS.find(({ call, head }) =>
        text.split(call.open).some((part) => head.exec(part)?.[1] === name),
      );
      return { tools, callsInHistory: text.includes("probe_value"), dialect: tools ? dialect : undefined };
    } catch {
      return { tools: false, callsInHistory: false };
    }
  }
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) => {
    if (typeof item === "string") return change(item);
    if (typeof item !== "object" || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, field]) => [change(key), field]));
  });
}
