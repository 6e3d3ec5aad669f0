import { createHash } from "node:crypto";
import { once } from "node:events";
import http, { type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import https from "node:https";
import type { AddressInfo, ListenOptions } from "node:net";
import { text } from "node:stream/consumers";
import { describeError, tryJson } from "@gaia/core";
import * as z from "zod";
import type { Settings } from "./settings.ts";
import { readReply, type WireReply } from "./wire.ts";

const CHAT_PATH = /\/chat\/completions$/;
/** Posted, but they only ask about the model. */
const QUERY_PATH = /^\/(tokenize|detokenize|apply-template|api\/show)$/;
const chatBody = z.looseObject({
  messages: z.array(z.unknown()),
  seed: z.number().nullish(),
  max_tokens: z.number().nullish(),
  max_completion_tokens: z.number().nullish(),
  chat_template_kwargs: z.looseObject({}).nullish(),
});

export interface Exchange {
  /** As the server got it. */
  request: z.infer<typeof chatBody>;
  reply: WireReply;
  /** By `performance.now()`. */
  firstTokenAt?: number;
}

/** The chat requests of one attempt. */
export interface Recording {
  /** Aborted once the agent asks for a step beyond the limit. */
  outOfSteps: AbortSignal;
  stop: () => Exchange[];
}

interface Entry extends Omit<Exchange, "reply"> {
  received: Buffer[];
}

interface Tape {
  model: string;
  settings: Settings;
  outOfSteps: AbortController;
  entries: Entry[];
}

/** A proxy between the agents and the model server, so that all have the same limits and are counted the same way. */
export class Meter {
  readonly #server: URL;
  readonly #apiKey: string | undefined;
  #listener: Server | undefined;
  #chatPath: string | undefined;
  #tape: Tape | undefined;

  /** The key is added here, so that no sandbox ever holds it. */
  constructor(server: URL, apiKey: string | undefined) {
    this.#server = server;
    this.#apiKey = apiKey;
  }

  /** Starts to listen on a loopback port, and gives the URL that stands in for the server's. */
  async open(): Promise<string> {
    this.#listener = await listen({ host: "127.0.0.1", port: 0 }, (request, response) => {
      this.#relay(request, response, request.url ?? "/");
    });
    return `http://127.0.0.1:${(this.#listener.address() as AddressInfo).port}${this.#server.pathname}`;
  }

  /**
   * Offers chat on a Unix socket, at whichever path of the server was last chatted on, and gives the way to end that.
   * The model's own commands can reach the socket, so beyond chat it leads only to routes that change nothing.
   */
  async openSocket(path: string): Promise<() => Promise<void>> {
    const listener = await listen({ path }, (request, response) => {
      const { method, url = "/" } = request;
      if (isChat(request) && this.#chatPath && this.#tape) this.#relay(request, response, this.#chatPath);
      else if (method === "GET" || QUERY_PATH.test(url)) this.#relay(request, response, url);
      else refuse(response, 404, "Only chat and questions about the model are offered here.");
    });
    return () => shut(listener);
  }

  /** Imposes the model and settings on every chat request, and keeps each, until the recording is stopped. */
  record(model: string, settings: Settings): Recording {
    const tape: Tape = { model, settings, outOfSteps: new AbortController(), entries: [] };
    this.#tape = tape;
    const stop = (): Exchange[] => {
      this.#tape = undefined;
      return tape.entries.map(({ received, ...entry }) => ({
        ...entry,
        reply: readReply(Buffer.concat(received).toString()),
      }));
    };
    return { outOfSteps: tape.outOfSteps.signal, stop };
  }

  async close(): Promise<void> {
    if (this.#listener) await shut(this.#listener);
  }

  #relay(request: IncomingMessage, response: ServerResponse, path: string): void {
    const tape = isChat(request) ? this.#tape : undefined;
    if (isChat(request)) this.#chatPath = path;
    const send = (body: string): void => {
      const chat = chatBody.safeParse(tryJson(body)).data;
      if (!tape) this.#forward(request.method, path, body, response);
      else if (!chat) refuse(response, 400, "This is not a chat request.");
      else this.#step(tape, imposed(chat, tape), path, response);
    };
    text(request)
      .then(send)
      .catch(() => response.destroy());
  }

  #step(tape: Tape, request: Exchange["request"], path: string, response: ServerResponse): void {
    // A request for one token is a client finding out what the server can do.
    const counts = request.max_tokens !== 1;
    if (counts && tape.entries.length >= tape.settings.maxSteps) {
      tape.outOfSteps.abort();
      refuse(response, 400, "The attempt has used all its steps.");
      return;
    }
    const entry: Entry = { request, received: [] };
    if (counts) tape.entries.push(entry);
    this.#forward("POST", path, JSON.stringify(request), response, entry);
  }

  #forward(method: string | undefined, path: string, body: string, response: ServerResponse, entry?: Entry): void {
    const headers = {
      "content-type": "application/json",
      ...(this.#apiKey && { authorization: `Bearer ${this.#apiKey}` }),
    };
    const client = this.#server.protocol === "https:" ? https : http;
    // No kept connections: one that the server closes just as it is used again would fail an attempt.
    const upstream = client.request(this.#server, { method, path, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, { "content-type": answer.headers["content-type"] ?? "text/plain" });
      response.flushHeaders();
      if (entry) answer.on("data", (piece: Buffer) => receive(entry, piece));
      answer.on("error", () => response.destroy());
      answer.pipe(response);
    });
    upstream.on("error", (error) => {
      if (response.headersSent) response.destroy();
      else refuse(response, 502, `${this.#server.origin} does not answer: ${describeError(error)}`);
    });
    // The server must stop writing a reply that the agent has given up on.
    response.on("close", () => upstream.destroy());
    upstream.end(body);
  }
}

