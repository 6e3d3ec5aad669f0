import { counted, printable, visible } from "@gaia/core";
import type { Gap } from "./entry.ts";

/** A path, or a part of a command, with the reason why the report lists it. */
export interface PathNote {
  path: string;
  reason: string;
}

/**
 * What an undo or redo did, or would do. Paths in the project start at the working folder, others are absolute, and a
 * folder's ends in a slash.
 */
export interface UndoReport {
  /** As given to `begin` or `turn`. */
  label: string;
  /** In ISO 8601. */
  endedAt: string;
  restored: string[];
  removed: string[];
  /** What was changed again after the turn, may be an only copy, or could not be put back. */
  leftAlone: PathNote[];
  /** What the turn is known to have changed beyond what was saved. */
  notCovered: PathNote[];
  /** Sentences about the turn as a whole, such as that it was killed. */
  warnings: string[];
  /** After an undo: the folder that holds what it removed or replaced, and the old versions of what it left alone. */
  keptIn?: string;
  /** Set if this is the report of a redo. */
  redo?: true;
}

/** What some turns did to the files. Paths are as in an `UndoReport`. */
export interface FileChanges {
  files: { path: string; change: "created" | "modified" | "deleted" }[];
  /** Reasons why more may have changed than `files` shows. */
  unknown: string[];
}

/**
 * Refuses an undo while a turn runs. It would take back an older turn than the user means, and be recorded as a change
 * of the running one.
 */
export class TurnUnderWay extends Error {
  constructor(label: string) {
    const turn = JSON.stringify(label);
    super(visible(`Nothing can be undone until the turn ${turn} has ended; it is still running in this project.`));
  }
}

export const GAPS: Readonly<Record<Gap, string>> = {
  ignored: "ignored and large",
  repository: "git's own data",
  special: "a pipe, socket or device",
  mount: "on another file system",
  large: "too large",
  unreadable: "unreadable",
  overLimit: "more than can be saved",
};

const NAMES_SHOWN = 12;
const MAX_PART_CHARS = 60;

/** A report as plain text, for the user and the model alike. `done` is false for one that comes from `pending`. */
export function describeUndo(report: UndoReport, done = true): string {
  const { label, restored, removed, leftAlone, notCovered, warnings, keptIn, redo } = report;
  const turn = label ? `the turn ${JSON.stringify(label)}` : "the last turn";
  const list = (heading: string, items: string[]): string[] =>
    items.length === 0 ? [] : [`${heading}: ${listed(items, NAMES_SHOWN)}`];
  const noted = ({ path, reason }: PathNote): string => `${printable(path)} (${reason})`;
  const count = restored.length + removed.length;
  const did = redo ? "Redid" : done ? "Took back" : "An undo would take back";
  const nothing = redo
    ? `Nothing of ${turn} was redone.`
    : `Nothing of ${turn} ${done ? "was" : "can be"} taken back. The undo after this one goes further back.`;
  const paths = [
    ...list(done ? "Restored" : "To restore", topmost(restored)),
    ...list(done ? "Removed" : "To remove", topmost(removed)),
  ];
  const lines = [
    count > 0 ? `${did} ${counted(count, "change")} of ${turn}.` : nothing,
    ...(count > 0 ? [paths.join(". ")] : []),
    ...list("Left alone", leftAlone.map(noted)),
    ...list("Not covered", notCovered.map(noted)),
    ...warnings,
    ...(keptIn && leftAlone.length > 0 ? [`The other version of each file is kept in ${keptIn}`] : []),
  ];
  return visible(lines.join("\n"));
}

/** Whether all of a turn was taken back, or redone. */
export function isWhole({ leftAlone, notCovered, restored, removed }: UndoReport): boolean {
  return leftAlone.length + notCovered.length === 0 && restored.length + removed.length > 0;
}

export function listed(items: readonly string[], shown: number): string {
  return items.slice(0, shown).join(", ") + (items.length > shown ? ` and ${items.length - shown} more` : "");
}

/** A part of a command, on one short line. */
export function quoted(part: string): string {
  return `\`${shortened(part, MAX_PART_CHARS)}\``;
}

export function shortened(text: string, length: number): string {
  const line = text.trim().replace(/\s+/g, " ");
  return line.length > length ? `${line.slice(0, length - 3).toWellFormed()}...` : line;
}

/** Leaves out the names that lie inside a listed folder. */
function topmost(names: readonly string[]): string[] {
  const all = new Set(names);
  const inListedFolder = (name: string): boolean =>
    [...name.slice(0, -1).matchAll(/\//g)].some(({ index }) => all.has(name.slice(0, index + 1)));
  return names.filter((name) => !inListedFolder(name)).map(printable);
}
