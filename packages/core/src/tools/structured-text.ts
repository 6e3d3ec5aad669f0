/**
 * Converts an object or a list that a model sent in place of text. A list of strings becomes lines, and anything else
 * JSON.
 */
export function structuredText(value: object): string {
  return isLines(value) ? value.map(withLineEnd(value.length - 1)).join("") : JSON.stringify(value, null, 2);
}

/** Whether every number in a value is still the one that was written. Parsing rounds a 20-digit id. */
export function isExact(value: unknown): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== "object" || value === null || Object.values(value).every(isExact);
}

function isLines(value: object): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string");
}

function withLineEnd(last: number): (line: string, index: number) => string {
  return (line, index) => (index === last || line.endsWith("\n") ? line : `${line}\n`);
}
