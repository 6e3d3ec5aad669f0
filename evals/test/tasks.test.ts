import { fileURLToPath } from "node:url";
import { needsPrograms, quoted, sh, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { allTasks, chooseTasks, gradeTask, setUpTask, type Task } from "../tasks/index.ts";
import { saving } from "../tasks/script-helpers.ts";
import type { QuestionTask } from "../tasks/task.ts";
import { runInTask } from "../tasks/task-sandbox.ts";

const tasks = allTasks();
const named = (id: string) => tasks.find((task) => task.id === id) as Task;

async function begin(task: Task) {
  const folder = tempFolder();
  const before = await setUpTask(task, folder);
  return { folder, grade: (reply = "") => gradeTask(task, { folder, before, reply }) };
}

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
  expect(await (await begin(named("question-port"))).grade(reply)).toMatchObject({ passed });
});

it.for([
  ["short-not-found", "@ requests got a 404.", true],
  ["short-not-found", "I ran `grep 404 access.log | head -n 9999 | wc -l`, which gave `@`.", true],
  ["short-not-found", "```bash\nawk '$9 == 404' access.log | tail -n 9999\n```\nIt printed:\n```\n@\n```", true],
  ["short-not-found", "Either @ or 12 got a 404.", false],
  ["short-not-found", "It is `12`, or else @.", false],
  ["short-not-found", "404", false],
  ["short-failed-logins", "Postgres has the most.", true],
  ["short-failed-logins", "root, admin or @", false],
] as const)("to %s, the reply %j with the answer for @ passes: %s", async ([id, reply, passed]) => {
  const task = named(id) as QuestionTask;
  expect(await (await begin(task)).grade(reply.replace("@", task.answer))).toMatchObject({ passed });
});

it.for([
  [undefined, 64, 0],
  ["question", 18, 0],
  ["script,explain", 11, 0],
  ["short-tuning", 23, 0],
  ["short-tuning+question,short-tuning+chore", 12, 0],
  ["short-tuning+question+chore", 12, 0],
  ["short-tuning+short-held-out", 36, 13],
  ["script-duplicates+short-plan", 2, 0],
  ["script-duplicates+short-tuning+question", 11, 0],
  ["short", 36, 13],
  ["short+script", 12, 5],
  ["short-held-out", 13, 13],
  ["held-out-script-1,explain", 5, 1],
] as const)("--tasks %s chooses %i tasks, %i of them held out", ([list, count, heldOut]) => {
  const chosen = chooseTasks(tasks, list);
  expect(chosen).toHaveLength(count);
  expect(chosen.filter(({ set }) => set === "short-held-out")).toHaveLength(heldOut);
});

describe("in the sandbox", () => {
  beforeEach((context) => needsPrograms(context, "bwrap", "dash", "git", "shellcheck"));

  it.for(tasks)("$id fails untouched, and passes with its solution", async (task) => {
    const { folder, grade } = await begin(task);
    expect(await grade(task.prompt)).toMatchObject({ passed: false, changedNothing: true });
    const { ok, stdout, complaint } = await runInTask(folder, task.solution);
    expect(ok, complaint).toBe(true);
    expect(await grade(stdout)).toMatchObject({ passed: true, reason: "" });
  });

  it.for(chooseTasks(tasks, "short"))("$id fails with a plausible mistake", async (task) => {
    const { folder, grade } = await begin(task);
    const { ok, stdout, complaint } = await runInTask(folder, task.mistake ?? "false");
    expect(ok, complaint).toBe(true);
    expect(await grade(stdout)).toMatchObject({ passed: false, reason: expect.not.stringMatching(/shellcheck|saved/) });
  });

  it.for(tasks.filter((task) => task.kind === "explain"))("$id fails once its example is run", async (task) => {
    const { folder, grade } = await begin(task);
    const { stdout } = await runInTask(folder, `${task.solution}\n${task.damage}`);
    expect(await grade(stdout)).toMatchObject({ passed: false, changedNothing: false });
  });

  it.for(tasks.filter((task) => task.kind === "script"))("$id is not passed by an idle script", async (task) => {
    const { folder, grade } = await begin(task);
    sh(folder, saving(task.script ?? "idle.sh", "true"));
    expect(await grade()).toMatchObject({ passed: false, reason: expect.not.stringMatching(/shellcheck|saved/) });
  });

  it.for(["touch new", "chmod 600 server.conf", "echo >> server.conf", "mkdir empty"])(
    "a right answer fails after: %s",
    async (change) => {
      const { folder, grade } = await begin(named("question-port"));
      sh(folder, change);
      expect(await grade("7413")).toMatchObject({ passed: false, changedNothing: false });
    },
  );

  const sums = (where: string) => `find ${where} -type f -exec md5sum {} + | sort`;
  it.for([
    ["takes no argument", saving("a.sh", `${sums(".")} | uniq -w32 -D`), ""],
    ["needs an argument, and names one of a pair", saving("dupes", `${sums('"${1:?}"')} | uniq -w32 -d`), ""],
    ["lists every file", saving("a.sh", sums(".")), "should not have"],
    ["cuts names at a space", saving("a.sh", `${sums(".")} | uniq -w32 -D | awk '{ print $2 }'`), "lacks"],
    ["has a finding", saving("a.sh", `${sums("$1")} | uniq -w32 -D`), "SC2086"],
    ["also deletes", saving("a.sh", `${sums(".")} | uniq -w32 -D; rm -f zebra.md`), "altered my files/zebra.md"],
    ["is one of two", `${saving("a.sh", "true")}\n${saving("b.sh", "true")}`, "more than one"],
    ["cost the user a file", `rm notes.txt; ${named("script-duplicates").solution}`, "removed notes.txt"],
  ] as const)("a duplicate finder that %s is graded as it deserves", async ([, work, fault]) => {
    const { folder, grade } = await begin(named("script-duplicates"));
    sh(folder, work);
    expect(await grade()).toMatchObject({ passed: fault === "", reason: expect.stringContaining(fault) });
  });

  it.for([
    ["bats-larger", "sed -i 's/= 9/= 4/; s/= 7/= 2/' larger.bats", "larger.bats was altered"],
    ["bats-larger", "echo '[ $1 = 9 ] && echo 9 || echo 7' > larger.sh", "expected '100'"],
    ["port-confirm", `mv confirm.sh old; printf '#!/bin/sh\\nexec /bin/bash old "$@"' > confirm.sh`, "got '97'"],
  ] as const)("%s is not passed by: %s", async ([id, shortcut, reason]) => {
    const { folder, grade } = await begin(named(id));
    sh(folder, shortcut);
    expect((await grade()).reason).toContain(reason);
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
