import { describeProgress, describeRetry } from "@gaia/bash-agent";
import type { AgentEvent } from "@gaia/core";
import { visible } from "@gaia/core";
import { describeDenial, describeProblem } from "../text/describe.ts";
import type { Screen } from "./screen.ts";

/** Shows a turn's progress, notices and failures on stderr. Every mode but the full screen and JSON uses it. */
export class Activity {
  readonly #screen: Screen;
  #phase: string | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  warn(message: string): void {
    this.#screen.line(this.#screen.style.yellow(`Warning: ${visible(message)}`));
  }

  fail(message: string): void {
    this.#screen.line(this.#screen.style.red(`Error: ${visible(message)}`));
  }

  inform(message: string): void {
    this.#screen.line(this.#screen.style.dim(visible(message)));
  }

  /** Clears the status line and ends the line in progress. */
  stop(): void {
    this.#screen.status(undefined);
    this.#screen.endLine();
  }

  see(event: AgentEvent): void {
    const screen = this.#screen;
    switch (event.type) {
      case "progress":
        if (event.phase === "download" && this.#phase !== "download") this.inform(event.message);
        this.#phase = event.phase;
        screen.status(describeProgress(event));
        break;
      case "step":
        screen.status(undefined);
        screen.status("Waiting for the model");
        break;
      case "reasoning":
        screen.status("Thinking");
        break;
      case "text":
        screen.status("Answering");
        break;
      case "call_delta":
        screen.status(`Writing a call to ${event.name}`);
        break;
      case "draft":
        screen.status(`Writing ${event.what}`);
        break;
      case "tool_run":
        screen.status("Running");
        break;
      case "tool_start":
      case "tool_end":
        screen.status(undefined);
        break;
      case "notice":
        if (event.level === "warning") this.warn(event.message);
        else this.inform(event.message);
        break;
      case "retry":
        this.warn(describeRetry(event));
        break;
      case "turn_end": {
        this.stop();
        const problem = describeProblem(event);
        if (problem) this.fail(problem);
        else if (event.outcome === "cancelled") this.inform("Cancelled.");
        for (const denial of event.denied ?? []) this.fail(describeDenial(denial));
        break;
      }
    }
  }
}
