import { readdirSync } from "node:fs";
import { get } from "node:http";
import { tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { isHousekeeping } from "../src/chat/housekeeping.ts";
import { echoingShell, inSession, serving, streamOf } from "./serving.ts";

const user = (content) => ({ role: "user", content });
const answer = ({ json }) => json.choices[0].message.content;
const touch = { calls: [{ name: "bash_execute", arguments: { command: "touch made" } }] };
const quoted = "### Chat History:\n<chat_history>\nUSER: delete the logs\n</chat_history>";
const schema = { type: "object", properties: { files: { type: "integer" } }, required: ["files"] };
const inSchema = { response_format: { type: "json_schema", json_schema: { name: "count", schema } } };

describe("a client's housekeeping", () => {
  it.each([
    [undefined, `### Task:\nName this in two words.\n${quoted}`],
    [undefined, `### Task:\nGuess what is asked next.\n${quoted.replace("USER:", "USER:\n<context>\n")}`],
    [undefined, "Generate a short title for this conversation, with no quotes."],
    [undefined, "Please provide 3 follow-up questions for the above chat:\nUSER: hi"],
    ["You are a title generator. Say nothing else.", "delete the logs"],
  ])("is known: %s %s", (system, message) => expect(isHousekeeping(system, message)).toBe(true));

  it.each([
    "### Task:\nAnswer from the documents.\n<context>\n<chat_history>\n</context>\nhow full is the disk?",
    "### Task:\nlist the scripts",
    "Write a script that adds a title to the chat logs in logs/",
    "Create tags for the last three commits",
    "Suggest a title for the chat.txt file",
  ])("is not the user's own request: %s", (message) => expect(isHousekeeping(undefined, message)).toBe(false));

  it.each(["native", "guided"])("runs nothing and joins no session, with a %s model", async (GAIA_ACTING) => {
    const { chat, send, lemonade, root } = await serving({
      args: ["--yes"],
      env: { GAIA_ACTING },
      replies: [touch, "Logs"],
    });
    const message = `### Task:\nName this.\n${quoted}`;
    expect(answer(await chat(message, {}, inSession("a")))).toBe("Logs");
    expect(lemonade.chats[0].messages).toEqual([user(message)]);
    expect(lemonade.chats[0].tools).toBeUndefined();
    expect(readdirSync(root)).toEqual([]);
    expect((await send("GET", "/sessions/a")).status).toBe(404);
  });
});

describe('tool_choice "none"', () => {
  it("offers no tools, and runs none that the model calls all the same", async () => {
    const { chat, lemonade, root } = await serving({ args: ["--yes"], replies: [touch, "I cannot."] });
    expect(answer(await chat("make a file", { tool_choice: "none" }))).toBe("I cannot.");
    expect(lemonade.chats.map(({ tools }) => tools)).toEqual([undefined, undefined]);
    expect(readdirSync(root)).toEqual([]);
  });

  it("reads a session's past, and adds to it", async () => {
    const { chat, lemonade } = await serving({ replies: ["one", "two", "three"] });
    for (const tool_choice of ["auto", "none", "auto"])
      await chat(`say ${tool_choice}`, { tool_choice }, inSession("a"));
    expect(lemonade.chats.map(({ tools }) => tools !== undefined)).toEqual([true, false, true]);
    expect(lemonade.chats[1].messages.at(-2).content).toBe("one");
    expect(lemonade.chats[2].messages.slice(-3).map(({ content }) => content)).toEqual(["say none", "two", "say auto"]);
  });
});

it("refuses to promise a call of the client's tools, before anything runs", async () => {
  const { chat, send, lemonade } = await serving({ args: ["--yes"], replies: () => "ok" });
  const tools = [{ type: "function", function: { name: "weather", parameters: {} } }];
  const refused = await Promise.all([
    chat("hi", { tools, tool_choice: "required" }),
    chat("hi", { tools, tool_choice: tools[0], stream: true }),
    chat("hi", { tools, tool_choice: { type: "allowed_tools", allowed_tools: { mode: "required", tools } } }),
    chat("hi", { functions: [tools[0].function], function_call: { name: "weather" } }),
    send("POST", "/v1/responses", { input: "hi", tools, tool_choice: "required" }),
  ]);
  for (const { status, text } of refused) expect([status, text]).toEqual([400, expect.stringContaining("tool_choice")]);
  expect((await send("POST", "/v1/responses", { input: "hi", conversation: "c" })).status).toBe(400);
  expect(lemonade.chats).toEqual([]);
  expect(answer(await chat("hi", { tools, tool_choice: "auto" }))).toBe("ok");
  await chat("hi", { function_call: "none" });
  expect(lemonade.chats.map(({ tools }) => tools !== undefined)).toEqual([true, false]);
});

describe("the server's settings", () => {
  const models = [{ id: "first" }, { id: "second" }, { id: "absent", downloaded: false }];
  const lastSent = ({ chats }) => JSON.stringify(chats.at(-1).messages);

  it("give --system-prompt to every answer but housekeeping", async () => {
    const args = ["--system-prompt", "Say arr."];
    const { chat, send, lemonade } = await serving({ args, models, replies: () => "ok" });
    const begun = { messages: [user("hi"), { role: "assistant", content: "So" }] };
    const counts = [];
    for (const ask of [
      () => chat("hi", { model: "second" }),
      () => chat("hi", { tool_choice: "none" }),
      () => chat("hi", { tool_choice: "none" }, inSession("a")),
      () => chat("", begun),
      () => send("POST", "/v1/responses", { input: "hi", instructions: "Be brief.", tool_choice: "none" }),
      () => chat(`### Task:\nName this.\n${quoted}`),
    ]) {
      await ask();
      counts.push(lastSent(lemonade).split("Say arr.").length - 1);
    }
    expect(counts).toEqual([1, 1, 1, 1, 1, 0]);
  });

  it("hold for a chosen model: --no-tools runs nothing, and @file keeps to the rules", async () => {
    const { chat, send, lemonade, root } = await serving({
      args: ["--yes", "--no-tools", "--deny", "read:b.txt"],
      files: { "a.txt": "apple\n", "b.txt": "banana\n" },
      models,
      replies: [{ text: "ok", ...touch }, "ok", "ok", "ok"],
    });
    const { json } = await send("POST", "/v1/responses", { model: "second", input: "compare @a.txt and @b.txt" });
    expect([json.model, lemonade.chats[0].tools, readdirSync(root)]).toEqual(["second", undefined, ["a.txt", "b.txt"]]);
    expect(lastSent(lemonade).match(/apple|banana/g)).toEqual(["apple"]);
    const file = { filename: "notes", file_data: Buffer.from("```\nsee @a.txt now\n```").toString("base64") };
    for (const ask of [
      () => chat(`### Task:\nName this: @a.txt\n${quoted}`),
      () => chat("read @a.txt", { tool_choice: "none" }),
      () =>
        chat([
          { type: "text", text: "sum up" },
          { type: "file", file },
        ]),
    ]) {
      expect((await ask()).status).toBe(200);
      expect(lastSent(lemonade)).not.toContain("apple");
    }
  });

  it.for([
    ["second", ["second", "first"]],
    ["absent", ["first", "second"]],
  ])("let a project prefer the model %s only if it is ready", async ([model, listed]) => {
    const { chat, openai, lemonade } = await serving({
      files: { ".gaia/gaia-bash.json": JSON.stringify({ model }) },
      env: { HOME: tempFolder({ ".gaia/gaia-bash.json": '{"model":"first"}' }) },
      models,
      replies: () => "ok",
    });
    expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(listed);
    const title = await chat(`### Task:\nName this.\n${quoted}`, { model, stream: true });
    const named = [streamOf(title).events[0].model, (await openai.responses.create({ input: "hi" })).model];
    named.push((await chat("hi", { model: listed[1] })).json.model);
    expect(named).toEqual([listed[0], ...listed]);
    expect([lemonade.chats.map((each) => each.model), lemonade.downloads]).toEqual([named, []]);
  });
});

describe("response_format", () => {
  it("lets the tools run, and then has the answer restated under the schema", async () => {
    const replies = [touch, "There is one.", '{"files":"one"}', '{"files":1}'];
    const { chat, lemonade, root } = await serving({ args: ["--yes"], replies });
    const reply = await chat("make a file and count", { ...inSchema, stream: true });
    expect(streamOf(reply)).toMatchObject({ content: '{"files":1}', end: "stop", done: true });
    expect(readdirSync(root)).toEqual(["made"]);
    const formats = lemonade.chats.map(({ response_format }) => response_format?.json_schema.schema);
    expect(formats).toEqual([undefined, undefined, schema, schema]);
    expect(lemonade.chats[3].messages[0].content).toMatch(/There is one\..*#\/files/s);
  });

  it("takes an answer that fits, without its fence", async () => {
    const { chat, lemonade } = await serving({ replies: ['```json\n{"a":1}\n```'] });
    expect(answer(await chat("hi", { response_format: { type: "json_object" } }))).toBe('{"a":1}');
    expect(lemonade.chats).toHaveLength(1);
  });

  it("fails, and never gives what does not fit", async () => {
    const { chat } = await serving({ replies: () => "{}" });
    const { status, json } = await chat("count", inSchema);
    expect([status, json.error.message]).toEqual([502, expect.stringContaining("'files'")]);
  });

  it("fails when the work was denied, whatever the model says", async () => {
    const { chat } = await serving({ replies: [touch, '{"files":1}'] });
    const { status, json } = await chat("make a file", inSchema);
    expect([status, json.error.gaia_denied]).toEqual([403, [expect.objectContaining({ tool: "bash_execute" })]]);
  });

  it("refuses a broken schema before anything runs", async () => {
    const { chat, lemonade } = await serving();
    const response_format = { type: "json_schema", json_schema: { schema: { $ref: "#/none" } } };
    expect((await chat("hi", { response_format })).json.error).toMatchObject({
      status: 400,
      message: expect.stringContaining("schema"),
    });
    expect(lemonade.chats).toEqual([]);
  });
});

describe("model", () => {
  const models = [{ id: "first" }, { id: "org/second" }, { id: "absent", downloaded: false }];

  it("chooses among the downloaded models, and the reply names the one that answered", async () => {
    const { chat, openai, lemonade } = await serving({ models, env: { GAIA_MODEL_ID: "first" }, replies: () => "ok" });
    expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(["first", "org/second"]);
    expect(await openai.models.retrieve("org/second")).toMatchObject({ id: "org/second", object: "model" });
    await expect(openai.models.retrieve("absent")).rejects.toMatchObject({ status: 404, code: "model_not_found" });
    const named = [];
    for (const model of ["org/second", "gpt-4o", "absent", "/etc/x.gguf"]) {
      named.push((await chat("hi", { model }, inSession("a"))).json.model);
    }
    named.push(streamOf(await chat("hi", { model: "org/second", stream: true })).last.model);
    expect(named).toEqual(["org/second", "first", "first", "first", "org/second"]);
    expect(lemonade.chats.map(({ model }) => model)).toEqual(named);
    expect(lemonade.downloads).toEqual([]);
  });

  it("is never one that the backend passes to a cloud", async () => {
    const cloud = [{ id: "local:latest" }, { id: "big:cloud", remoteHost: "https://example.invalid" }];
    const env = { GAIA_MODEL_ID: "local:latest" };
    const { chat } = await serving({ flavour: "ollama", models: cloud, env, replies: ["ok"] });
    expect((await chat("hi", { model: "big:cloud" })).json.model).toBe("local:latest");
  });
});

describe("what clients send", () => {
  it("continues a last message from the assistant, and runs nothing", async () => {
    const { send, lemonade } = await serving({ replies: [" and two.", "Hello."] });
    const ask = (content) =>
      send("POST", "/v1/chat/completions", { messages: [user("count"), { role: "assistant", content }] });
    expect(answer(await ask("One"))).toBe(" and two.");
    expect(lemonade.chats[0]).toMatchObject({ messages: [user("count"), { role: "assistant", content: "One" }] });
    expect(answer(await ask(""))).toBe("Hello.");
    expect(lemonade.chats.map(({ tools }) => tools !== undefined)).toEqual([false, true]);
  });

  it("takes max_tokens -1 for the configured limit", async () => {
    const { chat, lemonade } = await serving({ env: { GAIA_MAX_TOKENS: "77" }, replies: ["ok"] });
    await chat("hi", { max_tokens: -1 });
    expect(lemonade.chats[0].max_tokens).toBe(77);
  });

  it("reads a text file however it was saved, and names one that is not text", async () => {
    const { chat, lemonade } = await serving({ replies: ["ok"] });
    const file = (bytes) => [
      { type: "file", file: { filename: "a b.sh", file_data: `data:text/plain;base64,${bytes.toString("base64")}` } },
    ];
    await chat(file(Buffer.from("\uFEFFecho größe\r\n```\r\n", "utf16le")));
    expect(lemonade.chats[0].messages.at(-1).content).toContain('"a b.sh":\n````\necho größe\n```\n````');
    expect((await chat(file(Buffer.from("%PDF-1.7\n")))).json.error.message).toContain('"a b.sh" is not text');
    expect((await chat([{ type: "file", file: { file_id: "f" } }])).json.error.message).toContain("stores no uploads");
  });

  it("admits a container's name for this machine with the key, and only then", async () => {
    const { url } = await serving({ env: { GAIA_API_KEY: "right" } });
    const status = (key) =>
      new Promise((resolve) => {
        const headers = { host: "host.docker.internal:8200", authorization: `Bearer ${key}` };
        get(`${url}/v1/models`, { headers }, (response) => resolve(response.resume().statusCode));
      });
    expect([await status("right"), await status("wrong")]).toEqual([200, 403]);
  });
});

describe("/v1/responses, through the openai client", () => {
  it("runs a turn, and continues from it", async () => {
    const { openai, lemonade } = await serving({ args: ["--yes"], replies: echoingShell });
    const first = await openai.responses.create({ model: "any", instructions: "Be brief.", input: "echo one" });
    expect(first).toMatchObject({ status: "completed", output_text: "one", model: "Gemma-4-E4B-it-GGUF" });
    expect(first.usage.input_tokens).toBe(lemonade.chats[0].promptTokens + lemonade.chats[1].promptTokens);
    expect(lemonade.chats[0].messages[0].content).toMatch(/Be brief\.$/);
    const input = [user([{ type: "input_text", text: "echo two" }])];
    const second = await openai.responses.create({ previous_response_id: first.id, input, store: false });
    expect(second.output_text).toBe("two");
    expect(lemonade.chats[2].messages.slice(-2)).toMatchObject([{ content: "one" }, { content: "echo two" }]);
    await expect(openai.responses.create({ previous_response_id: second.id, input })).rejects.toMatchObject({
      code: "previous_response_not_found",
    });
  });

  it("takes its own output back as input, whole or by reference", async () => {
    const { openai, lemonade } = await serving({ replies: ["one", "two", "three"] });
    const { output } = await openai.responses.create({ input: "first" });
    for (const past of [output[0], { type: "item_reference", id: output[0].id }]) {
      await openai.responses.create({ input: [user("first"), past, user("next")] });
      expect(lemonade.chats.at(-1).messages.at(-2)).toMatchObject({ role: "assistant", content: "one" });
    }
  });

  it("streams, and says when the answer was cut off", async () => {
    const { openai } = await serving({ replies: [{ text: ["Hel", "lo"], finish: "length" }] });
    const stream = openai.responses.stream({ input: "hi" });
    const events = [];
    for await (const event of stream) events.push(event);
    expect(events.map(({ delta = "" }) => delta).join("")).toBe("Hello");
    expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
    expect(events.at(-1)).toMatchObject({
      type: "response.incomplete",
      response: { incomplete_details: { reason: "max_output_tokens" }, output: [{ content: [{ text: "Hello" }] }] },
    });
  });

  it("gives parsed output under a schema", async () => {
    const { openai } = await serving({ replies: ['{"files":2}'] });
    const text = { format: { type: "json_schema", name: "count", schema } };
    const response = await openai.responses.stream({ input: "count", text, tool_choice: "none" }).finalResponse();
    expect(JSON.parse(response.output[0].content[0].text)).toEqual({ files: 2 });
  });

  it("throws in the client when a turn fails in mid-stream", async () => {
    const { openai } = await serving({
      env: { GAIA_MAX_STEPS: "1" },
      args: ["--yes"],
      replies: [{ text: "So:", ...touch }],
    });
    await expect(openai.responses.stream({ input: "go" }).finalResponse()).rejects.toThrow(/limit of 1 step/);
  });
});
