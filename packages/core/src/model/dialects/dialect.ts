import type { ToolCall, ToolSpec } from "../chat-model.ts";
import type { Cursor, Parser } from "./cursor.ts";

/** A call found in text. It has no `args` if it is cut off or malformed. */
export interface WrittenCall {
  name: string;
  args?: Record<string, unknown>;
}

/** What the reader of one call works with. */
export interface CallSource {
  cursor: Cursor;
  tools: readonly ToolSpec[];
  /** Told the characters of a call's values as they pass, for display. */
  onValue: (name: string, text: string) => void;
}

export interface Markers {
  open: string;
  close: string;
}

/** How a family of models writes its thoughts and tool calls. */
export interface Dialect {
  thought?: Markers;
  /** Markers that stand between the thoughts and the answer. */
  answerOpeners?: readonly string[];
  call: Partial<Markers>;
  /** Tags inside `call` that also end a call, since models leave the outer markers out. */
  innerClosers?: readonly string[];
  /** Tokens that end a turn, which some backends print. */
  turnEnds: readonly string[];
  /** Reads what stands between a call's markers. `opened` tells whether an opening marker came before it. */
  readCalls: (source: CallSource, opened: boolean) => Parser<WrittenCall[] | undefined>;
}

/** A dialect that puts each call between two markers, so that an engine can follow and steer it token by token. */
export interface TaggedDialect extends Dialect {
  thought: Markers;
  /** With an empty `open`, a call is a JSON object that begins the reply. */
  call: Markers;
  /** Every marker that has to reach the reader, even where the vocabulary makes it a control token. */
  syntax: readonly string[];
  /** What a reply is started with, to make it a call. */
  forcedCall: string;
  /** GBNF for all that follows a call's opening marker. */
  grammar?: (tools: readonly ToolSpec[]) => string;
  /** A reply's calls as text, for a family whose templates keep results but leave the calls out. */
  writeCalls?: (calls: readonly ToolCall[]) => string;
}

/** A call's arguments as JSON. Those that could not be read become `{`, on which nothing can run. */
export function argumentsOf({ args }: WrittenCall): string {
  return args ? JSON.stringify(args) : "{";
}
