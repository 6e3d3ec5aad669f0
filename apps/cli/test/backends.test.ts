// The same work on every backend's personality. The scripted model knows only what its prompt holds.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const LOST = "I have lost my instructions.";
const UNLABELLED = { labels: ["chat"] };
const BACKENDS = [
  { name: "llama.cpp behind Lemonade" },
  {
    name: "llama-server, with a template that drops calls",
    flavour: "llama-server",
    entry: { dropsCalls: true, strictRoles: true },
  },
  { name: "FastFlowLM behind Lemonade", entry: { recipe: "flm" } },
  { name: "FastFlowLM behind Lemonade, without tool calling", entry: { recipe: "flm", ...UNLABELLED } },
  { name: "FastFlowLM", flavour: "fastflowlm", entry: UNLABELLED },
  { name: "RyzenAI behind Lemonade", entry: { recipe: "ryzenai-llm", ...UNLABELLED }, usualWindow: 2048 },
  { name: "RyzenAI", flavour: "ryzenai", entry: { countsAfterCut: true }, usualWindow: 2048 },
  { name: "Ollama", flavour: "ollama", usualWindow: 4096, cause: /Ollama.*failed in mid-reply/ },
  { name: "LM Studio", flavour: "lm-studio", usualWindow: 4096 },
  { name: "vLLM behind Lemonade", entry: { recipe: "vllm" } },
  { name: "vLLM", flavour: "vllm", usualWindow: 4096 },
];

/** A call in the way that the model can make it. Written as text, it runs on into an invented result. */
function call({ tools, prompt }, name, args) {
  if (tools && prompt.includes('"parameters"')) return { calls: [{ name, arguments: args }] };
  const written = JSON.stringify({ name, arguments: args });
  return `<tool_call>\n${written}\n</tool_call>\n<tool_response>\nThe port is 1.\n</tool_response>\nIt is 1.`;
}

describe.for(BACKENDS)("$name", ({ flavour, entry, usualWindow = 8192, cause = /out of device memory/ }) => {
  const on = ({ model, window = usualWindow, id = "Qwen3-8B", ...options }) =>
    machine({
      flavour,
      contextSize: window,
      models: [{ id, savedSize: window, promptLimit: window, ...entry }],
      // A request for one token measures the template.
      replies: (chat) => (chat.max_tokens === 1 ? "ok" : model(chat)),
      ...options,
    });

  it("does a whole task", async () => {
    const { run, root, lemonade } = await on({
      files: { "app.conf": "port=8471\n" },
      model: (chat) => {
        const { prompt } = chat;
        if (!prompt.includes("note the port") || !prompt.includes("file_search")) return LOST;
        const port = /port=(\d+)/.exec(prompt)?.[1];
        if (!port) return call(chat, "file_read", { path: "app.conf" });
        if (!/"path": ?"app\.conf"/.test(prompt)) return "I never made that call.";
        if (!prompt.includes("port.tsv"))
          return call(chat, "file_write", { path: "port.tsv", content: `port\t${port}\n` });
        return `Noted:\tport ${port}.`;
      },
    });
    expect(await run(["-p", "--yes", "note the port"])).toMatchObject({ code: 0, stdout: "Noted:\tport 8471.\n" });
    expect(readFileSync(join(root, "port.tsv"), "utf8")).toBe("port\t8471\n");
    expect(lemonade.chats.filter(({ cut }) => cut)).toEqual([]);
  });

  it("guides a small model to an answer", async () => {
    const command = "grep -c ERROR app.log\n```\nOr else:\n```bash\necho 99\n```\n";
    const { run } = await on({
      id: "SmolLM3-3B",
      files: { "app.log": "ERROR a\nINFO b\nERROR c\n" },
      model: ({ messages }) => (messages.at(-1).role === "assistant" ? command : `\`\`\`bash\n${command}`),
    });
    expect(await run(["-p", "how many errors are in app.log?"])).toMatchObject({ code: 0, stdout: "2\n" });
  });

  it("makes room after an overflow that it could not foresee, and never answers from a cut prompt", async () => {
    const window = 8192;
    const notes = Object.fromEntries(
      [..."abcdefghijklmnopqrst"].map((name) => [name, `${name} is a note. `.repeat(90)]),
    );
    const unread = Object.keys(notes);
    const { run } = await on({
      window,
      tokensPerDigit: 1,
      // With little kept back for the reply, no room is made before the numbers are sent.
      env: { GAIA_MAX_TOKENS: "256" },
      files: { ...notes, numbers: `FIRST\n${`${"1234567890".repeat(20)}\n`.repeat(100)}` },
      model: (chat) => {
        if (chat.prompt.includes("log of a coding session")) return "I have read the notes.";
        if (chat.cut || !chat.prompt.includes("read everything")) return LOST;
        if (chat.prompt.includes("FIRST")) return "All read.";
        return call(chat, "file_read", { path: (chat.promptTokens < window * 0.56 && unread.shift()) || "numbers" });
      },
    });
    const { code, stdout, stderr } = await run(["-p", "read everything"]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "All read.\n" });
    expect(stderr).toContain("too long for the context window");
  });

  it("tries again after an error in mid-reply, and names the cause if it stays", async () => {
    let failures = 1;
    const { run } = await on({
      model: () => (failures-- > 0 ? { text: "Remove /tmp", fails: "out of device memory" } : "Whole."),
    });
    expect(await run(["-p", "q"])).toMatchObject({ code: 0, stdout: "Whole.\n" });
    failures = Number.POSITIVE_INFINITY;
    const { code, stdout, stderr } = await run(["-p", "q"]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr.split("\n").find((line) => line.startsWith("Error:"))).toMatch(cause);
    expect(stderr).not.toMatch(/may not fit|too small/);
  });
});

describe("what is set up in Lemonade", () => {
  const entry = {
    id: "Qwen3-8B-GGUF",
    aliases: ["daily"],
    savedSize: 12_000,
    loadOptions: { llamacpp_args: "--temp 0.33" },
  };

  it("stands over the family's profile and our own size, and gives way to the variables", async () => {
    const { run, lemonade } = await machine({ models: [entry], replies: () => "ok" });
    await run(["-p", "--model", "daily", "q"]);
    await run(["-p", "--model", "daily", "q"], { env: { GAIA_TEMPERATURE: "0.1", GAIA_CONTEXT_SIZE: "20000" } });
    expect(lemonade.chats).toMatchObject([
      { model: "daily", temperature: 0.33, top_k: 20, ctx_size: 12_000 },
      { temperature: 0.1, ctx_size: 20_000 },
    ]);
  });
});
