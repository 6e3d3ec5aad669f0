import type { Budget } from "../context/budget.ts";
import type { History } from "../context/history.ts";
import type { Cut } from "../context/view.ts";
import type { ChatModel, ChatRequest, SystemMessage } from "../model/chat-model.ts";
import type { ToolRegistry } from "../tools/registry.ts";
import type { AgentEvent } from "./events.ts";

/** What the parts of the loop work with during one turn. */
export interface Turn {
  readonly model: ChatModel;
  readonly tools: ToolRegistry;
  readonly history: History;
  readonly budget: Budget;
  readonly system: readonly SystemMessage[];
  readonly maxSteps: number;
  readonly maxTokens: number;
  readonly signal: AbortSignal;
  emit(event: AgentEvent): void;
  /** The next request as things stand, or as it would be after a cut. */
  request(cut?: Cut): ChatRequest;
}
