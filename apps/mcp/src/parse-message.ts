import { isRecord } from "@gaia/core";
import { type JSONRPCMessage, ProtocolErrorCode, parseJSONRPCMessage } from "@modelcontextprotocol/server";

/** The only version of the protocol that has batches. */
const BATCH_VERSION = "2025-03-26";
const MAX_BATCH_MESSAGES = 1000;
const MAX_ISSUES = 3;
/** Defaults for the fields that an `initialize` typed by hand leaves out. The version is the one the C++ agent used. */
const INITIALIZE_DEFAULTS = {
  protocolVersion: "2024-11-05",
  capabilities: {},
  clientInfo: { name: "unknown", version: "0" },
};

const NOT_UTF8 = "The message is not valid UTF-8, and was not run. Convert it with `iconv -t UTF-8`.";
const NOT_JSON_RPC =
  'Not a JSON-RPC message: it needs "jsonrpc": "2.0" and a method, and may have only an id and an object of params beside them.';

/** The reply to a message that is rejected before it reaches the SDK. */
export interface ErrorReply {
  jsonrpc: "2.0";
  id: string | number | null;
  error: { code: number; message: string };
}

/** Either a valid message for the SDK, or the error to send back for an invalid one. */
export type ParsedMessage = { message: JSONRPCMessage } | { errorReply: ErrorReply };

/** Parses one line. A batch gives an array. `version` is what the client's `initialize` asked for. */
export function parseLine(line: string, isUtf8: boolean, version: unknown): ParsedMessage | ParsedMessage[] {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (error) {
    const message = isUtf8 ? `Not valid JSON: ${(error as Error).message}` : NOT_UTF8;
    return errorFor(null, message, ProtocolErrorCode.ParseError);
  }
  // Decoding has replaced the invalid bytes, so a tool would write the wrong text or act on the wrong file.
  if (!isUtf8) return errorFor(idOf(json), NOT_UTF8, ProtocolErrorCode.ParseError);
  if (!Array.isArray(json)) return parseMessage(json);
  if (version !== BATCH_VERSION)
    return errorFor(null, `A batch needs protocol version ${BATCH_VERSION}, and was not run. Send one message a line.`);
  if (json.length === 0 || json.length > MAX_BATCH_MESSAGES)
    return errorFor(null, `A batch holds 1 to ${MAX_BATCH_MESSAGES} messages, not ${json.length}. It was not run.`);
  return json.map((member) =>
    isRecord(member) && member.method === "initialize"
      ? errorFor(idOf(member), "initialize cannot be part of a batch. Send it on a line of its own.")
      : parseMessage(member),
  );
}

/** Builds the error for a message that will not be run. */
export function errorFor(
  id: ErrorReply["id"],
  message: string,
  code = ProtocolErrorCode.InvalidRequest,
): ParsedMessage {
  return { errorReply: { jsonrpc: "2.0", id, error: { code, message } } };
}

/** The SDK reports invalid params as a dump of its validator's JSON. This rewrites that as a short sentence. */
export function withReadableError(reply: JSONRPCMessage): JSONRPCMessage {
  if (!("error" in reply) || reply.error.code !== ProtocolErrorCode.InvalidParams) return reply;
  const [, opening, json = ""] = /^(Invalid [^:]+): (\[.*\])$/s.exec(reply.error.message) ?? [];
  try {
    const issues: { path: unknown[]; message: string }[] = JSON.parse(json);
    const problems = issues
      .slice(0, MAX_ISSUES)
      .map(({ path, message }) => `${path.join(".")}: ${message.replace(/^Invalid input: /, "")}`);
    return { ...reply, error: { ...reply.error, message: `${opening}: ${problems.join("; ")}. Nothing was run.` } };
  } catch {
    return reply;
  }
}

/** Validates one message. Some clients send `null` for `params` or `arguments`, which is treated as absent. */
function parseMessage(json: unknown): ParsedMessage {
  const fields = isRecord(json) ? json : {};
  if (fields.params === null) delete fields.params;
  if (isRecord(fields.params) && fields.params.arguments === null) delete fields.params.arguments;
  if (fields.method === "initialize")
    fields.params = { ...INITIALIZE_DEFAULTS, ...(isRecord(fields.params) && fields.params) };
  try {
    return { message: parseJSONRPCMessage(fields) };
  } catch {
    return errorFor(idOf(fields), NOT_JSON_RPC);
  }
}

function idOf(json: unknown): ErrorReply["id"] {
  return isRecord(json) && (typeof json.id === "string" || typeof json.id === "number") ? json.id : null;
}
