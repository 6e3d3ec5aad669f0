import type { Config } from "@gaia/bash-agent";
import type { SessionStore, ToolRegistry } from "@gaia/core";
import type { Conversations } from "./conversations.ts";
import { ApiError } from "./errors.ts";
import type { HeldBodies } from "./held-bodies.ts";
import type { Models } from "./models.ts";

export const SESSION_HEADER = "x-gaia-session";

/** What the routes work with. */
export interface Services {
  config: Config;
  models: Models;
  /** The one toolbelt of all tool calls that name no session. */
  tools: ToolRegistry;
  conversations: Conversations;
  store: SessionStore;
  bodies: HeldBodies;
  /** The model's window in tokens, or the configured one if the model cannot say. */
  windowSize(signal: AbortSignal): Promise<number>;
  /** Known once the server listens. */
  port(): number;
}

/** Counts work in flight. The function that it gives takes a place or throws a 429, and gives what frees the place. */
export function places(limit: number, what: string): () => () => void {
  let taken = 0;
  return () => {
    if (taken >= limit)
      throw new ApiError(429, "too_many_requests", `The limit of ${limit} ${what} at once is reached.`, {
        "retry-after": "1",
      });
    taken++;
    return () => void taken--;
  };
}
