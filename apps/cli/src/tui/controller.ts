import { completeInput, handleInput, isMessage, offeredCommands } from "../commands/dispatch.ts";
import { editDraft } from "../commands/edit.ts";
import { describeRunningJobs, runningJobs } from "../commands/job-commands.ts";
import { EXIT } from "../exit-codes.ts";
import { openInputHistory } from "../input/history-file.ts";
import type { Key } from "../input/keys.ts";
import { MAX_MESSAGE_BYTES, tooLong } from "../input/limit.ts";
import type { Started } from "../start-agent.ts";
import type { TuiFrontend } from "./frontend.ts";
import { userMessage } from "./transcript/entries.ts";
import { keyHelp } from "./welcome.ts";

/** How long a first ctrl-c waits for the second. */
const QUIT_WINDOW_MS = 3000;
const WHEEL_ROWS = 3;

/**
 * Decides what each key means, and runs what the user enters, one input at a time. Each input goes to `handleInput`,
 * and the events of its turn come back to the screen through `TuiFrontend.follow`.
 */
export class Controller {
  /** The error to report if piped input was rejected. */
  inputError: string | undefined;
  readonly #frontend: TuiFrontend;
  readonly #started: Started;
  #lastKey = "";
  #turn: AbortController | undefined;
  #quitWindow: NodeJS.Timeout | undefined;
  #exitCode: number | undefined;
  #highestExitCode: number = EXIT.ok;
  readonly #inputEnded = new AbortController();
  /** Ends the wait of `run` for more input. */
  #wake = (): void => {};

  constructor(frontend: TuiFrontend, started: Started) {
    this.#frontend = frontend;
    this.#started = started;
    const history = openInputHistory(started.config.dataFolder, (message) => frontend.show(message, "warning"));
    frontend.view.prompt.history = history.earlier;
    if (!started.store.readOnly) frontend.view.queue.onUse = history.add;
    frontend.view.prompt.commands = offeredCommands(started.agent.skills);
  }

