import { mkdtemp, rm } from "node:fs/promises";
import { callAside } from "@gaia/core";
import { basename, join } from "@gaia/core/path";
import type { Preview, Trials } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import type { Task } from "../requests/task.ts";
import { copyFolder } from "./copy-folder.ts";
import { comparableResult, judgeRun, toolError } from "./judge-run.ts";
import { type Sample, writeSample } from "./sample.ts";
import { showTrial, TRIAL_TIMEOUT_MS, trialsOf, type Verdict } from "./trial.ts";
import type { Parameter } from "./usage.ts";

const MAX_SENT_BYTES = 256 * 1024;

/** How a script did on sample input. */
export interface ScriptTrial extends Verdict {
  /** The command line that was tried. */
  call?: string;
  run?: Preview;
}

interface SampleTrials {
  sample: Sample;
  /** A string is the reason why no sandbox can run here. */
  trials: Trials | string;
}

/** Tries the scripts of one request on sample files. Call `close` to remove the files. */
export class ScriptTrials {
  readonly #task: Task;
  readonly #opened = new Map<string, Promise<SampleTrials>>();
  #folder: Promise<string> | undefined;
  #declined = false;

  constructor(task: Task) {
    this.#task = task;
  }

  /**
   * Runs a script with all its arguments. If that passes, it is run without the optional ones, and on files with no
   * spaces in their names.
   */
  async try(name: string, script: string, parameters: readonly Parameter[]): Promise<ScriptTrial> {
    const { sample, trials } = await this.#sampleTrials(" ");
    const args = sample.argumentsFor(parameters);
    const call = [name, ...args].map(shellWord).join(" ");
    if (typeof trials === "string") return { ...(await this.#runWithApproval(name, script, parameters, trials)), call };
    return showTrial(this.#task.turn, call, async () => {
      const run = await this.#run(trials, name, script, args);
      const verdict = await judgeRun(this.#task, run, sample, args);
      if (verdict.grade !== "passed") return { ...verdict, call, run };

      const requiredArgs = args.filter((_, index) => parameters[index]?.required);
      const error =
        requiredArgs.length < args.length && toolError((await this.#run(trials, name, script, requiredArgs)).stderr);
      if (error) {
        const problem = `without its optional arguments it gave the error: ${error}`;
        return { ...verdict, grade: "doubtful", problem, call, run };
      }
      if (/space/i.test(this.#task.words)) return { ...verdict, call, run };

      const withoutSpaces = await this.#sampleTrials("_");
      const plain = await this.#run(
        withoutSpaces.trials as Trials,
        name,
        script,
        withoutSpaces.sample.argumentsFor(parameters),
      );
      // A script that reads no file names may print something new each time, such as a password, so it is not compared.
      const readsNames = args.some((arg) => arg.includes(" ")) || /\b(find|ls)\b|\*/.test(script);
      if (!readsNames || comparableResult(plain) === comparableResult(run)) return { ...verdict, call, run };
      return {
        ...verdict,
        grade: "doubtful",
        problem: "its result is different when file names hold spaces",
        call,
        run,
      };
    });
  }

  async close(): Promise<void> {
    const folder = await this.#folder?.catch(() => undefined);
    if (folder) await rm(folder, { recursive: true, force: true });
  }

  async #newSample(space: " " | "_"): Promise<Sample> {
    this.#folder ??= this.#task.setup.host.scratch().then((scratch) => mkdtemp(join(scratch, "samples-")));
    return writeSample(this.#task, await mkdtemp(join(await this.#folder, "s")), space);
  }

  /**
   * Makes the sample reachable from the agent's shell by copying it to a remote machine. On failure, returns the
   * reason.
   */
  async #inWorkspace(sample: Sample): Promise<Sample | string> {
    const { turn, setup } = this.#task;
    const { workspace } = turn.tools;
    if (!workspace.target) return sample;
    const copy = join(await workspace.scratch(), `samples-${basename(sample.root)}`);
    const copying = { from: setup.host, root: sample.root, to: workspace.unconfined, copy, signal: turn.signal };
    // This run is only checked for errors, so the sample's large padded file is not worth sending.
    const withholds = async (_: string, content?: Uint8Array): Promise<boolean> =>
      (content?.length ?? 0) > MAX_SENT_BYTES;
    return (await copyFolder({ ...copying, withholds })) ?? { ...sample, root: copy };
  }

  /** The sample whose file names have `space` between their words, and its trials. Each is made once. */
  #sampleTrials(space: " " | "_"): Promise<SampleTrials> {
    const opened =
      this.#opened.get(space) ??
      this.#newSample(space).then(async (sample) => ({ sample, trials: await trialsOf(this.#task, sample.root) }));
    this.#opened.set(space, opened);
    return opened;
  }

  #run(trials: Trials, name: string, script: string, args: readonly string[]): Promise<Preview> {
    return trials.run(stdinPipeline(this.#task.words) + commandToRun(name, script, args), {
      timeoutMs: TRIAL_TIMEOUT_MS,
      signal: this.#task.turn.signal,
    });
  }

  /** Without a sandbox, the script runs as an ordinary command and needs approval. What it changes is not seen. */
  async #runWithApproval(
    name: string,
    script: string,
    parameters: readonly Parameter[],
    why: string,
  ): Promise<ScriptTrial> {
    const untried = {
      grade: "untried",
      problem: `trying it was not approved, and there is no sandbox here (${why.replace(/\.$/, "")})`,
      outcome: "",
    } as const;
    if (this.#declined) return untried;
    const sample = await this.#inWorkspace(await this.#newSample(" "));
    if (typeof sample === "string") return { ...untried, problem: `its sample files are not on the target: ${sample}` };
    const args = sample.argumentsFor(parameters);
    const command = `(cd ${shellWord(sample.root)} && ${stdinPipeline(this.#task.words)}${commandToRun(name, script, args)})`;
    const call = { command, timeout_ms: TRIAL_TIMEOUT_MS };
    const { ok, data } = await callAside(this.#task.turn, "bash_execute", call, { optional: true });
    this.#declined = !ok;
    if (!ok) return untried;
    const [stdout, stderr, exitCode] = [String(data.stdout), String(data.stderr), Number(data.exit_code)];
    const run = {
      stdout,
      stderr,
      exitCode,
      timedOut: data.timed_out === true,
      truncated: false,
      changes: [],
      omittedChanges: 0,
    };
    const verdict = await judgeRun(this.#task, run, sample, args);
    if (verdict.grade === "failed") return { ...verdict, run };
    return {
      grade: "doubtful",
      problem: "it ran without errors, but with no sandbox here, what it changed was not checked",
      outcome: "",
      run,
    };
  }
}

/** The start of a pipeline that feeds a script, if the request says that it reads standard input. */
function stdinPipeline(words: string): string {
  if (!/\b(stdin|standard input|piped?)\b/i.test(words)) return "";
  const lines = /\b(numbers?|integers?)\b/i.test(words) ? "3 14 -5 200" : "'red apple' pear 'red apple' Plum";
  return `printf '%s\\n' ${lines} | `;
}

/** A command that runs an unsaved script under its own name, with the shell that its shebang names. */
function commandToRun(name: string, script: string, args: readonly string[]): string {
  const shell = /^#!.*\b(?:da)?sh\b/.test(script) && !/^#!.*bash/.test(script) ? "sh" : "bash";
  return `${shell} -c '${script.replaceAll("'", "'\\''")}' ${[name, ...args].map(shellWord).join(" ")}`;
}
