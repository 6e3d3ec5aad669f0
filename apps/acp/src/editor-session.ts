import type { ContentBlock, StopReason } from "@agentclientprotocol/sdk";
import {
  BashAgent,
  type BashAgentOptions,
  describeDownload,
  modelCommands,
  noteResumed,
  SlashCommands,
} from "@gaia/bash-agent";
import type { AgentEvent, ApprovalRequest, Decision } from "@gaia/core";
import { approvalView, askApproval } from "./approvals.ts";
import { Buffers } from "./buffers/buffers.ts";
import { seesOnlyDisk, unsavedChangesMiddleware, unsavedChangesWarning } from "./buffers/unsaved.ts";
import { Diffs } from "./display/diffs.ts";
import { EditorFrontend } from "./display/frontend.ts";
import { replayUpdates } from "./display/replay.ts";
import { ToolCalls } from "./display/tool-calls.ts";
import { Transcript } from "./display/transcript.ts";
import type { Editor } from "./editor.ts";
import { protocolError } from "./errors.ts";
import { Modes } from "./modes.ts";
import { promptText } from "./prompt-text.ts";

const READ_ONLY_NOTES = {
  on: "[I have made this session read-only. Change nothing; put scripts and commands in your answer.]",
  off: "[This session is no longer read-only.]",
};

export interface SessionOptions extends BashAgentOptions {
  root: string;
  /** The session's folder, as the editor names it. */
  cwd: string;
  /** Warnings from opening the session. They are shown with the first reply. */
  warnings: readonly string[];
}

/** One conversation in the editor: an agent of its own, which takes one prompt at a time. */
export class EditorSession {
  readonly id: string;
  readonly modes: Modes;
  readonly #editor: Editor;
  readonly #options: SessionOptions;
  readonly #transcript: Transcript;
  readonly #buffers: Buffers;
  readonly #diffs: Diffs;
  readonly #commands = new SlashCommands(modelCommands());
  /** Warnings wait here between prompts, when the editor expects no text. */
  readonly #warnings: string[];
  #agent!: BashAgent;
  #calls!: ToolCalls;
  #currentPrompt: { stop: AbortController; ended: Promise<unknown> } | undefined;
  #frontend: EditorFrontend | undefined;

  /** The options' `session` and `workspace` are closed along with this session. */
  static async open(editor: Editor, options: SessionOptions): Promise<EditorSession> {
    const session = new EditorSession(editor, options);
    await session.#openAgent();
    return session;
  }

  private constructor(editor: Editor, options: SessionOptions) {
    this.id = editor.sessionId;
    this.modes = new Modes(options);
    this.#editor = editor;
    this.#options = options;
    this.#warnings = [...options.warnings];
    this.#transcript = new Transcript(editor);
    this.#buffers = new Buffers(editor, options, this.#warn);
    this.#diffs = new Diffs((path) => this.#buffers.editorPath(path));
  }

  get isEmpty(): boolean {
    return this.#agent.conversation.entries.length === 0;
  }

