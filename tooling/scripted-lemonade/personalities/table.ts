import type { Flavour } from "../script.ts";
import { FASTFLOWLM } from "./fastflowlm.ts";
import { LLAMA_SERVER } from "./llama-server.ts";
import { LM_STUDIO } from "./lm-studio.ts";
import { OLLAMA } from "./ollama.ts";
import type { Personality } from "./personality.ts";
import { RYZENAI } from "./ryzenai.ts";
import { VLLM } from "./vllm.ts";

const BY_RECIPE: Readonly<Record<string, Personality>> = { flm: FASTFLOWLM, "ryzenai-llm": RYZENAI, vllm: VLLM };
const BY_FLAVOUR: Readonly<Record<Exclude<Flavour, "lemonade">, Personality>> = {
  "llama-server": LLAMA_SERVER,
  fastflowlm: FASTFLOWLM,
  ryzenai: RYZENAI,
  ollama: OLLAMA,
  "lm-studio": LM_STUDIO,
  vllm: VLLM,
  openai: { owner: "openai" },
};

/** Behind Lemonade, a model's recipe picks its backend. */
export function personalityOf(flavour: Flavour, recipe = ""): Personality {
  return flavour === "lemonade" ? (BY_RECIPE[recipe] ?? LLAMA_SERVER) : BY_FLAVOUR[flavour];
}
