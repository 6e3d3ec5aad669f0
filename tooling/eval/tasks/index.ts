import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BATS_TASKS } from "./bats-tasks.ts";
import { CHORE_TASKS } from "./chore-tasks.ts";
import { FIX_TASKS } from "./fix-tasks.ts";
import { PORT_TASKS } from "./port-tasks.ts";
import { questionTasks } from "./question-tasks.ts";
import type { Task } from "./task.ts";
import { runInTask } from "./task-sandbox.ts";
import { WRITE_TASKS } from "./write-tasks.ts";

export { type Grade, gradeTask } from "./grade.ts";
export type { Difficulty, Task, TaskKind } from "./task.ts";
export { type TaskFence, taskFence } from "./task-sandbox.ts";

/** Every task, in a fixed order. */
export function allTasks(): Task[] {
  return [...WRITE_TASKS, ...FIX_TASKS, ...PORT_TASKS, ...BATS_TASKS, ...questionTasks(), ...CHORE_TASKS];
}

/** Fills a new or empty folder with what the model starts from. */
export async function setUpTask(task: Task, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) throw new Error(`Cannot set up ${task.id}: ${folder} is not empty.`);
  for (const [name, content] of Object.entries(task.files ?? {})) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (task.setup === undefined) return;
  const { ok, complaint } = await runInTask(folder, task.setup);
  if (!ok) throw new Error(`Cannot set up ${task.id}: ${complaint}`);
}
