import { callSubject } from "@gaia/bash-agent";
import { type AgentEvent, type MessageEntry, oneLine, plainText, type ToolResult, visible } from "@gaia/core";
import { SettledText } from "../settled-text.ts";
import { describeDuration } from "../text/describe.ts";
import type { Screen } from "./screen.ts";

/** How much of the output of a model's command is shown; the user's own commands are shown whole. */
const MAX_OUTPUT_LINES = 20;
const MAX_OUTPUT_LENGTH = 4000;
/** When longer output has ended, this much of its end is shown too. */
const LAST_LINES = 5;
const LAST_LENGTH = 1000;
const MESSAGES_REPLAYED = 6;

/** Prints answers and tool calls as they come. */
export class TranscriptPrinter {
  readonly #screen: Screen;
  /**
   * Without a terminal, a reply is held until it is final. A file or program would otherwise get a retried reply twice.
   */
  readonly #settled = process.stdout.isTTY ? undefined : new SettledText();
  /** Whether the events come from a model's turn, and not from a command that the user ran. */
  #modelTurn = false;
  #answering = false;
  #shown = { lines: 0, length: 0, cut: false };
  /** The end of the output that was not shown. */
  #hiddenTail = "";
  /**
   * The result of a call that the user made. It is printed at the next event, unless that event reports on the call, as
   * the text of /review does.
   */
  #pendingResult: { result: ToolResult; durationMs: number } | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  see(event: AgentEvent): void {
    const screen = this.#screen;
    const { dim, cyan } = screen.style;
    const pending = this.#pendingResult;
    this.#pendingResult = undefined;
    const reported = event.type === "text" || (event.type === "turn_end" && event.outcome === "failed");
    if (pending && !reported) this.#printResult(pending.result, pending.durationMs);

    const text = this.#settled?.see(event) ?? (event.type === "text" ? event.text : "");
    if (text !== "") this.#printAnswer(text);
    if (event.type === "model") {
      screen.line(dim(visible(`${event.id} on ${event.engine}, ${event.contextSize} tokens of context`)));
    } else if (event.type === "step" || event.type === "retry") {
      this.#modelTurn = true;
      this.#answering = false;
    } else if (event.type === "user_message") screen.line(screen.style.bold(`> ${oneLine(event.text, 200)}`));
    else if (event.type === "tool_start") {
      this.#hiddenTail = "";
      this.#shown = { lines: 0, length: 0, cut: false };
      if (this.#modelTurn)
        screen.line(`${cyan(`● ${oneLine(event.name, 40)}`)} ${oneLine(callSubject(event.args), 200)}`);
    } else if (event.type === "tool_output") this.#printOutput(event.stream, plainText(event.text));
    else if (event.type === "tool_end" && this.#modelTurn) this.#printResult(event.result, event.durationMs);
    else if (event.type === "tool_end") this.#pendingResult = event;
    else if (event.type === "turn_end") this.#modelTurn = false;
  }

  /** Prints the last messages of a resumed conversation, to remind the user where they were. */
  replay(entries: readonly MessageEntry[]): void {
    const said = entries.filter(
      ({ message, aside }) => !aside && message.role !== "tool" && message.content.trim() !== "",
    );
    for (const { message } of said.slice(-MESSAGES_REPLAYED)) {
      this.#screen.line(
        this.#screen.style.dim(`${message.role === "user" ? "> " : ""}${oneLine(message.content, 300)}`),
      );
    }
  }

  #printAnswer(part: string): void {
    const text = this.#answering ? part : part.replace(/^\s*\n/, "");
    this.#answering ||= text !== "";
    this.#screen.out(visible(text.replace(/\r$/, "")));
  }

  #printOutput(stream: "stdout" | "stderr", text: string): void {
    const screen = this.#screen;
    const shown = this.#shown;
    if (!this.#modelTurn) {
      shown.length += text.length;
      if (stream === "stdout") screen.out(visible(text));
      else screen.err(visible(text));
      return;
    }
    for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      const fits = shown.lines < MAX_OUTPUT_LINES && shown.length + line.length <= MAX_OUTPUT_LENGTH;
      if (!fits && !shown.cut) screen.line(screen.style.dim("  …"));
      shown.cut ||= !fits;
      if (shown.cut) {
        this.#hiddenTail = (this.#hiddenTail + line).slice(-LAST_LENGTH);
        continue;
      }
      screen.err(`${screen.atLineStart ? "  " : ""}${visible(line)}`);
      shown.length += line.length;
      if (line.endsWith("\n")) shown.lines++;
    }
  }

  #printResult(result: ToolResult, durationMs: number): void {
    const screen = this.#screen;
    const { dim, red } = screen.style;
    if (!this.#modelTurn && this.#shown.length === 0 && result.ok && result.data.exit_code === undefined) {
      screen.out(`${visible(result.text).trimEnd()}\n`);
      return;
    }
    if (this.#modelTurn && this.#hiddenTail !== "") {
      const last = this.#hiddenTail.toWellFormed().replace(/\n$/, "").split("\n").slice(-LAST_LINES);
      screen.line(last.map((line) => `  ${visible(line)}`).join("\n"));
    }
    const brief = this.#modelTurn || result.ok || result.status === "cancelled";
    const summary = brief ? oneLine(result.summary, 200) : visible(result.text);
    const took = durationMs >= 1000 ? `, ${describeDuration(durationMs)}` : "";
    screen.line((result.ok ? dim : red)(`  ${summary}${took}`));
  }
}
