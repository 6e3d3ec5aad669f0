import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type CommandResult, MAX_READ_BYTES, readers, type Sandbox, tooLargeToRead } from "./sandbox.ts";

const USUAL_HOME = "/vercel/sandbox";
const KILL_ATTEMPTS = 3;
const KILL_INTERVAL_MS = 500;

/** The part of `Sandbox` from @vercel/sandbox that is used. Version 1 has `sandboxId`; later ones have `name`. */
export interface VercelSandboxInstance {
  readonly sandboxId?: string;
  readonly name?: string;
  readonly cwd?: string;
  runCommand(
    command: string,
    args?: string[],
    options?: { signal?: AbortSignal },
  ): Promise<{ exitCode: number; stdout(): Promise<string>; stderr(): Promise<string> }>;
  readFile(file: { path: string }): Promise<AsyncIterable<string | Uint8Array> | null>;
  writeFiles(files: { path: string; content: Buffer }[]): Promise<void>;
}

/** The folder in which the VM starts commands. */
export function vercelHome(vm: VercelSandboxInstance): string {
  try {
    return vm.cwd || USUAL_HOME;
  } catch {
    // The getter throws while a stopped sandbox has no session.
    return USUAL_HOME;
  }
}

export function wrapVercel(vm: VercelSandboxInstance): Sandbox {
  return {
    executeCommand: (command, options) =>
      options?.signal ? runKillable(vm, command, options.signal) : run(vm, command),
    ...readers(async (path) => {
      const stream = await vm.readFile({ path });
      if (stream === null) throw new Error(`File not found: ${path}`);
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of stream) {
        chunks.push(Buffer.from(chunk));
        size += chunk.length;
        if (size > MAX_READ_BYTES) throw tooLargeToRead(path);
      }
      return Buffer.concat(chunks);
    }),
    writeFiles: (files) => vm.writeFiles(files.map(({ path, content }) => ({ path, content: Buffer.from(content) }))),
  };
}

async function run(vm: VercelSandboxInstance, command: string, signal?: AbortSignal): Promise<CommandResult> {
  const finished = await vm.runCommand("bash", ["-c", command], { signal });
  const [stdout, stderr] = await Promise.all([finished.stdout(), finished.stderr()]);
  return { stdout, stderr, exitCode: finished.exitCode };
}

/** The SDK's own signal only drops the request, so the command's processes are marked and then killed in the VM. */
async function runKillable(vm: VercelSandboxInstance, command: string, signal: AbortSignal): Promise<CommandResult> {
  signal.throwIfAborted();
  const id = randomUUID();
  const request = new AbortController();
  let running = true;
  const kill = async (): Promise<void> => {
    // The first attempt can arrive before the command has started.
    for (let attempt = 0; running && attempt < KILL_ATTEMPTS; attempt++) {
      await run(vm, killScript(id)).catch(() => undefined);
      await delay(KILL_INTERVAL_MS);
    }
    if (running) request.abort(signal.reason);
  };
  signal.addEventListener("abort", kill, { once: true });
  try {
    return await run(vm, `export BASH_TOOL_CALL=${id}; ${command}`, request.signal);
  } finally {
    running = false;
    signal.removeEventListener("abort", kill);
  }
}

/** The shell has the mark in its arguments and its children in their environment. `[=]` keeps this script unmarked. */
function killScript(id: string): string {
  const marked = `grep -las 'BASH_TOOL_CALL[=]${id}' /proc/[0-9]*/cmdline /proc/[0-9]*/environ`;
  return `kill -KILL $(${marked} | cut -d/ -f3) 2>/dev/null`;
}
