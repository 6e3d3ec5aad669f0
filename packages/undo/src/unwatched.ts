import { childOf } from "./paths.ts";
import type { Project } from "./project.ts";
import { GAPS, type PathNote } from "./report.ts";
import type { Unwatched } from "./turn.ts";

const FOLDERS_AT_ONCE = 500;

/**
 * Looks through large ignored folders for anything that changed while a turn's calls ran. That is too slow to do after
 * every call, so it waits until an undo is about to pass over the turn.
 */
export async function changedUnwatched(project: Project, windows: readonly Unwatched[]): Promise<PathNote[]> {
  const deadline = Date.now() + project.limits.timeMs;
  const slack = project.workspace.target === undefined ? 0 : project.tickMs();
  const during = (time: number): boolean => windows.some(({ from, to }) => time >= from - slack && time <= to + slack);
  for (const top of new Set(windows.flatMap(({ folders }) => folders))) {
    for (const queue = [top]; queue.length > 0; ) {
      if (Date.now() > deadline) {
        return [{ path: `${project.nameOf(top)}/`, reason: "ignored, and too large to check for changes" }];
      }
      const folders = queue.splice(0, FOLDERS_AT_ONCE);
      for (const [index, listing] of (await project.files.listMany(folders, { stats: true })).entries()) {
        for (const { name, kind, stat } of listing instanceof Error ? [] : listing) {
          const path = childOf(folders[index] as string, name);
          if (stat && during(stat.ctimeMs)) {
            return [{ path: project.nameOf(path), reason: `changed, but its folder is ${GAPS.ignored}` }];
          }
          if (kind === "directory") queue.push(path);
        }
      }
    }
  }
  return [];
}
