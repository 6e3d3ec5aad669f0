import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { describeError, type Environment } from "@gaia/core";
import type { Agent } from "./agents/agent.ts";
import { gaiaBash } from "./agents/gaia-bash.ts";
import { pi } from "./agents/pi.ts";
import { report } from "./report.ts";
import { readResults, taskDigest } from "./results.ts";
import { runEvaluation } from "./run.ts";
import { allTasks, chooseTasks, type Task } from "./tasks/index.ts";
import { CHECKOUT } from "./tasks/task-sandbox.ts";

const USAGE = `Usage: npm run eval -- --url URL [options]
       npm run eval -- --model FILE.gguf [options]

Runs shell tasks in the sandbox with a model, and prints a table. The same command again resumes.

  --url URL          an OpenAI-compatible server; a key is read from LEMONADE_API_KEY
  --model NAME       needed unless the server has just one, or gaia-bash's default; a GGUF file runs embedded
  --agents LIST      of gaia-bash, release and pi (gaia-bash)
  --release FOLDER   the built checkout that the agent release runs
  --tasks LIST       names, kinds, difficulties or sets, as --list shows them; short is both sets;
                     short-tuning+script+chore is that set's scripts and chores (all but short-held-out)
  --repeats N        attempts at each task, each with the next seed (1)
  --max-steps N      requests to the model in an attempt (20)
  --max-tokens N     the length of a reply (4096)
  --time-limit N     seconds for an attempt (600)
  --temperature N    for every request (each agent's own)
  --thinking on|off  for every request (each agent's own)
  --cold             start each attempt with nothing in the cache of llama-server or the embedded engine
  --seed N           (1)
  --context-size N   the window to run with; a server that has another is refused (the server's, else 16384)
  --out FOLDER       for results and transcripts (evals/results)
  --list             show the tasks
  --report           print the tables of all that is in --out; needs no server`;

const OPTIONS = {
  url: { type: "string" },
  model: { type: "string" },
  agents: { type: "string", default: "gaia-bash" },
  release: { type: "string" },
  tasks: { type: "string" },
  repeats: { type: "string", default: "1" },
  "max-steps": { type: "string", default: "20" },
  "max-tokens": { type: "string", default: "4096" },
  "time-limit": { type: "string", default: "600" },
  temperature: { type: "string" },
  thinking: { type: "string" },
  cold: { type: "boolean", default: false },
  seed: { type: "string", default: "1" },
  "context-size": { type: "string" },
  out: { type: "string" },
  list: { type: "boolean" },
  report: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

export interface Surroundings {
  env: Environment;
  signal: AbortSignal;
  /** For the table. */
  print: (text: string) => void;
  /** For progress and errors. */
  say: (line: string) => void;
}

/** Runs the command line, and gives the exit code: 0 however many tasks were failed, 1 on an error, 130 if stopped. */
export async function evalCommand(args: string[], surroundings: Surroundings): Promise<number> {
  try {
    surroundings.print(await output(args, surroundings));
    return 0;
  } catch (error) {
    const { signal, say } = surroundings;
    say(signal.aborted ? "Stopped. The same command resumes the run." : describeError(error));
    return signal.aborted ? 130 : 1;
  }
}

async function output(args: string[], { env, signal, say }: Surroundings): Promise<string> {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) return USAGE;
  const tasks = chooseTasks(allTasks(), values.tasks);
  if (values.list) return tasks.map(listed).join("\n");
  // npm moves to the top of the checkout, and says in INIT_CWD where the user was.
  const given = (path: string): string => resolve(env.INIT_CWD ?? "", path);
  const out = given(values.out ?? fileURLToPath(new URL("results", import.meta.url)));
  if (values.report) {
    const current = new Set(tasks.map(taskDigest));
    const results = readResults(out).filter((result) => current.has(result.taskDigest));
    if (results.length === 0) throw new Error(`There are no results for these tasks in ${out}.`);
    return report(results);
  }

  const whole = (name: keyof typeof OPTIONS, least: number): number => {
    const value = String(values[name]);
    if (/^\d{1,6}$/.test(value) && Number(value) >= least) return Number(value);
    throw new Error(`--${name} must be a whole number from ${least} to 999999, not ${JSON.stringify(value)}.`);
  };
  const temperature = values.temperature === undefined ? undefined : Number(values.temperature.trim() || Number.NaN);
  if (temperature !== undefined && !(temperature >= 0 && temperature <= 2)) {
    throw new Error("--temperature must be a number from 0 to 2.");
  }
  if (![undefined, "on", "off"].includes(values.thinking)) throw new Error("--thinking must be on or off.");
  const exactWindow = values["context-size"] !== undefined;
  const settings = {
    contextSize: exactWindow ? whole("context-size", 512) : 16_384,
    maxTokens: whole("max-tokens", 16),
    maxSteps: whole("max-steps", 1),
    temperature,
    thinking: values.thinking === undefined ? undefined : values.thinking === "on",
    cold: values.cold,
    seed: whole("seed", 0),
    timeLimit: whole("time-limit", 1),
  };
  const repeats = whole("repeats", 1);
  const engine = chooseEngine(values.url, values.model, given);

  const makers: Record<string, (scratch: string) => Agent> = {
    "gaia-bash": (scratch) => gaiaBash("gaia-bash", CHECKOUT, join(scratch, "build")),
    release: (scratch) => {
      if (values.release === undefined) throw new Error("Name the built checkout of the agent release with --release.");
      return gaiaBash("release", given(values.release), join(scratch, "release"));
    },
    pi: () => {
      if (!engine.url) throw new Error("pi has no embedded engine. Give it a server with --url.");
      return pi(join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "gaia-bash-eval"), say);
    },
  };
  const agents = (scratch: string): Agent[] =>
    wordsOf(values.agents).map((name) => {
      const make = Object.hasOwn(makers, name) ? makers[name] : undefined;
      if (!make) throw new Error(`There is no agent "${name}". Choose from ${Object.keys(makers).join(", ")}.`);
      return make(scratch);
    });
  const apiKey = env.LEMONADE_API_KEY?.trim();
  return report(
    await runEvaluation({ ...engine, apiKey, agents, tasks, repeats, settings, exactWindow, out, signal, say }),
  );
}

function chooseEngine(
  url: string | undefined,
  model: string | undefined,
  given: (path: string) => string,
): { url?: URL; model?: string } {
  if (url === undefined && model?.toLowerCase().endsWith(".gguf")) {
    if (!existsSync(given(model))) throw new Error(`There is no file ${given(model)}.`);
    return { model: realpathSync(given(model)) };
  }
  if (/^hf:|\/.*\.gguf$/i.test(model ?? "")) {
    throw new Error(`gaia-bash would load ${model} itself. Give a server's alias, or a GGUF file and no --url.`);
  }
  return { url: serverUrl(url), model };
}

function listed({ id, kind, difficulty, set }: Task): string {
  return (id.padEnd(28) + kind.padEnd(10) + difficulty.padEnd(9) + (set ?? "")).trimEnd();
}

function serverUrl(given: string | undefined): URL {
  if (given === undefined) throw new Error(`Name the model's server with --url.\n\n${USAGE}`);
  const url = given.includes("://") ? given : `http://${given}`;
  if (/^https?:\/\/[^@/]+(\/|$)/i.test(url) && URL.canParse(url)) return new URL(url);
  throw new Error("--url must be an http(s) URL with no password in it, such as http://localhost:13305/api/v1.");
}

function wordsOf(list: string): string[] {
  return [...new Set(list.split(",").map((word) => word.trim()))];
}
