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
import { showProgress } from "../steps.ts";
import { finishPort } from "./finish-port.ts";
import { openRepairer } from "./repairer.ts";
import { type FixedScript, type FixRun, isChanged, passes, reportOf } from "./report.ts";
import { SampleFolder } from "./sample-folder.ts";
import { diffOf, saveFixedScripts } from "./save.ts";
import { TestGate } from "./test-gate.ts";

export interface FixOptions {
  /** Ports the scripts to sh, and fixes nothing else. */
  port?: boolean;
  /** Only shows what ShellCheck and the rules would change. No model is used and nothing is written. */
  check?: boolean;
  /** Saves without asking. This is for the command line, where nobody can be asked and the flag is the consent. */
  approved?: boolean;
}

interface ScriptInProgress extends Omit<FixedScript, "result"> {
  repair: Repair;
}

/** Fixes scripts in memory, and then saves them all with one approval, as one step for undo. */
export async function runFix(names: readonly string[], context: CommandContext, options: FixOptions): Promise<Outcome> {
  const { agent, frontend, signal } = context;
  const scripts = await findScripts(names, context);
  const run: FixRun = { port: options.port === true, fixed: [], untouched: [], state: "unsaved" };
  const label = `${run.port ? "/posix --fix" : "/fix"} ${clipMiddle(names.join(" "), 200)}`;
  const events = agent.job(label, { signal }, async (turn) => {
    const samples = new SampleFolder(turn);
    try {
      await fixAll(turn, { scripts, run, samples, context, options });
    } finally {
      await samples.close();
    }
    const changed = run.fixed.filter(isChanged);
    if (options.check) run.state = "checked";
    const seen = !options.check && changed.length > 0 && (await saveFixedScripts(turn, run, options.approved === true));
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

interface FixContext {
  scripts: readonly FoundScript[];
  run: FixRun;
  samples: SampleFolder;
  context: CommandContext;
  options: FixOptions;
}

/** ShellCheck and the rules go through every script first, so that the model is loaded only if something is left. */
async function fixAll(turn: Turn, fixContext: FixContext): Promise<void> {
  const { scripts, run, samples, options } = fixContext;
  const gate = new TestGate(turn, run);
  const policy = await ReadPolicy.open(turn.tools.workspace);
  const verb = run.port ? "Porting" : "Fixing";
  const waiting: ScriptInProgress[] = [];
  const finish = async ({ repair, ...script }: ScriptInProgress): Promise<void> => {
    if (run.port) script.notes.push(...(await finishPort(turn, samples, script, repair, gate.contents)));
    const result = repair.result();
    gate.contents.set(script.realPath, result.content);
    run.fixed.push({ ...script, result });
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
      const work = await openScript(turn, script, fixContext, gate, policy);
      await work.repair.useTools();
      if (run.port || (work.repair.openForModel > 0 && !options.check)) waiting.push(work);
      else await finish(work);
      gate.contents.set(work.realPath, work.repair.result().content);
    });
  }

  const needsModel = !options.check && waiting.some(({ repair }) => repair.openForModel > 0);
  let repairer = needsModel ? await openRepairer(turn, samples) : undefined;
  for (const work of waiting) {
    const { repair, name } = work;
    const total = repair.openForModel;
    await attempt(work, async () => {
      // A fix can uncover another finding, so the number of requests is limited.
      for (let done = 0; typeof repairer === "object" && repair.openForModel > 0 && done < 3 * total; done++) {
        showProgress(turn, "The model is fixing", name, done, done + repair.openForModel);
        repairer = (await repairer.fixNext(repair)) ?? repairer;
      }
      if (needsModel) await repair.useTools();
      await finish(work);
    });
  }
  if (typeof repairer === "string") run.noModel = repairer;
  const order = new Map(scripts.map(({ path }, at) => [path, at]));
  run.fixed.sort((a, b) => (order.get(a.path) ?? 0) - (order.get(b.path) ?? 0));
}

async function openScript(
  turn: Turn,
  script: FoundScript,
  fixContext: FixContext,
  gate: TestGate,
  policy: ReadPolicy,
): Promise<ScriptInProgress> {
  const { workspace } = turn.tools;
  const { path } = script;
  const rule = denyRuleOf((await policy.restriction(path))?.scope ?? []);
  if (rule) throw new Error(`the rule ${rule} denies reading it`);
  const realPath = await workspace.realPath(path);
  if (!fixContext.options.check) await fixContext.context.agent.guard.checkWrite(realPath);
  const before = (await readBytes(workspace, path, MAX_SCRIPT_BYTES + 1)).bytes;
  const notes: string[] = [];
  const test = gate.checkFor(realPath, notes);
  const repair = await openRepair(workspace, path, before, { port: fixContext.run.port, signal: turn.signal, test });
  return { ...script, realPath, before, notes, repair };
}
