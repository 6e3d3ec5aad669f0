import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Writable } from "node:stream";
import { client, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";
import { machine } from "@gaia/test-kit";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, onTestFinished, vi } from "vitest";

const schema = createRequire(import.meta.url)("@agentclientprotocol/sdk/schema/v1/schema.json");
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ $defs: schema.$defs }, "acp");

/** Checks a method's params or result against the protocol's own schema. */
function check(method, suffix, value) {
  const name = Object.keys(schema.$defs).find((key) => schema.$defs[key]["x-method"] === method && suffix.test(key));
  const validate = ajv.getSchema(`acp#/$defs/${name}`);
  expect(validate(value) ? [] : [method, value, validate.errors]).toEqual([]);
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
export const text = (words) => ({ type: "text", text: words });

/** A machine with the built app on it, and a session in its folder. */
export async function inEditor(options = {}, launch = {}) {
  const user = await machine(options);
  const editor = await connect(user, launch);
  return Object.assign(editor, await editor.open());
}

/**
 * Starts the built app under the SDK's client. When the test ends, every line of its stdout must have been a valid
 * message. The editor is a usual one: its buffers hold no BOM or carriage returns, and it saves what it is sent.
 */
export async function connect(user, { app = "acp", args = [], capabilities, cwd = user.home } = {}) {
  const running = user.start(app === "cli" ? ["--acp", ...args] : args, { app, stdin: null, cwd });
  const editor = {
    user,
    ...running,
    updates: [],
    asked: [],
    /** The open files' text, by absolute path. */
    buffers: new Map(),
    reads: [],
    /** Gives the id of the option to pick. */
    answer: () => "once",
    read: (path) => editor.buffers.get(path) ?? readFileSync(path, "utf8").replace(/^\uFEFF|\r/g, ""),
    write(path, content) {
      editor.buffers.set(path, content);
      writeFileSync(path, content);
    },
    type: (name, content) => editor.buffers.set(join(user.root, name), content),
    buffer: (name) => editor.buffers.get(join(user.root, name)),
    disk: (name) => readFileSync(join(user.root, name), "utf8"),
    of: (kind) => editor.updates.filter(({ sessionUpdate }) => sessionUpdate === kind),
    said: (kind = "agent_message_chunk") =>
      editor
        .of(kind)
        .map(({ content }) => content.text)
        .join(""),
    /** Each call as it stands after all its updates. */
    calls: () =>
      editor
        .of("tool_call")
        .map((call) => Object.assign({}, ...editor.updates.filter(({ toolCallId }) => toolCallId === call.toolCallId))),
    /** What the model was last sent. */
    told: () =>
      user.lemonade.chats
        .at(-1)
        .messages.map(({ content }) => content)
        .join("\n"),
    request: (method, params) => agent.request(method, params),
    async open(params = {}) {
      const reply = await agent.request("session/new", { cwd: user.root, mcpServers: [], ...params });
      return { ...reply, ...editor.session(reply.sessionId) };
    },
    session: (sessionId) => ({
      prompt: async (prompt) =>
        (
          await agent.request("session/prompt", {
            sessionId,
            prompt: typeof prompt === "string" ? [text(prompt)] : prompt,
          })
        ).stopReason,
      setMode: (modeId) => agent.request("session/set_mode", { sessionId, modeId }),
      cancel: () => agent.notify("session/cancel", { sessionId }),
    }),
  };

  const methods = new Map();
  const { writable, readable } = ndJsonStream(
    Writable.toWeb(running.child.stdin),
    ReadableStream.from(running.child.stdout).pipeThrough(new TextEncoderStream()),
  );
  const noted = new TransformStream({
    transform(message, out) {
      if (message.method) methods.set(message.id, message.method);
      out.enqueue(message);
    },
  });
  noted.readable.pipeTo(writable).catch(() => {});
  const { agent } = client({ name: "test" })
    .onNotification("session/update", ({ params }) => void editor.updates.push(params.update))
    .onRequest("session/request_permission", async ({ params }) => {
      editor.asked.push(params);
      const optionId = await editor.answer(params);
      return { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
    })
    .onRequest("fs/read_text_file", async ({ params: { path } }) => {
      editor.reads.push(path);
      try {
        return { content: await editor.read(path) };
      } catch {
        throw RequestError.resourceNotFound(path);
      }
    })
    .onRequest("fs/write_text_file", ({ params }) => void editor.write(params.path, params.content))
    .connect({ writable: noted.writable, readable });

  onTestFinished(() => {
    for (const line of running.output.stdout.split("\n").slice(0, -1)) {
      const { jsonrpc, id, method, params, result, error } = JSON.parse(line);
      expect(jsonrpc).toBe("2.0");
      if (method) check(method, /(Request|Notification)$/, params);
      else if (error) expect(ajv.validate("acp#/$defs/Error", error)).toBe(true);
      else check(methods.get(id), /Response$/, result);
    }
  });
  const clientCapabilities = capabilities ?? { fs: { readTextFile: true, writeTextFile: true } };
  editor.hello = await agent.request("initialize", { protocolVersion: 1, clientCapabilities });
  return editor;
}
