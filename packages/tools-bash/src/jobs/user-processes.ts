import type { ToolState } from "@gaia/core";
import { ConversationShell } from "../shell/conversation-shell.ts";
import { processTable } from "../shell/process-table.ts";

export interface ListedProcess {
  /** As commands see it. */
  pid: number;
  command: string;
}

/** The shell's own supervisor, watchdog and bash, and its forks, which have no command line of their own. */
const MACHINERY = / gaia-(?:shell|watchdog) | --norc (?:--noprofile --noediting \+o history|-c \\builtin source)/;

/** The user's processes that commands can see, newest first. In a sandbox, those are only the shell's. */
export function userProcesses(state: ToolState): ListedProcess[] {
  const { confined } = state.workspace;
  const uid = process.getuid?.() ?? 0;
  const visible = confined
    ? (state.use(ConversationShell).session?.family?.members() ?? [])
    : processTable().filter((info) => info.uid === uid);
  return visible
    .sort((a, b) => b.pid - a.pid)
    .map((info) => ({ pid: confined ? info.innerPid : info.pid, command: info.command() }))
    .filter(({ command }) => command !== "" && !MACHINERY.test(command));
}
