import { type Answer, codeBlocks, fallBackTo, mainCode, type Objection, runLoop, TurnError } from "@gaia/core";
import { basename, relative } from "@gaia/core/path";
import { type CheckedScript, checkScript, flawOfTests } from "./checks/check-script.ts";
import { inspectDraft } from "./checks/command.ts";
import { freeName, save } from "./checks/deliver.ts";
import { describeChecks } from "./checks/report.ts";
import { ScriptTrials } from "./checks/script-trial.ts";
import { shellWord } from "./prompts/listing.ts";
import { fenced } from "./prompts/templates.ts";
import { interjectionOf } from "./requests/interjection.ts";
import { kindFromWording, newScriptName, type RequestKind } from "./requests/kind.ts";
import type { Task } from "./requests/task.ts";
import { readScript } from "./workflows/read-script.ts";
import { inform, warn } from "./workflows/steps.ts";

const MAX_OBJECTIONS = 2;
const SHELL_LANGUAGE = /^(bash|sh|shell|bats|)$/;
const SHELL_SHEBANG = /^#!.*\b(ba|da)?sh\b/;

/** Lets a capable model call the tools itself, and checks the code that it was asked for before the turn ends on it. */
export async function respondWithCheckedCode(task: Task, kind: RequestKind | undefined): Promise<Answer> {
  const { turn, setup } = task;
  const [firstEntry, firstScript] = [turn.history.entries.length, setup.written.length];
  const trials = new ScriptTrials(task);
  let objections = 0;
  /** The code in the last answer, once it has been accepted. */
  let accepted: string | undefined;

  const object = (code: "check_failed" | "unfinished", notice: string, advice: string): Objection => {
    if (objections++ >= MAX_OBJECTIONS) throw new TurnError(code, notice);
    return { notice, advice };
  };
  const judge = (script: CheckedScript, subject: string): Objection | undefined => {
    const { grade, problem, call } = script;
    const report = `${subject}: ${describeChecks(script)}`;
    if (grade === "failed" || grade === "harmful") {
      return object(
        "check_failed",
        report,
        `I ${call ? `tried \`${call}\` on sample files` : "checked the script"}, and ${problem}. Fix it.`,
      );
    }
    (grade === "passed" ? inform : warn)(turn, report);
    return undefined;
  };

  const check = async ({ text, truncated }: Answer): Promise<Objection | undefined> => {
    if (truncated) return undefined;
    const file = setup.written.slice(firstScript).at(-1);
    if (file !== undefined && setup.delivery !== "code") {
      // Permission to edit a script is not permission to read all of it.
      const restriction = await setup.readAccess.restriction(file);
      if (restriction) return void warn(turn, `${shellWord(file)} was not tried, as ${restriction.reason}.`);
      // The model may have removed it again.
      const code = await readScript(turn, file).catch(fallBackTo(undefined));
      const script = code && (await checkScript(task, code, { name: basename(file), trials }));
      return script ? judge(script, shellWord(relative(turn.tools.state.cwd, file))) : undefined;
    }
    const block = mainCode(text);
    const code = block ?? `${text.trim()}\n`;
    const isScript = SHELL_SHEBANG.test(code) && !/^\s*@test /m.test(code);
    // Asked for a script, the model may have a question of its own.
    if (
      !isScript &&
      (setup.delivery === "file" || (setup.delivery === "answer" && kind === "script" && block === undefined))
    )
      return undefined;
    const language = codeBlocks(text).find((each) => each.code === block)?.language ?? "";
    const flaw =
      isScript || !SHELL_LANGUAGE.test(language) ? undefined : await flawOfSnippet(task, code, block !== undefined);
    if (flaw)
      return object(
        "unfinished",
        `The model's answer is not valid code: ${flaw}.`,
        `That is not valid code: ${flaw}. Reply with the whole code in one fenced block.`,
      );
    const objection = isScript
      ? judge(await checkScript(task, code, { name: "script.sh", trials }), "The script")
      : undefined;
    accepted = objection ? undefined : code;
    return objection;
  };

  const answer = await runLoop(turn, check).finally(() => trials.close());
  if (accepted === undefined) return answer;
  const block = fenced(accepted, "bash");
  const refused = turn.history.entries
    .slice(firstEntry)
    .some(({ message, outcome }) => message.role === "tool" && message.name === "file_write" && !outcome?.ok);
  // The script stays in the answer, and the message gets the next turn.
  const stopped = turn.steering?.messages.some((text) => interjectionOf(text, task) === "stop");
  if (kind === "script" && !refused && !stopped && SHELL_SHEBANG.test(accepted)) {
    const path = await freeName(task, newScriptName(task) ?? "script.sh");
    if (await save(task, path, accepted)) inform(turn, `Saved ${shellWord(path)}.`);
  }
  return setup.delivery === "file" ? answer : { text: block };
}

/** Why an answer without a shebang is no shell code. Prose parses as shell too, but runs programs that do not exist. */
async function flawOfSnippet(task: Task, code: string, isFenced: boolean): Promise<string | undefined> {
  if (/\bbats\b/i.test(task.words)) return flawOfTests(task, code);
  if (code.startsWith("#!") || kindFromWording(task) === "file") return undefined;
  const { syntaxError, missing } = await inspectDraft(task, code);
  return syntaxError ?? (missing !== undefined && !isFenced ? "it is prose" : undefined);
}
