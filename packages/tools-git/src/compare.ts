import { deniedPaths, OutputCapture } from "@gaia/core";
import { type ComparedFile, type Comparison, listChanges } from "./changes.ts";
import { credentialsIn } from "./credentials.ts";
import { driversWith, filteredFiles } from "./filters.ts";
import { DIFF_FLAGS } from "./inert-git.ts";
import { below, type Note } from "./notes.ts";
import type { ChangedFile, Patch } from "./patch.ts";
import { streamPatch } from "./patch-stream.ts";
import { ReadAccess } from "./read-access.ts";
import type { Repository } from "./repository.ts";
import { inSubmodules, submodules } from "./submodules.ts";
import { uncheckedFilter } from "./work-tree.ts";

export const LEFT_OUT = "Content left out, as it can hold credentials";

interface Part {
  files: ChangedFile[];
  notes: Note[];
}

/**
 * The patch of a comparison, without the files that a model may not read or whose diff would need a filter to run. With
 * `workTree`, its new side is the work tree, and the edits inside submodules are appended.
 */
export async function compare(
  repository: Repository,
  comparison: Comparison,
  { workTree = false } = {},
): Promise<Patch> {
  const output = new OutputCapture();
  const part = await addPatch(repository, comparison, { output, workTree, folder: "" });
  return { ...part, content: output.text(), truncated: output.truncated };
}

export function changedUnderFilter(path: string, filter: string): Note {
  return { path, says: `Changed on disk; the diff takes the filter ${JSON.stringify(filter)}, which is not run here` };
}

async function addPatch(
  repository: Repository,
  comparison: Comparison,
  { output, workTree, folder }: { output: OutputCapture; workTree: boolean; folder: string },
): Promise<Part> {
  const [{ changes, files }, modules] = await Promise.all([
    listChanges(comparison),
    workTree ? submodules(repository, comparison.pathspecs) : [],
  ]);
  const counted = new Set(files.map(({ path }) => path));
  const likely = changes.filter(({ path, onDisk, status }) => !onDisk || status !== "M" || counted.has(path));
  /** Left out of the patch, with the note that says so, if there is anything to say. */
  const hidden = new Map<string, Note | undefined>();
  const unlisted = new Set(modules.filter(({ ignore }) => ignore === "all").map(({ path }) => path));
  for (const path of await unreadable(repository, comparison, likely)) hidden.set(path, { path, says: LEFT_OUT });

  const fromDisk = likely.filter(({ onDisk }) => workTree && onDisk);
  const filtered = await filteredFiles(
    repository,
    fromDisk.map(({ path }) => path),
  );
  for (const { path, status, oldIds } of fromDisk) {
    const { state, filter = "", id } = filtered.get(path) ?? {};
    if (state === undefined) continue;
    const differs = state === "changed" || status !== "M" || id !== oldIds[0];
    if (differs) hidden.set(path, changedUnderFilter(path, filter));
    else {
      hidden.set(path, state === "unknown" ? uncheckedFilter(path, filter) : undefined);
      unlisted.add(path);
    }
  }

  const seen = await streamPatch(comparison, changes, {
    hidden: new Set([...hidden.keys(), ...unlisted]),
    output,
    folder,
  });
  // Git also lists a file of which only the time has changed.
  for (const { path, onDisk, status } of changes) if (onDisk && status === "M" && !seen.has(path)) unlisted.add(path);
  const notes = [...hidden].flatMap(([path, note]) => (note && seen.has(path) ? note : []));
  const shown = [...seen].filter((path) => !hidden.has(path));
  for (const [path, driver] of await driversWith(repository, "diff", ["textconv", "command"], shown)) {
    notes.push({
      path,
      says: `Compared as stored; git would use the diff driver ${JSON.stringify(driver)}, which is not run here`,
    });
  }

  const part = { files: files.filter(({ path }) => !unlisted.has(path)), notes };
  const unopened = await inSubmodules(repository, modules, async (inner, { path, pathspecs }) => {
    // Git would not put the submodule's folder before the names of a rename.
    const args = (flags: string[]): string[] => ["diff", ...DIFF_FLAGS, "--no-renames", ...flags, "HEAD"];
    const found = await addPatch(
      inner,
      { git: inner.git, args, pathspecs },
      { output, workTree, folder: `${folder}${path}/` },
    );
    part.files.push(...below(path, found.files));
    notes.push(...below(path, found.notes));
  });
  notes.push(...unopened);
  return part;
}

/** The credential files that no consent or rule covers. */
async function unreadable(repository: Repository, comparison: Comparison, changes: ComparedFile[]): Promise<string[]> {
  const { workspace, permitted } = repository.context;
  if (changes.length === 0 || ((await permitted([])) && (await deniedPaths(workspace)).length === 0)) return [];
  const access = await ReadAccess.open(workspace);
  const paths = [];
  for (const [path, { knownAs }] of await credentialsIn(repository, comparison, changes)) {
    if (!(await permitted(await access.credentialScope(repository.absolute(knownAs))))) paths.push(path);
  }
  return paths;
}
