import { clipToTokens, type Turn, TurnError, type Workspace } from "@gaia/core";
import type { Skill } from "@gaia/skills";
import type { McpCatalog } from "@gaia/tools-mcp";
import type { FolderNotes } from "../prompts/folder-notes.ts";
import { shellWord } from "../prompts/listing.ts";
import type { MachineFacts } from "../prompts/machine-facts.ts";
import type { Skills } from "../prompts/skills.ts";
import type { Reading } from "../reading.ts";
import { warn } from "../workflows/steps.ts";
import type { Attachment } from "./attachments.ts";
import { findNamedPaths, type NamedPath } from "./named-paths.ts";

/** Where a new script goes: into a `file`; into the `answer`, and a file too if that needs no approval; or, as `code`, only there. */
export type Delivery = "file" | "answer" | "code";

/** What the agent knows and can do, apart from the request itself. It is the same for every task. */
export interface Setup {
  facts: MachineFacts;
  /** This machine, where trials run. It is the tools' workspace unless that is another machine. */
  host: Workspace;
  /** Adds a rule for this run. */
  grant(rule: string): void;
  /** The project's AGENTS.md files, and the caller's instructions. */
  notes: string;
  folderNotes: FolderNotes;
  skills: Skills;
  /** The tools of MCP servers, if there are any. */
  mcp?: McpCatalog | undefined;
  /** In a small window, the room for a skill's instructions. */
  skillTokens?: number | undefined;
  /** The characters that the files named with `@` may take together, if that is to be less than the window allows. */
  maxAttachedLength?: number;
  /** Lets the model read the files of skills that the user has called for. */
  openSkills(skills: readonly Skill[]): Promise<void>;
  reading: Reading;
  delivery: Delivery;
  /** The user's own, which then holds for every draft. */
  temperature: number | undefined;
  /** What the user has hidden from sandboxes, or shown to them. */
  fence: { hidden?: readonly string[]; readable?: readonly string[] };
  /** Whether a file may be written without asking. */
  mayWrite(path: string): Promise<boolean>;
  /** The path of each script that a call has written, the latest last. */
  written: readonly string[];
  /** The script that "it" most likely means. */
  lastScript(): string | undefined;
}

/** One request of the user's, and all that it takes to work on it. */
export interface Task {
  turn: Turn;
  setup: Setup;
  /** The request, without piped input or the name of a skill before it. */
  words: string;
  piped: string | undefined;
  named: readonly NamedPath[];
  /** The files that the request names with `@`. The history holds them too. */
  attached: readonly Attachment[];
  /** The skill that the request starts with, and its instructions. */
  skill?: { name: string; text: string };
  /** The named paths that the user has already been told are hidden from the model. */
  leftOut: Set<string>;
}

/** The task in the message that ends the history. */
export async function currentTask(turn: Turn, setup: Setup): Promise<Task> {
  const message = turn.history.entries.at(-1)?.message.content ?? "";
  const start = message.endsWith("\n</stdin>") ? message.indexOf("\n<stdin>\n") : -1;
  const request = (start < 0 ? message : message.slice(0, start)).trim();
  const piped = start < 0 ? undefined : message.slice(start + "\n<stdin>\n".length, -"</stdin>".length);
  const invoked = setup.skills.invokedBy(request);
  const skill = invoked && { name: invoked.skill.name, text: await instructionsOf(turn, setup, invoked.skill) };
  // Not only this message's: a resumed conversation still follows the skills that it was given.
  const requests = turn.history.entries.filter(({ message, aside }) => message.role === "user" && !aside);
  await setup.openSkills(requests.flatMap(({ message }) => setup.skills.invokedBy(message.content)?.skill ?? []));
  const { words, attached } = await withFiles(
    turn,
    setup,
    invoked ? invoked.rest || invoked.skill.description : request,
  );
  const named = await findNamedPaths(setup.reading, turn.tools.state, words);
  return { turn, setup, words, piped, named, attached, skill, leftOut: new Set() };
}

/** A task with more words from the user, which came while it was being worked on. */
export async function amendedTask(task: Task, addition: string): Promise<Task> {
  const { turn, setup } = task;
  const added = await withFiles(turn, setup, addition);
  const words = `${task.words.replace(/(?<![.?!])$/, ".")} ${added.words}`;
  const named = await findNamedPaths(setup.reading, turn.tools.state, words);
  return { ...task, words, named, attached: [...task.attached, ...added.attached] };
}

/** Attaches the files that a message names with `@`. Only such a message pays for loading that code. */
export async function withFiles(turn: Turn, setup: Setup, words: string): Promise<Pick<Task, "words" | "attached">> {
  return words.includes("@")
    ? (await import("./attachments.ts")).attachFiles(turn, setup, words)
    : { words, attached: [] };
}

/** Whether the content of a named path may be shown to the model without approval. If not, the user is told. */
export function mayShow(
  { turn, leftOut }: Pick<Task, "turn" | "leftOut">,
  { name, path, obstacle }: NamedPath,
): boolean {
  if (!obstacle) return true;
  if (!leftOut.has(path)) warn(turn, `The model is not shown what ${shellWord(name)} holds, as ${obstacle.reason}.`);
  leftOut.add(path);
  return false;
}

/** A skill's text, or as much of it as a small window has room for. The user is told of a cut. */
export function skillWithin(turn: Turn, { skillTokens }: Setup, name: string, text: string): string {
  const kept = skillTokens === undefined ? text : clipToTokens(text, skillTokens);
  const part = kept === "" ? "none" : "only the start and end";
  if (kept !== text)
    warn(turn, `In its window of ${turn.budget.window} tokens the model sees ${part} of the skill ${name}.`);
  return kept;
}

async function instructionsOf(turn: Turn, setup: Setup, skill: Skill): Promise<string> {
  const { tools, budget } = turn;
  const { text } = await setup.skills.load(tools.workspace, skill).catch((error: Error) => {
    throw new TurnError("tool_failed", error.message);
  });
  if (budget.small) {
    const kept = skillWithin(turn, setup, skill.name, text);
    if (kept !== "" || text === "") return kept;
    const advice = "Shorten the request, or use a model with a larger window.";
    throw new TurnError(
      "context_overflow",
      `There is no room for the skill ${skill.name}, so nothing was done. ${advice}`,
    );
  }
  const limit = Math.floor(budget.bytesFor(budget.window / 2));
  if (Buffer.byteLength(text) <= limit) return text;
  throw new TurnError(
    "context_overflow",
    `The skill ${skill.name} is longer than the ${limit} bytes that fit in half the window, so nothing was done. Shorten it, or give the model a larger window.`,
  );
}
