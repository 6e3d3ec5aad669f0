import { type Footprint, printable, visible } from "@gaia/core";
import { type Entries, entryOf } from "./entry.ts";
import type { Survey } from "./named-paths.ts";
import { ancestorsOf, gitDataOf, isWithin } from "./paths.ts";
import type { Project } from "./project.ts";
import { GAPS, listed, type PathNote, quoted } from "./report.ts";
import { statAt } from "./stat-paths.ts";

const PARTS_SHOWN = 3;
/** Commands that delete or move files. If their paths are unknown, the user is told what the scan does not cover. */
const DESTROYS = /(?:^|[\s/;|&(])(?:rm|mv|shred|unlink|truncate|-delete|git\s+clean)(?:\s|$)/;
const AS_ANOTHER_USER = /(?:^|\s)(?:sudo|doas|su|pkexec)\s/;

/** What undo has found out about a call before it runs. */
export interface CallPreview {
  /** Undefined if the tool cannot predict its changes. */
  footprint: Footprint | undefined;
  /** The folder that it runs in. */
  cwd: string;
  named?: Survey;
  scan?: { base: string; entries: Entries };
  /** Why the folder was not scanned, though it needed to be. */
  uncovered?: string;
}

/** One line that says which of a call's effects could not be undone. Undefined if all could. */
export async function forecast(project: Project, preview: CallPreview): Promise<string | undefined> {
  const { footprint, named, scan, uncovered } = preview;
  const byGit = footprint?.paths.length === 1 && footprint.otherEffects.some((part) => part.startsWith("git "));
  const notes = [
    ...(named ? await namedGaps(project, named, byGit) : []),
    ...(scan ? skippedIn(project, scan.entries) : []),
  ];
  const paths = [...new Map(notes.map(({ path, reason }) => [path, `${printable(path)} (${reason})`])).values()];
  const unknown = footprint?.unknown[0] === undefined ? "this" : quoted(footprint.unknown[0]);
  const parts = [
    paths.length > 0 && `changes to ${listed(paths, PARTS_SHOWN)}`,
    footprint?.otherEffects.length && listed(footprint.otherEffects.map(quoted), PARTS_SHOWN),
    uncovered && `what ${unknown} changes, because ${uncovered}`,
    scan && beyondScan(project, preview, scan),
    scan && footprint?.background && `edits that ${unknown} makes if it runs on for long`,
  ].filter(Boolean);
  return parts.length > 0 ? visible(`Undo cannot take back ${parts.join("; nor ")}.`) : undefined;
}

/** What a scan passed over although it is neither ignored nor git's own. */
export function skippedIn(project: Project, entries: Entries): PathNote[] {
  const notes: PathNote[] = [];
  entries.forEach((entry, path) => {
    const { gap } = entry;
    if (gap === "large" || gap === "unreadable" || gap === "mount") {
      notes.push({ path: project.nameOf(path, entry), reason: GAPS[gap] });
    }
  });
  return notes;
}

/** The named paths that cannot be saved, or that we would lack the rights to restore, as after `sudo`. */
async function namedGaps(
  project: Project,
  { paths, found, scan, refused }: Survey,
  byGit: boolean,
): Promise<PathNote[]> {
  const notes = refused.map(([path, reason]) => ({ path: project.nameOf(path), reason }));
  const locked = "needs another user's rights to put back";
  for (const [path, entry] of scan.entries) {
    // A checkout's footprint is the whole work tree, but it never harms git's own data, so that needs no warning.
    if (byGit && gitDataOf(path) !== undefined) continue;
    const note = (reason: string): number => notes.push({ path: project.nameOf(path, entry), reason });
    if (entry.gap) note(GAPS[entry.gap]);
    else if (entry.kind === "file" && !entry.id && !(await project.allows(entry, 4))) note(GAPS.unreadable);
    else if (!project.owns(entry) && (entry.kind === "link" || !(await project.allows(entry, 2)))) note(locked);
  }
  for (const path of paths.keys()) {
    const parent = ancestorsOf(path)
      .map((folder) => statAt(found, folder))
      .find((stat) => stat !== undefined);
    if (scan.entries.has(path) || !parent || project.owns(entryOf(parent))) continue;
    if (!(await project.allows(entryOf(parent), 2))) notes.push({ path: project.nameOf(path), reason: locked });
  }
  return notes;
}

/**
 * Warns of changes outside the scanned folder. Any program could write anywhere, so it warns only where that is likely:
 * for a command that deletes, uses sudo, or runs outside the folder.
 */
function beyondScan(
  project: Project,
  { footprint, cwd }: CallPreview,
  { base, entries }: NonNullable<CallPreview["scan"]>,
): string | undefined {
  const unknown = footprint?.unknown ?? [];
  const destroying = unknown.find((part) => DESTROYS.test(part));
  const part = destroying ?? unknown.find((each) => !isWithin(base, cwd) || AS_ANOTHER_USER.test(each));
  if (part === undefined) return undefined;
  const closed = destroying ? [...entries].filter(([, { gap }]) => gap === "ignored" || gap === "repository") : [];
  const names = closed.map(([path, entry]) => printable(project.nameOf(path, entry)));
  const areas = [
    !project.workspace.confined && `outside ${printable(base)}`,
    names.length > 0 && `in ${listed(names, PARTS_SHOWN)}`,
  ].filter(Boolean);
  return areas.length > 0 ? `what ${quoted(part)} changes ${areas.join(" or ")}` : undefined;
}
