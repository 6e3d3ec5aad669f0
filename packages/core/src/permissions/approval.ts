import type { Footprint, Intent, ToolKind } from "../tools/tool.ts";

/** A call that waits for a yes. */
export interface ApprovalRequest {
  tool: string;
  kind?: ToolKind;
  /** The `id` of the call's `tool_start` event. A call from outside a turn has none. */
  callId?: string;
  input: Record<string, unknown>;
  intent: Intent;
  /** Names the machine, if it is not this one. The intent's summary then starts with it. */
  target?: string;
  /** The tool acts outside the workspace, so a sandbox is no reason to let it run. */
  outside?: boolean;
  /** It can come before any call, so an answer that was written in advance may be meant for another question. */
  unforeseen?: boolean;
  /** The rules that "always allow" would save. Empty when no rule could cover the call, or none are kept. */
  savableRules: string[];
  /** The plan's own. It costs look-ups, so it is only worth calling when someone is really asked. */
  footprint?: () => Promise<Footprint>;
}

/** Where a rule holds: until the program ends, in this project, or in every project. */
export type RuleSpan = "session" | "project" | "everywhere";

export type Decision =
  | {
      allow: true;
      /** Also keep the request's `savableRules`. */
      always?: boolean;
      /** Where those hold. Defaults to `project`. */
      span?: RuleSpan;
      /** The intent's `message`, as the user edited it. */
      message?: string;
    }
  | {
      allow: false;
      /** A sentence for the model. */
      reason?: string;
      /** Nobody refused: there was nobody to ask. The turn's end then lists the call under `denied`. */
      unattended?: boolean;
    };

/** Decides about a call. The call is abandoned when the signal aborts, whether or not this has answered. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<Decision>;
