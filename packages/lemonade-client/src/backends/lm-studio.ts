import { DEFAULT_CONTEXT_SIZE } from "../defaults.ts";
import { at, booleanAt, listAt, positiveAt, stringAt } from "../json.ts";
import type { Transport } from "../transport.ts";
import type { Backend, ModelDetails, Steps } from "./backend.ts";
import { fillsWindow } from "./generic.ts";

/** LM Studio. Its own API tells each model's kind and window. Its settings decide whether a long prompt is cut. */
export const LM_STUDIO: Backend = {
  name: "LM Studio",
  supports: { prefill: false },
  obeysStop: true,
  // Its llama.cpp engine obeys it, and the other ignores it.
  obeysJsonSchema: true,
  obeysToolChoice: true,
  ranOut: fillsWindow,
  cutsPrompts: true,
  errors: {
    overflow: /n_keep|context length of only|greater than the context length/i,
    window: /(?:n_ctx|context length of only)\D{1,3}(\d+)/,
    promptTokens: /(?:n_keep|keep the first)\D{1,3}(\d+)/,
  },
  direct: {
    recognise: async ({ transport }) => Array.isArray(at(await catalogue(transport), "models")),
    list: async ({ transport }) =>
      (await chatModels(transport)).flatMap((entry) => {
        const instances = listAt(entry, "loaded_instances").flatMap((instance) => stringAt(instance, "id") ?? []);
        const key = stringAt(entry, "key") ?? "";
        const facts = { downloaded: true, sizeBytes: positiveAt(entry, "size_bytes"), tools: takesTools(entry) };
        return (instances.length > 0 ? instances : [key]).map((id) => ({ id, ...facts, loaded: instances.length > 0 }));
      }),
    async *open({ transport }, name, wanted): Steps<ModelDetails> {
      let found = await instanceOf(transport, name);
      if (!found) {
        yield { type: "progress", phase: "load", message: `Loading ${name}` };
        // With no size given, the one that the user has saved for the model applies.
        const load = { model: name, context_length: wanted.contextSize };
        const loaded = await transport.json(name, `${transport.address.root}/api/v1/models/load`, load);
        found = await instanceOf(transport, stringAt(loaded, "instance_id") ?? name);
      }
      const contextSize = positiveAt(found?.instance, "config", "context_length");
      const enough = wanted.contextSize ?? DEFAULT_CONTEXT_SIZE;
      const warning = `LM Studio gives ${name} a context of ${contextSize} tokens. For more, load it there with a context length of ${enough}.`;
      return {
        model: stringAt(found?.instance, "id"),
        name: stringAt(found?.entry, "key"),
        contextSize,
        supports: { tools: takesTools(found?.entry) },
        ...(contextSize && contextSize < enough && { warning }),
      };
    },
  },
};

function catalogue(transport: Transport): Promise<unknown> {
  return transport.optional(`${transport.address.root}/api/v1/models`);
}

async function chatModels(transport: Transport): Promise<unknown[]> {
  return listAt(await catalogue(transport), "models").filter((entry) => at(entry, "type") !== "embedding");
}

async function instanceOf(
  transport: Transport,
  id: string,
): Promise<{ entry: unknown; instance: unknown } | undefined> {
  return (await chatModels(transport))
    .flatMap((entry) => listAt(entry, "loaded_instances").map((instance) => ({ entry, instance })))
    .find(({ instance }) => at(instance, "id") === id);
}

function takesTools(entry: unknown): boolean | undefined {
  return booleanAt(entry, "capabilities", "trained_for_tool_use");
}
