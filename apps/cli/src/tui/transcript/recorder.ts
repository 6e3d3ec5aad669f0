import { describeRetry } from "@gaia/bash-agent";
import type { AgentEvent, MessageEntry } from "@gaia/core";
import { describeProblem } from "../../text/describe.ts";
import { notice, Reasoning, userMessage } from "./entries.ts";
import { Markdown } from "./markdown.ts";
import { ToolCallEntry } from "./tool-call.ts";
import type { Entry, Transcript } from "./transcript.ts";

/** Turns the events of turns into entries of a transcript. */
export class Recorder {
  readonly #transcript: Transcript;
  readonly #calls = new Map<string, ToolCallEntry>();
  /** What the model is writing now. */
  #writing: Markdown | Reasoning | undefined;
  /** The entries of the current step, which a retry removes. */
  #streamed: Entry[] = [];
  /** Whitespace that is held back. It must not start an entry, but it may be the indent of the next one. */
  #leadingSpace = "";
  #modelTurn = false;

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  see(event: AgentEvent, now: number): void {
    switch (event.type) {
      case "step":
        this.#endReply(now);
        this.#modelTurn = true;
        break;
      case "user_message":
        this.#endReply(now);
        this.#transcript.add(userMessage(event.text));
        break;
      case "reasoning":
        this.#write(Reasoning, event.text, now);
        break;
      case "text":
        // A workflow such as /review reports on its calls in this text, so they are folded like the model's calls.
        for (const call of this.#calls.values()) call.byUser = false;
        this.#write(Markdown, event.text, now);
        break;
      case "draft":
      case "call_delta":
        if (this.#writing instanceof Reasoning) this.#endWriting(now);
        break;
      case "retry":
        for (const entry of this.#streamed) this.#transcript.remove(entry);
        this.#endReply(now);
        if (!event.sameReply) this.#transcript.add(notice(describeRetry(event), "warning"));
        break;
      case "notice":
        this.#transcript.add(notice(event.message, event.level));
        break;
      case "tool_start":
        this.#endReply(now);
        this.#calls.set(event.id, this.#transcript.add(new ToolCallEntry(event.name, event.args, !this.#modelTurn)));
        break;
      case "tool_run":
        this.#calls.get(event.id)?.run(now);
        break;
      case "tool_output":
        this.#calls.get(event.id)?.output(event.text);
        break;
      case "tool_end":
        this.#calls.get(event.id)?.end(event.result, event.durationMs);
        break;
      case "turn_end": {
        this.#endReply(now);
        this.#modelTurn = false;
        this.#calls.clear();
        const problem = describeProblem(event);
        if (problem) this.#transcript.add(notice(problem, "error"));
        else if (event.outcome === "cancelled") this.#transcript.add(notice("Cancelled.", "info"));
        break;
      }
    }
  }

  /** Shows a saved conversation. */
  replay(entries: readonly MessageEntry[]): void {
    for (const { message, aside, outcome = { ok: true, summary: "" } } of entries) {
      if (aside) continue;
      if (message.role === "user") this.#transcript.add(userMessage(message.content));
      else if (message.role === "tool") this.#calls.get(message.callId)?.end({ ...outcome, text: message.content });
      else if (message.role === "assistant") {
        this.#write(Reasoning, message.reasoning ?? "", 0);
        this.#write(Markdown, message.content, 0);
        this.#endReply(0);
        for (const { id, name, arguments: args } of message.toolCalls ?? [])
          this.#calls.set(id, this.#transcript.add(new ToolCallEntry(name, JSON.parse(args), false)));
      }
    }
    this.#calls.clear();
  }

  #write(Kind: new (now: number) => Markdown | Reasoning, text: string, now: number): void {
    if (!(this.#writing instanceof Kind)) {
      if (text.trim() === "") {
        this.#leadingSpace = (this.#leadingSpace + text).slice(-100);
        return;
      }
      this.#endWriting(now);
      this.#writing = this.#transcript.add(new Kind(now));
      this.#streamed.push(this.#writing);
    }
    this.#writing.append(this.#leadingSpace + text);
    this.#leadingSpace = "";
  }

  #endWriting(now: number): void {
    this.#writing?.end(now);
    this.#writing = undefined;
  }

  #endReply(now: number): void {
    this.#endWriting(now);
    this.#streamed = [];
    this.#leadingSpace = "";
  }
}
