import type { ChatRequest } from "@gaia/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { generate } from "../src/engine/generate.ts";
import { loadEngine } from "../src/engine/load.ts";
import { ask, FILE_READ, scripted, scriptedFile, user } from "./scripted.ts";

/** Letters that the template does not end a prompt with. Each is one token, in the prompt as in the reply. */
const LETTERS = "BCDFGHJKLM";

/** An engine whose model writes the letters over and over, with its sequence in view. */
async function reciting(contextSize = 1024) {
  const path = scriptedFile([...LETTERS], { endless: true });
  const engine = await loadEngine(path, { contextSize, threads: 1 }, new AbortController().signal);
  onTestFinished(() => engine.dispose());
  const { sequence } = engine.cache;
  const write = async (request: Partial<ChatRequest>, abortAt?: string) => {
    const stop = new AbortController();
    const guessedBefore = sequence.tokenPredictions.used;
    let text = "";
    await generate(engine, { messages: [user(LETTERS)], temperature: 0, ...request }, stop.signal, (event) => {
      if (event.type === "text") text += event.text;
      if (text === abortAt) stop.abort(new Error("enough"));
    });
    return { text, guessed: sequence.tokenPredictions.used - guessedBefore };
  };
  return { write, sequence, held: () => engine.model.detokenize(sequence.contextTokens) };
}

it("computes no token after a stop string or an abort", async () => {
  const { write, held } = await reciting();
  expect((await write({ stop: ["FG"] })).text).toBe("BCD");
  expect(held()).toMatch(/assistant\nBCDF$/);
  await expect(write({}, "BCD")).rejects.toThrow("enough");
  expect(held()).toMatch(/assistant\nBC$/);
});

it("reads only the last token again for another draw from the same prompt", async () => {
  const model = scripted([["heads ", "tails "]], { endless: true });
  const request = { messages: [user("a".repeat(200))], prefill: "```bash\n", temperature: 1, maxTokens: 20 };
  const first = await ask(model, { ...request, seed: 1 });
  const second = await ask(model, { ...request, seed: 2 });
  expect(second.text).not.toBe(first.text);
  expect(second.usage?.cachedTokens).toBe(Number(first.usage?.promptTokens) - 1);
});

describe("prompt lookup", () => {
  it("is used only for the requests that ask for it, and wrong guesses change nothing", async () => {
    const { write, sequence } = await reciting();
    const request = { messages: [user("BCDFGxyzHJKLM")], maxTokens: 23 };
    const plain = { text: `${LETTERS}${LETTERS}BCD`, guessed: 0 };
    expect(await write(request)).toEqual(plain);
    const looked = await write({ ...request, repeatsInput: true });
    expect(looked.text).toBe(plain.text);
    expect(looked.guessed).toBeGreaterThan(0);
    expect(sequence.tokenPredictions.refuted).toBeGreaterThan(0);
    expect(await write(request)).toEqual(plain);
  });

  it.for([{ tools: [FILE_READ] }, { presencePenalty: 0.1 }])("is not used with %o", async (more) => {
    const { write } = await reciting();
    expect(await write({ repeatsInput: true, maxTokens: 10, ...more })).toEqual({ text: LETTERS, guessed: 0 });
  });

  it("never pushes the prompt out of the window", async () => {
    const { write, held } = await reciting(256);
    for (let padding = 190; padding < 200; padding++) {
      const content = "a".repeat(padding) + LETTERS.repeat(2);
      await write({ messages: [user(content)], repeatsInput: true });
      expect(held()).toContain(`user\n${content}`);
    }
  });
});
