import { type Answer, estimateTokens, roomBesideTask, runLoop, withinTokens } from "@gaia/core";
import { shellWord } from "../prompts/listing.ts";
import { wholeLines } from "../prompts/project-notes.ts";
import { fenced } from "../prompts/templates.ts";
import type { NamedPath } from "../requests/named-paths.ts";
import { mayShow, type Task } from "../requests/task.ts";
import { inform, warn } from "../workflows/steps.ts";
import { skillFor } from "./facts.ts";
import { readStart } from "./file-preview.ts";

const MAX_FILES = 2;
const MAX_FILE_BYTES = 6000;
/** The share of a small window's free space that named files may take. The rest is for earlier messages. */
const SHARE_FOR_FILES = 0.8;
/** A how-to question can be answered without reading the file that it names. */
const HOW_TO = /^(how (to|(do|can|would|should) (i|you|one|we))|(what|which) command)\b/i;

/** Has the model answer in words, after showing it the files that the request names. Nothing is run. */
export async function explain(task: Task): Promise<Answer> {
  const { turn, setup, words, named } = task;
  const paths = named.map(({ path }) => path);
  const instructions = [await setup.folderNotes.forPaths(turn, paths, { unseen: true }), await skillFor(task)];
  const tokens = roomBesideTask(turn) * SHARE_FOR_FILES - estimateTokens(instructions.join("\n"));
  const unseen = named.filter(({ path }) => !task.attached.some((each) => each.path === path));
  const texts = await namedTexts({ ...task, named: unseen }, { needed: !HOW_TO.test(words), tokens });
  const material = [...instructions, texts].filter(Boolean).join("\n");
  if (material) turn.history.addAside(`${material}\nNow answer my question, briefly.`);
  const answer = await runLoop(turn);
  if (answer.text.includes("```")) inform(turn, "The commands in this answer were not run or checked.");
  return answer;
}

/**
 * The text of the files that a request names, cut to `tokens` if the context window is small. For a restricted file,
 * the user is asked for approval if it is `needed`. Otherwise it is left out.
 */
export async function namedTexts(task: Task, { needed, tokens }: { needed: boolean; tokens: number }): Promise<string> {
  const files = task.named.filter(({ kind, guessed }) => kind === "file" && !guessed);
  const omitted = files.slice(MAX_FILES).map(({ name }) => shellWord(name));
  if (omitted.length > 0)
    warn(task.turn, `The model is shown ${MAX_FILES} files at most, so it does not see ${omitted.join(", ")}.`);
  const texts: string[] = [];
  for (const file of files.slice(0, MAX_FILES)) {
    if (needed) await task.setup.readAccess.requireApproval(task.turn, file.path);
    if (needed || mayShow(task, file))
      texts.push(await fileExcerpt(task, file, tokens / Math.min(files.length, MAX_FILES)));
  }
  return texts.filter(Boolean).join("\n");
}

/** The start of a file, with a heading for the prompt. It is kept short because a small model reads slowly. */
async function fileExcerpt({ turn }: Task, { name, path }: NamedPath, tokens: number): Promise<string> {
  const { workspace } = turn.tools;
  const text = await readStart(workspace, path, MAX_FILE_BYTES);
  if (text === undefined) {
    warn(turn, `The model is not shown what ${shellWord(name)} holds, as it is binary or cannot be read.`);
    return "";
  }
  const framed = (verb: string, shown: string): string => `${shellWord(name)} ${verb}:\n${fenced(shown)}`;
  const kept = turn.budget.small ? withinTokens(text, tokens - estimateTokens(framed("starts", "")), wholeLines) : text;
  const whole = kept === text && ((await workspace.stat(path))?.size ?? 0) <= MAX_FILE_BYTES;
  const bytes = kept === text ? MAX_FILE_BYTES : Buffer.byteLength(kept);
  if (!whole) inform(turn, `The model sees only the first ${bytes} bytes of ${shellWord(name)}.`);
  return framed(whole ? "holds" : "starts", kept);
}
