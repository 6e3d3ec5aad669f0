import { BLANK, type Block, type Blocks, cached, concatBlocks } from "../paint/blocks.ts";
import { ACCENT, BAD, BOLD, cells, GOOD, MUTED, PLAIN, type Row, repeat } from "../paint/cells.ts";
import { paintInline } from "../paint/inline.ts";
import { paintTokens, type ShellState, type ShellToken, scanShell } from "../paint/shell.ts";
import { isTableRule, paintTable } from "../paint/table.ts";
import { wrap } from "../paint/wrap.ts";
import { LineSplitter } from "./lines.ts";

const MARGIN = 2;
/** A longer table is continued as a new one with the same header, which limits the cost of its layout. */
const MAX_TABLE_LINES = 60;
const SHELLS = /^(|bash|sh|shell|zsh|ksh|dash|bats|console)$/i;

interface Fence {
  mark: string;
  indent: number;
  language: string;
  shell: ShellState;
}

/** Markdown that is read a line at a time, so that a token costs the same however long the message is. */
export class Markdown {
  readonly #splitter = new LineSplitter();
  readonly #done: Block[] = [];
  #fence: Fence | undefined;
  /** The lines of an unfinished table, or a single line that may turn out to be a table's header. */
  #table: string[] = [];
  #tableBlocks: Block[] = [];
  /** Whether a blank line is pending. Several count as one, which is added only when more text follows. */
  #gapDue = false;

  append(text: string): void {
    for (const line of this.#splitter.take(text)) this.#read(line);
  }

  /** Takes the last line as complete. */
  end(): void {
    if (this.#splitter.open !== "") this.append("\n");
  }

  blocks(): Blocks {
    const open = this.#splitter.open.replace(/\r$/, "");
    // An incomplete fence or table row is hidden, because it would only flicker.
    const hidden = /^\s*(`{1,2}|`{3,}\w*)?$/.test(open) || (this.#table.length > 1 && open.includes("|"));
    if (hidden) return concatBlocks(this.#done, this.#tableBlocks);
    const gap = this.#gapDue && this.#done.length > 0 ? [BLANK] : [];
    return concatBlocks(this.#done, this.#tableBlocks, gap, [
      this.#fence ? code(open, { ...this.#fence }) : prose(open),
    ]);
  }

  #read(line: string): void {
    const fence = this.#fence;
    const [, indent = "", mark, info = ""] = /^(\s*)(`{3,}|~{3,})([^`]*)$/.exec(line) ?? [];
    if (fence && !(mark?.startsWith(fence.mark) && info.trim() === "")) {
      this.#add(code(line, fence));
    } else if (mark) {
      this.#endTable();
      const language = info.trim().split(/\s/)[0] ?? "";
      this.#fence = fence ? undefined : { mark, indent: indent.length, language, shell: {} };
      this.#gapDue = true;
    } else if (line.includes("|")) {
      this.#tableLine(line);
    } else {
      this.#endTable();
      if (line.trim() === "") this.#gapDue = true;
      else this.#add(prose(line));
    }
  }

  #tableLine(line: string): void {
    if (this.#table.length === 1 && !isTableRule(line)) this.#endTable();
    if (this.#table.length >= MAX_TABLE_LINES) {
      const head = this.#table.slice(0, 2);
      this.#endTable();
      this.#table = head;
      this.#gapDue = true;
    }
    this.#add();
    const lines = [...this.#table, line];
    const table: Block = (width) => paintTable(lines, width - MARGIN).map((row) => [...repeat(" ", MARGIN), ...row]);
    this.#table = lines;
    this.#tableBlocks = [lines.length === 1 ? prose(line) : cached(table)];
  }

  #endTable(): void {
    this.#done.push(...this.#tableBlocks);
    this.#table = [];
    this.#tableBlocks = [];
  }

  #add(...blocks: Block[]): void {
    if (this.#gapDue && this.#done.length > 0) this.#done.push(BLANK);
    this.#gapDue = false;
    this.#done.push(...blocks);
  }
}

/** Draws a line of code, with no border that would be copied with it. Updates the fence's shell state. */
function code(line: string, fence: Fence): Block {
  const text = line.slice(Math.min(fence.indent, line.length - line.trimStart().length));
  let tokens: readonly ShellToken[] = [[text, PLAIN]];
  if (SHELLS.test(fence.language)) ({ tokens, after: fence.shell } = scanShell(text, fence.shell));
  else if (fence.language === "diff") tokens = [[text, text[0] === "+" ? GOOD : text[0] === "-" ? BAD : PLAIN]];
  const indent = MARGIN + Math.min(fence.indent, 8);
  return (width) =>
    wrap(paintTokens(tokens), width, {
      first: repeat(" ", indent + 2),
      rest: [...repeat(" ", indent), ...cells("↳ ", MUTED)],
    });
}

function prose(line: string): Block {
  return (width) => {
    const margin = repeat(" ", MARGIN);
    const lay = (body: Row, mark: Row = [], rest?: Row): Row[] =>
      wrap(body, width, { first: [...margin, ...mark], rest: rest && [...margin, ...rest] });
    if (/^\s*([-*_])( ?\1){2,}\s*$/.test(line)) return lay(repeat("─", Math.min(40, width - MARGIN), MUTED));
    // A single # stays visible, because outside a fence it starts a shell comment as often as a title.
    const heading = /^#{2,6} +(.*)|^(# .*)/.exec(line);
    if (heading) return lay(paintInline(heading[1] ?? heading[2] ?? "", { ...BOLD, colour: "magenta" }));
    const quote = /^ {0,3}> ?(.*)/s.exec(line);
    if (quote) return lay(paintInline(quote[1] ?? ""), cells("│ ", MUTED), cells("│ ", MUTED));
    const [, indent = "", bullet, text = ""] = /^(\s*)(?:([-*+]|\d{1,9}[.)]) +)?(.*)/s.exec(line) ?? [];
    const mark = bullet === undefined ? "" : /\d/.test(bullet) ? `${bullet} ` : "• ";
    return lay(paintInline(text), cells(indent + mark, ACCENT));
  };
}
