import { oneLine, type TerminalQuestion } from "@gaia/core";
import type { Key } from "../input/keys.ts";
import { BOX_COLUMNS, box, type Dialog, keyHints } from "../tui/dialogs/dialog.ts";
import { ACCENT, CAUTION, cells, clip, MUTED, type Row } from "../tui/paint/cells.ts";
import { wrap } from "../tui/paint/wrap.ts";
import { type AnswerLine, describeAsker, WITHDRAWN } from "./answer-line.ts";

const KEYS = [
  ["enter", "send"],
  ["esc", "refuse"],
  ["ctrl-d", "end of input"],
] as const;
/** Keys that scroll or redraw the screen. They work as usual while the dialog is open. */
const SCREEN_KEYS = /^(?:pgup|pgdn|wheel-\w+|shift-(?:up|down)|ctrl-(?:home|end|[loz]))$/;
const MAX_COMMAND_ROWS = 3;

/** The message in the input line behind the dialog. */
export interface MessageDraft {
  /** Whether the user is in the middle of a message. */
  typing(): boolean;
  /** Called if Enter is pressed while keys still go to the message. */
  entered(): void;
}

/** Shows what a command asks at its terminal, and takes the answer. */
export class AnswerDialog implements Dialog {
  readonly guardMs = 300;
  readonly #question: TerminalQuestion;
  readonly #line: AnswerLine;
  readonly #withdrawn: AbortSignal;
  readonly #draft: MessageDraft;
  #focused = false;

  constructor(question: TerminalQuestion, line: AnswerLine, withdrawn: AbortSignal, draft: MessageDraft) {
    this.#question = question;
    this.#line = line;
    this.#withdrawn = withdrawn;
    this.#draft = draft;
  }

  view(width: number, height: number, ready: boolean): Row[] {
    this.#focused ||= !this.#draft.typing();
    const focused = ready || this.#focused;
    const inner = width - BOX_COLUMNS;
    const { command, prompt } = this.#question;
    const typed = [...cells(this.#line.shown), ...cells(" ", { cursor: focused })].slice(-Math.max(1, inner - 3));
    const remark = this.#withdrawn.aborted
      ? WITHDRAWN
      : (this.#line.problem ?? (focused ? undefined : "You are still typing your message. Pause, then answer here."));
    const foot = [
      clip([...cells("› ", ACCENT), ...typed], inner),
      ...(remark ? wrap(cells(remark, CAUTION), inner) : [[]]),
      ...keyHints(KEYS, inner, focused),
    ];
    const commandRows = wrap(cells(`$ ${oneLine(command, MAX_COMMAND_ROWS * inner - 12)}`, MUTED), inner);
    const promptRows = (prompt.trimEnd() || "It is waiting for input.")
      .split("\n")
      .flatMap((row) => wrap(cells(row), inner));
    const room = Math.max(1, height - 2 - foot.length);
    const head = commandRows.slice(0, Math.min(MAX_COMMAND_ROWS, room - 1));
    const rows = [...head, ...promptRows.slice(head.length - room), ...foot];
    const note = "The model does not see what you type";
    return box(describeAsker(this.#question), rows, width, CAUTION, note).slice(0, height);
  }

  /**
   * If no message is being typed, keys go to the answer as soon as the dialog is shown, because people type a password
   * at once. Otherwise they go to the message until the user pauses. Enter does not send that message, because it may
   * end in a password that was typed too soon.
   */
  press(key: Key, ready: boolean): boolean {
    if (SCREEN_KEYS.test(key.name)) return false;
    this.#focused ||= ready;
    if (this.#focused || key.name === "esc" || key.name === "ctrl-c") this.#line.press(key);
    else if (key.name === "enter") this.#draft.entered();
    else return false;
    return true;
  }
}
