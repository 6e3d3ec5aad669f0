import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { cleanEnvironment, type Files, needs, needsPrograms, tempFolder } from "@gaia/test-kit";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { type LlamaServer, startLlamaServer } from "./llama-server.ts";
import { runCli, type WireEvent } from "./run-cli.ts";
import { type Example, homeWithSession, SESSION_ID } from "./worked-examples.ts";

const WINDOW = 4096;
const LLAMA_SERVER = process.env.GAIA_LIVE_LLAMA_SERVER || "llama-server";

const ofType = (events: WireEvent[], type: string) => events.filter((event) => event.type === type);
const answerIn = (events: WireEvent[]) => String(ofType(events, "answer").at(-1)?.content);

let modelFile: string;
beforeAll(() => {
  // npm runs scripts in the repository's root, and names the folder that it was called from in INIT_CWD.
  const { GAIA_LIVE_MODEL: chosen, INIT_CWD: calledFrom = "" } = process.env;
  if (!chosen) throw new Error("Set GAIA_LIVE_MODEL to a GGUF file; tooling/live/README.md says how to get one.");
  modelFile = resolve(calledFrom, chosen);
  if (!existsSync(modelFile)) throw new Error(`GAIA_LIVE_MODEL names ${modelFile}, which does not exist.`);
});

describe.for(["llama-server", "the embedded engine"])("gaia-bash on %s", (engine) => {
  let server: LlamaServer | undefined;

  beforeEach(async (context) => {
    if (engine !== "llama-server" || server) return;
    const found = spawnSync(LLAMA_SERVER, ["--version"]).status === 0;
    needs(context, found, `${LLAMA_SERVER} does not run; put it on the PATH or set GAIA_LIVE_LLAMA_SERVER`);
    server = await startLlamaServer(LLAMA_SERVER, modelFile, WINDOW);
  });
  afterAll(() => server?.stop());

  /** Nothing here passes `--yes`: without `--sandbox`, the model can only read. */
  function start(
    queries: string[],
    given: { args?: string[]; files?: Files; examples?: Example[]; env?: object } = {},
  ) {
    const cwd = tempFolder(given.files);
    const env = cleanEnvironment({
      HOME: tempFolder(given.examples && homeWithSession(given.examples)),
      ...(server ? { LEMONADE_BASE_URL: `${server.url}/v1` } : { LEMONADE_MODEL: modelFile }),
      GAIA_CONTEXT_SIZE: String(WINDOW),
      GAIA_MAX_TOKENS: "100",
      GAIA_MAX_STEPS: "4",
      GAIA_STREAMING: "1",
      GAIA_TEMPERATURE: "0",
      GAIA_THINKING: "0",
      ...given.env,
    });
    const args = [...(given.examples ? ["--resume", SESSION_ID] : []), ...(given.args ?? [])];
    return { cwd, ...runCli(cwd, env, args, queries) };
  }

  it("streams an answer, and does not read the conversation again for the next", async () => {
    const { events, finished } = start(["What is the capital of France?", "And of Italy?"], { args: ["--debug"] });
    const { exitCode, stderr } = await finished;
    expect(exitCode, JSON.stringify(events)).toBe(0);
    const firstTurn = events.slice(0, events.findIndex(({ type }) => type === "answer") + 1);
    const chunks = ofType(firstTurn, "chunk").map(({ content }) => content);
    expect(answerIn(firstTurn)).toContain("Paris");
    expect(chunks.length).toBeGreaterThan(1);
    expect(chunks.join("")).toContain(answerIn(firstTurn));

    const usages = stderr.split("\n").filter((line) => line.includes('"cachedTokens"'));
    const [first, last] = [usages[0], usages.at(-1)].map(
      (line = "") => JSON.parse(line.slice(line.indexOf("{"))).usage,
    );
    expect(first.cachedTokens).toBe(0);
    // A template may write the opening of the last reply differently once it is history.
    expect(last.cachedTokens).toBeGreaterThan(first.promptTokens - 8);
  });

  // A very small model calls no tool of its own accord, so the next two tests resume a session of worked examples.
  // The call is still the model's own: nothing forces it, and no example has its argument or its result.
  it("reads a file with a tool, and answers from the result", async () => {
    const examples = Object.entries({ "fruit.txt": "pear", "colour.txt": "green", "pet.txt": "rabbit" }).map(
      ([path, word]) => ({
        question: `Read ${path}`,
        call: { name: "file_read", args: { path }, result: word },
        answer: `The file says: ${word}`,
      }),
    );
    const { events, finished } = start(["Read notes.txt"], { examples, files: { "notes.txt": "walnut\n" } });
    expect((await finished).exitCode, JSON.stringify(events)).toBe(0);
    expect(ofType(events, "tool_args")[0]).toMatchObject({ tool: "file_read", args: { path: "notes.txt" } });
    expect(ofType(events, "tool_result")[0]).toMatchObject({ success: true, result_data: { content: "walnut" } });
    expect(answerIn(events)).toContain("walnut");
  });

  it("runs a command in the sandbox", async (context) => {
    needsPrograms(context, "bwrap");
    const examples = Object.entries({ "echo one": "one", "seq 2 2": "2", whoami: "ada" }).map(([command, result]) => ({
      question: `Run: ${command}`,
      call: { name: "bash_execute", args: { command }, result },
      answer: `It printed: ${result}`,
    }));
    const files = { "a.txt": "walnut\n" };
    const { cwd, events, finished } = start(["Run: cp a.txt b.txt"], { examples, files, args: ["--sandbox"] });
    await finished;
    expect(ofType(events, "tool_result")[0], JSON.stringify(events)).toMatchObject({ result_data: { exit_code: 0 } });
    expect(readFileSync(join(cwd, "b.txt"), "utf8")).toBe("walnut\n");
  });

  it("stops the model on Ctrl-C", async () => {
    const logged = server?.log().length;
    const run = start(["Write a very long story about a lighthouse keeper."], { env: { GAIA_MAX_TOKENS: "1000" } });
    await expect.poll(() => ofType(run.events, "chunk").length, { interval: 10 }).toBeGreaterThan(0);
    run.interrupt();
    expect(await run.finished).toEqual({ exitCode: 130, stderr: "" });
    expect(ofType(run.events, "agent_error")).toMatchObject([{ code: "cancelled" }]);
    if (server) await expect.poll(() => server?.log().slice(logged)).toContain("cancel task");
  });

  it("gives the figures when one query is too long for the window", async () => {
    const { events, finished } = start([`Add these up: ${"7 ".repeat(WINDOW)}`]);
    expect((await finished).exitCode).toBe(1);
    const content = expect.stringMatching(new RegExp(`\\b${WINDOW}\\b|${WINDOW.toLocaleString("en")}`));
    expect(ofType(events, "agent_error")).toMatchObject([{ code: "context_overflow", content }]);
  });

  it("makes room and answers when the engine refuses a history that seemed to fit", async () => {
    // Digits take a token each, several times what the agent expects of that many bytes.
    const result = Array.from({ length: 1000 }, (_, index) => 100 + index).join(" ");
    const call = { name: "bash_execute", args: { command: "echo {100..1099}" }, result };
    const examples = [{ question: "Print many numbers", call, answer: "Done." }];
    const { events, finished } = start(["What is the capital of France?"], { examples });
    expect((await finished).exitCode, JSON.stringify(events)).toBe(0);
    expect(ofType(events, "status").map(({ message }) => message)).toContainEqual(expect.stringMatching(/too long/));
    expect(ofType(events, "answer")).toHaveLength(1);
  });
});
