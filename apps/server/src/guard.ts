import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { ApiError } from "./errors.ts";
import { isLoopback, type Network } from "./network.ts";

/** Turns away web pages and strangers before anything else is done, and answers CORS preflights. */
export function guard({ host, origins, apiKey }: Network): MiddlewareHandler {
  return async (c, next) => {
    const addressed = c.req.header("host") ?? new URL(c.req.url).host;
    // A page can point its own name at 127.0.0.1. Beyond loopback the key is what protects, under any name.
    if (isLoopback(host) && !isLoopback(addressed.replace(/:\d+$/, ""))) {
      throw new ApiError(
        403,
        "foreign_host",
        `The Host ${JSON.stringify(addressed)} is not this machine; use localhost.`,
      );
    }
    const origin = c.req.header("origin");
    if (origin !== undefined && origins.includes(origin)) {
      c.header("access-control-allow-origin", origin);
      c.header("access-control-expose-headers", "x-gaia-session, x-should-retry, retry-after");
      c.header("vary", "origin");
      if (c.req.method === "OPTIONS") {
        c.header("access-control-allow-methods", "GET, POST, DELETE");
        c.header("access-control-allow-headers", c.req.header("access-control-request-headers") ?? "content-type");
      }
    } else if (origin !== undefined && origin !== `http://${addressed}`) {
      throw new ApiError(
        403,
        "foreign_origin",
        `Web pages from ${JSON.stringify(origin)} may not call this server; --cors-origin allows one.`,
      );
    }
    if (c.req.method === "OPTIONS") return c.body(null, 204);

    const token = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
    if (apiKey !== undefined && !timingSafeEqual(digest(token), digest(apiKey))) {
      const message = 'This server needs "Authorization: Bearer <its GAIA_API_KEY>".';
      throw new ApiError(401, "invalid_api_key", message, { "www-authenticate": "Bearer" });
    }
    return next();
  };
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
