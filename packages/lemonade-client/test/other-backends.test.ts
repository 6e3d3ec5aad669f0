import type { Message } from "@gaia/core";
import { describe, expect, test } from "vitest";
import { ask, connect, failureOf, noticesOf, tools } from "./ask.ts";

const user = (content: string): Message => ({ role: "user", content });
const words = (tokens: number) => "abc ".repeat(tokens);
const EMBEDDING = { id: "vectors", labels: ["embeddings"] };
const step = (id: string, result: string): Message[] => [
  {
    role: "assistant",
    content: "",
    reasoning: "Hm.",
    toolCalls: [{ id, name: "bash", arguments: '{"command":"ls"}' }],
  },
  { role: "tool", callId: id, name: "bash", content: result },
];

describe("LM Studio", () => {
  const lmStudio = (script = {}, entry = {}, options = {}) =>
    connect(
      { flavour: "lm-studio", contextSize: 4096, models: [EMBEDDING, { id: "qwen/qwen3-8b", ...entry }], ...script },
      options,
    );

  test("serves its one chat model at the size that it loads with, and says how to get more", async () => {
    const { server, model } = await lmStudio();
    expect(await noticesOf(model)).toEqual([expect.stringMatching(/4096 tokens.*context length of 16384/)]);
    expect(await model.prepare()).toMatchObject({ backend: "LM Studio", contextSize: 4096, supports: { tools: true } });
    expect([model.id, server.loads.length]).toEqual(["qwen/qwen3-8b", 1]);
    expect(await model.list()).toMatchObject([{ id: "qwen/qwen3-8b", sizeBytes: 1e9, loaded: true, tools: true }]);
  });

  test("loads at the size that was asked for", async () => {
    const { model } = await lmStudio({ contextSize: 32_768 }, {}, { contextSize: 9000 });
    expect((await model.prepare()).contextSize).toBe(9000);
  });

  test.for([
    ["Cannot truncate prompt with n_keep (5000) >= n_ctx (4000)", 4000, 5000],
    [
      "The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 5000>= n_ctx: 4000).",
      4000,
      5000,
    ],
    [
      "Trying to keep the first 5000 tokens when context the overflows. However, the model is loaded with context length of only 4000 tokens",
      4000,
      5000,
    ],
    ["The number of tokens to keep from the initial prompt is greater than the context length.", undefined, undefined],
  ] as const)("has the overflow %j recognised", async ([error, contextSize, promptTokens]) => {
    const { model } = await lmStudio({ replies: [{ httpError: { status: 400, body: { error } } }, { fails: error }] });
    for (const _ of ["status", "event"]) {
      expect(await failureOf(ask(model))).toMatchObject({ code: "context_overflow", contextSize, promptTokens });
    }
  });

  test("gives an overflow when its count shows that it dropped the middle of the conversation", async () => {
    const { server, model } = await lmStudio({ replies: () => "ok" }, { cutsMiddle: true });
    const messages: Message[] = [user("Go"), { role: "assistant", content: "Yes" }, user(words(3000))];
    await ask(model, { messages });
    messages.push({ role: "assistant", content: "ok" }, user(words(1500)));
    expect((await failureOf(ask(model, { messages }))).code).toBe("context_overflow");
    expect(server.chats.map(({ cut }) => cut)).toEqual([false, true]);
  });
});

