import { parseCallArguments } from "../call-arguments.ts";
import type { Message } from "../chat-model.ts";

/** A zero-width space. Put after a marker's first character, it keeps the tokenizer from seeing a control token. */
const ZERO_WIDTH_SPACE = "\u200b";
const TAGS =
  "s|bos|eos|pad|unk|mask|sop|eop|unused\\d+|SPECIAL_\\d+|(?:start|end)_of_\\w+|seed:\\w+|think|tools?|tool_(?:calls?|responses?)|arg_(?:key|value)|parameter";
const BRACKETED = "INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT)|ARGS|CALL_ID|THINK|gMASK";
/**
 * A zero-width space that the text already has gets a second one, so that removing one always restores the original.
 */
const MARKER_START = new RegExp(
  `<(?=[|｜][^\\s<>]{1,60}>|\\w{1,60}\\|>|/?(?:${TAGS})>|${ZERO_WIDTH_SPACE})|\\[(?=/?(?:${BRACKETED})\\]|${ZERO_WIDTH_SPACE})`,
  "g",
);

/** Text in which no chat-template marker is left whole, so that a file cannot end a turn or fake a call. */
export function neutralise(text: string): string {
  return text.replace(MARKER_START, `$&${ZERO_WIDTH_SPACE}`);
}

/** Undoes `neutralise` in what the model has copied. `before` is the text that came before this piece. */
export function restore(text: string, before = ""): string {
  const last = before.slice(-1);
  return (last + text).replace(/([<[])\u200b/g, "$1").slice(last.length);
}

/** A message with all its text neutralised: the model's own too, since it is restored before it is kept. */
export function neutraliseMessage(message: Message): Message {
  const content = neutralise(message.content);
  if (message.role !== "assistant") return { ...message, content };
  const { reasoning, toolCalls } = message;
  return {
    ...message,
    content,
    ...(reasoning && { reasoning: neutralise(reasoning) }),
    ...(toolCalls && {
      toolCalls: toolCalls.map((call) => ({ ...call, arguments: mapArguments(call.arguments, neutralise) })),
    }),
  };
}

/** Changes each string in a call's arguments. They stay byte for byte if none changes, or if they are not JSON. */
export function mapArguments(json: string, change: (text: string) => string): string {
  const args = parseCallArguments(json);
  if (!args) return json;
  const changed = JSON.stringify(args, (_key, value: unknown) => (typeof value === "string" ? change(value) : value));
  return changed === JSON.stringify(args) ? json : changed;
}
