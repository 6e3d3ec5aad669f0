import { setTimeout as sleep } from "node:timers/promises";
import type { Backend, Steps, Wanted } from "./backend.ts";
import { DEFAULT_MODEL } from "./defaults.ts";
import { noApi, serverError, serverWords } from "./errors.ts";
import { at } from "./json.ts";
import { LemonadeBackend } from "./lemonade-backend.ts";
import { PlainBackend } from "./plain-backend.ts";
import { StallWatch } from "./stall-watch.ts";
import { type Answer, LOAD_TIMEOUTS, type Transport } from "./transport.ts";

/** Finds out what kind of server is at the address, and under which prefix. */
export async function* discover(transport: Transport, wanted: Wanted): Steps<Backend> {
  const { address } = transport;
  let refusal: Answer | undefined;
  for (const api of address.apis) {
    const health = yield* askOnceUp(transport, `${api}/health`);
    if (at(health.body, "all_models_loaded") !== undefined || at(health.body, "model_loaded") !== undefined) {
      return new LemonadeBackend(api, wanted);
    }
    const models = await transport.ask(`${api}/models`);
    // Ollama lists `null` while it has no models.
    if (at(models.body, "data") !== undefined) return new PlainBackend(api, wanted);
    if (models.status >= 300 && models.status !== 404) refusal ??= models;
  }
  if (refusal) throw serverError(refusal, wanted.model ?? DEFAULT_MODEL, address);
  // Some gateways offer chat and nothing else.
  if (address.explicit) return new PlainBackend(address.apis[0], wanted);
  throw noApi(address);
}

/** llama-server answers every path with a 503 while it loads its model. */
async function* askOnceUp(transport: Transport, url: string): Steps<Answer> {
  const watch = new StallWatch(transport.stallTimeoutMs);
  try {
    for (let asked = 0; ; asked++) {
      const answer = await transport.ask(url);
      if (answer.status !== 503 || !/loading/i.test(serverWords(at(answer.body, "error")))) return answer;
      if (asked === 0) {
        yield { type: "progress", phase: "load", message: "Waiting for the server to load its model" };
        watch.expect(LOAD_TIMEOUTS, `${transport.address.root} did not finish loading its model`);
      }
      await sleep(200, undefined, { signal: transport.signal });
      watch.signal.throwIfAborted();
    }
  } finally {
    watch.stop();
  }
}
