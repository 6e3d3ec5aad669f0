import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type LemonadeReply,
  needsPrograms,
  quoted,
  type RecordedChat,
  scriptedLemonade,
  tempFolder,
} from "@gaia/test-kit";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { writeScriptedGguf } from "../../tooling/scripted-gguf/scripted-gguf.ts";
import { evalCommand } from "../command.ts";
import { Meter, requestSeed } from "../meter.ts";
import { report, wilsonInterval } from "../report.ts";
import { type Result, readResults, transcriptFile } from "../results.ts";
import { allTasks } from "../tasks/index.ts";
import { readReply } from "../wire.ts";

const settings = { contextSize: 8192, maxTokens: 100, maxSteps: 5, cold: false, seed: 1, timeLimit: 60 };
const run = (command: string, name = "bash_execute") => ({ calls: [{ name, arguments: { command } }] });
const resultIn = (chat: RecordedChat) => chat.messages.findLast(({ role }) => role === "tool")?.content as string;
/** A model that makes one move, and then answers with what came of it. */
const once = (move: LemonadeReply) => (chat: RecordedChat) => resultIn(chat) ?? move;

function solver(chat: RecordedChat) {
  const { solution } = allTasks().find(({ prompt }) => String(chat.messages[1]?.content).includes(prompt)) ?? {};
  return resultIn(chat) ?? run(solution ?? "false");
}

async function command(args: string[], signal = new AbortController().signal, env = {}) {
  const said = { table: "", log: "" };
  const print = (text: string) => (said.table += text);
  const code = await evalCommand(args, { env, signal, print, say: (line) => (said.log += `${line}\n`) });
  return { code, ...said };
}

async function bench(model: (chat: RecordedChat) => LemonadeReply, apiKey?: string) {
  const isStep = (chat: RecordedChat) => chat.max_tokens !== 1;
  const server = await scriptedLemonade({ apiKey, replies: (chat) => (isStep(chat) ? model(chat) : "Hi") });
  const out = tempFolder();
  const evaluate = async (flags = "", signal?: AbortSignal) => {
    const args = ["--url", server.url, "--out", out, "--tasks", "question-port", ...(flags.match(/\S+/g) ?? [])];
    return { ...(await command(args, signal, { LEMONADE_API_KEY: apiKey })), results: readResults(out) };
  };
  return { server, out, evaluate, steps: () => server.chats.filter(isStep) };
}

