import type { ChildProcess } from "node:child_process";
import { closeSync, constants, fstatSync, readSync, writeSync } from "node:fs";
import type { Site } from "./engine.ts";
import { bootEnvironment, SYSTEM_PATH } from "./environment.ts";
import { FIFO_STAT, Fifo, openFifo } from "./fifo.ts";
import { quote } from "./quoting.ts";
import { type Report, ReportReader } from "./reports.ts";
import { remove } from "./script-files.ts";
import { NEVER_WAIT, type PtyBinding, Terminal } from "./terminal.ts";

/**
 * Runs on the host as a session leader. It closes what node-pty leaves open across exec, and takes the terminal as
 * its controlling one by opening it. In a pid namespace, bash would stop on SIGTTOU as it takes the terminal over.
 */
const ATTACH = `for __gaia_fd in /dev/fd/*; do ((\${__gaia_fd##*/} > 2)) && eval "exec \${__gaia_fd##*/}>&-"; done
exec <>"$0" >&0 2>&0; PATH=${SYSTEM_PATH} stty ${NEVER_WAIT}; trap '' TTOU; exec "$@"`;

/**
 * Starts a bash whenever it is told to, and reports its end. It outlives each one, and so do the sandbox and the
 * background processes. Job control hands each bash the terminal, and keeps `kill 0` away from the supervisor.
 */
const SUPERVISE = `trap : INT TERM QUIT
exec 2>/dev/null 4<"$1" 5>"$2"
while read -r _ <&4; do
  "$BASH" --norc --noprofile --noediting +o history +H -i <"$3" >&5 4<&- 5>&-
  printf '\\0%s exit %s\\0' "$4" $? >&5
done`;

/** A FIFO that the host writes lines to. It is open for reading too, so that unread lines can be taken back. */
class Inlet {
  readonly path: string;
  readonly #fd: number;

  constructor(path: string) {
    this.path = path;
    this.#fd = openFifo(path, constants.O_RDWR);
  }

  get usable(): boolean {
    return fstatSync(this.#fd, FIFO_STAT).nlink > 0;
  }

  write(lines: string): void {
    writeSync(this.#fd, `${lines}\n`);
  }

  clear(): void {
    try {
      readSync(this.#fd, Buffer.allocUnsafe(1024 * 1024));
    } catch {
      // EAGAIN: it was empty.
    }
  }

  close(): void {
    closeSync(this.#fd);
    remove(this.path);
  }
}

interface Channels {
  starts: Inlet;
  control: Inlet;
  status: Fifo;
}

/** The long-lived process under which a persistent shell runs, and the channels to them both. */
export class Supervisor {
  readonly terminal: Terminal | undefined;
  onReport: (report: Report) => void = () => {};
  /** Whether a bash has been started and has not been seen to end. */
  shellRunning = false;
  readonly #channels: Channels;
  readonly #child: ChildProcess;
  #ended = false;

  static async start(site: Site, bash: string, pty: PtyBinding | undefined): Promise<Supervisor> {
    const { files, family, workspace } = site;
    const [starts, status, control] = [await files.fifoPath(), await files.fifoPath(), await files.fifoPath()];
    // Without --norc, a bash that takes itself to be started by sshd reads ~/.bashrc even for -c.
    const inside = [bash, "--norc", "-pmc", SUPERVISE, "gaia-shell", starts, status, control, family.marker];
    const argv = (await workspace.launch?.(inside, workspace.root)) ?? [];
    const terminal = pty && new Terminal(pty);
    return new Supervisor(site, [bash, "--norc", "-pc", ATTACH, terminal?.path ?? "/dev/null", ...argv], terminal, {
      starts: new Inlet(starts),
      control: new Inlet(control),
      status: new Fifo(status),
    });
  }

  private constructor({ family, env }: Site, argv: string[], terminal: Terminal | undefined, channels: Channels) {
    this.terminal = terminal;
    this.#channels = channels;
    const reader = new ReportReader(family.marker, (report) => this.#receive(report));
    channels.status.sink = (chunk) => reader.push(chunk);
    const { child, exitCode } = family.spawn(argv, 0, { cwd: "/", env: bootEnvironment(env), stdio: "ignore" });
    this.#child = child;
    const end = (code: number): void => {
      this.#ended = true;
      this.#receive({ kind: "exit", exitCode: code });
    };
    exitCode.then(end, () => end(127));
  }

  /** Its pid on the host. */
  get pid(): number | undefined {
    return this.#child.pid;
  }

  get statusPath(): string {
    return this.#channels.status.path;
  }

  /** False once it has ended, or a command has removed one of its files. */
  get usable(): boolean {
    const { control, status } = this.#channels;
    return !this.#ended && control.usable && status.usable;
  }

  /** Starts a bash that first reads the given file. */
  startShell(setupPath: string): void {
    const { control, starts } = this.#channels;
    control.clear();
    control.write(`\\builtin source ${quote(setupPath)}`);
    starts.write("");
    this.shellRunning = true;
  }

  /** Gives the shell lines to run. */
  send(lines: string): void {
    this.#channels.control.write(lines);
  }

  close(): void {
    const { starts, control, status } = this.#channels;
    this.onReport = () => {};
    this.#child.kill("SIGKILL");
    for (const channel of [starts, control, status, this.terminal]) channel?.close();
  }

  #receive(report: Report): void {
    if (report.kind === "exit") this.shellRunning = false;
    this.onReport(report);
  }
}
