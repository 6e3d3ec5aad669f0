import { type Answer, callAsModel, estimateTokens, TurnError } from "@gaia/core";
import { basename, relative } from "@gaia/core/path";
import { checkScriptText } from "@gaia/tools-bash";
import { type CheckedScript, checkScript } from "../checks/check-script.ts";
import { deliverScript, freeName } from "../checks/deliver.ts";
import { ScriptTrials } from "../checks/script-trial.ts";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import { asksForChanges } from "../requests/intent.ts";
import { newScriptName, scriptNames } from "../requests/kind.ts";
import type { Task } from "../requests/task.ts";
import { readScript } from "../workflows/read-script.ts";
import { answerWith, inform } from "../workflows/steps.ts";
import { chooseDraft } from "./drafts.ts";
import { ASK_FOR_SCRIPT, CHANGING_SCRIPT_EXAMPLES, REPORTING_SCRIPT_EXAMPLES } from "./examples.ts";
import { factsFor, pastFor, skillFor } from "./facts.ts";
import { readStart } from "./file-preview.ts";
import { idiomsHint, textHint } from "./fit-request.ts";
import { findIdioms } from "./idioms/search.ts";
import { seedFrom } from "./idioms/seed.ts";
import {
  assignmentsFor,
  frameScript,
  nameInUsage,
  usageInRequest,
  withoutLastCut,
  withoutUnusedParameters,
  wronglyRequired,
} from "./script-frame.ts";

const MAX_DRAFTS = 8;
const MAX_EDIT_DRAFTS = 4;
/** A small model drops lines when it copies out a script that is longer than this. */
const MAX_REWRITTEN_BYTES = 4000;
const MAX_FINDINGS_SHOWN = 4;
const MIN_SHARE_KEPT = 0.6;
/** Matches a comment such as "# rest of the script", which a model writes in place of the code. */
const OMISSION_COMMENT = /^\s*#.*(\.\.\.|rest of|unchanged|as before)/im;

