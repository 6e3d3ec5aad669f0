import {
  BARE_LLAMA,
  CallReader,
  HERMES,
  type Message,
  type ModelSupport,
  TAGGED_DIALECTS,
  type TaggedDialect,
  type ToolSpec,
} from "@gaia/core";

/**
 * Extra variables that a template fails without. Each is given only where needed, since it changes other templates'
 * prompts.
 */
export interface Needs {
  /** `tools`, even if there are none. */
  toolList?: boolean;
  /** A description for each parameter. */
  descriptions?: boolean;
  /** `functions` and `datetime`, as Firefunction calls them. */
  functions?: boolean;
}

/** What probing has shown about how a template renders a conversation. */
export interface TemplateTraits {
  needs: Needs;
  supports: ModelSupport;
  /** The form of calls that the model was trained on. Undefined if it has none that can be read. */
  dialect: TaggedDialect | undefined;
  /** Whether it keeps every call of a reply that has several. */
  severalCalls: boolean;
  /** Whether the system message is still there when a result comes last. */
  keepsSystem: boolean;
}

type Render = (messages: Message[], tools: readonly ToolSpec[], needs: Needs) => string;

/** The calls of gpt-oss are told by their channel, so they are passed on as text with the channels' marks. */
const CHANNELS: TaggedDialect = { ...HERMES, forcedCall: "<|channel|>commentary to=functions." };

const NAME = "probe_tool";
const TOOL: ToolSpec = {
  name: NAME,
  description: "probe_description",
  parameters: { type: "object", properties: { key: { type: "string" } }, required: ["key"] },
};
const QUESTION: Message = { role: "user", content: "question" };

/**
 * Renders a sample tool and sample calls with a template, to see what it keeps and which dialect can parse its calls.
 */
export function probe(render: Render): TemplateTraits {
  const attempt: Render = (...given) => {
    try {
      return render(...given);
    } catch {
      return "";
    }
  };
  const candidates: Needs[] = [{}, { toolList: true }, { functions: true }];
  const basic = candidates.find((each) => attempt([QUESTION], [], each)) ?? {};
  const needs = attempt(exchange(1), [TOOL], basic) ? basic : { ...basic, descriptions: true };
  const text = attempt(exchange(1), [TOOL], needs);
  const supports = { tools: text.includes(TOOL.description), callsInHistory: text.includes("probe_value1") };
  const withSystem = attempt([{ role: "system", content: "probe_system" }, ...exchange(1)], [TOOL], needs);
  return {
    needs,
    supports,
    dialect: supports.tools ? dialectOf(text, supports) : undefined,
    severalCalls: !supports.callsInHistory || attempt(exchange(2), [TOOL], needs).includes("probe_value2"),
    keepsSystem: withSystem === "" || withSystem.includes("probe_system"),
  };
}

function exchange(count: number): Message[] {
  const toolCalls = [1, 2]
    .slice(0, count)
    .map((number) => ({ id: `probe000${number}`, name: NAME, arguments: `{"key":"probe_value${number}"}` }));
  const results = toolCalls.map(({ id }): Message => ({ role: "tool", callId: id, name: NAME, content: "result" }));
  return [QUESTION, { role: "assistant", content: "", toolCalls }, ...results];
}

function dialectOf(text: string, { callsInHistory }: ModelSupport): TaggedDialect | undefined {
  if (text.includes(`to=functions.${NAME}<|channel|>`)) return CHANNELS;
  if (text.includes(`<|end_header_id|>\n\n{"name": "${NAME}"`)) return BARE_LLAMA;
  const written = TAGGED_DIALECTS.find((each) => holdsCall(text, each));
  if (written || callsInHistory) return written;
  // A template that drops calls reveals their form only in its text about tools: LFM2's by its heading, SmolLM3's by an
  // example.
  if (text.includes("List of tools: ")) return TAGGED_DIALECTS.find(({ writeCalls }) => writeCalls);
  return /<tool_call>\s*\{"name"/.test(text) ? HERMES : undefined;
}

function holdsCall(text: string, dialect: TaggedDialect): boolean {
  return text
    .split(dialect.call.open)
    .slice(1)
    .some((part) => {
      const reader = new CallReader(dialect, []);
      return [...reader.push(part), ...reader.end()].some((event) => event.type === "call" && event.name === NAME);
    });
}
