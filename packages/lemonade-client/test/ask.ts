import { type ChatModel, type ChatRequest, collectReply, ModelError } from "@gaia/core";
import { LemonadeModel, type LemonadeModelOptions } from "@gaia/lemonade-client";
import { type ScriptedLemonadeOptions, scriptedLemonade } from "@gaia/test-kit";

export const GEMMA = "Gemma-4-E4B-it-GGUF";
export const hello: ChatRequest = { messages: [{ role: "user", content: "Hello" }] };
export const tools = [{ name: "bash", description: "Runs a command", parameters: { type: "object" } }];

export async function connect(script: ScriptedLemonadeOptions = {}, options: LemonadeModelOptions = {}) {
  const server = await scriptedLemonade(script);
  return { server, model: new LemonadeModel({ baseUrl: server.url, ...options }) };
}

export function ask(model: ChatModel, request: Partial<ChatRequest> = {}) {
  return collectReply(model.stream({ ...hello, ...request }));
}

/** The messages of the notices that `prepare` gives. */
export async function noticesOf(model: ChatModel) {
  const notices: string[] = [];
  await model.prepare({ onEvent: (event) => event.type === "notice" && notices.push(event.message) });
  return notices;
}

export async function failureOf(work: Promise<unknown>) {
  const error = await work.then(
    () => new Error("It did not fail."),
    (thrown) => thrown,
  );
  if (!(error instanceof ModelError)) throw error;
  return error;
}
