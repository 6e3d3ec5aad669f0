import { getEventListeners } from "node:events";
import { collectReply, type Message, type ModelEvent } from "@gaia/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, connect, failureOf, GEMMA, hello, tools } from "./ask.ts";

const ls = { name: "bash", arguments: '{"command":"ls -l \\"a b\\""}' };
const pwd = { name: "bash", arguments: '{"command":"pwd"}' };

describe("a reply", () => {
  test("comes as progress, reasoning, text, calls and a finish with usage", async () => {
    const { server, model } = await connect({ replies: [{ reasoning: "I see.", text: "Voilà 表", calls: [ls, pwd] }] });
    await model.prepare();
    const events: ModelEvent[] = [];
    const reply = await collectReply(model.stream({ ...hello, tools }), (event) => events.push(event));
    expect(reply).toMatchObject({ reasoning: "I see.", text: "Voilà 表", calls: [ls, pwd], finish: "stop" });
    expect(reply.usage).toMatchObject({ promptTokens: server.chats[0].promptTokens, tokensPerSecond: 50 });
    const kinds = [...new Set(events.map((event) => event.type))];
    expect(kinds).toEqual(["progress", "reasoning", "text", "call_delta", "call", "finish"]);
  });

  test("counts the cached part of the prompt", async () => {
    const { model } = await connect({ replies: ["a", "b"] });
    const first = await ask(model);
    const messages: Message[] = [...hello.messages, { role: "assistant", content: "a" }, ...hello.messages];
    expect((await ask(model, { messages })).usage?.cachedTokens).toBe(first.usage?.promptTokens);
  });

  test("from an NPU keeps its calls apart, though they follow the finish with one index and id", async () => {
    const { model } = await connect({
      models: [{ id: GEMMA, recipe: "ryzenai-llm" }],
      replies: [{ calls: [ls, pwd] }],
    });
    expect(await ask(model, { tools })).toMatchObject({ calls: [ls, pwd], usage: { tokensPerSecond: 20 } });
  });

  test.for(['{"command":"rm -r bu', ""])("cut by the limit leaves the arguments %j unrepaired", async (text) => {
    const calls = [{ name: "bash", arguments: text }];
    const { model } = await connect({ replies: [{ calls, finish: "length" }] });
    expect(await ask(model, { tools })).toMatchObject({ calls, finish: "length" });
  });

  test("may take minutes to begin, and is asked for only once", async () => {
    let open = () => {};
    const gate = new Promise<void>((resolve) => (open = resolve));
    const { server, model } = await connect({
      replies: async () => {
        vi.advanceTimersByTime(299_000);
        open();
        return { gate, text: "At last." };
      },
    });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    expect((await ask(model)).text).toBe("At last.");
    expect(server.chats).toHaveLength(1);
  });
});

describe("the server stops working on a reply", () => {
  test.for([
    { when: "before the headers", replies: () => new Promise<string>(() => {}) },
    { when: "in silence", replies: [{ gate: new Promise(() => {}) }] },
    { when: "in full flow", replies: [{ repeat: { text: "again " } }] },
  ])("that is aborted $when", async ({ replies }) => {
    const { server, model } = await connect({ replies });
    const controller = new AbortController();
    const reply = collectReply(model.stream(hello, controller.signal));
    await expect.poll(() => server.chats).toHaveLength(1);
    controller.abort("enough");
    await expect(reply).rejects.toBe("enough");
    await expect.poll(() => server.chats[0].hungUp).toBe(true);
  });

  test("that its reader leaves", async () => {
    const { server, model } = await connect({ replies: [{ text: "One", finish: "never" }] });
    for await (const event of model.stream(hello)) if (event.type === "text") break;
    await expect.poll(() => server.chats[0].hungUp).toBe(true);
  });
});

test("finished replies leave no listener on a long-lived signal", async () => {
  const { server, model } = await connect({ replies: () => "ok" });
  const { signal } = new AbortController();
  for (let turn = 0; turn < 3; turn++) await collectReply(model.stream(hello, signal));
  await expect.poll(() => getEventListeners(signal, "abort")).toEqual([]);
  expect(server.chats.map((chat) => chat.hungUp)).toEqual([false, false, false]);
});

