import { type Answer, runLoop } from "@gaia/core";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import type { Task } from "../requests/task.ts";
import { inform } from "../workflows/steps.ts";
import { skillFor } from "./facts.ts";
import { readStart } from "./file-preview.ts";

const MAX_FILES = 2;
const MAX_FILE_BYTES = 6000;

/** Lets the model answer in words, with the files that the request names before it. Nothing is run. */
export async function explain(task: Task): Promise<Answer> {
  const { turn } = task;
  const material = [await skillFor(task), await namedTexts(task)].filter(Boolean).join("\n");
  if (material) turn.history.addAside(`${material}\nNow answer my question, briefly.`);
  const answer = await runLoop(turn);
  if (answer.text.includes("```")) inform(turn, "The commands in this answer were not run or checked.");
  return answer;
}

/** The text of the files that a request names, as far as a short wait allows. */
export async function namedTexts({ turn, named }: Task): Promise<string> {
  const { workspace } = turn.tools;
  const files = named.filter(({ kind, guessed }) => kind === "file" && !guessed).slice(0, MAX_FILES);
  const texts = await Promise.all(
    files.map(async ({ name, path }) => {
      const text = await readStart(workspace, path, MAX_FILE_BYTES);
      const whole = ((await workspace.stat(path))?.size ?? 0) <= MAX_FILE_BYTES;
      if (text !== undefined && !whole)
        inform(turn, `The model sees only the first ${MAX_FILE_BYTES} bytes of ${shellWord(name)}.`);
      return text === undefined ? "" : `${shellWord(name)} ${whole ? "holds" : "starts"}:\n${fenced(text)}`;
    }),
  );
  return texts.filter(Boolean).join("\n");
}
