import type { ChatModel, ChatRequest, ModelEvent } from "../chat-model.ts";
import { ModelError } from "../model-error.ts";
import { withToolsAsText } from "../tools-as-text.ts";
import { neutralise, neutraliseMessage } from "./markers.ts";
import { ReplyRescue } from "./rescue-reply.ts";

/** Wraps a model so that calls written as text are still calls, and template markers in messages are only text. */
export function withCallRescue(model: ChatModel): ChatModel {
  let toolsAsText = false;

  async function* ask(request: ChatRequest, asText: boolean, signal?: AbortSignal): AsyncGenerator<ModelEvent> {
    const { messages, prefill } = request;
    const safe = {
      ...request,
      messages: messages.map(neutraliseMessage),
      ...(prefill && { prefill: neutralise(prefill) }),
    };
    const rescue = new ReplyRescue(request.tools ?? []);
    for await (const event of model.stream(asText ? withToolsAsText(safe) : safe, signal)) yield* rescue.see(event);
  }

  return {
    get id(): string {
      return model.id;
    },
    prepare: (options) => model.prepare(options),
    ...(model.list && { list: model.list.bind(model) }),
    ...(model.close && { close: model.close.bind(model) }),

    async *stream(request, signal): AsyncIterable<ModelEvent> {
      const asText = toolsAsText;
      try {
        yield* ask(request, asText, signal);
      } catch (error) {
        if (asText || !(error instanceof ModelError) || error.code !== "tools_unsupported") throw error;
        toolsAsText = true;
        const message = `${model.id} has no tool calling of its own, so its tools are described in the prompt.`;
        yield { type: "notice", level: "info", message };
        yield* ask(request, true, signal);
      }
    },
  };
}
