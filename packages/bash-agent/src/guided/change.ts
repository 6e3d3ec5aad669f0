import { type Answer, callAsModel, clipMiddle, plainText, TurnError } from "@gaia/core";
import { join, relative } from "@gaia/core/path";
import type { Trials } from "@gaia/sandbox";
import { describeChanges, unrequestedChange } from "../checks/changes.ts";
import { errorOf, inspectDraft, tryCommand } from "../checks/command.ts";
import { withFolderTrials } from "../checks/folder-trials.ts";
import { unsafeOverwrite } from "../checks/overwrites.ts";
import { WORKS_ON_FILES } from "../checks/programs.ts";
import { errorSummary, showTrial, type Verdict } from "../checks/trial.ts";
import { fenced } from "../prompts/templates.ts";
import { asksFor, extensionsIn, withoutExclusions } from "../requests/intent.ts";
import { refersBack } from "../requests/kind.ts";
import type { Task } from "../requests/task.ts";
import { answerWith, warn } from "../workflows/steps.ts";
import { chooseDraft, type Draft } from "./drafts.ts";
import { ASK_TO_CHANGE, CHANGE_EXAMPLES } from "./examples.ts";
import { factsFor } from "./facts.ts";
import { idiomsHint } from "./fit-request.ts";
import { findIdioms } from "./idioms/search.ts";

const MAX_DRAFTS = 6;
const MAX_OUTPUT_LENGTH = 2000;
const TIMEOUT_MS = 600_000;
const NO_CHANGE = "it changed nothing";
const DAY_MS = 24 * 3600 * 1000;

interface ChangeDraft extends Draft {
  /** A description of the files that the command changed in its trial. */
  effects?: string;
  exitCode?: number;
}

/** Tries drafted commands on throw-away copies until one does what was asked and no more, and then runs it for real. */
export function change(task: Task): Promise<Answer> {
  return withFolderTrials(task, (trials) => findAndRun(task, trials));
}

async function findAndRun(task: Task, trials: Trials | string): Promise<Answer> {
  const { turn, setup, words, named, piped } = task;
  // When a request names both folders and files, the files are usually exceptions, so the idioms get the folders.
  const folders = named.filter(({ kind }) => kind === "directory");
  const idioms = findIdioms(withoutExclusions(words), {
    userland: setup.facts.userland,
    count: 2,
    readOnly: false,
    named: folders.length > 0 ? folders : named,
  });
  const request = [
    ...(await factsFor(task, { listing: true })),
    idiomsHint(idioms),
    piped && fenced(piped),
    `${ASK_TO_CHANGE} ${words}`,
  ];
  const prompt = {
    what: "a command",
    examples: CHANGE_EXAMPLES,
    request,
    maxTokens: 400,
  };
  let anyTried = false;
  let noneChangedAnything = true;
  const { best, draftCount } = await chooseDraft(task, prompt, MAX_DRAFTS, async (code) => {
    const draft = await judgeChange(task, code, trials, anyTried);
    anyTried ||= draft.exitCode !== undefined;
    noneChangedAnything &&= draft.problem === NO_CHANGE;
    return draft;
  });
  if (noneChangedAnything) {
    warn(turn, "Nothing was changed. Either there was nothing to do, or the model's commands were wrong.");
    return answerWith(turn, `In a trial, this changed nothing:\n\n${fenced(best.code, "bash")}`);
  }
  if (best.grade !== "passed" && best.grade !== "untried") {
    throw new TurnError(
      "check_failed",
      `Nothing was changed: none of the model's ${draftCount} commands did what was asked. The best was \`${best.code}\`, but ${best.problem}.`,
    );
  }

  const block = fenced(best.code, "bash");
  if (
    /\bdry[- ]?run|\bpreview\b|\b(don't|do not|without) (actually |really )?(do|run|chang)\w* (it|anything)/i.test(
      words,
    )
  ) {
    return answerWith(
      turn,
      `This was not run:\n\n${block}${best.effects ? `\n\nIn a trial on a copy of the folder, it ${best.effects}.` : ""}`,
    );
  }
  const { ok, data, forbidden } = await callAsModel(turn, "bash_execute", {
    command: best.code,
    timeout_ms: TIMEOUT_MS,
  });
  if (data.code === "denied") {
    answerWith(turn, `This was not run:\n\n${block}`);
    throw new TurnError("denied", `Nothing was changed, as ${forbidden ?? "the command was not approved"}.`);
  }
  if (!ok) throw new TurnError("tool_failed", String(data.error));
  if (data.stopped === "refused")
    throw new TurnError(
      "tool_failed",
      `\`${best.code}\` was stopped when it asked for input. It may have done part of its work.`,
    );
  if (data.exit_code !== 0 && data.exit_code !== best.exitCode) {
    const said = errorSummary(String(data.stderr));
    const how = data.timed_out ? "did not end in time" : `exited with status ${data.exit_code}${said && ` (${said})`}`;
    throw new TurnError("tool_failed", `\`${best.code}\` ${how}. It may have done part of its work.`);
  }
  const output = clipMiddle(plainText(String(data.stdout)).trimEnd(), MAX_OUTPUT_LENGTH);
  const checked = best.effects
    ? `In a trial on a copy of the folder just before, it ${best.effects}.`
    : "It exited with status 0. What it did was not checked.";
  return answerWith(
    turn,
    ["Ran:", block, checked, output && `It printed:\n\n${fenced(output, "text")}`].filter(Boolean).join("\n\n"),
  );
}

