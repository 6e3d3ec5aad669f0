import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type * as z from "zod";

/** The types of hono's `c.env` and `c.get`. */
export interface AppEnv {
  Bindings: HttpBindings;
  Variables: {
    /** The caller is the owner, or has the key. */
    authorized: boolean;
  };
}

export type RequestContext = Context<AppEnv>;

/** A route's handler and description. Both the app and the OpenAPI document are built from these. */
export interface Route {
  method: "get" | "post" | "delete";
  /** With `{name}` for a parameter. */
  path: string;
  summary: string;
  body?: z.ZodType;
  reply: z.ZodType;
  /** Whether the reply can also be server-sent events. */
  streams?: true;
  /** Whether `X-Gaia-Session` applies. */
  session?: true;
  handle(c: RequestContext): Response | Promise<Response>;
}

/** A route whose handler returns the JSON that `reply` describes. */
export function jsonRoute<Reply extends z.ZodType>(
  route: Omit<Route, "handle" | "reply"> & { reply: Reply },
  answer: (c: RequestContext) => z.input<Reply> | Promise<z.input<Reply>>,
): Route {
  return { ...route, handle: async (c) => c.json((await answer(c)) as object) };
}
