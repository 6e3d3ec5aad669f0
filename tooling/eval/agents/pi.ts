import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openSandbox } from "@gaia/sandbox";
import type { Agent, Assignment, Outcome } from "./agent.ts";

const PACKAGE = "@mariozechner/pi-coding-agent";
const VERSION = "0.73.1";
/** On the sandbox's own loopback, where every port is free. */
const PORT = 28_080;

/** Runs in the sandbox: leads a loopback port to a Unix socket for as long as the Node program after them runs. */
const BRIDGE = `
const net = require("node:net");
const [port, socket, ...program] = process.argv.slice(1);
net.createServer((inside) => require("node:stream").pipeline(inside, net.connect(socket), inside, () => {}))
  .listen(Number(port), "127.0.0.1", () => {
    require("node:child_process").spawn(process.execPath, program, { stdio: "inherit" })
      .on("exit", (code) => process.exit(code ?? 1));
  });
`;

/** pi with its own prompt and tools, its whole process inside the sandbox. It is installed at first use. */
export function pi(say: (line: string) => void): Agent {
  const program = install(say);
  return { name: "pi", version: VERSION, attempt: (assignment) => attempt(program, assignment) };
}

/** Under node_modules, as git ignores that and the sandbox shows it; the workspace's lock file knows nothing of it. */
function install(say: (line: string) => void): string {
  const folder = fileURLToPath(new URL(`../../../node_modules/.cache/pi-${VERSION}`, import.meta.url));
  if (!existsSync(folder)) {
    say(`Installing ${PACKAGE}@${VERSION} in ${folder}`);
    const partial = `${folder}.${process.pid}`;
    mkdirSync(partial, { recursive: true });
    const flags = ["--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    const npm = spawnSync("npm", ["install", ...flags, `${PACKAGE}@${VERSION}`], { cwd: partial, encoding: "utf8" });
    if (npm.status !== 0) {
      rmSync(partial, { recursive: true, force: true });
      throw new Error(`npm could not install pi: ${npm.error?.message ?? npm.stderr.trim()}`);
    }
    renameSync(partial, folder);
  }
  return join(folder, "node_modules", PACKAGE, "dist/cli.js");
}

async function attempt(program: string, assignment: Assignment): Promise<Outcome> {
  const sandbox = await openSandbox(assignment.fence);
  let closeSocket: (() => Promise<void>) | undefined;
  try {
    const home = await sandbox.scratch();
    for (const [name, content] of Object.entries(configuration(assignment))) {
      await writeFile(join(home, name), JSON.stringify(content));
    }
    const socket = join(home, "model.sock");
    closeSocket = await assignment.meter.openSocket(socket);
    const flags = ["--print", "--offline", "--no-session", "--provider", "local", "--model", "model"];
    const argv = [process.execPath, "-e", BRIDGE, "--", String(PORT), socket, program, ...flags];
    const { exitCode, stdout, stderr } = await sandbox.run(argv, {
      stdin: assignment.prompt,
      env: { ...sandbox.env, PI_CODING_AGENT_DIR: home, PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" },
      signal: assignment.signal,
    });
    return exitCode === 0 ? { answer: stdout } : { error: stderr.trim() || `pi exited with ${exitCode}` };
  } finally {
    await closeSocket?.();
    await sandbox.close();
  }
}

/** The meter puts the real model's name in. */
function configuration({ settings: { contextSize, maxTokens, timeLimit } }: Assignment): Record<string, unknown> {
  const local = {
    baseUrl: `http://127.0.0.1:${PORT}/v1`,
    api: "openai-completions",
    apiKey: "unused",
    compat: { supportsStore: false, supportsDeveloperRole: false, supportsReasoningEffort: false },
    models: [{ id: "model", contextWindow: contextSize, maxTokens }],
  };
  // pi's own figures suit large windows: in a small one it would summarise after every reply.
  const quarter = Math.floor(contextSize / 4);
  const compaction = { reserveTokens: Math.min(16_384, quarter), keepRecentTokens: Math.min(20_000, quarter) };
  return {
    "models.json": { providers: { local } },
    "settings.json": { compaction, retry: { provider: { timeoutMs: timeLimit * 1000 } } },
  };
}
