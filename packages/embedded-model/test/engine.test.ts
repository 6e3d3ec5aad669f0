import { execFile } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { collectReply, type Message } from "@gaia/core";
import { cleanEnvironment, tempFolder } from "@gaia/test-kit";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { EmbeddedModel } from "../src/index.ts";
import { ask, openModel, scripted, scriptedFile, user } from "./scripted.ts";

/** What the template puts around one user message, in tokens. */
const FRAME = 19;

describe("the window", () => {
  it("reuses the start that two prompts share, and counts it truly", async () => {
    const model = scripted(["ok"]);
    const first = user("a".repeat(300));
    const cold = await ask(model, { messages: [first] });
    expect(cold.usage).toMatchObject({ promptTokens: 300 + FRAME, cachedTokens: 0, completionTokens: 1 });
    expect(cold.events).toContainEqual(expect.objectContaining({ phase: "prompt", done: 0, total: 300 + FRAME }));

    const next = await ask(model, { messages: [first, { role: "assistant", content: "ok" }, user("more")] });
    expect(next.usage?.cachedTokens).toBe(300 + FRAME);
    const edited = await ask(model, { messages: [user(`${"a".repeat(100)}b`)] });
    expect(edited).toMatchObject({ text: "ok", usage: { cachedTokens: "#user\n".length + 100 } });
    const again = await ask(model, { messages: [user(`${"a".repeat(100)}b`)] });
    expect(again).toMatchObject({ text: "ok", usage: { cachedTokens: 101 + FRAME - 1 } });
  });

  it("takes a recurrent model back to the last prompt that the new one begins with", async () => {
    const model = scripted(["ok"], { recurrent: true });
    const cached = async (...messages: Message[]) => (await ask(model, { messages })).usage?.cachedTokens;
    const first = user("a".repeat(300));
    const longer = [first, { role: "assistant", content: "other" } as const, user("b".repeat(300))];
    expect(await cached(first)).toBe(0);
    expect(await cached(...longer)).toBeGreaterThan(300);
    expect(await cached(...longer)).toBeGreaterThan(600);
    expect(await cached(first)).toBeGreaterThan(300);
    expect(await cached(user("a".repeat(200)))).toBe(0);
  });

  it("refuses a prompt that does not fit, and ends a reply where the window ends", async () => {
    const model = scripted(["on "], { endless: true, contextSize: 256 });
    const ofLength = (tokens: number) => ({ messages: [user("a".repeat(tokens - FRAME))] });
    const overflow = { code: "context_overflow", contextSize: 256, promptTokens: 256 };
    await expect(ask(model, ofLength(256))).rejects.toMatchObject(overflow);
    expect(await ask(model, ofLength(255))).toMatchObject({ text: "on ", finish: "length" });
    expect(await ask(model, ofLength(200))).toMatchObject({ finish: "length", usage: { completionTokens: 56 } });
    // Had old tokens been dropped to make room, the prompt would no longer be in the cache.
    expect((await ask(model, ofLength(200))).usage?.cachedTokens).toBe(199);
  });

  it("is no larger than the model was trained for, and says so once", async () => {
    const model = scripted(["ok"], { metadata: { "llama.context_length": 512 }, contextSize: 4096 });
    const messages: string[] = [];
    const onEvent = ({ message }: { message: string }) => messages.push(message);
    expect(await model.prepare({ onEvent })).toMatchObject({
      contextSize: 512,
      engine: expect.stringContaining("llama.cpp"),
    });
    await model.prepare({ onEvent });
    expect(messages).toEqual([expect.stringContaining("Loading"), expect.stringMatching(/512 .*4096.*trained/)]);
  });
});

it("tells its name, its size and what its template keeps", async () => {
  const info = await scripted(["ok"]).prepare();
  expect(info).toMatchObject({ name: "Scripted", supports: { tools: true, callsInHistory: true, prefill: true } });
  // Two tables of 264 tokens, seven square matrices and three norms, all 64 wide.
  expect(info.parameters).toBe((2 * 264 + 7 * 64 + 3) * 64);
  const template = "{{ tools | tojson if tools }}{% for m in messages %}{{ m.content }}{% endfor %}";
  expect((await scripted(["ok"], { template }).prepare()).supports).toMatchObject({
    tools: true,
    callsInHistory: false,
  });
});

