import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { cors } from "hono/cors";
import { ApiError } from "../errors.ts";
import type { AppEnv, RequestContext } from "../http/route.ts";
import type { Access } from "./access.ts";
import { isLoopback, type Network } from "./network.ts";

const OPEN_PATH = "/health";
/** A request through the owner's proxy has the owner's uid, but may come from anyone. */
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|(x-client|true-client|cf-connecting)-ip)$/;

/** The middleware that decides who may call, in the order in which it must run. */
export function accessGuards(network: Network, access: Access): MiddlewareHandler<AppEnv>[] {
  return [
    refuseForeignPages(network, access),
    // This comes before the key check, because a browser sends no key with a preflight request.
    cors({
      origin: network.origins,
      allowMethods: ["GET", "POST", "DELETE"],
      exposeHeaders: ["x-gaia-session", "x-should-retry", "retry-after"],
    }),
    requireKeyOrOwner(access),
  ];
}

/** CORS alone only hides the response from a web page. By then the page's command would have run. */
function refuseForeignPages({ host, origins }: Network, access: Access): MiddlewareHandler<AppEnv> {
  return (c, next) => {
    const addressed = c.req.header("host") ?? new URL(c.req.url).host;
    // A web page can point its own domain at 127.0.0.1. A container also uses a foreign name, but can send the key.
    if (isLoopback(host) && !isLoopback(addressed.replace(/:\d+$/, "")) && !sendsKey(c, access)) {
      const message = `The Host ${JSON.stringify(addressed)} is not this machine; use localhost, or send the key.`;
      throw new ApiError(403, "foreign_host", message);
    }
    const origin = c.req.header("origin");
    if (origin === undefined || origins.includes(origin) || origin === `http://${addressed}`) return next();
    const message = `Web pages from ${JSON.stringify(origin)} may not call this server; --cors-origin allows one.`;
    throw new ApiError(403, "foreign_origin", message);
  };
}

/** hono's `bearerAuth` cannot let the owner in without a key, and answers 400 to a key with unusual characters. */
function requireKeyOrOwner(access: Access): MiddlewareHandler<AppEnv> {
  return async (c, next) => {
    c.set("authorized", sendsKey(c, access) || (await comesFromOwner(c, access)));
    if (c.get("authorized") || c.req.path === OPEN_PATH) return next();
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
