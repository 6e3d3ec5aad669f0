import { createHash } from "node:crypto";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clipMiddle } from "@gaia/core";
import { CHECK_HELPERS } from "./check-helpers.ts";
import type { QuestionTask, Task, WorkTask } from "./task.ts";
import { runInTask } from "./task-sandbox.ts";

const MAX_REASON_CHARACTERS = 400;

export interface Grade {
  passed: boolean;
  /** Why it failed; empty if it passed. */
  reason: string;
}

/** Grades what the model left in `folder` or, for a question, its last reply. The folder is not changed. */
export async function gradeTask(task: Task, folder: string, answer: string): Promise<Grade> {
  const fault =
    task.kind === "question" ? faultInAnswer(task, answer) : await faultInWork(task, await realpath(folder));
  return { passed: fault === undefined, reason: clipMiddle(fault ?? "", MAX_REASON_CHARACTERS) };
}

/** The value counts, not the form of the reply. But it must be the only one, so that a list of guesses fails. */
function faultInAnswer({ answer, shape }: QuestionTask, reply: string): string | undefined {
  const marked = [...reply.matchAll(/answer[*_]*:[\s*_`]*(.*)/gi)].at(-1)?.[1];
  const asNumber = (value: string): string => value.replaceAll(",", "").replace(/^(\d+)\.0+$/, "$1");
  const values = [...new Set((marked ?? reply).match(shape)?.map(asNumber))];
  if (values.length === 1 && values[0] === answer) return undefined;
  return `expected ${answer}, got ${values.join(" and ") || "no answer"}`;
}

async function faultInWork(task: WorkTask, folder: string): Promise<string | undefined> {
  const unchanged = (task.keep ?? []).map((name) => {
    const digest = createHash("sha256").update(task.files?.[name] ?? "");
    return `[[ -f ${name} && $(sha256sum < ${name}) == ${digest.digest("hex")}* ]] || fail '${name} was altered'`;
  });
  // The copy lies in the sandbox's own /tmp, which goes with it.
  const copy = `cp -a '${folder.replaceAll("'", "'\\''")}' /tmp/graded; cd /tmp/graded`;
  const empty = await mkdtemp(join(tmpdir(), "gaia-grade-"));
  try {
    const { ok, complaint } = await runInTask(empty, [CHECK_HELPERS, copy, ...unchanged, task.check].join("\n"), [
      folder,
    ]);
    return ok ? undefined : complaint || "the check failed";
  } finally {
    await rm(empty, { recursive: true, force: true });
  }
}
