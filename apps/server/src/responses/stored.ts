import type { Message } from "@gaia/core";
import type { Chat } from "../chat/request.ts";
import { ApiError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** The histories of the latest responses, for `previous_response_id`. They are kept in memory only. */
export class StoredResponses {
  /** The oldest first. */
  readonly #histories = new Map<string, { messages: Message[]; size: number }>();
  #size = 0;

  add(id: string, { history, input, prefill = "" }: Chat, answer: string): void {
    const messages: Message[] = [
      ...history,
      { role: "user", ...input },
      { role: "assistant", content: prefill + answer },
    ];
    const size = JSON.stringify(messages).length;
    this.#histories.set(id, { messages, size });
    this.#size += size;
    for (const [oldest, stored] of this.#histories) {
      if (this.#size <= LIMITS.storedResponseBytes && this.#histories.size <= LIMITS.storedResponses) break;
      this.#histories.delete(oldest);
      this.#size -= stored.size;
    }
  }

  historyOf(id: string): Message[] {
    const found = this.#histories.get(id);
    if (found) return found.messages;
    const message = `There is no response ${JSON.stringify(id.slice(0, 100))}. Only the latest are kept, until the server stops. Send the whole history as input, or use X-Gaia-Session.`;
    throw new ApiError(400, "previous_response_not_found", message);
  }
}
