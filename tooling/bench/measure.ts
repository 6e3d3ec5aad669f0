import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Argv, ScratchProject } from "./scratch-project.ts";

/** One line of the table. It is met if the value is no more than the target. */
export interface Row {
  measure: string;
  value: number;
  /** Absent from a figure that is only reported. */
  target?: number;
  /** A ratio has none. */
  unit?: "MB" | "bytes" | "count";
  /** What the value was worked out from. */
  detail?: string;
}

/** The median of each sample, taken in turns so that a busy spell weighs on all alike. A first round is thrown away. */
export async function medians<Name extends string>(
  rounds: number,
  samples: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const taken = (Object.keys(samples) as Name[]).map((name) => ({ name, values: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { name, values } of taken) values.push(await samples[name]());
  }
  const entries = taken.map(({ name, values }) => [name, values.slice(1).sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(entries);
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function ratio(measure: string, ours: number, base: number, target?: number, unit = "ms"): Row {
  const shown = (value: number): string => `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
  return { measure, value: ours / base, target, detail: `${shown(ours)} / ${shown(base)}` };
}

/** Sums up ratios that share a target in one row, which gives the highest and says which it was. */
export function highest(measure: string, rows: readonly Row[]): Row {
  const top = rows.reduce((worst, row) => (worst.value >= row.value || Number.isNaN(worst.value) ? worst : row));
  return { ...top, measure, detail: [top.measure, top.detail].filter(Boolean).join(": ") };
}

/** Sums up checks in one row, which counts those that missed their target and names them. */
export function missed(measure: string, rows: readonly Row[]): Row {
  const failed = rows.filter((row) => !isMet(row));
  const detail = failed.map((row) => `${row.measure}: ${row.detail ?? row.value}`).join("; ");
  return { measure, value: failed.length, target: 0, unit: "count", detail };
}

export function isMet({ value, target }: Row): boolean {
  return target === undefined || value <= target;
}

/** What `memory-probe.cjs` reports, in megabytes. */
export interface Memory {
  peak: number;
  resident: number;
  /** The heap and its buffers. */
  held: number;
}

/** Runs an app under `memory-probe.cjs`, and reads what that last wrote. */
export function withMemoryProbe(
  project: ScratchProject,
  ...args: string[]
): { argv: Argv; env: NodeJS.ProcessEnv; file: string; read(): Memory } {
  const file = join(project.folder, "memory.json");
  return {
    argv: [process.execPath, "--require", fileURLToPath(new URL("memory-probe.cjs", import.meta.url)), ...args],
    env: { MEMORY_REPORT: file },
    file,
    read: () => JSON.parse(readFileSync(file, "utf8")),
  };
}
