import { looseName } from "./resolve-name.ts";

/** The name of the time limit parameter, in every tool that has one. */
export const TIME_LIMIT = "timeout_ms";

const NAME = /^(?:max|command|exec|execution)?(?:timeout|timelimit|maxtime)(?:in)?([a-z]*)$/;
const AMOUNT = /^\s*(-?\d*\.?\d+)\s*([a-z]*)\s*$/;
const UNITS: readonly [name: RegExp, milliseconds: number][] = [
  [/^(ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hours?)$/, 3_600_000],
];

/** Whether a parameter is a time limit by any of its usual names, such as `timeout` or `timeLimitSeconds`. */
export function namesTimeLimit(key: string): boolean {
  const unit = NAME.exec(looseName(key))?.[1];
  return unit === "" || (unit !== undefined && sizeOf(unit) !== undefined);
}

/** A time limit in milliseconds, by the unit in its value or else its name. Any other value is returned unchanged. */
export function inMilliseconds(key: string, value: unknown): unknown {
  if (typeof value !== "number" && typeof value !== "string") return value;
  const [, digits, ownUnit] = AMOUNT.exec(String(value).toLowerCase()) ?? [];
  if (digits === undefined) return value;
  const amount = Number(digits);
  const unit = ownUnit || NAME.exec(looseName(key))?.[1] || (looksLikeSeconds(amount) ? "s" : "ms");
  const size = sizeOf(unit);
  return size === undefined ? value : Math.ceil(amount * size);
}

function sizeOf(unit: string): number | undefined {
  return UNITS.find(([name]) => name.test(unit))?.[1];
}

/** Models have learnt `timeout` in both units. Nobody wants 30 ms, and 1800 is half an hour rather than 1.8 s. */
function looksLikeSeconds(amount: number): boolean {
  return amount < 1000 || (amount % 600 === 0 && amount % 1000 !== 0);
}
