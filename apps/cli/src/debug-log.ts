import { type ChatModel, describeError, type Message, type ModelEvent, type ModelInfo, visible } from "@gaia/core";

/** A model that logs what is sent to it and what comes back. Each message is logged once. */
export function withDebugLog(model: ChatModel, write: (line: string) => void): ChatModel {
  const started = Date.now();
  const log = (what: string, detail: unknown): void =>
    write(visible(`[debug +${Date.now() - started} ms] ${what} ${JSON.stringify(detail)}`));
  let sent: string[] = [];

  const logNew = (messages: readonly Message[]): void => {
    const texts = messages.map((message) => JSON.stringify(message));
    const changed = texts.findIndex((text, index) => text !== sent[index]);
    for (const message of changed < 0 ? [] : messages.slice(changed)) log("message", message);
    sent = texts;
  };

  return {
    get id(): string {
      return model.id;
    },
    list: model.list?.bind(model),
    close: model.close?.bind(model),
    async prepare(options): Promise<ModelInfo> {
      const info = await model.prepare(options);
      log("model", { id: model.id, ...info });
      return info;
    },
    async *stream(request, signal): AsyncIterable<ModelEvent> {
      const { messages, tools, ...sampling } = request;
      logNew(messages);
      log("request", { ...sampling, messages: messages.length, tools: tools?.map((tool) => tool.name) });
      let text = "";
      try {
        for await (const event of model.stream(request, signal)) {
          if (event.type === "text") text += event.text;
          else if (event.type === "call") log("reply", event);
          else if (event.type === "finish") log("reply", { ...event, text });
          yield event;
        }
      } catch (error) {
        log("error", {
          message: describeError(error),
          cause: error instanceof Error && error.cause ? describeError(error.cause) : undefined,
        });
        throw error;
      }
    },
  };
}
