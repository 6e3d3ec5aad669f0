import type { Config } from "@gaia/bash-agent";
import type { SessionStore, ToolRegistry } from "@gaia/core";
import type { ConversationPool } from "./conversations/pool.ts";
import type { BodyBudget } from "./http/body-budget.ts";
import type { Models } from "./models.ts";

export const SESSION_HEADER = "x-gaia-session";

/** What the routes work with. */
export interface Services {
  config: Config;
  models: Models;
  /** The tools, and so the shell, that all direct calls without a session share. */
  tools: ToolRegistry;
  conversations: ConversationPool;
  store: SessionStore;
  bodyBudget: BodyBudget;
  /** The model's window in tokens, or the configured one if the model cannot say. */
  windowSize(signal: AbortSignal): Promise<number>;
  /** Known once the server listens. */
  port(): number;
}
