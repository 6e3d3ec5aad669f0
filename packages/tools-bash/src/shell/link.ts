import type { ProcessFamily, ShellProcess } from "./process-family.ts";
import type { TerminalModes } from "./terminal-modes.ts";

export type Sink = (chunk: Uint8Array) => void;

/** How a shell reaches the machine on which it runs: this one, or another. Its session owns it. */
export interface ShellLink {
  readonly family: ProcessFamily;
  /** Aborts when the connection to another machine ends, and with it the shell's processes and files. */
  readonly lost: AbortSignal;
  /** Replaces a lost connection, and `lost` with it. It is called only during a hold. */
  reconnect(stop: AbortSignal): Promise<void>;
  /** Keeps Node running and the link monitored until the returned function is called. An idle shell does neither. */
  hold(): () => void;
  script(content: string | Uint8Array): Promise<Script>;
  output(): Promise<OutputPipe>;
  startSupervisor(options: SupervisorOptions): Promise<SupervisorProcess>;
  /**
   * Hides the temporary file that a command was read from. Bash names it in its messages, where it means nothing to the
   * reader.
   */
  hideScriptPaths(text: string): string;
  removeFiles(): Promise<void>;
}

/** Text that an interpreter can read once at a path. */
export interface Script {
  readonly path: string;
  discard(): void;
}

/** One output stream of a command. */
export interface OutputStream {
  /** Sends the output of the next command, or job, to the sink. */
  attach(sink: Sink): void;
  /** Delivers what can be had without waiting, and says whether every writer has gone. */
  drain(): boolean;
  /**
   * Hands the stream over to a background process that still writes to it. It is then read at a throttled rate, and
   * closes when its writers have gone. Resolves once the output so far has been delivered.
   */
  retire(sink: Sink): Promise<void>;
  close(): void;
}

/** A named pipe that one command after another can write to. It never keeps Node alive. */
export interface OutputPipe extends OutputStream {
  readonly path: string;
  /** False once it is known to have been closed or removed. */
  readonly usable: boolean;
  onClose: () => void;
  /** Resolves once all that has been written so far has been delivered. */
  flush(): Promise<void>;
}

/** The FIFOs between us, the supervisor and its shell. */
export interface SupervisorPaths {
  /** Each line starts a shell. */
  starts: string;
  /** The shell's stdin. */
  control: string;
  status: string;
}

export interface SupervisorOptions {
  /** The arguments for bash. */
  args(paths: SupervisorPaths): string[];
  env: Record<string, string>;
  onStatus: Sink;
  /** A user is there to answer prompts, so the shell should get a terminal even where that is slower. */
  attended: boolean;
}

/** A running supervisor, and the channels to it and its shell. */
export interface SupervisorProcess {
  readonly statusPath: string;
  readonly terminal: ShellTerminal | undefined;
  /** False once one of its files is known to have been removed. */
  readonly usable: boolean;
  readonly exitCode: Promise<number>;
  /** Picks out the supervisor itself. */
  find(members: readonly ShellProcess[]): ShellProcess | undefined;
  /** Starts a shell with this as its first line of input. Input that the previous shell left unread is dropped. */
  startShell(line: string): void;
  /** Stores the command in a file, and returns its path for the lines that are sent next. */
  store(command: string): Promise<string>;
  send(lines: string): void;
  /** Resolves once all that has been reported so far has been delivered. */
  flush(): Promise<void>;
  close(): void;
}

/** A shell's private terminal. Only what programs put on /dev/tty crosses it, and what the user types. */
export interface ShellTerminal {
  /** Its path, as commands see it. */
  readonly device: string;
  sink: Sink;
  state(): Promise<TerminalState>;
  /** Applies settings of stty, ahead of all that is sent to the shell later. */
  setModes(settings: readonly string[]): void;
  type(bytes: Uint8Array): void;
  /** Delivers what a command that has just ended left unread, as far as that needs no wait. */
  drain(): void;
  /** Resolves once all that has been written so far has been delivered. */
  flush(): Promise<void>;
  /** Makes reads get end of file at once, and drops the input that nothing has read. */
  reset(): void;
}

export interface TerminalState {
  modes: TerminalModes;
  /** Whether a process is seen to be blocked in a read of it. One that waits with select or poll is not seen. */
  reading: boolean;
}
