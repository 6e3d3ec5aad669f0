import { tryJson } from "@gaia/core";
import { MAX_BODY_CHARACTERS } from "./transport.ts";

const DONE = /data: ?\[DONE\]\s*$/;
const CONTROL = /[\x00-\x09\x0b\x0c\x0e-\x1f]/g;

/**
 * Turns what backends really send into an event stream that the SDK can read. RyzenAI leaves tabs unescaped in its
 * JSON. FastFlowLM's errors, and the whole reply of a server that ignores `stream`, come as bare JSON, which a reader
 * of events would skip.
 */
export async function* repairEvents(parts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  let rest = "";
  for await (const part of parts) {
    rest += part;
    if (rest.length > MAX_BODY_CHARACTERS) throw new RangeError("An event of the stream is too long.");
    // Bare JSON may span lines, and ends the stream.
    const bare = rest.search(/(?<=^|\n)\{/);
    const end = bare >= 0 ? bare : rest.lastIndexOf("\n") + 1;
    if (end > 0) yield Buffer.from(rest.slice(0, end).replace(/(?<=^|\n)data:[^\r\n]*/g, escaped));
    rest = rest.slice(end);
  }
  // Lemonade adds its closing event straight after the JSON.
  const last = rest.trimStart().startsWith("{") ? `\ndata: ${rest.replace(DONE, "").replace(/[\r\n]/g, " ")}` : rest;
  yield Buffer.from(`${last}\n\n`);
}

function escaped(line: string): string {
  if (line.search(CONTROL) < 0 || tryJson(line.slice("data:".length)) !== undefined) return line;
  return line.replace(CONTROL, (character) => JSON.stringify(character).slice(1, -1));
}