/** Has the model write a new script, which is then tried and saved. It never replaces an existing file. */
export async function writeScript(task: Task): Promise<Answer> {
  const { turn, setup, words, piped } = task;
  const requestedName =
    newScriptName(task) ??
    scriptNames(words).find((name) =>
      /\b(write|create|called|named|call it|as) $/i.test(words.slice(0, words.indexOf(name))),
    );
  const usage = requestedName && usageInRequest(words, requestedName);
  const changesFiles = asksForChanges(words);
  // Idioms are short, correct pieces of shell from our own library, which the model can build on.
  const idioms = findIdioms(words, { userland: setup.facts.userland, count: 3, readOnly: !changesFiles });
  const request = [
    ...(await factsFor(task, { listing: false })),
    idiomsHint(idioms),
    piped && fenced(piped),
    `${ASK_FOR_SCRIPT} ${words}`,
  ];
  const shebang = /\bposix\b/i.test(words) ? "#!/bin/sh" : "#!/usr/bin/env bash";
  const start = `${shebang}\n# Usage:${requestedName ? ` ${basename(requestedName)}` : ""}${usage ? ` ${usage}\n${assignmentsFor(usage)}` : ""}`;
  const prompt = {
    what: "a script",
    examples: changesFiles ? CHANGING_SCRIPT_EXAMPLES : REPORTING_SCRIPT_EXAMPLES,
    request,
    start,
    seed: (first: string): string | undefined => {
      const seed = seedFrom(first, idioms.split(/^# .*\n/m)[1]?.trimEnd() ?? "", words);
      return seed && withoutUnusedParameters(seed, words);
    },
    maxTokens: 200 + words.length,
  };

  // Nothing is written until `deliverScript`. Until then, each draft is only linted and tried on sample files.
  const trials = new ScriptTrials(task);
  let path: string | undefined;
  try {
    const { best, agreeing } = await chooseDraft(task, prompt, MAX_DRAFTS, async (draft) => {
      path ??= await freeName(task, requestedName ?? nameInUsage(draft) ?? "script.sh");
      const name = basename(path);
      const check = (code: string): Promise<CheckedScript> =>
        checkScript(task, frameScript(withoutUnusedParameters(code, words), name), { name, trials, fix: true });
      const checked = await check(draft);
      const lacksDefault = checked.grade === "passed" && wronglyRequired(checked.code, usage);
      if (lacksDefault)
        return { ...checked, grade: "doubtful" as const, problem: `it has no default for ${lacksDefault}` };
      // A small model often spoils a correct pipeline with a final `cut`. Trying without it needs no new reply.
      const uncut = checked.grade === "doubtful" ? withoutLastCut(draft) : undefined;
      const second = uncut === undefined ? undefined : await check(uncut);
      return second?.grade === "passed" ? second : checked;
    });
    const unconfirmed = best.grade === "passed" && agreeing < 2;
    if (requestedName && path !== requestedName && setup.delivery === "file")
      inform(turn, `${shellWord(requestedName)} exists, and stays as it is.`);
    return await deliverScript(
      task,
      path as string,
      unconfirmed ? { ...best, grade: "doubtful", problem: "no other draft gave the same result" } : best,
    );
  } finally {
    await trials.close();
  }
}

/** Whether a script is short enough for the model to write out again. A small context window has to hold it twice. */
export async function canRewrite({ turn: { tools, budget } }: Task, file: string): Promise<boolean> {
  const size = (await tools.workspace.stat(file))?.size;
  if (size === undefined || size > MAX_REWRITTEN_BYTES) return false;
  return !budget.small || estimateTokens((await readStart(tools.workspace, file)) ?? "") <= budget.window / 4;
}

/**
 * Has the model write a short script out again with a change. A draft that fails its checks never replaces the file.
 */
export async function editScript(task: Task, file: string): Promise<Answer> {
  const { turn, setup, words, piped } = task;
  const path = relative(turn.tools.state.cwd, file);
  const name = basename(path);
  await setup.readAccess.requireApproval(turn, file);
  // file_read records the version that the model is about to see, and the later write may replace only that version.
  const read = await turn.tools.call("file_read", { path }, { approved: true, signal: turn.signal });
  if (!read.ok) throw new TurnError("tool_failed", String(read.data.error));
  const old = await readScript(turn, path);

  // The request only describes the change, so what the script already does is added to count as asked for.
  const checking = { ...task, words: `${words}\n${old.replace(/^\s*#.*/gm, "")}`, named: [] };
  const fixing = /\b(fix|repair|shellcheck|spaces|breaks?|fails?)\b/i.test(words);
  const trials = new ScriptTrials(checking);
  try {
    // CRLF line ends break a script, and file_write would keep them, so they are removed first.
    if (fixing && (await readStart(turn.tools.workspace, file))?.includes("\r\n"))
      return await removeCarriageReturns(task, path);
    const lint = fixing ? await checkScriptText(turn.tools.workspace, old, { name, signal: turn.signal }) : undefined;
    const findings = lint?.diagnostics.slice(0, MAX_FINDINGS_SHOWN) ?? [];
    const quote = (line: number): string => old.split("\n")[line - 1]?.trim().slice(0, 80) ?? "";
    const lintNotes = findings.map(({ line, message }) => `Line ${line}, \`${quote(line)}\`: ${message}`).join("\n");
    const request = [
      setup.facts.text,
      setup.notes,
      await skillFor(task),
      textHint(pastFor(task)),
      ...task.attached.filter((each) => each.path !== file).map(({ text }) => textHint(text)),
      `${shellWord(path)}:`,
      { material: fenced(old, "bash") },
      textHint(lintNotes),
      piped && fenced(piped),
      `Write the whole script again, changing only what this needs: ${words}`,
    ];
    const prompt = {
      what: "a script",
      examples: [],
      request,
      maxTokens: 300 + old.length,
      repairsLongDrafts: true,
    };
    const { best } = await chooseDraft(
      task,
      prompt,
      MAX_EDIT_DRAFTS,
      async (code): Promise<CheckedScript & { final?: boolean }> => {
        const problem = rewriteProblem(old, code, words);
        if (problem) return { code, grade: "failed", problem, outcome: "", linted: false, findings: [] };
        const checked = await checkScript(checking, code, {
          name,
          trials,
          fix: fixing,
        });
        const usable = checked.grade === "passed" || checked.grade === "untried";
        const finding = fixing ? checked.findings.find(({ severity }) => severity !== "style") : undefined;
        if (!usable || !finding) return { ...checked, final: usable };
        return {
          ...checked,
          grade: "doubtful",
          problem: `line ${finding.line} still has the finding: ${finding.message.replace(/\.$/, "")}`,
        };
      },
    );
    return await deliverScript(task, path, best);
  } finally {
    await trials.close();
  }
}

async function removeCarriageReturns({ turn }: Task, path: string): Promise<Answer> {
  const file = shellWord(path);
  const command = `printf '%s\\n' "$(tr -d '\\r' < ${file})" > ${file}`;
  const { data, text } = await callAsModel(turn, "bash_execute", { command });
  if (data.exit_code !== 0)
    throw new TurnError(
      data.code === "denied" ? "denied" : "tool_failed",
      `${file} has Windows line ends, which break it. ${text}`,
    );
  return answerWith(
    turn,
    `${file} had Windows line ends, which break a script, and now has Unix ones. Nothing else was changed: ask again if it still fails.`,
  );
}

/** Says why a rewritten script is not the old one plus a change, or returns undefined if it may be. */
function rewriteProblem(old: string, rewritten: string, words: string): string | undefined {
  if (rewritten.trim() === old.trim()) return "it is the same as before";
  if (OMISSION_COMMENT.test(rewritten) && !OMISSION_COMMENT.test(old)) {
    return "it has a comment in place of part of the script";
  }
  if (old.startsWith("#!") && !rewritten.startsWith("#!")) return "it is only a part of the script";
  const shrinks = /\b(remove|drop|delete|shorten|simplif|rewrite|refactor)/i.test(words);
  return !shrinks && rewritten.length < old.length * MIN_SHARE_KEPT ? "it leaves out much of the script" : undefined;
}
