import { APPS, machine, processesMatching } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { connectClient } from "./clients.ts";

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
const initialize = (protocolVersion) => request("start", "initialize", { protocolVersion });
const bash = (id, command, more) =>
  request(id, "tools/call", { name: "bash_execute", arguments: { command }, ...more });
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });
const envelope = (version = "2026-07-28") => ({
  _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
});
const lines = (...messages) => messages.map((message) => `${JSON.stringify(message)}\n`).join("");
const replies = (stdout) => [...stdout.matchAll(/^(.+)\n/gm)].map(([, line]) => JSON.parse(line));
const byId = (messages) => Object.fromEntries(messages.map(({ id, result, error }) => [id, result ?? error]));

/** Sends each message on a line and closes stdin. */
async function pipe(...messages) {
  const { run, sh } = await machine();
  const { code, stdout } = await run([], { app: "mcp", stdin: lines(...messages) });
  expect(code).toBe(0);
  return { sh, answers: replies(stdout).filter(({ id }) => id !== "start") };
}

describe("the choice of a version", () => {
  it.for([
    { mode: "auto", version: "2026-07-28" },
    { mode: "legacy", version: "2025-11-25" },
  ])("gives $version to the 2.x client in its mode $mode", async (kind) => {
    const { call } = await connectClient(kind, [APPS.cli, "--mcp"], await machine());
    expect((await call("bash_execute", { command: "echo hi" })).structuredContent.stdout).toBe("hi\n");
  });

  it("answers server/discover, and lets the client fall back to initialize", async () => {
    const { answers } = await pipe(
      request(1, "server/discover", envelope()),
      initialize("2025-06-18"),
      bash(2, "true"),
    );
    expect(byId(answers)).toMatchObject({
      1: { supportedVersions: ["2026-07-28"], capabilities: { tools: {}, prompts: {} } },
      2: { isError: false },
    });
  });

  it("names what it supports to a client from the future, and runs a call that has no handshake", async () => {
    const { answers, sh } = await pipe(bash(1, "touch a", envelope("2099-01-01")), bash(2, "touch b", envelope()));
    expect(byId(answers)).toMatchObject({ 1: { data: { supported: ["2026-07-28"] } }, 2: { resultType: "complete" } });
    expect(sh("ls")).toBe("b\n");
  });

  it("ends a subscription when stdin closes", async () => {
    const { answers } = await pipe(request(1, "subscriptions/listen", { notifications: {}, ...envelope() }));
    expect(answers).toMatchObject([{ method: "notifications/subscriptions/acknowledged" }, { id: 1, result: {} }]);
  });
});

it.for([{}, envelope()])("names a wrong parameter in one line (%#)", async (more) => {
  const { answers } = await pipe(
    request(1, "tools/call", more),
    request(2, "tools/call", { name: "file_read", arguments: "a.txt", ...more }),
    request(3, "prompts/get", { name: "posix-check", arguments: { path: 7 }, ...more }),
    request(4, "tools/list", { cursor: 7, ...more }),
  );
  const naming = (field) => ({
    code: -32602,
    message: expect.stringMatching(new RegExp(`^[^{\\n]+ params\\.${field}: expected [^{\\n]+$`)),
  });
  expect(byId(answers)).toMatchObject({
    1: naming("name"),
    2: naming("arguments"),
    3: naming("arguments.path"),
    4: naming("cursor"),
  });
});

describe("a batch", () => {
  it("gets one line, with a reply to each request and each bad member", async () => {
    const initialized = { jsonrpc: "2.0", method: "notifications/initialized" };
    const batch = [request(1, "no/such"), bash(2, "echo hi"), initialized, 7, request(3, "initialize")];
    const { answers } = await pipe(initialize("2025-03-26"), [initialized], batch);
    expect(answers.map((answer) => answer.length)).toEqual([4]);
    expect(byId(answers[0])).toMatchObject({
      1: { code: -32601 },
      2: { structuredContent: { stdout: "hi\n" } },
      3: { code: -32600 },
      null: { code: -32600 },
    });
  });

  it("is answered without its cancelled request", async () => {
    const batch = [bash(0, "sleep 7321"), request(1, "ping")];
    const { answers } = await pipe(initialize("2025-03-26"), batch, cancel(0));
    expect(answers).toEqual([[{ jsonrpc: "2.0", id: 1, result: {} }]]);
  });

  it.for([
    ["2025-06-18", 1, "2025-03-26"],
    ["2025-03-26", 0, "1 to 1000"],
    ["2025-03-26", 1001, "1 to 1000"],
  ])("under %s with %i messages is refused whole", async ([version, length, cause]) => {
    const { answers, sh } = await pipe(
      initialize(version),
      Array.from({ length }, (_, id) => bash(id, "touch a")),
    );
    expect(answers).toMatchObject([{ id: null, error: { code: -32600, message: expect.stringContaining(cause) } }]);
    expect(sh("ls")).toBe("");
  });
});

it.for([
  [0, {}],
  ["", {}],
  [0, envelope()],
])("cancels the request with the id %j, and keeps the shell (%#)", async ([id, more]) => {
  const { child, ended } = (await machine()).start([], { app: "mcp", stdin: null });
  child.stdin.write(lines(bash(id, "X=kept; sleep 7322", more)));
  await expect.poll(() => processesMatching("sleep 7322")).not.toEqual([]);
  child.stdin.write(lines(cancel(id)));
  await expect.poll(() => processesMatching("sleep 7322")).toEqual([]);
  child.stdin.end(lines(bash(1, "echo $X", more)));
  expect(replies((await ended).stdout)).toMatchObject([{ id: 1, result: { structuredContent: { stdout: "kept\n" } } }]);
});