describe("a run", () => {
  beforeEach((context) => needsPrograms(context, "bwrap", "git"));

  it("keeps to a given window, and refuses a server that has another", async () => {
    const { evaluate, steps } = await bench(solver);
    expect((await evaluate("--context-size 2048")).results).toMatchObject([
      { passed: true, setup: { settings: { contextSize: 2048 } } },
    ]);
    expect(steps()[0]?.promptTokens).toBeLessThan(1024);
    const { code, log } = await evaluate("--context-size 1024");
    expect([code, log]).toEqual([1, expect.stringContaining("a window of 2048 tokens, not 1024")]);
  });

  it("passes a model that plays the solutions, and reports the server's own counts", async () => {
    const { evaluate, steps, out } = await bench(solver, "key");
    const { code, table, log, results } = await evaluate("--tasks question-port,bats-larger");
    expect(code, log).toBe(0);
    expect(table).toMatch(/\| gaia-bash \w+ \| 2\/2 \(100\.0%\) \| 34\.2% to 100\.0% \| 2\.0 \|/);
    expect(log).toContain("[2/2] gaia-bash question-port: pass");
    expect(results.flatMap((result) => result.steps)).toMatchObject(
      steps().map((chat) => ({ prompt: chat.promptTokens, cached: chat.cachedTokens })),
    );
    expect(results[0]).toMatchObject({
      acted: true,
      exitCode: 0,
      firstPromptTokens: steps()[0]?.promptTokens,
      secondsToFirstToken: expect.any(Number),
      secondsToFirstAction: expect.any(Number),
    });
    const transcript = JSON.parse(readFileSync(transcriptFile(out, results[1] as Result), "utf8"));
    expect(transcript.answer).toContain("7413");
    expect(transcript.steps).toMatchObject([
      { kept: 0, reply: { calls: [{ name: "bash_execute", arguments: expect.stringContaining("server.conf") }] } },
      { kept: 2, added: [{ role: "assistant" }, { role: "tool" }] },
    ]);
    expect((await command(["--report", "--out", out])).table).toBe(table);
  });

  it("fails a model that does nothing", async () => {
    const { results } = await (await bench(() => "Done.")).evaluate();
    expect(results).toMatchObject([{ passed: false, acted: false, ending: "answered" }]);
  });

  it("runs another checkout's build, and keeps its trial, warning, exit code and script", async (context) => {
    needsPrograms(context, "shellcheck");
    const events = [
      { type: "tool_start", tool: "trial" },
      { type: "status", status: "warning", message: "Not checked." },
      { type: "answer", content: "Saved." },
    ];
    const release = tempFolder({
      "apps/cli/dist/package.json": "{}",
      "apps/cli/dist/gaia-bash.js": `
        for (const event of ${JSON.stringify(events)}) console.log(JSON.stringify(event));
        if (process.argv.at(-1).includes("script")) require("node:fs").writeFileSync("a.sh", "#!/bin/sh\\n");
        process.exitCode = 3;`,
    });
    for (const path of ["node_modules", "apps/cli/node_modules"]) mkdirSync(join(release, path));
    const { evaluate } = await bench(() => "Unused.");
    const { results, log } = await evaluate(
      `--agents release --release ${release} --tasks short-plan+script-duplicates`,
    );
    const notices = [{ level: "warning", message: "Not checked." }];
    expect(results, log).toMatchObject([
      { acted: true, changedNothing: true, exitCode: 3, answer: "Saved.", notices },
      { passed: false, scripts: { "a.sh": "#!/bin/sh\n" } },
    ]);
  });

  it("lets the product lint, and lay an overlay of its own, inside the sandbox", async (context) => {
    needsPrograms(context, "shellcheck");
    const product = quoted(
      process.execPath,
      fileURLToPath(new URL("../../apps/cli/dist/gaia-bash.js", import.meta.url)),
    );
    const preview = `${product} --preview 'shellcheck -V && rm server.conf' </dev/null`;
    const [result] = (await (await bench(once(run(preview)))).evaluate()).results;
    if (result?.answer?.includes("bubblewrap 0.11 or later")) context.skip("overlays need bubblewrap 0.11");
    expect(result?.answer).toMatch(/ShellCheck - shell script.*deleted.*server\.conf/is);
    expect(result?.changedNothing).toBe(true);
  });

  it("runs a GGUF file on the embedded engine", async () => {
    const out = tempFolder();
    writeScriptedGguf(join(out, "tiny.gguf"), ["cut -sd= -f2 server.conf | grep 7"]);
    const { log } = await command(["--model", join(out, "tiny.gguf"), "--tasks", "question-port", "--out", out]);
    expect(readResults(out), log).toMatchObject([{ passed: true, secondsToFirstToken: expect.any(Number) }]);
  });

  it("gives commands no network but a loopback of their own", async () => {
    const { evaluate, server } = await bench((chat) =>
      once(run(`: </dev/tcp/127.0.0.1/${new URL(server.url).port}`))(chat),
    );
    expect((await evaluate()).results[0]?.answer).toContain("Connection refused");
  });

  it("shows the model bats, and neither the graders nor the results", async () => {
    const graders = fileURLToPath(new URL("../tasks/grade.ts", import.meta.url));
    const { evaluate, steps, out } = await bench((chat) => once(run(`ls ${quoted(graders, out)}/*; bats -v`))(chat));
    await evaluate("--repeats 2");
    const seen = resultIn(steps().at(-1) as RecordedChat);
    expect(seen.match(/No such file/g)).toHaveLength(2);
    expect(seen).toContain("Bats 1.");
  });

  it("resumes after a stop or a torn line, and starts afresh for other settings", async () => {
    const stop = new AbortController();
    const { evaluate, steps, out } = await bench((chat) => {
      if (chat.seed !== requestSeed(2, 0) || stop.signal.aborted) return "7413";
      stop.abort();
      return { finish: "never" };
    });
    expect(await evaluate("--repeats 2", stop.signal)).toMatchObject({ code: 130, results: [{ repeat: 1 }] });
    await expect.poll(() => steps()[1]?.hungUp).toBe(true);
    appendFileSync(join(out, "results.jsonl"), '{"version":1,"set');
    expect((await evaluate("--repeats 2")).table).toContain("2/2");
    expect((await evaluate("--repeats 2")).log).toContain("2 of 2 attempts are already");
    expect((await evaluate("--seed 9")).results).toHaveLength(3);
    expect(steps().map(({ seed }) => seed)).toEqual([1, 2, 2, 9].map((seed) => requestSeed(seed, 0)));
  });

  it("ends an attempt at its limit of steps, and still grades the work", async () => {
    const { solution } = allTasks().find(({ id }) => id === "bats-larger") ?? {};
    const { evaluate, steps } = await bench(() => run(solution as string));
    const { results } = await evaluate("--tasks bats-larger --max-steps 2");
    expect(results).toMatchObject([{ passed: true, ending: "out of steps" }]);
    expect(steps()).toHaveLength(2);
  });

  it("ends an attempt at its limit of time", async () => {
    const { evaluate } = await bench(() => ({ finish: "never" }));
    const { results } = await evaluate("--time-limit 1");
    expect(results).toMatchObject([{ passed: false, ending: "out of time" }]);
  });

  it("stops when the server dies, and does not count that against the model", async () => {
    const { evaluate, server } = await bench(() => {
      void server.close();
      return { finish: "never" };
    });
    const { code, log, results } = await evaluate();
    expect({ code, results }).toEqual({ code: 1, results: [] });
    expect(log).toContain(`${new URL(server.url).origin} does not answer`);
  });
});

