import { execFile } from "node:child_process";
import { APPS, type Ended, type Machine } from "@gaia/test-kit";

/** Runs a bash script in the machine's folder, with the built CLI as "$@". The scripted model can answer meanwhile. */
export function inShell({ root, env }: Machine, script: string): Promise<Ended> {
  const args = ["-c", `exec </dev/null\n${script}`, "bash", process.execPath, APPS.cli];
  return new Promise((resolve) => {
    const child = execFile("bash", args, { cwd: root, env, maxBuffer: 2 ** 26 }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

/** The objects that `--json-events` wrote. */
export const eventsOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