describe("sharing the engine", () => {
  it("stops reading a prompt on abort, and keeps what it has read", async () => {
    const model = scripted(["ok"], { contextSize: 8192 });
    const messages = [user("a".repeat(8000))];
    const stop = new AbortController();
    const reply = collectReply(model.stream({ messages }, stop.signal), (event) => {
      if (event.type === "progress" && event.done) stop.abort(new Error("enough"));
    });
    await expect(reply).rejects.toThrow("enough");
    const { usage } = await ask(model, { messages });
    expect(usage?.cachedTokens).toBeGreaterThan(0);
    expect(usage?.cachedTokens).toBeLessThan(2000);
  });

  it("queues replies, and none that is aborted, left or never read holds up the next", async () => {
    const model = scripted(["on "], { endless: true });
    const request = { messages: [user("hi")] };
    const waiting = new AbortController();
    const replies = [ask(model, { maxTokens: 3 }), ask(model, { maxTokens: 2 })];
    const dropped = ask(model, {}, waiting.signal);
    waiting.abort(new Error("not wanted"));
    await expect(dropped).rejects.toThrow("not wanted");
    expect((await Promise.all(replies)).map(({ text }) => text)).toEqual(["on on on ", "on on "]);

    for await (const event of model.stream(request)) if (event.type === "text") break;
    await model
      .stream({ ...request, maxTokens: 5 })
      [Symbol.asyncIterator]()
      .next();
    expect((await ask(model, { maxTokens: 1 })).text).toBe("on ");
  });

  it("ends a reply under way on close, and loads again when asked", async () => {
    const model = scripted(["on "], { endless: true });
    const closings: Promise<void>[] = [];
    const reply = collectReply(model.stream({ messages: [user("hi")] }), (event) => {
      if (event.type === "text") closings.push(model.close(), model.close());
    });
    await expect(reply).rejects.toThrow("was closed");
    await Promise.all(closings);
    expect(await ask(model, { maxTokens: 1 })).toMatchObject({ text: "on ", usage: { cachedTokens: 0 } });
  });
});

describe("a model that cannot be loaded", () => {
  it.for([
    ["absent.gguf", "model_not_found", "no such file"],
    ["folder.gguf", "model_not_found", "not a regular file"],
    ["page.gguf", "load_failed", "not a GGUF model"],
    ["empty.gguf", "load_failed", "not a GGUF model"],
    ["pointer.gguf", "load_failed", "git lfs pull"],
  ] as const)("%s is named with its cause", async ([name, code, cause]) => {
    const pointer = "version https://git-lfs.github.com/spec/v1\n";
    const folder = tempFolder({
      "folder.gguf/x": "",
      "page.gguf": "<html>",
      "empty.gguf": "",
      "pointer.gguf": pointer,
    });
    const failure = await openModel({ model: join(folder, name) })
      .prepare()
      .catch((error) => error);
    expect(failure).toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(failure.message).toContain(name);
  });

  it.for([0.01, 0.9])("is refused when only %d of it is there", async (share) => {
    const path = scriptedFile(["ok"]);
    truncateSync(path, Math.floor(readFileSync(path).length * share));
    const failure = { code: "load_failed", message: expect.stringContaining(path) };
    await expect(openModel({ model: path }).prepare()).rejects.toMatchObject(failure);
  });

  it.for([0, -1, 1.5, Number.NaN])("has no window of %d tokens", (contextSize) => {
    expect(() => new EmbeddedModel({ contextSize })).toThrow("positive whole number");
  });
});

describe("in a program of its own", () => {
  const here = fileURLToPath(new URL(".", import.meta.url));

  async function run(contents: string, env: NodeJS.ProcessEnv, engine: string) {
    const outfile = join(tempFolder(), "program.mjs");
    const alias = { "node-llama-cpp": engine };
    const bundling = { bundle: true, format: "esm", platform: "node", conditions: ["@gaia/source"] } as const;
    await build({ stdin: { contents, resolveDir: here }, outfile, alias, external: [engine], ...bundling });
    return promisify(execFile)(process.execPath, [outfile], { env: cleanEnvironment(env) });
  }

  it("prints nothing, and lets the process end", async () => {
    const program = `
      import { EmbeddedModel } from "../src/index.ts";
      const model = new EmbeddedModel({ model: ${JSON.stringify(scriptedFile(["ok"]))} });
      for await (const event of model.stream({ messages: [{ role: "user", content: "hi" }] })) {
        if (event.type === "text") console.log(event.text);
      }`;
    const modules = join(here, "../node_modules");
    const output = await run(program, { NODE_PATH: modules }, join(modules, "node-llama-cpp/dist/index.js"));
    expect(output).toEqual({ stdout: "ok\n", stderr: "" });
  });

  it("names the missing package before it offers a download", async () => {
    const program = `
      import { EmbeddedModel, isEngineInstalled } from "../src/index.ts";
      const confirmDownload = async () => console.log("asked");
      await new EmbeddedModel().prepare({ confirmDownload }).catch((error) => console.log(isEngineInstalled(), error.message));`;
    const { stdout } = await run(program, { HF_ENDPOINT: "none" }, "node-llama-cpp");
    expect(stdout).toMatch(/^false .*npm install node-llama-cpp/);
  });
});