it("the socket for a sandboxed agent imposes the settings, and offers nothing that changes the server", async () => {
  const server = await scriptedLemonade({ replies: () => "Hello" });
  const meter = new Meter(new URL(server.url), undefined);
  onTestFinished(() => meter.close());
  const chat = { model: "Gemma-4-E4B-it-GGUF", messages: [{ role: "user", content: "Hi" }] };
  const url = new URL("/api/v1/chat/completions", await meter.open());
  await (await fetch(url, { method: "POST", body: JSON.stringify(chat) })).text();
  const socketPath = join(tempFolder(), "socket");
  onTestFinished(await meter.openSocket(socketPath));
  const post = (path: string, body?: object, method = "POST") =>
    new Promise((done) => {
      const sent = request({ socketPath, path, method });
      sent.on("response", (got) => got.resume().on("end", () => done(got.statusCode))).end(JSON.stringify(body));
    });

  const recording = meter.record(chat.model, settings);
  expect(await post("/api/v1/pull", { model_name: "Qwen3-0.6B-GGUF" })).toBe(404);
  expect(await post("/v1/chat/completions", { ...chat, model: "other", max_completion_tokens: 999 })).toBe(200);
  expect(await post("/v1/chat/completions", { ...chat, model: "other", max_tokens: 1 })).toBe(200);
  expect(await post("/api/v1/health", undefined, "GET")).toBe(200);
  expect(server.chats[1]).toMatchObject({ model: chat.model, max_tokens: 100 });
  expect(server.chats[2]).toMatchObject({ model: chat.model, max_tokens: 1 });
  expect(recording.stop()).toMatchObject([{ reply: { text: "Hello", finish: "stop" } }]);
});

it("each request has a seed of its own, keeps its prefill, and its sampling unless that is given", async () => {
  const server = await scriptedLemonade({ replies: () => "ls" });
  const meter = new Meter(new URL(server.url), undefined);
  onTestFinished(() => meter.close());
  const url = new URL("/api/v1/chat/completions", await meter.open());
  const messages = [
    { role: "user", content: "Hi" },
    { role: "assistant", content: "```bash\n" },
  ];
  const own = { messages, temperature: 0.3, chat_template_kwargs: { enable_thinking: true, other: 1 } };
  const send = async () => (await fetch(url, { method: "POST", body: JSON.stringify(own) })).text();
  for (const given of [{}, { temperature: 0, thinking: false, cold: true }]) {
    const recording = meter.record("Gemma-4-E4B-it-GGUF", { ...settings, ...given });
    await send();
    await send();
    recording.stop();
  }
  const imposed = { messages, temperature: 0, chat_template_kwargs: { enable_thinking: false, other: 1 } };
  expect(server.chats).toMatchObject([own, own, { ...imposed, cache_prompt: false }, imposed]);
  expect(server.chats.filter((chat) => "cache_prompt" in chat)).toHaveLength(1);
  const [first, second, ...again] = server.chats.map(({ seed }) => seed);
  expect(first).not.toBe(second);
  expect(again).toEqual([first, second]);
});

