import { isRecord } from "../json.ts";

/**
 * The arguments that a model wrote, or undefined if they are no JSON object. Forgives what changes no meaning: no
 * text at all, JSON wrapped in a string, and raw line breaks or tabs in strings. Nothing unfinished is completed.
 */
export function parseCallArguments(text: string): Record<string, unknown> | undefined {
  if (text.trim() === "") return {};
  const value = parse(text) ?? parse(escapeRawControls(text));
  const unwrapped = typeof value === "string" ? parse(value) : value;
  return isRecord(unwrapped) ? unwrapped : undefined;
}

function parse(text: string): unknown {
  try {
    // Servers reject half a surrogate pair, in this request and every later one.
    return JSON.parse(text, (_key, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value));
  } catch {
    return undefined;
  }
}

function escapeRawControls(text: string): string {
  let inString = false;
  return text.replace(/\\.|["\n\r\t]/gs, (token) => {
    if (token === '"') inString = !inString;
    else if (inString && token.length === 1) return JSON.stringify(token).slice(1, -1);
    return token;
  });
}
