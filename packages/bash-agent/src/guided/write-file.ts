import { type Answer, TurnError } from "@gaia/core";
import { flawOfTests } from "../checks/check-script.ts";
import { freeName, save } from "../checks/deliver.ts";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import { pathsIn } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";
import { answerWith, warn } from "../workflows/steps.ts";
import { chooseDraft, type Draft } from "./drafts.ts";
import { namedTexts } from "./explain.ts";
import { skillFor } from "./facts.ts";

const MAX_DRAFTS = 3;
const BATS_FORM = fenced(
  '#!/usr/bin/env bats\n\n@test "what it shows" {\n  run bash "$BATS_TEST_DIRNAME/x.sh" arg\n  [ "$status" -eq 0 ]\n}',
  "bash",
);

/**
 * Has the model write a file that is not a shell script, and so cannot be tried. It is saved if the request names it.
 */
export async function writeOtherFile(task: Task): Promise<Answer> {
  const { turn, setup, words, named, piped } = task;
  const bats = /\bbats\b/i.test(words);
  const request = [
    setup.facts.text,
    setup.notes,
    await skillFor(task),
    { material: await namedTexts(task, { needed: bats, tokens: turn.budget.window / 5 }) },
    piped && fenced(piped),
    bats && `BATS tests look like this:\n${BATS_FORM}`,
    `Reply with the whole file in one fenced block: ${words}`,
  ];
  const prompt = {
    what: "a file",
    examples: [],
    request,
    language: bats ? "bash" : "",
    maxTokens: 1500,
  };
  const { best } = await chooseDraft(task, prompt, MAX_DRAFTS, async (code): Promise<Draft> => {
    const problem = bats ? await flawOfTests(task, code) : undefined;
    return { code, grade: problem ? "failed" : "untried", problem: problem ?? "", outcome: "", final: !problem };
  });
  if (best.grade === "failed")
    throw new TurnError("check_failed", `The model wrote no valid tests. The best draft failed: ${best.problem}.`);

  const block = fenced(best.code);
  const asked =
    pathsIn(words).find(
      (name) => /^[\w./~ -]*\w\.[a-z]\w*$/i.test(name) && !named.some((each) => each.name.endsWith(name)),
    ) ?? /\b(Dockerfile|Makefile)\b/.exec(words)?.[0];
  const path = asked && (await freeName(task, asked));
  const saved = path !== undefined && (await save(task, path, best.code, block));
  warn(turn, `${saved ? `${shellWord(path)} is saved` : "This is"} unchecked: it was not run.`);
  return answerWith(turn, saved && setup.delivery === "file" ? `Saved ${shellWord(path)}:\n\n${block}` : block);
}
