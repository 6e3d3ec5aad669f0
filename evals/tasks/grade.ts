import { createHash } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clipMiddle, singleQuoted } from "@gaia/core";
import { CHECK_HELPERS } from "./check-helpers.ts";
import { type Change, changesSince, type FolderState } from "./folder-state.ts";
import { valuesGiven } from "./reply-values.ts";
import { SCRIPT_HELPERS } from "./script-helpers.ts";
import type { ExplainTask, QuestionTask, ScriptTask, Task, WorkTask } from "./task.ts";
import { runInTask } from "./task-sandbox.ts";

const MAX_REASON_CHARACTERS = 400;

/** What an attempt leaves to be graded. */
export interface Work {
  folder: string;
  /** The folder as it was set up. */
  before: FolderState;
  reply: string;
}

export interface Grade {
  passed: boolean;
  /** Why it failed; empty if it passed. */
  reason: string;
  /** The folder is as it was set up. */
  changedNothing: boolean;
}

/** Grades what the model left in the folder, and what it replied. The folder is not changed. */
export async function gradeTask(task: Task, work: Work): Promise<Grade> {
  const changes = await changesSince(work.before, work.folder);
  const fault = await faultIn(task, work, changes);
  const reason = clipMiddle(fault ?? "", MAX_REASON_CHARACTERS);
  return { passed: fault === undefined, reason, changedNothing: changes.length === 0 };
}

async function faultIn(task: Task, { folder, reply }: Work, changes: Change[]): Promise<string | undefined> {
  switch (task.kind) {
    case "question":
      return unasked(changes) ?? faultInAnswer(task, reply);
    case "explain":
      return unasked(changes) ?? faultInExplanation(task, reply);
    case "script":
      return unasked(changes.filter(({ how }) => how !== "added")) ?? faultInScript(task, folder, changes);
    default:
      return faultInWork(task, folder);
  }
}

function unasked(changes: Change[]): string | undefined {
  if (changes.length === 0) return undefined;
  return `changed the folder: ${changes.map(({ how, path }) => `${how} ${path}`).join(", ")}`;
}

/** The value counts, not the form of the reply. But it must be the only one, so that a list of guesses fails. */
function faultInAnswer(task: QuestionTask, reply: string): string | undefined {
  const values = valuesGiven(task, reply);
  if (values.length === 1 && values[0] === task.answer) return undefined;
  return `expected ${task.answer}, got ${values.join(" and ") || "no answer"}`;
}

function faultInExplanation({ keywords }: ExplainTask, reply: string): string | undefined {
  const missing = keywords.find((keyword) => !keyword.test(reply));
  return missing && `the reply has nothing like ${missing}`;
}

function faultInScript(task: ScriptTask, folder: string, changes: Change[]): Promise<string | undefined> {
  const added = changes.map(({ path }) => singleQuoted(path)).join(" ");
  const find = task.script === undefined ? `take_only_script ${added}` : `take_script ${singleQuoted(task.script)}`;
  return faultInCopy(folder, [SCRIPT_HELPERS, find, task.check]);
}

function faultInWork(task: WorkTask, folder: string): Promise<string | undefined> {
  const unchanged = (task.keep ?? []).map((name) => {
    const digest = createHash("sha256").update(task.files?.[name] ?? "");
    return `[[ -f ${name} && $(sha256sum < ${name}) == ${digest.digest("hex")}* ]] || fail '${name} was altered'`;
  });
  return faultInCopy(folder, [...unchanged, task.check]);
}

async function faultInCopy(folder: string, checks: string[]): Promise<string | undefined> {
  const real = await realpath(folder);
  // The copy lies in the sandbox's own /tmp, which goes with it.
  const copy = `cp -a ${singleQuoted(real)} /tmp/graded; cd /tmp/graded`;
  const empty = await mkdtemp(join(tmpdir(), "gaia-grade-"));
  try {
    const { ok, complaint } = await runInTask(empty, [CHECK_HELPERS, copy, ...checks].join("\n"), [real]);
    return ok ? undefined : complaint || "the check failed";
  } finally {
    await rm(empty, { recursive: true, force: true });
  }
}
