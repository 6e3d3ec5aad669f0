import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HostWorkspace } from "@gaia/core";
import { Checkpoints } from "@gaia/undo";
import { highest, type Row, ratio } from "./measure.ts";

const FILES = 10_000;
const FILES_PER_FOLDER = 20;
const ROUNDS = 21;
const TARGET = 3;

/** The cost of saving for a call, after the first, in a 10,000-file repository, as a ratio to `git status` there. */
export async function benchUndo(): Promise<Row[]> {
  const home = mkdtempSync(join(tmpdir(), "gaia-bench-"));
  try {
    const workspace = await largeRepository(home);
    const options = { workspace, store: join(home, "checkpoints"), limits: { timeMs: 120_000 } };
    const running = new Checkpoints(options);
    const begin = async (checkpoints: Checkpoints): Promise<void> => {
      const coverage = await checkpoints.begin("bench");
      if (!coverage.covered) throw new Error(`No checkpoint was taken, because ${coverage.reason}.`);
    };
    await begin(running);
    await running.end();

    const times = new Map<string, number[]>();
    const time = async (name: string, work: () => Promise<unknown>): Promise<void> => {
      const start = performance.now();
      await work();
      times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
    };
    const edit = (index: number): void => appendFileSync(join(workspace.root, fileName(index)), "echo more\n");
    for (let round = 0; round < ROUNDS; round++) {
      // Each checkpoint has something new to store, as it has when the user edits between turns.
      edit(round);
      await time("status", () => git(workspace, "status"));
      await time("scan before a call", () => begin(running));
      edit(round + 1000);
      writeFileSync(join(workspace.root, `new-${round}.sh`), "echo new\n");
      await time("scan after a call", () => running.end());
      const turn = running.turn("bench");
      const footprint = {
        paths: [{ path: join(workspace.root, fileName(round + 3000)) }],
        unknown: [],
        otherEffects: [],
      };
      await time("saving a named file, before and after", async () => {
        const saved = await turn.save({ footprint });
        edit(round + 3000);
        await saved.finish();
      });
      await turn.end();
      edit(round + 2000);
      const restarted = new Checkpoints(options);
      await time("scan with nothing in memory", () => begin(restarted));
      await restarted.end();
      // Untimed: `running` reads what the other instance wrote, so that the next round measures a lone agent.
      await begin(running);
      await running.end();
    }
    const median = (name: string): number => times.get(name)?.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? Number.NaN;
    const steps = [...times.keys()].filter((name) => name !== "status");
    const rows = steps.map((name) => ratio(name, median(name), median("status"), TARGET));
    return [highest("Undo's slowest step for a call in 10,000 files / `git status`", rows)];
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function largeRepository(home: string): Promise<HostWorkspace> {
  const root = join(home, "project");
  for (let index = 0; index < FILES; index++) {
    const path = join(root, fileName(index));
    if (index % FILES_PER_FOLDER === 0) mkdirSync(join(path, ".."), { recursive: true });
    writeFileSync(path, `echo ${index}\n`.repeat(100));
  }
  writeFileSync(join(root, ".gitignore"), "*.log\nbuild/\nnode_modules/\n");
  writeFileSync(join(root, "debug.log"), "");
  const workspace = new HostWorkspace({ root, env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" } });
  // Git rereads files that are as young as its index, which would slow it and flatter us.
  await sleep(1100);
  await git(workspace, "init");
  await git(workspace, "add", ".");
  await git(
    workspace,
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.invalid",
    "-c",
    "gc.auto=0",
    "commit",
    "-qm",
    "all",
  );
  return workspace;
}

function fileName(index: number): string {
  const folder = Math.floor(index / FILES_PER_FOLDER);
  return `package-${folder % 20}/module-${folder}/script-${index}.sh`;
}

async function git(workspace: HostWorkspace, ...args: string[]): Promise<void> {
  const { exitCode, stderr } = await workspace.run(["git", ...args]);
  if (exitCode !== 0) throw new Error(`git ${args.join(" ")} failed: ${stderr}`);
}
