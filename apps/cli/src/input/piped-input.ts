import { fstatSync } from "node:fs";
import { describeError } from "@gaia/core";
import { stdinIsPipeline } from "../input-source.ts";
import { setTimeoutAfterInput } from "./timing.ts";

const MAX_INPUT_BYTES = 256 * 1024 * 1024;
const WAIT_MS = 2000;
/** Programs that use --json-events usually leave stdin open, and should not wait two seconds for every query. */
const SHORT_WAIT_MS = 250;
const MAX_SILENCE_S = 30;
const HOW_TO_WAIT = "To make gaia-bash wait for slow input, pass it through `cat |`.";

export const LATE_INPUT = `Input arrived on stdin after the work had started without it, so the run has failed. ${HOW_TO_WAIT}`;

export interface PipedInput {
  bytes: Buffer;
  /** Aborted if data arrives on stdin after we have stopped waiting for it. */
  late: AbortSignal;
}

interface ReadOptions {
  signal: AbortSignal;
  /** Input is `needed` if it is the query, and `unlikely` in modes whose callers usually leave stdin open and empty. */
  expected: "needed" | "possible" | "unlikely";
  inform(message: string): void;
}

/**
 * Reads all of stdin, unless it is a terminal. A shell pipeline is waited for however slow it is. A pipe or socket that
 * a parent process left open may never send anything, so if there is a query, that wait is limited.
 */
export async function readPipedInput({ signal, expected, inform }: ReadOptions): Promise<PipedInput> {
  const late = new AbortController();
  // After a plain stat of a pipe, Node's module loader stops following symlinks; a bigint stat leaves it alone.
  const kind = fstatSync(0, { bigint: true });
  if (kind.isDirectory()) throw new Error("Cannot read stdin: it is a directory.");
  if ((kind.isCharacterDevice() && expected !== "needed") || process.stdin.isTTY)
    return { bytes: Buffer.alloc(0), late: late.signal };

  const chunks: Buffer[] = [];
  let size = 0;
  let reading = true;
  let cancelTimer = (): void => {};
  const after = (milliseconds: number, act: () => void): void => {
    cancelTimer = setTimeoutAfterInput(act, milliseconds);
  };
  try {
    await new Promise<void>((resolve, reject) => {
      after(expected === "unlikely" ? SHORT_WAIT_MS : WAIT_MS, () => {
        const waits = size > 0 || expected === "needed" || kind.isFile() || (kind.isFIFO() && stdinIsPipeline());
        if (!waits && expected === "unlikely") return resolve();
        if (!waits && kind.isSocket()) {
          inform("stdin is open but has sent nothing, so the work begins without it.");
          return resolve();
        }
        inform("Reading piped input until it ends. If there is none, add </dev/null.");
        if (waits !== false) return;
        const silent = `stdin is an open pipe that sent nothing for ${MAX_SILENCE_S} seconds. If there is no input, add </dev/null. ${HOW_TO_WAIT}`;
        after(MAX_SILENCE_S * 1000 - WAIT_MS, () => size === 0 && reject(new Error(silent)));
      });
      signal.addEventListener("abort", () => resolve(), { once: true });
      process.stdin
        .on("end", resolve)
        .on("error", (error) => reject(new Error(`Cannot read stdin: ${describeError(error)}.`)))
        .on("data", (chunk: Buffer) => {
          if (!reading) return late.abort();
          chunks.push(chunk);
          size += chunk.length;
          if (size > MAX_INPUT_BYTES)
            reject(
              new Error("The piped input is over the limit of 256 MiB. Save it to a file and name that in the query."),
            );
        });
    });
  } finally {
    reading = false;
    cancelTimer();
    if (size > 0) process.stdin.destroy();
  }
  return { bytes: Buffer.concat(chunks.splice(0)), late: late.signal };
}
