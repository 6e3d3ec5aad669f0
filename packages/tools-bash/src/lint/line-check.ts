import type { Diagnostic } from "./script-file.ts";

/** Records a finding on the line that is being checked. `at` is an index into that line. */
export type Flag = (at: number, severity: Diagnostic["severity"], code: string, message: string) => void;

/** Makes the `Flag` for one line, which counts from 1. */
export function flagInto(found: Diagnostic[], line: number, text: string): Flag {
  return (at, severity, code, message) => {
    found.push({ line, column: [...text.slice(0, at)].length + 1, severity, code, message });
  };
}

/** A text with what is in quotes or after a backslash overwritten by `_`, so that only its own syntax is left. */
export function withoutQuoted(text: string): string {
  return text.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs, (quoted) => "_".repeat(quoted.length));
}
