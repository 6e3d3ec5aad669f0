import { collectReply, type Message, withCallRescue } from "@gaia/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ask, connect, failureOf, hello, noticesOf, tools } from "./ask.ts";

const user = (content: string): Message => ({ role: "user", content });
const behind =
  (recipe: string, id: string) =>
  (script = {}, entry = {}, options = {}) =>
    connect({ models: [{ id, recipe, labels: ["chat"], ...entry }], ...script }, { model: id, ...options });
const flm = behind("flm", "llama3.1-8b-FLM");
const ryzen = behind("ryzenai-llm", "Qwen3-8B-Hybrid");
const CALL = '<tool_call>\n{"name": "bash", "arguments": {"command": "ls"}}\n</tool_call>';

describe("FastFlowLM", () => {
  test.for([
    [["chat"], false],
    [["chat", "tool-calling"], true],
  ] as const)("with the labels %j, the model is told of its tools", async ([labels, native]) => {
    const { server, model } = await flm({ replies: [CALL] }, { labels });
    expect(await model.prepare()).toMatchObject({ backend: "FastFlowLM", device: "NPU", supports: { tools: native } });
    expect((await ask(withCallRescue(model), { tools, requireTool: true })).calls).toHaveLength(1);
    expect(server.chats.map((chat) => [chat.prompt.includes("Runs a command"), "tools" in chat])).toEqual([
      [true, native],
    ]);
    expect(server.chats[0]).not.toHaveProperty("tool_choice");
  });

  test("has the cached part of a prompt counted", async () => {
    const { server, model } = await flm({ replies: ["a", "b"] });
    const messages = [user("word ".repeat(2000))];
    await ask(model, { messages });
    const { usage } = await ask(model, { messages: [...messages, { role: "assistant", content: "a" }, user("More")] });
    const { promptTokens, cachedTokens } = server.chats[1];
    expect(cachedTokens).toBeGreaterThan(2000);
    expect(usage).toEqual({ promptTokens, cachedTokens, completionTokens: 1 });
  });

  test("has a reply that filled the window reported as cut", async () => {
    const { model } = await flm({ replies: ["word ".repeat(600), "word ".repeat(400)] }, {}, { contextSize: 512 });
    expect([(await ask(model)).finish, (await ask(model)).finish]).toEqual(["length", "stop"]);
  });

  test.for([true, false])("gets its own switch for thinking: %s", async (thinking) => {
    const { server, model } = await flm({ replies: ["ok"] });
    await ask(model, { thinking });
    expect(server.chats[0]).toMatchObject({ think: thinking, reasoning_effort: thinking ? "medium" : "none" });
  });

  test("is hung up on at a stop sequence, before the model invents a result", async () => {
    const replies = [{ text: `${CALL}\n<tool_response>\n`, repeat: { text: "invented " } }];
    const { server, model } = await flm({ replies });
    const reply = await ask(withCallRescue(model), { tools });
    expect(reply).toMatchObject({ calls: [{ name: "bash" }], finish: "stop" });
    expect(reply.text.trim()).toBe("");
    await expect.poll(() => server.chats[0].hungUp).toBe(true);
  });

  test("ends before the first stop sequence, however the text is split", async () => {
    let text: string[] = [];
    const { model } = await flm({ replies: () => ({ text }) });
    const pieces = fc.array(fc.stringMatching(/^[ab`\n]{1,3}$/), { maxLength: 10 });
    await fc.assert(
      fc.asyncProperty(pieces, async (given) => {
        text = given;
        expect((await ask(model, { stop: ["``\n", "aab", ""] })).text).toBe(given.join("").split(/``\n|aab/)[0]);
      }),
      { seed: 3, numRuns: 60 },
    );
  });

  test.for(["", "Half a"])("has its bare error read, after the text %j", async (text) => {
    const { model } = await flm({ replies: [{ text, fails: "qds_device::wait() unexpected command state" }] });
    expect(await failureOf(ask(model))).toMatchObject({
      code: "server_error",
      message: expect.stringContaining("unexpected command state"),
    });
  });

  test("on its own has its window and its template measured, and is never made to download", async () => {
    const script = { flavour: "fastflowlm", contextSize: 6000, replies: () => "ok" } as const;
    const models = [{ id: "llama3.2:3b", labels: [] }, { id: "qwen3:8b" }];
    const info = await (await connect({ ...script, models })).model.prepare();
    expect(info).toMatchObject({ backend: "FastFlowLM", contextSize: 6000, supports: { tools: false } });
    expect(info.contextAssumed).toBeUndefined();
    const other = await connect({ ...script, models }, { model: "qwen3:8b" });
    expect([(await failureOf(ask(other.model))).code, other.server.chats]).toEqual(["model_not_found", []]);
  });
});

describe("RyzenAI", () => {
  test.for([undefined, 3000])(
    "has the window of its prompt limit %s, and is not loaded again for more",
    async (promptLimit) => {
      const { server, model } = await ryzen(
        { apiKey: "k" },
        { promptLimit, loadedAt: 4096 },
        { contextSize: 16_384, apiKey: "k" },
      );
      expect(await noticesOf(model)).toEqual([expect.stringContaining(`${promptLimit ?? 2048} tokens here`)]);
      expect(await model.prepare()).toMatchObject({
        backend: "RyzenAI",
        device: "NPU and GPU",
        contextSize: promptLimit ?? 2048,
      });
      expect(server.loads).toEqual([]);
      const toBackend = server.requests.filter(({ path }) => path.startsWith("/backend"));
      expect(toBackend.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    },
  );

  test("is taken to have 2,048 tokens where its limit cannot be asked for", async () => {
    const { model } = await ryzen({ hidesBackend: true }, { promptLimit: 3000 });
    expect(await model.prepare()).toMatchObject({ contextSize: 2048, contextAssumed: true });
  });

  test.for([false, true])(
    "gives an overflow, not the reply to a cut prompt (counts after the cut: %s)",
    async (countsAfterCut) => {
      const { server, model } = await ryzen(
        { replies: [{ text: "Lost.", calls: [{ name: "bash" }] }] },
        { countsAfterCut },
      );
      const seen: string[] = [];
      const reply = collectReply(model.stream({ messages: [user("word ".repeat(2000))] }), ({ type }) =>
        seen.push(type),
      );
      expect(await failureOf(reply)).toMatchObject({ code: "context_overflow", contextSize: 2048 });
      expect([server.chats[0].cut, seen.includes("call")]).toEqual([true, false]);
    },
  );

  test("shows the model its own earlier calls", async () => {
    const { server, model } = await ryzen({ replies: ["ok"] });
    const toolCalls = [{ id: "1", name: "bash", arguments: '{"command":"ls -R"}' }];
    const result: Message = { role: "tool", callId: "1", name: "bash", content: "a.txt" };
    await ask(withCallRescue(model), {
      messages: [user("Go"), { role: "assistant", content: "", toolCalls }, result],
      tools,
    });
    expect(server.chats[0].prompt).toMatch(/Runs a command.*ls -R.*a\.txt/s);
  });

  test("has its unescaped tabs and its missing finish mended", async () => {
    const text = 'all:\n\tprintf "a\\tb"\t# \u2028 表';
    const { model } = await ryzen({ replies: [text] });
    expect(await ask(model)).toMatchObject({ text, finish: "stop" });
  });

  test("has a reply that met its cap reported as cut, and one with no usage as broken off", async () => {
    const { model } = await ryzen({ replies: ["word ".repeat(30), { text: "Half", finish: "cut" }] });
    expect((await ask(model, { maxTokens: 20 })).finish).toBe("length");
    expect((await failureOf(ask(model))).code).toBe("stream_cut");
  });

  test("switches Qwen 3's thinking by a word in the prompt, having no field for it", async () => {
    const { server, model } = await ryzen({ replies: () => "ok" });
    for (const thinking of [false, true, undefined]) await ask(model, { thinking });
    expect(server.chats.map(({ messages }) => messages[0].content)).toEqual([
      "Hello\n/no_think",
      "Hello\n/think",
      "Hello",
    ]);
    expect(hello.messages[0].content).toBe("Hello");
  });

  test("is recognised on its own", async () => {
    const { model } = await connect({
      flavour: "ryzenai",
      models: [{ id: "Phi-4-NPU", promptLimit: 2500 }],
      replies: ["Hi."],
    });
    expect(await model.prepare()).toMatchObject({ backend: "RyzenAI", device: "NPU", contextSize: 2500 });
    expect([(await ask(model)).text, model.id]).toEqual(["Hi.", "Phi-4-NPU"]);
  });
});
