import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { LemonadeModel } from "@gaia/lemonade-client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, connect, failureOf, GEMMA, hello, tools } from "./ask.ts";

const NEVER = new Promise(() => {});
const QUICK = { stallTimeoutMs: 400 };

async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return new LemonadeModel({ baseUrl: `127.0.0.1:${(server.address() as AddressInfo).port}/v1`, model: "m", ...QUICK });
}

/** The client's clock, which only the test moves. Sockets stay real. */
function holdClock() {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
}

describe("a silent model is hung up on, with an error that is not retried", () => {
  test.for([undefined, "comment", "chunk"] as const)("in mid-reply (keep-alive: %s)", async (keepAlive) => {
    const { server, model } = await connect({ replies: [{ text: "Half", finish: "never", keepAlive }] }, QUICK);
    const error = await failureOf(ask(model, { tools }));
    expect(error).toMatchObject({ code: "stalled", retryable: false });
    expect(error.message).toMatch(/silent in mid-reply for 0\.4 s.*GAIA_STALL_TIMEOUT/);
    await expect.poll(() => server.chats[0]?.hungUp).toBe(true);
  });

  test.for([
    ["before its headers", () => NEVER],
    ["after its headers", () => ({ gate: NEVER, keepAlive: "comment" })],
    ["after reading the prompt", () => ({ finish: "never", keepAlive: "chunk" })],
  ] as const)("%s, after a longer wait", async ([, replies]) => {
    const { model } = await connect({ replies }, QUICK);
    expect((await failureOf(ask(model))).message).toContain("did not begin its reply for 2 s");
  });

  test("and the wait grows with the prompt", async () => {
    const { model } = await connect({ replies: () => NEVER }, { stallTimeoutMs: 200 });
    const error = await failureOf(ask(model, { messages: [{ role: "user", content: "word".repeat(10_000) }] }));
    expect(error.message).toContain("for 2 s");
  });

  test("while its template is measured, and is then not asked again", async () => {
    const { server, model } = await connect({ replies: () => NEVER, models: [{ id: GEMMA, labels: [] }] }, QUICK);
    expect([(await failureOf(ask(model))).code, server.chats.length]).toEqual(["stalled", 1]);
  });

  test.for<[string, RequestListener, RegExp]>([
    ["a status request", (_, response) => response.write(" "), /did not answer for 5 s/],
    [
      "a server that is for ever loading",
      (_, response) => response.writeHead(503).end('{"error":"Loading model"}'),
      /loading.*for 4 s/,
    ],
    ["a load", ({ method }, response) => method === "GET" && response.end('{"model_loaded":null}'), /loading.*for 4 s/],
  ])("in %s", async ([, listener, words]) => {
    const error = await failureOf((await serve(listener)).prepare());
    expect(error).toMatchObject({ code: "stalled", message: expect.stringMatching(words) });
  });

  test("in a download", async () => {
    const { server, model } = await connect({ models: [{ id: GEMMA, downloaded: false, pullGate: NEVER }] }, QUICK);
    const error = await failureOf(model.prepare({ confirmDownload: async () => true }));
    expect(error).toMatchObject({ code: "stalled", message: expect.stringContaining("no progress for 0.8 s") });
    await expect.poll(() => server.requests.at(-1)?.hungUp).toBe(true);
  });
});

describe("a model is not given up", () => {
  test("if it has finished and only the connection stays open", async () => {
    const chunk = JSON.stringify({ choices: [{ delta: { content: "Whole." }, finish_reason: "stop" }] });
    const model = await serve(({ method }, response) =>
      method === "GET" ? response.writeHead(404).end() : response.write(`data: ${chunk}\n\n`),
    );
    expect((await ask(model)).text).toBe("Whole.");
  });

  test("because its reader is slow", async () => {
    holdClock();
    const { model } = await connect({ replies: ["one two three"] });
    let text = "";
    for await (const event of model.stream(hello)) {
      if (event.type !== "text") continue;
      text += event.text;
      vi.advanceTimersByTime(3_600_000);
    }
    expect(text).toBe("one two three");
  });

  test.for([
    { flavour: "llama-server", silence: 59, lives: true },
    { flavour: "llama-server", silence: 61, lives: false },
    { flavour: "openai", silence: 119, lives: true },
    { flavour: "openai", silence: 121, lives: false },
    { flavour: "ollama", silence: 119, lives: true },
    { flavour: "ollama", silence: 121, lives: false },
    { flavour: "vllm", silence: 121, lives: false },
  ] as const)("while it could be writing a call: %o", async ({ flavour, silence, lives }) => {
    holdClock();
    let release = () => {};
    const callGate = new Promise<void>((resolve) => (release = resolve));
    const { model } = await connect({ flavour, replies: [{ text: "one two", calls: [{ name: "bash" }], callGate }] });
    const events = model.stream({ ...hello, tools })[Symbol.asyncIterator]();
    while ((await events.next()).value.type !== "text");
    await events.next();
    const next = events.next().then(
      ({ value }) => value.type,
      (error) => error.code,
    );
    await sleep(0);
    vi.advanceTimersByTime(silence * 1000);
    release();
    expect(await next).toBe(lives ? "call_delta" : "stalled");
    await events.return?.();
  });
});

test.for([0, -1, Number.NaN, Number.POSITIVE_INFINITY])("the stall timeout cannot be %d", (stallTimeoutMs) => {
  expect(() => new LemonadeModel({ stallTimeoutMs })).toThrow("stall timeout");
});
