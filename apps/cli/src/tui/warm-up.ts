import { type Conversation, describeError, ModelError } from "@gaia/core";
import { notice } from "./transcript/entries.ts";
import type { View } from "./view.ts";

/** How often to look again for a server that was not there. */
const RETRY_MS = 5000;

/** Loads the model and fills the server's prompt cache while the user types, and says so if there is no model. */
export class WarmUp {
  readonly #view: View;
  readonly #changed: () => void;
  #running: AbortController | undefined;
  #retry: NodeJS.Timeout | undefined;
  #warmedKey: readonly unknown[] = [];

  constructor(view: View, changed: () => void) {
    this.#view = view;
    this.#changed = changed;
  }

  /** Starts a warm-up, unless the conversation, model and settings are the same as at the last one. */
  ensure(conversation: Conversation): void {
    const cacheKey = [conversation, conversation.model, conversation.sampling];
    if (cacheKey.every((part, index) => part === this.#warmedKey[index])) return;
    this.#warmedKey = cacheKey;
    void this.#run(conversation, false);
  }

  stop(): void {
    clearTimeout(this.#retry);
    this.#running?.abort();
  }

  #retryLater(conversation: Conversation): void {
    this.#retry = setTimeout(() => void this.#run(conversation, true), RETRY_MS).unref();
  }

  async #run(conversation: Conversation, isRetry: boolean): Promise<void> {
    this.stop();
    const running = new AbortController();
    this.#running = running;
    const view = this.#view;
    const { status, transcript } = view;
    // If a command such as /run is running, the status line belongs to that command.
    if (!isRetry && !view.busy) status.waitFor("Getting the model ready", Date.now());
    try {
      await conversation.warmUp({
        signal: running.signal,
        onEvent: (event) => {
          if (
            running.signal.aborted ||
            (view.busy && event.type === "progress") ||
            (isRetry && event.type === "notice")
          )
            return;
          view.see(event, Date.now());
          this.#changed();
        },
      });
      if (!isRetry || running.signal.aborted) return;
      // A warm-up also returns without an error when a turn replaces it, so the server may still be down.
      if (view.busy) return this.#retryLater(conversation);
      status.failing = false;
      transcript.add(notice("The model is ready now.", "info"));
    } catch (error) {
      const code = error instanceof ModelError ? error.code : undefined;
      status.failing = true;
      if (code === "unreachable") this.#retryLater(conversation);
      if (isRetry && code === "unreachable") return;
      const willAsk = code === "download_declined" && process.stdin.isTTY;
      const offer = willAsk ? " Your first message will offer the download." : "";
      transcript.add(notice(describeError(error) + offer, "warning"));
      transcript.add(notice("Meanwhile /run, /lint and /env work without a model.", "info"));
    } finally {
      if (this.#running === running && !view.busy) status.wait = undefined;
      this.#changed();
    }
  }
}
