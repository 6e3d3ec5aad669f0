import type { ToolState } from "@gaia/core";
import { ConversationShell } from "../shell/conversation-shell.ts";
import { type ProcessInfo, processTable } from "../shell/process-table.ts";
import { safeCommandLine } from "./safe-command-line.ts";
import { targetProcesses } from "./target-processes.ts";

export interface ListedProcess {
  /** As commands see it. */
  pid: number;
  /** Without the arguments that could be secrets. */
  command: string;
}

/** The shell's own supervisor, watchdog and bash, and its forks, which have no command line of their own. */
const MACHINERY = / gaia-(?:shell|watchdog) | --norc (?:--noprofile --noediting \+o history|-c \\builtin source)/;

/** The user's processes that commands can see, newest first. In a sandbox, those are only the shell's. */
export async function userProcesses(state: ToolState, signal: AbortSignal): Promise<ListedProcess[]> {
  const { confined, target, system } = state.workspace;
  const uid = system.uid ?? 0;
  const visible: Pick<ProcessInfo, "pid" | "innerPid" | "argv">[] =
    target !== undefined
      ? await targetProcesses(state.workspace, signal)
      : confined
        ? (state.use(ConversationShell).session?.family?.members() ?? [])
        : processTable().filter((info) => info.uid === uid);
  return visible
    .sort((a, b) => b.pid - a.pid)
    .flatMap((info) => {
      const argv = info.argv();
      const whole = argv.join(" ").trim();
      if (whole === "" || MACHINERY.test(whole)) return [];
      return { pid: confined ? info.innerPid : info.pid, command: safeCommandLine(argv) };
    });
}
