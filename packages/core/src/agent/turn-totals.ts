import { ModelError } from "../model/model-error.ts";
import { describeError } from "../workspace/file-errors.ts";
import { type AgentEvent, type TurnEnd, TurnError } from "./events.ts";

/** Folds a turn's events into its `turn_end`. */
export class TurnTotals {
  /** The text of the reply that is under way. */
  partialText = "";
  readonly #totals: Pick<TurnEnd, "denied" | "steps" | "toolsUsed" | "usage"> = {
    steps: 0,
    toolsUsed: [],
    usage: { promptTokens: 0, cachedTokens: 0, completionTokens: 0 },
  };

  see(event: AgentEvent): void {
    const totals = this.#totals;
    if (event.type === "text") this.partialText += event.text;
    else if (event.type === "step" || event.type === "retry" || event.type === "tool_start") this.partialText = "";
    if (event.type === "step") totals.steps = event.step;
    else if (event.type === "tool_start") totals.toolsUsed.push(event.name);
    else if (event.type === "tool_end" && event.result.unapproved !== undefined) {
      const { unapproved: action, forbidden: reason } = event.result;
      const denial = { tool: event.name, action, ...(reason && { reason }) };
      const others = totals.denied?.filter(({ action }) => action !== denial.action) ?? [];
      totals.denied = [...others, denial];
    } else if (event.type === "usage") {
      for (const key of ["promptTokens", "cachedTokens", "completionTokens"] as const) {
        totals.usage[key] += event.usage[key];
      }
    }
  }

  answered(answer: string, truncated = false): TurnEnd {
    return { type: "turn_end", outcome: "answered", answer, ...(truncated && { truncated }), ...this.#totals };
  }

  cancelled(): TurnEnd {
    return { type: "turn_end", outcome: "cancelled", answer: "", ...this.#totals };
  }

  failed(cause: unknown): TurnEnd {
    const code = cause instanceof ModelError || cause instanceof TurnError ? cause.code : "internal";
    const error = { code, message: describeError(cause) };
    return { type: "turn_end", outcome: "failed", answer: "", error, ...this.#totals };
  }
}
