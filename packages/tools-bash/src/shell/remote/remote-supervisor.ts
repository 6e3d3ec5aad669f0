import { posix } from "node:path";
import type { Pipes } from "@gaia/core";
import type { Script, SupervisorOptions, SupervisorPaths, SupervisorProcess } from "../link.ts";
import type { RemoteFamily } from "./remote-family.ts";
import { type OnTerminal, RemoteTerminal } from "./remote-terminal.ts";

interface RemoteSupervisorOptions extends SupervisorOptions {
  paths: SupervisorPaths;
  /** The file that will hold each command. */
  script: Script;
  /** Those for a terminal, if the shell is attended. */
  terminalFifos: string[];
}

/**
 * Starts a supervisor on another machine. A command and the lines that run it travel as one message, with no answer to
 * wait for. If its files have been removed the supervisor is killed instead, and the command is seen not to have begun.
 */
export async function startRemoteSupervisor(
  pipes: Pipes,
  family: RemoteFamily,
  { args, env, onStatus, attended, paths, script, terminalFifos }: RemoteSupervisorOptions,
): Promise<SupervisorProcess> {
  const { starts, status, control } = paths;
  const { marker } = family;
  let command = "";
  let open = true;
  const closed = (): void => {
    open = false;
  };
  // The reports that we wait for are `began`, `done` and `exit`.
  const batchUntil = `${marker} [bde]*`;
  const argv = [pipes.bash, ...args(paths)];
  const options = { env: { ...env, [marker]: "0" }, inputs: [starts, control], outputs: [status] };
  const spawn = async (): Promise<Omit<OnTerminal, "terminal"> & Partial<OnTerminal>> => {
    const onTerminal = attended && (await RemoteTerminal.start(pipes, { ...options, argv, fifos: terminalFifos }));
    if (onTerminal) return onTerminal;
    const program = await pipes.spawn(argv, options);
    return { program, pid: program.pid };
  };
  const [reader, { program, pid: supervisor, terminal }] = await Promise.all([
    pipes.read(status, { data: onStatus, drained: closed, closed }, { batchUntil }),
    spawn(),
  ]);
  family.setSupervisor(supervisor, program.pid);
  return {
    statusPath: status,
    terminal,
    get usable(): boolean {
      return open;
    },
    // Flushed first, so that the exit is not seen before a report that a command has begun.
    exitCode: program.exitCode.finally(() => reader.flush()),
    find: (members) => members.find(({ pid }) => pid === supervisor),
    startShell: (line) => {
      program.write(control, line, { clear: true });
      program.write(starts, "");
    },
    store: async (text) => {
      command = text;
      return script.path;
    },
    send: (lines) => program.write(control, lines, { file: { path: script.path, content: Buffer.from(command) } }),
    flush: () => reader.flush(),
    close: () => {
      reader.release(() => {});
      terminal?.close();
      script.discard();
      // What cannot be removed now goes when the connection ends.
      for (const path of [starts, control, ...terminalFifos.slice(0, 1)])
        pipes.remove(posix.basename(path)).catch(() => {});
    },
  };
}