  /** Works through the input until the user leaves, and returns the exit code. */
  async run(): Promise<number> {
    const frontend = this.#frontend;
    while (this.#exitCode === undefined && !frontend.exited) {
      const input = frontend.view.queue.shift();
      if (input !== undefined) await this.#handle(input);
      else if (this.#inputEnded.signal.aborted) break;
      else {
        frontend.warmUp.ensure(this.#started.agent.conversation);
        frontend.changed();
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
    frontend.warmUp.stop();
    return this.#exitCode ?? (process.stdin.isTTY ? EXIT.ok : this.#highestExitCode);
  }

  /**
   * Cancels the turn and quits. The terminal is restored first, so that a slow shutdown cannot leave it in raw mode.
   */
  quit(exitCode: number): void {
    this.#exitCode ??= exitCode;
    this.#frontend.terminal?.close();
    this.#turn?.abort();
    this.#wake();
  }

  /** Called when piped input ends. The queued input still runs, but nobody is left to answer a question. */
  endInput(): void {
    this.#frontend.unattended = true;
    this.#inputEnded.abort();
    this.#wake();
  }

  /** Queues a line that the user has entered. `run` takes it from the queue, or else the running turn does. */
  submit(text: string): void {
    if (text.trim() === "") return;
    this.#frontend.view.prompt.remember(text);
    this.#frontend.view.queue.push(text);
    this.#frontend.view.transcript.toEnd();
    this.#wake();
  }

  press(key: Key): void {
    const { dialogs, view, terminal } = this.#frontend;
    const afterCtrlX = this.#lastKey === "ctrl-x";
    this.#lastKey = key.name;
    if (key.name === "ctrl-c" && this.#quitWindow) this.quit(EXIT.interrupted);
    this.#closeQuitWindow();
    if (key.name === "ctrl-c") this.#interrupt();
    else if (key.name === "ctrl-z") terminal?.stop();
    else if (key.name === "ctrl-l") terminal?.refresh();
    else if (key.name === "ctrl-o") view.transcript.unfolded = !view.transcript.unfolded;
    else if (key.name === "ctrl-e" && afterCtrlX && !dialogs.current) void this.#editDraft();
    else if (view.prompt.text.length + key.text.length > MAX_MESSAGE_BYTES) this.refuse();
    else if (!dialogs.press(key) && !this.#scroll(key)) {
      const before = view.prompt.editor.text;
      this.#type(key);
      const after = view.prompt.editor.text;
      if (after !== before) dialogs.typed(after !== "");
    }
  }

  /** Rejects input that is over the size limit. A pipe may never end, so there the program quits. */
  refuse(): void {
    if (process.stdin.isTTY) this.#frontend.show(tooLong("The paste"), "error");
    else {
      this.inputError = tooLong("A line of stdin");
      this.quit(EXIT.failed);
    }
  }

  #interrupt(): void {
    const { view, dialogs } = this.#frontend;
    if (dialogs.current && !this.#turn) dialogs.dismiss();
    else this.#escape();
    const jobs = describeRunningJobs(this.#started.agent);
    view.hint = `Press ctrl-c again to quit${jobs ? ` and stop ${jobs}` : ""}.`;
    this.#quitWindow = setTimeout(() => this.#closeQuitWindow(), QUIT_WINDOW_MS);
  }

  #closeQuitWindow(): void {
    clearTimeout(this.#quitWindow);
    this.#quitWindow = this.#frontend.view.hint = undefined;
    this.#frontend.changed();
  }

  #scroll({ name }: Key): boolean {
    const { transcript } = this.#frontend.view;
    if (name === "pgup" || name === "pgdn") transcript.scrollPages(name === "pgup" ? -1 : 1);
    else if (name === "wheel-up" || name === "wheel-down")
      transcript.scroll(name === "wheel-up" ? -WHEEL_ROWS : WHEEL_ROWS);
    else if (name === "shift-up" || name === "shift-down") transcript.scroll(name === "shift-up" ? -1 : 1);
    else if (name === "ctrl-home") transcript.toStart();
    else if (name === "ctrl-end") transcript.toEnd();
    else return false;
    return true;
  }

  #type(key: Key): void {
    const { prompt, queue } = this.#frontend.view;
    const { editor } = prompt;
    const empty = editor.text === "";
    if (key.name === "esc") this.#escape();
    else if (key.name === "enter" && /(?<!\\)\\$/.test(editor.beforeCursor)) {
      // A backslash before Enter starts a new line. In a shell command it is kept, as the shell needs it too.
      editor.replaceBefore(/^(!|\/(run|preview)\s)/.test(editor.text) ? 0 : 1, "\n");
    } else if (key.name === "enter") this.submit(prompt.take());
    else if (key.name === "ctrl-d" && empty && !this.#turn) this.#leave();
    else if (key.name === "up" && empty && queue.all.length > 0) editor.set(queue.pop() ?? "");
    else if (key.name === "ctrl-r" && !this.#frontend.dialogs.current) void this.#searchHistory();
    else if (!prompt.press(key) && key.name === "tab") void this.#complete();
  }

  #escape(): void {
    const { prompt, status, transcript } = this.#frontend.view;
    if (this.#turn) {
      this.#turn.abort();
      status.waitFor("Cancelling", Date.now());
    } else {
      // The up key brings the cleared text back. It was never sent, so it is not saved to the history file.
      prompt.remember(prompt.take());
      transcript.toEnd();
    }
  }

  async #complete(): Promise<void> {
    const { prompt } = this.#frontend.view;
    const line = prompt.editor.beforeCursor;
    const [candidates, word] = await completeInput(line, this.#started.agent);
    if (prompt.editor.beforeCursor === line) prompt.offer(candidates, word);
    this.#frontend.changed();
  }

  async #searchHistory(): Promise<void> {
    const { view, dialogs } = this.#frontend;
    const entries = [...new Set(view.prompt.history.toReversed())];
    dialogs.typed(false);
    const picked = entries[(await this.#frontend.choose("Earlier input", entries)) ?? -1];
    if (picked !== undefined) view.prompt.editor.set(picked);
    this.#frontend.changed();
  }

  async #editDraft(): Promise<void> {
    const { prompt } = this.#frontend.view;
    const draft = prompt.text;
    const edited = await editDraft(draft, this.#frontend);
    if (edited !== draft) prompt.editor.set(edited);
    this.#frontend.changed();
  }

  #leave(): void {
    // With jobs running, /exit is used, because it asks before it stops them.
    if (runningJobs(this.#started.agent).length === 0) this.quit(EXIT.ok);
    else this.#frontend.view.queue.push("/exit");
    this.#wake();
  }

  async #handle(input: string): Promise<void> {
    const frontend = this.#frontend;
    const { view } = frontend;
    const turn = new AbortController();
    this.#turn = turn;
    frontend.signal = AbortSignal.any([turn.signal, this.#inputEnded.signal]);
    view.transcript.add(userMessage(input.trim()));
    view.busy = true;
    view.status.wait = { text: "Working", since: Date.now() };
    frontend.changed();

    // Only typed messages can steer a running turn. Each piped line waits until the one before it is done.
    const typed = process.stdin.isTTY;
    const steering = view.queue.steering(
      (text) => isMessage(text, this.#started.agent),
      (question) => frontend.confirm(question),
    );
    const context = { ...this.#started, frontend, signal: turn.signal, typed, steering: typed ? steering : undefined };
    this.#highestExitCode = Math.max(this.#highestExitCode, await handleInput(input, context));
    if (input.trim() === "/help") frontend.show(keyHelp());

    this.#turn = frontend.signal = view.status.wait = undefined;
    view.busy = false;
    // Queued input assumed that the turn would finish, so after a cancel it goes back into the editor.
    if (turn.signal.aborted && view.queue.all.length > 0)
      view.prompt.editor.set([...view.queue.clear(), view.prompt.editor.text].join("\n").trimEnd());
  }
}
