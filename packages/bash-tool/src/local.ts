import { describeError, type Environment, HostWorkspace, readBytes, type Workspace } from "@gaia/core";
import { resolve } from "@gaia/core/path";
import { openSandbox } from "@gaia/sandbox";
import { Shell } from "@gaia/tools-bash";
import { once } from "./once.ts";
import { type CommandResult, MAX_READ_BYTES, readers, type Sandbox, tooLargeToRead } from "./sandboxes/sandbox.ts";

const MAX_STREAM_BYTES = 1024 * 1024;

/** The options of `localSandbox`. */
export interface LocalSandboxOptions {
  /** The folder to work in, whose files really change. Defaults to the process's directory. */
  cwd?: string;
  /** `false` goes without bubblewrap, so that commands have all the user's rights. */
  confined?: boolean;
  /** Lets confined commands use the host's network. */
  network?: boolean;
  /** Lets confined commands and the file tools open the project's credential files, such as `.env`. */
  showCredentials?: boolean;
  /** Defaults to the process's environment. When confined, secrets are taken out of it. */
  env?: Environment;
}

/** A sandbox that holds a running shell. */
export interface LocalSandbox extends Sandbox {
  currentDirectory(): Promise<string>;
  /** Ends the shell and every process that it started. */
  close(): Promise<void>;
}

interface Machine {
  workspace: Workspace;
  shell: Shell;
  cwd: string;
}

/** A persistent bash on this machine, confined by bubblewrap. Nothing is started until it is used. */
export function localSandbox(options: LocalSandboxOptions = {}): LocalSandbox {
  const root = resolve(options.cwd ?? ".");
  const start = once(() => openMachine(root, options));
  let started: Promise<Machine> | undefined;
  let closed = false;
  const machine = async (): Promise<Machine> => {
    if (closed) throw new Error("The local sandbox is closed.");
    started = start();
    return started;
  };

  return {
    currentDirectory: async () => (await machine()).cwd,
    executeCommand: async (command, call) => run(await machine(), command, call?.signal),
    ...readers(async (path) => {
      const { workspace, cwd } = await machine();
      const read = readBytes(workspace, resolve(cwd, path), MAX_READ_BYTES);
      const { bytes, whole } = await explained(`Cannot read ${path}`, read);
      if (!whole) throw tooLargeToRead(path);
      return bytes;
    }),
    async writeFiles(files): Promise<void> {
      const { workspace, cwd } = await machine();
      for (const { path, content } of files) {
        await explained(`Cannot write ${path}`, workspace.write(resolve(cwd, path), Buffer.from(content)));
      }
    },
    async close(): Promise<void> {
      closed = true;
      const opened = await started?.catch(() => undefined);
      await opened?.shell.close();
      await opened?.workspace.close();
    },
  };
}

async function openMachine(
  root: string,
  { confined, network, env, showCredentials }: LocalSandboxOptions,
): Promise<Machine> {
  await explained(`Cannot work in ${root}`, new HostWorkspace().list(root));
  const workspace =
    confined === false
      ? new HostWorkspace({ root, env })
      : await openSandbox({ root, env, network, showCredentials }).catch((cause: unknown) => {
          const advice = "With `confined: false`, localSandbox runs commands unconfined.";
          throw new Error(`${describeError(cause)} ${advice}`, { cause });
        });
  return { workspace, shell: new Shell(workspace), cwd: workspace.root };
}

async function run(machine: Machine, command: string, signal: AbortSignal | undefined): Promise<CommandResult> {
  const result = await machine.shell.run(command, { signal, maxOutputBytes: MAX_STREAM_BYTES });
  machine.cwd = result.cwd;
  const remarks = [
    ...result.notes,
    result.stopped === "prompt" && "Stopped: the command was waiting for an answer at the terminal.",
    result.backgroundOutput && `Output of earlier background commands:\n${result.backgroundOutput.trimEnd()}`,
  ].flatMap((remark) => (remark ? [`[${remark}]\n`] : []));
  const gap = remarks.length > 0 && /[^\n]$/.test(result.stderr) ? "\n" : "";
  return { stdout: result.stdout, stderr: result.stderr + gap + remarks.join(""), exitCode: result.exitCode };
}

/** Puts a file error in plain words, keeping its `code`. */
function explained<Value>(failure: string, work: Promise<Value>): Promise<Value> {
  return work.catch((cause: NodeJS.ErrnoException) => {
    throw Object.assign(new Error(`${failure}: ${describeError(cause)}.`, { cause }), { code: cause.code });
  });
}
