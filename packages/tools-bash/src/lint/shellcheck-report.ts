import * as z from "zod";
import type { Diagnostic } from "./script-file.ts";

export const SEVERITIES = ["error", "warning", "info", "style"] as const;

/** Lines and columns count from 1, and a column is a code point. */
export interface Position {
  line: number;
  column: number;
}

export interface Replacement extends Position {
  endLine: number;
  endColumn: number;
  replacement: string;
}

/** One finding, as ShellCheck reports it. */
export interface ShellCheckComment extends Position {
  /** The file's name, or `-` for stdin. */
  file: string;
  level: Diagnostic["severity"];
  code: number;
  message: string;
  fix?: { replacements: Replacement[] } | null;
}

/** Reads ShellCheck's `json1` format. Undefined for anything else. */
export function parseComments(json: string): ShellCheckComment[] | undefined {
  const place = { line: z.number(), column: z.number() };
  const replacement = z.object({ ...place, endLine: z.number(), endColumn: z.number(), replacement: z.string() });
  const fix = z.object({ replacements: z.array(replacement) }).nullish();
  const comment = z.object({
    ...place,
    file: z.string(),
    level: z.enum(SEVERITIES),
    code: z.number(),
    message: z.string(),
    fix,
  });
  try {
    return z.object({ comments: z.array(comment) }).parse(JSON.parse(json)).comments;
  } catch {
    return undefined;
  }
}
