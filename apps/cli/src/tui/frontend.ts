import type { TextKind } from "@gaia/bash-agent";
import type { AgentEvent, ApprovalRequest, Decision, Denial, MessageEntry, TurnEnd } from "@gaia/core";
import { PasswordGuard } from "../command-prompts/password-guard.ts";
import type { Frontend } from "../commands/frontend.ts";
import { answerOf, followTurn } from "../turns.ts";
import { ApprovalDialog } from "./dialogs/approval.ts";
import { confirmDialog } from "./dialogs/confirm.ts";
import { DialogHost } from "./dialogs/dialog-host.ts";
import { Picker } from "./dialogs/picker.ts";
import type { Terminal } from "./terminal/terminal.ts";
import { notice } from "./transcript/entries.ts";
import { View } from "./view.ts";
import { WarmUp } from "./warm-up.ts";
import { welcome } from "./welcome.ts";

const FRAME_MS = 25;
/** The time between two frames of the spinner. */
const TICK_MS = 100;
/** How often running jobs are counted, because no event reports that one has ended. */
const JOBS_TICK_MS = 500;
/** The phases of progress that stop the warm-up. Others, such as that of /lint, need no model, so it carries on. */
const MODEL_PHASES: readonly string[] = ["download", "load", "prompt"];

type Previewer = (into: Pick<Frontend, "show">, signal: AbortSignal) => Promise<unknown>;

/** The full screen as the commands and the agent see it. It redraws whenever its view has changed. */
export class TuiFrontend implements Frontend {
  readonly view: View = new View();
  readonly dialogs: DialogHost = new DialogHost({
    changed: () => this.changed(),
    reading: () => this.terminal?.reading === true,
    draft: () => this.view.prompt.editor.beforeCursor,
    type: (key) => {
      this.view.prompt.press(key);
      this.dialogs.typed(true);
    },
  });
  readonly passwords: PasswordGuard = new PasswordGuard({
    queue: this.view.queue,
    draft: () => this.view.prompt.text,
    clearDraft: () => void this.view.prompt.take(),
    forget: (line) => this.view.prompt.forget(line),
    warn: (text) => this.show(text, "warning"),
  });
  readonly warmUp: WarmUp = new WarmUp(this.view, () => this.changed());
  /** Undefined until the screen opens; what is shown before then waits in the view. */
  terminal: Terminal | undefined;
  /** Dismisses the question being asked. */
  signal: AbortSignal | undefined;
  exited = false;
  lastAnswer: string | undefined;
  /** Whether piped input has ended, so that nobody is left to ask. */
  unattended = false;
  /** The calls that were denied without the user being asked. They are listed after the screen closes. */
  readonly denied: Denial[] = [];
  /** Called before each redraw, to update what no event reports, such as the current folder. */
  beforeDraw = (): void => {};
  #drawnAt = 0;
  #nextDraw: { at: number; timer: NodeJS.Timeout } | undefined;

  show(text: string, kind: TextKind = "plain"): void {
    this.view.transcript.add(notice(text, kind));
    this.changed();
  }

  /** Shows a turn as its events come. The turn does not start until they are read, so this also starts it. */
  follow(events: AsyncIterable<AgentEvent>): Promise<TurnEnd> {
    return followTurn(events, (event) => {
      // The warm-up must be stopped here, because a workflow such as /review runs in a separate conversation.
      if (event.type === "step" || (event.type === "progress" && MODEL_PHASES.includes(event.phase)))
        this.warmUp.stop();
      if (event.type === "turn_end") this.denied.push(...(event.denied ?? []));
      if (event.type === "turn_end") this.lastAnswer = answerOf(event) ?? this.lastAnswer;
      this.view.see(event, Date.now());
      this.changed();
    });
  }

  choose(title: string, choices: readonly string[]): Promise<number | undefined> {
    return this.dialogs.ask<number | undefined>((pick) => new Picker(title, choices, pick), undefined, this.signal);
  }

  confirm(question: string): Promise<boolean> {
    return this.dialogs.ask<boolean>((answer) => confirmDialog(question, answer), false, this.signal);
  }

  /** Asks the user about a call that no rule allows. The agent calls it as its `ask` hook, and not through an event. */
  async approve(request: ApprovalRequest, signal: AbortSignal, preview?: Previewer): Promise<Decision> {
    const decided = new AbortController();
    const open = (decide: (decision: Decision) => void): ApprovalDialog => {
      const show = (text: string, kind?: TextKind): void => {
        dialog.show(text, kind);
        this.changed();
      };
      const dialog = new ApprovalDialog(request, decide, preview && (() => preview({ show }, decided.signal)));
      return dialog;
    };
    const dismissed = AbortSignal.any([signal, this.signal ?? signal]);
    const decision = await this.passwords.approving(request, () =>
      this.dialogs.ask<Decision | undefined>(open, undefined, dismissed),
    );
    decided.abort();
    return decision ?? { allow: false, unattended: this.unattended };
  }

  suspend<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.terminal?.lend(work) ?? work();
  }

  showConversation(entries: readonly MessageEntry[]): void {
    const { transcript, recorder, status } = this.view;
    this.lastAnswer = undefined;
    transcript.clear();
    transcript.add(welcome());
    recorder.replay(entries);
    status.reset();
    this.changed();
  }

  exit(): void {
    this.exited = true;
  }

  /** Schedules a redraw, no sooner than `afterMs` after the last one. */
  changed(afterMs = FRAME_MS): void {
    const at = this.#drawnAt + afterMs;
    if (this.#nextDraw && this.#nextDraw.at <= at) return;
    clearTimeout(this.#nextDraw?.timer);
    this.#nextDraw = { at, timer: setTimeout(() => this.#draw(), Math.max(0, at - performance.now())) };
  }

  #draw(): void {
    this.#nextDraw = undefined;
    const { terminal, dialogs, view } = this;
    if (!terminal?.active) return;
    this.beforeDraw();
    const dialog = dialogs.current;
    terminal.draw(
      view.frame(terminal.size, Date.now(), dialog && { dialog, ready: dialogs.ready, hint: dialogs.hint }),
    );
    this.#drawnAt = performance.now();
    dialogs.drawn();
    if (view.status.wait && !dialog) this.changed(TICK_MS);
    else if (view.status.jobs > 0) this.changed(JOBS_TICK_MS);
  }
}
