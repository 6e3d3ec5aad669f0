import { join } from "node:path";
import { machine, tempFolder, withoutContext } from "@gaia/test-kit";
import OpenAI from "openai";
import { vi } from "vitest";

function clientsOf(url) {
  const send = async (method, path, body, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers,
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const json = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json };
  };
  const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: "none" });
  const chat = (content, fields = {}, headers = {}) =>
    send("POST", "/v1/chat/completions", { messages: [{ role: "user", content }], ...fields }, headers);
  return { url, send, openai, chat };
}

/** The built server, in a process of its own. */
export async function serving({ args = [], app = "server", ...options } = {}) {
  const host = await machine(options);
  return { ...host, ...(await startOn(host, args, { app })) };
}

/** The same on a machine that is set up already. */
export async function startOn(host, args = [], options = {}) {
  const running = host.start(["--port", "0", ...args], { app: "server", ...options });
  const [url] = await vi.waitUntil(() => /http:\S+\d/.exec(running.output.stderr), { timeout: 30_000 });
  return { ...running, ...clientsOf(url.replace("0.0.0.0", "127.0.0.1")) };
}

/** A stream as a client puts it together. `last` is its last event but for `[DONE]`. */
export function streamOf({ text }) {
  const events = [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
  const joined = (field) => events.map(({ choices }) => choices?.[0]?.delta[field] ?? "").join("");
  const last = events.at(-1);
  return {
    content: joined("content"),
    reasoning: joined("reasoning_content"),
    end: last.error?.code ?? last.choices[0].finish_reason,
    done: text.endsWith("data: [DONE]\n\n"),
    events,
    last,
  };
}

/** An environment in which the app first runs some code, to stand in for another system or a long wait. */
export const preloading = (code) => ({
  NODE_OPTIONS: `--require ${JSON.stringify(join(tempFolder({ "a.cjs": code }), "a.cjs"))}`,
});

/** Opens as many conversations as are kept, so that all earlier ones are closed. */
export async function crowdOut(send) {
  for (let n = 0; n < 64; n++) await send("POST", "/v1/tools/file_read", {}, inSession(`crowd${n}`));
}

export const inSession = (id) => ({ "x-gaia-session": id });

/** A model that runs the user's message as a command, and answers with its output. */
export function echoingShell({ messages }) {
  const { role, content } = messages.at(-1);
  return role === "tool"
    ? content.trim()
    : { calls: [{ name: "bash_execute", arguments: { command: withoutContext(content) } }] };
}
