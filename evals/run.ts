import { mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plainText } from "@gaia/core";
import type { Agent } from "./agents/agent.ts";
import { attempt, type Slot } from "./attempt.ts";
import { type Engine, type EngineChoice, openEngine } from "./engine.ts";
import { type Result, readResults, saveResult, setupKey, taskDigest } from "./results.ts";
import type { Settings } from "./settings.ts";
import type { Task } from "./tasks/index.ts";
import { runInTask } from "./tasks/task-sandbox.ts";

export interface Plan extends EngineChoice {
  /** Makes the agents, given a folder that lasts as long as the run. */
  agents: (scratch: string) => Agent[];
  tasks: readonly Task[];
  repeats: number;
  /** Its `contextSize` is what to ask Lemonade for, or to assume of a server that does not tell its own. */
  settings: Settings;
  /** The folder of results and transcripts. */
  out: string;
}

/** Makes the attempts of the plan that have no result yet, and gives the results of all. */
export async function runEvaluation(plan: Plan): Promise<Result[]> {
  const { model, signal, say, out } = plan;
  const earlier = readResults(out);
  await mkdir(out, { recursive: true });
  const scratch = await realpath(await mkdtemp(join(tmpdir(), "gaia-eval-")));
  let engine: Engine | undefined;
  try {
    if (plan.tasks.some(({ kind }) => kind === "script") && !(await runInTask(scratch, "shellcheck -V")).ok) {
      throw new Error("Script tasks are graded with ShellCheck, which is not on the PATH. Install it.");
    }
    const agents = plan.agents(scratch);
    engine = await openEngine(plan, plan.settings.contextSize);
    const slots = slotsOf(plan, agents, engine);
    const known = (slot: Slot): Result | undefined => earlier.find((result) => fills(result, slot));
    const results = slots.flatMap((slot) => known(slot) ?? []);
    say(
      `${engine.model}, window ${engine.contextSize}: ${results.length} of ${slots.length} attempts are already in ${out}`,
    );
    for (const slot of slots.filter((each) => !known(each))) {
      const { result, transcript } = await attempt({ engine, model, scratch, signal }, slot);
      // Ctrl+C may have reached the grader too.
      signal.throwIfAborted();
      saveResult(out, result, transcript);
      say(progress(result, results.push(result), slots.length));
    }
    return results;
  } finally {
    await engine?.server?.meter.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Agent by agent: taking turns would empty the server's cache of each one's prompt. */
function slotsOf({ tasks, repeats, settings }: Plan, agents: Agent[], { model, contextSize }: Engine): Slot[] {
  return agents.flatMap((agent) => {
    const setup = { agent: agent.name, agentVersion: agent.version, model, settings: { ...settings, contextSize } };
    return Array.from({ length: repeats }, (_, index) =>
      tasks.map((task) => ({ agent, setup, task, repeat: index + 1 })),
    ).flat();
  });
}

function fills(result: Result, { setup, task, repeat }: Slot): boolean {
  const sameAttempt = result.task === task.id && result.repeat === repeat;
  return sameAttempt && setupKey(result.setup) === setupKey(setup) && result.taskDigest === taskDigest(task);
}

function progress(result: Result, done: number, all: number): string {
  const { setup, task, set, passed, reason, ending, steps, seconds } = result;
  const facts = `${ending}, ${steps.length} ${steps.length === 1 ? "step" : "steps"}, ${seconds.toFixed(1)} s`;
  // The reason would tell what a held-out task is about.
  const why = set === "short-held-out" ? "" : `: ${plainText(reason).slice(0, 80)}`;
  const verdict = passed ? `pass (${facts})` : `FAIL (${facts})${why}`;
  return `[${done}/${all}] ${setup.agent} ${task}: ${verdict}`;
}
