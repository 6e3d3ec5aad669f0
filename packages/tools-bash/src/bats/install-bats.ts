import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { HostWorkspace, readBytes, type Workspace } from "@gaia/core";

const FOLDERS = ["bin", "lib/bats-core", "libexec/bats-core"];

/** The folder of the `bats` npm package, if it is installed beside this code. */
export function batsPackage(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve("bats/package.json"));
  } catch {
    return undefined;
  }
}

/** Copies BATS into the workspace, since a sandbox or another machine cannot see where it is installed. */
export async function installBats(workspace: Workspace, from: string, to: string): Promise<void> {
  const host = new HostWorkspace({ root: from });
  const listings = await Promise.all(FOLDERS.map((folder) => host.list(join(from, folder))));
  const files = FOLDERS.flatMap((folder, index) => (listings[index] ?? []).map(({ name }) => join(folder, name)));
  const copies = files.map(async (file) => {
    const { bytes } = await readBytes(host, join(from, file), 1024 * 1024);
    await workspace.write(join(to, file), bytes, { executable: true });
  });
  await Promise.all(copies);
}
