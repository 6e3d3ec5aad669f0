import { calling, machine, scriptedLemonade, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const rows = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => line.split(/ {2,}/));
const measured = (reply) => (chat) => (chat.max_tokens === 1 ? "ok" : reply);

describe("--base-url", () => {
  it("comes before the variables, even a wrong one", async () => {
    const other = await scriptedLemonade({ replies: ["From the other."] });
    const { run, lemonade } = await machine({ env: { GAIA_BASE_URL: "htp://x" } });
    expect(await run(["-p", "--base-url", other.url, "hi"])).toMatchObject({ code: 0, stdout: "From the other.\n" });
    expect(lemonade.requests).toEqual([]);
  });

  it.for([["cli", "-p", "hi"], ["server", "--port", "0"], ["mcp"]])(
    "is refused by the %s if it is no URL",
    async ([app, ...args]) => {
      const { code, stderr } = await (await machine()).run(["--base-url", "ftp://x", ...args], { app });
      expect([code, stderr]).toEqual([2, expect.stringContaining("--base-url must be an http(s) URL")]);
    },
  );

  it("is used by the REST server", async () => {
    const other = await scriptedLemonade({ replies: ["From the other."] });
    const { output } = (await machine()).start(["--port", "0", "--base-url", other.url], { app: "server" });
    await expect.poll(() => output.stderr, { timeout: 30_000 }).toMatch(/http:\S+\d/);
    const body = JSON.stringify({ messages: [{ role: "user", content: "hi" }] });
    const url = `${/http:\S+\d/.exec(output.stderr)[0]}/v1/chat/completions`;
    const answer = await (await fetch(url, { method: "POST", body })).json();
    expect(answer.choices[0].message.content).toBe("From the other.");
  });

  it("gives the MCP server a model for commit messages", async () => {
    const { run, sh, lemonade } = await machine({ replies: ["Add a"], files: { a: "1\n" } });
    sh("git init -q; git config user.name A; git config user.email a@example.com");
    const params = { name: "git_commit", arguments: { paths: ["a"] } };
    const stdin = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
    expect((await run([], { app: "mcp", stdin })).stdout).toContain("A message is needed");
    await run(["--base-url", lemonade.url], { app: "mcp", stdin });
    expect(sh("git log --format=%s")).toBe("Add a\n");
  });
});

describe("--list-models", () => {
  it("shows size, device and fitness for tools, and loads nothing", async () => {
    const models = [
      { id: "Big-14B-FLM", recipe: "flm", labels: ["tool-calling"], size: 9.04, downloaded: false },
      { id: "Llama-8B-NPU", recipe: "ryzenai-llm", labels: ["chat"], size: 8.1 },
      { id: "Tiny-1B-FLM", recipe: "flm", labels: ["tool-calling"], size: 0.7, loadedAt: 4096 },
      { id: "Embed", labels: ["embeddings"] },
    ];
    const { run, lemonade } = await machine({ models });
    const { code, stdout } = await run(["--list-models"]);
    expect([code, lemonade.loads, lemonade.downloads, lemonade.chats]).toEqual([0, [], [], []]);
    expect(rows(stdout)).toEqual([
      ["MODEL", "SIZE", "DEVICE", "TOOLS", "STATE"],
      ["Tiny-1B-FLM", "0.7 GB", "NPU", "no (guided)", "loaded"],
      ["Llama-8B-NPU", "8.1 GB", "NPU", "as text", "ready"],
      ["Big-14B-FLM", "9.0 GB", "NPU", "yes", "not downloaded"],
    ]);
  });

  it("keeps a name from acting on the terminal", async () => {
    const { run } = await machine({ flavour: "openai", models: [{ id: "a\x1b[2J\nb" }] });
    const { stdout } = await run(["--list-models"]);
    expect([rows(stdout).length, stdout.includes("\x1b")]).toEqual([2, false]);
  });

  it("fails with the cause if the server is down", async () => {
    const { run, lemonade } = await machine();
    await lemonade.close();
    expect(await run(["--list-models"])).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("Nothing answers"),
    });
  });
});

describe("--doctor", () => {
  const ECHO = calling("bash_execute", { command: "echo ready > ran" });

  it("names the NPU's backend and true window, and has a call made that does not run", async () => {
    const text = `<tool_call>${JSON.stringify(ECHO.calls[0])}</tool_call>`;
    const models = [{ id: "Llama-8B-NPU", recipe: "ryzenai-llm", labels: ["chat"], loadedAt: 16_384 }];
    const { run, sh } = await machine({ models, replies: measured(text) });
    const { code, stdout } = await run(["--doctor"]);
    expect([code, sh("ls")]).toEqual([0, ""]);
    expect(stdout).toMatch(
      /Backend +RyzenAI.*Device +NPU\n\[ok\] Context +2048 tokens.*\[ok\] Tool call +the model made one\n/s,
    );
    expect(stdout).toMatch(/Speed +20\.0 tokens a second\n/);
  });

  it("names a git and a bash that are too old, with the versions needed", async () => {
    const bin = tempFolder({ git: "#!/bin/sh\necho git version 2.17.1\n", bash: "@(#)Bash version 3.1.17(1)" });
    const { run, sh } = await machine({ replies: measured(ECHO) });
    sh(`chmod +x ${bin}/*`);
    const { code, stdout } = await run(["--doctor"], { env: { PATH: `${bin}:${process.env.PATH}` } });
    expect(code).toBe(1);
    expect(stdout).toMatch(/\[!!\] Shell .*need bash 3\.2 or later, and .* is 3\.1\.17/);
    expect(stdout).toMatch(/\[--\] git .*need git 2\.25 or later, and this is 2\.17\.1/);
  });

  it("calls a window that the server does not tell an assumption", async () => {
    const { stdout } = await (await machine({ flavour: "openai", replies: measured(ECHO) })).run(["--doctor"]);
    expect(stdout).toMatch(/\[--\] Context +16384 tokens are assumed.*Speed +[\d.]+ tokens a second/s);
  });

  it.for([
    ["native", "Sure!", 0, /\[--\] Tool call.*\n.*GAIA_ACTING=guided/],
    ["guided", "Sure!", 0, /\[ok\] Tool call.*needs none/],
    ["guided", "", 1, /\[!!\] Tool call.*empty/],
    [
      "native",
      { httpError: { status: 500, body: { error: "out of memory" } } },
      1,
      /\[!!\] Tool call.*\n.*out of memory/,
    ],
  ])("judges a %s model that replies %j", async ([GAIA_ACTING, reply, exitCode, line]) => {
    const { code, stdout } = await (await machine({ replies: measured(reply), env: { GAIA_ACTING } })).run([
      "--doctor",
    ]);
    expect([code, stdout]).toEqual([exitCode, expect.stringMatching(line)]);
  });
});

it("asks a server for a model that has the hub's name there", async () => {
  const id = "hf.co/acme/Some-8B:Q4_K_M";
  const { run } = await machine({ flavour: "ollama", models: [{ id }], replies: measured("Served.") });
  expect((await run(["-p", "--model", id, "hi"])).stdout).toBe("Served.\n");
});
