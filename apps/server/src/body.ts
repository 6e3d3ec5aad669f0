import { decodeText } from "@gaia/core";
import { ApiError } from "./errors.ts";
import type { Limits } from "./limits.ts";

/** A request's JSON object, whatever its Content-Type says. An empty body is an empty object. */
export async function readJson(request: Request, limits: Limits): Promise<Record<string, unknown>> {
  const text = decodeText(await readBody(request, limits.bodyBytes));
  if (text.trim() === "") return {};
  if (nestsDeeper(text, limits.nesting)) {
    throw new ApiError(400, "too_deep", `The body nests deeper than the limit of ${limits.nesting} levels.`);
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new ApiError(400, "invalid_json", `The body is not valid JSON: ${(error as Error).message}`);
  }
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new ApiError(400, "invalid_json", "The body must be a JSON object.");
}

async function readBody(request: Request, maxBytes: number): Promise<Uint8Array> {
  const tooLarge = (): ApiError =>
    new ApiError(413, "body_too_large", `The body is over the limit of ${maxBytes} bytes.`);
  const declared = request.headers.get("content-length");
  if (Number(declared) > maxBytes) throw tooLarge();
  if (declared !== null) return new Uint8Array(await request.arrayBuffer());
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling would close the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function nestsDeeper(json: string, limit: number): boolean {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > limit) return true;
  }
  return false;
}
