import type { LemonadeReply } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { ask, connect, failureOf } from "./ask.ts";

const http = (status: number, body: unknown): LemonadeReply => ({ httpError: { status, body } });
const event = (message: string): LemonadeReply => ({ streamError: { code: 500, type: "server_error", message } });

test.for(["event", "status"] as const)("an overflow sent as an %s carries the server's figures", async (overflow) => {
  const { server, model } = await connect({ overflow });
  const error = await failureOf(ask(model, { messages: [{ role: "user", content: "x".repeat(70_000) }] }));
  const { promptTokens } = server.chats[0];
  expect(error).toMatchObject({ code: "context_overflow", contextSize: 16_384, promptTokens, retryable: false });
});

test("an overflow in vLLM's words carries them too", async () => {
  const message =
    "This model's maximum context length is 8192 tokens. However, you requested 9100 tokens (9000 in the messages, 100 in the completion).";
  const { model } = await connect({ replies: [http(400, { object: "error", message, code: 400 })] });
  expect(await failureOf(ask(model))).toMatchObject({
    code: "context_overflow",
    contextSize: 8192,
    promptTokens: 9000,
  });
});

test.for<[string, LemonadeReply, string, boolean, RegExp]>([
  ["a stream with no finish", { text: "Half", finish: "cut" }, "stream_cut", true, /context size/],
  ["a dropped line", { calls: [{ name: "bash" }], finish: "dropped" }, "stream_cut", true, /broke off/],
  ["a killed backend", { text: "Half", finish: "killed" }, "server_error", true, /restarted/],
  ["a shared window", event("Context size has been exceeded."), "server_error", true, /Other requests/],
  ["unparsed output", event("Failed to parse input at pos 3: max length reached"), "malformed_reply", true, /again/],
  ["a bad history", event("Failed to parse tool call arguments as JSON"), "server_error", false, /arguments/],
  ["a full NPU", { streamError: "Max length reached!" }, "context_overflow", false, /Shorten/],
  [
    "no --jinja",
    http(500, { error: { message: "tools param requires --jinja flag" } }),
    "tools_unsupported",
    false,
    /tools/,
  ],
  [
    "other hardware",
    http(404, { error: { code: "model_not_supported", message: "Requires Windows" } }),
    "model_not_found",
    false,
    /Windows/,
  ],
  ["a plain string", http(400, { error: "Bad \x1b[31mJSON\nhere" }), "server_error", false, /400: Bad JSON here\./],
  [
    "a proxy's page",
    http(504, "<html><title>Gateway timed out</title></html>"),
    "server_error",
    true,
    /504: Gateway timed out\./,
  ],
  ["an empty body", http(500, ""), "server_error", true, /no reason given/],
  ["a flood", http(500, { error: "long ".repeat(9000) }), "server_error", true, /long/],
  ["an error inside a 200", http(200, { error: { message: "Overloaded" } }), "server_error", true, /Overloaded/],
  [
    "the same over several lines",
    http(200, '{\r\n "error": {\r\n  "message": "Busy"\r\n }\r\n}'),
    "server_error",
    true,
    /Busy/,
  ],
  ["an event with no end", http(200, 'data: {"error":{"message":"Busy"}}'), "server_error", true, /Busy/],
  ["an event that is not JSON", http(200, "data: oops\n\n"), "stream_cut", true, /broke off/],
])("%s is one plain line, and is not sent again", async ([, reply, code, retryable, words]) => {
  const { server, model } = await connect({ replies: [reply] });
  const error = await failureOf(ask(model));
  expect(error).toMatchObject({ code, retryable, message: expect.stringMatching(words) });
  expect(error.message).toMatch(/^[^\x00-\x1f]{20,450}$/);
  expect(server.chats).toHaveLength(1);
});

test.for([
  [undefined, "needs an API key"],
  ["wrong", "refused the API key"],
  ["two\nlines", "line break"],
])("the key %j is explained", async ([apiKey, words]) => {
  const { model } = await connect({ apiKey: "right" }, { apiKey });
  const error = await failureOf(model.prepare());
  expect(error).toMatchObject({ code: "unauthorized", message: expect.stringContaining(words) });
});

test("the right key opens every route", async () => {
  const { model } = await connect({ apiKey: "right", replies: ["In."] }, { apiKey: "right\r\n" });
  expect((await ask(model)).text).toBe("In.");
});
