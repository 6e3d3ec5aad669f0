// Sets the checkout up, then runs one of the project's own tools: `node run.js vitest run`.
import { spawnSync } from "node:child_process";
import { prepareOrExit, root, toolEnvironment } from "./prepare.js";

await prepareOrExit();

const [tool, ...args] = process.argv.slice(2);
if (tool !== undefined) {
  const { status, error } = spawnSync(tool, args, {
    cwd: root,
    env: toolEnvironment(),
    stdio: "inherit",
    shell: process.platform === "win32",
  });
  if (error) process.stderr.write(`Cannot run ${tool}: ${error.message}\n`);
  process.exitCode = status ?? 1;
}
