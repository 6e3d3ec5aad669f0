import { basename } from "node:path";
import { type ChatModel, type ChatRequest, collectReply, describeError } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import { Meter } from "./meter.ts";

/** For a one-token reply, which may have to wait for the server to finish with an abandoned request. */
const SERVER_CHECK_MS = 300_000;

export interface EngineChoice {
  /** Without it, `model` is a GGUF file for the embedded engine. */
  url?: URL;
  apiKey?: string;
  model?: string;
  /** Refuses a server whose window is not the one asked for, since only its own limit makes the score true. */
  exactWindow?: boolean;
  /** Stops the run; the attempt under way is not recorded. */
  signal: AbortSignal;
  say: (line: string) => void;
}

/** What runs the model. */
export interface Engine {
  model: string;
  contextSize: number;
  /** Missing for the embedded engine, which lives in the agent's process. */
  server?: { meter: Meter; path: string; check: () => Promise<unknown> };
}

/** Readies the model. The caller closes the meter. */
export async function openEngine(choice: EngineChoice, contextSize: number): Promise<Engine> {
  const { url, apiKey, model } = choice;
  if (!url) return { model: `${basename(model ?? "")} (embedded)`, contextSize };
  const meter = new Meter(url, apiKey);
  try {
    const chat = new LemonadeModel({ baseUrl: await meter.open(), model, contextSize });
    const check = (): Promise<number> => checkServer(chat, url, choice);
    const window = await check();
    if (choice.exactWindow && window !== contextSize) {
      const remedy = `Start it with that size (llama-server -c ${contextSize} -np 1), or unload the model from Lemonade.`;
      throw new Error(`${url.origin} has a window of ${window} tokens, not ${contextSize}. ${remedy}`);
    }
    return { contextSize: window, model: chat.id, server: { meter, path: url.pathname, check } };
  } catch (error) {
    await meter.close();
    throw error;
  }
}

/** Loads the model, proves that it replies, and gives its window. */
async function checkServer(chat: ChatModel, url: URL, { signal, say }: EngineChoice): Promise<number> {
  let patience: AbortSignal | undefined;
  try {
    const { contextSize } = await chat.prepare({ signal, onEvent: ({ message }) => say(message) });
    patience = AbortSignal.timeout(SERVER_CHECK_MS);
    const hello: ChatRequest = { messages: [{ role: "user", content: "Hi" }], maxTokens: 1 };
    await collectReply(chat.stream(hello, AbortSignal.any([signal, patience])));
    return contextSize;
  } catch (error) {
    signal.throwIfAborted();
    if (patience?.aborted) throw new Error(`${url.origin} gave no reply in ${SERVER_CHECK_MS / 1000} seconds.`);
    // The client knows only the meter's address, which would mean nothing to the user.
    const reason = describeError(error).replace(/http:\/\/127\.0\.0\.1:\d+/g, url.origin);
    throw new Error(`The model server cannot be used. ${reason}`, { cause: error });
  }
}
