import type { EngineOptions } from "../engine.ts";
import { bootEnvironment } from "../environment.ts";
import type { ShellLink, SupervisorProcess } from "../link.ts";
import { type Report, ReportReader } from "../protocol/reports.ts";
import { quote } from "../quoting.ts";

/**
 * Starts a bash whenever it is told to, and reports its end. It outlives each one, and so do the sandbox and the
 * background processes. Job control hands each bash the terminal, and keeps `kill 0` away from the supervisor. Without a
 * terminal, bash takes no notice of the `-m` that it is started with. Bash 3.2 hands the terminal on only if it is
 * interactive itself.
 */
const SUPERVISE = `[[ $BASH_VERSION != 3.* || $- == *i* || ! -t 2 ]] || exec "$BASH" --norc -pic "$BASH_EXECUTION_STRING" "$0" "$@"
trap : INT TERM QUIT
set -m
exec 2>/dev/null 4<"$1" 5>"$2"
while read -r _ <&4; do
  "$BASH" --norc --noprofile --noediting +o history +H -i <"$3" >&5 4<&- 5>&-
  printf '\\0%s exit %s\\0' "$4" $? >&5
done`;

/** The long-lived process under which a persistent shell runs, and what is known of that shell. */
export class Supervisor {
  readonly process: SupervisorProcess;
  onReport: (report: Report) => void = () => {};
  /** Whether a bash has been started and has not been seen to end. */
  shellRunning = false;
  #ended = false;

  static async start(link: ShellLink, { env, attended }: EngineOptions): Promise<Supervisor> {
    const { family } = link;
    // Nothing is reported before the first shell has been started.
    let supervisor: Supervisor | undefined;
    const reader = new ReportReader(family.marker, (report) => {
      if ("pid" in report) family.addGroup(report.pid);
      if (supervisor) supervisor.#receive(report);
    });
    const process = await link.startSupervisor({
      // Without --norc, a bash that takes itself to be started by sshd reads ~/.bashrc even for -c.
      args: ({ starts, status, control }) => [
        "--norc",
        "-pmc",
        SUPERVISE,
        "gaia-shell",
        starts,
        status,
        control,
        family.marker,
      ],
      env: bootEnvironment(env),
      attended,
      onStatus: (chunk) => reader.push(chunk),
    });
    supervisor = new Supervisor(process);
    return supervisor;
  }

  private constructor(process: SupervisorProcess) {
    this.process = process;
    const end = (code: number): void => {
      this.#ended = true;
      this.#receive({ kind: "exit", exitCode: code });
    };
    process.exitCode.then(end, () => end(127));
  }

  /** False once it has ended, or a command has removed one of its files. */
  get usable(): boolean {
    return !this.#ended && this.process.usable;
  }

  /** Starts a bash that first reads the given file. */
  startShell(setupPath: string): void {
    this.process.startShell(`\\builtin source ${quote(setupPath)}`);
    this.shellRunning = true;
  }

  close(): void {
    this.onReport = () => {};
    this.process.close();
  }

  #receive(report: Report): void {
    if (report.kind === "exit") this.shellRunning = false;
    this.onReport(report);
  }
}
