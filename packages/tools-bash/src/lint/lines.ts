import type { Position, ShellCheckComment } from "./shellcheck-report.ts";

/** Replaces the text from `pos` up to `end`. */
export interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** Converts between ShellCheck's lines and columns and offsets in one text. */
export class Lines {
  readonly #lines: string[];
  readonly #length: number;
  readonly #starts = [0];

  constructor(text: string) {
    this.#length = text.length;
    this.#lines = text.split("\n");
    for (const line of this.#lines) this.#starts.push((this.#starts.at(-1) ?? 0) + line.length + 1);
  }

  offsetOf({ line, column }: Position): number {
    return (this.#starts[line - 1] ?? this.#length) + [...this.text(line)].slice(0, column - 1).join("").length;
  }

  lineAt(offset: number): number {
    return this.#starts.findLastIndex((start) => start <= offset) + 1;
  }

  text(line: number): string {
    return this.#lines[line - 1] ?? "";
  }

  /** ShellCheck's own fix for a finding. */
  suggested({ fix }: ShellCheckComment): Edit[] {
    return (fix?.replacements ?? []).map((each) => ({
      pos: this.offsetOf(each),
      end: this.offsetOf({ line: each.endLine, column: each.endColumn }),
      text: each.replacement,
    }));
  }
}
