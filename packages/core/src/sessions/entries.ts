import type { Message } from "../model/chat-model.ts";
import type { ToolStatus } from "../tools/tool.ts";
import type { FileVersion } from "../tools/tool-state.ts";

export interface MessageEntry {
  type: "message";
  message: Message;
  /** Written by the agent to steer the model, not by the user. */
  aside?: true;
  /** With a tool's result: how the call went, for showing it again. */
  outcome?: { ok: boolean; summary: string; status?: ToolStatus };
  /** With a message of the user's: the model that answers from here on. */
  model?: SessionModel;
}

/** The model that a session was held with. */
export interface SessionModel {
  name: string;
  /** The embedded engine ran it, and not a server. */
  embedded?: boolean;
}

/** A change of the tools' state. The shell's environment is never stored: it holds secrets. */
export interface StateEntry {
  type: "state";
  /** The workspace's root at the time. */
  root: string;
  cwd: string;
  /** Only the versions that are new since the last such entry. */
  seen: Record<string, FileVersion>;
}

/** From here on the model sees less of the past. Positions count message entries from 0. */
export interface CompactionEntry {
  type: "compaction";
  /** Tool output and reasoning before this position are left out. */
  trimBefore: number;
  /** If given, stands in for all messages before `keepFrom`. */
  summary?: { text: string; keepFrom: number };
  /** Results that outlast the trimming and the summary, oldest first. */
  instructions?: KeptInstructions[];
}

/** A tool's result that tells the model how to work, such as a skill. */
export interface KeptInstructions {
  /** The position of the result. */
  at: number;
  title: string;
  /** False when there was no room; the model is then told to get it again. */
  whole: boolean;
}

/** One line of a session. What the model sees is a pure function of these. */
export type SessionEntry = MessageEntry | StateEntry | CompactionEntry;

/** Where a conversation is kept. */
export interface SessionLog {
  /** What had been stored when the log was opened. */
  readonly entries: readonly SessionEntry[];
  /** Stores an entry before returning. If it throws, the conversation warns and goes on. */
  append(entry: SessionEntry): void;
}
