import type { Tool } from "ai";
import * as z from "zod";
import { type Outcome, unlessAborted, withDeadline } from "../deadline.ts";
import type { Settings } from "../options.ts";
import type { CommandResult } from "../sandboxes/sandbox.ts";
import type { Session } from "../session.ts";
import { addTees, type TeeFile } from "./tee.ts";
import { truncateOutput } from "./truncate.ts";

/** What `timeout(1)` exits with. */
const TIMED_OUT = 124;

type BashResult = CommandResult & { teeFiles?: TeeFile[] };
export type BashTool = Tool<{ command: string }, BashResult>;

export function bashTool(session: () => Promise<Session>, settings: Settings, description: string): BashTool {
  const { onBeforeBashCall, onAfterBashCall, maxOutputLength, timeoutMs } = settings;
  return {
    description,
    inputSchema: z.object({ command: z.string().describe("The bash command to run") }),
    async execute(input, options): Promise<BashResult> {
      const signal = options?.abortSignal;
      const before = await unlessAborted(signal, () => onBeforeBashCall?.({ command: input.command }));
      const command = before?.command ?? input.command;
      const teed = settings.experimentalTeeTransform ? await addTees(command) : undefined;

      const opened = await unlessAborted(signal, session);
      const outcome = await withDeadline({ signal, timeoutMs }, (stop) => opened.run(teed?.command ?? command, stop));
      const tees = teed && { teeFiles: teed.teeFiles };
      const result = { ...report(outcome, maxOutputLength, timeoutMs), ...tees };

      const after = await unlessAborted(signal, () => onAfterBashCall?.({ command, result }));
      return after?.result ? { ...tees, ...after.result } : result;
    },
  };
}

function report({ timedOut, value }: Outcome<CommandResult>, limit: number, timeoutMs: number): CommandResult {
  const stdout = truncateOutput(value?.stdout ?? "", limit, "stdout");
  const stderr = truncateOutput(value?.stderr ?? "", limit, "stderr");
  if (value && !timedOut) return { ...value, stdout, stderr };
  const notice = `[timed out after ${timeoutMs} ms${value ? "" : "; the command may still be running"}]`;
  return { stdout, stderr: stderr ? `${stderr.trimEnd()}\n${notice}` : notice, exitCode: TIMED_OUT };
}
