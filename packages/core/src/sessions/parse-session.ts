import * as z from "zod";
import { isRecord, tryJson } from "../json.ts";
import type { SessionEntry } from "./entries.ts";
import { FORMAT, type StoredSession, VERSIONS } from "./format.ts";
import { SessionError } from "./session-error.ts";

const messageSchema = z.discriminatedUnion("role", [
  z.object({ role: z.literal("tool"), content: z.string(), callId: z.string(), name: z.string() }),
  z.object({
    role: z.enum(["user", "assistant", "system"]),
    content: z.string(),
    toolCalls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })).optional(),
  }),
]);

/** The fields without which an entry cannot be used. */
const entrySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), message: messageSchema }),
  z.object({ type: z.literal("state"), cwd: z.string(), seen: z.object({}) }),
  z.object({
    type: z.literal("compaction"),
    trimBefore: z.number(),
    summary: z.object({ text: z.string(), keepFrom: z.number() }).optional(),
  }),
]);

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

/** Only checks: the entry is kept as it was stored, because zod's copy would lack the fields that the schema omits. */
function isEntry(value: unknown): value is SessionEntry {
  return entrySchema.safeParse(value).success;
}
