import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import type { AppEnv, RequestContext } from "../context.ts";
import { ApiError } from "../errors.ts";
import { isLoopback, type Network } from "../network.ts";
import type { Access } from "./access.ts";

const OPEN_PATH = "/health";
/** A proxy that the owner runs calls under the owner's uid, for anyone. */
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|(x-client|true-client|cf-connecting)-ip)$/;

/** Turns away web pages and strangers before anything else is done, and answers CORS preflights. */
export function guard({ host, origins }: Network, access: Access): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    const addressed = c.req.header("host") ?? new URL(c.req.url).host;
    const hasKey = sendsKey(c, access);
    // A page can point its own name at 127.0.0.1, but does not know the key. A container calls under such a name.
    if (!hasKey && isLoopback(host) && !isLoopback(addressed.replace(/:\d+$/, ""))) {
      throw new ApiError(
        403,
        "foreign_host",
        `The Host ${JSON.stringify(addressed)} is not this machine; use localhost, or send the key.`,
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

    c.set("admitted", hasKey || (await comesFromOwner(c, access)));
    if (c.get("admitted") || c.req.path === OPEN_PATH) return next();
    const message = `This server needs "Authorization: Bearer <key>". The key is ${access.keySource}.`;
    throw new ApiError(401, "invalid_api_key", message, { "www-authenticate": "Bearer" });
  };
}

function sendsKey(c: RequestContext, { key }: Access): boolean {
  const token = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
  return key !== undefined && timingSafeEqual(digest(token), digest(key));
}

/** A wrong key does not count against the owner, since OpenAI's clients always send one. */
async function comesFromOwner(c: RequestContext, { isOwner }: Access): Promise<boolean> {
  const { headers, socket } = c.env.incoming;
  if (!isOwner || Object.keys(headers).some((name) => PROXY_HEADER.test(name))) return false;
  return isOwner(socket);
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