  announceCommands(): void {
    const availableCommands = this.#commands.offered(this.#agent.skills).map(({ name, help, argument }) => ({
      name,
      // The usual help says that `/run` gets the terminal, which is not so in an editor.
      description: name === "run" ? "Run a command in the agent's shell" : help,
      ...(argument && { input: { hint: argument } }),
    }));
    this.#editor.update({ sessionUpdate: "available_commands_update", availableCommands });
  }

  replay(): void {
    for (const update of replayUpdates(this.#agent.conversation.entries, this.#calls)) this.#editor.update(update);
  }

  /** Takes effect at once, on a call that waits for approval too. */
  setMode(id: string): void {
    const { guard, conversation, mcp } = this.#agent;
    this.modes.set(id);
    const { readOnly } = this.modes;
    if (readOnly !== guard.readOnly) conversation.note(READ_ONLY_NOTES[readOnly ? "on" : "off"]);
    guard.readOnly = readOnly;
    if (mcp) mcp.readOnly = readOnly;
    this.#editor.update({ sessionUpdate: "current_mode_update", currentModeId: id });
  }

  async prompt(blocks: readonly ContentBlock[], request: AbortSignal): Promise<StopReason> {
    const earlier = this.#currentPrompt;
    if (earlier && !earlier.stop.signal.aborted)
      throw protocolError("badRequest", "This session is still working on a message. Wait for it, or cancel it.");
    const stop = new AbortController();
    // An editor may send the next prompt straight after a cancel.
    const answer = Promise.resolve(earlier?.ended).then(() =>
      this.#answer(blocks, AbortSignal.any([stop.signal, request])),
    );
    this.#currentPrompt = { stop, ended: answer.catch(() => {}) };
    try {
      return await answer;
    } finally {
      if (this.#currentPrompt?.stop === stop) this.#currentPrompt = undefined;
    }
  }

  cancel(): void {
    this.#currentPrompt?.stop.abort();
  }

  async close(): Promise<void> {
    this.cancel();
    await this.#currentPrompt?.ended;
    await this.#agent.close().finally(() => this.#options.workspace?.close());
  }

  async #openAgent(): Promise<void> {
    const { yes, ...options } = this.#options;
    this.#agent = await BashAgent.open({
      // `yes` is left out because no mode could turn it off again. It only picks the first mode.
      ...options,
      ask: (request, signal) => this.#approve(request, signal),
      confirmDownload: async (download) =>
        yes || ((await this.#frontend?.confirm(describeDownload(download))) ?? false),
      onWarning: this.#warn,
      wrapWorkspace: (workspace) => this.#buffers.over(workspace),
      middleware: [unsavedChangesMiddleware(this.#buffers, this.#warn), this.#diffs.middleware],
    });
    this.#calls = new ToolCalls(this.#editor, this.#agent.tools, this.#diffs);
    const { conversation } = this.#agent;
    noteResumed(conversation);
    // The mode is not saved, so a resumed history may still say that the session is read-only.
    const lastIndexOfNote = (note: string): number =>
      conversation.entries.findLastIndex(({ message, aside }) => aside && message.content.includes(note));
    if (!this.modes.readOnly && lastIndexOfNote(READ_ONLY_NOTES.on) > lastIndexOfNote(READ_ONLY_NOTES.off))
      conversation.note(READ_ONLY_NOTES.off);
  }

  async #answer(blocks: readonly ContentBlock[], signal: AbortSignal): Promise<StopReason> {
    if (signal.aborted) return "cancelled";
    const [agent, buffers, transcript] = [this.#agent, this.#buffers, this.#transcript];
    const onEvent = (event: AgentEvent): void => {
      if (event.type === "tool_start") buffers.diskOnly = seesOnlyDisk(event.name, event.kind);
      if (event.type === "tool_end") buffers.diskOnly = false;
    };
    const frontend = new EditorFrontend({ editor: this.#editor, transcript, calls: this.#calls, signal, onEvent });
    [this.#frontend, buffers.signal] = [frontend, signal];
    try {
      for (const warning of this.#warnings.splice(0)) this.#warn(warning);
      const forCommand = blocks[0]?.type === "text" && this.#commands.isCalledBy(blocks[0].text);
      const text = await promptText(blocks, { state: agent.tools.state, forCommand, warn: this.#warn });
      const handle = (): Promise<unknown> => this.#commands.handle(text, { agent, frontend, signal });
      await (/^\s*\/(undo|redo)\b/.test(text) ? buffers.trackDiskChanges(handle) : handle());
      return frontend.stopReason();
    } finally {
      transcript.interrupt();
      [this.#frontend, buffers.signal] = [undefined, undefined];
    }
  }

  async #approve(request: ApprovalRequest, signal: AbortSignal): Promise<Decision> {
    const [editor, modes] = [this.#editor, this.modes];
    const decided = modes.decide(request);
    if (decided) return decided;
    const { tool, kind, input, intent, callId } = request;
    const { state, workspace } = this.#agent.tools;
    const unsaved = seesOnlyDisk(tool, kind) ? await unsavedChangesWarning(input, state, this.#buffers) : undefined;
    const warnings = [...(intent.warnings ?? []), ...(unsaved ? [unsaved] : [])];
    const call = {
      ...this.#calls.describe(callId ?? crypto.randomUUID(), tool, input),
      ...approvalView({ ...request, intent: { ...intent, warnings } }, await this.#diffs.planned(intent, workspace)),
    };
    if (callId) return askApproval(request, call, { editor, modes, signal });

    // A call that the model did not make, such as reading an attached file, is not shown in the editor yet.
    this.#transcript.interrupt();
    editor.update({ sessionUpdate: "tool_call", ...call, status: "pending" });
    let decision: Decision | undefined;
    try {
      decision = await askApproval(request, call, { editor, modes, signal });
      return decision;
    } finally {
      const status = decision?.allow ? "completed" : "failed";
      editor.update({ sessionUpdate: "tool_call_update", toolCallId: call.toolCallId, status });
    }
  }

  readonly #warn = (message: string): void => {
    if (this.#frontend) this.#transcript.notice(message, "warning");
    else this.#warnings.push(message);
  };
}
