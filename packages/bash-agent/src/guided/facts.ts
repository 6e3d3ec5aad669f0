import { clipMiddle, type Message } from "@gaia/core";
import { listFolder, shellWord } from "../prompts/listing.ts";
import { rank } from "../requests/keywords.ts";
import { refersBack } from "../requests/kind.ts";
import { mentions } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";
import { inform } from "../workflows/steps.ts";
import { previewFile } from "./file-preview.ts";

const MAX_PREVIEWS = 2;
const MAX_PAST_MESSAGES = 6;
const MAX_PAST_LENGTH = 400;
const MAX_SKILL_LENGTH = 4000;

/** What the model is told before a request, the parts that change least coming first. */
export async function factsFor(task: Task, { listing }: { listing: boolean }): Promise<string[]> {
  const { turn, setup, named, words } = task;
  const { workspace, state } = turn.tools;
  const folders = named
    .filter(({ kind, name }) => kind === "directory" && listing && name !== "")
    .slice(0, MAX_PREVIEWS);
  const files = named.filter(({ kind, guessed }) => kind === "file" && (listing || !guessed)).slice(0, MAX_PREVIEWS);
  const top = listing ? await listFolder(workspace, state.cwd) : "";
  const details = await Promise.all([
    ...folders.map(async ({ name, path }) =>
      top.includes(`${shellWord(`${name}/`)} (`)
        ? ""
        : `In ${shellWord(name)}: ${await listFolder(workspace, path, 6)}`,
    ),
    ...files.map(async (file) => (await previewFile(workspace, file, words)).text),
  ]);
  return [
    setup.facts.text,
    setup.notes,
    top && `Files: ${top}`,
    await skillFor(task),
    pastFor(task),
    ...details,
  ].filter(Boolean);
}

/** The instructions of the skill that fits the request, since a weak model would not think of loading it. */
export async function skillFor({ turn, setup, words }: Task): Promise<string> {
  const [best] = rank(words, setup.skills, ({ name, description }) => `${name} ${description}`);
  const skill =
    setup.skills.find(({ name }) => mentions(words, name)) ?? (best && best.shared >= 2 ? best.item : undefined);
  if (!skill) return "";
  const { ok, text } = await turn.tools.call("skill_load", { name: skill.name }, { signal: turn.signal });
  if (ok) inform(turn, `Using the skill ${skill.name}.`);
  return ok ? `Follow these instructions:\n${clipMiddle(text, MAX_SKILL_LENGTH)}` : "";
}

/** The end of the conversation, for a request that refers to it. Otherwise it would only distract. */
export function pastFor({ turn, words }: Task): string {
  const past = turn.history.view().slice(0, -1).flatMap(transcribe).slice(-MAX_PAST_MESSAGES);
  return past.length > 0 && refersBack(words) ? `Earlier:\n${past.join("\n")}` : "";
}

function transcribe({ role, content }: Message): string[] {
  if (content.trim() === "" || role === "tool") return [];
  return [`${role === "user" ? "User" : "You"}: ${clipMiddle(content.trim(), MAX_PAST_LENGTH)}`];
}
