import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { calling, processesMatching } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { inSession, serving } from "./serving.ts";

const MIB = 2 ** 20;
const CHAT = "/v1/chat/completions";
const WRITE = "/v1/tools/file_write";
const picture = (bytes) => [
  { type: "text", text: "What is this?" },
  { type: "image_url", image_url: { url: `data:image/png;base64,${"A".repeat(bytes)}` } },
];
/** The scripted model would count an image's bytes as text. */
const SEEING = { bytesPerToken: 10_000 };

/** Sends the start of a body and never the rest. `sent` settles when it has gone out, and `reply` on an answer. */
function unfinished(url, path, start, length) {
  const post = request(url + path, { method: "POST", headers: length ? { "content-length": length } : {} });
  onTestFinished(() => void post.destroy());
  const reply = new Promise((resolve) => {
    post
      .on("error", () => {})
      .on("response", async (response) => resolve(JSON.parse(Buffer.concat(await response.toArray())).error));
  });
  return { post, reply, sent: new Promise((resolve) => post.write(start, resolve)) };
}

describe("a chat that is far beyond the window", () => {
  const text = "word ".repeat(MIB / 4);
  const opening = '{"messages":[{"role":"user","content":"';

  it.for([
    ["with its length", opening + text, 15 * MIB],
    ["in chunks", opening + text],
    ["in many messages", `{"messages":[${'{"role":"user","content":"word"},'.repeat(40_000)}`],
    ["posing as an image", `${opening}\\"url\\":\\"data:image/png;${text}`],
    ["after an image", `{"messages":[{"content":${JSON.stringify(picture(MIB))}},{"content":"${text}`],
  ])("is refused before the rest has been sent, %s", async ([, start, length]) => {
    const { url, lemonade } = await serving();
    expect(await unfinished(url, CHAT, start, length).reply).toMatchObject({
      status: 400,
      code: "context_length_exceeded",
      message: expect.stringContaining("16384 tokens"),
    });
    expect(lemonade.chats).toEqual([]);
  });

  it("gets its refusal 16 times at once, and on a connection that is to be closed", async () => {
    const { url, chat } = await serving();
    const huge = text.repeat(12);
    const replies = await Promise.all(Array.from({ length: 16 }, () => chat(huge)));
    expect(replies.map(({ status }) => status)).toEqual(Array(16).fill(400));
    const socket = connect(new URL(url).port, "127.0.0.1").pause();
    const head = `POST ${CHAT} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: ${huge.length}\r\n\r\n`;
    await new Promise((resolve) => socket.write(head + huge, resolve));
    expect(String(Buffer.concat(await socket.toArray()))).toContain("context_length_exceeded");
  });

  it("is judged by the window that the model really has", async () => {
    const { chat } = await serving({
      flavour: "llama-server",
      contextSize: 131_072,
      bytesPerToken: 16,
      replies: ["Read."],
    });
    expect((await chat(text)).json.choices[0].message.content).toBe("Read.");
  });

  it("is not a long history, which is summarised", async () => {
    const { chat } = await serving({ replies: () => "Ok." });
    const past = Array.from({ length: 200 }, (_, n) => ({
      role: n % 2 ? "assistant" : "user",
      content: text.slice(0, 2000),
    }));
    expect((await chat("", { messages: [...past, { role: "user", content: "hi" }] })).status).toBe(200);
  });
});

