import { createReadStream, existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { HostWorkspace } from "@gaia/core";
import type { CommandFinished, Sandbox } from "@vercel/sandbox";

type Finished = Pick<CommandFinished, "exitCode" | "stdout" | "stderr">;

/** The methods of a Vercel VM, on real bash in a host folder. As there, a signal does not end the command. */
export class StandInVm implements Pick<Sandbox, "readFile" | "writeFiles"> {
  readonly #host: HostWorkspace;

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.#host = new HostWorkspace({ root, env });
  }

  get cwd(): string {
    return this.#host.root;
  }

  async runCommand(command: string, args: string[] = []): Promise<Finished> {
    const { exitCode, stdout, stderr } = await this.#host.run([command, ...args], { maxOutputBytes: 2 ** 24 });
    return { exitCode, stdout: async () => stdout, stderr: async () => stderr };
  }

  readFile: Sandbox["readFile"] = async ({ path }) => (existsSync(path) ? createReadStream(path) : null);

  writeFiles: Sandbox["writeFiles"] = async (files) => {
    for (const { path, content, mode = 0o644 } of files) {
      await mkdir(dirname(path), { recursive: true });
      await rm(path, { force: true });
      await writeFile(path, content, { mode });
    }
  };

  stop(): Promise<void> {
    return this.#host.close();
  }
}
