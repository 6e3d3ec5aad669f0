import { callAside, isCredentialFile, plainText, TurnError } from "@gaia/core";
import type { Trials } from "@gaia/sandbox";
import { judgeByRules } from "../checks/approval-rules.ts";
import { describeChanges } from "../checks/changes.ts";
import { errorOf, inspectDraft, showsKey, tryCommand } from "../checks/command.ts";
import { mayChangeSomething, WORKS_ON_FILES } from "../checks/programs.ts";
import { showTrial, TRIAL_TIMEOUT_MS, type Verdict } from "../checks/trial.ts";
import { shellWord } from "../prompts/listing.ts";
import type { Task } from "../requests/task.ts";
import type { Draft } from "./drafts.ts";

/**
 * The vote for a result that a mistake would give too, such as finding nothing. Six of these count for less than one.
 */
const FEW_VOTES = 0.15;
const WANTS_NUMBER = /\b(how many|(?<!line |phone |port )number of|count|add up|sum|total|average)\b/i;
const WANTS_SEVERAL = /\b(each|per|by|every|top|list|and|which)\b/i;
const WANTS_ONE = /\b(which|who|what(?:'s| is))\b(?! \w+s\b).{0,200}\b(most|least|\w{3,20}est)\b/i;
const WANTS_NAME = /\b(which|what)( \w+)? (file|folder|director|user|name)|\bwho\b/i;
const WANTS_AMOUNT = /\b(how|size|count|number|total)\b/i;
/** A `cut` or `awk` after `head -1`. A small model often picks the wrong field, and the whole line answers as well. */
const LAST_CUT = /(?<=\|\s*(?:head|tail) -(?:n ?)?1)\s*\|\s*(?:cut [^|]*|awk (?:-F\S+ )?'\{ ?print \$\w+ ?\}')\s*$/;

/** A `cut` or `awk` after `df` or the like. The model has not seen these short tables, and picks the wrong column. */
const CUT_TABLE = /(?<=^(?:df|free|uptime|lsblk)\b[^|\n]*?)\s*\|\s*(?:cut [^|]*|awk '\{ ?print \$\w+ ?\}')\s*$/;

/** A command that was drafted to answer a question, and what it printed. */
export interface LookDraft extends Draft {
  output: string;
  truncated?: boolean;
  /** The credential files that its trial could not read. */
  withheld?: readonly string[];
  /** Whether the command ran for real and may have read credentials. */
  secret?: boolean;
}

interface CommandOutput {
  stdout: string;
  stderr: string;
  truncated: boolean;
}

export interface LookOptions {
  trials: Trials | string;
  cwd: string;
  /** A value in the file that the question selects rows by. */
  value: string | undefined;
  /** Whether an earlier draft has passed. If so, the user is not asked to approve this one on a remote machine. */
  answered: boolean;
}

/**
 * Runs a drafted command and grades its output. It runs in a trial, or for real with approval if a trial would give a
 * different answer. A remote machine has no trials, so there a harmless use of plain file tools runs without asking.
 */
export async function judgeLook(
  task: Task,
  draft: string,
  { trials, cwd, value, answered }: LookOptions,
): Promise<LookDraft> {
  const { turn, words } = task;
  const uncut = (WANTS_AMOUNT.test(words) ? draft : draft.replace(LAST_CUT, "")).replace(CUT_TABLE, "");
  const inspection = await inspectDraft(task, uncut, trials);
  const { code, flaw, programs, warnings, opaque, triable } = inspection;
  const rejected = (grade: Verdict["grade"], problem: string): LookDraft => ({
    code,
    grade,
    problem,
    outcome: "",
    output: "",
  });
  if (flaw) return rejected("failed", flaw);
  if (/\$[MN]\b|-kN/.test(code) && !/\b[MN]=/.test(code)) return rejected("failed", "N must be the number of a field");
  if (programs.every((program) => /^(echo|printf)$/.test(program)) && !/[$*]/.test(code)) {
    return rejected("failed", "it only prints a guess, and looks nothing up");
  }

  let secret = inspection.secret || code.split(/[\s'"<|;]+/).some(isCredentialFile);
  if (triable && typeof trials !== "string") {
    const tried = await showTrial(turn, code, async () => {
      const run = await tryCommand(task, trials, code, cwd);
      const { changes, withheld, timedOut, stdout } = run;
      if (changes.length > 0)
        return { ...rejected("harmful", `it ${describeChanges(changes)}, and must only print`), run };
      if (timedOut) return rejected("untried", "it takes too long for a trial");
      secret ||= withheld.length > 0;
      if (run.misleading || (secret && stdout.trim() === "" && run.deniedAccess))
        return rejected("untried", "it needs what a trial hides");
      return { ...(await judgeOutput(task, code, run, value)), withheld, run };
    });
    if (tried.grade !== "untried") return tried;
  }

  const change = warnings[0] ?? (opaque ? "what it runs cannot be told" : mayChangeSomething(code, programs));
  if (change) return rejected("harmful", `a question must change nothing, but ${change.replace(/\.$/, "")}`);
  const command = cwd === turn.tools.state.cwd ? code : `(cd ${shellWord(cwd)} && ${code}\n)`;
  const rules = turn.tools.workspace.target ? await judgeByRules(task, command) : undefined;
  secret ||= rules?.secret === true;
  const unasked = rules?.harmless && !secret && programs.every((program) => WORKS_ON_FILES.has(program));
  if (unasked) {
    const call = { command, timeout_ms: TRIAL_TIMEOUT_MS };
    const { ok, data, forbidden } = await callAside(turn, "bash_execute", call, { approved: true, optional: true });
    if (forbidden) return rejected("harmful", `it was refused, as ${forbidden}`);
    if (!ok) throw new TurnError("tool_failed", String(data.error));
    const run = commandOutput(data);
    if (!data.timed_out) return { ...(await judgeOutput(task, code, run, value)), secret: showsKey(run.stdout) };
  }
  if (rules && answered) return rejected("untried", "it needs approval");
  const result = await callAside(turn, "bash_execute", { command });
  const { ok, data, forbidden } = result;
  if (forbidden) {
    // A deny rule refused it and nobody was asked, so the turn is not marked as denied. Another draft may still work.
    delete result.unapproved;
    return rejected("harmful", `it was refused, as ${forbidden}`);
  }
  if (data.code === "denied") throw new TurnError("denied", `There is no answer, as \`${code}\` was not approved.`);
  if (!ok) throw new TurnError("tool_failed", String(data.error));
  if (data.stopped === "refused")
    throw new TurnError("tool_failed", `There is no answer, as \`${code}\` was stopped when it asked for input.`);
  if (data.timed_out) return rejected("failed", "it did not end in time");
  const run = commandOutput(data);
  const real = await judgeOutput(task, code, run, value);
  // Unless it failed, this draft is final, because each further one would need another approval.
  return { ...real, secret: secret || showsKey(run.stdout), final: real.grade !== "failed" };
}

function commandOutput(data: Record<string, unknown>): CommandOutput {
  return { stdout: String(data.stdout), stderr: String(data.stderr), truncated: data.truncated === true };
}

/** Grades an output by whether it has the form of an answer to the question. */
async function judgeOutput(
  task: Task,
  code: string,
  { stdout, stderr, truncated }: CommandOutput,
  value: string | undefined,
): Promise<LookDraft> {
  const { words } = task;
  const output = plainText(stdout.replaceAll("\0", "\n")).trimEnd();
  const lines = output.split("\n");
  const numbers = output.match(/(?<![\w.])\d+(\.\d+)?(?![\w.])/g) ?? [];
  const wantsNumber = WANTS_NUMBER.test(words) && !WANTS_SEVERAL.test(words);
  // Normalise the output, so that "7" agrees with "7 a.log", and "./a.txt" with "12 a.txt".
  const names = lines.map((line) =>
    line
      .trim()
      .replace(/^\d+\s+(?=\S)/, "")
      .replace(/\s\d+$/, "")
      .split("/")
      .at(-1),
  );
  const outcome = wantsNumber ? numbers.map(Number).join() : names.sort().join("\n");
  const verdict = (grade: Verdict["grade"], problem: string): LookDraft => ({
    code,
    grade,
    problem,
    output,
    outcome,
    truncated,
  });

  const error = await errorOf(task, output === "" ? stderr : stderr.replace(/^.*Permission denied.*$/gm, ""));
  if (error) return verdict("failed", error);
  const byName = /\s-i?name\b/.test(code) && !/\bgrep\b|\*\./.test(code);
  const nothing = byName ? "it found no file of that name, and did not grep what the files hold" : "it found nothing";
  if (/^\s*0?$/.test(output)) return { ...verdict("doubtful", nothing), votes: FEW_VOTES };
  if (!/[\p{L}\p{N}]/u.test(output))
    return verdict("doubtful", `it printed only ${JSON.stringify(output.slice(0, 10))}`);
  if (wantsNumber && numbers.length === 0) return verdict("doubtful", "it printed no number");
  if ((wantsNumber || WANTS_ONE.test(words)) && lines.length > 1)
    return verdict("doubtful", `it printed ${lines.length} lines, not one answer`);
  if (WANTS_NAME.test(words) && !/\p{L}/u.test(output)) return verdict("doubtful", "it printed no name");
  // The draft still passes, with fewer votes, because the value may be in the question by chance.
  if (value !== undefined && !code.toLowerCase().includes(value.toLowerCase())) {
    return { ...verdict("passed", `it does not select the lines with ${value}`), votes: FEW_VOTES };
  }
  return verdict("passed", /Permission denied/.test(stderr) ? "it was not allowed to read everything" : "");
}
