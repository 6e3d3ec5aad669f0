import type * as z from "zod";
import type { RequestContext } from "../context.ts";

/** A route with its account of itself, from which both the app and the OpenAPI document are made. */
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

/** A route whose handler gives the JSON that `reply` describes. */
export function jsonRoute<Reply extends z.ZodType>(
  route: Omit<Route, "handle" | "reply"> & { reply: Reply },
  answer: (c: RequestContext) => z.input<Reply> | Promise<z.input<Reply>>,
): Route {
  return { ...route, handle: async (c) => c.json((await answer(c)) as object) };
}
