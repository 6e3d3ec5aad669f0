import { isUtf8 } from "node:buffer";
import { decoderFor, decodeText, estimateTokens, hasBom, isSmallWindow, looksBinary, withinTokens } from "@gaia/core";

/** Input up to this size fits any window, so the model need not be loaded to decide. */
const ALWAYS_FITS_BYTES = 100;
const EXCERPT_LENGTH = 700;
/** The shares of a small context window for the query with its input, and for each end of an input that is too long. */
const SHARE_FOR_QUERY = 1 / 8;
const SHARE_FOR_EXCERPT = 1 / 80;

interface JoinOptions {
  /** The model's window, in tokens. */
  window(): Promise<number>;
  /** Puts the input where the model can read it, and returns the path. */
  save(input: Buffer): Promise<string>;
}

/**
 * Builds the message from a query and its piped input. Input that takes up to about a third of the context window is
 * included whole. Longer input is saved to a file, which the message names.
 */
export async function joinInput(
  query: string | undefined,
  input: Buffer,
  { window, save }: JoinOptions,
): Promise<string> {
  const request = query ?? "My request is in the piped input.";
  if (looksBinary(input))
    return `${request}\n\nThe piped input is ${input.length} bytes of binary data, saved in ${await save(input)}.`;

  const text = decodeText(input);
  const newlines = count(text, "\n");
  const returns = count(text, "\r");
  const crlf = returns > 0 && returns === newlines && count(text, "\r\n") === newlines;
  const facts = [describeEncoding(input), returns > 0 && describeReturns(returns, crlf)].filter(Boolean);
  const note = facts.length > 0 ? `(The piped input has ${facts.join("; and ")}.)\n` : "";
  const shown = (part: string): string => (crlf ? part.replace(/\r(?=\n|$)/g, "") : part).replace(/\n$/, "");

  const size = input.length <= ALWAYS_FITS_BYTES ? Infinity : await window();
  const small = isSmallWindow(size);
  // Without a query, the input is the request itself and cannot be read in parts. The agent refuses it if too long.
  const fits = (): boolean =>
    !small || query === undefined || estimateTokens(query + note + text) <= size * SHARE_FOR_QUERY;
  if (input.length <= size && fits()) {
    if (query !== undefined) return text.trim() === "" ? query : `${query}\n\n${note}<stdin>\n${shown(text)}\n</stdin>`;
    // The encoding of a one-line request is not mentioned, unless part of it could not be decoded.
    return /[\r\n\uFFFD]/.test(text.trim()) ? `${shown(text)}\n\n${note}`.trimEnd() : text.trimEnd();
  }

  const lines = newlines + (text.endsWith("\n") ? 0 : 1);
  const excerptBy = (cut: (whole: string, length: number) => string): string =>
    small ? withinTokens(text, size * SHARE_FOR_EXCERPT, cut) : cut(text, EXCERPT_LENGTH);
  const start = excerptBy((whole, length) => whole.slice(0, length).replace(/\n[^\n]*$/, ""));
  const end = excerptBy((whole, length) =>
    whole.slice(Math.max(0, whole.length - length)).replace(/^[^\n]*\n(?=.)/, ""),
  );
  const excerpt = `${shown(start)}\n[...]\n${shown(end)}`.toWellFormed();
  return `${request}\n\n${note}The piped input is too large to show (${input.length} bytes, ${lines} lines). It is saved in ${await save(input)}: search or read that file. Its start and end:\n<stdin>\n${excerpt}\n</stdin>`;
}

/** Describes the encoding. Decoding hides it from the model, and it may be the very thing that the user asks about. */
function describeEncoding(input: Buffer): string {
  if (decoderFor(input).encoding !== "utf-8") return "the encoding UTF-16, with a byte order mark (BOM)";
  const facts = [
    hasBom(input) && "a UTF-8 byte order mark (BOM) before line 1",
    !isUtf8(input) && "bytes that are not valid UTF-8, as in Latin-1 text, shown here as \uFFFD",
  ];
  return facts.filter(Boolean).join("; and ");
}

function describeReturns(returns: number, crlf: boolean): string {
  if (crlf) return "Windows newlines: a carriage return (\\r) before each \\n, not shown here";
  return `${returns} carriage ${returns === 1 ? "return" : "returns"} (\\r)`;
}

function count(text: string, part: string): number {
  let found = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) found++;
  return found;
}
