import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  InitializeRequestSchema,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
} from "@modelcontextprotocol/sdk/types.js";

/** The SDK would report a fault in these as an internal error, with its validator's JSON for a message. */
const CHECKED = [InitializeRequestSchema, CallToolRequestSchema, GetPromptRequestSchema];
/** What an `initialize` typed by hand leaves out. The version is the C++ agent's. */
const HANDSHAKE = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "unknown", version: "0" } };

const NOT_UTF8 = "The message is not valid UTF-8, and was not run. Convert it with `iconv -t UTF-8`.";

/** Why a line gets an error in place of an answer. */
export interface Refusal {
  id: string | number | null;
  error: { code: number; message: string };
}

/** One line as a message that the SDK will accept. A `null` for `params` or `arguments` counts as left out. */
export function readMessage(line: string, isUtf8: boolean): { message: JSONRPCMessage } | Refusal {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch (error) {
    const message = isUtf8 ? `Not valid JSON: ${(error as Error).message}` : NOT_UTF8;
    return { id: null, error: { code: ErrorCode.ParseError, message } };
  }
  const fields = isObject(json) ? json : {};
  const id = typeof fields.id === "string" || typeof fields.id === "number" ? fields.id : null;
  const refuse = (code: number, message: string): Refusal => ({ id, error: { code, message } });
  // A tool would write other text than was sent, or act on another name.
  if (!isUtf8) return refuse(ErrorCode.ParseError, NOT_UTF8);
  if (Array.isArray(json)) return refuse(ErrorCode.InvalidRequest, "A batch is not accepted: send one message a line.");

  if (fields.params === null) delete fields.params;
  if (isObject(fields.params) && fields.params.arguments === null) delete fields.params.arguments;
  if (fields.method === "initialize") fields.params = { ...HANDSHAKE, ...(isObject(fields.params) && fields.params) };
  const { data: message } = JSONRPCMessageSchema.safeParse(fields);
  if (!message) {
    const needs = '"jsonrpc": "2.0" and a method, and may have only an id and an object of params beside them';
    return refuse(ErrorCode.InvalidRequest, `Not a JSON-RPC message: it needs ${needs}.`);
  }
  const schema = id === null ? undefined : CHECKED.find(({ shape }) => shape.method.value === fields.method);
  const fault = schema?.safeParse(message).error?.issues[0];
  return fault ? refuse(ErrorCode.InvalidParams, `${fault.path.join(".")}: ${fault.message}`) : { message };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
