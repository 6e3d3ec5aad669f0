import { clipMiddle, defineTool, plainText, type Tool, type ToolContext, type ToolResult } from "@gaia/core";
import * as z from "zod";
import { ConversationShell } from "../shell/conversation-shell.ts";
import type { CommandResult, ShellToolOptions } from "../shell/options.ts";
import { commandText, mendCommand } from "./mend-command.ts";
import { needsScreen } from "./screen-programs.ts";
import { COMMAND_ALIASES, commandParameter, shellFootprint, shellIntent } from "./shell-command.ts";
import { explainUnanswered } from "./unanswered.ts";

const DEFAULT_TIMEOUT_MS = 30_000;
/** Room for the labels between the parts of the model's text. */
const LABEL_CHARACTERS = 64;
const SUMMARIES = {
  timeout: "timed out",
  abort: "cancelled",
  prompt: "wanted input",
  refused: "not answered",
  dropped: "link dropped",
};

/** Runs a command in the conversation's persistent shell. */
export function bashExecute(options: ShellToolOptions): Tool {
  return defineTool({
    name: "bash_execute",
    kind: "execute",
    description:
      "Run a command in a persistent bash shell. The directory, variables, functions and aliases carry over to later " +
      "calls. stdin is empty, and pagers and editors are off. Of each stream 32 KB is kept, from its start and its " +
      "end. A timeout kills all that the command started.",
    brief: "Run a bash command. cd and variables persist. No stdin.",
    policy: "confirm",
    effects: { changes: "destructive", network: true },
    otherNames: [
      "bash",
      "shell",
      "sh",
      "run",
      "exec",
      "run_command",
      "execute_command",
      "run_shell_command",
      "terminal",
    ],
    aliases: COMMAND_ALIASES,
    asText: { command: commandText },
    mend: mendCommand,
    input: z.object({
      command: commandParameter("The command, which may have several lines."),
      timeout_ms: z
        .number()
        .int()
        .optional()
        .describe("The time limit in milliseconds, with any wait for an earlier command. Defaults to 30000."),
    }),
    output: () =>
      z.object({
        stdout: z.string(),
        stderr: z.string(),
        exit_code: z.number().int(),
        timed_out: z.boolean(),
        cwd: z.string(),
        stopped: z.enum(["timeout", "abort", "prompt", "refused", "dropped"]).optional(),
        truncated: z.boolean().optional(),
        background_output: z.string().optional(),
        notes: z.array(z.string()).optional(),
      }),
    plan: async ({ command, timeout_ms = 0 }, context) => ({
      intent: () => shellIntent(command, context),
      footprint: () => shellFootprint(command, context),
      run: () => execute(command, timeout_ms > 0 ? timeout_ms : DEFAULT_TIMEOUT_MS, options, context),
    }),
  });
}

async function execute(
  command: string,
  timeoutMs: number,
  options: ShellToolOptions,
  context: ToolContext,
): Promise<ToolResult> {
  const { state, textLimitFor } = context;
  const before = state.cwd;
  const result = await run(command, timeoutMs, options, context);
  const { stdout, stderr, exitCode, stopped, truncated, cwd, backgroundOutput, notes } = result;
  const remarks = [result.usersPart, ...notes, ending(result, timeoutMs), cwd === before ? "" : `cwd: ${cwd}`].filter(
    (remark): remark is string => Boolean(remark),
  );
  const render = (limit: number): string =>
    modelText(result, remarks.map((remark) => `[${plainText(remark)}]`).join("\n"), limit);
  return {
    ok: stopped !== "abort" && stopped !== "dropped",
    ...(exitCode !== 0 && { status: stopped === "abort" ? "cancelled" : "failed" }),
    data: {
      stdout,
      stderr,
      exit_code: exitCode,
      timed_out: stopped === "timeout",
      cwd,
      ...(stopped && { stopped }),
      ...(stopped === "abort" && { error: "The command was cancelled.", status: "error", code: "cancelled" }),
      ...(stopped === "dropped" && { error: notes.at(-1) }),
      ...(truncated && { truncated }),
      ...(backgroundOutput !== "" && { background_output: backgroundOutput }),
      ...(notes.length > 0 && { notes }),
    },
    text: render(textLimitFor(render)),
    summary: stopped ? SUMMARIES[stopped] : `exit ${exitCode}`,
  };
}

