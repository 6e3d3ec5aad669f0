import type { FileStat } from "@gaia/core";
import { ancestorsOf, parentOf } from "./paths.ts";
import type { Project } from "./project.ts";

/** What is at each path: nothing, something, or an error if we may not look. */
export type StatsByPath = Map<string, FileStat | Error | undefined>;

/** Stats paths and all the folders above them in one batch. A path below a link or a file counts as missing. */
export async function statWithAncestors({ files }: Project, paths: Iterable<string>): Promise<StatsByPath> {
  const all = new Set<string>();
  for (const path of paths) {
    if (!all.has(parentOf(path))) for (const folder of ancestorsOf(path).reverse()) all.add(folder);
    all.add(path);
  }
  const list = [...all];
  const stats = await files.statMany(list);
  const found: StatsByPath = new Map();
  for (const [index, path] of list.entries()) {
    const parent = found.get(parentOf(path));
    const reachable = parentOf(path) === path || parent instanceof Error || parent?.kind === "directory";
    found.set(path, reachable ? stats[index] : undefined);
  }
  return found;
}

export function statAt(found: StatsByPath, path: string): FileStat | undefined {
  const stat = found.get(path);
  return stat instanceof Error ? undefined : stat;
}
