import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { preloading, serving, startOn } from "./serving.ts";

const STRANGER = { uid: 54_321, gid: 54_321 };
const TOUCH = ["/v1/tools/bash_execute", "-d", '{"command":"touch m"}'];
const keyOf = ({ home }) => readFileSync(join(home, ".gaia/server.key"), "utf8").trim();
const bearer = (key) => ({ authorization: `Bearer ${key}` });
const onLinux = it.skipIf(process.platform !== "linux");
const hasIPv6 = Object.values(networkInterfaces()).some((addresses) => addresses.some((a) => a.address === "::1"));

function needsStranger(context) {
  needsPrograms(context, "curl");
  if (process.geteuid() !== 0) context.skip("only root can act as a second user");
}

async function curl(user, url, path, ...args) {
  const all = ["-qsg", "--noproxy", "*", "-w", "\n%{http_code}", url + path, ...args];
  const { stdout } = await promisify(execFile)("curl", all, { cwd: "/", ...user });
  return { status: Number(stdout.slice(-3)), json: JSON.parse(stdout.slice(0, -4)) };
}

describe("with no key set", () => {
  onLinux.for([
    ["127.0.0.1", "127.0.0.1"],
    ["127.0.0.2", "127.0.0.2"],
    ["::1", "[::1]"],
    ["127.0.0.1", "[::ffff:127.0.0.1]"],
  ])("on %s, called as %s, the owner passes and another user needs the key", async ([host, called], context) => {
    needsStranger(context);
    if (called.includes(":") && !hasIPv6) context.skip("there is no IPv6 here");
    const server = await serving({ args: ["--host", host] });
    const call = (user, ...args) =>
      curl(user, `http://${called}:${new URL(server.url).port}`, ...TOUCH, "-H", "Host: localhost", ...args);
    const refused = await call(STRANGER);
    expect(refused).toMatchObject({ status: 401, json: { error: { message: expect.stringContaining("server.key") } } });
    expect(refused.json.error.message).not.toContain(server.home);
    expect((await call(STRANGER, "-H", "Authorization: Bearer none")).status).toBe(401);
    expect(server.sh("ls")).toBe("");
    expect((await call(STRANGER, "-H", `Authorization: Bearer ${keyOf(server)}`)).status).toBe(200);
    expect((await call({})).status).toBe(200);
  });

  onLinux("another user gets nothing but a bare /health", async (context) => {
    needsStranger(context);
    const { url, lemonade } = await serving({ app: "cli", args: ["--serve", "-m", "private-model"] });
    for (const path of ["/sessions", "/v1/models", "/v1/tools", "/openapi.json", "/v1/chat/completions", "/health/x"]) {
      expect([path, (await curl(STRANGER, url, path)).status]).toEqual([path, 401]);
    }
    await lemonade.close();
    expect(await curl(STRANGER, url, "/health")).toEqual({
      status: 200,
      json: { status: "ok", tools: 17, port: Number(new URL(url).port), model_reachable: false },
    });
  });

  onLinux("a user who has hung up before being looked up does not pass for root", async (context) => {
    needsStranger(context);
    const { url, child, output, sh } = await serving({ args: ["--debug"] });
    // With a body this long, the server stops reading before it comes to the end of the connection.
    const body = TOUCH[2].padEnd(70_000);
    const request = `POST ${TOUCH[0]} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
    const script = `for n in {1..10}; do printf %s "$0" > /dev/tcp/127.0.0.1/${new URL(url).port}; done`;
    child.kill("SIGSTOP");
    await promisify(execFile)("bash", ["-c", script, request], { cwd: "/", ...STRANGER });
    child.kill("SIGCONT");
    await expect.poll(() => output.stderr.match(/(?<=^POST .*)\d+$/gm)).toEqual(Array(10).fill("401"));
    expect(sh("ls")).toBe("");
  });

  onLinux("a key counts for its own request, not for its connection", async (context) => {
    needsStranger(context);
    const server = await serving();
    const each = [
      "-s",
      "--noproxy",
      "*",
      "-o",
      "/dev/null",
      "-w",
      "%{http_code}/%{num_connects} ",
      `${server.url}/sessions`,
    ];
    const args = ["-q", "-H", `Authorization: Bearer ${keyOf(server)}`, ...each, "--next", ...each];
    const twice = async (user) => (await promisify(execFile)("curl", args, { cwd: "/", ...user })).stdout;
    expect([await twice(STRANGER), await twice({})]).toEqual(["200/1 401/0 ", "200/1 200/0 "]);
  });

  onLinux("the owner passes with a made-up key, and on many connections at once", async () => {
    const { send } = await serving();
    const replies = await Promise.all(
      Array.from({ length: 200 }, () => send("GET", "/v1/models", undefined, bearer("none"))),
    );
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  });

  it("what a proxy forwards needs the key", async () => {
    const server = await serving();
    for (const name of ["Forwarded", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP", "Via"]) {
      const get = async (headers) =>
        (await server.send("GET", "/sessions", undefined, { [name]: "x", ...headers })).status;
      expect([name, await get(), await get(bearer(keyOf(server)))]).toEqual([name, 401, 200]);
    }
  });

  onLinux("a command in a sandbox with the network cannot get out through the server", async (context) => {
    needsPrograms(context, "bwrap", "curl");
    let command = "";
    const server = await serving({
      replies: ({ messages }) =>
        messages.at(-1).role === "tool" ? { finish: "never" } : calling("bash_execute", { command }),
    });
    command = `curl -s --noproxy '*' ${server.url}${TOUCH[0]} -d '${TOUCH[2]}'; cat ~/.gaia/server.key`;
    server.start(["-p", "--sandbox-network", "go"]);
    await expect.poll(() => server.lemonade.chats.length).toBe(2);
    const { content } = server.lemonade.chats[1].messages.at(-1);
    expect(content).toContain("invalid_api_key");
    expect(content).not.toContain(keyOf(server));
    expect(server.sh("ls")).toBe("");
    // The sandbox is still running.
    expect((await curl({}, server.url, "/sessions")).status).toBe(200);
    expect((await server.send("GET", "/sessions")).status).toBe(200);
  });

  onLinux("nor can the server's own sandboxed commands read its sessions", async (context) => {
    needsPrograms(context, "bwrap", "curl");
    const { url, send } = await serving({ args: ["--sandbox-network"] });
    const { json } = await send("POST", TOUCH[0], { command: `curl -s --noproxy '*' ${url}/sessions` });
    expect(json.result.stdout).toContain("invalid_api_key");
  });

  onLinux("the owner passes from a container that is no sandbox", async (context) => {
    needsStranger(context);
    needsPrograms(context, "bwrap", "unshare");
    const { url } = await serving();
    const client = spawn("unshare", ["--pid", "--fork", "curl", "-fs", "--noproxy", "*", `${url}/sessions`]);
    onTestFinished(() => void client.kill());
    expect(await once(client, "exit")).toEqual([0, null]);
  });
});

describe("the key file", () => {
  it("is private, is named but not shown, and is the same for servers that start together or later", async () => {
    const host = await machine();
    const servers = [...(await Promise.all([startOn(host), startOn(host)])), await startOn(host)];
    const file = join(host.home, ".gaia/server.key");
    expect([statSync(file).mode & 0o777, keyOf(host)]).toEqual([0o600, expect.stringMatching(/^[0-9a-f]{64}$/)]);
    for (const { output, send } of servers) {
      expect(output.stderr).toContain(file);
      expect(output.stderr + output.stdout).not.toContain(keyOf(host));
      expect((await send("GET", "/sessions", undefined, { via: "x", ...bearer(keyOf(host)) })).status).toBe(200);
    }
  });

  it.for([
    ["saved with a BOM and CRLF", "printf '\\xef\\xbb\\xbfmine\\r\\n' > $f", 200],
    ["that others could read", "echo mine > $f; chmod 644 $f", 401],
    ["that is empty", ": > $f", 401],
  ])("%s ends up private and usable", async ([, script, status]) => {
    const host = await machine();
    host.sh(`umask 077; mkdir ~/.gaia; f=~/.gaia/server.key; ${script}`);
    const { send } = await startOn(host);
    const get = async (key) => (await send("GET", "/sessions", undefined, { via: "x", ...bearer(key) })).status;
    expect([await get("mine"), await get(""), await get(keyOf(host))]).toEqual([status, 401, 200]);
    expect(statSync(join(host.home, ".gaia/server.key")).mode & 0o777).toBe(0o600);
  });

  onLinux.for([
    ["a file in the folder's place", "touch ~/.gaia"],
    ["a pipe", "mkdir ~/.gaia; mkfifo ~/.gaia/server.key"],
    ["a read-only home", process.geteuid?.() === 0 ? "rmdir ~; ln -s /proc/sys ~" : "chmod 500 ~"],
  ])("cannot be had with %s, which stops only strangers", async ([, script]) => {
    const host = await machine();
    host.sh(script);
    const { send, output } = await startOn(host);
    expect(output.stderr).toMatch(/No key can be kept in .*Set GAIA_API_KEY/s);
    expect((await send("GET", "/v1/tools")).status).toBe(200);
    expect((await send("GET", "/v1/tools", undefined, { via: "x", ...bearer("undefined") })).status).toBe(401);
  });

  it.for([true, false])("is needed by everyone on another system (home is writable: %s)", async (writable) => {
    const host = await machine({ env: preloading('Object.defineProperty(process, "platform", { value: "darwin" });') });
    if (!writable) host.sh("touch ~/.gaia");
    const { send, output, child, ended } = await startOn(host);
    const [, file] = /Every caller needs the key in (.*)/.exec(output.stderr);
    expect((await send("GET", "/v1/tools")).status).toBe(401);
    expect((await send("GET", "/v1/tools", undefined, bearer(readFileSync(file, "utf8").trim()))).status).toBe(200);
    child.kill();
    await ended;
    expect(statSync(file, { throwIfNoEntry: false }) !== undefined).toBe(writable);
  });
});

it("with GAIA_API_KEY set, only that key opens more than a bare /health, under any name beyond loopback", async (context) => {
  needsPrograms(context, "curl");
  const host = await machine();
  const secret = randomUUID();
  await startOn(host);
  const { url, output } = await startOn(host, ["--host", "0.0.0.0"], { env: { GAIA_API_KEY: secret } });
  const get = (path, key) => curl({}, url, path, "-H", "Host: box.example", "-H", `Authorization: Bearer ${key}`);
  const replies = await Promise.all(["", keyOf(host), secret].map((key) => get("/sessions", key)));
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 200]);
  const [bare, whole] = [await get("/health", ""), await get("/health", secret)];
  expect([bare.status, bare.json.model, whole.json.model]).toEqual([200, undefined, "Gemma-4-E4B-it-GGUF"]);
  expect(output.stderr).not.toContain(secret);
});
