import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ChatModel, type ChatRequest, collectReply, describeError, plainText } from "@gaia/core";
import { LemonadeModel } from "@gaia/lemonade-client";
import type { Agent, Assignment, Outcome } from "./agents/agent.ts";
import { Meter } from "./meter.ts";
import { type Result, readResults, type Setup, saveResult, setupKey, type Transcript, taskDigest } from "./results.ts";
import type { Settings } from "./settings.ts";
import { gradeTask, setUpTask, type Task, taskFence } from "./tasks/index.ts";
import { runInTask } from "./tasks/task-sandbox.ts";

/** For a one-token reply, which may have to wait for the server to finish with an abandoned request. */
const SERVER_CHECK_MS = 300_000;

export interface Plan {
  url: URL;
  apiKey?: string;
  model?: string;
  agents: readonly Agent[];
  tasks: readonly Task[];
  repeats: number;
  /** Its `contextSize` is what to ask Lemonade for, or to assume of a server that does not tell its own. */
  settings: Settings;
  /** The folder of results and transcripts. */
  out: string;
  /** Stops the run; the attempt under way is not recorded. */
  signal: AbortSignal;
  say: (line: string) => void;
}

interface Bench extends Plan {
  meter: Meter;
  server: Assignment["server"];
  chat: ChatModel;
  /** Removed when the run ends. */
  scratch: string;
}

interface Slot {
  agent: Agent;
  setup: Setup;
  task: Task;
  repeat: number;
}

