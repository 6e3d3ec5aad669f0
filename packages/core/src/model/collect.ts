import type { ModelEvent, Usage } from "./chat-model.ts";
import { ModelError } from "./model-error.ts";

/** A whole reply. */
export interface Reply {
  text: string;
  reasoning: string;
  calls: { name: string; arguments: string }[];
  finish: "stop" | "length";
  usage?: Usage;
}

/** Reads a model's stream to its end. `onEvent` sees each event first, and may throw to abandon the reply. */
export async function collectReply(
  events: AsyncIterable<ModelEvent>,
  onEvent?: (event: ModelEvent) => void,
): Promise<Reply> {
  const parts: Omit<Reply, "finish"> = { text: "", reasoning: "", calls: [] };
  let finish: Reply["finish"] | undefined;
  for await (const event of events) {
    onEvent?.(event);
    if (event.type === "reasoning" && event.replacesText) parts.text = "";
    if (event.type === "text") parts.text += event.text;
    else if (event.type === "reasoning") parts.reasoning += event.text;
    else if (event.type === "call") parts.calls.push({ name: event.name, arguments: event.arguments });
    else if (event.type === "finish") {
      finish = event.reason;
      if (event.usage) parts.usage = event.usage;
    }
  }
  if (finish === undefined) {
    throw new ModelError("stream_cut", "The model's reply ended before it was finished.", { retryable: true });
  }
  return { ...parts, finish };
}
