import { calling, processesMatching } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { crowdOut, echoingShell, inSession, preloading, serving } from "./serving.ts";

const ask = (content) => ({ model: "any", messages: [{ role: "user", content }] });
const answer = ({ json }) => json.choices[0].message.content;

describe("a completion", () => {
  it("runs the tools and gives the answer with real usage", async () => {
    const { openai, lemonade } = await serving({ args: ["--yes"], replies: echoingShell });
    const completion = await openai.chat.completions.create(ask("echo hi"));
    expect(completion).toMatchObject({
      object: "chat.completion",
      model: "Gemma-4-E4B-it-GGUF",
      choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "hi" } }],
      usage: { prompt_tokens: lemonade.chats[0].promptTokens + lemonade.chats[1].promptTokens },
    });
  });

  it("uses the client's history, system message, parts and sampling", async () => {
    const { openai, lemonade } = await serving({ replies: ["ok"] });
    const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
    const sampling = { temperature: 0, top_p: 0.5, seed: 4, max_tokens: 50, stop: ["END"], presence_penalty: 1 };
    await openai.chat.completions.create({
      model: "any",
      ...sampling,
      messages: [
        { role: "user", content: "one" },
        {
          role: "assistant",
          content: null,
          tool_calls: [{ id: "t", type: "function", function: { name: "theirs", arguments: "{cut" } }],
        },
        { role: "tool", tool_call_id: "t", content: "result" },
        { role: "assistant", content: "two" },
        { role: "system", content: "Speak German." },
        { role: "user", content: [{ type: "text", text: "three" }, image] },
      ],
    });
    const [sent] = lemonade.chats;
    expect(sent).toMatchObject(sampling);
    expect(sent.messages).toMatchObject([
      { role: "system", content: expect.stringMatching(/gaia-bash.*Speak German\.$/s) },
      { content: expect.stringMatching(/<\/context>\n\none$/) },
      { tool_calls: [{ function: { arguments: "{}" } }] },
      { content: "result" },
      { content: "two" },
      { content: expect.arrayContaining([{ type: "text", text: "three" }, image]) },
    ]);
  });

  it("switches thinking by reasoning_effort, and passes over tools", async () => {
    const { chat, lemonade } = await serving({ replies: () => "ok" });
    const ignored = {
      tools: [{ type: "function", function: { name: "theirs" } }],
    };
    for (const reasoning_effort of ["none", "low"])
      expect(answer(await chat("hi", { reasoning_effort, ...ignored }))).toBe("ok");
    expect(lemonade.chats.map((sent) => sent.chat_template_kwargs.enable_thinking)).toEqual([false, true]);
    expect(JSON.stringify(lemonade.chats)).not.toMatch(/theirs/);
  });

  it("denies the model's commands unless a flag allows them", async () => {
    const { chat, sh, output } = await serving({ replies: echoingShell });
    expect(answer(await chat("touch m"))).toContain("denied");
    expect(sh("ls")).toBe("");
    await expect.poll(() => output.stderr).toContain("--allow 'run:touch'");
  });

  it.for([
    [{ messages: [] }, "messages"],
    [{ messages: [{ role: "system", content: "x" }] }, "user message"],
    [{ messages: [{ role: "user", content: 7 }] }, "messages[0].content"],
    [
      { messages: [{ role: "user", content: [{ type: "image_url", image_url: { url: "http://example.invalid/" } }] }] },
      "data:",
    ],
    [{ temperature: "hot" }, "temperature"],
    [{ n: 2 }, "one choice"],
  ])("refuses %j", async ([fields, cause]) => {
    const { status, json } = await (await serving()).chat("hi", fields);
    expect([status, json.error]).toMatchObject([
      400,
      { type: "invalid_request_error", message: expect.stringContaining(cause) },
    ]);
  });

  it.for([false, true, null])("fails with an honest status (stream: %s)", async (stream) => {
    const { chat, lemonade } = await serving({ replies: [{ httpError: { status: 401, body: { error: "no" } } }] });
    expect((await chat("hi", { stream })).status).toBe(502);
    expect(await chat("word ".repeat(50_000), { stream })).toMatchObject({
      status: 400,
      json: { error: { code: "context_length_exceeded" } },
    });
    await lemonade.close();
    expect(await chat("hi", { stream })).toMatchObject({
      status: 503,
      json: { error: { type: "server_error", code: "unreachable" } },
    });
  });

  it("keeps a client from repeating a failed turn's commands", async () => {
    const refusal = { httpError: { status: 401, body: { error: "no" } } };
    const { openai, sh } = await serving({
      args: ["-y"],
      replies: (chat) => (chat.messages.at(-1).role === "tool" ? refusal : echoingShell(chat)),
    });
    await expect(openai.chat.completions.create(ask("echo x >> f"))).rejects.toMatchObject({ status: 502 });
    expect(sh("cat f")).toBe("x\n");
  });
});

