import type { Diagnostic } from "./script-file.ts";

/** Records a finding on the line that is being checked. `at` is an index into that line. */
export type Reporter = (at: number, severity: Diagnostic["severity"], code: string, message: string) => void;

/** Makes the reporter for one line. `line` counts from 1. */
export function reporterFor(found: Diagnostic[], line: number, text: string): Reporter {
  return (at, severity, code, message) => {
    found.push({ line, column: [...text.slice(0, at)].length + 1, severity, code, message });
  };
}

/** Overwrites quoted and escaped text with `_`, so that a search finds only syntax and positions stay the same. */
export function withoutQuoted(text: string): string {
  return text.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'/gs, (quoted) => "_".repeat(quoted.length));
}
