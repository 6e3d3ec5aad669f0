import { fenced, type TextKind } from "@gaia/bash-agent";
import { visible } from "@gaia/core";
import type { Editor } from "../editor.ts";
import { blockQuote, closingFence } from "./markdown.ts";

const LABELS = { info: undefined, warning: "Warning", error: "Error" } as const;

/** Shows a session's text: the model's replies and thinking, and our notices between them. */
export class Transcript {
  readonly #editor: Editor;
  #messageId = crypto.randomUUID();
  /** The model's text in the current message. */
  #streamed = "";
  /** Whether the last thing shown is text. Some editors join it to the next message, so that needs a blank line. */
  #afterText = false;
  #draft: string | undefined;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  text(text: string): void {
    const gap = this.#streamed === "" && this.#afterText ? "\n\n" : "";
    this.#streamed += text;
    this.#afterText = true;
    this.#send("agent_message_chunk", gap + text);
  }

  thought(text: string): void {
    this.#send("agent_thought_chunk", text);
  }

  /** A draft has yet to be checked, so it is shown as a thought, and never as the answer. */
  draft(what: string, text: string): void {
    this.thought(this.#draft === what ? text : `\n\nDrafting ${what}:\n\n${text}`);
    this.#draft = what;
  }

  /** The protocol cannot take text back, so this tells the user to disregard it, and starts a new message. */
  retry(reason: string): void {
    if (this.#streamed.trim() !== "") this.#block(blockQuote(reason, "Disregard the text above"));
    else this.notice(reason, "info");
    this.endMessage();
  }

  show(text: string, kind: TextKind = "plain"): void {
    if (kind === "plain" || kind === "diff") this.#block(fenced(visible(text), kind === "diff" ? "diff" : ""));
    else this.#block(blockQuote(text, LABELS[kind]));
  }

  /** Sends a notice in the protocol's own form if the editor supports that, and otherwise as text. */
  notice(text: string, level: "info" | "warning"): void {
    if (text.trim() === "") return;
    if (this.#editor.capabilities.session?.notices)
      this.#editor.update({ sessionUpdate: "notice", severity: level, title: visible(text) });
    else this.show(text, level);
  }

  endMessage(): void {
    const fence = closingFence(this.#streamed);
    if (fence) this.#send("agent_message_chunk", fence);
    [this.#messageId, this.#streamed, this.#draft] = [crypto.randomUUID(), "", undefined];
  }

  /** Something other than text comes next, such as a call or the user's message. */
  interrupt(): void {
    this.endMessage();
    this.#afterText = false;
  }

  #block(markdown: string): void {
    this.endMessage();
    this.text(markdown);
    this.endMessage();
  }

  #send(sessionUpdate: "agent_message_chunk" | "agent_thought_chunk", text: string): void {
    const messageId = sessionUpdate === "agent_thought_chunk" ? `${this.#messageId}-thought` : this.#messageId;
    if (text !== "") this.#editor.update({ sessionUpdate, messageId, content: { type: "text", text } });
  }
}
