import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { HostWorkspace, readBytes, type Workspace } from "@gaia/core";
import { mustRun } from "./must-run.ts";

const FOLDERS = ["bin", "lib/bats-core", "libexec/bats-core"];

/** The folder of the `bats` npm package, if it is installed beside this code. */
export function batsPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve("bats/package.json"));
  } catch {
    return undefined;
  }
}

/** Copies BATS into the workspace, since a sandbox may hide the folder that it is installed in. */
export async function installBats(workspace: Workspace, from: string, to: string, signal: AbortSignal): Promise<void> {
  const host = new HostWorkspace({ root: from });
  for (const folder of FOLDERS) {
    const copies = (await host.list(join(from, folder))).map(async ({ name }) => {
      const { bytes } = await readBytes(host, join(from, folder, name), 1024 * 1024);
      await workspace.write(join(to, folder, name), bytes);
    });
    await Promise.all(copies);
  }
  await mustRun(workspace, ["chmod", "-R", "u+x", to], signal);
}
