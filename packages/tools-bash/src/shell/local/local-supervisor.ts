import { closeSync, constants, fstatSync, readSync, writeSync } from "node:fs";
import type { SupervisorOptions, SupervisorPaths, SupervisorProcess } from "../link.ts";
import type { ShellProcess } from "../process-family.ts";
import { FIFO_STAT, Fifo, openFifo } from "./fifo.ts";
import type { LocalFamily, Spawned } from "./local-family.ts";
import type { PrivateFiles } from "./private-files.ts";
import { type LocalScript, remove } from "./script-files.ts";
import type { Terminal } from "./terminal.ts";

/**
 * Runs on the host as a session leader. It closes what node-pty leaves open across exec, and takes the terminal as
 * its controlling one by opening it. In a pid namespace, bash would stop on SIGTTOU as it takes the terminal over.
 */
const ATTACH = `for __gaia_fd in /dev/fd/*; do ((\${__gaia_fd##*/} > 2)) && eval "exec \${__gaia_fd##*/}>&-"; done
exec <>"$0" >&0 2>&0; trap '' TTOU; exec "$@"`;

/** A FIFO that the host writes lines to. It is open for reading too, so that unread lines can be taken back. */
class InputFifo {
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

interface LocalSupervisorOptions extends Omit<SupervisorOptions, "args"> {
  bash: string;
  /** Starts the supervisor inside the workspace. */
  argv: string[];
  paths: SupervisorPaths;
  terminal: Terminal | undefined;
}

/** A supervisor that is a child of ours, on a private terminal if there is one. */
export class LocalSupervisor implements SupervisorProcess {
  readonly terminal: Terminal | undefined;
  readonly exitCode: Promise<number>;
  readonly #files: PrivateFiles;
  readonly #starts: InputFifo;
  readonly #control: InputFifo;
  readonly #status: Fifo;
  readonly #child: Spawned["child"];
  /** Holds the text of the current command. */
  #script: LocalScript | undefined;

  constructor(
    family: LocalFamily,
    files: PrivateFiles,
    { bash, argv, paths, terminal, env, onStatus }: LocalSupervisorOptions,
  ) {
    this.terminal = terminal;
    this.#files = files;
    this.#starts = new InputFifo(paths.starts);
    this.#control = new InputFifo(paths.control);
    this.#status = new Fifo(paths.status);
    this.#status.attach(onStatus);
    terminal?.reset();
    const attached = [bash, "--norc", "-pc", ATTACH, terminal?.path ?? "/dev/null", ...argv];
    ({ child: this.#child, exitCode: this.exitCode } = family.spawn(attached, 0, { cwd: "/", env, stdio: "ignore" }));
  }

  get statusPath(): string {
    return this.#status.path;
  }

  get usable(): boolean {
    return this.#control.usable && this.#status.usable;
  }

  /** A launcher such as bubblewrap may stand between the process that we spawned and the supervisor itself. */
  find(members: readonly ShellProcess[]): ShellProcess | undefined {
    const launched = members.filter((member) =>
      [member, ...member.ancestors].some(({ pid }) => pid === this.#child.pid),
    );
    return launched.findLast((member) => member.argv().join(" ").includes(this.statusPath));
  }

  startShell(line: string): void {
    this.#control.clear();
    this.#control.write(line);
    this.#starts.write("");
  }

  async store(command: string): Promise<string> {
    if (!this.#script?.rewrite(command)) this.#dropScript();
    this.#script ??= await this.#files.script(command);
    return this.#script.path;
  }

  send(lines: string): void {
    this.#control.write(lines);
  }

  flush(): Promise<void> {
    return this.#status.flush();
  }

  close(): void {
    this.#child.kill("SIGKILL");
    this.#dropScript();
    for (const channel of [this.#starts, this.#control, this.#status, this.terminal]) channel?.close();
  }

  #dropScript(): void {
    this.#script?.discard();
    this.#script = undefined;
  }
}