describe("a stream", () => {
  it("gives tokens before the reply has ended, then the finish and the usage", async () => {
    let finish = () => {};
    const finishGate = new Promise((resolve) => {
      finish = resolve;
    });
    const { openai } = await serving({
      replies: [
        { text: "Looking.", ...calling("env_inspect") },
        { text: "One two", finishGate },
      ],
    });
    const chunks = [];
    for await (const chunk of await openai.chat.completions.create({
      ...ask("hi"),
      stream: true,
      stream_options: { include_usage: true },
    })) {
      chunks.push(chunk);
      if (chunk.choices[0]?.delta.content?.includes("two")) finish();
    }
    expect(chunks[0].choices[0].delta.role).toBe("assistant");
    expect(chunks.map((chunk) => chunk.choices[0]?.delta.content ?? "").join("")).toBe("Looking.\n\nOne two");
    expect(chunks.slice(-2)).toMatchObject([
      { choices: [{ finish_reason: "stop" }] },
      { choices: [], usage: { total_tokens: expect.any(Number) } },
    ]);
    expect(JSON.stringify(chunks)).not.toMatch(/tool_calls|gaia_event/);
  });

  it("keeps a long tool alive, and shows it to a client that asks", async () => {
    const { chat } = await serving({ args: ["-y"], replies: echoingShell });
    const { text } = await chat("sleep 6; echo late", { stream: true, gaia_events: true });
    expect(text).toMatch(
      /"tool_start".*: keep-alive\n\n.*"tool_output".*"tool_end".*"stdout":"late\\n".*data: \[DONE\]\n\n$/s,
    );
    expect((await chat("true", { gaia_events: true })).json.gaia_events.map(({ type }) => type)).toEqual([
      "tool_start",
      "tool_end",
    ]);
  });

  it("reports a failure after its start as an error that the client throws", async () => {
    const { openai } = await serving({ replies: () => ({ text: "Part", finish: "killed" }) });
    const stream = openai.chat.completions.stream(ask("hi"));
    await expect(stream.finalContent()).rejects.toMatchObject({ error: { status: 502, type: "server_error" } });
  });
});

describe("hanging up", () => {
  it.for([false, true])("aborts the model's request and the command (stream: %s)", async (stream) => {
    const marker = `sleep 740${Number(stream)}`;
    const { url, lemonade, chat } = await serving({
      args: ["-y"],
      replies: [
        { text: "Hm", finish: "never" },
        { text: "On it.", ...calling("bash_execute", { command: marker }) },
        "Free.",
      ],
    });
    const post = (signal) =>
      fetch(`${url}/v1/chat/completions`, {
        method: "POST",
        headers: inSession("s"),
        body: JSON.stringify({ ...ask("hi"), stream }),
        signal,
      })
        .then((response) => response.text())
        .catch(() => {});
    const [first, second] = [new AbortController(), new AbortController()];
    post(first.signal);
    await expect.poll(() => lemonade.chats.length).toBe(1);
    first.abort();
    await expect.poll(() => lemonade.chats[0].hungUp).toBe(true);
    await expect
      .poll(
        async () => (await fetch(`${url}/v1/tools/env_inspect`, { method: "POST", headers: inSession("s") })).status,
      )
      .toBe(200);
    post(second.signal);
    await expect.poll(() => processesMatching(marker)).not.toEqual([]);
    second.abort();
    await expect.poll(() => processesMatching(marker)).toEqual([]);
    await expect.poll(async () => (await chat("again", {}, inSession("s"))).status).toBe(200);
  });
});

