import { type Device, type ModelListing, type ModelSampling, tryJson } from "@gaia/core";
import { DEFAULT_CONTEXT_SIZE } from "../defaults.ts";
import { at, listAt, positiveAt, stringAt } from "../json.ts";
import type { Transport } from "../transport.ts";
import type { Backend, ChatBody, ModelDetails, Steps } from "./backend.ts";
import { fillsWindow } from "./generic.ts";

const PARAMETERS = { temperature: "temperature", topP: "top_p", topK: "top_k", minP: "min_p" } as const;
/** What Ollama's own API uses for a model that sets none. */
const USUAL = { temperature: 0.8, topP: 0.9 };

/** Ollama. Its OpenAI API cannot set the window, drops the oldest messages that do not fit, and hides errors. */
export const OLLAMA: Backend = {
  name: "Ollama",
  // Whether a last reply is continued depends on the template.
  supports: { prefill: false },
  obeysStop: true,
  obeysJsonSchema: true,
  obeysToolChoice: false,
  calls: "held",
  reasoningFields: ["reasoning"],
  // A model that can think does so by default, and asking one that cannot is an error.
  thinking: (on) => (on ? {} : { reasoning_effort: "none" }),
  // Ollama would use 1 for either if it were left out, whatever the model's own value is.
  fields: (request, { sampling }) => ({
    temperature: request.temperature ?? sampling?.temperature ?? USUAL.temperature,
    top_p: request.topP ?? sampling?.topP ?? USUAL.topP,
  }),
  // A reply that outgrows the window goes on, while the start of the prompt is forgotten.
  ranOut: fillsWindow,
  cutsPrompts: true,
  tryWhole: (transport, body) => transport.ask(`${transport.address.root}/api/chat`, uncutRequest(body)),
  hidesErrors: true,
  errors: { overflow: /(longer than|exceeds) the context length/i, unparsed: /error parsing tool call/i },
  direct: {
    recognise: async ({ transport }) => Array.isArray(at(await get(transport, "ps"), "models")),
    async list({ transport }): Promise<ModelListing[]> {
      const [tags, running] = await Promise.all([get(transport, "tags"), get(transport, "ps")]);
      const listings = listAt(tags, "models").map(async (tag): Promise<ModelListing[]> => {
        const id = stringAt(tag, "name") ?? "";
        // Older versions tell these for one model at a time.
        const can = listAt(at(tag, "capabilities") ? tag : await show(transport, id), "capabilities");
        if (can.length > 0 && !can.includes("completion")) return [];
        const loaded = named(running, id);
        const where = at(tag, "remote_host") ? { remote: true } : { sizeBytes: positiveAt(tag, "size") };
        return [
          { id, downloaded: true, ...where, loaded: Boolean(loaded), device: deviceOf(loaded), tools: takesTools(can) },
        ];
      });
      return (await Promise.all(listings)).flat();
    },
    async *open({ transport }, model, wanted): Steps<ModelDetails> {
      // It tells the window only for a model in memory.
      let loaded = named(await get(transport, "ps"), model);
      if (!loaded) {
        yield { type: "progress", phase: "load", message: `Loading ${model}` };
        await transport.json(model, `${transport.address.root}/api/generate`, { model, stream: false });
        loaded = named(await get(transport, "ps"), model);
      }
      const shown = await show(transport, model);
      const contextSize = positiveAt(loaded, "context_length");
      const enough = wanted.contextSize ?? DEFAULT_CONTEXT_SIZE;
      const warning = `Ollama gives ${model} a context of ${contextSize} tokens. Start it with OLLAMA_CONTEXT_LENGTH=${enough} for more.`;
      return {
        contextSize,
        device: deviceOf(loaded),
        parameters: positiveAt(shown, "model_info", "general.parameter_count"),
        supports: { tools: takesTools(listAt(shown, "capabilities")) },
        sampling: samplingIn(stringAt(shown, "parameters") ?? ""),
        ...(contextSize && contextSize < enough && { warning }),
      };
    },
  },
};

function get(transport: Transport, path: string): Promise<unknown> {
  return transport.optional(`${transport.address.root}/api/${path}`);
}

function show(transport: Transport, model: string): Promise<unknown> {
  return transport.optional(`${transport.address.root}/api/show`, { model });
}

function named(running: unknown, model: string): unknown {
  return listAt(running, "models").find((entry) => at(entry, "name") === model);
}

function takesTools(capabilities: unknown[]): boolean | undefined {
  return capabilities.length > 0 ? capabilities.includes("tools") : undefined;
}

function deviceOf(loaded: unknown): Device | undefined {
  const [size, onGpu] = [positiveAt(loaded, "size"), positiveAt(loaded, "size_vram")];
  if (!size) return undefined;
  if (!onGpu) return "CPU";
  return onGpu < size ? "GPU and CPU" : "GPU";
}

/** Reads a Modelfile's parameters, which come as lines of a name and a value. */
function samplingIn(parameters: string): ModelSampling {
  const entries = Object.entries(PARAMETERS).flatMap(([key, name]) => {
    const value = new RegExp(`^${name}\\s+(\\d*\\.?\\d+)\\s*$`, "m").exec(parameters)?.[1];
    return value ? [[key, Number(value)]] : [];
  });
  return Object.fromEntries(entries);
}

/** The same prompt for Ollama's own API, which can be told not to cut it. The real request then finds it in the cache. */
function uncutRequest({ model, messages, tools, reasoning_effort: effort }: ChatBody): object {
  const toolNames = new Map<unknown, unknown>();
  const converted = messages.map((message) => {
    const calls = listAt(message, "tool_calls").map((call) => {
      const [id, name] = [at(call, "id"), at(call, "function", "name")];
      toolNames.set(id, name);
      return { id, function: { name, arguments: tryJson(stringAt(call, "function", "arguments") ?? "{}") } };
    });
    const parts = listAt(message, "content");
    return {
      role: message.role,
      content: stringAt(message, "content") ?? stringAt(parts[0], "text") ?? "",
      images: parts.flatMap((part) => stringAt(part, "image_url", "url")?.replace(/^data:[^,]*,/, "") ?? []),
      thinking: at(message, "reasoning"),
      tool_calls: calls,
      tool_call_id: at(message, "tool_call_id"),
      tool_name: message.role === "tool" ? toolNames.get(message.tool_call_id) : undefined,
    };
  });
  const think = effort === "none" ? false : undefined;
  return { model, messages: converted, tools, think, stream: false, truncate: false, options: { num_predict: 1 } };
}
