import type { TextKind } from "@gaia/bash-agent";
import type { ApprovalRequest, Decision, RuleSpan } from "@gaia/core";
import { fullyVisible, oneLine } from "@gaia/core";
import type { Key } from "../../input/keys.ts";
import { describeSavableRules } from "../../text/describe.ts";
import { Editor } from "../input/editor.ts";
import { BLANK, type Block, changeBlocks, diffBlocks, textBlock } from "../paint/blocks.ts";
import { ACCENT, BAD, BOLD, CAUTION, cells, MUTED, PLAIN, type Row, widthOf } from "../paint/cells.ts";
import { paintShell } from "../paint/shell.ts";
import { wrap } from "../paint/wrap.ts";
import { notice } from "../transcript/entries.ts";
import { BOX_COLUMNS, box, type Choice, type Dialog, keyHints, scrollStep } from "./dialog.ts";

const SPANS = [
  ["s", "this session", "session"],
  ["a", "always", "project"],
  ["e", "everywhere", "everywhere"],
] as const;
const EDITORS = {
  reason: {
    prompt: "Why? ",
    rows: 3,
    hints: [
      ["enter", "deny, and tell the model this"],
      ["esc", "back"],
    ],
  },
  message: {
    prompt: "Message: ",
    rows: 5,
    hints: [
      ["enter", "keep"],
      ["ctrl-j", "new line"],
      ["esc", "back"],
    ],
  },
} as const;

/** Asks whether a call may run, showing all that it would do. */
export class ApprovalDialog implements Dialog {
  readonly guardMs = 300;
  readonly #request: ApprovalRequest;
  readonly #decide: (decision: Decision) => void;
  readonly #preview: (() => Promise<unknown>) | undefined;
  readonly #body: Block[];
  #previewBlocks: Block[] = [];
  #previewing = false;
  /** What is being typed: why the call is denied, or a commit's message. */
  #typing: { what: "reason" | "message"; editor: Editor } | undefined;
  #edited: string | undefined;
  #layout: { width: number; rows: Row[]; previewAt: number } | undefined;
  #top: number | "preview" = 0;
  /** How many rows of the body were visible at the last redraw. If none were, the call cannot be allowed. */
  #visibleRows = 0;
  #overflows = false;

