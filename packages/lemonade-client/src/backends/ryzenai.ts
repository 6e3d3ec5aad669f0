import type { ModelListing } from "@gaia/core";
import { type Device, ModelError } from "@gaia/core";
import { isOnThisMachine, parseAddress } from "../address.ts";
import { positiveAt, stringAt } from "../json.ts";
import { Transport } from "../transport.ts";
import type { Backend, ModelDetails } from "./backend.ts";

/** Its limit for a model that states none. */
const DEFAULT_PROMPT_LIMIT = 2048;
/** It does not count tokens that hold only part of a character, so its count can fall just short of the limit. */
const SHARE_OF_CAP_COUNTED = 0.98;
const DEVICES: Readonly<Record<string, Device>> = { npu: "NPU", hybrid: "NPU and GPU", cpu: "CPU" };

/**
 * Ryzen AI's server, on the NPU or on the NPU and GPU. Whatever size it is loaded at, it keeps only the last
 * `max_prompt_length` tokens of a prompt, and of each message only the role and the text.
 */
export const RYZENAI: Backend = {
  name: "RyzenAI",
  supports: { callsInHistory: false, prefill: false },
  obeysStop: true,
  obeysToolChoice: false,
  reasoningFields: [],
  // It never says `length`. Its limit is on the prompt alone, so only the cap can cut a reply.
  ranOut: ({ completionTokens }, { maxTokens }) => completionTokens >= maxTokens * SHARE_OF_CAP_COUNTED,
  omitsFinish: true,
  cutsPrompts: true,
  errors: { overflow: /over this model's limit/, window: /model's limit of (\d+)/ },
  deviceOf: (model) => DEVICES[/-(npu|hybrid|cpu)$/i.exec(model)?.[1]?.toLowerCase() ?? ""],
  lemonade: {
    recipe: "ryzenai-llm",
    unlabelled: "no tools",
    ignoresLoadSize: true,
    // Lemonade does not pass the limit on, but tells where the backend listens on Lemonade's own machine.
    async describe(loaded, { address, stallTimeoutMs, signal }): Promise<ModelDetails> {
      const url = stringAt(loaded, "backend_url");
      if (!url || !isOnThisMachine(url) || !isOnThisMachine(address.root)) return details(undefined);
      try {
        return details(await health(new Transport(parseAddress(url), stallTimeoutMs, signal)));
      } catch (error) {
        // Lemonade is in a container, or behind a tunnel.
        if (error instanceof ModelError && !signal?.aborted) return details(undefined);
        throw error;
      }
    },
  },
  direct: {
    ignoresName: true,
    recognise: async ({ transport }) => positiveAt(await health(transport), "max_prompt_length") !== undefined,
    async list({ transport }): Promise<ModelListing[]> {
      const status = await health(transport);
      const { device } = details(status);
      return [{ id: stringAt(status, "model") ?? "model", downloaded: true, loaded: true, device, tools: false }];
    },
    // Nothing tells whether the model's template shows tools.
    open: async ({ transport }) => ({ ...details(await health(transport)), supports: { tools: false } }),
  },
};

function health(transport: Transport): Promise<unknown> {
  return transport.optional(`${transport.address.root}/health`);
}

function details(status: unknown): ModelDetails {
  const limit = positiveAt(status, "max_prompt_length");
  const device = DEVICES[stringAt(status, "execution_mode") ?? ""];
  return {
    contextSize: limit ?? DEFAULT_PROMPT_LIMIT,
    ...(!limit && { contextAssumed: true }),
    ...(device && { device }),
  };
}
