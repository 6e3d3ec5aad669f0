import { toByteString } from "@gaia/core";
import { filteredFiles } from "./filters.ts";
import { below, type Note } from "./notes.ts";
import type { Repository, StatusEntry } from "./repository.ts";
import { inSubmodules, submodules } from "./submodules.ts";

const UNREADABLE = /^warning: could not open directory '(.*)': |^(?!warning: )(.*): Permission denied$/gm;

export interface WorkTree {
  /** What `git status --porcelain` would list. */
  entries: StatusEntry[];
  /** The changes inside submodules, at any depth. */
  inside: StatusEntry[];
  /** What could not be checked. */
  notes: Note[];
}

/** The status of a work tree as git would give it with its filters on and its submodules opened. */
export async function readWorkTree(
  repository: Repository,
  pathspecs: readonly string[] = [],
  flags: readonly string[] = [],
): Promise<WorkTree> {
  const notes: Note[] = [];
  const inside: StatusEntry[] = [];
  const [entries, modules] = await Promise.all([
    repository.status(pathspecs, flags, (warnings) => {
      for (const [, folder, file = ""] of warnings.matchAll(UNREADABLE)) {
        notes.push({ path: toByteString(folder ?? file), says: "Not checked, as it cannot be read" });
      }
    }),
    submodules(repository, pathspecs),
  ]);

  const modified = entries.filter(({ code }) => code[1] === "M");
  const filtered = await filteredFiles(
    repository,
    modified.map(({ path }) => path),
  );
  const ignored = new Set(modules.filter(({ ignore }) => ignore === "all").map(({ path }) => path));
  for (const entry of modified) {
    const { state = "changed", filter = "" } = filtered.get(entry.path) ?? {};
    if (state !== "changed" || ignored.has(entry.path)) entry.code = `${entry.code[0]} `;
    if (state === "unknown") notes.push(uncheckedFilter(entry.path, filter));
  }

  const unopened = await inSubmodules(repository, modules, async (inner, { path, ignore, pathspecs: part }) => {
    const found = await readWorkTree(inner, part, ignore === "untracked" ? ["-uno", "--no-renames"] : ["--no-renames"]);
    inside.push(...below(path, [...found.entries, ...found.inside]));
    notes.push(...below(path, found.notes));
    if (found.entries.length > 0) markModified(entries, path);
  });
  return { entries: entries.filter(({ code }) => code !== "  "), inside, notes: [...notes, ...unopened] };
}

export function uncheckedFilter(path: string, filter: string): Note {
  return {
    path,
    says: `Not checked for changes, as that takes the filter ${JSON.stringify(filter)}, which is not run here`,
  };
}

function markModified(entries: StatusEntry[], path: string): void {
  const listed = entries.find((entry) => entry.path === path);
  if (listed) listed.code = listed.code.replace(/ $/, "M");
  else {
    const next = entries.findIndex((entry) => entry.code === "??" || entry.path > path);
    entries.splice(next === -1 ? entries.length : next, 0, { code: " M", path });
  }
}
