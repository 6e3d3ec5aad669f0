import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";

/** What comes with each request. */
export interface AppEnv {
  Bindings: HttpBindings;
  Variables: {
    /** The caller is the owner, or has the key. */
    admitted: boolean;
  };
}

export type RequestContext = Context<AppEnv>;
