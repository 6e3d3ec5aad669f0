import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { tryJson } from "@gaia/core";
import * as z from "zod";
import type { Exchange } from "./meter.ts";
import { settingsSchema } from "./settings.ts";
import type { Task } from "./tasks/index.ts";

const VERSION = 2;

const setupSchema = z.object({
  agent: z.string(),
  agentVersion: z.string(),
  model: z.string(),
  settings: settingsSchema,
});
const resultSchema = z.object({
  setup: setupSchema,
  task: z.string(),
  kind: z.string(),
  set: z.string().optional(),
  taskDigest: z.string(),
  repeat: z.number(),
  passed: z.boolean(),
  reason: z.string(),
  changedNothing: z.boolean(),
  ending: z.enum(["answered", "gave up", "out of steps", "out of time"]),
  /** It ran a command or wrote a file. */
  acted: z.boolean(),
  /** Missing if it was stopped at a limit. */
  exitCode: z.number().optional(),
  answer: z.string().optional(),
  notices: z.array(z.object({ level: z.enum(["info", "warning", "error"]), message: z.string() })),
  /** The text of each script that it saved, by its path. */
  scripts: z.record(z.string(), z.string()),
  seconds: z.number(),
  secondsToFirstToken: z.number().optional(),
  secondsToFirstAction: z.number().optional(),
  firstPromptTokens: z.number().optional(),
  /** The server's counts for each request; one that it did not give is left out. */
  steps: z.array(z.object({ prompt: z.number(), cached: z.number(), reply: z.number() }).partial()),
});

/** What one row of the table stands for. */
export type Setup = z.infer<typeof setupSchema>;
/** One attempt at one task. */
export type Result = z.infer<typeof resultSchema>;

export interface Transcript {
  exchanges: readonly Exchange[];
  events: readonly unknown[];
  stderr: string;
}

/** Equal for equal setups, and fit to be a folder's name. */
export function setupKey(setup: Setup): string {
  return `${setup.agent}-${digest(setupSchema.parse(setup))}`;
}

/** Changes when the task is edited, so that it is run again. */
export function taskDigest(task: Task): string {
  return digest(task);
}

/** Every result in the folder. Of two for one attempt, the later counts. */
export function readResults(folder: string): Result[] {
  const file = resultsFile(folder);
  const results = new Map<string, Result>();
  for (const [index, line] of (existsSync(file) ? readFileSync(file, "utf8") : "").split("\n").entries()) {
    const value = tryJson(line);
    // A run that was killed may have left half a line, whose attempt is simply made again.
    if (value === undefined) continue;
    const result = resultSchema.extend({ version: z.literal(VERSION) }).safeParse(value).data;
    if (!result) throw new Error(`Line ${index + 1} of ${file} is no result of version ${VERSION}. Use another --out.`);
    results.set(`${transcriptFile(folder, result)} ${result.taskDigest}`, result);
  }
  return [...results.values()];
}

/** Writes the transcript, then the line that marks the attempt as made. */
export function saveResult(folder: string, result: Result, { exchanges, ...outcome }: Transcript): void {
  const transcript = transcriptFile(folder, result);
  mkdirSync(dirname(transcript), { recursive: true });
  const whole = { version: VERSION, ...result, ...outcome, steps: withoutRepeats(exchanges) };
  writeFileSync(transcript, `${JSON.stringify(whole, undefined, 2)}\n`);
  const file = resultsFile(folder);
  const torn = existsSync(file) && /[^\n]$/.test(readFileSync(file, "utf8").slice(-1));
  appendFileSync(file, `${torn ? "\n" : ""}${JSON.stringify({ version: VERSION, ...result })}\n`);
}

export function transcriptFile(folder: string, { setup, task, repeat }: Result): string {
  return join(folder, setupKey(setup), `${task}.${repeat}.json`);
}

function resultsFile(folder: string): string {
  return join(folder, "results.jsonl");
}

/** Each request as what it changes in the one before: it keeps so many messages, and adds these. */
function withoutRepeats(exchanges: readonly Exchange[]): unknown[] {
  return exchanges.map(({ request: { messages, seed, ...fields }, reply }, step) => {
    const { messages: earlier = [], seed: _, ...earlierFields } = exchanges[step - 1]?.request ?? {};
    let kept = 0;
    while (kept < messages.length && isDeepStrictEqual(messages[kept], earlier[kept])) kept++;
    return {
      kept,
      added: messages.slice(kept),
      seed,
      reply,
      ...(!isDeepStrictEqual(fields, earlierFields) && { fields }),
    };
  });
}

function digest(value: unknown): string {
  const json = JSON.stringify(value, (_, part: unknown) => (part instanceof RegExp ? String(part) : part));
  return createHash("sha256").update(json).digest("hex").slice(0, 10);
}
