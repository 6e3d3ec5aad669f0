import type { AgentEvent } from "@gaia/core";
import { oneLine } from "@gaia/core";
import { isShellEscape } from "../commands/dispatch.ts";
import { InputQueue } from "../input/input-queue.ts";
import type { Dialog } from "./dialogs/dialog.ts";
import { Prompt } from "./input/prompt.ts";
import { ACCENT, CAUTION, cells, clip, MUTED, type Row, repeat, widthOf } from "./paint/cells.ts";
import { Status } from "./status.ts";
import type { Size } from "./terminal/blessed-screen.ts";
import { Recorder } from "./transcript/recorder.ts";
import { Transcript } from "./transcript/transcript.ts";

const MAX_SUGGESTIONS = 8;
const MAX_QUEUED_SHOWN = 3;

/** The state of everything on the screen. It uses no terminal and no clock, so it can be drawn in a test. */
export class View {
  readonly transcript: Transcript = new Transcript();
  readonly recorder: Recorder = new Recorder(this.transcript);
  readonly status: Status = new Status();
  readonly prompt: Prompt = new Prompt();
  /** Messages that wait for the next step, and commands that wait for the turn to end. */
  readonly queue: InputQueue = new InputQueue();
  /** Whether there is a turn to cancel. */
  busy = false;
  /** A hint about the last key, which is shown instead of the status bar. */
  hint: string | undefined;

  /** Applies one event of a turn to the transcript and the status bar. */
  see(event: AgentEvent, now: number): void {
    this.recorder.see(event, now);
    this.status.see(event, now);
  }

  /** Draws the whole screen, in exactly `height` rows. */
  frame({ width, height }: Size, now: number, open?: { dialog: Dialog; ready: boolean; hint?: string }): Row[] {
    const hint = open?.hint ?? this.hint;
    const bar = hint ? cells(hint, CAUTION) : this.status.bar(width);
    const foot = (): Row[] => {
      const rows = open
        ? this.#dialog(open.dialog, open.ready, width, height - 1)
        : this.#input(width, height - 1, now);
      return [...rows, bar].slice(0, height);
    };
    const { scrolled } = this.transcript;
    let bottom = foot();
    const room = height - bottom.length;
    // One row stays blank, to separate the transcript from the input.
    const above = this.transcript.view(width, room > 3 ? room - 1 : room, now);
    // The layout may have found that the transcript is back at its end, which changes the note above the input.
    if (this.transcript.scrolled !== scrolled) bottom = foot();
    return [...above, ...Array.from({ length: room - above.length }, () => []), ...bottom];
  }

  #dialog(dialog: Dialog, ready: boolean, width: number, height: number): Row[] {
    const typed = this.prompt.editor.text !== "" && height > 8;
    const draft = typed ? this.prompt.editor.view(cells("› ", ready ? MUTED : ACCENT), width, 1, !ready) : [];
    const context = height > 16 ? 4 : 0;
    return [...dialog.view(width, Math.max(1, height - draft.length - context), ready), ...draft];
  }

  #input(width: number, height: number, now: number): Row[] {
    const { editor } = this.prompt;
    const typed = editor.view(cells("› ", { ...ACCENT, bold: true }), width, Math.max(1, Math.floor(height / 3)));
    const suggestion = this.busy ? "Type your next message" : "Ask for something, or / for commands";
    const rows = editor.text === "" ? [placeholder(typed[0] ?? [], suggestion, width)] : typed;
    if (height < 5) return rows;

    const lines = editor.text.split("\n").length;
    const note = this.transcript.scrolled ? "↓ pgdn for newer" : this.busy ? "esc cancels" : "";
    const queued = this.queue.all.slice(0, MAX_QUEUED_SHOWN).map((text) => `  queued: ${oneLine(text, width)}`);
    if (this.queue.all.length > queued.length) queued.push(`  and ${this.queue.all.length - queued.length} more`);
    return [
      ...(height > 12 ? queued.map((text) => clip(cells(text, MUTED), width)) : []),
      ...this.prompt.suggestions(width, Math.min(MAX_SUGGESTIONS, height - rows.length - 7)),
      divider(this.status.activity(now), note, width),
      ...rows,
      divider(
        [],
        lines > rows.length ? `${lines} lines` : isShellEscape(editor.text) ? "runs in the shell" : "",
        width,
      ),
    ];
  }
}

function placeholder(empty: Row, text: string, width: number): Row {
  const [first, ...rest] = cells(text, MUTED);
  const marked = first ? [{ ...first, style: { ...MUTED, cursor: true } }] : [];
  return width < 12 ? empty : clip([...empty.slice(0, -1), ...marked, ...rest], width);
}

/** A line across the screen, with a label at its start and, room permitting, a note at its end. */
function divider(label: Row, note: string, width: number): Row {
  const left = label.length > 0 ? [...cells("─ ", MUTED), ...clip(label, width - 4), ...cells(" ")] : [];
  const room = width - widthOf(left);
  const right = note !== "" && note.length + 4 <= room ? ` ${note} ─` : "";
  return [...left, ...repeat("─", room - right.length, MUTED), ...cells(right, MUTED)];
}
