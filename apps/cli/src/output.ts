import { writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { stdoutWasClosed } from "./descriptors.ts";
import { EXIT } from "./exit-codes.ts";

const CAUSES: Partial<Record<string, string>> = {
  EBADF: "stdout is closed, or not open for writing",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file has reached its size limit",
  ENOSPC: "the disk is full (no space left on device)",
};

/** The exit code for an error of stdout. A reader that leaves a socket with unread data resets it. */
export function exitCodeOfWrite({ code }: NodeJS.ErrnoException): number {
  return code === "EPIPE" || code === "ECONNRESET" ? EXIT.readerGone : EXIT.failed;
}

/**
 * Makes stdout report every failed write, and tells the user the cause. The function that it returns waits for
 * the output, and gives an exit code if some was lost.
 */
export function watchOutput(): () => Promise<number | undefined> {
  const { stdout, stderr } = process;
  let exitCode: number | undefined;
  writeFilesWhole(stdout);
  stderr.on("error", () => {});
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (exitCode !== undefined) return;
    exitCode = exitCodeOfWrite(error);
    if (exitCode === EXIT.failed)
      stderr.write(`gaia-bash: Cannot write the output: ${CAUSES[error.code ?? ""] ?? error.message}.\n`);
  });
  return async () => {
    for (const stream of [stdout, stderr]) {
      if (stream.writableLength > 0) await new Promise((resolve) => stream.write("", resolve));
      // A stream reports its error only after the write has returned.
      await new Promise(setImmediate);
    }
    return exitCode;
  };
}

/** To a file or device, Node writes once and ignores how much was taken, so a full disk cuts the text in silence. */
function writeFilesWhole(stdout: NodeJS.WritableStream & Pick<Socket, "_write">): void {
  if (stdout instanceof Socket) return;
  const closed = stdoutWasClosed();
  stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      if (closed) throw Object.assign(new Error("stdout is closed"), { code: "EBADF" });
      writeFileSync(1, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}
