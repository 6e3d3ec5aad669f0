import type { Turn } from "@gaia/core";
import type { MachineFacts } from "../prompts/machine-facts.ts";
import { findNamedPaths, type NamedPath } from "./named-paths.ts";

/** Where a new script goes: into a `file`; into the `answer`, and a file too if that needs no approval; or, as `code`, only there. */
export type Delivery = "file" | "answer" | "code";

/** What the agent knows beside the request. */
export interface Setup {
  facts: MachineFacts;
  /** The project's AGENTS.md files, and the caller's instructions. */
  notes: string;
  skills: readonly { name: string; description: string }[];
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
  /** The request, without piped input. */
  words: string;
  piped: string | undefined;
  named: readonly NamedPath[];
}

/** The task in the message that ends the history. */
export async function currentTask(turn: Turn, setup: Setup): Promise<Task> {
  const message = turn.history.entries.at(-1)?.message.content ?? "";
  const start = message.endsWith("\n</stdin>") ? message.indexOf("\n<stdin>\n") : -1;
  const words = (start < 0 ? message : message.slice(0, start)).trim();
  const piped = start < 0 ? undefined : message.slice(start + "\n<stdin>\n".length, -"</stdin>".length);
  return { turn, setup, words, piped, named: await findNamedPaths(turn.tools.state, words) };
}