async function judgeChange(
  task: Task,
  draft: string,
  trials: Trials | string,
  anyTried: boolean,
): Promise<ChangeDraft> {
  const { turn, named } = task;
  const { workspace, state } = turn.tools;
  const { code, flaw, programs, warnings, triable, staysInside } = await inspectDraft(task, draft, trials);
  const verdict = (grade: Verdict["grade"], problem: string): ChangeDraft => ({ code, grade, problem, outcome: "" });
  const words = requestWithContext(task);
  if (flaw) return verdict("failed", flaw);
  const loss = words.includes(code) ? undefined : await unsafeOverwrite(task, code, words);
  if (loss) return verdict("harmful", loss);
  if (!triable || !staysInside || typeof trials === "string" || /^(run|execute|cd)\b/i.test(task.words)) {
    const deletes = programs.some((program) => /^(rm|shred|dd|mkfs.*)$/.test(program)) || /\s-delete\b/.test(code);
    if (deletes && !asksFor("deleted", words)) return verdict("harmful", "it deletes, which was not asked for");
    // A change to local files must not avoid its trial by using a program that cannot be tried.
    const onFiles = typeof trials !== "string" && staysInside && (named.length > 0 || extensionsIn(words).length > 0);
    const typed = programs.every((program) => WORKS_ON_FILES.has(program) || words.includes(program));
    if (anyTried && !typed) return verdict("harmful", "it cannot be tried first; use plain file commands");
    const allowed =
      words.includes(code) ||
      (onFiles ? typed && asksFor("deleted", words) : asksFor("deleted", words) || programs.includes("sudo") || typed);
    if (warnings.length > 0 && !allowed) return verdict("harmful", warnings.join(" ").replace(/\.$/, ""));
    return { ...verdict("untried", "it cannot be tried on a copy"), final: true };
  }

  return showTrial(turn, code, async () => {
    const run = await tryCommand(task, trials, code, state.cwd);
    const harm = await unrequestedChange(run.changes, {
      words,
      named: named.map(({ path }) => relative(workspace.root, path)),
      folders: named.filter(({ kind }) => kind === "directory").map(({ path }) => relative(workspace.root, path)),
      isFresh: async (path) => ((await workspace.stat(join(workspace.root, path)))?.mtimeMs ?? 0) > Date.now() - DAY_MS,
    });
    if (harm) return { ...verdict("harmful", harm), exitCode: run.exitCode, run };
    if (run.timedOut || run.deniedAccess || /No space left|File too large|File size limit/.test(run.stderr)) {
      return { ...verdict("untried", "it is beyond what a trial can do"), run };
    }
    const error = await errorOf(task, run.stderr);
    if (error) return { ...verdict("failed", error), run };
    if (run.changes.length === 0) return { ...verdict("doubtful", NO_CHANGE), run };
    const unseen = run.omittedChanges > 0 ? `, and made ${run.omittedChanges} more changes that were not checked` : "";
    const outcome = run.changes.map(({ path, change, diff }) => `${change} ${path} ${diff}`).join("\n");
    return {
      ...verdict("passed", ""),
      outcome,
      effects: describeChanges(run.changes) + unseen,
      exitCode: run.exitCode,
      run,
    };
  });
}

/** The request's text. For a reply such as "yes, do that", the user's previous message is put before it. */
function requestWithContext({ turn, words }: Task): string {
  const said = turn.history.entries.filter(({ message, aside }) => message.role === "user" && !aside);
  return refersBack(words) && /^(yes|ok|do|go)\b/i.test(words)
    ? `${said.at(-2)?.message.content ?? ""}. ${words}`
    : words;
}
