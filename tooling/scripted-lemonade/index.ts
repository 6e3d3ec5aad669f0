import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { BACKEND_PATH, install, lemonadeAnswer, plainAnswer, pull } from "./admin-routes.ts";
import { Catalogue, type ServedModel } from "./catalogue.ts";
import { chatRoute, ollamaChatRoute, parseStrictly } from "./chat-route.ts";
import { Refusal, sendJson } from "./exchange.ts";
import { ryzenHealth } from "./personalities/ryzenai.ts";
import type { ChatBody, RecordedChat, RecordedRequest, ScriptedLemonadeOptions } from "./script.ts";

export type * from "./script.ts";

export interface ScriptedLemonade {
  /** The base URL, such as `http://127.0.0.1:40001/api/v1`. */
  url: string;
  port: number;
  requests: RecordedRequest[];
  chats: RecordedChat[];
  /** The live catalogue. Clear `loadedAt` to evict a model, and `downloaded` to delete it. */
  models: ServedModel[];
  /** Each time that a backend was really started. */
  loads: { model: string; contextSize: number }[];
  /** The models and backends fetched so far, by `/pull` or unasked. */
  downloads: string[];
  close(): Promise<void>;
}

/** Starts a stand-in for Lemonade Server on a loopback port. */
export async function startScriptedLemonade(options: ScriptedLemonadeOptions = {}): Promise<ScriptedLemonade> {
  const { flavour = "lemonade", host = "127.0.0.1", apiKey } = options;
  const catalogue = new Catalogue(options);
  const chat = chatRoute(catalogue, options);
  const requests: RecordedRequest[] = [];
  const chats: RecordedChat[] = [];
  const prefix = flavour === "lemonade" ? /^(\/api)?\/v[01](?=\/)/ : /^\/v1(?=\/)/;
  let closing = false;

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await buffer(request);
    const { method = "GET", url: path = "/", headers } = request;
    const record: RecordedRequest = { method, path, headers, body: undefined, bytes: raw.length, hungUp: false };
    requests.push(record);
    response.once("close", () => {
      record.hungUp = !response.writableEnded && !response.errored && !closing;
    });
    const running = catalogue.models.find(({ loadedAt, recipe }) => loadedAt && recipe === "ryzenai-llm");
    if (running && !options.hidesBackend && path === `${BACKEND_PATH}/health`)
      return sendJson(response, 200, ryzenHealth(running));
    if (apiKey && path !== "/live" && headers.authorization !== `Bearer ${apiKey}`) {
      throw new Refusal(401, { error: "Invalid or missing API key" });
    }
    const body = parseBody(raw);
    record.body = body;

    const url = new URL(path, `http://${headers.host}`);
    const route = prefix.test(url.pathname) ? `${method} ${url.pathname.replace(prefix, "")}` : "";
    if (route === "POST /chat/completions") {
      const recorded = recordChat(record);
      chats.push(recorded);
      return chat(recorded, response);
    }
    if (flavour === "lemonade" && route === "POST /pull") {
      if (options.offline) throw new Refusal(400, { code: "lemond_offline", error: "Lemond is in offline mode" });
      return pull(response, catalogue.find(body.model_name), catalogue);
    }
    if (flavour === "lemonade" && route === "POST /install") return install(response, catalogue);
    if (flavour === "ollama" && path === "/api/chat")
      return sendJson(response, 200, ollamaChatRoute(body, catalogue, options));
    if (flavour === "lemonade" && path === "/live") return sendJson(response, 200, { status: "ok" });
    const answer =
      flavour === "lemonade"
        ? lemonadeAnswer(route, url, body, catalogue)
        : plainAnswer(`${method} ${url.pathname}`, body, catalogue, flavour);
    if (answer === undefined) throw new Refusal(404, { error: { message: "Not found", type: "not_found_error" } });
    sendJson(response, 200, answer);
  }

  const server = createServer({ noDelay: true }, (request, response) => {
    serve(request, response)
      .catch((error: unknown) => {
        if (response.headersSent) return;
        const refusal = error instanceof Refusal ? error : new Refusal(400, { error: `The script failed: ${error}` });
        sendJson(response, refusal.status, refusal.body);
      })
      .finally(() => response.end());
  });
  await once(server.listen(options.port ?? 0, host), "listening");
  const { port } = server.address() as AddressInfo;
  const { models, loads, downloads } = catalogue;
  const url = `http://${host === "::1" ? "[::1]" : host}:${port}${flavour === "lemonade" ? "/api" : ""}/v1`;

  const close = (): Promise<void> =>
    new Promise((resolve) => {
      closing = true;
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url, port, requests, chats, models, loads, downloads, close };
}

function parseBody(raw: Buffer): Record<string, unknown> {
  try {
    return raw.length === 0 ? {} : (parseStrictly(raw.toString()) as Record<string, unknown>);
  } catch (error) {
    throw new Refusal(400, { error: `Invalid JSON in request body: ${error}` });
  }
}

function recordChat(record: RecordedRequest): RecordedChat {
  return {
    ...(record.body as ChatBody),
    bytes: record.bytes,
    prompt: "",
    cut: false,
    promptTokens: 0,
    cachedTokens: 0,
    get hungUp(): boolean {
      return record.hungUp;
    },
  };
}
