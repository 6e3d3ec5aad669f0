import { type Answer, callAsModel, type Turn, TurnError } from "@gaia/core";
import type { Diagnostic } from "@gaia/tools-bash";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import type { Task } from "../requests/task.ts";
import { answerWith, inform, say, warn } from "../workflows/steps.ts";
import type { CheckedScript } from "./check-script.ts";
import { describeChecks, describeOutput } from "./report.ts";

/** Saves a checked script or makes it the answer, and reports on its checks. If it failed them, the turn fails. */
export async function deliverScript(task: Task, path: string, script: CheckedScript): Promise<Answer> {
  const { turn, setup } = task;
  const { grade, code } = script;
  const checks = describeChecks(script);
  const block = fenced(code, "bash");
  const failed = grade === "failed" || grade === "harmful";
  if (failed) {
    // The draft is shown because it may be nearly right. It is not saved or piped on, since it would then be run.
    if (setup.delivery === "file") say(turn, `The best draft:\n\n${block}\n`);
    turn.history.add({ role: "assistant", content: `${block}\n\n${checks} It was not saved.` });
    throw new TurnError(
      "check_failed",
      `The model wrote no script that works, so none was saved. The best draft was checked. ${checks}`,
    );
  }

  const saved = await save(task, path, code, block);
  if (setup.delivery !== "file") {
    (grade === "passed" ? inform : warn)(turn, `${saved ? `Saved ${shellWord(path)}. ` : ""}${checks}`);
    return answerWith(turn, block);
  }
  if (grade !== "passed") warn(turn, `${shellWord(path)} is saved unchecked. Read it before you rely on it.`);
  return answerWith(
    turn,
    [`Saved ${shellWord(path)}:`, block, checks, describeOutput(script)].filter(Boolean).join("\n\n"),
  );
}

/** Whether files can be written at all. They cannot in a read-only run. */
export function canSave({ tools }: Turn): boolean {
  return tools.tools.some(({ name }) => name === "file_write");
}

/** Writes a file if `setup.delivery` calls for one. If the write fails, `block` is shown to the user instead. */
export async function save({ turn, setup }: Task, path: string, content: string, block?: string): Promise<boolean> {
  if (setup.delivery === "code" || !canSave(turn)) return false;
  if (setup.delivery === "answer" && !(await setup.mayWrite(turn.tools.state.resolve(path)))) return false;
  // Approval and undo's checkpoint both happen inside this call, in core's `ToolRegistry`.
  const { ok, data, forbidden } = await callAsModel(turn, "file_write", { path, content });
  // An existing file keeps its line ends and encoding, so what is saved can differ from what was checked.
  const error = (data.diagnostics as Diagnostic[] | undefined)?.find(({ severity }) => severity === "error");
  if (error)
    throw new TurnError(
      "check_failed",
      `${shellWord(path)} is saved, but has an error on line ${error.line}: ${error.message}`,
    );
  if (ok) return true;
  if (block !== undefined) answerWith(turn, block);
  const denied = data.code === "denied";
  throw new TurnError(
    denied ? "denied" : "tool_failed",
    denied ? `${shellWord(path)} was not saved, as ${forbidden ?? "that was not approved"}.` : String(data.error),
  );
}

/** Returns `name` if no file has it, or else the first free name with a number added. */
export async function freeName({ turn }: Task, name: string): Promise<string> {
  const { workspace, state } = turn.tools;
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : name.replace(/(\.\w+)?$/, `-${number}$1`);
    if (!(await workspace.stat(state.resolve(candidate), { followLinks: false }))) return candidate;
  }
}
