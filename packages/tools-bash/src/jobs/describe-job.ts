import { plainText, type Workspace } from "@gaia/core";
import * as z from "zod";
import type { Tail } from "../shell/live-output.ts";

/** The parts of a `Job` that are shown. */
interface JobFacts {
  pid: number;
  command: string;
  exitCode: number | undefined;
  log: Tail;
}

export interface JobData {
  pid: number;
  command: string;
  state: "running" | "exited";
  exit_code: number | null;
  output: string;
}

export function jobSchema(): z.ZodObject {
  return z.object({
    pid: z.number().int(),
    command: z.string(),
    state: z.enum(["running", "exited"]),
    exit_code: z.number().int().nullable(),
    output: z.string(),
  });
}

/** A job in its wire shape. */
export function jobData({ pid, command, exitCode, log }: JobFacts): JobData {
  const state = exitCode === undefined ? "running" : "exited";
  return { pid, command, state, exit_code: exitCode ?? null, output: log.text() };
}

export function jobState({ exit_code }: JobData): string {
  return exit_code === null ? "running" : `exited with code ${exit_code}`;
}

/** The last of a job's output, from the start of a line where it can be. */
export function latestOutput({ output }: JobData, limit: number): string {
  const text = plainText(output).trimEnd();
  if (text.length <= limit) return text;
  const end = text.slice(text.length - limit).toWellFormed();
  return `[...]\n${end.slice(end.indexOf("\n") + 1)}`;
}

/** The command that stops a job and all that it started. */
export function stopCommand(pid: number | string, { system }: Workspace): string {
  return system.platform === "win32" ? `powershell -c "taskkill /t /f /pid ${pid}"` : `kill ${pid}`;
}