it("the table of targets gives each measure over its own sample", () => {
  const setup = { agent: "a", agentVersion: "1", model: "m", settings };
  const base = { setup, set: "short-tuning", passed: false, acted: true, notices: [], steps: [], seconds: 99 };
  const results = [
    { kind: "question", passed: true, seconds: 2, secondsToFirstToken: 1, firstPromptTokens: 500 },
    { kind: "question", acted: false, seconds: 5, set: "short-held-out" },
    { kind: "script", exitCode: 1, secondsToFirstAction: 7 },
    { kind: "script", exitCode: 0, notices: [{ level: "warning" }] },
    { kind: "script", exitCode: 0, notices: [{ level: "info" }] },
    { kind: "script" },
    { kind: "explain", acted: false, changedNothing: true, set: undefined },
  ].map((result) => ({ ...base, ...result }));
  expect(report(results as Result[])).toContain(
    "| a 1 | 5/6 (83%) | 1/6 (17%) | 0/1 (0%) | 0/4 (0%) | 2/4 (50%) | 1/1 (100%) | 3.5 (n=2) | 1.0 (n=1) | 7.0 (n=1) | 500 (n=1) |",
  );
});

it("counts come from llama.cpp's timings where there is no usage, and a cut stream keeps its text", () => {
  const timed = readReply('data: {"timings":{"cache_n":90,"prompt_n":10,"predicted_n":3}}\r\n\r\ndata: [DONE]\r\n');
  expect(timed).toMatchObject({ promptTokens: 100, cachedTokens: 90, replyTokens: 3 });
  const cut = readReply('data: {"choices":[{"delta":{"content":"Hi"}}]}\n\ndata: {"cho');
  expect(cut).toEqual({ text: "Hi", reasoning: "", calls: [] });
});

it("the table takes tasks as its sample, leaves first requests out of the cached share, and admits gaps", () => {
  const setup = { agent: "a", agentVersion: "1", model: "m", settings };
  const base = {
    setup,
    task: "t",
    taskDigest: "",
    repeat: 1,
    passed: true,
    reason: "",
    ending: "answered",
    seconds: 1,
  };
  const steps = [{ prompt: 1000, cached: 0, reply: 4 }, { prompt: 2000, cached: 1500, reply: 6 }, {}];
  const table = report([
    { ...base, steps },
    { ...base, steps, repeat: 2, passed: false, seconds: 3 },
    { ...base, setup: { ...setup, agent: "b" }, steps: [{ prompt: 7, reply: 1 }] },
  ] as Result[]);
  expect(table).toContain("| a 1 | 1/2 (50.0%) | 5.5% to 94.5% | 3.0 | 1,500 | 1,500 | 75.0% (n=2) | 10 | 2.0 |");
  expect(table).toContain("| 7 | n/a | n/a | 1 |");
  expect(table).toContain("Requests without token counts: 2.");
  expect(wilsonInterval(81 / 263, 263).map((bound) => bound.toFixed(4))).toEqual(["0.2553", "0.3662"]);
});

it.for([
  ["", "--url"],
  ["--url ftp://127.0.0.1", "http(s) URL"],
  ["--tasks bats,nope", '"nope"'],
  ["--repeats 0", "--repeats must be"],
  ["--temperature warm", "--temperature must be"],
  ["--thinking maybe", "--thinking must be"],
  ["--model gone.gguf", "There is no file"],
  ["--report", "no results"],
] as const)("the flags %j are refused with the cause", async ([flags, cause]) => {
  const url = /^--(repeats|temperature)/.test(flags) ? ["--url", (await scriptedLemonade()).url] : [];
  const said = await command(["--out", tempFolder(), ...url, ...(flags.match(/\S+/g) ?? [])]);
  expect(said).toMatchObject({ code: 1, log: expect.stringContaining(cause) });
});

it("results of another version are refused, not misread", async () => {
  const out = tempFolder({ "results.jsonl": '{"version":1}\n' });
  expect((await command(["--report", "--out", out])).log).toMatch(/Line 1 .* is no result of version 2/);
});
