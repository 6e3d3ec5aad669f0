import { describeProgress } from "@gaia/bash-agent";
import type { AgentEvent, ToolResult } from "@gaia/core";

export type WriteEvent = (event: Record<string, unknown>) => void;

/** Turns the steps and calls of a turn into the events of the C++ agent's `--json-events`. */
export class JsonEventWriter {
  readonly #write: WriteEvent;
  #thinking = "";

  constructor(write: WriteEvent) {
    this.#write = write;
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
      case "tool_start":
        write({ type: "tool_start", tool: event.name, call_id: event.id });
        write({ type: "tool_args", tool: event.name, args: event.args, call_id: event.id });
        this.#status("working", `Running ${event.name}`);
        break;
      case "tool_end":
        write({ type: "tool_end", success: event.result.ok, call_id: event.id });
        write({ ...toolResult(event.name, event.result), call_id: event.id });
        break;
    }
  }

  #status(status: string, message: string): void {
    this.#write({ type: "status", status, message });
  }
}

function toolResult(title: string, { ok, data, summary }: ToolResult): object {
  const output = typeof data.stdout === "string" && { command_output: { stdout: data.stdout, stderr: data.stderr } };
  return { type: "tool_result", title, success: ok, summary, result_data: data, ...output };
}