  /** `preview` is passed if the call is a command. It reports its result through `show`. */
  constructor(request: ApprovalRequest, decide: (decision: Decision) => void, preview?: () => Promise<unknown>) {
    this.#request = request;
    this.#decide = decide;
    this.#preview = preview;
    const { command, detail, diff, changes } = request.intent;
    const lines = command ? paintShell(fullyVisible(command)) : [];
    // The marks tell a new line of the command from one that was only wrapped.
    const mark = (index: number): Row => cells(index === 0 ? "$ " : "  ", MUTED);
    this.#body = [
      ...lines.map(
        (line, index): Block =>
          (width) =>
            wrap(line, width, { first: mark(index), rest: cells("↳ ", MUTED) }),
      ),
      ...(detail
        ? fullyVisible(detail)
            .split("\n")
            .map((line) => textBlock(line, PLAIN))
        : []),
      ...(changes ? changeBlocks(changes, [], fullyVisible) : diff ? diffBlocks(fullyVisible(diff), []) : []),
    ];
  }

  /** Adds to the preview under the command. */
  show(text: string, kind: TextKind = "plain"): void {
    const blocks = notice(text, kind).blocks(true, 0);
    for (let index = 0; index < blocks.length; index++) this.#previewBlocks.push(blocks.at(index) ?? BLANK);
    this.#layout = undefined;
    this.#top = "preview";
  }

  view(width: number, height: number, ready: boolean): Row[] {
    const inner = width - BOX_COLUMNS;
    const { intent } = this.#request;
    const warnings = (intent.warnings ?? []).flatMap((warning) =>
      wrap(cells(fullyVisible(warning), { ...BAD, bold: true }), inner, { first: cells("! ", BAD) }),
    );
    if (intent.notUndoable) warnings.push(...wrap(cells(fullyVisible(intent.notUndoable), CAUTION), inner));
    const note = this.#typing ? undefined : describeSavableRules(this.#request, 60);
    const ruleNote = note ? wrap(cells(note, MUTED), inner) : [];
    const keys = this.#keys(inner, ready);
    // In a low window, the warnings and the rule note scroll with the body, so that the body still has room.
    const pinned = warnings.length + ruleNote.length + keys.length + 3 <= height * 0.7;
    const [head, foot] = pinned ? [warnings, [[], ...keys, ...ruleNote]] : [[], keys];
    const { rows, previewAt } = this.#layOut(inner);
    const title = oneLine(fullyVisible(intent.summary), Infinity);
    // The border would cut off the end of a long path, so a long title is repeated in full in the body.
    const longTitle = widthOf(cells(title)) + 2 > inner ? wrap(cells(title), inner) : [];
    const body = pinned ? [...longTitle, ...rows] : [...warnings, ...longTitle, ...rows, ...ruleNote];

    this.#visibleRows =
      inner < 8 ? 0 : Math.max(0, Math.min(Math.max(1, body.length), height - 2 - head.length - foot.length));
    if (this.#visibleRows === 0)
      return wrap(cells("Enlarge the window, or n to deny", CAUTION), width).slice(0, height);
    const top = Math.max(0, Math.min(this.#top === "preview" ? previewAt : this.#top, body.length - this.#visibleRows));
    this.#top = top;
    this.#overflows = body.length > this.#visibleRows;
    const below = body.length - top - this.#visibleRows;
    const hidden = [top > 0 && `↑ ${top} above`, below > 0 && `↓ ${below} more below`].filter(Boolean).join(" · ");
    const shown = [...head, ...body.slice(top, top + this.#visibleRows), ...foot];
    return box(title, shown, width, warnings.length > 0 ? BAD : CAUTION, hidden);
  }

  press(key: Key, ready: boolean): boolean {
    if (this.#type(key)) return true;
    // With nothing to scroll here, the paging keys and the wheel are left to the transcript.
    if (!this.#overflows && /^(pg|wheel)/.test(key.name)) return false;
    const step = scrollStep(key, Math.max(1, this.#visibleRows - 1));
    if (step !== undefined) this.#top = Math.min(1e9, Math.max(0, (this.#top === "preview" ? 0 : this.#top) + step));
    if (step !== undefined || !ready) return step !== undefined;
    if (key.name === "esc") this.#decide({ allow: false });
    return key.name === "esc" || (this.#typing !== undefined && this.#visibleRows > 0);
  }

  choice(letter: string): Choice | undefined {
    // A call that cannot be seen can only be denied.
    return this.#typing || (this.#visibleRows === 0 && letter !== "n") ? undefined : this.#choices().get(letter);
  }

  #choices(): Map<string, Choice> {
    const preview = this.#preview;
    const { savableRules, intent } = this.#request;
    const allow = (span?: RuleSpan): void =>
      this.#decide({
        allow: true,
        ...(span && { always: true, span }),
        ...(this.#edited && { message: this.#edited }),
      });
    const choices = new Map<string, Choice>([["y", { action: "allow once", choose: () => allow() }]]);
    for (const [letter, action, span] of savableRules.length > 0 ? SPANS : [])
      choices.set(letter, { action, needsEnter: true, choose: () => allow(span) });
    choices.set("n", { action: "deny", choose: () => this.#decide({ allow: false }) });
    choices.set("r", { action: "deny with a reason", choose: () => this.#startTyping("reason", "") });
    if (preview) choices.set("p", { action: "preview", choose: () => this.#startPreview(preview) });
    const message = this.#edited ?? intent.message;
    if (message) choices.set("m", { action: "edit the message", choose: () => this.#startTyping("message", message) });
    return choices;
  }

  #startTyping(what: "reason" | "message", text: string): void {
    this.#typing = { what, editor: new Editor() };
    this.#typing.editor.set(fullyVisible(text));
  }

  /** Passes a key to the reason or message that is being typed. Returns whether the key was used. */
  #type(key: Key): boolean {
    if (!this.#typing) return false;
    const { what, editor } = this.#typing;
    if (key.name !== "enter" && key.name !== "esc") return editor.press(key);
    const text = editor.text.trim();
    this.#typing = undefined;
    if (key.name === "esc") return true;
    if (what === "reason") this.#decide({ allow: false, ...(text && { reason: `The user says: ${text}` }) });
    else this.#edited = text || this.#edited;
    this.#layout = undefined;
    return true;
  }

  #startPreview(preview: () => Promise<unknown>): void {
    if (this.#previewing) return;
    this.#previewing = true;
    this.#previewBlocks = [BLANK];
    void preview().finally(() => {
      this.#previewing = false;
    });
  }

  #keys(width: number, ready: boolean): Row[] {
    if (this.#typing) {
      const { prompt, rows, hints } = EDITORS[this.#typing.what];
      return [...this.#typing.editor.view(cells(prompt, ACCENT), width, rows), ...keyHints(hints, width, true)];
    }
    const hints = [...this.#choices()].map(([letter, { action }]) => [letter, action] as const);
    return keyHints(hints, width, ready);
  }

  #layOut(width: number): { rows: Row[]; previewAt: number } {
    if (this.#layout?.width !== width) {
      const message = this.#edited ?? this.#request.intent.message;
      const lines = message ? fullyVisible(message).split("\n") : [];
      const top = lines.length > 0 ? [...lines.map((line) => textBlock(line, BOLD)), BLANK] : [];
      const [body = [], preview = []] = [[...top, ...this.#body], this.#previewBlocks].map((blocks) =>
        blocks.flatMap((block) => block(width)),
      );
      this.#layout = { width, rows: [...body, ...preview], previewAt: Math.max(0, body.length - 1) };
    }
    return this.#layout;
  }
}