describe("callers", () => {
  it("never see each other's history or shell", async () => {
    const { chat, lemonade, send } = await serving({ args: ["-y"], replies: echoingShell });
    await chat("export SECRET=1; cd /");
    await send("POST", "/v1/tools/bash_execute", { command: "export SECRET=2" });
    expect(answer(await chat('echo "[$SECRET]"'))).toBe("[]");
    expect(lemonade.chats[2].messages).toHaveLength(2);
    expect((await send("GET", "/sessions")).json).toEqual([]);
  });

  it("keep a saved conversation and a shell under a session header", async () => {
    const { chat, send, lemonade } = await serving({ args: ["-y"], replies: echoingShell });
    await chat("X=7; echo set", {}, inSession("mine"));
    const resent = [
      { role: "user", content: "X=7; echo set" },
      { role: "assistant", content: "set" },
      { role: "user", content: "echo $X" },
    ];
    expect(answer(await chat("", { messages: resent }, inSession("mine")))).toBe("7");
    expect(lemonade.chats[2].messages).toHaveLength(6);
    expect(
      (await send("POST", "/v1/tools/bash_execute", { command: "echo $X" }, inSession("mine"))).json.result.stdout,
    ).toBe("7\n");
    expect((await send("GET", "/sessions")).json).toEqual([
      { id: "mine", timestamp: expect.any(String), preview: "X=7; echo set", message_count: 8 },
    ]);
    expect((await send("GET", "/sessions/mine")).json.messages[1].tool_calls[0].function.name).toBe("bash_execute");
    expect((await send("DELETE", "/sessions/mine")).json).toEqual({ deleted: true, id: "mine" });
    expect((await send("DELETE", "/sessions/mine")).status).toBe(404);
  });

  it("get a 409 from a busy session, and a 429 beyond 64 turns", async () => {
    const { chat, send, lemonade } = await serving({ replies: () => ({ finish: "never" }) });
    chat("one", {}, inSession("s")).catch(() => {});
    await expect.poll(() => lemonade.chats.length).toBe(1);
    expect(await chat("two", {}, inSession("s"))).toMatchObject({
      status: 409,
      json: { error: { code: "agent_busy" } },
    });
    expect((await send("DELETE", "/sessions/s")).status).toBe(409);
    for (let n = 1; n < 64; n++) chat("three", {}, inSession(`s${n}`)).catch(() => {});
    await expect.poll(() => lemonade.chats.length).toBe(64);
    expect((await send("POST", "/v1/tools/env_inspect", {}, inSession("more"))).json.error.code).toBe(
      "too_many_sessions",
    );
    expect((await chat("four", { stream: true })).status).toBe(429);
  });

  it.for([
    ["idle for 30 minutes", "sleep 7411"],
    ["pushed out", "sleep 7412"],
  ])("lose the shell of a conversation that is %s, but not its history", async ([how, job]) => {
    const fastClock =
      "const real = setTimeout; setTimeout = (f, ms, ...a) => real(f, ms === 30 * 60_000 ? 500 : ms, ...a);";
    const env = how === "pushed out" ? {} : preloading(fastClock);
    const { chat, send, lemonade } = await serving({ args: ["-y"], env, replies: echoingShell });
    expect(answer(await chat(`${job} & echo started`, {}, inSession("a")))).toBe("started");
    if (how === "pushed out") await crowdOut(send);
    await expect.poll(() => processesMatching(job)).toEqual([]);
    expect(answer(await chat("echo back", {}, inSession("a")))).toBe("back");
    expect(lemonade.chats.at(-1).messages[1].content).toContain(job);
  });
});

it("shuts down on SIGTERM, telling its clients and leaving no process", async () => {
  const { chat, send, child, ended } = await serving({ args: ["-y"], replies: echoingShell });
  await send("POST", "/v1/tools/bash_background", { command: "sleep 7420" });
  const pending = chat("sleep 7420");
  await expect.poll(() => processesMatching("sleep 7420").length).toBeGreaterThanOrEqual(2);
  child.kill("SIGTERM");
  expect([(await pending).status, (await ended).code]).toEqual([503, 0]);
  await expect.poll(() => processesMatching("sleep 7420")).toEqual([]);
});
