import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

/** One line of `--json-events`. */
export interface WireEvent {
  type: string;
  [field: string]: unknown;
}

export interface Run {
  /** The events so far. */
  events: WireEvent[];
  interrupt: () => void;
  finished: Promise<{ exitCode: number | null; stderr: string }>;
}

const CLI = fileURLToPath(new URL("../../apps/cli/dist/gaia-bash.js", import.meta.url));

/** Starts the built CLI with `--json-events`, and gives it the queries one after another. */
export function runCli(cwd: string, env: NodeJS.ProcessEnv, args: string[], queries: string[]): Run {
  const child = spawn(process.execPath, [CLI, "--json-events", ...args], { cwd, env });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  const events: WireEvent[] = [];
  let stderr = "";
  createInterface({ input: child.stdout }).on("line", (line) => events.push(JSON.parse(line)));
  child.stderr.on("data", (chunk) => (stderr += chunk));
  child.stdin.end(`${queries.join("\n")}\n`);
  return {
    events,
    interrupt: () => void child.kill("SIGINT"),
    finished: closed.then(([exitCode]) => ({ exitCode, stderr })),
  };
}
