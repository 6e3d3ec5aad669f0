import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { OutputCapture } from "../text/output-capture.ts";
import { errorCode, fileError } from "./file-errors.ts";
import { hostSystem } from "./host/index.ts";
import { spawnArguments } from "./host/windows-git-bash.ts";
import type { RunOptions, RunResult } from "./workspace.ts";

/** How long a finished program's pipes stay open for children that it left behind. */
const LINGER_MS = 200;
/** Node's timers fire at once beyond this. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs a host program in a session of its own, so that it has no terminal to prompt on and dies as a group. */
export function runProcess(argv: readonly string[], options: RunOptions & { cwd: string }): Promise<RunResult> {
  const { cwd, env, stdin, timeoutMs, signal, maxOutputBytes, onOutput } = options;
  const [program = "", ...given] = argv;
  const { args, ...quoting } = spawnArguments(program, given);
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...quoting, cwd, env, detached: hostSystem.posix, windowsHide: true });
    const captured = { stdout: new OutputCapture(maxOutputBytes), stderr: new OutputCapture(maxOutputBytes) };
    let timedOut = false;
    let linger: NodeJS.Timeout | undefined;
    const kill = (): void => {
      if (child.pid !== undefined) hostSystem.killTree(child.pid);
    };
    const expire = (): void => {
      timedOut = true;
      kill();
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(expire, Math.min(timeoutMs, MAX_TIMER_MS));
    signal?.addEventListener("abort", kill);

    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.on("data", (chunk: Buffer) => {
        captured[name].push(chunk);
        onOutput?.(name, chunk);
      });
    }
    // A program is free to exit without reading its input.
    child.stdin?.on("error", () => {}).end(stdin);

    child.on("error", (error) => {
      // A search of the PATH that found nothing says EACCES if one of its folders could not be entered.
      const searchFailed = errorCode(error) === "EACCES" && !program.includes("/");
      if (errorCode(error) !== "ENOENT" && !searchFailed) reject(error);
      else if (!existsSync(cwd)) reject(fileError("ENOENT", cwd));
      else resolve({ exitCode: 127, stdout: "", stderr: `${program}: not found\n`, truncated: false, timedOut });
    });
    child.on("exit", () => {
      clearTimeout(timer);
      // The immediate lets a busy event loop read what is already in the pipes.
      linger = setTimeout(() => setImmediate(() => closePipes(child)), LINGER_MS);
    });
    child.on("close", (code, killedBy) => {
      clearTimeout(timer);
      clearTimeout(linger);
      signal?.removeEventListener("abort", kill);
      if (signal?.aborted) return reject(signal.reason);
      resolve({
        exitCode: timedOut ? -1 : (code ?? 128 + (killedBy ? constants.signals[killedBy] : 0)),
        stdout: captured.stdout.text(),
        stderr: captured.stderr.text(),
        truncated: captured.stdout.truncated || captured.stderr.truncated,
        timedOut,
      });
    });
  });
}

function closePipes(child: ChildProcess): void {
  child.stdout?.destroy();
  child.stderr?.destroy();
}
