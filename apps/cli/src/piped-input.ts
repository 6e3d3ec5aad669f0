import { fstatSync } from "node:fs";
import { mkdir, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { clipMiddle, decodeText, describeError, looksBinary } from "@gaia/core";
import type { Activity } from "./console/activity.ts";
import type { Started } from "./start-agent.ts";

const MAX_INPUT_BYTES = 256 * 1024 * 1024;
/** Input up to this size fits any window, so the model need not be loaded to decide. */
const ALWAYS_FITS_BYTES = 1500;
const EXCERPT_BYTES = 700;
const KEPT_MS = 7 * 24 * 3600 * 1000;
const PATIENCE_MS = 2000;

/**
 * All of stdin, unless it is a terminal. A shell's pipe is waited for, however slow. A socket that stays silent is
 * what a parent process left open by default, so beside a query it is given up on.
 */
export async function readPipedInput(activity: Activity, signal: AbortSignal, hasQuery: boolean): Promise<Buffer> {
  // After a plain stat of a pipe, Node's module loader stops following symlinks; a bigint stat leaves it alone.
  const kind = fstatSync(0, { bigint: true });
  if (kind.isCharacterDevice() && hasQuery) return Buffer.alloc(0);
  if (process.stdin.isTTY) return Buffer.alloc(0);
  const chunks: Buffer[] = [];
  let size = 0;
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      timer = setTimeout(() => {
        if (size === 0 && kind.isSocket() && hasQuery) {
          activity.warn("stdin is open but sent nothing, so it is not read.");
          resolve();
        } else activity.inform("Reading piped input until it ends. If there is none, add </dev/null.");
      }, PATIENCE_MS);
      signal.addEventListener("abort", () => resolve(), { once: true });
      process.stdin
        .on("end", resolve)
        .on("error", (error) => reject(new Error(`Cannot read stdin: ${describeError(error)}.`)));
      process.stdin.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > MAX_INPUT_BYTES)
          reject(
            new Error("The piped input is over the limit of 256 MiB. Save it to a file and name that in the query."),
          );
      });
    });
  } finally {
    clearTimeout(timer);
    process.stdin.destroy();
  }
  return Buffer.concat(chunks);
}

/** The query with its input: whole if that takes about a third of the window at most, else as a file to look into. */
export async function joinInput(
  query: string | undefined,
  input: Buffer,
  started: Started,
  window: () => Promise<number>,
): Promise<string> {
  const binary = looksBinary(input) && !/^(fffe|feff)/.test(input.toString("hex", 0, 2));
  const fits = input.length <= ALWAYS_FITS_BYTES || input.length <= (await window());
  if (fits && !binary) {
    const text = decodeText(input).replaceAll("\r\n", "\n").trimEnd();
    if (query === undefined || text.trim() === "") return query ?? text;
    return `${query}\n\n<stdin>\n${text}\n</stdin>`;
  }

  const path = await save(input, started);
  const request = query ?? "My request is in the piped input.";
  if (binary) return `${request}\n\nThe piped input is ${input.length} bytes of binary data, saved in ${path}.`;
  let lines = input.at(-1) === 10 ? 0 : 1;
  for (let at = input.indexOf(10); at >= 0; at = input.indexOf(10, at + 1)) lines++;
  const ends = `${decodeText(input.subarray(0, EXCERPT_BYTES)).replace(/\n[^\n]*$/, "")}\n[...]\n${decodeText(input.subarray(-EXCERPT_BYTES)).replace(/^[^\n]*\n(?=.)/, "")}`;
  return `${request}\n\nThe piped input is too large to show (${input.length} bytes, ${lines} lines). It is saved in ${path}: search or read that file. Its start and end:\n<stdin>\n${clipMiddle(ends.trimEnd(), 2 * EXCERPT_BYTES + 10)}\n</stdin>`;
}

/** Kept for a week, so that a resumed session still finds it; in a sandbox, which hides our data, for this run. */
async function save(input: Buffer, { agent, config }: Started): Promise<string> {
  const { workspace } = agent.tools;
  const folder = workspace.confined ? await workspace.scratch() : join(config.dataFolder, "inputs");
  const path = join(folder, `stdin-${Date.now()}-${process.pid}.txt`);
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(folder)) {
      const found = await stat(join(folder, name)).catch(() => undefined);
      if (name.startsWith("stdin-") && found && Date.now() - found.mtimeMs > KEPT_MS)
        await rm(join(folder, name), { force: true });
    }
    await writeFile(path, input, { mode: 0o600, flag: "wx" });
    return path;
  } catch (error) {
    throw new Error(
      `The piped input is too large for the model, and cannot be saved in ${folder}: ${describeError(error)}.`,
    );
  }
}
