import { describeProgress, describeSize } from "@gaia/bash-agent";
import type { AgentEvent } from "@gaia/core";
import { counted, oneLine } from "@gaia/core";
import { ACCENT, BAD, CAUTION, cells, clip, GOOD, MUTED, PLAIN, type Row, repeat, widthOf } from "./paint/cells.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const BAR_COLUMNS = 12;
const MIN_TARGET_COLUMNS = 8;

/** What is being waited for. */
export interface Wait {
  text: string;
  since: number;
  /** The progress from 0 to 1, if it is known. */
  done?: number;
}

/** The figures of the status bar, and what the user is waiting for. */
export class Status {
  model = "";
  folder = "";
  /** Names the machine, if it is not this one. */
  target: string | undefined;
  /** The flags that change the rules for approval, such as --yes. */
  modes: readonly string[] = [];
  /** How many background jobs are running. */
  jobs = 0;
  /** Whether the last turn failed, or the model cannot be reached. */
  failing = false;
  wait: Wait | undefined;
  #step: string | undefined;
  #tokens: number | undefined;
  #window: number | undefined;
  #speed: number | undefined;
  /** The reply that is streaming. Each chunk counts as one token until the server reports the real counts. */
  #reply: { since: number; chunks: number; callLength: number } | undefined;

  /** Clears the figures, for a switch to another conversation. */
  reset(): void {
    this.#step = this.#tokens = this.#speed = undefined;
  }

  waitFor(text: string, now: number, done?: number): void {
    this.wait = { text, since: this.wait?.since ?? now, done };
  }

  see(event: AgentEvent, now: number): void {
    switch (event.type) {
      case "model":
        this.#window = event.contextSize;
        this.failing = false;
        break;
      case "progress":
        this.waitFor(describeProgress(event), now, event.total ? (event.done ?? 0) / event.total : undefined);
        if (event.phase === "prompt" && event.total) this.#tokens = event.total;
        break;
      case "step":
      case "retry":
        if (event.type === "step") this.#step = `step ${event.step}/${event.maxSteps}`;
        this.#reply = undefined;
        this.waitFor("Waiting for the model", now);
        break;
      case "reasoning":
      case "text":
      case "draft":
      case "call_delta": {
        this.#reply ??= { since: now, chunks: 0, callLength: 0 };
        const reply = this.#reply;
        if (now - reply.since > 500) this.#speed = (1000 * reply.chunks) / (now - reply.since);
        reply.chunks++;
        if (this.#tokens !== undefined) this.#tokens++;
        if (event.type === "call_delta" || event.type === "draft") {
          reply.callLength += event.text.length;
          const what = event.type === "draft" ? event.what : `a call to ${event.name}`;
          this.waitFor(`Writing ${what} (${describeSize(reply.callLength)})`, now);
        } else this.waitFor(event.type === "text" ? "Answering" : "Thinking", now);
        break;
      }
      case "usage":
        this.#tokens = event.usage.promptTokens + event.usage.completionTokens;
        this.#window = event.contextSize;
        this.#speed = event.usage.tokensPerSecond ?? this.#speed;
        break;
      case "tool_start":
        this.waitFor(`Running ${event.name}`, now);
        break;
      case "turn_end":
        this.#reply = undefined;
        if (event.outcome === "failed") this.failing = true;
        else if (event.steps > 0) this.failing = false;
        break;
    }
  }

  /** What is being waited for, with its progress and the time so far. */
  activity(now: number): Row {
    if (!this.wait) return [];
    const { text, since, done } = this.wait;
    const filled = Math.round(Math.min(1, done ?? 0) * BAR_COLUMNS);
    const bar = [...repeat("█", filled, ACCENT), ...repeat("░", BAR_COLUMNS - filled, MUTED), ...cells(" ")];
    const seconds = Math.floor((now - since) / 1000);
    const elapsed = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
    return [
      ...cells(`${SPINNER[Math.floor(now / 100) % SPINNER.length]} `, ACCENT),
      ...(done === undefined ? [] : bar),
      ...cells(oneLine(text, 200)),
      ...cells(seconds > 0 ? ` · ${elapsed}` : "", MUTED),
    ];
  }

  bar(width: number): Row {
    const [mark, style] = this.wait ? ["[..]", CAUTION] : this.failing ? ["[!]", BAD] : ["[ok]", GOOD];
    const [tokens, window, speed] = [this.#tokens, this.#window, this.#speed];
    const nearlyFull = tokens !== undefined && window !== undefined && tokens > 0.8 * window;
    const figures = [
      cells(this.#step ? ` · ${this.#step}` : "", MUTED),
      cells(
        window ? ` · ${tokens === undefined ? "–" : formatTokens(tokens)}/${formatTokens(window)} tokens` : "",
        nearlyFull ? CAUTION : MUTED,
      ),
      cells(speed ? ` · ${speed.toFixed(speed < 10 ? 1 : 0)} tok/s` : "", MUTED),
    ].flat();
    // These come first, since a narrow window loses the end of the bar.
    const alerts = this.#alerts(width - mark.length - 1);
    const model = clip(
      cells(oneLine(this.model, 100), PLAIN),
      Math.max(10, width - mark.length - 1 - widthOf(alerts) - widthOf(figures)),
    );
    const left = [...cells(`${mark} `, { ...style, bold: true }), ...alerts, ...model, ...figures];
    const folder = cells(this.folder, MUTED);
    const gap = width - widthOf(left) - widthOf(folder);
    return gap >= 2 ? [...left, ...repeat(" ", gap), ...folder] : clip(left, width);
  }

  /**
   * The target, the modes and the job count. If they do not fit, the separators go, and then the target's name is cut.
   */
  #alerts(room: number): Row {
    const style = { ...CAUTION, bold: true };
    const words = [...this.modes, ...(this.jobs > 0 ? [counted(this.jobs, "job")] : [])];
    const target = cells(oneLine(this.target ?? "", 100), style);
    const roomy = [target, ...words.map((word) => cells(word, style))]
      .filter((part) => part.length > 0)
      .flatMap((part) => [...part, ...cells(" · ", MUTED)]);
    if (widthOf(roomy) <= room) return roomy;
    const rest = cells(words.map((word) => ` ${word}`).join(""), style);
    const tight =
      target.length > 0
        ? [...clip(target, Math.max(MIN_TARGET_COLUMNS, room - widthOf(rest) - 1)), ...rest]
        : rest.slice(1);
    return [...tight, ...cells("   ")];
  }
}

function formatTokens(tokens: number): string {
  return tokens < 1000 ? String(tokens) : `${(tokens / 1000).toFixed(1)}k`;
}
