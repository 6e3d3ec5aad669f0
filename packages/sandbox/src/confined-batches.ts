import { join } from "node:path";
import { type DirEntry, type FileStat, fileError, readBytes } from "@gaia/core";
import { inspect, readFile } from "./confined-files.ts";
import type { FileServer } from "./file-server.ts";

const asValue = (error: Error): Error => error;

/** `Files.statMany` inside the sandbox. */
export function statMany(server: FileServer, paths: readonly string[]): Promise<(FileStat | undefined | Error)[]> {
  return Promise.all(paths.map((path) => inspect(server, path, false).catch(asValue)));
}

/** One folder of `Files.listMany` inside the sandbox. */
export function listEntries(server: FileServer, folder: string, withStats: boolean): Promise<DirEntry[] | Error> {
  const describe = async (entries: DirEntry[]): Promise<DirEntry[]> => {
    const stats = await Promise.all(entries.map(({ name }) => inspect(server, join(folder, name), false)));
    return stats.flatMap((stat, index) =>
      stat ? { name: (entries[index] as DirEntry).name, kind: stat.kind, stat } : [],
    );
  };
  const release = server.hold();
  const listed = server.call("list", folder);
  return (withStats ? listed.then(describe) : listed).catch(asValue).finally(release);
}

/** One path of `Files.readMany` inside the sandbox. */
export async function readEntry(server: FileServer, path: string, maxBytes: number): Promise<Uint8Array | Error> {
  const release = server.hold();
  try {
    const stat = await server.call("inspect", path, false);
    if (stat.kind === "symlink") return Buffer.from(await server.call("readlink", path));
    const fits = stat.kind !== "file" || stat.size <= maxBytes;
    const read = fits ? await readBytes({ read: () => readFile(server, path) }, path, maxBytes) : undefined;
    return read?.whole ? read.bytes : fileError("EFBIG", path);
  } catch (error) {
    return error as Error;
  } finally {
    release();
  }
}
