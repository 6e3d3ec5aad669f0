import type { Task } from "./task.ts";

type Labels = (task: Task) => string[];

const sets: Labels = ({ set }) => (set ? [set, "short"] : []);
const SORTS: readonly Labels[] = [sets, ({ kind }) => [kind], ({ difficulty }) => [difficulty]];

/**
 * The tasks that `--tasks` asks for. Of words joined by a plus, names and words of one sort add up, while a set, a kind
 * and a difficulty narrow each other. A comma adds up such groups.
 */
export function chooseTasks(tasks: readonly Task[], list: string | undefined): Task[] {
  if (list === undefined) return tasks.filter(({ set }) => set !== "short-held-out");
  const chosen = list.split(",").flatMap((group) => tasksOf(tasks, group));
  return tasks.filter((task) => chosen.includes(task));
}

function tasksOf(tasks: readonly Task[], group: string): Task[] {
  const words = group.split("+").map((word) => word.trim());
  const known = tasks.flatMap((task) => [task.id, ...SORTS.flatMap((labels) => labels(task))]);
  const unknown = words.find((word) => !known.includes(word));
  if (unknown !== undefined) throw new Error(`No task has the name, kind, difficulty or set "${unknown}". See --list.`);

  const has = (task: Task, labels: Labels): boolean => labels(task).some((label) => words.includes(label));
  const asked = SORTS.filter((labels) => tasks.some((task) => has(task, labels)));
  const fits = (task: Task): boolean => asked.length > 0 && asked.every((labels) => has(task, labels));
  // A held-out task that ran by accident would be one no longer.
  const allowed = (task: Task): boolean => task.set !== "short-held-out" || has(task, sets);
  const found = tasks.filter((task) => words.includes(task.id) || (fits(task) && allowed(task)));
  if (found.length === 0) throw new Error(`No task fits "${group}". See --list.`);
  return found;
}
