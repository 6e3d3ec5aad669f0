import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import type { ModelEvent } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import { scriptedLemonade } from "@gaia/test-kit";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, connect, failureOf, tools } from "./ask.ts";

async function modelOn(listener: RequestListener, path = "", scheme = "http") {
  const server = createServer(listener);
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return new LemonadeModel({ baseUrl: `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}${path}` });
}

describe("a base URL", () => {
  test.for(["lemonade", "llama-server"] as const)("of %s works however it is typed", async (flavour) => {
    const { port } = await scriptedLemonade({ flavour, replies: () => "Found." });
    const host = `localhost:${port}`;
    const paths = ["", "/", "/v1/", "/api", "/api/v1", "//v1", "/v1/chat/completions"];
    for (const baseUrl of [host, `:${port}`, ` HTTP://${host}\r`, ...paths.map((path) => `http://${host}${path}`)]) {
      expect((await ask(new LemonadeModel({ baseUrl }))).text, baseUrl).toBe("Found.");
    }
  });

  test("with localhost finds a server that listens on ::1 alone", async ({ skip }) => {
    const addresses = Object.values(networkInterfaces()).flat();
    if (!addresses.some((each) => each?.address === "::1")) skip("This machine has no IPv6 loopback");
    const { port } = await scriptedLemonade({ host: "::1", replies: ["Found."] });
    expect((await ask(new LemonadeModel({ baseUrl: `localhost:${port}` }))).text).toBe("Found.");
  });

  test("may hold a password, which is sent and never shown", async () => {
    const server = await scriptedLemonade();
    const info = await new LemonadeModel({ baseUrl: `me:p%40ss@127.0.0.1:${server.port}` }).prepare();
    expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
    expect(info.engine).not.toContain("me:");
  });

  test.for(["ftp://localhost", "http://", "two words", "localhost:99999"])("such as %j is refused", async (baseUrl) => {
    expect((await failureOf(new LemonadeModel({ baseUrl }).prepare())).message).toContain("is not a server URL");
  });

  test("of something else says so", async () => {
    const page = await modelOn((_, response) => response.end("<html>Welcome</html>"));
    expect((await failureOf(page.prepare())).message).toContain("no OpenAI-compatible API");
    const plain = await modelOn((_, response) => response.end(), "", "https");
    expect((await failureOf(plain.prepare())).message).toContain("Try http://");
    const moved = await modelOn((_, response) => response.writeHead(308, { location: "/elsewhere" }).end());
    expect((await failureOf(moved.prepare())).message).toContain("redirects to /elsewhere");
  });
});

test("a stopped server is named with the way to start it, and used again once it is back", async () => {
  const { server, model } = await connect();
  await model.prepare();
  await server.close();
  const error = await failureOf(ask(model));
  expect(error).toMatchObject({ code: "unreachable", retryable: true, message: expect.stringContaining("`lemond`") });
  await scriptedLemonade({ port: server.port, replies: ["Back."] });
  expect((await ask(model)).text).toBe("Back.");
});

test("OPENAI_* variables change nothing", async () => {
  const other = await scriptedLemonade();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("OPENAI_BASE_URL", other.url);
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "secret");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Token: secret");
  const { server, model } = await connect({ replies: ["ok"] });
  await ask(model);
  expect(JSON.stringify(server.requests)).not.toContain("secret");
  expect(other.requests).toEqual([]);
});

describe("another kind of server", () => {
  const models = [{ id: "small:latest" }];

  test.for([
    ["llama-server", "llama-server at", 6000],
    ["vllm", "vLLM at", 6000],
    ["ollama", "Ollama at", 6000],
    ["openai", "the server at", 16_384],
  ] as const)("%s serves its only model, at the window that it tells", async ([flavour, engine, contextSize]) => {
    const { server, model } = await connect({ flavour, models, contextSize: 6000, replies: ["Hi."] });
    expect(await model.prepare()).toMatchObject({ engine: expect.stringContaining(engine), contextSize });
    expect(model.id).toBe("small:latest");
    expect((await ask(model)).text).toBe("Hi.");
    expect(server.chats[0]).not.toHaveProperty("ctx_size");
  });

  test("llama-server tells the model's size and what its template keeps", async () => {
    const { model } = await connect({
      flavour: "llama-server",
      models: [{ id: "small", parameters: 3e9, dropsCalls: true }],
    });
    const supports = { tools: true, callsInHistory: false, prefill: true };
    expect(await model.prepare()).toMatchObject({ parameters: 3e9, supports });
  });

  test("with several models asks the user to choose, and takes Ollama's short names", async () => {
    const { server, model } = await connect({ flavour: "ollama", models: [...models, { id: "large:latest" }] });
    expect((await failureOf(model.prepare())).message).toMatch(/Choose one of .*large:latest/);
    const named = new LemonadeModel({ baseUrl: server.url, model: "large" });
    await named.prepare();
    expect(named.id).toBe("large:latest");
  });

  test("warns when llama-server has another model than the one named", async () => {
    const { model } = await connect({ flavour: "llama-server", models }, { model: "large" });
    const events: ModelEvent[] = [];
    await model.prepare({ onEvent: (event) => events.push(event) });
    expect(events).toMatchObject([{ type: "notice", message: expect.stringContaining("serves only small") }]);
  });

  test.for(["llama-server", "ollama"] as const)("%s says when a model takes no tools", async (flavour) => {
    const { model } = await connect({ flavour, models: [{ id: "plain", ignoresTools: true }] });
    expect((await failureOf(ask(model, { tools }))).code).toBe("tools_unsupported");
  });

  test("is waited for while it loads", async () => {
    let asked = 0;
    const model = await modelOn((_, response) => {
      const loading = asked++ === 0;
      response.statusCode = loading ? 503 : 200;
      response.end(JSON.stringify(loading ? { error: { message: "Loading model" } } : { data: models }));
    });
    const events: ModelEvent[] = [];
    await model.prepare({ onEvent: (event) => events.push(event) });
    expect(events).toMatchObject([{ type: "progress", phase: "load" }]);
  });

  test("may offer chat alone, and answer in one piece", async () => {
    const message = { content: "Whole.", tool_calls: [{ function: { name: "bash", arguments: { command: "ls" } } }] };
    const model = await modelOn((request, response) => {
      response.writeHead(request.method === "POST" ? 200 : 404, { "content-type": "application/json" });
      response.end(JSON.stringify({ choices: [{ message, finish_reason: "tool_calls" }] }, null, 2));
    }, "/v1");
    expect(await ask(model)).toMatchObject({ text: "Whole.", calls: [{ arguments: '{"command":"ls"}' }] });
  });
});
