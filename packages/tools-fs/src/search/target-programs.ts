import { fallBackTo, installedPrograms, type RunResult, type Workspace } from "@gaia/core";
import { inParallel } from "./in-parallel.ts";
import { MEMORY_CAP } from "./ripgrep.ts";

/** Within the 128 KiB of arguments that any Linux allows. */
const BATCH_BYTES = 100_000;
const BATCHES_AT_ONCE = 8;
/** What the kernel counts for an argument beside its text, with room for a leading `./`. */
const ARGUMENT_BYTES = 11;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** Where a search runs its programs on another machine. */
export interface SearchPlace {
  workspace: Workspace;
  root: string;
  signal: AbortSignal | undefined;
  timeoutMs?: number;
}

export interface ProgramOutput extends Pick<RunResult, "exitCode" | "stderr"> {
  stdout: Buffer;
}

/**
 * Runs the command that `argvFor` makes from the path of an installed program. Undefined if that is missing, is
 * stopped, or prints too much; the search then does the work by itself.
 */
export async function runInstalled(
  { workspace, root, signal, timeoutMs }: SearchPlace,
  name: string,
  argvFor: (program: string) => string[],
  stdin?: Uint8Array,
): Promise<ProgramOutput | undefined> {
  const programs = await installedPrograms(workspace);
  const program = await programs.find(name);
  if (program === undefined) return undefined;
  const chunks: Uint8Array[] = [];
  const tooMuch = new AbortController();
  let size = 0;
  const ended = await workspace
    .run([...MEMORY_CAP, ...argvFor(program)], {
      cwd: root,
      env: { PATH: programs.env.PATH, LC_ALL: "C" },
      stdin,
      timeoutMs,
      signal: AbortSignal.any([tooMuch.signal, ...(signal ? [signal] : [])]),
      onOutput(stream, chunk): void {
        if (stream !== "stdout") return;
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) tooMuch.abort();
        else chunks.push(chunk);
      },
    })
    .catch(fallBackTo(undefined));
  return ended && !ended.timedOut ? { ...ended, stdout: Buffer.concat(chunks) } : undefined;
}

/** Does a task for as many files at a time as fit a command line, where each takes `extraBytes` more than its name. */
export function inBatches(
  files: readonly string[],
  signal: AbortSignal | undefined,
  task: (batch: string[]) => Promise<void>,
  extraBytes = 0,
): Promise<void> {
  const batches: string[][] = [];
  let bytes = Infinity;
  for (const file of files) {
    if (bytes > BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += Buffer.byteLength(file) + ARGUMENT_BYTES + extraBytes;
  }
  return inParallel(batches, signal, task, BATCHES_AT_ONCE);
}

/** As `String.split`. */
export function splitBytes(bytes: Buffer, separator: string): Buffer[] {
  return bytes
    .toString("latin1")
    .split(separator)
    .map((part) => Buffer.from(part, "latin1"));
}
