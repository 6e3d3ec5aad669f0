// Sets the checkout up, then runs one of the project's own tools: `node run.js vitest run`.
import { spawnSync } from "node:child_process";
import { prepareOrExit, root, toolEnvironment } from "./prepare.js";

await prepareOrExit();

const [tool, ...args] = process.argv.slice(2);
if (tool !== undefined) {
  // On Windows the tools are .cmd files, which only cmd.exe can start, and Node hands it the arguments unquoted.
  const shell = process.platform === "win32";
  const quoted = (/** @type {string} */ arg) => `"${arg.replace(/(\\*)("|$)/g, "$1$1$2$2")}"`;
  const { status, error } = spawnSync(shell ? [tool, ...args.map(quoted)].join(" ") : tool, shell ? [] : args, {
    cwd: root,
    env: toolEnvironment(),
    stdio: "inherit",
    shell,
  });
  if (error) process.stderr.write(`Cannot run ${tool}: ${error.message}\n`);
  process.exitCode = status ?? 1;
}
