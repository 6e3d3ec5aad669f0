import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { batched, type Workspace } from "@gaia/core";
import { join } from "@gaia/core/path";
import { callShellCheck, type LintInput, type ShellCheck } from "./run-shellcheck.ts";
import type { ShellCheckComment } from "./shellcheck-report.ts";

/** This is about a second's work. Small batches keep the cores evenly busy and the progress line moving. */
const MAX_BATCH_LENGTH = 48 * 1024;
/** Windows limits the length of a command line. */
const MAX_BATCH_FILES = 100;
const BATCHES_PER_CORE = 4;

interface PendingCheck {
  text: string;
  flags: readonly string[];
  resolve(comments: ShellCheckComment[]): void;
  reject(error: unknown): void;
}

export interface BatchOptions extends Pick<LintInput, "signal" | "timeoutMs"> {
  /** A path in the host's scratch folder, for the copies that ShellCheck reads. */
  folder: string;
  /** Runs a task once a core is free. */
  onCore<Value>(task: () => Promise<Value>): Promise<Value>;
  cores: number;
}

/** Makes the scripts that are checked at the same moment share ShellCheck processes, the longest first. */
export function withBatches(shellCheck: ShellCheck, options: BatchOptions): ShellCheck {
  const enqueue = batched(async (requests: PendingCheck[]) => {
    for (const batch of intoBatches(requests, options.cores)) void runBatch(shellCheck, batch, options);
    return [];
  });
  return {
    ...shellCheck,
    inBatch: (text, flags) => new Promise((resolve, reject) => void enqueue({ text, flags, resolve, reject })),
  };
}

/**
 * Groups scripts that have the same flags. A long script gets its own batch, and starts first so that it does not end
 * last.
 */
function intoBatches(requests: readonly PendingCheck[], cores: number): PendingCheck[][] {
  const total = requests.reduce((sum, { text }) => sum + text.length, 0);
  const limit = Math.min(MAX_BATCH_LENGTH, total / cores / BATCHES_PER_CORE);
  const batches: PendingCheck[][] = [];
  const filling = new Map<string, { batch: PendingCheck[]; length: number }>();
  for (const request of requests.toSorted((a, b) => b.text.length - a.text.length)) {
    const key = request.flags.join(" ");
    let open = filling.get(key);
    if (!open || open.length + request.text.length > limit || open.batch.length === MAX_BATCH_FILES) {
      open = { batch: [], length: 0 };
      filling.set(key, open);
      batches.push(open.batch);
    }
    open.batch.push(request);
    open.length += request.text.length;
  }
  return batches;
}

/** Settles each request. If a batch fails, its scripts are checked alone, so that only the one at fault fails. */
async function runBatch(shellCheck: ShellCheck, batch: readonly PendingCheck[], options: BatchOptions): Promise<void> {
  const { folder, onCore, signal, timeoutMs } = options;
  const alone = ({ text, flags, resolve, reject }: PendingCheck): Promise<void> =>
    onCore(() => callShellCheck(shellCheck, [...flags, "-"], { stdin: text, signal, timeoutMs })).then(resolve, reject);
  const [first] = batch;
  if (first && batch.length === 1) return alone(first);
  // ShellCheck follows `source` into any file that it is given, and guesses from extensions. Random names prevent both.
  const copies = batch.map((request) => ({ ...request, path: join(folder, randomUUID()) }));
  try {
    const comments = await onCore(async () => {
      await saveCopies(shellCheck.host, folder, copies);
      return callShellCheck(shellCheck, [...(first?.flags ?? []), ...copies.map(({ path }) => path)], {
        signal,
        timeoutMs,
      });
    });
    for (const { path, resolve } of copies) resolve(comments.filter(({ file }) => file === path));
  } catch {
    await Promise.all(batch.map(alone));
  }
}

/** Outside a sandbox the copies are written directly, since a workspace's crash-safe writes are slower. */
async function saveCopies(
  host: Workspace,
  folder: string,
  copies: readonly { path: string; text: string }[],
): Promise<void> {
  if (host.confined)
    return void (await Promise.all(copies.map(({ path, text }) => host.write(path, Buffer.from(text)))));
  mkdirSync(folder, { recursive: true });
  for (const { path, text } of copies) writeFileSync(path, text, { flag: "wx" });
}
