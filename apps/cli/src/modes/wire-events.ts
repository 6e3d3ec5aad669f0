import type { AgentEvent, ToolResult, TurnEnd } from "@gaia/core";
import { describeProblem, describeProgress } from "../text/describe.ts";

interface WireOptions {
  maxSteps: number;
  /** Whether to send the answer's tokens too. */
  chunks: boolean;
  session: string | undefined;
}

/** Turns one turn's events into those of the C++ agent's `--json-events`. */
export class WireEvents {
  readonly #write: (event: object) => void;
  readonly #options: WireOptions;
  #thinking = "";

  constructor(write: (event: object) => void, options: WireOptions) {
    this.#write = write;
    this.#options = options;
  }

  see(event: AgentEvent): void {
    const write = this.#write;
    if (event.type === "reasoning") this.#thinking += event.text;
    else if (this.#thinking !== "" && event.type !== "progress") {
      write({ type: "thinking", content: this.#thinking });
      this.#thinking = "";
    }
    switch (event.type) {
      case "step":
        write({ type: "step", step: event.step, total: event.maxSteps, status: "started" });
        this.#status("working", "Thinking");
        break;
      case "progress":
        // The C++ agent's clients expect one `status` between a step and its call.
        if (event.phase !== "prompt") this.#status("working", describeProgress(event));
        break;
      case "notice":
        this.#status(event.level, event.message);
        break;
      case "retry":
        this.#status("warning", event.reason);
        break;
      case "text":
        if (this.#options.chunks) write({ type: "chunk", content: event.text });
        break;
      case "tool_start":
        write({ type: "tool_start", tool: event.name });
        write({ type: "tool_args", tool: event.name, args: event.args });
        this.#status("working", `Running ${event.name}`);
        break;
      case "tool_end":
        write({ type: "tool_end", success: event.result.ok });
        write(toolResult(event.name, event.result));
        break;
      case "turn_end":
        this.#end(event);
        break;
    }
  }

  #status(status: string, message: string): void {
    this.#write({ type: "status", status, message });
  }

  #end(end: TurnEnd): void {
    const { steps, usage } = end;
    const problem = describeProblem(end);
    if (end.outcome === "answered") {
      if (problem) this.#status("warning", problem);
      const total = usage.promptTokens + usage.completionTokens;
      const counts = {
        prompt_tokens: usage.promptTokens,
        completion_tokens: usage.completionTokens,
        total_tokens: total,
        cached_tokens: usage.cachedTokens,
      };
      this.#write({
        type: "answer",
        content: end.answer,
        steps,
        tools_used: end.toolsUsed.length,
        ...(total > 0 && { usage: counts }),
      });
    } else this.#write({ type: "agent_error", content: problem ?? "Cancelled.", code: end.error?.code ?? "cancelled" });
    this.#write({
      type: "status",
      status: "complete",
      steps,
      total: this.#options.maxSteps,
      session: this.#options.session,
    });
  }
}

function toolResult(title: string, { ok, data, summary }: ToolResult): object {
  const output = typeof data.stdout === "string" && { command_output: { stdout: data.stdout, stderr: data.stderr } };
  return { type: "tool_result", title, success: ok, summary, result_data: data, ...output };
}
