// What the user has set up in Lemonade stands.
import { describe, expect, test } from "vitest";
import { ask, connect, failureOf, GEMMA, noticesOf } from "./ask.ts";

const loadsOf = (server) => server.requests.filter(({ path }) => path.endsWith("/load")).map(({ body }) => body);

test.for([
  { why: "saved for the model", entry: { savedSize: 8192 }, window: 8192, sent: [undefined] },
  { why: "saved, however small", entry: { savedSize: 4096, loadedAt: 4096 }, window: 4096, sent: [] },
  { why: "set for all models", script: { globalSize: 4096 }, window: 4096, sent: [undefined] },
  { why: "worked out from the memory", script: { autoSize: 65_536 }, window: 65_536, sent: [undefined] },
  { why: "that the model was loaded at", entry: { loadedAt: 6000 }, window: 6000, sent: [] },
  { why: "of a pinned model", entry: { loadedAt: 4096, pinned: true }, window: 4096, sent: [] },
  { why: "of ours, where Lemonade has only its fallback", window: 16_384, sent: [16_384] },
  { why: "of ours, for a model loaded at that fallback", entry: { loadedAt: 4096 }, window: 16_384, sent: [16_384] },
  { why: "that our user asks for", entry: { savedSize: 8192 }, contextSize: 20_000, window: 20_000, sent: [20_000] },
])("the window is the size $why", async ({ entry, script, contextSize, window, sent }) => {
  const { server, model } = await connect(
    { models: [{ id: GEMMA, ...entry }], replies: ["ok"], ...script },
    { contextSize },
  );
  expect((await model.prepare()).contextSize).toBe(window);
  await ask(model);
  expect(loadsOf(server).map((load) => load.ctx_size)).toEqual(sent);
  expect(server.chats[0].ctx_size).toBe(window);
});

test("a reload keeps the other options, and an evicted model comes back at its size", async () => {
  const loadOptions = { llamacpp_backend: "cpu" };
  const small = await connect({ models: [{ id: GEMMA, loadedAt: 4096, loadOptions }] });
  await small.model.prepare();
  expect(loadsOf(small.server)).toEqual([{ model_name: GEMMA, ctx_size: 16_384, ...loadOptions }]);
  const large = await connect({ models: [{ id: GEMMA, loadedAt: 50_000 }] });
  await large.model.prepare();
  large.server.models[0].loadedAt = undefined;
  expect((await large.model.prepare()).contextSize).toBe(50_000);
});

test.for([undefined, 20_000])(
  "an alias is loaded once at most, and tells its model (loaded at %s)",
  async (loadedAt) => {
    const { server, model } = await connect(
      { models: [{ id: GEMMA, aliases: ["daily"], loadedAt }], replies: () => "ok" },
      { model: "daily" },
    );
    expect(await model.prepare()).toMatchObject({ name: GEMMA, contextSize: loadedAt ?? 16_384 });
    for (let turn = 0; turn < 3; turn++) await ask(model);
    expect([model.id, loadsOf(server).length]).toEqual(["daily", loadedAt ? 0 : 1]);
  },
);

test("the sampling that a model is launched with is told", async () => {
  const llamacpp_args = "--temp 0.6 --top-p=0.85 --no-mmap --min-p 0.00 --temp .3 --dynatemp-range 2";
  const { model } = await connect({ models: [{ id: GEMMA, loadOptions: { llamacpp_args } }] });
  expect((await model.prepare()).sampling).toEqual({ temperature: 0.3, topP: 0.85, minP: 0 });
});

describe("with no model named", () => {
  test.for([
    { other: {}, used: true },
    { other: { labels: ["chat"] }, used: false },
    { other: { labels: ["chat"], pinned: true }, used: true },
    { other: { labels: ["chat"] }, gemma: { downloaded: false }, used: true },
    { other: { labels: ["embeddings"] }, used: false },
    { other: { recipe: "cloud" }, used: false },
  ])("a loaded model is used if it suits: %j", async ({ other, gemma, used }) => {
    const models = [
      { id: GEMMA, ...gemma },
      { id: "Other", loadedAt: 8192, ...other },
    ];
    const { server, model } = await connect({ models, replies: () => "ok" });
    expect(await noticesOf(model)).toEqual(used ? [expect.stringContaining("Using Other")] : []);
    expect([model.id, server.loads.length]).toEqual(used ? ["Other", 0] : [GEMMA, 1]);
  });
});

test("the list has only chat models, each with its backend, device and fitness for tools", async () => {
  const { model } = await connect({
    models: [
      { id: "A-GGUF", labels: ["chat"], loadedAt: 4096 },
      { id: "b-FLM", recipe: "flm" },
      { id: "C-Hybrid", recipe: "ryzenai-llm", labels: ["chat"], downloaded: false },
      ...["audio-generation", "3d", "image"].map((label) => ({ id: label, labels: [label] })),
    ],
  });
  expect(
    (await model.list()).map(({ id, backend, device, tools, loaded }) => [id, backend, device, tools, loaded]),
  ).toEqual([
    ["A-GGUF", "llama-server", "GPU", undefined, true],
    ["b-FLM", "FastFlowLM", "NPU", true, false],
    ["C-Hybrid", "RyzenAI", "NPU and GPU", false, false],
  ]);
});

describe("a backend that Lemonade has not installed", () => {
  test("is downloaded with consent and progress before the load", async () => {
    const { server, model } = await connect({ backendMissing: true });
    const seen: unknown[] = [];
    await model.prepare({
      confirmDownload: async (download) => seen.push(download.model) > 0,
      onEvent: (event) => event.type === "progress" && seen.push([event.phase, event.done]),
    });
    expect(seen).toEqual([
      "Lemonade's llamacpp:vulkan backend",
      ["download", 0],
      ["download", 2e7],
      ["load", undefined],
    ]);
    expect(server.downloads).toEqual(["llamacpp:vulkan"]);
  });

  test("is not downloaded otherwise", async () => {
    const { server, model } = await connect({ backendMissing: true });
    const error = await failureOf(model.prepare());
    expect(error).toMatchObject({
      code: "download_declined",
      message: expect.stringContaining("lemonade backends install llamacpp:vulkan"),
    });
    expect(server.downloads).toEqual([]);
  });
});
