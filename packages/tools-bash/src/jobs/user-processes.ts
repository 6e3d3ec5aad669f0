import { hostSystem, type ToolState } from "@gaia/core";
import { ConversationShell } from "../shell/conversation-shell.ts";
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
  return (await commandLines(state, signal))
    .sort((a, b) => b.pid - a.pid)
    .flatMap(({ pid, argv }) => {
      const whole = argv.join(" ").trim();
      return whole === "" || MACHINERY.test(whole) ? [] : { pid, command: safeCommandLine(argv) };
    });
}

async function commandLines(state: ToolState, signal: AbortSignal): Promise<{ pid: number; argv: string[] }[]> {
  const { workspace } = state;
  if (workspace.target)
    return (await targetProcesses(workspace, signal)).map((each) => ({ pid: each.pid, argv: each.argv() }));
  if (workspace.confined) {
    const members = (await state.use(ConversationShell).session?.family?.members()) ?? [];
    return members.map((member) => ({ pid: member.innerPid, argv: member.argv() }));
  }
  const own = hostSystem.processes().filter(({ uid }) => uid === (process.getuid?.() ?? 0));
  return own.map((info) => ({ pid: info.pid, argv: info.argv() }));
}
