import { isUtf8 } from "node:buffer";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { decoderFor, decodeText } from "@gaia/core";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { ApiError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { BodyBudget, Reservation } from "./body-budget.ts";
import type { AppEnv } from "./route.ts";

/** If the connection will close after a refusal, the client has this long to finish sending its body. */
const LINGER_MS = 3000;

/** Sees each piece of a body before it is kept, and rejects to refuse the request. */
export type BodyCheck = (chunk: Buffer) => Promise<void>;

/** A request's JSON object, whatever its Content-Type says. An empty body is an empty object. */
export async function readJson(
  exchange: HttpBindings,
  budget: BodyBudget,
  check?: BodyCheck,
): Promise<Record<string, unknown>> {
  const text = decodeStrictly(await readBody(exchange, budget, check));
  if (text.trim() === "") return {};
  checkStructure(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new ApiError(400, "invalid_json", `The body is not valid JSON: ${(error as Error).message}`);
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new ApiError(400, "invalid_json", "The body must be a JSON object.");
}

/** Throws away what was not read of a body. Many clients send all of it before they look for a refusal. */
export const discardUnread: MiddlewareHandler<AppEnv> = async ({ env: { incoming, outgoing } }, next) => {
  await next();
  incoming.resume();
  if (incoming.complete || outgoing.shouldKeepAlive) return;
  await finished(incoming, { signal: AbortSignal.timeout(LINGER_MS) }).catch(() => {});
};

/** hono's `bodyLimit` caps one body. This also caps all bodies together, and lets `check` refuse one midway. */
async function readBody({ incoming, outgoing }: HttpBindings, budget: BodyBudget, check?: BodyCheck): Promise<Buffer> {
  const tooLarge = (): ApiError =>
    new ApiError(413, "body_too_large", `The body is over the limit of ${LIMITS.bodyBytes} bytes.`);
  const maxBytes = Number(incoming.headers["content-length"] ?? LIMITS.bodyBytes);
  if (maxBytes > LIMITS.bodyBytes) throw tooLarge();

  // The buffer grows as data arrives, so a false Content-Length reserves nothing and tiny chunks add no overhead.
  let body = Buffer.alloc(0);
  let size = 0;
  const keep = async (chunk: Buffer): Promise<void> => {
    if (size + chunk.length > maxBytes) throw tooLarge();
    await check?.(chunk);
    if (sink.destroyed) return;
    if (size + chunk.length > body.length) {
      budget.grow(reservation, Math.min(maxBytes, Math.max(size + chunk.length, 2 * body.length)));
      const larger = Buffer.allocUnsafe(reservation.bytes);
      body.copy(larger, 0, 0, size);
      body = larger;
    }
    size += chunk.copy(body, size);
  };
  const sink = new Writable({ write: (chunk: Buffer, _, done) => void keep(chunk).then(() => done(), done) });
  const reservation: Reservation = { bytes: 0, evict: (refusal) => sink.destroy(refusal) };
  const onClose = (): void => {
    budget.release(reservation);
    sink.destroy(new ApiError(400, "incomplete_body", "The connection closed before the body had been read."));
  };
  if (outgoing.destroyed || incoming.destroyed) onClose();
  else outgoing.once("close", onClose);

  try {
    // Not `pipeline`, which would close the connection before a refusal is sent.
    await finished(incoming.pipe(sink));
    return body.subarray(0, size);
  } catch (error) {
    budget.release(reservation);
    throw error;
  } finally {
    reservation.evict = undefined;
    // `onClose` lives as long as the response, and would keep the bytes alive with it.
    body = Buffer.alloc(0);
  }
}

/** Invalid bytes are refused, since replacing them could make a tool write the wrong text or use the wrong file. */
function decodeStrictly(body: Buffer): string {
  if (isUtf8(body) || decoderFor(body).encoding !== "utf-8") return decodeText(body);
  const message = "The body is not valid UTF-8; nothing was run. Convert it with `iconv -t UTF-8`.";
  throw new ApiError(400, "invalid_encoding", message);
}

/** Refuses JSON that is nested too deeply or has too many values, before parsing it takes the memory. */
function checkStructure(json: string): void {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > LIMITS.nesting) {
      throw new ApiError(400, "too_deep", `The body nests deeper than the limit of ${LIMITS.nesting} levels.`);
    } else if ((character === "," || character === "[" || character === "{") && ++values > LIMITS.values) {
      throw new ApiError(400, "too_many_values", `The body has more than the limit of ${LIMITS.values} values.`);
    }
  }
}
