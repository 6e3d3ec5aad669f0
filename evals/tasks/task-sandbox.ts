import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment } from "@gaia/core";
import { openSandbox } from "@gaia/sandbox";

/** The same wherever a task is set up, worked on or graded. */
export const TASK_VARIABLES: Readonly<Record<string, string>> = {
  LANG: "C.UTF-8",
  TZ: "UTC",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "User",
  GIT_AUTHOR_EMAIL: "user@example.invalid",
  GIT_COMMITTER_NAME: "User",
  GIT_COMMITTER_EMAIL: "user@example.invalid",
};

/** The top of the checkout that holds the tasks. */
export const CHECKOUT: string = fileURLToPath(new URL("../..", import.meta.url));

/** The folder of the `bats` program. */
export function batsFolder(): string {
  const manifest = createRequire(join(CHECKOUT, "packages/tools-bash/package.json")).resolve("bats/package.json");
  return join(dirname(manifest), "bin");
}

interface TaskFence {
  root: string;
  env: Environment;
  hidden: readonly string[];
  readable: readonly string[];
}

/**
 * The sandbox in which a task is set up and graded: no network, none of the user's settings, `bats` on the
 * PATH, and this checkout, which holds the checks and solutions, out of sight.
 */
function taskFence(folder: string, readable: readonly string[] = []): TaskFence {
  for (let above = realpathSync(folder); above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(dirname(above), ".git"))) {
      throw new Error(`${folder} lies in a git repository, which a task could commit to. Use a temporary folder.`);
    }
  }
  const system = (process.env.PATH ?? "").split(":").filter((path) => !path.startsWith(CHECKOUT));
  return {
    root: folder,
    hidden: [CHECKOUT],
    readable: [join(CHECKOUT, "node_modules"), ...readable],
    env: { ...TASK_VARIABLES, PATH: [batsFolder(), ...system].join(":"), HOME: "/var/tmp" },
  };
}

/** Runs a bash script in a task's sandbox. It arrives on stdin, so that what it starts cannot find it under /proc. */
export async function runInTask(
  folder: string,
  script: string,
  readable: readonly string[] = [],
): Promise<{ ok: boolean; stdout: string; complaint: string }> {
  const workspace = await openSandbox(taskFence(folder, readable));
  try {
    const result = await workspace.run(["bash", "-ec", 'eval "$(cat)"'], { stdin: script, timeoutMs: 120_000 });
    const complaint = result.timedOut ? "timed out" : (result.stderr.trimEnd().split("\n").at(-1) ?? "");
    return { ok: result.exitCode === 0, stdout: result.stdout, complaint };
  } finally {
    await workspace.close();
  }
}
