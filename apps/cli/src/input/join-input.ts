import { isUtf8 } from "node:buffer";
import { decoderFor, decodeText, estimateTokens, hasBom, isSmallWindow, looksBinary, withinTokens } from "@gaia/core";

/** Input up to this size fits any window, so the model need not be loaded to decide. */
const ALWAYS_FITS_BYTES = 100;
const EXCERPT_LENGTH = 700;
/** Of a small window: for the query with its input, and for each end of an input that does not fit. */
const SHARE_FOR_QUERY = 1 / 8;
const SHARE_FOR_EXCERPT = 1 / 80;

interface JoinOptions {
  /** The model's window, in tokens. */
  window(): Promise<number>;
  /** Puts the input where the model can read it, and gives the path. */
  save(input: Buffer): Promise<string>;
}

/** The query with its input: whole if that takes about a third of the window at most, else as a file to look into. */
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
  // A request that is too long is for the agent to refuse; only the input to one can be looked into piece by piece.
  const fits = (): boolean =>
    !small || query === undefined || estimateTokens(query + note + text) <= size * SHARE_FOR_QUERY;
  if (input.length <= size && fits()) {
    if (query !== undefined) return text.trim() === "" ? query : `${query}\n\n${note}<stdin>\n${shown(text)}\n</stdin>`;
    // How a request of one line was saved is of no interest, unless part of it could not be decoded.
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

/** What decoding hides, which may be the very thing that the user asks about. */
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
