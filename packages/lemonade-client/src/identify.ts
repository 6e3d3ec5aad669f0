import { setTimeout as sleep } from "node:timers/promises";
import type { RequestedModel, Steps } from "./backends/backend.ts";
import { GENERIC } from "./backends/generic.ts";
import { BACKENDS } from "./backends/table.ts";
import { DEFAULT_MODEL } from "./defaults.ts";
import { DirectServer } from "./direct-server.ts";
import { noApi, serverError, serverMessage } from "./errors.ts";
import { at, listAt } from "./json.ts";
import { LemonadeServer } from "./lemonade/server.ts";
import type { Server } from "./server.ts";
import { StallWatch } from "./stall-watch.ts";
import { type Answer, LOAD_TIMEOUTS, type Transport } from "./transport.ts";

/** Finds out what kind of server is at the address, and under which prefix. */
export async function* identify(transport: Transport, wanted: RequestedModel): Steps<Server> {
  const { address } = transport;
  const direct = async (api: string, entries: unknown[]): Promise<Server> => {
    for (const backend of BACKENDS) {
      if (await backend.direct.recognise({ transport, api, entries })) {
        return new DirectServer(backend, api, entries, wanted);
      }
    }
    return new DirectServer(GENERIC, api, entries, wanted);
  };
  let refusal: Answer | undefined;
  for (const api of address.apis) {
    const health = yield* askOnceUp(transport, `${api}/health`);
    if (at(health.body, "all_models_loaded") !== undefined || at(health.body, "model_loaded") !== undefined) {
      return new LemonadeServer(api, wanted, health.body);
    }
    const models = await transport.ask(`${api}/models`);
    // Ollama lists `null` while it has no models.
    if (at(models.body, "data") !== undefined) return direct(api, listAt(models.body, "data"));
    if (models.status >= 300 && models.status !== 404) refusal ??= models;
  }
  if (refusal) throw serverError(refusal, wanted.model ?? DEFAULT_MODEL, address);
  // RyzenAI and some gateways offer chat without a list of models.
  const server = await direct(address.explicit ? address.apis[0] : `${address.root}/v1`, []);
  if (server.name === GENERIC.name && !address.explicit) throw noApi(address);
  return server;
}

/** llama-server answers every path with a 503 while it loads its model. */
async function* askOnceUp(transport: Transport, url: string): Steps<Answer> {
  const watch = new StallWatch(transport.stallTimeoutMs);
  try {
    for (let asked = 0; ; asked++) {
      const answer = await transport.ask(url);
      if (answer.status !== 503 || !/loading/i.test(serverMessage(at(answer.body, "error")))) return answer;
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
