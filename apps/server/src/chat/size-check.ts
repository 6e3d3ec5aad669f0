import { ApiError } from "../errors.ts";
import type { BodyCheck } from "../http/body.ts";
import { LIMITS } from "../limits.ts";

/** Inside a JSON string the quotes would be escaped, so text that merely looks like this does not match. */
const IMAGE_START = /"(?:image_)?url"\s{0,8}:\s{0,8}"data:image/g;
const LONGEST_START = 48;

/**
 * Refuses a chat as soon as its text is far beyond the model's window. Its length alone cannot tell, since an image
 * takes many bytes and few tokens. `windowSize` is only asked about a long chat, as it may have to load the model.
 */
export function textFitsWindow(windowSize: () => Promise<number>): BodyCheck {
  const counter = new TextCounter();
  let window: number | undefined;
  return async (chunk) => {
    const bytes = counter.add(chunk);
    if (bytes <= LIMITS.smallBodyBytes) return;
    window ??= await windowSize();
    const limit = Math.max(LIMITS.smallBodyBytes, window * LIMITS.chatBytesPerToken);
    if (bytes <= limit) return;
    const message = `The chat has over ${limit} bytes of text, far more than fits the model's window of ${window} tokens. Send less, or save it as a file for the model to search.`;
    throw new ApiError(400, "context_length_exceeded", message);
  };
}

/** Counts the bytes of a JSON text that are not image data, chunk by chunk. */
class TextCounter {
  #bytes = 0;
  #inImage = false;
  /** The end of the last chunk, in case `IMAGE_START` is split between two chunks. */
  #tail = "";

  add(chunk: Buffer): number {
    // Dropping NULs lets the pattern match in a UTF-16 body too.
    const text = this.#tail + chunk.toString("latin1").replaceAll("\0", "");
    this.#bytes -= this.#tail.length;
    this.#tail = "";
    for (let at = 0; ; this.#inImage = !this.#inImage) {
      if (this.#inImage) {
        at = text.indexOf('"', at);
        if (at < 0) return this.#bytes;
        continue;
      }
      const rest = text.slice(at);
      const [start] = rest.matchAll(IMAGE_START);
      const length = start ? start.index + start[0].length : rest.length;
      this.#bytes += length;
      at += length;
      if (start) continue;
      this.#tail = rest.slice(-LONGEST_START);
      return this.#bytes;
    }
  }
}
