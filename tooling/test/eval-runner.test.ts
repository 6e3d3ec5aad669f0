import { appendFileSync, readFileSync } from "node:fs";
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
import { evalCommand } from "../eval/command.ts";
import { Meter } from "../eval/meter.ts";
import { report, wilsonInterval } from "../eval/report.ts";
import { type Result, readResults, transcriptFile } from "../eval/results.ts";
import { allTasks } from "../eval/tasks/index.ts";
import { readReply } from "../eval/wire.ts";

const settings = { contextSize: 8192, maxTokens: 100, maxSteps: 5, temperature: 0, seed: 1, timeLimit: 60 };
const run = (command: string, name = "bash_execute") => ({ calls: [{ name, arguments: { command } }] });
const resultIn = (chat: RecordedChat) => chat.messages.findLast(({ role }) => role === "tool")?.content as string;
/** A model that makes one move, and then answers with what came of it. */
const once = (move: LemonadeReply) => (chat: RecordedChat) => resultIn(chat) ?? move;

function solver(chat: RecordedChat) {
  const { solution } = allTasks().find(({ prompt }) => prompt === chat.messages[1]?.content) ?? {};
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

  it("passes a model that plays the solutions, and reports the server's own counts", async () => {
    const { evaluate, steps, out } = await bench(solver, "key");
    const { code, table, log, results } = await evaluate("--agents gaia-bash,bare --tasks question-port,bats-larger");
    expect(code, log).toBe(0);
    expect(table).toMatch(/\| gaia-bash \w+ \| 2\/2 \(100\.0%\) \| 34\.2% to 100\.0% \| 2\.0 \|/);
    expect(table).toMatch(/\| bare \w+ \| 2\/2/);
    expect(log).toContain("[4/4] bare question-port: pass");
    expect(results.flatMap((result) => result.steps)).toMatchObject(
      steps().map((chat) => ({ prompt: chat.promptTokens, cached: chat.cachedTokens })),
    );
    const transcript = JSON.parse(readFileSync(transcriptFile(out, results[1] as Result), "utf8"));
    expect(transcript.answer).toContain("7413");
    expect(transcript.steps).toMatchObject([
      { kept: 0, reply: { calls: [{ name: "bash_execute", arguments: expect.stringContaining("server.conf") }] } },
      { kept: 2, added: [{ role: "assistant" }, { role: "tool" }] },
    ]);
    expect((await command(["--report", "--out", out])).table).toBe(table);
  });

  it("fails a model that does nothing, which gets the same request from both agents", async () => {
    const { evaluate, steps } = await bench(() => "Done.");
    const { results } = await evaluate("--agents gaia-bash,bare --tasks bats-larger");
    expect(results).toMatchObject(Array(2).fill({ passed: false, ending: "answered" }));
    const [ours, bare] = steps().map(({ messages, tools }) =>
      JSON.stringify({ messages, tools }).replace(/\d\/project/g, ""),
    );
    expect(bare).toBe(ours);
  });

  it.for([
    ["a call written as text", `<tool_call>${JSON.stringify(run("cut -d= -f2 server.conf").calls[0])}</tool_call>`],
    ["a wrong tool name", run("cut -d= -f2 server.conf", "bash")],
    ["a wrong argument name", { calls: [{ name: "bash_execute", arguments: { cmd: "cut -d= -f2 server.conf" } }] }],
  ] as const)("%s is mended by gaia-bash and not by bare", async ([, move]) => {
    const { results } = await (await bench(once(move))).evaluate("--agents gaia-bash,bare");
    expect(results.map(({ passed }) => passed)).toEqual([true, false]);
  });

  it("gives findings about a written script in gaia-bash only", async () => {
    const write = { calls: [{ name: "file_write", arguments: { path: "a.sh", content: "#!/bin/bash\nif then\n" } }] };
    const { evaluate, steps } = await bench(once(write));
    await evaluate("--agents gaia-bash,bare");
    expect(steps().map((chat) => /error/i.test(resultIn(chat) ?? ""))).toEqual([false, true, false, false]);
  });

  it("shows the model bats, and neither the graders nor the results", async () => {
    const graders = fileURLToPath(new URL("../eval/tasks/grade.ts", import.meta.url));
    const { evaluate, steps, out } = await bench((chat) => once(run(`ls ${quoted(graders, out)}/*; bats -v`))(chat));
    await evaluate("--repeats 2");
    const seen = resultIn(steps().at(-1) as RecordedChat);
    expect(seen.match(/No such file/g)).toHaveLength(2);
    expect(seen).toContain("Bats 1.");
  });

  it("resumes after a stop or a torn line, and starts afresh for other settings", async () => {
    const stop = new AbortController();
    const { evaluate, steps, out } = await bench((chat) => {
      if (chat.seed !== 2 || stop.signal.aborted) return "7413";
      stop.abort();
      return { finish: "never" };
    });
    expect(await evaluate("--repeats 2", stop.signal)).toMatchObject({ code: 130, results: [{ repeat: 1 }] });
    appendFileSync(join(out, "results.jsonl"), '{"version":1,"set');
    expect((await evaluate("--repeats 2")).table).toContain("2/2");
    expect((await evaluate("--repeats 2")).log).toContain("2 of 2 attempts are already");
    expect((await evaluate("--seed 9")).results).toHaveLength(3);
    expect(steps().map(({ seed }) => seed)).toEqual([1, 2, 2, 9]);
  });

  it("ends an attempt at its limit of steps, and still grades the work", async () => {
    const { solution } = allTasks().find(({ id }) => id === "bats-larger") ?? {};
    const { evaluate, steps } = await bench(() => run(solution as string));
    const { results } = await evaluate("--agents gaia-bash,bare --tasks bats-larger --max-steps 2");
    expect(results).toMatchObject(Array(2).fill({ passed: true, ending: "out of steps" }));
    expect(steps()).toHaveLength(4);
  });

  it("ends an attempt at its limit of time, and hangs up on the server", async () => {
    const { evaluate, steps } = await bench(() => ({ finish: "never" }));
    const { results } = await evaluate("--agents gaia-bash,bare --time-limit 1");
    expect(results).toMatchObject(Array(2).fill({ passed: false, ending: "out of time" }));
    await expect.poll(() => steps().every(({ hungUp }) => hungUp)).toBe(true);
  });

  it("stops when the server dies, and does not count that against the model", async () => {
    const { evaluate, server } = await bench(() => {
      void server.close();
      return { finish: "never" };
    });
    const { code, log, results } = await evaluate("--agents bare");
    expect({ code, results }).toEqual({ code: 1, results: [] });
    expect(log).toContain(`${new URL(server.url).origin} does not answer`);
  });
});

