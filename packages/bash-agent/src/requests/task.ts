import { clipToTokens, type Turn, TurnError, type Workspace } from "@gaia/core";
import type { Skill } from "@gaia/skills";
import type { McpCatalog } from "@gaia/tools-mcp";
import type { FolderNotes } from "../prompts/folder-notes.ts";
import { shellWord } from "../prompts/listing.ts";
import type { MachineFacts } from "../prompts/machine-facts.ts";
import type { Skills } from "../prompts/skills.ts";
import type { ReadAccess } from "../read-access.ts";
import { warn } from "../workflows/steps.ts";
import type { Attachment } from "./attachments.ts";
import { findNamedPaths, type NamedPath } from "./named-paths.ts";

/**
 * Where a new script goes. `file` saves it. `answer` shows it, and also saves it if that needs no approval. `code` only
 * shows it.
 */
export type Delivery = "file" | "answer" | "code";

/** What the agent knows and can do, apart from the request itself. It is the same for every task. */
export interface Setup {
  facts: MachineFacts;
  /** This machine, where trials run. It differs from the tools' workspace only when that is a remote machine. */
  host: Workspace;
  /** Adds an approval rule for this run. */
  grant(rule: string): void;
  /** The project's AGENTS.md files, and the caller's instructions. */
  notes: string;
  folderNotes: FolderNotes;
  skills: Skills;
  /** The tools of MCP servers, if there are any. */
  mcp?: McpCatalog | undefined;
  /** The tokens that a skill's instructions may take. It is only set for a small context window. */
  skillTokens?: number | undefined;
  /** A limit in characters for all the files named with `@`, on top of the limit that the context window sets. */
  maxAttachedLength?: number;
  /** Lets the model read the files of the skills that the user has invoked. */
  openSkills(skills: readonly Skill[]): Promise<void>;
  readAccess: ReadAccess;
  delivery: Delivery;
  /** The temperature that the user set, if any. It then applies to every draft. */
  temperature: number | undefined;
  /** The paths that the user has hidden from sandboxes, or made readable in them. */
  sandboxPaths: { hidden?: readonly string[]; readable?: readonly string[] };
  /** Whether a file may be written without asking. */
  mayWrite(path: string): Promise<boolean>;
  /** The path of each script that a call has written, the latest last. */
  written: readonly string[];
  /** The script that "it" most likely means. */
  lastScript(): string | undefined;
}

/** One request from the user, with everything that is needed to work on it. */
export interface Task {
  turn: Turn;
  setup: Setup;
  /** The request's text, without piped input or a leading skill name. */
  words: string;
  piped: string | undefined;
  named: readonly NamedPath[];
  /** The files that the request names with `@`. The history holds them too. */
  attached: readonly Attachment[];
  /** The skill that the request starts with, and its instructions. */
  skill?: { name: string; text: string };
  /** The named paths for which the user has already been warned that the model cannot see them. */
  leftOut: Set<string>;
}

/** Makes a task from the last message in the history. */
export async function currentTask(turn: Turn, setup: Setup): Promise<Task> {
  const message = turn.history.entries.at(-1)?.message.content ?? "";
  const start = message.endsWith("\n</stdin>") ? message.indexOf("\n<stdin>\n") : -1;
  const request = (start < 0 ? message : message.slice(0, start)).trim();
  const piped = start < 0 ? undefined : message.slice(start + "\n<stdin>\n".length, -"</stdin>".length);
  const invoked = setup.skills.invokedBy(request);
  const skill = invoked && { name: invoked.skill.name, text: await instructionsOf(turn, setup, invoked.skill) };
  // Skills from earlier messages are opened too, because a resumed conversation still follows them.
  const requests = turn.history.entries.filter(({ message, aside }) => message.role === "user" && !aside);
  await setup.openSkills(requests.flatMap(({ message }) => setup.skills.invokedBy(message.content)?.skill ?? []));
  const { words, attached } = await withFiles(
    turn,
    setup,
    invoked ? invoked.rest || invoked.skill.description : request,
  );
  const named = await findNamedPaths(setup.readAccess, turn.tools.state, words);
  return { turn, setup, words, piped, named, attached, skill, leftOut: new Set() };
}

/** Adds to a task what the user wrote while it was being worked on. */
export async function amendedTask(task: Task, addition: string): Promise<Task> {
  const { turn, setup } = task;
  const added = await withFiles(turn, setup, addition);
  const words = `${task.words.replace(/(?<![.?!])$/, ".")} ${added.words}`;
  const named = await findNamedPaths(setup.readAccess, turn.tools.state, words);
  return { ...task, words, named, attached: [...task.attached, ...added.attached] };
}

/** Attaches the files that a message names with `@`. That code is loaded only when needed, to keep start-up quick. */
export async function withFiles(turn: Turn, setup: Setup, words: string): Promise<Pick<Task, "words" | "attached">> {
  return words.includes("@")
    ? (await import("./attachments.ts")).attachFiles(turn, setup, words)
    : { words, attached: [] };
}

/** Whether the content of a named path may be shown to the model without approval. If not, the user is told. */
export function mayShow(
  { turn, leftOut }: Pick<Task, "turn" | "leftOut">,
  { name, path, restriction }: NamedPath,
): boolean {
  if (!restriction) return true;
  if (!leftOut.has(path)) warn(turn, `The model is not shown what ${shellWord(name)} holds, as ${restriction.reason}.`);
  leftOut.add(path);
  return false;
}

/** A skill's text, cut to fit if the context window is small. The user is told if it was cut. */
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
