import type { ToolSpec } from "../chat-model.ts";
import type { Cursor } from "./cursor.ts";

/** A call found in text. It has no `args` if it is cut off or malformed. */
export interface Leak {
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