describe("Ollama", () => {
  const ollama = (script = {}, entry = {}) =>
    connect({
      flavour: "ollama",
      contextSize: 4096,
      models: [{ id: "small:latest", ...entry }, EMBEDDING],
      replies: () => "ok",
      ...script,
    });

  test("gets earlier thoughts in the field that it reads, and has its own read", async () => {
    const { server, model } = await ollama({ replies: [{ reasoning: "So.", text: "ok" }] });
    expect((await ask(model, { messages: [user("Go"), ...step("1", "a")], tools })).reasoning).toBe("So.");
    expect(server.chats[0].messages[1]).toMatchObject({ reasoning: "Hm." });
  });

  test.for([
    [{}, {}, { temperature: 0.8, top_p: 0.9 }],
    [{ temperature: 0.6, top_p: 0.95 }, {}, { temperature: 0.6, top_p: 0.95 }],
    [{ temperature: 0.6, top_p: 0.95 }, { temperature: 0 }, { temperature: 0, top_p: 0.95 }],
  ])("with the model's sampling %j and the request's %j is sent %j", async ([sampling, request, sent]) => {
    const { server, model } = await ollama({}, { sampling });
    await ask(model, request);
    expect(server.chats[0]).toMatchObject(sent);
  });

  test("is never sent a conversation that it would drop messages from", async () => {
    const { server, model } = await ollama();
    const checks = () => server.requests.filter(({ path }) => path === "/api/chat").length;
    const messages = [user("Go"), ...step("1", words(500))];
    await ask(model, { messages, tools });
    expect(checks()).toBe(0);
    messages.push(...step("2", words(3000)));
    expect([(await ask(model, { messages, tools })).text, checks()]).toEqual(["ok", 1]);
    messages.push(...step("3", words(1000)));
    expect((await failureOf(ask(model, { messages, tools }))).code).toBe("context_overflow");
    expect(server.chats.map(({ cut }) => cut)).toEqual([false, false]);
  });

  test("has a reply that outgrew the window reported as cut", async () => {
    const { model } = await ollama({ contextSize: 512, replies: [words(600)] });
    expect((await ask(model)).finish).toBe("length");
  });

  test("has an error in mid-reply reported as one, and not blamed on the prompt", async () => {
    const { model } = await ollama({ replies: [{ text: "Half", fails: "runner stopped" }] });
    const error = await failureOf(ask(model));
    expect(error).toMatchObject({
      code: "server_error",
      retryable: true,
      message: expect.stringMatching(/^Ollama.*log/),
    });
  });

  test("has its loaded model used, and a cloud model only by name", async () => {
    const cloud = { id: "big:cloud", remoteHost: "https://cloud.invalid" };
    const loaded = await ollama({
      models: [{ id: "a:1b" }, { id: "b:8b", loadedAt: 4096, size: 5, parameters: 8e9 }, cloud, EMBEDDING],
    });
    expect(await loaded.model.prepare()).toMatchObject({ backend: "Ollama", device: "CPU", parameters: 8e9 });
    expect(await loaded.model.list()).toMatchObject([
      { id: "a:1b", loaded: false, tools: true },
      { id: "b:8b", loaded: true, device: "CPU", sizeBytes: 5e9 },
      { id: "big:cloud", remote: true },
    ]);
    // Ollama unloads a model after five idle minutes.
    Object.assign(loaded.server.models[1], { loadedAt: undefined });
    await loaded.model.prepare();
    expect(loaded.model.id).toBe("b:8b");
    expect((await failureOf((await ollama({ models: [cloud] })).model.prepare())).code).toBe("model_not_found");
  });
});

describe.for([
  ["on its own", { flavour: "vllm", contextSize: 4096, models: [{ id: "small" }] }],
  ["behind Lemonade", { models: [{ id: "small", recipe: "vllm", savedSize: 4096 }] }],
] as const)("vLLM %s", ([, script]) => {
  test("answers a prompt that fits though its cap would not, and refuses one that does not", async () => {
    const { model } = await connect({ ...script, replies: ["Fits."] });
    expect((await ask(model, { messages: [user(words(3000))], maxTokens: 2000 })).text).toBe("Fits.");
    const error = await failureOf(ask(model, { messages: [user(words(5000))] }));
    expect(error).toMatchObject({ code: "context_overflow", contextSize: 4096, promptTokens: 5002 });
  });

  test("continues a prefill", async () => {
    const { model } = await connect({ ...script, replies: ["ls\n"] });
    expect((await ask(model, { prefill: "```bash\n", maxTokens: 9 })).text).toBe("```bash\nls\n");
  });
});

test("llama-server tells the sampling that it was started with, and not its defaults", async () => {
  const { model } = await connect({
    flavour: "llama-server",
    models: [{ id: "m", sampling: { temperature: 0.3, min_p: 0 } }],
  });
  expect((await model.prepare()).sampling).toEqual({ temperature: 0.3, minP: 0 });
});

test("an unknown server has its embedding model passed over, and its window marked as assumed", async () => {
  const { model } = await connect({ flavour: "openai", models: [{ id: "text-embedding-small" }, { id: "chatty" }] });
  expect([await model.prepare(), model.id]).toMatchObject([{ contextAssumed: true }, "chatty"]);
});
