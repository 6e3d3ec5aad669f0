import type { Sampling } from "@gaia/core";

/** `native`: the model calls the tools itself. `guided`: we lead, and it only writes commands and scripts. */
export type Acting = "native" | "guided";

/** What is known of a family of models. What it leaves out is decided from what the server reports. */
export interface Family {
  /** Tried on the model's id, and on the name inside its file. */
  match: RegExp;
  /** Its makers' recommendation. */
  sampling: Pick<Sampling, "temperature" | "topP" | "topK" | "minP">;
  /** Set for a model that is made to think and does badly without. All others are told not to. */
  thinks?: true;
  acting?: Acting;
}

/** The first that matches counts. */
export const FAMILIES: readonly Family[] = [
  { match: /smollm-?3/i, sampling: { temperature: 0.6, topP: 0.95 }, acting: "guided" },
  { match: /smollm/i, sampling: { temperature: 0.2, topP: 0.9 }, acting: "guided" },
  { match: /gemma[- _]?4(?!b)/i, sampling: { temperature: 1, topP: 0.95, topK: 64 }, acting: "native" },
  { match: /gemma[- _]?3/i, sampling: { temperature: 1, topP: 0.95, topK: 64 } },
  { match: /deepseek[- _]?r1/i, sampling: { temperature: 0.6, topP: 0.95 }, thinks: true },
  { match: /qwen-?3.*thinking|qwq/i, sampling: { temperature: 0.6, topP: 0.95, topK: 20, minP: 0 }, thinks: true },
  { match: /qwen-?(2\.5|3)/i, sampling: { temperature: 0.7, topP: 0.8, topK: 20, minP: 0 } },
  { match: /gpt-oss/i, sampling: { temperature: 1, topP: 1 }, thinks: true, acting: "native" },
  { match: /llama[- _]?3/i, sampling: { temperature: 0.6, topP: 0.9 } },
];