describe("large bodies", () => {
  it("may be an image or a file, time after time", async () => {
    const { chat, send, sh, lemonade } = await serving({ ...SEEING, replies: () => "A cat." });
    for (let n = 0; n < 4; n++) {
      expect((await chat(picture(15 * MIB))).status).toBe(200);
      expect((await send("POST", WRITE, { path: `f${n}`, content: "x".repeat(15 * MIB) })).status).toBe(200);
    }
    expect(lemonade.chats[3].bytes).toBeGreaterThan(15 * MIB);
    expect(Number(sh("wc -c < f3"))).toBe(15 * MIB);
  });

  it("may be an image whose start is split between chunks, or saved as UTF-16", async () => {
    const { url } = await serving({ ...SEEING, replies: () => "A cat." });
    const body = JSON.stringify({ messages: [{ role: "user", content: picture(2 * MIB) }] }, null, 2);
    for (const bytes of [Buffer.from(body), Buffer.from(`\uFEFF${body}`, "utf16le")]) {
      const post = request(url + CHAT, { method: "POST" });
      for (let at = 0; at < 700; at++) post.write(bytes.subarray(at, at + 1));
      const [response] = await once(post.end(bytes.subarray(700)), "response");
      expect(response.resume().statusCode).toBe(200);
    }
  });

  it("are refused over 16 MiB, declared or not, and with too many values", async () => {
    const { url, send } = await serving();
    expect((await unfinished(url, WRITE, "{", 16 * MIB + 1).reply).status).toBe(413);
    expect((await unfinished(url, WRITE, " ".repeat(16 * MIB + 1)).reply).status).toBe(413);
    expect((await send("POST", WRITE, { a: Array(300_000).fill({}) })).json.error.code).toBe("too_many_values");
  });

  it("are bounded while their turns run, and leave room for small ones", async () => {
    let open = () => {};
    const gate = new Promise((resolve) => {
      open = resolve;
    });
    const { chat, send, lemonade } = await serving({ ...SEEING, replies: () => ({ text: "A cat.", gate }) });
    const running = Array.from({ length: 3 }, () => chat(picture(15.9 * MIB)));
    await expect.poll(() => lemonade.chats.length).toBe(3);
    const refused = await chat(picture(2 * MIB));
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "1"]);
    expect((await send("POST", WRITE, { path: "f", content: "x".repeat(MIB / 2) })).status).toBe(200);
    open();
    expect((await Promise.all(running)).map(({ status }) => status)).toEqual([200, 200, 200]);
    expect((await chat(picture(2 * MIB))).status).toBe(200);
  });

  it("that never end keep nobody out", async () => {
    const { url, send, chat } = await serving({ replies: ["Here."] });
    const idle = Array.from({ length: 70 }, () => unfinished(url, CHAT, "{", 16 * MIB));
    const stalled = Array.from({ length: 3 }, () => unfinished(url, WRITE, " ".repeat(16 * MIB - 1), 16 * MIB));
    await Promise.all([...idle, ...stalled].map(({ sent }) => sent));
    expect((await chat("hi")).status).toBe(200);
    expect((await send("POST", WRITE, { path: "f", content: "x".repeat(15 * MIB) })).status).toBe(200);
    expect((await Promise.race(stalled.map(({ reply }) => reply))).code).toBe("too_many_bytes");
  });
});

describe("while another caller's command runs", () => {
  const execute = (send, command, more, headers) =>
    send("POST", "/v1/tools/bash_execute", { command, ...more }, headers);
  const UNTIL_RELEASED = "until [ -e release ]; do sleep 0.05; done";

  it("other tools, sessions and chats do not wait, and the shared shell's calls take turns", async () => {
    const { send, chat, sh } = await serving({
      args: ["-y"],
      files: { "a.sh": "#!/bin/sh\necho hi\n", "t.bats": '@test "t" { true; }\n' },
      replies: [calling("bash_execute", { command: "true" }), "Done."],
    });
    sh("git init -q");
    const busy = [{}, inSession("busy")].map((headers, n) =>
      execute(send, `touch began${n}; ${UNTIL_RELEASED}; X=7`, { timeout_ms: 600_000 }, headers),
    );
    await expect.poll(() => sh("ls")).toMatch(/began0\nbegan1/);
    const queued = execute(send, "echo $X", { timeout_ms: 600_000 });
    const calls = {
      file_read: { path: "a.sh" },
      file_write: { path: "b.sh", content: "#!/bin/sh\n" },
      file_search: { pattern: "*.sh" },
      script_lint: { path: "a.sh" },
      script_test: { path: "t.bats" },
      git_status: {},
      env_inspect: {},
      process_list: {},
      man_lookup: { command: "cd" },
    };
    for (const [name, args] of Object.entries(calls)) {
      expect([name, (await send("POST", `/v1/tools/${name}`, args)).json.result.error]).toEqual([name, undefined]);
    }
    expect((await execute(send, "echo own", {}, inSession("s"))).json.result.stdout).toBe("own\n");
    expect((await chat("go")).status).toBe(200);
    sh("touch release");
    await Promise.all(busy);
    expect((await queued).json.result.stdout).toBe("7\n");
  });

  it("a command gives up at its own time limit, and never runs", async () => {
    const { send, sh } = await serving();
    const busy = execute(send, `touch began; ${UNTIL_RELEASED}`, { timeout_ms: 15_000 });
    await expect.poll(() => sh("ls")).toBe("began\n");
    const { result } = (await execute(send, "touch late", { timeout_ms: 500 })).json;
    sh("touch release");
    expect([result.timed_out, (await busy).json.result.exit_code]).toEqual([true, 0]);
    expect((await execute(send, "ls")).json.result.stdout).toBe("began\nrelease\n");
  });

  it("a 257th call is refused", async () => {
    const { send } = await serving();
    const calls = Array.from({ length: 257 }, () =>
      execute(send, "sleep 7430", { timeout_ms: 600_000 }).catch(() => {}),
    );
    expect((await Promise.race(calls)).status).toBe(429);
    await expect.poll(() => processesMatching("sleep 7430")).toHaveLength(1);
  });
});
