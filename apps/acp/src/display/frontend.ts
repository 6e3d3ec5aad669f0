import type { PermissionOption, StopReason } from "@agentclientprotocol/sdk";
import { describeProgress, describeRetry, type Frontend, type TextKind } from "@gaia/bash-agent";
import { type AgentEvent, oneLine, type ProgressEvent, type TurnEnd, type TurnErrorCode } from "@gaia/core";
import type { Editor } from "../editor.ts";
import { protocolError } from "../errors.ts";
import type { ToolCalls } from "./tool-calls.ts";
import type { Transcript } from "./transcript.ts";

const MAX_LABEL_LENGTH = 300;
const MORE_TOKENS = 'The setting "maxTokens" raises the limit.';

/** The failures that have a stop reason in the protocol. Any other becomes a JSON-RPC error. */
const STOP_REASONS: Partial<Record<TurnErrorCode, StopReason>> = {
  step_limit: "max_turn_requests",
  cut_off: "max_tokens",
  denied: "end_turn",
  check_failed: "end_turn",
  tool_failed: "end_turn",
  unfinished: "end_turn",
};
const ADVICE: Partial<Record<TurnErrorCode, string>> = {
  step_limit: 'Say "continue", or raise the setting "maxSteps".',
  cut_off: MORE_TOKENS,
  download_declined: "Send the message again to be asked again, or pick another model with /model.",
};

interface FrontendOptions {
  editor: Editor;
  transcript: Transcript;
  calls: ToolCalls;
  signal: AbortSignal;
  /** Called with each event before it is shown. */
  onEvent(event: AgentEvent): void;
}

/** Shows one prompt's work in the editor, and works out why it stopped. */
export class EditorFrontend implements Frontend {
  readonly #options: FrontendOptions;
  #end: TurnEnd | undefined;
  /** The row that shows a download or a job on many scripts. */
  #progress: { toolCallId: string; title: string } | undefined;

  constructor(options: FrontendOptions) {
    this.#options = options;
  }

  show(text: string, kind?: TextKind): void {
    this.#options.transcript.show(text, kind);
  }

  async follow(events: AsyncIterable<AgentEvent>): Promise<TurnEnd> {
    // A prompt can run several turns but return only one error, so an earlier turn's failure is shown as text.
    const earlier = this.#end?.error;
    if (earlier && !STOP_REASONS[earlier.code]) this.show(withAdvice(earlier), "error");
    let end: TurnEnd | undefined;
    for await (const event of events) {
      this.#options.onEvent(event);
      this.#showEvent(event);
      if (event.type === "turn_end") end = event;
    }
    if (!end) throw new Error("The turn stopped without an end.");
    this.#end = end;
    return end;
  }

  async choose(title: string, choices: readonly string[]): Promise<number | undefined> {
    const picked = await this.#ask(title, choices, "Cancel");
    return picked < 0 ? undefined : picked;
  }

  async confirm(question: string): Promise<boolean> {
    return (await this.#ask(question, ["Yes"], "No")) === 0;
  }

  /** Throws the error of a turn that failed, as when there is no model. */
  stopReason(): StopReason {
    if (this.#options.signal.aborted) return "cancelled";
    const { error, truncated } = this.#end ?? {};
    if (!error) return truncated ? "max_tokens" : "end_turn";
    const reason = STOP_REASONS[error.code];
    if (!reason) throw protocolError("failed", withAdvice(error), { code: error.code });
    return reason;
  }

  #showEvent(event: AgentEvent): void {
    const { editor, transcript, calls } = this.#options;
    if (event.type === "model" || event.type === "step") this.#endProgress(true);
    switch (event.type) {
      case "text":
        transcript.text(event.text);
        break;
      case "reasoning":
        transcript.thought(event.text);
        break;
      case "draft":
        transcript.draft(event.what, event.text);
        break;
      case "retry":
        transcript.retry(describeRetry(event));
        break;
      case "step":
        transcript.endMessage();
        break;
      case "notice":
        transcript.notice(event.message, event.level);
        break;
      case "progress":
        if (event.phase === "download" || event.phase === "scripts") this.#showProgress(event);
        break;
      case "usage": {
        const used = event.usage.promptTokens + event.usage.completionTokens;
        editor.update({ sessionUpdate: "usage_update", used, size: event.contextSize });
        break;
      }
      case "tool_start":
        transcript.interrupt();
        calls.start(event);
        break;
      case "tool_run":
        calls.run(event);
        break;
      case "tool_output":
        calls.output(event);
        break;
      case "tool_end":
        calls.end(event);
        break;
      case "turn_end":
        this.#finish(event);
    }
  }

  #finish({ outcome, error, truncated }: TurnEnd): void {
    this.#endProgress(outcome === "answered");
    this.#options.transcript.endMessage();
    if (truncated) this.show(`The answer was cut off by the token limit. ${MORE_TOKENS}`, "warning");
    if (error && STOP_REASONS[error.code]) this.show(withAdvice(error), "error");
  }

  #showProgress(event: ProgressEvent): void {
    const title = oneLine(event.phase === "download" ? describeProgress(event) : event.message, MAX_LABEL_LENGTH);
    if (title === this.#progress?.title) return;
    const toolCallId = this.#progress?.toolCallId ?? crypto.randomUUID();
    const { editor } = this.#options;
    if (this.#progress) editor.update({ sessionUpdate: "tool_call_update", toolCallId, title });
    else editor.update({ sessionUpdate: "tool_call", toolCallId, title, kind: "other", status: "in_progress" });
    this.#progress = { toolCallId, title };
  }

  #endProgress(ok: boolean): void {
    if (!this.#progress) return;
    const { toolCallId } = this.#progress;
    this.#options.editor.update({ sessionUpdate: "tool_call_update", toolCallId, status: ok ? "completed" : "failed" });
    this.#progress = undefined;
  }

  /** A request for permission is the one question that every editor can show. Returns -1 if nothing is picked. */
  async #ask(question: string, choices: readonly string[], refusal: string): Promise<number> {
    const { editor, transcript, signal } = this.#options;
    const options: PermissionOption[] = choices.map((choice, index) => ({
      optionId: String(index),
      name: oneLine(choice, MAX_LABEL_LENGTH),
      kind: "allow_once",
    }));
    const call = { toolCallId: crypto.randomUUID(), title: oneLine(question, 2000), kind: "other" } as const;
    transcript.interrupt();
    editor.update({ sessionUpdate: "tool_call", ...call, status: "pending" });
    const picked = await editor
      .ask(call, [...options, { optionId: "reject", name: refusal, kind: "reject_once" }], signal)
      .catch(() => undefined);
    const index = options.findIndex(({ optionId }) => optionId === picked);
    const status = index < 0 ? "failed" : "completed";
    editor.update({ sessionUpdate: "tool_call_update", toolCallId: call.toolCallId, status });
    return index;
  }
}

function withAdvice({ code, message }: NonNullable<TurnEnd["error"]>): string {
  return [message, ADVICE[code]].filter(Boolean).join(" ");
}
