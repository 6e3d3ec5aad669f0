import { counted, printable, visible } from "../display.ts";
import { fromRaw } from "../names.ts";
import type { Change, Miss, Turn } from "./turn.ts";

/** A path from the folder, and why it is named. */
export interface PathNote {
  path: string;
  reason: string;
}

/** What an undo did, or would do. Paths start at the folder, and a folder's ends in a slash. */
export interface UndoReport {
  /** As given to `begin`. */
  label: string;
  /** In ISO 8601. */
  endedAt: string;
  restored: string[];
  removed: string[];
  /** What was changed again after the turn, or could not be put back. */
  leftAlone: PathNote[];
  /** What the turn is known to have changed beyond the checkpoint's reach. */
  notCovered: PathNote[];
  /** Sentences about the turn as a whole, such as that it was killed. */
  warnings: string[];
  /** After an undo: the folder that holds what it removed or replaced, and the old versions of what it left alone. */
  keptIn?: string;
}

/** An undo now would take back an older turn than the user means, and count as a change of the running one. */
export class TurnUnderWay extends Error {
  constructor(label: string) {
    super(
      visible(
        `Nothing can be undone until the turn ${JSON.stringify(label)} has ended; it is still running in this folder.`,
      ),
    );
  }
}

export const CHANGED_SINCE = "changed since the turn";

export const GAPS: Readonly<Record<Miss["gap"], string>> = {
  ignored: "ignored",
  repository: "git's own data",
  special: "a pipe, socket or device",
  mount: "on another file system",
  large: "too large",
  unreadable: "unreadable",
  overLimit: "beyond the limits",
  movedIn: "moved in from a place that is not covered",
};

const NAMES_SHOWN = 12;

/** A report as plain text, for the user and the model alike. `done` is false for one that comes from `pending`. */
export function describeUndo(report: UndoReport, done = true): string {
  const { label, restored, removed, leftAlone, notCovered, warnings, keptIn } = report;
  const turn = label ? `the turn ${JSON.stringify(label)}` : "the last turn";
  const list = (heading: string, items: string[]): string[] => {
    const more = items.length > NAMES_SHOWN ? ` and ${items.length - NAMES_SHOWN} more` : "";
    return items.length === 0 ? [] : [`${heading}: ${items.slice(0, NAMES_SHOWN).join(", ")}${more}`];
  };
  const noted = ({ path, reason }: PathNote): string => `${printable(path)} (${reason})`;
  const count = restored.length + removed.length;
  const headline =
    count > 0
      ? `${done ? "Took back" : "An undo would take back"} ${counted(count, "change")} of ${turn}.`
      : `Nothing of ${turn} ${done ? "was" : "can be"} taken back. The undo after this one goes further back.`;
  const lines = [
    headline,
    ...warnings,
    ...list(done ? "Restored" : "To restore", restored.map(printable)),
    ...list(done ? "Removed" : "To remove", removed.map(printable)),
    ...list("Left alone", leftAlone.map(noted)),
    ...list("Not covered", notCovered.map(noted)),
    ...(keptIn ? [`The other version of each file is kept in ${keptIn}`] : []),
    "Undo never covers ignored files, git's own data (commits, index) or anything outside this folder.",
  ];
  return visible(lines.join("\n"));
}

/** The report on a turn, given the changes that were due and those of them that are left alone. */
export function reportOn(turn: Turn, due: readonly Change[], refused: ReadonlyMap<string, string>): UndoReport {
  const taken = due.filter(({ path }) => !refused.has(path));
  const warnings = [
    turn.uncovered && `It has no checkpoint, because ${turn.uncovered}.`,
    turn.interrupted && "It was cut off. A file that you deleted since, or edited in the next second, counts as its.",
    turn.overlapped && "Another agent worked in this folder meanwhile, so some of these changes may be that one's.",
    turn.partial && "Not all that it created could be listed, so some of that stays.",
  ];
  return {
    label: turn.label,
    endedAt: new Date(turn.endedAt).toISOString(),
    restored: taken.filter(({ before }) => before).map(nameOf),
    removed: taken.filter(({ before }) => !before).map(nameOf),
    leftAlone: due.flatMap((change) => {
      const reason = refused.get(change.path);
      return reason === undefined ? [] : { path: nameOf(change), reason };
    }),
    notCovered: turn.misses.map(noteOn),
    warnings: warnings.filter((warning) => typeof warning === "string"),
  };
}

export function nameOf({ path, before, after }: Change): string {
  return `${fromRaw(path) || "."}${(before ?? after)?.kind === "folder" ? "/" : ""}`;
}

export function noteOn({ path, what, gap }: Miss): PathNote {
  return { path: fromRaw(path), reason: gap === "movedIn" ? GAPS[gap] : `${what}, but ${GAPS[gap]}` };
}
