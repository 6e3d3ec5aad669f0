import {
  clipMiddle,
  denyRuleOf,
  describeError,
  isLinkFailure,
  ReadPolicy,
  readBytes,
  type Turn,
  TurnError,
} from "@gaia/core";
import { MAX_SCRIPT_BYTES, openRepair, type Repair } from "@gaia/tools-bash";
import { type CommandContext, type Outcome, outcomeOf } from "../../commands/command.ts";
import { type FoundScript, findScripts } from "../../scripts/find-scripts.ts";
import { showProgress } from "../../scripts/progress.ts";
import { finishPort } from "./finish-port.ts";
import { openRepairer } from "./repairer.ts";
import { isChanged, type Mended, passes, type Run, reportOf } from "./report.ts";
import { diffOf, saveAll } from "./save.ts";
import { Scratch } from "./scratch.ts";
import { TestGate } from "./test-gate.ts";

export interface FixOptions {
  /** Ports the scripts to sh, and fixes nothing else. */
  port?: boolean;
  /** Only shows what ShellCheck and the rules would change. No model is used and nothing is written. */
  check?: boolean;
  /** Saves without asking. This is for the command line, where nobody can be asked and the flag is the consent. */
  approved?: boolean;
}

interface Work extends Omit<Mended, "result"> {
  repair: Repair;
}

/** Fixes scripts in memory, and then saves them all with one approval, as one step for undo. */
export async function fixJob(names: readonly string[], context: CommandContext, options: FixOptions): Promise<Outcome> {
  const { agent, frontend, signal } = context;
  const scripts = await findScripts(names, context);
  const run: Run = { port: options.port === true, mended: [], untouched: [], state: "unsaved" };
  const label = `${run.port ? "/posix --fix" : "/fix"} ${clipMiddle(names.join(" "), 200)}`;
  const events = agent.job(label, { signal }, async (turn) => {
    const scratch = new Scratch(turn);
    try {
      await mendAll(turn, { scripts, run, scratch, context, options });
    } finally {
      await scratch.close();
    }
    const changed = run.mended.filter(isChanged);
    if (options.check) run.state = "checked";
    const seen = !options.check && changed.length > 0 && (await saveAll(turn, run, options.approved === true));
    if (!seen && changed.length > 0) frontend.show(changed.map(diffOf).join(""), "diff");
    return { text: reportOf(run) };
  });
  const end = await frontend.follow(events);
  if (end.outcome === "answered") frontend.show(end.answer);
  else if (run.state === "saved") frontend.show(reportOf(run));
  else frontend.show("No file was changed.", "info");
  if (end.outcome !== "answered") return outcomeOf(end);
  return run.unapproved ? "denied" : passes(run) ? "ok" : "failed";
}

interface Job {
  scripts: readonly FoundScript[];
  run: Run;
  scratch: Scratch;
  context: CommandContext;
  options: FixOptions;
}

/** ShellCheck and the rules go through every script first, so that the model is loaded only if something is left. */
async function mendAll(turn: Turn, job: Job): Promise<void> {
  const { scripts, run, scratch, options } = job;
  const gate = new TestGate(turn, run);
  const policy = await ReadPolicy.open(turn.tools.workspace);
  const verb = run.port ? "Porting" : "Fixing";
  const waiting: Work[] = [];
  const finish = async ({ repair, ...script }: Work): Promise<void> => {
    if (run.port) script.notes.push(...(await finishPort(turn, scratch, script, repair, gate.contents)));
    const result = repair.result();
    gate.contents.set(script.realPath, result.content);
    run.mended.push({ ...script, result });
  };
  const attempt = async (script: FoundScript, work: () => Promise<void>): Promise<void> => {
    try {
      await work();
    } catch (error) {
      turn.signal.throwIfAborted();
      if (isLinkFailure(error) || error instanceof TurnError) throw error;
      const failed = !(error instanceof Error && error.name === "UnsupportedScript");
      run.untouched.push({ name: script.name, reason: describeError(error), failed });
    }
  };

  for (const [index, script] of scripts.entries()) {
    showProgress(turn, verb, script.name, index, scripts.length);
    await attempt(script, async () => {
      const work = await open(turn, script, job, gate, policy);
      await work.repair.useTools();
      if (run.port || (work.repair.openForModel > 0 && !options.check)) waiting.push(work);
      else await finish(work);
      gate.contents.set(work.realPath, work.repair.result().content);
    });
  }

  const needsModel = !options.check && waiting.some(({ repair }) => repair.openForModel > 0);
  let repairer = needsModel ? await openRepairer(turn, scratch) : undefined;
  for (const work of waiting) {
    const { repair, name } = work;
    const total = repair.openForModel;
    await attempt(work, async () => {
      // A fix can uncover another finding, so the number of requests is limited.
      for (let done = 0; typeof repairer === "object" && repair.openForModel > 0 && done < 3 * total; done++) {
        showProgress(turn, "The model is fixing", name, done, done + repair.openForModel);
        repairer = (await repairer.mendNext(repair)) ?? repairer;
      }
      if (needsModel) await repair.useTools();
      await finish(work);
    });
  }
  if (typeof repairer === "string") run.noModel = repairer;
  const order = new Map(scripts.map(({ path }, at) => [path, at]));
  run.mended.sort((a, b) => (order.get(a.path) ?? 0) - (order.get(b.path) ?? 0));
}

async function open(turn: Turn, script: FoundScript, job: Job, gate: TestGate, policy: ReadPolicy): Promise<Work> {
  const { workspace } = turn.tools;
  const { path } = script;
  const rule = denyRuleOf((await policy.restriction(path))?.scope ?? []);
  if (rule) throw new Error(`the rule ${rule} denies reading it`);
  const realPath = await workspace.realPath(path);
  if (!job.options.check) await job.context.agent.guard.demandWrite(realPath);
  const before = (await readBytes(workspace, path, MAX_SCRIPT_BYTES + 1)).bytes;
  const notes: string[] = [];
  const test = gate.checkFor(realPath, notes);
  const repair = await openRepair(workspace, path, before, { port: job.run.port, signal: turn.signal, test });
  return { ...script, realPath, before, notes, repair };
}
