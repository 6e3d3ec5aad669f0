import { callSubject } from "@gaia/bash-agent";
import { oneLine, statusOf, type ToolResult } from "@gaia/core";
import { describeDuration } from "../../text/describe.ts";
import { type Block, type Blocks, changeBlocks, concatBlocks, diffBlocks, textBlock } from "../paint/blocks.ts";
import { ACCENT, BAD, BOLD, CAUTION, cells, clip, GOOD, MUTED, PLAIN, type Row, widthOf } from "../paint/cells.ts";
import { paintShell } from "../paint/shell.ts";
import { wrap } from "../paint/wrap.ts";
import { foldMark } from "./entries.ts";
import { linesOf } from "./lines.ts";
import { OutputBuffer } from "./output-buffer.ts";
import type { Entry } from "./transcript.ts";

/**
 * The lines shown at each end of folded output. A result such as that of `sort -rn` is at the start, an error at the
 * end.
 */
const OUTPUT_LINES_FOLDED = 5;
const DIFF_LINES_FOLDED = 14;
const FINDINGS_FOLDED = 3;
const LINES_KEPT = { user: 25_000, model: 1000 };

type ShownResult = Pick<ToolResult, "ok" | "status" | "summary" | "text" | "diff" | "changes"> &
  Partial<Pick<ToolResult, "data">>;

/** A call of a tool: one line for the call and how it went, then a little of its output or its diff. */
export class ToolCallEntry implements Entry {
  readonly group = "work";
  /** Whether the user made the call, as with /run. Such a call is never folded. */
  byUser: boolean;
  readonly #name: string;
  readonly #subject: string;
  readonly #isShell: boolean;
  readonly #output: OutputBuffer;
  #streamed = false;
  #runningSince: number | undefined;
  #ended: { outcome: ShownResult; durationMs: number | undefined } | undefined;
  #diff: Block[] = [];
  #findings: Block[] = [];

  constructor(name: string, args: Record<string, unknown>, byUser: boolean) {
    this.byUser = byUser;
    this.#name = name;
    this.#subject = callSubject(args);
    this.#isShell = typeof args.command === "string";
    this.#output = new OutputBuffer(byUser ? LINES_KEPT.user : LINES_KEPT.model);
  }

  run(now: number): void {
    this.#runningSince = now;
  }

  output(text: string): void {
    this.#streamed ||= text !== "";
    this.#output.append(text);
  }

  end(outcome: ShownResult, durationMs?: number): void {
    this.#ended = { outcome, durationMs: this.#runningSince === undefined ? undefined : durationMs };
    const { diff, changes, text, data = {} } = outcome;
    if (changes?.some(({ hunks, truncated }) => hunks.length > 0 || truncated))
      this.#diff = changeBlocks(changes, cells("  "), (line) => line.replace(/\r$/, ""));
    else if (diff) this.#diff = diffBlocks(diff.replaceAll("\r\n", "\n"), cells("  "));
    else if (!this.#streamed && data.exit_code === undefined && !this.#deniedOrCancelled)
      this.#output.append(text.trimEnd());
    const written = diff !== undefined || data.exit_code !== undefined;
    const findings = written && Array.isArray(data.diagnostics) ? data.diagnostics : [];
    const notes = data.exit_code !== undefined && Array.isArray(data.notes) ? data.notes : [];
    this.#findings = [...findings.map(({ line, code, message }) => `line ${line}: ${message} (${code})`), ...notes].map(
      (finding) => textBlock(finding, CAUTION, { first: cells("  ! ", CAUTION) }),
    );
  }

  blocks(unfolded: boolean, now: number): Blocks {
    const head: Block = (width) => this.#head(width, now);
    const output = this.#output.blocks(
      this.byUser ? PLAIN : MUTED,
      cells(this.byUser ? "  " : "  │ ", MUTED),
      this.#streamed,
    );
    // The status goes below the output, so that it is visible however long the output is.
    if (this.byUser) return concatBlocks(output, this.#diff, this.#findings, [head]);
    if (unfolded) {
      const long = this.#subject.includes("\n") || this.#subject.length > 40;
      const subject = long
        ? linesOf(this.#subject).map((line) => textBlock(line, PLAIN, { first: cells("    ") }))
        : [];
      return concatBlocks([head], subject, output, this.#diff, this.#findings);
    }
    const worthSeeing = this.#streamed || this.#ended?.outcome.ok === false;
    return [
      head,
      ...(worthSeeing ? this.#folded(output) : []),
      ...this.#diff.slice(0, DIFF_LINES_FOLDED),
      ...foldMark(this.#diff.length - DIFF_LINES_FOLDED, "more line"),
      ...this.#findings.slice(0, FINDINGS_FOLDED),
      ...foldMark(this.#findings.length - FINDINGS_FOLDED, "more finding"),
    ];
  }

  #folded(output: Blocks): Block[] {
    const lines = (from: number, length: number): Block[] =>
      Array.from({ length }, (_, index): Block => {
        const line = output.at(from + index);
        return (width) => (this.#streamed ? [clip(line?.(10_000)[0] ?? [], width)] : (line?.(width) ?? []));
      });
    const hidden = this.#output.count - 2 * OUTPUT_LINES_FOLDED;
    if (hidden <= 1) return lines(0, output.length);
    // The shell drops part of very long output, so beyond this point our line count would be wrong.
    const mark =
      this.#output.count > LINES_KEPT.model
        ? [textBlock("  … much more (ctrl-o)", MUTED)]
        : foldMark(hidden, "more line");
    return [
      ...lines(0, OUTPUT_LINES_FOLDED),
      ...mark,
      ...lines(output.length - OUTPUT_LINES_FOLDED, OUTPUT_LINES_FOLDED),
    ];
  }

  get #deniedOrCancelled(): boolean {
    const status = this.#ended?.outcome.status;
    return status === "denied" || status === "cancelled";
  }

  #head(width: number, now: number): Row[] {
    const { outcome, durationMs } = this.#ended ?? {};
    const failed = outcome && statusOf(outcome) === "failed";
    const style = !outcome ? ACCENT : this.#deniedOrCancelled ? CAUTION : failed ? BAD : GOOD;
    const elapsed = outcome || this.#runningSince === undefined ? durationMs : now - this.#runningSince;
    const summary = this.#deniedOrCancelled ? outcome?.status : outcome?.ok === false ? "failed" : outcome?.summary;
    const facts = [summary && oneLine(summary, 60), elapsed !== undefined && describeDuration(elapsed)].filter(Boolean);
    const statusText = cells(
      facts.length > 0 ? `  ${facts.join(" · ")}` : "",
      style === GOOD || !outcome ? MUTED : style,
    );

    const subject = oneLine(this.#subject, 300);
    const call = [
      ...cells(outcome && style !== GOOD ? "✗ " : "● ", style),
      ...(this.#name === "bash_execute" ? cells("$ ", MUTED) : cells(`${oneLine(this.#name, 40)} `, BOLD)),
      ...(this.#isShell ? paintShell(subject).flat() : cells(subject)),
    ];
    const room = width - widthOf(statusText);
    if (widthOf(call) <= room || room >= 40) return [[...clip(call, room), ...statusText]];
    return [clip(call, width), ...(statusText.length > 0 ? wrap(statusText, width) : [])];
  }
}
