import type { Comment, Place } from "../lint/shellcheck-report.ts";
import { type Edit, type Finding, offsetBefore } from "./change.ts";

/** Converts between ShellCheck's lines and columns and offsets in one text. */
export class Lines {
  readonly #lines: string[];
  readonly #starts = [0];

  constructor(text: string) {
    this.#lines = text.split("\n");
    for (const line of this.#lines) this.#starts.push((this.#starts.at(-1) ?? 0) + line.length + 1);
  }

  offsetOf({ line, column }: Place): number {
    return (this.#starts[line - 1] ?? 0) + [...this.text(line)].slice(0, column - 1).join("").length;
  }

  lineAt(offset: number): number {
    return this.#starts.findLastIndex((start) => start <= offset) + 1;
  }

  text(line: number): string {
    return this.#lines[line - 1] ?? "";
  }

  /** ShellCheck's own fix for a finding. */
  suggested({ fix }: Comment): Edit[] {
    return (fix?.replacements ?? []).map((each) => ({
      pos: this.offsetOf(each),
      end: this.offsetOf({ line: each.endLine, column: each.endColumn }),
      text: each.replacement,
    }));
  }
}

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

export function isSerious({ level }: Pick<Comment, "level">): boolean {
  return level === "error" || level === "warning";
}
