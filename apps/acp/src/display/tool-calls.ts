import type { ToolCall, ToolCallContent, ToolCallLocation, ToolKind } from "@agentclientprotocol/sdk";
import { callSubject, fenced } from "@gaia/bash-agent";
import {
  type AgentEvent,
  clipMiddle,
  fullyVisible,
  MAX_OUTPUT_BYTES,
  oneLine,
  plainText,
  statusOf,
  type ToolRegistry,
  type ToolResult,
} from "@gaia/core";
import type { Editor } from "../editor.ts";
import type { Diffs } from "./diffs.ts";
import { escapeMarkdown, textContent } from "./markdown.ts";

/** An update replaces all of a call's output, so a running command sends only its last lines, at intervals. */
const LIVE_OUTPUT = { length: 4000, intervalMs: 200 };
const MAX_TITLE_LENGTH = 200;
const VERBS: Partial<Record<string, string>> = {
  file_read: "Read",
  file_write: "Write",
  file_edit: "Edit",
  file_search: "Search for",
  script_lint: "Lint",
  script_test: "Test",
};

type Event<Type> = Extract<AgentEvent, { type: Type }>;

interface RunningCall {
  title: string;
  output: string;
  timer?: NodeJS.Timeout | undefined;
}

/** Shows the calls of a session as they start, run and end. */
export class ToolCalls {
  readonly #editor: Editor;
  readonly #tools: ToolRegistry;
  readonly #diffs: Diffs;
  readonly #running = new Map<string, RunningCall>();

  constructor(editor: Editor, tools: ToolRegistry, diffs: Diffs) {
    this.#editor = editor;
    this.#tools = tools;
    this.#diffs = diffs;
  }

  describe(toolCallId: string, name: string, args: Record<string, unknown>): ToolCall {
    const tool = this.#tools.find(name);
    const { state, workspace } = this.#tools;
    const kind: ToolKind = tool?.kind ?? (name === "git_commit" ? "execute" : "other");
    const words = `${name === "bash_execute" ? "" : (VERBS[name] ?? name)} ${callSubject(args)}`.trim() || name;
    const title = oneLine(fullyVisible(workspace.target ? `[${workspace.target}] ${words}` : words), MAX_TITLE_LENGTH);
    const { path, start_line: line } = args;
    // A path on another machine would lead the editor to the wrong file.
    const isFile = tool && typeof path === "string" && !workspace.target;
    const hasLine = typeof line === "number" && Number.isInteger(line) && line > 0 && line < 2 ** 32;
    const locations = isFile ? [{ path: this.#diffs.editorPath(state.resolve(path)), ...(hasLine && { line }) }] : [];
    return { toolCallId, name, title, kind, locations, rawInput: args };
  }

  start({ id, name, args }: Event<"tool_start">): void {
    const call = this.describe(id, name, args);
    this.#running.set(id, { title: call.title, output: "" });
    this.#editor.update({ sessionUpdate: "tool_call", ...call, status: "pending" });
  }

  run({ id }: Event<"tool_run">): void {
    this.#editor.update({ sessionUpdate: "tool_call_update", toolCallId: id, status: "in_progress" });
  }

  output({ id, text }: Event<"tool_output">): void {
    const call = this.#running.get(id);
    if (!call) return;
    call.output = (call.output + text).slice(-LIVE_OUTPUT.length);
    call.timer ??= setTimeout(() => {
      call.timer = undefined;
      this.#editor.update({ sessionUpdate: "tool_call_update", toolCallId: id, content: outputContent(call.output) });
    }, LIVE_OUTPUT.intervalMs);
  }

  end({ id, result }: Event<"tool_end">): void {
    const call = this.#running.get(id);
    clearTimeout(call?.timer);
    this.#running.delete(id);
    const locations = this.#locations(result);
    this.#editor.update({
      sessionUpdate: "tool_call_update",
      toolCallId: id,
      // The title is restored, since an approval may have added warnings to it.
      title: call?.title,
      status: statusOf(result) === "succeeded" ? "completed" : "failed",
      content: this.#content(result),
      rawOutput: result.data,
      ...(locations.length > 0 && { locations }),
    });
  }

  #content(result: ToolResult): ToolCallContent[] {
    const { status, forbidden, summary, text } = result;
    // A denial's text is written for the model, so the user gets a shorter one.
    if (status === "denied") return [textContent(escapeMarkdown(forbidden ? `Not run: ${summary}.` : "Not approved."))];
    return [...this.#diffs.applied(result), ...outputContent(text)];
  }

  #locations({ changes = [] }: ToolResult): ToolCallLocation[] {
    if (this.#tools.workspace.target) return [];
    return changes.map(({ path, hunks: [first] }) => ({
      path: this.#diffs.editorPath(path),
      ...(first && { line: Math.max(1, first.newStart + first.lines.findIndex((line) => !line.startsWith(" "))) }),
    }));
  }
}

export function outputContent(text: string): ToolCallContent[] {
  return text.trim() === "" ? [] : [textContent(fenced(clipMiddle(plainText(text), 2 * MAX_OUTPUT_BYTES)))];
}
