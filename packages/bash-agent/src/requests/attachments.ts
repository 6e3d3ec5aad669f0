import { roomBesideTask, type Turn } from "@gaia/core";
import { listFolder, shellWord } from "../prompts/listing.ts";
import { fenced } from "../prompts/templates.ts";
import type { ReadAccess } from "../read-access.ts";
import { inform, warn } from "../workflows/steps.ts";
import { type FileMention, findFileMentions, withPlainNames } from "./file-mentions.ts";

const MAX_FILES = 10;
/** A message's attachments may take a quarter of the context window, and half of the room that the message leaves. */
const SHARE_OF_WINDOW = 1 / 4;
const SHARE_OF_ROOM = 1 / 2;
/** With fewer tokens than this, a file's name and the note that it was cut would fill its whole share. */
const MIN_TOKENS = 60;
/** Matches the note with which file_read says that it returned only the start of a file. */
const CUT_NOTE = /^\[(Lines 1-\d+|Line 1) of /m;

/** What the model is shown of a file or folder that a message names with `@`. */
export interface Attachment {
  path: string;
  text: string;
}

/** The parts of the agent's `Setup` that attaching files needs. */
interface AttachOptions {
  readAccess: ReadAccess;
  maxAttachedLength?: number;
}

/** Adds the files that a message names with `@` to the history. Returns them, and the message without the `@` signs. */
export async function attachFiles(
  turn: Turn,
  setup: AttachOptions,
  message: string,
): Promise<{ words: string; attached: Attachment[] }> {
  const { found, missing } = await findFileMentions(turn.tools.state, message);
  if (missing.length > 0) inform(turn, `Not attached, as there is no such file: ${missing.map(shellWord).join(", ")}.`);
  if (found.length === 0) return { words: message, attached: [] };

  const room = Math.min(turn.budget.window * SHARE_OF_WINDOW, roomBesideTask(turn) * SHARE_OF_ROOM);
  const files = [...new Map(found.map((mention) => [mention.path, mention])).values()];
  const omitted = files.splice(Math.max(0, Math.min(MAX_FILES, Math.floor(room / MIN_TOKENS))));
  if (omitted.length > 0) {
    const why = files.length === MAX_FILES ? `a message takes ${MAX_FILES} files` : "the model's window has no room";
    warn(turn, `Not attached, as ${why}: ${omitted.map(({ name }) => shellWord(name)).join(", ")}.`);
  }
  const attached: Attachment[] = [];
  for (const file of files) {
    const length = (setup.maxAttachedLength ?? Infinity) / files.length;
    const text = await (file.kind === "file"
      ? attachFile(turn, file, room / files.length, length)
      : attachFolder(turn, setup, file));
    attached.push({ path: file.path, text });
  }
  if (attached.length > 0) turn.history.addAside(attached.map(({ text }) => text).join("\n\n"));
  return { words: withPlainNames(message, found), attached };
}

/** Reads through file_read, so that the same rules apply and the model may then edit the file. */
async function attachFile(turn: Turn, { name }: FileMention, tokens: number, length: number): Promise<string> {
  const { tools, budget, signal } = turn;
  const limits = budget.small
    ? { tokenLimit: Math.floor(tokens) }
    : { textLimit: Math.floor(Math.min(length, budget.bytesFor(tokens))) };
  const { ok, text, summary, data } = await tools.call("file_read", { path: name }, { ...limits, signal });
  signal.throwIfAborted();
  const file = shellWord(name);
  if (!ok) {
    const why = data.code === "denied" ? "Reading it was not approved." : String(data.error);
    warn(turn, `${file} is not attached. ${why}`);
    return `[${file} is not attached. ${why}]`;
  }
  const part = CUT_NOTE.exec(text)?.[1]?.toLowerCase();
  if (part) warn(turn, `Only the start of ${file} is attached (${part} of ${summary}).`);
  else inform(turn, `Attached ${file} (${summary}).`);
  return `${file} ${part ? "starts" : "holds"}:\n${fenced(text)}`;
}

async function attachFolder(turn: Turn, { readAccess }: AttachOptions, { name, path }: FileMention): Promise<string> {
  const restriction = await readAccess.restriction(path);
  if (restriction) warn(turn, `${shellWord(name)} is not listed, as ${restriction.reason}.`);
  else inform(turn, `Attached the names in ${shellWord(name)}.`);
  return `In ${shellWord(name)}: ${await listFolder(readAccess, path, turn.budget.small ? 10 : undefined)}`;
}
