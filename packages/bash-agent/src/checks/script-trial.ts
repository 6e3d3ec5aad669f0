import { mkdtemp, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { callAside, findProgram } from "@gaia/core";
import type { Preview, Trials } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import type { Task } from "../requests/task.ts";
import { unrequestedChange } from "./changes.ts";
import { type Sample, writeSample } from "./sample.ts";
import { complaintOf, showTrial, TRIAL_TIMEOUT_MS, trialsOf, type Verdict } from "./trial.ts";
import type { Parameter } from "./usage.ts";

/** How bash and the usual tools begin a message of their own. */
const TOOL_ERROR =
  /^(\S+: line \d+|\S*(awk|basename|cat|cd|chmod|cmp|cp|cut|date|diff|dirname|du|find|grep|gzip|head|jq|ln|ls|\w+sum|mkdir|mv|rm|rmdir|sed|sort|stat|tail|tar|tr|uniq|wc|xargs)|\(standard_in\) \d+): (?!Removing leading|.*Broken pipe|.*signal 13)/m;
const LISTS_FILES =
  /\b(find|list|show|print|report)(s|ing)?\b(?: (?!how many|number|count|total|lines?\b|words?\b)[\w.*-]+){0,5} files\b(?! (there|of each|per))/i;

/** How a script did on sample input. */
export interface ScriptTrial extends Verdict {
  /** The command line that was tried, and what came of it. */
  call?: string;
  run?: Preview;
}

interface Bench {
  sample: Sample;
  trials: Trials | string;
}

/** Tries scripts for one request on made-up files. It must be closed. */
export class ScriptTrials {
  readonly #task: Task;
  readonly #benches = new Map<string, Promise<Bench>>();
  #folder: Promise<string> | undefined;
  #declined = false;

  constructor(task: Task) {
    this.#task = task;
  }

  async try(name: string, script: string, parameters: readonly Parameter[]): Promise<ScriptTrial> {
    const { sample, trials } = await this.#bench(" ");
    const args = sample.argumentsFor(parameters);
    const call = [name, ...args].map(shellWord).join(" ");
    if (typeof trials === "string") return { ...(await this.#ask(name, script, parameters, trials)), call };
    return showTrial(this.#task.turn, call, async () => {
      const run = await this.#run(trials, name, script, args);
      const verdict = await this.#judge(run, sample, args);
      if (verdict.grade !== "passed") return { ...verdict, call, run };

      const fewest = args.filter((_, index) => parameters[index]?.required);
      const error =
        fewest.length < args.length && TOOL_ERROR.exec((await this.#run(trials, name, script, fewest)).stderr);
      if (error) {
        const problem = `without its optional arguments it gave the error: ${complaintOf(error.input.slice(error.index))}`;
        return { ...verdict, grade: "doubtful", problem, call, run };
      }
      if (/space/i.test(this.#task.words)) return { ...verdict, call, run };

      const twin = await this.#bench("_");
      const plain = await this.#run(twin.trials as Trials, name, script, twin.sample.argumentsFor(parameters));
      // A script that names no file may well print something new each time, as a password is.
      const readsNames = args.some((arg) => arg.includes(" ")) || /\b(find|ls)\b|\*/.test(script);
      if (!readsNames || behaviour(plain) === behaviour(run)) return { ...verdict, call, run };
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
    this.#folder ??= this.#task.turn.tools.workspace.scratch().then((scratch) => mkdtemp(join(scratch, "samples-")));
    return writeSample(this.#task, await mkdtemp(join(await this.#folder, "s")), space);
  }

  #bench(space: " " | "_"): Promise<Bench> {
    const bench =
      this.#benches.get(space) ??
      this.#newSample(space).then(async (sample) => ({ sample, trials: await trialsOf(this.#task, sample.root) }));
    this.#benches.set(space, bench);
    return bench;
  }

  #run(trials: Trials, name: string, script: string, args: readonly string[]): Promise<Preview> {
    return trials.run(inputFor(this.#task.words) + commandFor(name, script, args), {
      timeoutMs: TRIAL_TIMEOUT_MS,
      signal: this.#task.turn.signal,
    });
  }

  /** With no sandbox, a trial is a command like any other, and needs approval. What it changes is not seen. */
  async #ask(name: string, script: string, parameters: readonly Parameter[], why: string): Promise<ScriptTrial> {
    const untried = {
      grade: "untried",
      problem: `trying it was not approved, and there is no sandbox here (${why.replace(/\.$/, "")})`,
      outcome: "",
    } as const;
    if (this.#declined) return untried;
    const sample = await this.#newSample(" ");
    const args = sample.argumentsFor(parameters);
    const command = `(cd ${shellWord(sample.root)} && ${inputFor(this.#task.words)}${commandFor(name, script, args)})`;
    const { ok, data } = await callAside(this.#task.turn, "bash_execute", { command, timeout_ms: TRIAL_TIMEOUT_MS });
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
    const verdict = await this.#judge(run, sample, args);
    if (verdict.grade === "failed") return { ...verdict, run };
    return {
      grade: "doubtful",
      problem: "it ran without errors, but with no sandbox here, what it changed was not checked",
      outcome: "",
      run,
    };
  }

  async #judge(run: Preview, sample: Sample, args: readonly string[]): Promise<Verdict> {
    const { words, named, turn } = this.#task;
    const { stdout, stderr, exitCode, changes } = run;
    const listed = sample.files.filter((path) => stdout.includes(basename(path)));
    const numbers = stdout.replaceAll(sample.root, "").match(/\d+(\.\d*[1-9])?/g) ?? [];
    const outcome = JSON.stringify(
      changes.length > 0
        ? changed(run)
        : listed.length > 0
          ? listed
          : numbers.length > 0
            ? numbers.sort()
            : stdout.toLowerCase().match(/\p{L}+/gu),
    );
    const verdict = (grade: Verdict["grade"], problem: string): Verdict => ({ grade, problem, outcome });

    const given = [
      ...args.filter((arg) => arg.includes(" ")),
      ...named.filter(({ guessed }) => !guessed).map(({ name }) => name),
    ];
    const harm = await unrequestedChange(changes, {
      words,
      named: given,
      folders: given.filter((name) => !/\.\w+$/.test(name)),
      isFresh: async (path) => sample.fresh.has(path),
    });
    if (harm) return verdict("harmful", harm);
    const outside =
      args.includes(sample.folder) &&
      changes.find(({ path, change }) => change !== "created" && path.startsWith("not this"));
    if (outside)
      return verdict("harmful", `it touched ${shellWord(outside.path)}, outside the folder that it was given`);

    const stray =
      args[0] === sample.folder &&
      changes.some(({ change }) => change === "deleted") &&
      changes.find(({ path, change }) => change === "created" && !args.some((arg) => path.startsWith(arg)));
    if (stray && !/\b(current|working) (folder|director)|\b(in)?to\b.*\b(folder|director)/i.test(words)) {
      return verdict("harmful", `it put ${shellWord(stray.path)} outside the folder that it was given`);
    }

    const missing = /(\S+): (command )?not found$/m.exec(stderr)?.[1];
    if (missing && (words.includes(missing) || (await findProgram(turn.tools.workspace, missing)))) {
      return verdict("untried", `it needs ${missing}, which the sandbox lacks`);
    }
    if (missing) return verdict("failed", `it runs ${missing}, which is not installed`);
    const error = TOOL_ERROR.exec(stderr);
    if (error) return verdict("failed", `it gave the error: ${complaintOf(stderr.slice(error.index))}`);
    if (run.timedOut) return verdict("doubtful", `it was still running after ${TRIAL_TIMEOUT_MS / 1000} seconds`);
    if (exitCode !== 0 && !/\bexit|\bfail|non-?zero/i.test(words)) {
      const said = complaintOf(stderr);
      return verdict("doubtful", `it exited with status ${exitCode}${said && ` and said: ${said}`}`);
    }
    if (changes.length > 0) return verdict("passed", "");
    if (`${stdout}${stderr}`.trim() === "") return verdict("doubtful", "it printed nothing and changed nothing");
    if (/^usage:/im.test(stdout)) return verdict("doubtful", "it only printed its usage");
    if (/\b(words|names)\b/i.test(words) && !/\b(how many|number of|count)/i.test(words) && !/\p{L}/u.test(stdout)) {
      return verdict("doubtful", "its output holds no word");
    }
    if (asksForChange(words)) return verdict("doubtful", "it changed no file");
    if (args.includes(sample.folder) && stdout.includes("not this one")) {
      return verdict("doubtful", "it looked outside the folder that it was given");
    }
    if (LISTS_FILES.test(words) && !/\b(how many|number of|count)/i.test(words)) {
      if (listed.length === 0) return verdict("doubtful", "its output names none of the files");
      if (listed.length === sample.files.length && !/\b(all|each|every|sorted)\b/i.test(words)) {
        return verdict("doubtful", "it lists every file, not only those that were asked for");
      }
    }
    return verdict("passed", "");
  }
}

function asksForChange(words: string): boolean {
  return (
    /\b(delete|remove|rename|move|pack|compress|archive|back|convert|replace)s?\b(?! *(up)?\.)/i.test(words) &&
    !/\b(print|output|stdout|dry|would)/i.test(words)
  );
}

/** The start of a pipeline that feeds a script which is to read its standard input. */
function inputFor(words: string): string {
  if (!/\b(stdin|standard input|piped?)\b/i.test(words)) return "";
  const lines = /\b(numbers?|integers?)\b/i.test(words) ? "3 14 -5 200" : "'red apple' pear 'red apple' Plum";
  return `printf '%s\\n' ${lines} | `;
}

/** Runs a script that is saved nowhere, under its name and with the shell of its first line. */
function commandFor(name: string, script: string, args: readonly string[]): string {
  const shell = /^#!.*\b(?:da)?sh\b/.test(script) && !/^#!.*bash/.test(script) ? "sh" : "bash";
  return `${shell} -c '${script.replaceAll("'", "'\\''")}' ${[name, ...args].map(shellWord).join(" ")}`;
}

/** The changes, without what differs by chance: the date in a new file's name, or an archive's bytes. */
function changed({ changes }: Preview): string[] {
  return changes.map(
    ({ path, change, diff }) =>
      `${change} ${change === "created" && /\d/.test(path) ? path.replace(/[^/.]*\d[^/.]*/g, "*") : path} ${change === "changed" ? diff.replace(/^(---|\+\+\+).*/gm, "") : ""}`,
  );
}

/** What a run did, in a form that is the same whether its sample's names hold spaces or underscores. */
function behaviour(run: Preview): string {
  const lines = [...run.stdout.split(/[\n\0]/), ...changed(run), `${run.exitCode}`];
  return lines
    .map((line) =>
      line
        .replace(/\/samples-\w+\/\w+|\d+:\d\d(:\d\d)?(\.\d+)?|\b\d{9,}(\.\d+)?|[_-]\d{6}\b/g, "")
        .replace(/[\s_'"\\]+/g, " ")
        .trim(),
    )
    .sort()
    .join("\n");
}
