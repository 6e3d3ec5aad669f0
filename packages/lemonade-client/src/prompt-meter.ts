import type { ChatBody, Counts } from "./backends/backend.ts";

/** What a template may add to a prompt by itself, such as its instructions for tools. */
const TEMPLATE_TOKENS = 256;

/** Remembers the backend's count of the last prompt, so as to tell when the next one may be, or was, cut. */
export class PromptMeter {
  /** The window, if a reply has told it. */
  window: number | undefined;
  #last: { text: string; tokens: number } | undefined;

  /** Whether the prompt is sure to fit. No token is shorter than a byte. */
  surelyFits(body: ChatBody, window: number): boolean {
    const text = promptText(body);
    const last = this.#continued(text);
    return (last?.tokens ?? TEMPLATE_TOKENS) + Buffer.byteLength(text.slice(last?.text.length)) < window;
  }

  /**
   * Whether the count shows that the backend truncated the prompt: it fills the window, or fell although the prompt
   * grew.
   */
  wasCut(body: ChatBody, tokens: number, window: number): boolean {
    if (tokens >= window) return true;
    const last = this.#continued(promptText(body));
    // Far from the window, a lower count only means that the template has dropped old thoughts.
    return last !== undefined && tokens < last.tokens && !this.surelyFits(body, window);
  }

  record(body: ChatBody, { usage, window }: Counts): void {
    this.window = window ?? this.window;
    this.#last = { text: promptText(body), tokens: usage.promptTokens };
  }

  /** The last prompt, if this one begins with it. */
  #continued(text: string): { text: string; tokens: number } | undefined {
    return this.#last && text.startsWith(this.#last.text) ? this.#last : undefined;
  }
}

function promptText({ tools = [], messages }: ChatBody): string {
  return [tools, ...messages].map((part) => JSON.stringify(part)).join("");
}