/** Runs the command. `usersPart` is for the model alone, since the user knows what they did. */
async function run(
  command: string,
  timeoutMs: number,
  options: ShellToolOptions,
  { state, workspace, signal, output }: ToolContext,
): Promise<CommandResult & { usersPart?: string }> {
  const shell = state.use(ConversationShell);
  const session = shell.open(options);
  const { user } = options;
  if (shell.typed?.fullScreen || (shell.typed && user && needsScreen(command))) {
    if (!user) throw new Error("there is no terminal to hand over, so nothing was run. Run it without -i.");
    const result = await user.lendScreen((screen) => session.run(command, { signal, screen }));
    return { ...result, usersPart: "It ran on the user's own screen, so its output is not here." };
  }
  const result = await session.run(command, {
    timeoutMs,
    signal,
    onOutput: output,
    typedByUser: shell.typed !== undefined,
    // With a terminal to read, top would draw until the time limit. Without one it fails at once. Sudo needs one to ask.
    withoutTerminal: needsScreen(command) && !/^\s*sudo/.test(command),
  });
  if (result.answers)
    return { ...result, usersPart: "The user answered it at the terminal. What they typed is not shown." };
  const missed = explainUnanswered(command, result, { attended: user !== undefined, target: workspace.target });
  return missed === undefined ? result : { ...result, notes: [missed, ...result.notes] };
}

function ending({ stopped, neverRan, exitCode }: CommandResult, timeoutMs: number): string {
  if (stopped === "abort") return "Cancelled before it finished.";
  if (stopped === "prompt") return "Stopped: it waited for keyboard input. Use a non-interactive option instead.";
  if (stopped === "refused")
    return "Stopped: it asked for input, and the user refused. Do not run it again; ask the user what they want.";
  if (stopped === "dropped") return "";
  if (stopped !== "timeout") return exitCode === 0 ? "" : `exit code ${exitCode}`;
  if (neverRan) return "Timed out. Try it again later, or raise timeout_ms.";
  const unit = timeoutMs < 1000 ? " (milliseconds, not seconds)" : "";
  return `Timed out after ${timeoutMs} ms and was killed. Raise timeout_ms${unit}, or use bash_background for what runs on.`;
}

/** Shares the room between the streams, so that a long stdout never crowds out the error or the exit code. */
function modelText(result: CommandResult, remarks: string, limit: number): string {
  const [stdout = "", stderr = "", late = ""] = [result.stdout, result.stderr, result.backgroundOutput].map((text) =>
    plainText(text).trimEnd(),
  );
  const background = late.length < limit / 4 ? late : "";
  const room = Math.max(0, limit - remarks.length - background.length - LABEL_CHARACTERS);
  const shownErrors = clipOutput(stderr, Math.max(room / 2, room - stdout.length));
  const parts = [
    clipOutput(stdout, room - shownErrors.length),
    shownErrors && `[stderr]\n${shownErrors}`,
    background && `[from earlier background commands]\n${background}`,
    remarks,
  ];
  return parts.filter(Boolean).join("\n") || "(no output)";
}

/** The cut takes the capture's own marker with it, so its count is carried over. */
function clipOutput(text: string, limit: number): string {
  const uncaptured = /^\[\.\.\. (\d+) bytes left out \.\.\.\]$/m.exec(text)?.[1];
  return clipMiddle(
    text,
    limit,
    `${uncaptured ? `so are ${uncaptured} more bytes; ` : ""}filter it with grep, head or tail`,
  );
}
