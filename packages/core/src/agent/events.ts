import type { NoticeEvent, ProgressEvent, Usage } from "../model/chat-model.ts";
import type { ModelErrorCode } from "../model/model-error.ts";
import type { ToolKind, ToolResult } from "../tools/tool.ts";
import type { StreamName } from "../workspace/workspace.ts";

export type TurnErrorCode =
  | ModelErrorCode
  | "step_limit"
  | "loop"
  | "repetition"
  | "empty_answer"
  | "cut_off"
  | "tool_failed"
  /** The model kept saying what it would do, or gave prose where code was wanted. */
  | "unfinished"
  /** No script or command that the model wrote passed its checks. */
  | "check_failed"
  /** The call that the request depended on was not approved. */
  | "denied"
  | "busy"
  | "internal";

/** A call that did not run because there was nobody to approve it, or because it is forbidden. */
export interface Denial {
  tool: string;
  /** What it would have done: "Create x.sh", "Run a command: rm a". */
  action: string;
  /** Only for a forbidden call: a clause, such as "this run is read-only". */
  reason?: string;
}

/** The last event of every turn. */
export interface TurnEnd {
  type: "turn_end";
  outcome: "answered" | "cancelled" | "failed";
  /** The text of the last reply; empty unless answered. */
  answer: string;
  /** The answer stopped at the token limit. */
  truncated?: true;
  /** Only when failed. The message is for the user. */
  error?: { code: TurnErrorCode; message: string };
  /** The calls that found nobody to ask, if any. Whatever the answer says, that work is not done. */
  denied?: Denial[];
  steps: number;
  /** The name of each call, in order. */
  toolsUsed: string[];
  /** Summed over the turn's requests. */
  usage: Usage;
}

/** All that happens in a turn, JSON-safe. Later versions may add types: pass over those that you do not know. */
export type AgentEvent =
  | ProgressEvent
  | NoticeEvent
  /** The model is ready: sent before a conversation's first request, and again when any of this changes. */
  | { type: "model"; id: string; engine: string; contextSize: number }
  | { type: "step"; step: number; maxSteps: number }
  /** The turn has taken a message that the user entered meanwhile. Sent only to a caller that gave `steering`. */
  | { type: "user_message"; text: string }
  | { type: "reasoning"; text: string }
  | { type: "text"; text: string }
  | { type: "call_delta"; name: string; text: string }
  /** Part of a reply that is checked before it is used, for display only. `what` is such as "a script". */
  | { type: "draft"; what: string; text: string }
  /**
   * Discard what this step has streamed so far. The model is asked again, or with `sameReply` its current reply
   * continues.
   */
  | { type: "retry"; reason: string; sameReply?: true }
  /** The counts of one request. `promptTokens + completionTokens` is how full the window is. */
  | { type: "usage"; usage: Usage; contextSize: number }
  /** A call begins; it may still need approval. Each is followed by its `tool_end`. */
  | { type: "tool_start"; id: string; name: string; args: Record<string, unknown>; kind?: ToolKind }
  /** The call has its approval, if it needed one, and is running. */
  | { type: "tool_run"; id: string }
  | { type: "tool_output"; id: string; stream: StreamName; text: string }
  | { type: "tool_end"; id: string; name: string; result: ToolResult; durationMs: number }
  | TurnEnd;

/** Ends a turn as failed; also what `Conversation.ask` rejects with. */
export class TurnError extends Error {
  override readonly name: string = "TurnError";
  readonly code: TurnErrorCode;

  constructor(code: TurnErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
