import { clipMiddle, estimateTokens, type Message, type Turn, withinTokens } from "@gaia/core";
import { firstItems } from "../prompts/small-window.ts";

/** Room for the text that a reply may be prefilled with: a code fence, a shebang and a usage line. */
const PREFILL_TOKENS = 40;

/** Text that helps the model, and that may be shortened to fit. */
export interface Hint {
  text: string;
  cut: (text: string, length: number) => string;
}

/** The text to work on, such as a script to edit. It is never cut, and does not count against the hints' room. */
export interface Material {
  material: string;
}

/** A part of a prompt. A string is sent as it is, and an empty part is left out. */
export type Part = string | Hint | Material | undefined | false;

export const listHint = (text: string): Hint => ({ text, cut: firstItems(", ", ", ...") });
export const textHint = (text: string): Hint => ({ text, cut: (whole, length) => clipMiddle(whole, length) });
export const idiomsHint = (idioms: string): Hint => ({ text: idioms && `Idioms:\n${idioms}`, cut: wholeIdioms });

function wholeIdioms(text: string, length: number): string {
  const kept = firstItems("\n# ")(text, length);
  return kept.includes("\n") ? kept : "";
}

/**
 * Joins the parts of a prompt. In a small context window, the hints are cut so that it takes half the window at most.
 */
export function joinRequest({ budget, maxTokens }: Turn, before: readonly Message[], parts: readonly Part[]): string {
  const kept = new Map<Hint, string>();
  const join = (given: readonly Part[], hintText: (hint: Hint) => string | undefined): string =>
    given
      .map((part) => (isHint(part) ? hintText(part) : typeof part === "object" ? part.material : part))
      .filter(Boolean)
      .join("\n");
  if (!budget.small) return join(parts, ({ text }) => text);

  const sizeOf = (given: readonly Part[]): number =>
    budget.estimate({ messages: [...before, { role: "user", content: join(given, () => "") }] });
  const words = parts.filter((part) => typeof part === "string");
  let room = Math.min(budget.window / 2 - sizeOf(words), budget.limit(maxTokens) - sizeOf(parts)) - PREFILL_TOKENS;
  // The shortest hints go first, so that any room they do not use is passed on to the longer ones.
  const hints = parts.filter(isHint).sort((a, b) => a.text.length - b.text.length);
  for (const [index, hint] of hints.entries()) {
    const text = withinTokens(hint.text, room / (hints.length - index) - 1, hint.cut);
    kept.set(hint, text);
    room -= text === "" ? 0 : estimateTokens(text) + 1;
  }
  return join(parts, (hint) => kept.get(hint));
}

function isHint(part: Part): part is Hint {
  return typeof part === "object" && "cut" in part;
}
