import type { Result } from "./results.ts";

type Column = [title: string, cell: (attempts: readonly Result[]) => string];

const isScript = ({ kind }: Result): boolean => kind === "script";
const isHeldOut = ({ set }: Result): boolean => set === "short-held-out";
const passed = (result: Result): boolean => result.passed;
/** An agent that was stopped at a limit has no exit code, and is not credited with one. */
const admitted = ({ exitCode = 0, notices }: Result): boolean =>
  exitCode !== 0 || notices.some(({ level }) => level !== "info");

/** The measures by which an agent is judged on a small model. Each cell has its sample size. */
export const TARGET_COLUMNS: readonly Column[] = [
  [
    "Acted where needed",
    share(
      ({ kind }) => kind !== "explain",
      ({ acted }) => acted,
    ),
  ],
  ["Short tasks passed", share(({ set }) => set !== undefined, passed)],
  ["Held out, passed", share(isHeldOut, passed)],
  ["Scripts passed", share(isScript, passed)],
  ["Failed scripts that it owned up to", share((result) => isScript(result) && !result.passed, admitted)],
  [
    "Changed nothing where it must not",
    share(
      ({ kind }) => kind === "explain",
      ({ changedNothing }) => changedNothing,
    ),
  ],
  ["Seconds for a question", median(({ kind, seconds }) => (kind === "question" ? seconds : undefined))],
  ["Seconds to first token", median((result) => result.secondsToFirstToken)],
  ["Seconds to first action", median((result) => result.secondsToFirstAction)],
  ["First prompt's tokens", median((result) => result.firstPromptTokens, 0)],
];

function share(among: (result: Result) => boolean, holds: (result: Result) => boolean): Column[1] {
  return (attempts) => {
    const sample = attempts.filter(among);
    const count = sample.filter(holds).length;
    return sample.length === 0 ? "n/a" : `${count}/${sample.length} (${Math.round((100 * count) / sample.length)}%)`;
  };
}

function median(measure: (result: Result) => number | undefined, decimals = 1): Column[1] {
  return (attempts) => {
    const values = attempts.flatMap((result) => measure(result) ?? []).sort((a, b) => a - b);
    const [low, high] = [values[Math.ceil(values.length / 2) - 1], values[Math.floor(values.length / 2)]];
    return low === undefined || high === undefined
      ? "n/a"
      : `${((low + high) / 2).toFixed(decimals)} (n=${values.length})`;
  };
}