/** Makes the attempts of the plan that have no result yet, and gives the results of all. */
export async function runEvaluation(plan: Plan): Promise<Result[]> {
  const earlier = readResults(plan.out);
  await mkdir(plan.out, { recursive: true });
  const meter = new Meter(plan.url, plan.apiKey);
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "gaia-eval-")));
  try {
    const { model, settings, signal, say } = plan;
    const server = { baseUrl: await meter.open(), model };
    const chat = new LemonadeModel({ ...server, contextSize: settings.contextSize });
    const contextSize = await checkServer(chat, plan);
    const bench: Bench = { ...plan, settings: { ...settings, contextSize }, meter, server, chat, scratch };
    const slots = slotsOf(bench).map((slot) => ({ slot, known: earlier.find((result) => fills(result, slot)) }));
    const results = slots.flatMap(({ known }) => known ?? []);
    say(`${chat.id}, window ${contextSize}: ${results.length} of ${slots.length} attempts are already in ${plan.out}`);
    for (const { slot } of slots.filter(({ known }) => !known)) {
      const { result, transcript } = await attempt(bench, slot);
      // Ctrl+C may have reached the grader too.
      signal.throwIfAborted();
      saveResult(plan.out, result, transcript);
      say(progress(result, results.push(result), slots.length));
    }
    return results;
  } finally {
    await meter.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Agent by agent: taking turns would empty the server's cache of each one's prompt. */
function slotsOf({ agents, tasks, repeats, chat, settings }: Bench): Slot[] {
  return agents.flatMap((agent) => {
    const setup = { agent: agent.name, agentVersion: agent.version, model: chat.id, settings };
    return Array.from({ length: repeats }, (_, index) =>
      tasks.map((task) => ({ agent, setup, task, repeat: index + 1 })),
    ).flat();
  });
}

function fills(result: Result, { setup, task, repeat }: Slot): boolean {
  const sameAttempt = result.task === task.id && result.repeat === repeat;
  return sameAttempt && setupKey(result.setup) === setupKey(setup) && result.taskDigest === taskDigest(task);
}

/** Loads the model, proves that it replies, and gives its window. */
async function checkServer(chat: ChatModel, { url, signal, say }: Plan): Promise<number> {
  let patience: AbortSignal | undefined;
  try {
    const { contextSize } = await chat.prepare({ signal, onEvent: ({ message }) => say(message) });
    patience = AbortSignal.timeout(SERVER_CHECK_MS);
    const hello: ChatRequest = { messages: [{ role: "user", content: "Hi" }], maxTokens: 1 };
    await collectReply(chat.stream(hello, AbortSignal.any([signal, patience])));
    return contextSize;
  } catch (error) {
    signal.throwIfAborted();
    if (patience?.aborted) throw new Error(`${url.origin} gave no reply in ${SERVER_CHECK_MS / 1000} seconds.`);
    // The client knows only the meter's address, which would mean nothing to the user.
    const reason = describeError(error).replace(/http:\/\/127\.0\.0\.1:\d+/g, url.origin);
    throw new Error(`The model server cannot be used. ${reason}`, { cause: error });
  }
}

async function attempt(bench: Bench, slot: Slot): Promise<{ result: Result; transcript: Transcript }> {
  const { agent, setup, task, repeat } = slot;
  const { meter, chat, settings } = bench;
  // Prompts name the folder. With one for each agent, it finds its own prompt in the cache, and never another's.
  const place = join(bench.scratch, String(bench.agents.indexOf(agent)));
  const folder = join(place, "project");
  try {
    const before = await setUpTask(task, folder);
    const fence = taskFence(folder);
    const recording = meter.record(setup.model, { ...settings, seed: settings.seed + repeat - 1 });
    const outOfTime = AbortSignal.timeout(settings.timeLimit * 1000);
    const signal = AbortSignal.any([bench.signal, outOfTime, recording.outOfSteps]);
    const started = performance.now();
    const outcome = await agent
      .attempt({
        prompt: task.prompt,
        // Results give expected answers away.
        fence: { ...fence, hidden: [...fence.hidden, bench.out] },
        dataFolder: join(place, "data"),
        server: bench.server,
        meter,
        settings,
        signal,
      })
      .catch((error: unknown): Outcome => {
        if (signal.aborted) return { error: "stopped" };
        throw error;
      });
    const seconds = Math.round(performance.now() - started) / 1000;
    const exchanges = recording.stop();
    bench.signal.throwIfAborted();

    const stopped = recording.outOfSteps.aborted ? "out of steps" : outOfTime.aborted ? "out of time" : "gave up";
    const ending = "answer" in outcome ? "answered" : stopped;
    // A dead server or an agent that cannot start says nothing about the model, so neither becomes a result.
    if (ending !== "answered" && !exchanges.at(-1)?.reply.finish) await checkServer(chat, bench);
    if ("error" in outcome && ending === "gave up" && exchanges.length === 0) {
      throw new Error(`${agent.name} stopped before it asked the model anything: ${outcome.error}`);
    }
    const grade = await gradeTask(task, { folder, before, reply: "answer" in outcome ? outcome.answer : "" });
    const steps = exchanges.map(({ reply }) => ({
      prompt: reply.promptTokens,
      cached: reply.cachedTokens,
      reply: reply.replyTokens,
    }));
    const result: Result = {
      setup,
      task: task.id,
      taskDigest: taskDigest(task),
      repeat,
      ...grade,
      ending,
      seconds,
      steps,
    };
    return { result, transcript: { exchanges, ...outcome } };
  } finally {
    await clear(place);
  }
}

async function clear(place: string): Promise<void> {
  const remove = (): Promise<void> => rm(place, { recursive: true, force: true });
  // A model may have taken the permissions off its folders.
  await remove().catch(() => runInTask(place, "chmod -R u+rwX .").then(remove));
}

function progress({ setup, task, passed, reason, ending, steps, seconds }: Result, done: number, all: number): string {
  const facts = `${ending}, ${steps.length} ${steps.length === 1 ? "step" : "steps"}, ${seconds.toFixed(1)} s`;
  const verdict = passed ? `pass (${facts})` : `FAIL (${facts}): ${plainText(reason).slice(0, 80)}`;
  return `[${done}/${all}] ${setup.agent} ${task}: ${verdict}`;
}