function receive(entry: Entry, piece: Buffer): void {
  entry.received.push(piece);
  if (entry.firstTokenAt !== undefined) return;
  // While llama-server reads the prompt, its progress reports carry the text that the template or a prefill put first.
  const chunks = Buffer.concat(entry.received).toString().split("\n");
  const { text, reasoning, calls } = readReply(chunks.filter((line) => !line.includes('"prompt_progress"')).join("\n"));
  if (text || reasoning || calls.length > 0) entry.firstTokenAt = performance.now();
}

function imposed(chat: Exchange["request"], { model, settings, entries }: Tape): Exchange["request"] {
  const { max_completion_tokens: asked, ...rest } = chat;
  const { maxTokens, temperature, thinking, seed, cold } = settings;
  return {
    ...rest,
    model,
    max_tokens: Math.min(maxTokens, asked ?? chat.max_tokens ?? maxTokens),
    seed: requestSeed(seed, entries.length),
    ...(temperature !== undefined && { temperature }),
    ...(thinking !== undefined && {
      chat_template_kwargs: { ...chat.chat_template_kwargs, enable_thinking: thinking },
    }),
    ...(cold && entries.length === 0 && { cache_prompt: false }),
    // With timings in every piece, llama-server gives counts even for a reply that the agent cuts short.
    ...(chat.stream === true && { stream_options: { include_usage: true }, timings_per_token: true }),
  };
}

/** The seed of an attempt's request, counted from 0. Under one seed for all, every draft would be the same. */
export function requestSeed(seed: number, request: number): number {
  return createHash("sha256").update(`${seed} ${request}`).digest().readUInt32BE() >>> 1;
}

function isChat({ method, url = "" }: IncomingMessage): boolean {
  return method === "POST" && CHAT_PATH.test(url);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
}

async function listen(where: ListenOptions, handle: RequestListener): Promise<Server> {
  const server = http.createServer({ keepAliveTimeout: 0 }, handle).listen(where);
  await once(server, "listening");
  return server;
}

async function shut(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  server.closeAllConnections();
  await closed;
}
