import type { Reporter } from "../line-check.ts";

/** A word of a line, and its index there. */
export interface Field {
  text: string;
  at: number;
}

interface Unit {
  name: string;
  min: number;
  max: number;
  /** The names of its values, from `min` on. */
  names?: string;
}

const UNITS: readonly Unit[] = [
  { name: "minute", min: 0, max: 59 },
  { name: "hour", min: 0, max: 23 },
  { name: "day of the month", min: 1, max: 31 },
  { name: "month", min: 1, max: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec" },
  { name: "day of the week", min: 0, max: 7, names: "sun mon tue wed thu fri sat" },
];
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Checks the five time fields of a job. Returns false if they are so wrong that the command's start is unclear. */
export function checkSchedule(fields: readonly Field[], report: Reporter): boolean {
  const values: number[][] = [];
  for (const [index, unit] of UNITS.entries()) {
    const { text, at } = fields[index] ?? { text: "", at: 0 };
    const items = text.split(",").map((item) => valuesOf(item, unit, (...finding) => report(at, ...finding)));
    if (items.includes(undefined)) {
      const found = text === "" ? "is missing" : `cannot be ${JSON.stringify(text.slice(0, 40))}`;
      const advice = "A job starts with five fields: minute, hour, day of the month, month and day of the week.";
      report(at, "error", "cron-field", `The ${unit.name} ${found}. ${advice}`);
      return false;
    }
    values.push(items.flatMap((item) => item ?? []));
  }
  const [minute, hour, day, , weekday] = fields as [Field, Field, Field, Field, Field];
  const [, , days = [], months = []] = values;
  const restricts = ({ text }: Field): boolean => !text.startsWith("*");
  if (restricts(day) && restricts(weekday)) {
    const message = "With both a day of the month and a day of the week, the job runs when either one matches.";
    report(day.at, "info", "cron-either-day", message);
  } else if (days.length > 0 && months.length > 0) {
    const happens = months.some((month) => Math.min(...days) <= (DAYS_IN_MONTH[month - 1] ?? 0));
    if (!happens) report(day.at, "warning", "cron-never", "That month has no such day, so the job never runs.");
  }
  if (minute.text === "*" && /^(\d+|\*\/\d+)$/.test(hour.text)) {
    report(minute.at, "info", "cron-every-minute", "This runs every minute of that hour. For once, make the minute 0.");
  }
  return true;
}

/**
 * The values that one item of a list stands for. It is empty after an error, and undefined if the item does not parse.
 */
function valuesOf(
  item: string,
  { name, min, max, names = "" }: Unit,
  report: (severity: "error" | "warning", code: string, message: string) => void,
): number[] | undefined {
  // In cronie and OpenBSD, `~` picks a random value from the range.
  const [, range, step] = /^(\*|\w+(?:-\w+)?|\w*~\w*)(?:\/(\d+))?$/.exec(item) ?? [];
  if (range === undefined) return undefined;
  const numberOf = (word: string | undefined, usual: number): number => {
    if (!word || word === "*") return usual;
    const index = names.split(" ").indexOf(word.slice(0, 3).toLowerCase());
    return /^\d+$/.test(word) ? Number(word) : index < 0 ? Number.NaN : min + index;
  };
  const ends = range.split(/[-~]/);
  const from = numberOf(ends[0], min);
  const last = numberOf(ends.at(-1), max);
  // Sunday is both 0 and 7.
  const to = max === 7 && last === 0 && from > 0 ? 7 : last;
  if (Number.isNaN(from + to)) return undefined;
  const outside = [from, to].find((value) => value < min || value > max);
  const every = Number(step ?? 1);
  if (outside !== undefined)
    report("error", "cron-field", `The ${name} must be from ${min} to ${max}, not ${outside}.`);
  else if (every === 0) report("error", "cron-field", "A step cannot be 0.");
  else if (from > to) report("error", "cron-field", `A range cannot wrap around. Write ${from}-${max},${min}-${to}.`);
  else if (step && ends.length === 1 && range !== "*") {
    report("error", "cron-field", `A step needs a range. Write ${from}-${max}/${step}.`);
  } else {
    if (every > max - min + 1) {
      report("warning", "cron-step", `A step counts only within its field, so ${item} is just ${name} ${from}.`);
    }
    return Array.from({ length: Math.floor((to - from) / every) + 1 }, (_, index) => from + index * every);
  }
  return [];
}
