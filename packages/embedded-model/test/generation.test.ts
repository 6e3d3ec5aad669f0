import type { ChatRequest } from "@gaia/core";
import { expect, it, onTestFinished } from "vitest";
import { generate } from "../src/engine/generate.ts";
import { loadEngine } from "../src/engine/load.ts";
import { ask, scripted, scriptedFile, user } from "./scripted.ts";

/** Letters that the template does not end a prompt with. Each is one token, in the prompt as in the reply. */
const LETTERS = "BCDFGHJKLM";

/** An engine whose model writes the letters over and over, with its sequence in view. */
async function reciting() {
  const path = scriptedFile([...LETTERS], { endless: true });
  const engine = await loadEngine(path, { contextSize: 1024, threads: 1 }, new AbortController().signal);
  onTestFinished(() => engine.dispose());
  const { sequence } = engine.cache;
  const write = async (request: Partial<ChatRequest>, abortAt?: string) => {
    const stop = new AbortController();
    let text = "";
    await generate(engine, { messages: [user(LETTERS)], temperature: 0, ...request }, stop.signal, (event) => {
      if (event.type === "text") text += event.text;
      if (text === abortAt) stop.abort(new Error("enough"));
    });
    return { text };
  };
  return { write, held: () => engine.model.detokenize(sequence.contextTokens) };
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
