import { startOf } from "@gaia/core";
import { shownPath } from "../text/display.ts";

const NAMED_IN_TEXT = 5;
const NAMED_IN_DATA = 50;
const MAX_NAME_CHARACTERS = 160;

/** Why a search passes over a path. */
export const REASONS = ["restricted", "ignored", "linked_folder", "binary", "not_utf8", "unreadable"] as const;
export type Reason = (typeof REASONS)[number];

/** The paths that a search passed over. That of a folder ends with a slash. */
export type LeftOut = Record<Reason, string[]>;

const WORDING: Record<Reason, [what: string, advice?: string]> = {
  restricted: ["left out as private or outside the project", "Give one as path to ask the user."],
  ignored: ["skipped by .gitignore rules", "Give one as path to search it."],
  linked_folder: ["not followed, as a link to a folder", "Give one as path to search it."],
  binary: ["not searched, as binary data"],
  not_utf8: ["not valid UTF-8, so only ASCII text is sure to be found"],
  unreadable: ["could not be read"],
};

export function nothingLeftOut(): LeftOut {
  return { restricted: [], ignored: [], linked_folder: [], binary: [], not_utf8: [], unreadable: [] };
}

/** A line for each reason. Advice is for a search that found nothing. */
export function leftOutNotes(leftOut: LeftOut, withAdvice: boolean): string[] {
  return REASONS.filter((reason) => leftOut[reason].length > 0).map((reason) => {
    const [paths, [what, advice]] = [leftOut[reason], WORDING[reason]];
    const names = paths
      .slice(0, NAMED_IN_TEXT)
      .map((path) => shownPath(path.replace(/^\.\//, "")))
      .map((name) => (name.length > MAX_NAME_CHARACTERS ? `${startOf(name, MAX_NAME_CHARACTERS)}...` : name));
    const more = paths.length > names.length ? ` and ${paths.length - names.length} more` : "";
    return `[${paths.length} ${what}: ${names.join(", ")}${more}.${withAdvice && advice ? ` ${advice}` : ""}]`;
  });
}

/** The same for `data`. */
export function leftOutData(leftOut: LeftOut): { reason: Reason; count: number; paths: string[] }[] {
  return REASONS.filter((reason) => leftOut[reason].length > 0).map((reason) => ({
    reason,
    count: leftOut[reason].length,
    paths: leftOut[reason].slice(0, NAMED_IN_DATA),
  }));
}
