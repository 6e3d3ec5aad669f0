import { type MachineOptions, machine, type RecordedChat } from "@gaia/test-kit";
import { expect, onTestFinished } from "vitest";

const PIECE = / ?[A-Z]?[a-z]{1,4}| ?[!-/:-@[-`{-~]{1,2}| {2,4}|./gsu;

/** A tokenizer with a poor vocabulary: a token for each digit, capital and byte beyond ASCII, and for most of base64. */
function count(text: string): number {
  const dense = /[A-Za-z\d+/]{40,}/g;
  const inDense = (text.match(dense) ?? []).join("").length * 0.85;
  const pieces = text.replace(dense, "").match(PIECE) ?? [];
  return Math.ceil(pieces.reduce((sum, piece) => sum + (piece < "\x80" ? 1 : Buffer.byteLength(piece)), inDense));
}

/** All that a request says, its calls included. */
export function said({ messages }: RecordedChat): string {
  const calls = (message) => (message.tool_calls ?? []).map((call) => `\n${JSON.stringify(call.function)}`).join("");
  return messages.map((message) => `${message.content ?? ""}${calls(message)}`).join("\n");
}

export function tokensOf(chat: RecordedChat): number {
  return count(said(chat)) + 5 * chat.messages.length + (chat.tools ? 60 + count(JSON.stringify(chat.tools)) : 0);
}

/**
 * A machine whose server has a small window and is of no help: its counts are far too low for dense text, and it takes
 * any request. The test fails if one would have been cut, or left its reply less than it asked for.
 */
export async function smallWindow(acting: "native" | "guided", { contextSize = 2048, env, ...rest }: MachineOptions) {
  const started = await machine({
    flavour: "llama-server",
    models: [{ id: "Some-8B" }],
    bytesPerToken: 1000,
    contextSize,
    env: { GAIA_ACTING: acting, ...env },
    ...rest,
  });
  onTestFinished(() => {
    for (const chat of started.lemonade.chats) {
      expect(tokensOf(chat), said(chat)).toBeLessThanOrEqual(contextSize * 0.75);
      expect(tokensOf(chat) + Number(chat.max_tokens), said(chat)).toBeLessThanOrEqual(contextSize);
    }
  });
  return started;
}
