import { collectReply, type ModelEvent } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import { describe, expect, test } from "vitest";
import { ask, connect, failureOf, GEMMA, hello } from "./ask.ts";

describe("the context size", () => {
  test("is set by a load, so a long prompt fits on a server that ignores it in a chat", async () => {
    const { server, model } = await connect({ replies: ["Fits."], ignoresChatContextSize: true });
    const events: ModelEvent[] = [];
    const info = await model.prepare({ onEvent: (event) => events.push(event) });
    expect(info).toEqual({
      supports: { tools: true, prefill: true },
      contextSize: 16_384,
      backend: "llama-server",
      device: "GPU",
      engine: `Lemonade Server at http://127.0.0.1:${server.port}`,
    });
    expect(events).toMatchObject([{ type: "progress", phase: "load" }]);
    expect((await ask(model, { messages: [{ role: "user", content: "word ".repeat(5000) }] })).text).toBe("Fits.");
    expect(server.loads).toEqual([{ model: GEMMA, contextSize: 16_384 }]);
  });

  test.for([
    { loadedAt: 4096, maxContext: 32_768, window: 16_384, loads: 1 },
    { loadedAt: 16_384, maxContext: 32_768, window: 16_384, loads: 0 },
    { loadedAt: 65_536, maxContext: 32_768, window: 32_768, loads: 0 },
    { loadedAt: 8192, maxContext: 8192, window: 8192, loads: 0 },
    { loadedAt: undefined, maxContext: 8192, window: 8192, loads: 1 },
    { loadedAt: undefined, maxContext: 32_768, grants: 2048, window: 2048, loads: 1 },
  ])("is the real one, with no needless load: %o", async ({ window, loads, ...entry }) => {
    const { server, model } = await connect(
      { replies: ["a"], models: [{ id: GEMMA, ...entry }] },
      { contextSize: 16_384 },
    );
    const notices: string[] = [];
    for (let turn = 0; turn < 3; turn++) {
      const info = await model.prepare({ onEvent: (event) => event.type === "notice" && notices.push(event.message) });
      expect(info.contextSize).toBe(window);
    }
    await ask(model);
    expect(server.requests.filter(({ path }) => path.endsWith("/load"))).toHaveLength(loads);
    expect(server.chats[0]?.ctx_size).toBe(server.models[0]?.loadedAt);
    expect(notices).toEqual(window < 16_384 ? [expect.stringContaining(`${window} tokens`)] : []);
  });

  test("is restored, with progress, when the model is evicted in the middle of a turn", async () => {
    const { server, model } = await connect({ replies: ["Back."], ignoresChatContextSize: true });
    await model.prepare();
    server.models[0].loadedAt = undefined;
    const events: ModelEvent[] = [];
    await collectReply(model.stream(hello), (event) => events.push(event));
    expect(events[0]).toMatchObject({ type: "progress", phase: "load" });
    expect(server.loads.map((load) => load.contextSize)).toEqual([16_384, 16_384]);
  });

  test.for([0, -1, 1.5, Number.NaN])("cannot be %d", (contextSize) => {
    expect(() => new LemonadeModel({ contextSize })).toThrow("whole number");
  });
});