it("the socket for a sandboxed agent imposes the settings, and offers nothing but chat", async () => {
  const server = await scriptedLemonade({ replies: () => "Hello" });
  const meter = new Meter(new URL(server.url), undefined);
  onTestFinished(() => meter.close());
  const chat = { model: "Gemma-4-E4B-it-GGUF", messages: [{ role: "user", content: "Hi" }] };
  const url = new URL("/api/v1/chat/completions", await meter.open());
  await (await fetch(url, { method: "POST", body: JSON.stringify(chat) })).text();
  const socketPath = join(tempFolder(), "socket");
  onTestFinished(await meter.openSocket(socketPath));
  const post = (path: string, body: object) =>
    new Promise((done) => {
      const sent = request({ socketPath, path, method: "POST" });
      sent.on("response", (got) => got.resume().on("end", () => done(got.statusCode))).end(JSON.stringify(body));
    });

  const recording = meter.record(chat.model, settings);
  expect(await post("/api/v1/pull", { model_name: "Qwen3-0.6B-GGUF" })).toBe(404);
  expect(await post("/v1/chat/completions", { ...chat, model: "other", max_completion_tokens: 999 })).toBe(200);
  expect(await post("/v1/chat/completions", { ...chat, model: "other", max_tokens: 1 })).toBe(200);
  expect(server.chats[1]).toMatchObject({ model: chat.model, max_tokens: 100, temperature: 0, seed: 1 });
  expect(server.chats[2]).toMatchObject({ model: chat.model, max_tokens: 1 });
  expect(recording.stop()).toMatchObject([{ reply: { text: "Hello", finish: "stop" } }]);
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
