import { posix } from "node:path";
import type { Pipes } from "@gaia/core";
import type { Script, SupervisorOptions, SupervisorPaths, SupervisorProcess } from "../link.ts";
import type { RemoteFamily } from "./remote-family.ts";

interface Launch extends SupervisorOptions {
  paths: SupervisorPaths;
  /** The file that will hold each command. */
  script: Script;
}

/**
 * Starts a supervisor on another machine. A command and the lines that run it travel as one message, with no answer to
 * wait for. If its files have been removed the supervisor is killed instead, and the command is seen not to have begun.
 */
export async function startRemoteSupervisor(
  pipes: Pipes,
  family: RemoteFamily,
  { args, env, onStatus, paths, script }: Launch,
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
  const [reader, program] = await Promise.all([
    pipes.read(status, { data: onStatus, drained: closed, closed }, { batchUntil }),
    pipes.spawn([pipes.bash, ...args(paths)], {
      env: { ...env, [marker]: "0" },
      inputs: [starts, control],
      outputs: [status],
    }),
  ]);
  family.setSupervisor(program.pid);
  return {
    statusPath: status,
    terminal: undefined,
    get usable(): boolean {
      return open;
    },
    // Its end must not overtake the report that a command has begun.
    exitCode: program.exitCode.finally(() => reader.flush()),
    find: (members) => members.find(({ pid }) => pid === program.pid),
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
      script.discard();
      // What cannot be removed now goes when the connection ends.
      for (const path of [starts, control]) pipes.remove(posix.basename(path)).catch(() => {});
    },
  };
}
