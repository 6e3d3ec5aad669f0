import { counted, decodeText, looksBinary, printable, unifiedDiff, visible } from "@gaia/core";
import type { Entry } from "./entry.ts";
import type { Objects } from "./objects.ts";
import type { Project } from "./project.ts";
import type { PathChange } from "./turn.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_CHARS = 512 * 1024;

/** Changes as the turn made them, in a unified diff for people to read. */
export function turnDiff(changes: readonly PathChange[], project: Project): string {
  let text = "";
  for (const [index, change] of changes.entries()) {
    if (text.length > MAX_CHARS) return `${text}[... ${counted(changes.length - index, "more change")} ...]\n`;
    text += visible(fileDiff(printable(project.nameOf(change.path)), change, project.store.objects));
  }
  return text;
}

function fileDiff(name: string, { before, after, unsure }: PathChange, objects: Objects): string {
  if (unsure && !after) return `${name}: was in a folder that could not be read\n`;
  const [was, is] = [before, after].map(outline);
  const [old, now] = [before, after].map((entry) => savedText(entry, objects));
  const diff = old === null || now === null ? "" : unifiedDiff(name, ...withLineEnds(old, now));
  // A diff is enough by itself only when a regular file was created or deleted, or kept its mode.
  const plain = before && after ? was === is : (before ?? after)?.kind === "file";
  if (diff && plain) return diff;
  const outcome = was === is ? "changed (binary, large, or only its encoding, owner or time)" : `${was} -> ${is}`;
  return `${name}: ${outcome}\n${diff}`;
}

function outline(entry: Entry | undefined): string {
  if (!entry) return "nothing";
  return entry.kind === "link" ? "link" : `${entry.kind} ${entry.mode.toString(8)}`;
}

/** Undefined where there is no content, and null where it cannot be shown. */
function savedText(entry: Entry | undefined, objects: Objects): string | undefined | null {
  if (!entry || entry.kind === "folder") return undefined;
  const content = entry.id && entry.size <= MAX_FILE_BYTES ? objects.get(entry.id) : undefined;
  return content && !looksBinary(content) ? decodeText(content) : null;
}

/** Carriage returns are shown only where they are what changed. */
function withLineEnds(old: string | undefined, now: string | undefined): [string | undefined, string | undefined] {
  if (old === undefined || now === undefined || old.includes("\r\n") === now.includes("\r\n")) return [old, now];
  return [old.replaceAll("\r", "^M"), now.replaceAll("\r", "^M")];
}
