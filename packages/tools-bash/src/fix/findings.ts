import type { Edit, Lines } from "../lint/lines.ts";
import type { ShellCheckComment } from "../lint/shellcheck-report.ts";
import { type Finding, offsetBefore } from "./change.ts";

export interface Difference {
  /** The old findings that are no longer there. */
  gone: Finding[];
  /** The new findings, each with its offset in the old text. */
  added: Finding[];
}

/** Pairs the findings before and after some edits, by their code and the line that they had before. */
export function compareFindings(
  lines: Lines,
  before: readonly Finding[],
  edits: readonly Edit[],
  after: readonly Finding[],
): Difference {
  const anchor = (offset: number): number => edits.find(({ pos, end }) => pos <= offset && offset < end)?.pos ?? offset;
  const gone = new Set(before);
  const byPlace = new Map<string, Finding[]>();
  for (const finding of before) {
    const key = `${finding.code} ${lines.lineAt(anchor(finding.offset))}`;
    byPlace.set(key, [...(byPlace.get(key) ?? []), finding]);
  }
  const added: Finding[] = [];
  for (const finding of after) {
    const offset = offsetBefore(edits, finding.offset);
    const distance = (old: Finding): number => Math.abs(old.offset - offset);
    const candidates = (byPlace.get(`${finding.code} ${lines.lineAt(offset)}`) ?? []).filter((old) => gone.has(old));
    const [nearest] = candidates.sort((a, b) => distance(a) - distance(b));
    if (nearest) gone.delete(nearest);
    else added.push({ ...finding, offset });
  }
  return { gone: [...gone], added };
}

export function isSerious({ level }: Pick<ShellCheckComment, "level">): boolean {
  return level === "error" || level === "warning";
}
