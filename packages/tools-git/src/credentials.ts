import { deniedPaths, holdsCredentials, isCredentialFile, isInside, MAX_KEY_FILE_BYTES } from "@gaia/core";
import { type ComparedFile, type Comparison, listChanges } from "./changes.ts";
import type { Git } from "./git.ts";
import { smallBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** A changed file that can hold credentials. */
export interface CredentialFile {
  /** The raw path by which it counts as a credential file: its own, or the one that it had before a rename. */
  knownAs: string;
  /** Whether it was one before the change too. */
  already: boolean;
}

/** Those of a comparison's files that can hold credentials on either side, by name or by content. */
export async function credentialsIn(
  repository: Repository,
  comparison: Comparison,
  changes: readonly ComparedFile[],
): Promise<Map<string, CredentialFile>> {
  // What a deny rule keeps from being read is treated as a credential file.
  const denied = await deniedPaths(repository.context.workspace);
  const isNamedSo = (path: string): boolean =>
    isCredentialFile(repository.absolute(path)) ||
    denied.some((each) => isInside(each.path, repository.absolute(path)));
  const ids = changes.flatMap(({ oldIds, newId }) => (newId ? [...oldIds, newId] : oldIds));
  const unstaged = changes.filter(({ newId, onDisk }) => !newId && onDisk).map(({ path }) => path);
  const [keys, onDisk] = await Promise.all([
    blobsWithKeys(comparison.git, ids),
    credentialsOnDisk(repository, unstaged),
  ]);
  const found = new Map<string, CredentialFile>();
  for (const { path, oldPath, oldIds, newId } of changes) {
    const already = oldIds.some((id) => isNamedSo(oldPath) || keys.has(id));
    const now = isNamedSo(path) || (newId ? keys.has(newId) : onDisk.has(path));
    if (already || now) found.set(path, { knownAs: already ? oldPath : path, already });
  }
  // A pathspec, a merge or the user's settings can hide that a file is another one under a new name.
  if (changes.some(({ status }) => /[AD]|.R|R./.test(status))) {
    const listed = new Set(changes.map(({ path }) => path));
    const flags = ["-m", "--find-renames", "--diff-filter=RC"];
    for (const { path, oldPath } of (await listChanges({ ...comparison, pathspecs: [] }, flags)).changes) {
      const knownAs = [oldPath, path].find(isNamedSo);
      if (knownAs === undefined) continue;
      for (const each of [oldPath, path]) {
        if (listed.has(each) && !found.has(each)) found.set(each, { knownAs, already: knownAs === oldPath });
      }
    }
  }
  return found;
}

/** Those of the work tree's files that can hold credentials, by name or by content. */
export async function credentialsOnDisk(repository: Repository, paths: readonly string[]): Promise<Set<string>> {
  const { workspace, signal } = repository.context;
  const found = new Set(paths.filter((path) => isCredentialFile(repository.absolute(path))));
  const others = paths.filter((path) => !found.has(path));
  const files = others.map((path) => repository.absolute(path));
  let index = 0;
  for await (const content of workspace.readMany(files, MAX_KEY_FILE_BYTES)) {
    signal.throwIfAborted();
    if (!(content instanceof Error) && holdsCredentials(files[index] as string, content))
      found.add(others[index] as string);
    index++;
  }
  return found;
}

/** Those of the blobs that hold a private key. */
export async function blobsWithKeys(git: Git, ids: readonly string[]): Promise<Set<string>> {
  const keys = new Set<string>();
  for await (const [id, content] of smallBlobs(git, ids, MAX_KEY_FILE_BYTES)) {
    if (holdsCredentials("", content)) keys.add(id);
  }
  return keys;
}
