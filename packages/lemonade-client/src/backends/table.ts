import type { Backend } from "./backend.ts";
import { FASTFLOWLM } from "./fastflowlm.ts";
import { GENERIC } from "./generic.ts";
import { LLAMA_SERVER } from "./llama-server.ts";
import { LM_STUDIO } from "./lm-studio.ts";
import { OLLAMA } from "./ollama.ts";
import { RYZENAI } from "./ryzenai.ts";
import { VLLM } from "./vllm.ts";

/** In the order that they are recognised in. FastFlowLM imitates Ollama's routes, so it comes before it. */
export const BACKENDS: readonly Backend[] = [LLAMA_SERVER, VLLM, FASTFLOWLM, OLLAMA, LM_STUDIO, RYZENAI];

/** The backend that Lemonade runs for a recipe. */
export function backendFor(recipe: string | undefined): Backend {
  return BACKENDS.find(({ lemonade }) => lemonade && lemonade.recipe === recipe) ?? GENERIC;
}
