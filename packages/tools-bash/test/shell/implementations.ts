import { execFileSync } from "node:child_process";
import { ToolRegistry } from "@gaia/core";
import { cleanEnvironment, needsPrograms, processesMatching, tempFolder, testWorkspace } from "@gaia/test-kit";
import { inject, onTestFinished } from "vitest";
import { shellTools } from "../../src/index.ts";
import { WrappedWorkspace } from "./wrapped-workspace.ts";

const persistent = { name: "persistent", pty: true, wrapped: false, persistent: true };
const remote = [{ ...persistent, name: "on another machine", pty: false }];

/** In the other runs of the suites, the workspace is the real sandbox, or a real machine. */
export const implementations = {
  host: [
    persistent,
    { name: "one spawn per command", pty: false, wrapped: false, persistent: false },
    { name: "in bubblewrap without node-pty", pty: false, wrapped: true, persistent: true },
  ],
  sandbox: [persistent],
  ssh: remote,
  container: remote,
}[inject("workspace") ?? "host"];

/** macOS has bash 3.2. To run these suites with another bash, put it first on the PATH. */
export const isBash3 = execFileSync("bash", ["-c", "echo $BASH_VERSINFO"], { encoding: "utf8" }).trim() === "3";

export const isRemote = implementations === remote;

/** As `needsPrograms`, for those that commands run. */
export function needsInShell(context, ...programs) {
  if (inject("workspace") === "container") context.skip(`the container has only BusyBox and bash, not ${programs}`);
  needsPrograms(context, ...programs);
}

/** The shell tools at work in a new folder. */
export async function startShell(context, { pty, wrapped }, { env = {}, files = {}, approve = undefined } = {}) {
  if (wrapped) needsPrograms(context, "bwrap");
  const root = tempFolder(files);
  const environment = cleanEnvironment(env);
  const workspace = wrapped ? new WrappedWorkspace({ root, env: environment }) : await testWorkspace(root, environment);
  const registry = new ToolRegistry({ tools: shellTools({ pty }), workspace, approve });
  onTestFinished(async () => {
    await registry.close();
    if (wrapped) await workspace.close();
  });
  const call = (name, args = {}, options = {}) => registry.call(name, args, { approved: !approve, ...options });
  const run = (command, timeout_ms = undefined, options = {}) => call("bash_execute", { command, timeout_ms }, options);
  const stdout = async (command) => (await run(command)).data.stdout;

  /** Aborts a command once it has printed `ready`, which unlike a timeout does not depend on the machine's speed. */
  const interrupt = (command) => {
    const stop = new AbortController();
    const onOutput = (_, text) => text.includes("ready") && stop.abort();
    return run(command, undefined, { signal: stop.signal, onOutput });
  };
  return { root, workspace, registry, call, run, stdout, interrupt };
}

/** A long sleep that can be told from every other on the machine. */
export function uniqueSleep() {
  const command = `sleep 600.${String(Math.random()).slice(2, 12)}`;
  return {
    command,
    count: () => processesMatching(command).filter((line) => line.startsWith("sleep ")).length,
  };
}