describe("a request", () => {
  const call = (id: string, text = "{}") => ({ id, name: "bash", arguments: text });
  const result = (callId: string): Message => ({ role: "tool", callId, name: "bash", content: callId });

  test("always streams with a cap, and switches thinking without touching the messages", async () => {
    const { server, model } = await connect({ replies: ["a", "b"] });
    await ask(model, { tools: [], requireTool: true });
    await ask(model, { tools, requireTool: true, thinking: false, temperature: 0, topK: 5, maxTokens: 9 });
    const always = { model: GEMMA, ...hello, stream: true, stream_options: { include_usage: true }, ctx_size: 16_384 };
    const bodies = server.requests.filter(({ path }) => path.endsWith("completions")).map(({ body }) => body);
    expect(bodies[0]).toEqual({ ...always, max_tokens: 4096, return_progress: true });
    expect(bodies[1]).toMatchObject({ ...always, tool_choice: "required", temperature: 0, top_k: 5, max_tokens: 9 });
    expect(bodies[1]).toHaveProperty("chat_template_kwargs", { enable_thinking: false });
  });

  test("carries nothing that the server would choke on", async () => {
    const { server, model } = await connect({ replies: ["ok"] });
    const toolCalls = [call("1", '{"command":"ls'), call("2", '{"command":"\\ud83d"}')];
    await ask(model, {
      messages: [
        { role: "system", content: "One." },
        { role: "system", content: "Two." },
        { role: "user", content: "half \ud83d" },
        { role: "assistant", content: "", reasoning: "Hm.", toolCalls },
        result("1"),
        result("2"),
        { role: "system", content: "Late." },
        { role: "assistant", content: "A" },
        { role: "assistant", content: "B" },
      ],
    });
    const { messages } = server.chats[0];
    expect(messages.map(({ role }) => role).join(" ")).toBe(
      "system user assistant tool tool assistant user assistant user",
    );
    expect(messages.slice(0, 2).map(({ content }) => content)).toEqual(["One.\n\nTwo.", "half \ufffd"]);
    expect(messages[2].reasoning_content).toBe("Hm.");
    expect(messages[2].tool_calls?.map((each) => each.function.arguments)).toEqual(["{}", '{"command":"\ufffd"}']);
  });

  test("gives Llama 3 one call per message", async () => {
    const id = "Llama-3.2-3B-Instruct-GGUF";
    const { server, model } = await connect({ replies: ["ok"], models: [{ id }] }, { model: id });
    const both: Message = { role: "assistant", content: "Both.", toolCalls: [call("1"), call("2")] };
    await ask(model, { messages: [...hello.messages, both, result("1"), result("2")] });
    expect(server.chats[0].messages.map(({ content }) => content)).toEqual(["Hello", "Both.", "1", "", "2"]);
  });

  test("sends images as parts", async () => {
    const { server, model } = await connect({ replies: ["ok"] });
    await ask(model, { messages: [{ role: "user", content: "See", images: ["data:image/png;base64,AA=="] }] });
    expect(server.chats[0].messages[0].content).toEqual([
      { type: "text", text: "See" },
      { type: "image_url", image_url: { url: "data:image/png;base64,AA==" } },
    ]);
  });
});

describe("a model without the tool-calling label", () => {
  const unlabelled = (ignoresTools: boolean) =>
    connect({ replies: () => "ok", models: [{ id: GEMMA, labels: ["chat"], ignoresTools }] });

  test("keeps its tools if its template shows them, which is measured once", async () => {
    const { server, model } = await unlabelled(false);
    await ask(model, { tools });
    await ask(model, { tools });
    expect(server.chats.map((chat) => chat.max_tokens)).toEqual([1, 1, 1, 1, 4096, 4096]);
  });

  test.for([
    [{}, { tools: true, callsInHistory: true }],
    [{ dropsCalls: true }, { tools: true, callsInHistory: false }],
    [{ ignoresTools: true }, { tools: false }],
  ] as const)("with the template %j is known after prepare", async ([template, supports]) => {
    const { model } = await connect({ replies: () => "ok", models: [{ id: GEMMA, labels: ["chat"], ...template }] });
    expect((await model.prepare()).supports).toEqual({ ...supports, prefill: true });
  });

  test("refuses tools that it would never see", async () => {
    const { model } = await unlabelled(true);
    expect((await failureOf(ask(model, { tools }))).code).toBe("tools_unsupported");
    expect((await ask(model)).text).toBe("ok");
  });
});
