import { isRecord, tryJson } from "../json.ts";
import { parseCallArguments } from "../model/call-arguments.ts";
import type { Message, ToolCall } from "../model/chat-model.ts";
import { decodeText } from "../text/decode.ts";
import type { StoredSession } from "./format.ts";
import { SessionError } from "./session-error.ts";

/** Reads a session of AMD's C++ agent: one JSON document with messages in OpenAI's form. */
export function parseCppSession(path: string, bytes: Buffer): StoredSession & { timestamp?: string } {
  const document = tryJson(decodeText(bytes));
  if (!isRecord(document) || !Array.isArray(document.messages)) {
    const fault = bytes.length === 0 ? "is empty" : "is not a session in valid JSON";
    throw new SessionError("damaged", `${path} ${fault}, so it cannot be opened; it was left as it is.`);
  }
  const messages = document.messages.filter(isRecord).flatMap(toMessage);
  const { timestamp } = document;
  return {
    entries: messages.map((message) => ({ type: "message", message })),
    warnings: [],
    ...(typeof timestamp === "string" && !Number.isNaN(Date.parse(timestamp)) && { timestamp }),
  };
}

function toMessage(stored: Record<string, unknown>): Message[] {
  const content = storedText(stored.content);
  if (stored.role === "user") return [{ role: "user", content }];
  if (stored.role === "tool") {
    const name = storedText(stored.name);
    // Models without native calls leave results that answer no call id.
    if (!stored.tool_call_id) return [{ role: "user", content: `Result of ${name}: ${content}` }];
    return [{ role: "tool", callId: storedText(stored.tool_call_id), name, content }];
  }
  if (stored.role !== "assistant") return [];
  const toolCalls = (Array.isArray(stored.tool_calls) ? stored.tool_calls : []).filter(isRecord).map(toCall);
  return [{ role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) }];
}

function toCall(stored: Record<string, unknown>): ToolCall {
  const { name, arguments: given } = isRecord(stored.function) ? stored.function : { name: "", arguments: "" };
  const args = typeof given === "string" ? parseCallArguments(given) : given;
  return { id: storedText(stored.id), name: storedText(name), arguments: JSON.stringify(isRecord(args) ? args : {}) };
}

function storedText(value: unknown): string {
  if (Array.isArray(value)) return value.map((part) => (isRecord(part) ? storedText(part.text) : "")).join("\n");
  return typeof value === "string" ? value.toWellFormed() : "";
}
