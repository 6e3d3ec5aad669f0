import type { ModelInfo, Sampling } from "@gaia/core";
import { type Acting, FAMILIES, type Family } from "./families.ts";

/** Smaller models rarely make good use of 17 tools, even where their template has a form for calls. */
const MIN_PARAMETERS_FOR_NATIVE_CALLS = 3.5e9;
/** A model that was not trained for tool calls must be larger still, to follow a description of the tools. */
const MIN_PARAMETERS_FOR_DESCRIBED_CALLS = 7e9;

/** How to drive one model. */
export interface ModelProfile {
  acting: Acting;
  sampling: Sampling;
}

/** The profile of a model's family, completed from what its server reports. */
export function profileOf(id: string, info: ModelInfo): ModelProfile {
  // The folders above a model's file say nothing about it.
  const names = [info.name ?? "", /^(hf:|(hf|huggingface)\.co\/)/.test(id) ? id : id.replace(/^.*[/\\]/, "")];
  const family = familyOf(names);
  return {
    acting: family?.acting ?? actingOf(info, info.parameters ?? sizeInName(names.join(" "))),
    // The server's sampling settings win, since they are the user's choice or were made for this model.
    sampling: { ...family?.sampling, ...info.sampling, ...(!family?.thinks && { thinking: false }) },
  };
}

/** The family that one of a model's names belongs to, if it is a known one. */
export function familyOf(names: readonly string[]): Family | undefined {
  return FAMILIES.find(({ match }) => names.some((name) => match.test(name)));
}

function actingOf({ supports = {} }: ModelInfo, parameters: number | undefined): Acting {
  const trainedForCalls = supports.tools !== false && supports.callsInHistory !== false;
  if (parameters === undefined) return trainedForCalls ? "native" : "guided";
  return parameters >= (trainedForCalls ? MIN_PARAMETERS_FOR_NATIVE_CALLS : MIN_PARAMETERS_FOR_DESCRIBED_CALLS)
    ? "native"
    : "guided";
}

/** As in "Qwen3-1.7B" or "gemma3:270m". The "A3B" of a mixture of experts is not its size. */
function sizeInName(name: string): number | undefined {
  const [, count, unit] = /(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i.exec(name) ?? [];
  const size = Number(count) * (unit?.toLowerCase() === "b" ? 1e9 : 1e6);
  // A "1M" in a name is a context length, not a size.
  return size >= 5e7 ? size : undefined;
}
