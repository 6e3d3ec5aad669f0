import { isRecord, tryJson } from "../json.ts";
import type { SessionEntry } from "./entries.ts";
import { SessionError } from "./session-error.ts";

const FORMAT = "gaia-bash-session";
/**
 * Version 2 adds `machine`. Only a remote session is written in it, so that an older release cannot resume one on the
 * local machine.
 */
const VERSIONS = { local: 1, remote: 2 } as const;

export interface StoredSession {
  /** The folder in which it was started, if known. */
  folder?: string;
  /** The `id` of the workspace that it belongs to. Undefined for this machine. */
  machine?: string;
  entries: SessionEntry[];
  warnings: string[];
}

export function headerLine(id: string, folder: string | undefined, machine?: string): string {
  const version = machine === undefined ? VERSIONS.local : VERSIONS.remote;
  return `${JSON.stringify({ format: FORMAT, version, id, created: new Date().toISOString(), folder, machine })}\n`;
}

export function entryLine(entry: SessionEntry): string {
  return `${JSON.stringify(entry)}\n`;
}

/** Reads a session file. `soundBytes` is its length without a last line that a crash cut short. */
export function parseSession(path: string, bytes: Buffer): StoredSession & { soundBytes: number } {
  const [first = "", ...lines] = bytes.toString("utf8").split("\n");
  const header = tryJson(first.replace(/^\uFEFF/, ""));
  if (!isRecord(header) || header.format !== FORMAT) {
    const fault = bytes.length === 0 ? "is empty (the disk may have been full)" : "has no session header";
    throw new SessionError("damaged", `${path} ${fault}, so it cannot be opened; it was left as it is.`);
  }
  if (header.version !== VERSIONS.local && header.version !== VERSIONS.remote) {
    throw new SessionError("too_new", `${path} has format version ${header.version}; update gaia-bash to open it.`);
  }

  const session: StoredSession = { entries: [], warnings: [] };
  if (typeof header.folder === "string") session.folder = header.folder;
  if (header.version === VERSIONS.remote) {
    if (typeof header.machine !== "string")
      throw new SessionError("damaged", `${path} does not name its machine, so it was left as it is.`);
    session.machine = header.machine;
  }
  let soundBytes = bytes.length;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const value = tryJson(line);
    if (isEntry(value)) session.entries.push(withStatus(value));
    else if (value === undefined && index === lines.length - 1) {
      soundBytes = bytes.lastIndexOf(10) + 1;
      session.warnings.push(`The last entry of ${path} was cut short and is dropped; all before it is whole.`);
    } else if (session.warnings.length < 3) {
      session.warnings.push(`Line ${index + 2} of ${path} cannot be read and is passed over.`);
    }
  }
  return { ...session, soundBytes };
}

/** Older sessions store no status, so a failed command is recognised by its summary. */
function withStatus(entry: SessionEntry): SessionEntry {
  if (entry.type !== "message" || !entry.outcome?.ok || entry.outcome.status) return entry;
  const failed = /^exit [^0]|^timed out/.test(entry.outcome.summary);
  return failed ? { ...entry, outcome: { ...entry.outcome, status: "failed" } } : entry;
}

function isEntry(value: unknown): value is SessionEntry {
  if (!isRecord(value)) return false;
  if (value.type === "message") return isMessage(value.message);
  if (value.type === "state") return typeof value.cwd === "string" && isRecord(value.seen);
  const { summary } = value;
  return (
    value.type === "compaction" &&
    typeof value.trimBefore === "number" &&
    (summary === undefined ||
      (isRecord(summary) && typeof summary.text === "string" && typeof summary.keepFrom === "number"))
  );
}

function isMessage(value: unknown): boolean {
  if (!isRecord(value) || typeof value.content !== "string") return false;
  if (value.role === "tool") return hasStrings(value, "callId", "name");
  const { role, toolCalls = [] } = value;
  return (
    (role === "user" || role === "assistant" || role === "system") &&
    Array.isArray(toolCalls) &&
    toolCalls.every((call) => hasStrings(call, "id", "name", "arguments"))
  );
}

function hasStrings(value: unknown, ...keys: string[]): boolean {
  return isRecord(value) && keys.every((key) => typeof value[key] === "string");
}
