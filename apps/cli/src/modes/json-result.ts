import { type AgentEvent, describeError, ModelError, mainCode, visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { exitCodeOf, handleInput } from "../commands/dispatch.ts";
import { EXIT } from "../exit-codes.ts";
import { reportFailure } from "../report-failure.ts";
import { watchForShutdown } from "../signals.ts";
import { type Hooks, type Started, startAgent } from "../start-agent.ts";
import { describeFailure } from "../text/describe.ts";
import { askWithInput, readRequest } from "./ask-with-input.ts";
import { JsonFrontend, usageOf } from "./json-frontend.ts";
import { type JsonReport, writeReport } from "./json-report.ts";

/** `--json`: answers as `--print` does, and writes one object at the end, whatever has gone wrong. */
export async function jsonResult(args: Args): Promise<number> {
  const shutdown = watchForShutdown();
  const warnings: string[] = [];
  const frontend = new JsonFrontend(({ status, message }) => {
    if (status === "warning") warnings.push(String(message));
  });
  const report: Partial<JsonReport> = { warnings };
  let started: Started | undefined;

  const write = (code: number): number => {
    process.off("exit", writeCutShort);
    const { text, end, error } = frontend.result;
    const timedOut = args.deadline?.aborted ? describeError(args.deadline.reason) : undefined;
    const exitCode = timedOut ? EXIT.timedOut : (shutdown.exitCode ?? (error && code === EXIT.ok ? EXIT.failed : code));
    if (timedOut) report.error = { code: "timeout", message: timedOut };
    else if (shutdown.exitCode !== undefined) report.error = { code: "cancelled", message: "Cancelled." };
    else if (error) report.error = { code: error.code, message: error.content };
    else if (exitCode !== EXIT.ok) report.error = failureWithoutError(exitCode, end?.truncated);
    const answer = text.join("\n");
    writeReport(exitCode, {
      ...report,
      answer: args.code ? (mainCode(answer) ?? answer) : answer,
      denied: end?.denied,
      usage: usageOf(end),
      steps: end?.steps,
      tools_used: end?.toolsUsed,
      model: frontend.model,
      target: started?.agent.tools.workspace.target,
    });
    return exitCode;
  };
  // A second signal, or clean-up that hangs, ends the process early. The report is then written at exit.
  const writeCutShort = (code: number): void => {
    report.unknown_changes ??= ["the run was ended before its changes were recorded"];
    write(code);
  };
  process.once("exit", writeCutShort);

  let exitCode: number;
  try {
    exitCode = await answer(args, frontend, shutdown.signal, (opened) => {
      started = opened;
    });
    const { error } = frontend.result;
    if (error && !shutdown.signal.aborted) process.stderr.write(`gaia-bash: ${visible(error.content)}\n`);
  } catch (error) {
    const message = describeFailure(error);
    exitCode = reportFailure(error, args.debug);
    const otherwise = exitCode === EXIT.usage ? "usage" : started ? "bad_input" : "not_started";
    frontend.fail(message, error instanceof ModelError ? error.code : otherwise);
  }
  if (started) {
    const { session, conversation, undo } = started.agent;
    if (session && !session.unsaved && conversation.entries.length > 0) report.session = session.id;
    // Closing stops the background jobs, and records what they changed.
    await started.close();
    const { files, unknown } = await undo.changes();
    Object.assign(report, { files_changed: files, unknown_changes: unknown });
  }
  return write(exitCode);
}

/** Runs the slash command or the turn, and returns its exit code. `onStart` gets the agent, which it must close. */
async function answer(
  args: Args,
  frontend: JsonFrontend,
  signal: AbortSignal,
  onStart: (started: Started) => void,
): Promise<number> {
  const request = await readRequest(args, signal, (message) => void process.stderr.write(`${message}\n`));
  if (signal.aborted) return EXIT.interrupted;
  const hooks: Hooks = {
    delivery: args.code ? "code" : "answer",
    onWarning: (message) => frontend.show(message, "warning"),
  };
  const started = await startAgent(args, hooks);
  onStart(started);
  if (typeof request === "string") return handleInput(request, { ...started, frontend, signal });
  const onEvent = (event: AgentEvent): void => frontend.events.see(event);
  return exitCodeOf(await frontend.follow(askWithInput(args, request, { started, hooks, signal, onEvent })));
}

/** The error of a run that has an answer and still did not succeed. */
function failureWithoutError(exitCode: number, truncated: boolean | undefined): JsonReport["error"] {
  if (exitCode === EXIT.denied) return { code: "denied", message: "Some of the work was denied, and is not done." };
  if (truncated) return { code: "cut_off", message: "The answer was cut off by the token limit." };
  return { code: "command_failed", message: "The command failed; the answer has its output." };
}
