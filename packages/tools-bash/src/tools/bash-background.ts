import { setTimeout as sleep } from "node:timers/promises";
import { defineTool, type Tool, type ToolContext, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { jobData, jobSchema, jobState, latestOutput, stopCommand } from "../jobs/describe-job.ts";
import { type Job, Jobs, MAX_RUNNING_JOBS } from "../jobs/jobs.ts";
import { ConversationShell } from "../shell/conversation-shell.ts";
import type { ShellToolOptions } from "../shell/options.ts";
import { commandText, mendCommand } from "./mend-command.ts";
import { COMMAND_ALIASES, commandParameter, shellFootprint, shellIntent } from "./shell-command.ts";
import { wantedPassword } from "./unanswered.ts";

/** A job that fails at once is reported as failed, which saves the model a step. */
const SETTLE_MS = 300;
const CANNOT_ASK = "A job cannot ask for a password. For sudo, first run `sudo -v` with bash_execute.";

/** Starts a command that runs on beside the conversation's shell. */
export function bashBackground(options: ShellToolOptions): Tool {
  return defineTool({
    name: "bash_background",
    kind: "execute",
    description:
      "Start a long-running command, such as a server, with the shell's directory and environment, and return its " +
      "pid. process_list shows its state and the last 16 KB of its output. `kill <pid>` in bash_execute stops it and " +
      "all that it started. It ends with the conversation.",
    brief: "Start a server or other long-running command; gives its pid.",
    policy: "confirm",
    effects: { changes: "destructive", network: true },
    otherNames: ["background", "run_background", "run_in_background", "start_process"],
    aliases: COMMAND_ALIASES,
    asText: { command: commandText },
    mend: mendCommand,
    input: z.object({ command: commandParameter("The command. It needs no & or nohup.") }),
    output: () => jobSchema(),
    async plan({ command }, context) {
      if (context.state.use(Jobs).running.length >= MAX_RUNNING_JOBS) {
        const advice = `See them with process_list, and stop one with: ${stopCommand("<pid>", context.workspace)}`;
        return toolFailure(`${MAX_RUNNING_JOBS} jobs are running, which is the limit; nothing was started. ${advice}`);
      }
      let started: Job | undefined;
      return {
        intent: async () => ({ ...(await shellIntent(command, context)), summary: "Start a background command" }),
        footprint: async () => ({ ...(await shellFootprint(command, context)), background: true }),
        async run() {
          const { state, signal } = context;
          started = await state.use(Jobs).start(state.use(ConversationShell).open(options), command, signal);
          return firstReport(started, context);
        },
        async jobEnded() {
          await started?.ended;
          // From 128 up, a signal ended it.
          return (started?.exitCode ?? -1) >= 0 && (started?.exitCode ?? 0) < 128;
        },
      };
    },
  });
}

async function firstReport(job: Job, { textLimit, workspace }: ToolContext): Promise<ToolResult> {
  await Promise.race([job.ended, sleep(SETTLE_MS)]);
  const data = jobData(job);
  const heading =
    data.state === "running"
      ? `Started with pid ${job.pid}. process_list shows its output. To stop it, run: ${stopCommand(job.pid, workspace)}`
      : `It has already ${jobState(data)}.${wantedPassword(data.output) ? ` ${CANNOT_ASK}` : ""}`;
  return {
    ok: true,
    ...(data.state !== "running" && data.exit_code !== 0 && { status: "failed" }),
    data: { ...data },
    text: `${heading}\n${latestOutput(data, Math.min(2000, textLimit / 2))}`.trimEnd(),
    summary: data.state === "running" ? `pid ${job.pid}` : `exit ${data.exit_code}`,
  };
}
