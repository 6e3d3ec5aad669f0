import type { ChatRequest } from "@gaia/core";
import type { Token } from "node-llama-cpp";

/**
 * How many of a prompt's first tokens come from its shared messages and tools alone. A template may join or move
 * messages, so this compares the prompt with two others, in which the shared messages are followed by made-up words.
 */
export function countSharedTokens(
  request: ChatRequest,
  prompt: Token[],
  tokenize: (request: ChatRequest) => Token[],
): number {
  if (!request.sharedMessages || request.sharedMessages < 0) return 0;
  const shared = request.messages.slice(0, request.sharedMessages);
  try {
    const others = ["a", "1"].map((content) =>
      tokenize({ ...request, messages: [...shared, { role: "user", content }] }),
    );
    const difference = prompt.findIndex((token, index) => others.some((other) => other[index] !== token));
    return Math.max(0, difference);
  } catch {
    // The template may refuse the made-up conversation, though it took the real one.
    return 0;
  }
}
