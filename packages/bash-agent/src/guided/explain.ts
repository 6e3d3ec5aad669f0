import { type Answer, runLoop } from "@gaia/core";
import { shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import type { NamedPath } from "../requests/named-paths.ts";
import { mayShow, type Task } from "../requests/task.ts";
import { inform, warn } from "../workflows/steps.ts";
import { skillFor } from "./facts.ts";
import { readStart } from "./file-preview.ts";

const MAX_FILES = 2;
const MAX_FILE_BYTES = 6000;
/** Such a question is about the kind of file that it names, and has an answer without it. */
const HOW_TO = /^(how (to|(do|can|would|should) (i|you|one|we))|(what|which) command)\b/i;

/** Lets the model answer in words, with the files that the request names before it. Nothing is run. */
export async function explain(task: Task): Promise<Answer> {
  const { turn, setup, words, named } = task;
  const paths = named.map(({ path }) => path);
  const material = [
    await setup.folderNotes.forPaths(turn, paths, { unseen: true }),
    await skillFor(task),
    await namedTexts(task, { needed: !HOW_TO.test(words) }),
  ]
    .filter(Boolean)
    .join("\n");
  if (material) turn.history.addAside(`${material}\nNow answer my question, briefly.`);
  const answer = await runLoop(turn);
  if (answer.text.includes("```")) inform(turn, "The commands in this answer were not run or checked.");
  return answer;
}

/** The text of the files that a request names. One that is restricted is asked about if `needed`, else left out. */
export async function namedTexts(task: Task, { needed }: { needed: boolean }): Promise<string> {
  const files = task.named.filter(({ kind, guessed }) => kind === "file" && !guessed);
  const omitted = files.slice(MAX_FILES).map(({ name }) => shellWord(name));
  if (omitted.length > 0) warn(task.turn, `The model sees ${MAX_FILES} files at most, so not ${omitted.join(", ")}.`);
  const texts: string[] = [];
  for (const file of files.slice(0, MAX_FILES)) {
    if (needed) await task.setup.reading.demand(task.turn, file.path);
    if (needed || mayShow(task, file)) texts.push(await textOf(task, file));
  }
  return texts.filter(Boolean).join("\n");
}

/** As much of a file as a short wait allows. */
async function textOf({ turn }: Task, { name, path }: NamedPath): Promise<string> {
  const { workspace } = turn.tools;
  const text = await readStart(workspace, path, MAX_FILE_BYTES);
  if (text === undefined) {
    warn(turn, `The model is not shown what ${shellWord(name)} holds, as it is binary or cannot be read.`);
    return "";
  }
  const whole = ((await workspace.stat(path))?.size ?? 0) <= MAX_FILE_BYTES;
  if (!whole) inform(turn, `The model sees only the first ${MAX_FILE_BYTES} bytes of ${shellWord(name)}.`);
  return `${shellWord(name)} ${whole ? "holds" : "starts"}:\n${fenced(text)}`;
}
