import { errorCode } from "@gaia/core";
import type { Entries } from "./entry.ts";
import { IGNORED_LIMITS } from "./limits.ts";
import type { Project } from "./project.ts";
import type { Unsaved } from "./scan.ts";

/**
 * Picks the files to save within a budget of bytes, smallest first. The others get a `gap` that says why they were not.
 */
export function withinBudget(files: readonly Unsaved[], bytes: number, before?: Entries): Unsaved[] {
  let [left, leftForIgnored] = [bytes, IGNORED_LIMITS.bytes];
  return files
    .toSorted((a, b) => Number(a.ignored) - Number(b.ignored) || a.entry.size - b.entry.size)
    .filter(({ path, entry, ignored }) => {
      // A file that was saved before a call is saved after it, whatever the call did to the rules.
      if (ignored && !before?.get(path)?.id) {
        if (entry.size > Math.min(IGNORED_LIMITS.fileBytes, leftForIgnored, left)) entry.gap = "ignored";
        else leftForIgnored -= entry.size;
      } else if (entry.size > left) entry.gap = "overLimit";
      if (!entry.gap) left -= entry.size;
      return !entry.gap;
    });
}

export interface CopyOptions {
  /** A file that has been deleted meanwhile is removed from these entries. */
  entries?: Entries;
  /** Contents that were already fetched along with the files' metadata. */
  fetched?: ReadonlyMap<string, Uint8Array>;
  /** When to stop, by our clock. */
  deadline?: number;
  signal?: AbortSignal;
}

/** Saves contents, giving each entry its `id` or a `gap`. False if the time ran out. */
export async function copy(project: Project, files: readonly Unsaved[], options: CopyOptions = {}): Promise<boolean> {
  const { entries, fetched, deadline = Infinity, signal } = options;
  const readAt = project.now();
  const keep = async ({ entry }: Unsaved, content: Uint8Array): Promise<void> => {
    entry.id = await project.store.objects.put(content);
    if (entry.ctime / 1000 > readAt - project.tickMs(entry)) entry.unsettled = true;
  };
  const unread: Unsaved[] = [];
  for (const file of files) {
    const content = fetched?.get(file.path);
    if (content) await keep(file, content);
    else unread.push(file);
  }
  if (unread.length === 0) return true;

  let done = 0;
  for await (const content of project.read(unread.map(({ path }) => path))) {
    signal?.throwIfAborted();
    const file = unread[done++] as Unsaved;
    if (!(content instanceof Error)) await keep(file, content);
    else if (errorCode(content) === "ENOENT") entries?.delete(file.path);
    else file.entry.gap = errorCode(content) === "EFBIG" ? "large" : "unreadable";
    if (Date.now() > deadline) break;
  }
  for (const { entry } of unread.slice(done)) entry.gap = "overLimit";
  return done === unread.length;
}