describe("a model that is not on disk", () => {
  const models = [{ id: GEMMA, downloaded: false, size: 5.97 }];
  const agree = async () => true;

  test("is fetched once the user agrees, with one rising count over all its files", async () => {
    const { server, model } = await connect({ models });
    const asked: unknown[] = [];
    const done: number[] = [];
    await model.prepare({
      confirmDownload: async (download) => asked.push(download) > 0,
      onEvent: (event) => event.type === "progress" && event.phase === "download" && done.push(event.done),
    });
    expect(asked).toEqual([{ model: GEMMA, sizeBytes: 5.97e9 }]);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(done.at(-1)).toBe(5.97e9);
    expect(server.loads).toHaveLength(1);
  });

  test("has its size shown before the download starts", async () => {
    const { server, model } = await connect({ models, freeBytes: 40e9 });
    const seen: unknown[] = [];
    const pulls = () => server.requests.filter(({ path }) => path.endsWith("/pull")).length;
    await model.prepare({
      confirmDownload: agree,
      onEvent: (event) => event.type === "notice" && seen.push(event.message, pulls()),
    });
    expect(seen).toEqual([`${GEMMA} is a download of 5.97 GB; the server's disk has 40.00 GB free.`, 0]);
  });

  test.for([
    { entry: {}, freeBytes: 2e9, words: /needs 5\.97 GB.*2\.00 GB free/, asks: 0 },
    { entry: {}, freeBytes: 0, words: /needs 5\.97 GB.*0\.0 MB free/, asks: 0 },
    { entry: { size: 9e6 }, freeBytes: null, words: /needs 9000000\.00 GB.*\d .B free/, asks: 0 },
    { entry: { hidesSize: true, pullGate: new Promise(() => {}) }, freeBytes: 2e9, words: /needs 5\.97 GB/, asks: 1 },
  ])("is refused if it does not fit: $words", async ({ entry, freeBytes, words, asks }) => {
    const { server, model } = await connect({ models: [{ ...models[0], ...entry }], freeBytes });
    let asked = 0;
    expect((await failureOf(model.prepare({ confirmDownload: async () => ++asked > 0 }))).message).toMatch(words);
    await expect
      .poll(() => server.requests.filter(({ path, hungUp }) => path.endsWith("/pull") && !hungUp))
      .toEqual([]);
    expect([asked, server.downloads]).toEqual([asks, []]);
  });

  test("is never fetched otherwise", async () => {
    const { server, model } = await connect({ models });
    for (const attempt of [
      () => model.prepare(),
      () => model.prepare({ confirmDownload: async () => false }),
      () => ask(model),
    ]) {
      const error = await failureOf(attempt());
      expect(error.code).toBe("download_declined");
      expect(error.message).toMatch(/5\.97 GB.*lemonade pull Gemma/);
    }
    expect(server.downloads).toEqual([]);
  });

  test("is not fetched by a stream after it was deleted", async () => {
    const { server, model } = await connect();
    await model.prepare();
    Object.assign(server.models[0], { downloaded: false, loadedAt: undefined });
    expect((await failureOf(ask(model))).code).toBe("download_declined");
    expect(server.downloads).toEqual([]);
  });

  test.for([
    { script: { models, offline: true }, cause: "offline" },
    { script: { models: [{ ...models[0], pullError: "No space left" }] }, cause: "No space left" },
  ])("names why its download failed: $cause", async ({ script, cause }) => {
    const { server, model } = await connect(script);
    const error = await failureOf(model.prepare({ confirmDownload: agree }));
    expect(error).toMatchObject({ code: "load_failed", message: expect.stringContaining(cause) });
    expect(server.downloads).toEqual([]);
  });

  test("stops downloading when cancelled", async () => {
    const { server, model } = await connect({ models: [{ ...models[0], pullGate: new Promise(() => {}) }] });
    const controller = new AbortController();
    const preparing = model.prepare({
      signal: controller.signal,
      confirmDownload: agree,
      onEvent: (event) => event.type === "progress" && event.done && controller.abort("enough"),
    });
    await expect(preparing).rejects.toBe("enough");
    await expect.poll(() => server.requests.at(-1)).toMatchObject({ path: "/api/v1/pull", hungUp: true });
  });
});

describe("the model's name", () => {
  test("is matched whatever its case", async () => {
    const { model } = await connect({}, { model: GEMMA.toLowerCase() });
    await model.prepare();
    expect(model.id).toBe(GEMMA);
  });

  test("when unknown, is answered with the closest ones", async () => {
    const { model } = await connect({}, { model: "qwen3/../0.6b?" });
    const error = await failureOf(model.prepare());
    expect(error).toMatchObject({ code: "model_not_found", message: expect.stringContaining("one of Qwen3-0.6B") });
  });

  test("falls to the only chat model when the catalogue lacks the default", async () => {
    const { model } = await connect({ models: [{ id: "Mine" }, { id: "Vectors", labels: ["embeddings"] }] });
    await model.prepare();
    expect(model.id).toBe("Mine");
  });
});

test.for([
  { models: [{ id: GEMMA, loadError: "out of memory" }], cause: /out of memory.*smaller context/ },
  { models: [{ id: GEMMA }, { id: "Other", loadedAt: 4096, pinned: true }], cause: /pinned/ },
])("a failed load is tried once and explained: $cause", async ({ models, cause }) => {
  const { server, model } = await connect({ models }, { model: GEMMA });
  const error = await failureOf(model.prepare());
  expect(error).toMatchObject({ code: "load_failed", retryable: false, message: expect.stringMatching(cause) });
  expect(server.requests.filter(({ path }) => path.endsWith("/load"))).toHaveLength(1);
});

test("the list holds the whole catalogue, and loads nothing", async () => {
  const { server, model } = await connect();
  expect(await model.list()).toMatchObject([
    { id: GEMMA, downloaded: true, sizeBytes: 5.97e9 },
    { id: "Qwen3-0.6B-GGUF", downloaded: false, sizeBytes: 0.38e9 },
  ]);
  expect(server.loads).toEqual([]);
});
