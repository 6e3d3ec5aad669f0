import { type Result, setupKey } from "./results.ts";
import { TARGET_COLUMNS } from "./targets.ts";

const Z_95 = 1.96;
const COLUMNS = [
  "Agent",
  "Passed",
  "95% interval",
  "Steps",
  "Prompt tokens processed",
  "Prompt tokens cached",
  "Cached after the first request",
  "Reply tokens",
  "Seconds",
];

/** Markdown: two tables for each model and settings, with one row for each agent. */
export function report(results: readonly Result[]): string {
  const tables = groupBy(results, ({ setup }) => setupKey({ ...setup, agent: "", agentVersion: "" }));
  return tables.map(table).join("\n\n");
}

/** Wilson's interval for a share seen in `size` trials, which unlike the usual one has a width at 0% and 100%. */
export function wilsonInterval(share: number, size: number): [number, number] {
  const pull = Z_95 ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return [Math.max(0, centre - reach), Math.min(1, centre + reach)];
}

type Group = [Result, ...Result[]];

function table(results: Group): string {
  const { model, settings } = results[0].setup;
  const { contextSize, maxTokens, maxSteps, temperature, thinking, cold, seed, timeLimit } = settings;
  const own = "as each agent likes";
  const thinks = thinking === undefined ? own : thinking ? "on" : "off";
  const rows = groupBy(results, ({ setup }) => setupKey(setup));
  return [
    `${model}: window ${contextSize}, replies up to ${maxTokens} tokens, temperature ${temperature ?? own}, ` +
      `thinking ${thinks}, seed ${seed}, ${cold ? "cold" : "warm"} cache, ` +
      `at most ${maxSteps} steps and ${timeLimit} s an attempt. Seconds and tokens are medians.`,
    "",
    ...markdown(
      ["Agent", ...TARGET_COLUMNS.map(([title]) => title)],
      rows.map((attempts) => [label(attempts), ...TARGET_COLUMNS.map(([, cell]) => cell(attempts))]),
    ),
    "",
    "Over all tasks, with steps, tokens and seconds as means per attempt:",
    "",
    ...markdown(COLUMNS, rows.map(row)),
    "",
    ...rows.map(note),
  ].join("\n");
}

function markdown(titles: string[], rows: string[][]): string[] {
  return [titles, titles.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}

function row(attempts: Group): string[] {
  const tasks = groupBy(attempts, ({ task }) => task);
  // Repeats of a task tend to end alike, so the tasks are the sample, and each weighs the same.
  const share = sum(tasks, (repeats) => passes(repeats) / repeats.length) / tasks.length;
  const [low, high] = wilsonInterval(share, tasks.length);
  const steps = attempts.flatMap((attempt) => attempt.steps);
  const later = attempts.flatMap((attempt) => attempt.steps.slice(1)).filter(({ prompt }) => prompt);
  const mean = (total: number): string => Math.round(total / attempts.length).toLocaleString("en-US");
  const tokens = (kind: keyof Result["steps"][number], of = steps): number => sum(of, (step) => step[kind] ?? 0);
  const counted = steps.some(({ prompt }) => prompt !== undefined);
  const cacheKnown = steps.some(({ cached }) => cached !== undefined);
  return [
    label(attempts),
    `${passes(attempts)}/${attempts.length} (${percent(share)})`,
    `${percent(low)} to ${percent(high)}`,
    (steps.length / attempts.length).toFixed(1),
    counted ? mean(tokens("prompt") - tokens("cached")) : "n/a",
    cacheKnown ? mean(tokens("cached")) : "n/a",
    cacheKnown && later.length > 0
      ? `${percent(tokens("cached", later) / tokens("prompt", later))} (n=${later.length})`
      : "n/a",
    counted ? mean(tokens("reply")) : "n/a",
    (sum(attempts, ({ seconds }) => seconds) / attempts.length).toFixed(1),
  ];
}

function note(attempts: Group): string {
  const tasks = groupBy(attempts, ({ task }) => task).length;
  const endings = groupBy(attempts, ({ ending }) => ending).map((group) => `${group[0].ending} ${group.length}`);
  const uncounted = attempts.flatMap(({ steps }) => steps).filter(({ prompt }) => prompt === undefined).length;
  const gap = uncounted > 0 ? ` Requests without token counts: ${uncounted}.` : "";
  return `- ${label(attempts)}: ${tasks} ${tasks === 1 ? "task" : "tasks"}; ${endings.sort().join(", ")}.${gap}`;
}

function label([{ setup }]: Group): string {
  return `${setup.agent} ${setup.agentVersion}`;
}

function passes(attempts: Group): number {
  return attempts.filter(({ passed }) => passed).length;
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

function sum<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

function groupBy(results: readonly Result[], key: (result: Result) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const result of results) groups.set(key(result), [...(groups.get(key(result)) ?? []), result] as Group);
  return [...groups.values()];
}
