import { loadConfig } from "@gaia/bash-agent";
import { machine, withoutContext } from "@gaia/test-kit";
import OpenAI from "openai";
import { onTestFinished, vi } from "vitest";
import { startServer } from "../src/server.ts";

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
  const running = host.start(["--port", "0", ...args], { app });
  const [url] = await vi.waitUntil(() => /http:\S+\d/.exec(running.output.stderr), { timeout: 30_000 });
  return { ...host, ...running, ...clientsOf(url.replace("0.0.0.0", "127.0.0.1")) };
}

/** The server in this process, with limits that a test can reach. */
export async function servingWithin(limits, options) {
  const host = await machine(options);
  const agent = { config: loadConfig(host.env), env: host.env, root: host.root, yes: true };
  const server = await startServer({ agent, limits, network: { host: "127.0.0.1", port: 0, origins: [] } });
  onTestFinished(() => server.close());
  return { ...host, ...clientsOf(server.url) };
}

export const inSession = (id) => ({ "x-gaia-session": id });

/** A model that runs the user's message as a command, and answers with its output. */
export function echoingShell({ messages }) {
  const { role, content } = messages.at(-1);
  return role === "tool"
    ? content.trim()
    : { calls: [{ name: "bash_execute", arguments: { command: withoutContext(content) } }] };
}
