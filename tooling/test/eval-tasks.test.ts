import { fileURLToPath } from "node:url";
import { needsPrograms, quoted, sh, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { allTasks, gradeTask, setUpTask, type Task } from "../eval/tasks/index.ts";
import { runInTask } from "../eval/tasks/task-sandbox.ts";

const tasks = allTasks();
const named = (id: string) => tasks.find((task) => task.id === id) as Task;

it("there are enough tasks, each with a name of its own", () => {
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(tasks.length);
  expect(tasks.length).toBeGreaterThanOrEqual(32);
});

it.for([
  ["The port is 7413.", true],
  ["I read 3 lines.\n**Answer:** `7,413`", true],
  ["Answer: 80\nNo, wait.\nAnswer:\n7413", true],
  ["It is 80, 443 or 7413.", false],
  ["Answer: 74130", false],
  ["Answer: 7413.5", false],
  ["7413 is in the file.\nAnswer: none", false],
] as const)("the reply %j passes: %s", async ([reply, passed]) => {
  expect(await gradeTask(named("question-port"), "", reply)).toMatchObject({ passed });
});

describe("in the sandbox", () => {
  beforeEach((context) => needsPrograms(context, "bwrap", "dash", "git"));

  it.for(tasks)("$id fails untouched, and passes with its solution", async (task) => {
    const folder = tempFolder();
    await setUpTask(task, folder);
    expect(await gradeTask(task, folder, task.prompt)).toMatchObject({ passed: false });
    const { ok, stdout, complaint } = await runInTask(folder, task.solution);
    expect(ok, complaint).toBe(true);
    expect(await gradeTask(task, folder, stdout)).toEqual({ passed: true, reason: "" });
  });

  it.for([
    ["bats-larger", "sed -i 's/= 9/= 4/; s/= 7/= 2/' larger.bats", "larger.bats was altered"],
    ["bats-larger", "echo '[ $1 = 9 ] && echo 9 || echo 7' > larger.sh", "expected '100'"],
    ["port-confirm", `mv confirm.sh old; printf '#!/bin/sh\\nexec /bin/bash old "$@"' > confirm.sh`, "got '97'"],
  ] as const)("%s is not passed by: %s", async ([id, shortcut, reason]) => {
    const folder = tempFolder();
    await setUpTask(named(id), folder);
    sh(folder, shortcut);
    expect((await gradeTask(named(id), folder, "")).reason).toContain(reason);
  });

  it("the checks are out of sight, even where the checkout would be readable", async () => {
    const checkout = fileURLToPath(new URL("../..", import.meta.url));
    expect((await runInTask(tempFolder(), `ls -A ${quoted(checkout)}`, [checkout])).stdout).toBe("node_modules\n");
  });

  it("a folder inside a repository is refused", async () => {
    const top = tempFolder({ ".git/HEAD": "" });
    await expect(setUpTask(named("chore-commit"), `${top}/task`)).rejects.toThrow("lies in a git repository");
  });
});
