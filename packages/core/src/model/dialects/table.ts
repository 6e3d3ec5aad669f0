import type { Dialect, TaggedDialect } from "./dialect.ts";
import { GEMMA } from "./gemma.ts";
import { GLM } from "./glm.ts";
import { HARMONY } from "./harmony.ts";
import { HERMES } from "./hermes.ts";
import { LFM } from "./lfm.ts";
import { LLAMA } from "./llama.ts";
import { MISTRAL } from "./mistral.ts";
import { QWEN_CODER } from "./qwen-coder.ts";

/** The dialects that an engine can follow and steer token by token. */
export const TAGGED_DIALECTS: readonly TaggedDialect[] = [GEMMA, QWEN_CODER, HERMES, GLM, LFM, MISTRAL];

export const DIALECTS: readonly Dialect[] = [...TAGGED_DIALECTS, HARMONY, LLAMA];

// Small models mix one family's markers with another's form, so a reply is searched for the markers of all.
export const CALL_OPENERS: readonly string[] = markersOf(({ call }) => [call.open]);
export const CALL_CLOSERS: readonly string[] = markersOf(({ call, innerClosers = [] }) => [
  call.close,
  ...innerClosers,
]);
export const TURN_ENDS: readonly string[] = markersOf(({ turnEnds }) => turnEnds);

function markersOf(pick: (dialect: Dialect) => readonly (string | undefined)[]): string[] {
  return [...new Set(DIALECTS.flatMap(pick))].filter((marker) => marker !== undefined);
}
