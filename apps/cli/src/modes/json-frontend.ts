import type { TextKind } from "@gaia/bash-agent";
import type { AgentEvent, TurnEnd } from "@gaia/core";
import { visible } from "@gaia/core";
import type { Frontend } from "../commands/frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { SettledText } from "../settled-text.ts";
import { STREAM_RETRACTED, StreamedText } from "../streamed-text.ts";
import { describeDenial, describeProblem } from "../text/describe.ts";
import { followTurn } from "../turns.ts";
import { JsonEventWriter, type WriteEvent } from "./json-event-writer.ts";
import type { JsonReport } from "./json-report.ts";

/** The result so far of one query or command. */
interface RequestResult {
  text: string[];
  end?: TurnEnd;
  error?: { content: string; code: string };
}

/** The front end of `--json-events`. Every query or command ends in one `answer` or `agent_error`, and `complete`. */
export class JsonFrontend implements Frontend {
  exited = false;
  /** Whether to send the answer's tokens too. */
  streaming = false;
  /** The model that was last loaded. */
  model: string | undefined;
  readonly write: WriteEvent;
  readonly events: JsonEventWriter;
  #result: RequestResult = { text: [] };

  constructor(write: WriteEvent = (event) => void process.stdout.write(`${JSON.stringify(event)}\n`)) {
    this.write = write;
    this.events = new JsonEventWriter(write);
  }

  get result(): Readonly<RequestResult> {
    return this.#result;
  }

  show(text: string, kind: TextKind = "plain"): void {
    if (kind === "error") this.fail(text, "command_failed");
    else if (kind === "info" || kind === "warning") this.write({ type: "status", status: kind, message: text });
    else this.#result.text.push(text);
    if (kind === "warning") process.stderr.write(`Warning: ${visible(text)}\n`);
  }

  fail(content: string, code: string): void {
    this.#result.error = { content, code };
  }

  async follow(events: AsyncIterable<AgentEvent>): Promise<TurnEnd> {
    const stream = new StreamedText(() => this.streaming);
    const settled = new SettledText();
    let said = "";
    const end = await followTurn(events, (event) => {
      this.events.see(event);
      if (event.type === "model") this.model = event.id;
      said = settled.see(event);
      const content = stream.see(event);
      if (content !== "") this.write({ type: "chunk", content });
    });
    this.#result.end = end;
    const answer = end.error?.code === "denied" ? said : end.answer;
    if (answer !== "") this.#result.text.push(answer);
    const problem = describeProblem(end);
    if (end.outcome !== "answered") this.fail(problem ?? "Cancelled.", end.error?.code ?? "cancelled");
    else if (stream.retracted) this.fail(STREAM_RETRACTED, "stream_spoilt");
    else if (problem) this.write({ type: "status", status: "warning", message: problem });
    for (const denial of end.denied ?? []) this.show(describeDenial(denial), "warning");
    return end;
  }

  /** Sends the events that end a query or command, and returns its exit code. */
  finish(exitCode: number, status: { total: number; session: string | undefined; target?: string }): number {
    const { text, end, error } = this.#result;
    this.#result = { text: [] };
    const { steps = 0, toolsUsed = [], denied } = end ?? {};
    const answer = text.join("\n");
    if (error) this.write({ type: "agent_error", ...error, answer: answer || undefined, denied });
    else
      this.write({ type: "answer", content: answer, steps, tools_used: toolsUsed.length, usage: usageOf(end), denied });
    this.write({ type: "status", status: "complete", steps, ...status });
    return error && exitCode === EXIT.ok ? EXIT.failed : exitCode;
  }

  async choose(title: string, choices: readonly string[]): Promise<undefined> {
    this.show([title, ...choices.map((choice, index) => `${index + 1}  ${choice}`)].join("\n"));
  }

  async confirm(): Promise<boolean> {
    return false;
  }

  async suspend(): Promise<never> {
    throw new Error("No editor can be opened under --json or --json-events.");
  }

  showConversation(): void {}

  exit(): void {
    this.exited = true;
  }
}

export function usageOf(end: TurnEnd | undefined): JsonReport["usage"] | undefined {
  const { promptTokens = 0, completionTokens = 0, cachedTokens = 0 } = end?.usage ?? {};
  const total = promptTokens + completionTokens;
  if (total === 0) return undefined;
  return {
    prompt_tokens: promptTokens,
    completion_tokens: completionTokens,
    total_tokens: total,
    cached_tokens: cachedTokens,
  };
}
