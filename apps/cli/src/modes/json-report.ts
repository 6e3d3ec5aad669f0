import type { Undo } from "@gaia/bash-agent";
import type { Denial } from "@gaia/core";

/** The one object that `--json` writes. It has every field, however the run ends. */
export interface JsonReport {
  answer: string;
  error: { code: string; message: string } | null;
  files_changed: Awaited<ReturnType<Undo["changes"]>>["files"];
  /** The reasons why `files_changed` may be incomplete. */
  unknown_changes: string[];
  denied: Denial[];
  warnings: string[];
  usage: { prompt_tokens: number; completion_tokens: number; total_tokens: number; cached_tokens: number };
  steps: number;
  /** The name of each call, in order. */
  tools_used: string[];
  model: string | null;
  session: string | null;
  target: string | null;
}

/** Writes the report, with empty values for what is not given. */
export function writeReport(exitCode: number, known: Partial<JsonReport>): void {
  const empty: JsonReport = {
    answer: "",
    error: null,
    files_changed: [],
    unknown_changes: [],
    denied: [],
    warnings: [],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0, cached_tokens: 0 },
    steps: 0,
    tools_used: [],
    model: null,
    session: null,
    target: null,
  };
  const given = Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined));
  const duration_ms = Math.round(process.uptime() * 1000);
  process.stdout.write(
    `${JSON.stringify({ ok: exitCode === 0, exit_code: exitCode, ...empty, ...given, duration_ms })}\n`,
  );
}
