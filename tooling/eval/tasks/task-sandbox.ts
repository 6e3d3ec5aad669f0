import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment } from "@gaia/core";
import { openSandbox } from "@gaia/sandbox";

export interface TaskFence {
  root: string;
  env: Environment;
  hidden: readonly string[];
  readable: readonly string[];
}

/**
 * The sandbox in which a task is set up, worked on and graded: no network, none of the user's settings, `bats` on the
 * PATH, and this checkout, which holds the checks and solutions, out of sight.
 */
export function taskFence(folder: string, readable: readonly string[] = []): TaskFence {
  for (let above = realpathSync(folder); above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(dirname(above), ".git"))) {
      throw new Error(`${folder} lies in a git repository, which a task could commit to. Use a temporary folder.`);
    }
  }
  const checkout = fileURLToPath(new URL("../../..", import.meta.url));
  const bats = createRequire(join(checkout, "packages/tools-bash/package.json")).resolve("bats/package.json");
  const system = (process.env.PATH ?? "").split(":").filter((path) => !path.startsWith(checkout));
  return {
    root: folder,
    hidden: [checkout],
    readable: [join(checkout, "node_modules"), ...readable],
    env: {
      PATH: [join(dirname(bats), "bin"), ...system].join(":"),
      HOME: "/var/tmp",
      LANG: "C.UTF-8",
      TZ: "UTC",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_NAME: "User",
      GIT_AUTHOR_EMAIL: "user@example.invalid",
      GIT_COMMITTER_NAME: "User",
      GIT_COMMITTER_EMAIL: "user@example.invalid",
    },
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
