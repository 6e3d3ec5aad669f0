import { decodeText, OutputCapture, type RunOptions, type RunResult, type StreamName } from "@gaia/core";
import type { Connection } from "./connection.ts";
import { ask, errorFrom } from "./requests.ts";
import { Splitter } from "./splitter.ts";

/** How long a finished program's streams are still read, for children that it left behind. */
const LINGER_MS = 200;
/** Node's timers fire at once beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const EXIT_CODE_DIGITS = 3;

/** One stream of a program, with the helper's mark of its end taken out. */
class Output {
  readonly captured: OutputCapture;
  /** Known once all that the program itself wrote has come. */
  exitCode: number | undefined;
  closed = false;
  readonly #splitter: Splitter;
  readonly #listen: (chunk: Buffer) => void;
  #digits: string | undefined;

  constructor(mark: string, maxBytes: number | undefined, listen: (chunk: Buffer) => void) {
    this.captured = new OutputCapture(maxBytes);
    this.#splitter = new Splitter(mark);
    this.#listen = listen;
  }

  push(chunk: Buffer): void {
    for (let [bytes, marked] of this.#splitter.push(chunk)) {
      if (this.#digits !== undefined && this.exitCode === undefined) {
        const wanted = EXIT_CODE_DIGITS - this.#digits.length;
        this.#digits += bytes.toString("latin1", 0, wanted);
        if (this.#digits.length === EXIT_CODE_DIGITS) this.exitCode = Number(this.#digits);
        bytes = bytes.subarray(wanted);
      }
      if (marked) this.#digits ??= "";
      if (bytes.length === 0) continue;
      this.captured.push(bytes);
      this.#listen(bytes);
    }
  }
}

/** Runs a program on the target. A timeout or an abort settles only once its processes there are gone. */
export function runRemotely(
  connection: Connection,
  argv: readonly string[],
  options: RunOptions & Required<Pick<RunOptions, "cwd" | "env">>,
): Promise<RunResult> {
  const { cwd, env, stdin = "", timeoutMs, signal, maxOutputBytes, onOutput } = options;
  const mark = `\x1e${connection.secrets.separator.slice(0, 16)}`;
  const output = (name: StreamName): Output => new Output(mark, maxOutputBytes, (chunk) => onOutput?.(name, chunk));
  const streams = { stdout: output("stdout"), stderr: output("stderr") };
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));

  return new Promise((resolve, reject) => {
    let pids: { group: string; owner: string } | undefined;
    let stopping: Promise<unknown> | undefined;
    let timedOut = false;
    let linger: NodeJS.Timeout | undefined;

    const stop = (): void => {
      if (pids) stopping ??= ask(connection, ["stop", id, pids.group], cwd).then(finish, fail);
    };
    const release = (): void => {
      clearTimeout(timer);
      clearTimeout(linger);
      signal?.removeEventListener("abort", stop);
      connection.forget(id);
    };
    const fail = (error: unknown): void => {
      release();
      reject(error);
    };
    const finish = (): void => {
      const { stdout, stderr } = streams;
      // Killing the relay's owner makes the helper stop forwarding the output of children that are still running.
      if (pids && !(stdout.closed && stderr.closed)) connection.tell(["kill", pids.owner]);
      release();
      if (signal?.aborted) reject(signal.reason);
      resolve({
        exitCode: timedOut ? -1 : (stdout.exitCode ?? stderr.exitCode ?? 137),
        stdout: stdout.captured.text(),
        stderr: stderr.captured.text(),
        truncated: stdout.captured.truncated || stderr.captured.truncated,
        timedOut,
      });
    };
    const frame = (kind: string, payload: Buffer): void => {
      if (kind === "fail") {
        fail(errorFrom(decodeText(payload), cwd));
        return;
      }
      if (kind === "started") {
        const [group = "", owner = ""] = payload.toString().split(" ");
        pids = { group, owner };
        if (timedOut || signal?.aborted) stop();
      } else if (kind === "closed") streams[payload.toString() as StreamName].closed = true;
      else streams[kind as StreamName].push(payload);
      const all = Object.values(streams);
      if (stopping || !all.every(({ closed, exitCode }) => closed || exitCode !== undefined)) return;
      clearTimeout(timer);
      if (all.every(({ closed }) => closed)) finish();
      else linger ??= setTimeout(finish, LINGER_MS);
    };
    const expire = (): void => {
      timedOut = true;
      stop();
    };

    const words = [cwd, Buffer.from(stdin), ...variables, "--", ...argv];
    const id = connection.start("run", words, { frame, dropped: fail });
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, Math.min(timeoutMs, MAX_TIMER_MS));
    signal?.addEventListener("abort", stop);
  });
}
