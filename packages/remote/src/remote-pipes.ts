import type {
  PipeListener,
  PipeReader,
  PipeReadOptions,
  Pipes,
  ProcessEntry,
  SpawnedProgram,
  SpawnOptions,
} from "@gaia/core";
import type { Connection } from "./connection.ts";
import { RemotePipeReader } from "./pipe-reader.ts";
import { ask } from "./requests.ts";

const KILLED = 137;
const TEMPORARY_FOLDERS = "the target's /dev/shm, TMPDIR, /tmp and /var/tmp";

/** The FIFOs and processes of one connection. */
export class RemotePipes implements Pipes {
  readonly lost: AbortSignal;
  readonly bash: string;
  readonly #connection: Connection;
  readonly #slot: number;

  /** `slot` keeps this shell's `notePids` snapshots apart from those of other shells. */
  constructor(connection: Connection, bash: string, slot: number) {
    this.#slot = slot;
    this.#connection = connection;
    this.lost = connection.ended;
    this.bash = bash;
  }

  hold(): () => void {
    return this.#connection.hold();
  }

  async makeFifos(names: readonly string[]): Promise<string[]> {
    const [folder] = await ask(this.#connection, ["make_fifos", ...names], TEMPORARY_FOLDERS);
    return names.map((name) => `${folder}/${name}`);
  }

  async makeFile(name: string, content: Uint8Array): Promise<string> {
    const [folder] = await ask(this.#connection, ["make_file", name, content], TEMPORARY_FOLDERS);
    return `${folder}/${name}`;
  }

  async remove(prefix: string): Promise<void> {
    await ask(this.#connection, ["remove_files", prefix], prefix);
  }

  read(path: string, listener: PipeListener, options: PipeReadOptions = {}): Promise<PipeReader> {
    return RemotePipeReader.open(this.#connection, path, listener, options);
  }

  spawn(argv: readonly string[], { env, inputs, outputs }: SpawnOptions): Promise<SpawnedProgram> {
    const connection = this.#connection;
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const release = connection.hold();
    return new Promise<SpawnedProgram>((resolve, reject) => {
      let exited: ((code: number) => void) | undefined;
      const exitCode = new Promise<number>((settle) => {
        exited = settle;
      });
      const end = (code: number): void => {
        connection.forget(id);
        exited?.(code);
        exited = undefined;
      };
      const started = (pid: number): SpawnedProgram => ({
        pid,
        exitCode,
        write: (input, lines, { clear = false, file } = {}) => {
          const words = [pid, input, Number(clear), lines, file?.path ?? "", file?.content ?? ""];
          if (exited) connection.tell(["feed", ...words, ...inputs, ...outputs]);
        },
      });
      const id = connection.start("spawn", [inputs.length, ...inputs, ...variables, "--", ...argv], {
        idle: true,
        frame: (kind, payload) => (kind === "started" ? resolve(started(Number(payload))) : end(Number(payload))),
        dropped: (error) => {
          end(KILLED);
          reject(error);
        },
      });
    }).finally(release);
  }

  async processes(variable: string, ownSession = -1): Promise<ProcessEntry[]> {
    return (await ask(this.#connection, ["process_table", variable, ownSession], "/proc")).map((record) => {
      const [pid, parent, group, started, ...value] = record.split(" ");
      const numbers = { pid: Number(pid), parent: Number(parent), group: Number(group), started: Number(started) };
      return { ...numbers, value: value.join(" ") };
    });
  }

  notePids(): () => Promise<number[]> {
    this.#connection.tell(["note_pid", this.#slot]);
    return async () => (await ask(this.#connection, ["older_pids", this.#slot], "/proc")).map(Number);
  }

  signal(pids: readonly number[], signal: NodeJS.Signals): void {
    if (pids.length > 0) this.#connection.tell(["kill", "-s", signal, ...pids]);
  }

  send(path: string, bytes: Uint8Array): void {
    this.#connection.tell(["send_bytes", path, bytes]);
  }

  setTerminal(path: string, settings: readonly string[], dropInput: boolean): void {
    this.#connection.tell(["set_terminal", path, Number(dropInput), ...settings]);
  }

  async inspectTerminal(path: string): Promise<{ settings: string; reading: boolean }> {
    const [settings = "", reader] = await ask(this.#connection, ["inspect_terminal", path], path);
    return { settings, reading: reader !== undefined };
  }
}
