import {
  type AgentEvent,
  Conversation,
  type ConversationOptions,
  describeError,
  ModelError,
  type ToolRegistry,
  type ToolResult,
  type TurnEnd,
  TurnError,
} from "@gaia/core";

/** A failure of a job that is the user's to mend; its message is all that they see. */
export class JobError extends Error {}

export interface JobOptions extends Pick<ConversationOptions, "model" | "sampling" | "confirmDownload"> {
  tools: ToolRegistry;
  signal: AbortSignal;
  emit: (event: AgentEvent) => void;
}

/** A fixed sequence of tool calls and questions to the model, which a front end can follow like a turn. */
export class Job {
  readonly tools: ToolRegistry;
  readonly signal: AbortSignal;
  /** Set by work whose answer is incomplete because of the token limit. */
  truncated = false;
  readonly #options: JobOptions;
  readonly #totals: Pick<TurnEnd, "steps" | "toolsUsed" | "usage"> = {
    steps: 0,
    toolsUsed: [],
    usage: { promptTokens: 0, cachedTokens: 0, completionTokens: 0 },
  };

  constructor(options: JobOptions) {
    this.#options = options;
    this.tools = options.tools;
    this.signal = options.signal;
  }

  /** Does the work, and ends with a `turn_end` whose answer is what the work returned. */
  async run(work: (job: Job) => Promise<string>): Promise<void> {
    const end = await work(this).then(
      (answer): Partial<TurnEnd> => ({ outcome: "answered", answer, ...(this.truncated && { truncated: true }) }),
      (error: unknown): Partial<TurnEnd> => {
        if (this.signal.aborted) return { outcome: "cancelled" };
        const code = error instanceof TurnError || error instanceof ModelError ? error.code : "tool_failed";
        return { error: { code, message: describeError(error) } };
      },
    );
    this.#options.emit({ type: "turn_end", outcome: "failed", answer: "", ...end, ...this.#totals });
  }

  /** Calls a tool in plain sight. Without `approved`, a `confirm` tool asks as it would for the model. */
  async call(
    name: string,
    args: Record<string, unknown>,
    { approved = false }: { approved?: boolean } = {},
  ): Promise<ToolResult> {
    const { emit, signal } = this.#options;
    const id = `job${this.#totals.toolsUsed.push(name)}`;
    let started = Date.now();
    emit({ type: "tool_start", id, name, args });
    const result = await this.tools.call(name, args, {
      signal,
      approved,
      onRun: () => {
        started = Date.now();
        emit({ type: "tool_run", id });
      },
      onOutput: (stream, text) => emit({ type: "tool_output", id, stream, text }),
    });
    emit({ type: "tool_end", id, name, result, durationMs: Date.now() - started });
    signal.throwIfAborted();
    return result;
  }

  /** The model's real window, in tokens. Loads the model. */
  async window(): Promise<number> {
    const { model, signal, emit, confirmDownload } = this.#options;
    return (await model.prepare({ signal, confirmDownload, onEvent: emit })).contextSize;
  }

  /** Asks the model one thing, with no tools and no history. A `quiet` reply is not shown as an answer. */
  async ask(
    prompt: string,
    { quiet = false }: { quiet?: boolean } = {},
  ): Promise<{ text: string; truncated: boolean }> {
    const { model, sampling, confirmDownload, signal, emit } = this.#options;
    const aside = new Conversation({ model, sampling, confirmDownload, workspace: this.tools.workspace });
    for await (const event of aside.send(prompt, { signal })) {
      if (event.type === "turn_end") {
        this.#totals.steps += event.steps;
        for (const key of ["promptTokens", "cachedTokens", "completionTokens"] as const)
          this.#totals.usage[key] += event.usage[key];
        if (event.error) throw new TurnError(event.error.code, event.error.message);
        if (event.outcome === "answered") return { text: event.answer, truncated: event.truncated === true };
      } else if (quiet && event.type === "text") emit({ type: "call_delta", name: "file_write", text: event.text });
      else if (event.type !== "model") emit(event);
    }
    throw signal.reason;
  }

  /** Adds Markdown of our own to the answer. */
  say(text: string): void {
    this.#options.emit({ type: "text", text });
  }

  warn(message: string): void {
    this.#options.emit({ type: "notice", level: "warning", message });
  }
}
