import { type JSONRPCMessage, ProtocolErrorCode, parseJSONRPCMessage } from "@modelcontextprotocol/server";

/** The only version of the protocol that has batches. */
const BATCH_VERSION = "2025-03-26";
const MAX_BATCH_MESSAGES = 1000;
const MAX_FAULTS = 3;
/** What an `initialize` typed by hand leaves out. The version is the C++ agent's. */
const HANDSHAKE = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "unknown", version: "0" } };

const NOT_UTF8 = "The message is not valid UTF-8, and was not run. Convert it with `iconv -t UTF-8`.";
const NOT_JSON_RPC =
  'Not a JSON-RPC message: it needs "jsonrpc": "2.0" and a method, and may have only an id and an object of params beside them.';

/** The error that a message gets in place of an answer. */
export interface Refusal {
  jsonrpc: "2.0";
  id: string | number | null;
  error: { code: number; message: string };
}

/** A message that the SDK will accept, or the reply to one that it would not. */
export type Received = { message: JSONRPCMessage } | { refusal: Refusal };

/** Reads one line, which gives an array if it is a batch. `version` is what the client's `initialize` asked for. */
export function readLine(line: string, isUtf8: boolean, version: unknown): Received | Received[] {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (error) {
    const message = isUtf8 ? `Not valid JSON: ${(error as Error).message}` : NOT_UTF8;
    return refuse(null, message, ProtocolErrorCode.ParseError);
  }
  // A tool would write other text than was sent, or act on another name.
  if (!isUtf8) return refuse(idOf(json), NOT_UTF8, ProtocolErrorCode.ParseError);
  if (!Array.isArray(json)) return readMessage(json);
  if (version !== BATCH_VERSION)
    return refuse(null, `A batch needs protocol version ${BATCH_VERSION}, and was not run. Send one message a line.`);
  if (json.length === 0 || json.length > MAX_BATCH_MESSAGES)
    return refuse(null, `A batch holds 1 to ${MAX_BATCH_MESSAGES} messages, not ${json.length}. It was not run.`);
  return json.map((member) =>
    isObject(member) && member.method === "initialize"
      ? refuse(idOf(member), "initialize cannot be part of a batch. Send it on a line of its own.")
      : readMessage(member),
  );
}

/** The reply to a message that is not run. */
export function refuse(id: Refusal["id"], message: string, code = ProtocolErrorCode.InvalidRequest): Received {
  return { refusal: { jsonrpc: "2.0", id, error: { code, message } } };
}

/** The SDK reports wrong params as its validator's JSON. This gives the reply with a clause for each field instead. */
export function inPlainWords(reply: JSONRPCMessage): JSONRPCMessage {
  if (!("error" in reply) || reply.error.code !== ProtocolErrorCode.InvalidParams) return reply;
  const [, opening, json = ""] = /^(Invalid [^:]+): (\[.*\])$/s.exec(reply.error.message) ?? [];
  try {
    const issues: { path: unknown[]; message: string }[] = JSON.parse(json);
    const faults = issues
      .slice(0, MAX_FAULTS)
      .map(({ path, message }) => `${path.join(".")}: ${message.replace(/^Invalid input: /, "")}`);
    return { ...reply, error: { ...reply.error, message: `${opening}: ${faults.join("; ")}. Nothing was run.` } };
  } catch {
    return reply;
  }
}

/** A `null` for `params` or `arguments` counts as left out. */
function readMessage(json: unknown): Received {
  const fields = isObject(json) ? json : {};
  if (fields.params === null) delete fields.params;
  if (isObject(fields.params) && fields.params.arguments === null) delete fields.params.arguments;
  if (fields.method === "initialize") fields.params = { ...HANDSHAKE, ...(isObject(fields.params) && fields.params) };
  try {
    return { message: parseJSONRPCMessage(fields) };
  } catch {
    return refuse(idOf(fields), NOT_JSON_RPC);
  }
}

function idOf(json: unknown): Refusal["id"] {
  return isObject(json) && (typeof json.id === "string" || typeof json.id === "number") ? json.id : null;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
