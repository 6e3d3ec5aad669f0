import { clipMiddle, type Message, rank } from "@gaia/core";
import { listFolder, shellWord } from "../prompts/listing.ts";
import { refersBack } from "../requests/kind.ts";
import { mentions } from "../requests/named-paths.ts";
import { mayShow, skillWithin, type Task } from "../requests/task.ts";
import { inform, warn } from "../workflows/steps.ts";
import { previewFile } from "./file-preview.ts";
import { listHint, type Part, textHint } from "./fit-request.ts";

const MAX_PREVIEWS = 2;
const MAX_PAST_MESSAGES = 6;
const MAX_PAST_LENGTH = 400;
const MAX_SKILL_LENGTH = 4000;

/** The context that comes before a request. Parts that change least come first, to keep the server's prompt cache. */
export async function factsFor(task: Task, { listing }: { listing: boolean }): Promise<Part[]> {
  const { turn, setup, named } = task;
  const { readAccess } = setup;
  const folders = named
    .filter(({ kind, name }) => kind === "directory" && listing && name !== "")
    .slice(0, MAX_PREVIEWS)
    .filter((folder) => mayShow(task, folder));
  const files = named.filter(({ kind, guessed }) => kind === "file" && (listing || !guessed)).slice(0, MAX_PREVIEWS);
  const top = listing ? await listFolder(readAccess, turn.tools.state.cwd) : "";
  const details = await Promise.all([
    ...folders.map(async ({ name, path }) =>
      top.includes(`${shellWord(`${name}/`)} (`)
        ? ""
        : `In ${shellWord(name)}: ${await listFolder(readAccess, path, 6)}`,
    ),
    ...files.map(async (file) => (await previewFile(task, file)).text),
  ]);
  return [
    setup.facts.text,
    setup.notes,
    top && listHint(`Files: ${top}`),
    await skillFor(task),
    textHint(pastFor(task)),
    ...task.attached.map(({ text }) => textHint(text)),
    ...details.map(textHint),
  ];
}

/** The instructions of the skill that the request names or best matches. A small model would not load it by itself. */
export async function skillFor(task: Task): Promise<string> {
  const { turn } = task;
  const skill = task.skill ?? (await fittingSkill(task));
  if (!skill) return "";
  const { name } = skill;
  const text = task.skill ? skill.text : skillWithin(turn, task.setup, name, skill.text);
  if (text === "" && skill.text !== "") return "";
  if (text.length <= MAX_SKILL_LENGTH) inform(turn, `Using the skill ${name}.`);
  else warn(turn, `Using the start and end of the skill ${name}: a small model gets ${MAX_SKILL_LENGTH} characters.`);
  return `Follow these instructions:\n${clipMiddle(text, MAX_SKILL_LENGTH)}`;
}

async function fittingSkill({ turn, setup: { skills }, words }: Task): Promise<Task["skill"]> {
  const [best] = rank(words, skills.listed, ({ name, description }) => `${name} ${description}`);
  const skill =
    skills.listed.find(({ name }) => mentions(words, name)) ?? (best && best.shared >= 2 ? best.item : undefined);
  const loaded = skill && (await skills.load(turn.tools.workspace, skill).catch((error) => warn(turn, error.message)));
  return skill && loaded ? { name: skill.name, text: loaded.text } : undefined;
}

/**
 * The last messages of the conversation, if the request refers to them. Otherwise they would only distract the model.
 */
export function pastFor({ turn, words }: Task): string {
  const past = turn.history.view().slice(0, -1).flatMap(transcribe).slice(-MAX_PAST_MESSAGES);
  return past.length > 0 && refersBack(words) ? `Earlier:\n${past.join("\n")}` : "";
}

function transcribe({ role, content }: Message): string[] {
  if (content.trim() === "" || role === "tool") return [];
  return [`${role === "user" ? "User" : "You"}: ${clipMiddle(content.trim(), MAX_PAST_LENGTH)}`];
}
