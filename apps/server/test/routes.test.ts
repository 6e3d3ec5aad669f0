import { execFile } from "node:child_process";
import { request } from "node:http";
import { promisify } from "node:util";
import { machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { inSession, serving } from "./serving.ts";

/** fetch would mend the path and the Host. */
function raw(url, { path = "/health", method = "GET", headers, body }) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { path, method, headers }, (response) => resolve(response.resume().statusCode)).on(
      "error",
      reject,
    );
    sent.end(body);
  });
}

it("answers curl as the manual uses it, under gaia-bash --serve", async (context) => {
  needsPrograms(context, "curl");
  const { url, root } = await serving({
    app: "cli",
    args: ["--serve"],
    files: { "a.sh": "#!/bin/sh\necho hi\n" },
    replies: () => "An answer.",
  });
  const local = url.replace("127.0.0.1", "localhost");
  const curl = async (path, ...args) =>
    (await promisify(execFile)("curl", ["-s", "--noproxy", "*", local + path, ...args])).stdout;
  const post = (path, body) => curl(path, "-H", "Content-Type: application/json", "-d", body);
  const messages = '"messages": [{"role": "user", "content": "explain awk"}]';

  expect(
    JSON.parse(await post("/v1/chat/completions", `{${messages}, "stream": false}`)).choices[0].message.content,
  ).toBe("An answer.");
  expect(await post("/v1/chat/completions", `{${messages}, "stream": true}`)).toMatch(
    /^data: \{.*data: \[DONE\]\n\n$/s,
  );
  expect(JSON.parse(await curl("/v1/tools")).tools.find(({ name }) => name === "file_read").parameters).toContainEqual({
    name: "path",
    type: "string",
    required: true,
    description: expect.any(String),
  });
  expect(JSON.parse(await post("/v1/tools/bash_execute", '{"command": "sleep 60", "timeoutMs": 200}'))).toMatchObject({
    tool: "bash_execute",
    result: { timed_out: true, exit_code: -1, cwd: root },
  });
  expect(JSON.parse(await curl("/v1/tools/script_lint", "-d", '{"path":"a.sh"}')).result.diagnostics).toEqual([]);
  expect(JSON.parse(await curl("/health"))).toEqual({
    status: "ok",
    model: "Gemma-4-E4B-it-GGUF",
    tools: 17,
    port: Number(new URL(url).port),
    model_reachable: true,
  });
  expect(JSON.parse(await curl("/sessions"))).toEqual([]);
  expect(JSON.parse(await curl("/sessions/session-20260506-143045", "-X", "DELETE")).error.type).toBe("not_found");
});

describe("the routes", () => {
  it("keep one toolbelt between direct calls", async () => {
    const { send, sh } = await serving({ files: { "d/f": "one\n" } });
    const call = async (name, args) => (await send("POST", `/v1/tools/${name}`, args)).json.result;
    await call("bash_execute", { command: "cd d" });
    await call("read", { path: "f" });
    sh("echo two > d/f");
    expect(await call("file_write", { path: "f", content: "three" })).toMatchObject({ stale: true });
    expect(await call("file_read")).toMatchObject({ status: "error" });
  });

  it("list the model, and say when it cannot be reached", async () => {
    const { openai, send, lemonade } = await serving();
    expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(["Gemma-4-E4B-it-GGUF"]);
    await lemonade.close();
    expect((await send("GET", "/health")).json).toMatchObject({
      status: "ok",
      model_reachable: false,
      model_error: expect.any(String),
    });
  });

  it("describe themselves and every tool in OpenAPI", async () => {
    const { paths } = (await (await serving()).send("GET", "/openapi.json")).json;
    expect(Object.keys(paths)).toHaveLength(10 + 17);
    expect(paths["/v1/tools/file_edit"].post.requestBody.content["application/json"].schema.required).toEqual([
      "path",
      "old_string",
      "new_string",
    ]);
    expect(paths["/v1/chat/completions"].post.requestBody.content["application/json"].schema.required).toEqual([
      "messages",
    ]);
  });

  it("admit in OpenAPI to plain-text content and to streams, and name each operation", async () => {
    const { paths } = (await (await serving()).send("GET", "/openapi.json")).json;
    const { requestBody, responses } = paths["/v1/chat/completions"].post;
    const schema = z.fromJSONSchema(requestBody.content["application/json"].schema);
    const fits = (content) => schema.safeParse({ messages: [{ role: "user", content }] }).success;
    expect(["hi", [{ type: "text", text: "hi" }], 7].map(fits)).toEqual([true, true, false]);
    expect(Object.keys(responses[200].content)).toEqual(["application/json", "text/event-stream"]);
    const ids = Object.values(paths).flatMap((path) => Object.values(path).map(({ operationId }) => operationId));
    expect(new Set(ids).size).toBe(11 + 17);
  });

  it.for([
    ["POST", "/v1/tools/nope", "{}", 404],
    ["POST", "/v1/tools/file_read", "{nope", 400],
    ["POST", "/v1/tools/file_read", "[]", 400],
    ["POST", "/v1/tools/file_read", `{"a":${"[".repeat(100_000)}`, 400],
    ["GET", "/v1/chat/completions", undefined, 405],
    ["GET", "/nope", undefined, 404],
    ["GET", "/sessions/a.b", undefined, 400],
  ])("answer %s %s in OpenAI's error shape (%#)", async ([method, path, body, status]) => {
    const reply = await (await serving()).send(method, path, body);
    expect(reply).toMatchObject({ status, json: { error: { message: expect.any(String), type: expect.any(String) } } });
  });

  it("name the methods that a path takes", async () => {
    const { status, headers } = await (await serving()).send("POST", "/sessions/a");
    expect([status, headers.get("allow")]).toEqual([405, "GET, HEAD, DELETE"]);
  });

  it("refuse a body that is not UTF-8, and take one with a BOM or a real U+FFFD", async () => {
    const { url, sh } = await serving();
    const write = (text, encoding) =>
      fetch(`${url}/v1/tools/file_write`, { method: "POST", body: Buffer.from(text, encoding) });
    const refused = await write('{"path":"a","content":"café"}', "latin1");
    expect([refused.status, (await refused.json()).error.code, sh("ls")]).toEqual([400, "invalid_encoding", ""]);
    await write('\uFEFF{"path":"a","content":"café \uFFFD"}', "utf8");
    expect(sh("cat a")).toBe("café \uFFFD");
  });

  it("take brackets in a string for text", async () => {
    const { send } = await serving();
    expect((await send("POST", "/v1/tools/env_inspect", { a: `"${"[".repeat(200)}` })).status).toBe(200);
  });

  it("take a direct call as consent to read anything, and to replace a file unread", async () => {
    const { send, sh } = await serving({ files: { ".env": "A=1\n", notes: "old\n".repeat(100) } });
    sh("echo dear diary > ~/diary");
    for (const headers of [{}, inSession("s")]) {
      const call = async (name, args) => (await send("POST", `/v1/tools/${name}`, args, headers)).json.result;
      expect((await call("file_read", { path: ".env" })).content).toContain("A=1");
      expect((await call("file_read", { path: "~/diary" })).content).toContain("dear diary");
      sh("seq 100 > notes");
      await call("file_write", { path: "notes", content: "new\n" });
      expect(sh("cat notes")).toBe("new\n");
    }
  });

  it("keep session ids inside the store", async () => {
    const { url, chat, sh } = await serving();
    sh("mkdir -p ~/.gaia/sessions; echo '{\"messages\":[]}' > ~/.gaia/x.json");
    expect(await raw(url, { method: "DELETE", path: "/sessions/..%2Fx" })).toBe(400);
    expect((await chat("hi", {}, inSession("../x"))).status).toBe(400);
    expect(sh("ls ~/.gaia | grep -vx cache")).toBe("server.key\nsessions\nx.json\n");
  });
});

describe("the guard", () => {
  const touch = { path: "/v1/tools/bash_execute", method: "POST", body: '{"command":"touch m"}' };

  it("refuses web pages before doing anything", async () => {
    const { url, sh } = await serving();
    const foreign = [
      { origin: "https://page.example" },
      { origin: "null" },
      { origin: "http://localhost:3000" },
      { host: "page.example" },
      { host: "localhost.page.example:80" },
    ];
    for (const headers of foreign) expect([headers, await raw(url, { ...touch, headers })]).toEqual([headers, 403]);
    expect([sh("ls"), await raw(url, { method: "OPTIONS" })]).toEqual(["", 204]);
  });

  it("lets a named origin in, on errors too", async () => {
    const { send } = await serving({ args: ["--cors-origin", "http://localhost:3000/"] });
    const origin = "http://localhost:3000";
    const preflight = await send("OPTIONS", touch.path, undefined, {
      origin,
      "access-control-request-headers": "authorization",
    });
    expect([preflight.status, preflight.headers.get("access-control-allow-headers")]).toEqual([204, "authorization"]);
    expect((await send("GET", "/nope", undefined, { origin })).headers.get("access-control-allow-origin")).toBe(origin);
    expect((await send("GET", "/health")).headers.get("access-control-allow-origin")).toBeNull();
  });

  it("wants the key from the owner too once GAIA_API_KEY is set", async () => {
    const { send } = await serving({ env: { GAIA_API_KEY: "secret" } });
    const statuses = [undefined, "Bearer wrong", "secret", "Bearer secret"].map(
      async (authorization) => (await send("GET", "/sessions", undefined, authorization && { authorization })).status,
    );
    expect(await Promise.all(statuses)).toEqual([401, 401, 401, 200]);
  });

  it.for([
    [["--host", "0.0.0.0"], "GAIA_API_KEY"],
    [["--cors-origin", "*"], "one origin"],
    [["--allow", "tool:nope"], "not a rule"],
    [["--prot", "1"], "--prot"],
  ])("does not start with %j", async ([args, cause]) => {
    const ended = await (await machine()).run(["--port", "0", ...args], { app: "server" });
    expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  });

  it("names a port that is taken", async () => {
    const { run, lemonade } = await machine();
    const ended = await run(["--port", new URL(lemonade.url).port], { app: "server" });
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("another program uses that port") });
  });
});
