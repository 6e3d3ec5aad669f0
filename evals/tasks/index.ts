import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BATS_TASKS } from "./bats-tasks.ts";
import { CHORE_TASKS } from "./chore-tasks.ts";
import { FIX_TASKS } from "./fix-tasks.ts";
import { type FolderState, folderState } from "./folder-state.ts";
import { heldOutQuestions } from "./held-out-questions.ts";
import { HELD_OUT_REQUESTS } from "./held-out-requests.ts";
import { HELD_OUT_SCRIPTS } from "./held-out-scripts.ts";
import { PORT_TASKS } from "./port-tasks.ts";
import { questionTasks } from "./question-tasks.ts";
import type { Task, TaskSet } from "./task.ts";
import { runInTask } from "./task-sandbox.ts";
import { tuningQuestions } from "./tuning-questions.ts";
import { TUNING_REQUESTS } from "./tuning-requests.ts";
import { TUNING_SCRIPTS } from "./tuning-scripts.ts";
import { WRITE_TASKS } from "./write-tasks.ts";

export { chooseTasks } from "./choose.ts";
export { type Grade, gradeTask } from "./grade.ts";
export type { Difficulty, Task, TaskKind } from "./task.ts";

/** Every task, in a fixed order. */
export function allTasks(): Task[] {
  const inSet = (set: TaskSet, tasks: Task[]): Task[] => tasks.map((task) => ({ ...task, set }));
  return [
    ...[...WRITE_TASKS, ...FIX_TASKS, ...PORT_TASKS, ...BATS_TASKS, ...questionTasks(), ...CHORE_TASKS],
    ...inSet("short-tuning", [...tuningQuestions(), ...TUNING_SCRIPTS, ...TUNING_REQUESTS]),
    ...inSet("short-held-out", [...heldOutQuestions(), ...HELD_OUT_SCRIPTS, ...HELD_OUT_REQUESTS]),
  ];
}

/** Fills a new or empty folder with what the model starts from, and gives its state for the grader. */
export async function setUpTask(task: Task, folder: string): Promise<FolderState> {
  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) throw new Error(`Cannot set up ${task.id}: ${folder} is not empty.`);
  for (const [name, content] of Object.entries(task.files ?? {})) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (task.setup !== undefined) {
    const { ok, complaint } = await runInTask(folder, task.setup);
    if (!ok) throw new Error(`Cannot set up ${task.id}: ${complaint}`);
  }
  return folderState(folder);
}
