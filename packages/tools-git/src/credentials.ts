import { holdsCredentials, isCredentialFile, readBytes } from "@gaia/core";
import { type Change, type Comparison, listChanges } from "./changes.ts";
import type { Git } from "./git.ts";
import { smallBlobs } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** As in core's reading policy: a private key of any usual size fits in this. */
const MAX_KEY_FILE_BYTES = 64 * 1024;

/** A changed file that can hold credentials. */
export interface CredentialFile {
  /** The raw path that makes it one: its own, or the one that it had before a rename. */
  knownAs: string;
  /** Whether it was one before the change too. */
  already: boolean;
}

/** Those of a comparison's files that can hold credentials on either side, by name or by content. */
export async function credentialsIn(
  repository: Repository,
  comparison: Comparison,
  changes: readonly Change[],
): Promise<Map<string, CredentialFile>> {
  const isNamedSo = (path: string): boolean => isCredentialFile(repository.absolute(path));
  const ids = changes.flatMap(({ oldIds, newId }) => (newId ? [...oldIds, newId] : oldIds));
  const keys = await blobsWithKeys(comparison.git, ids);
  const found = new Map<string, CredentialFile>();
  for (const { path, oldPath, oldIds, newId, onDisk } of changes) {
    const already = oldIds.some((id) => isNamedSo(oldPath) || keys.has(id));
    const now = isNamedSo(path) || (newId ? keys.has(newId) : onDisk && (await isCredentialOnDisk(repository, path)));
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

/** Whether a file of the work tree can hold credentials, by name or by content. */
export async function isCredentialOnDisk(repository: Repository, path: string): Promise<boolean> {
  const { workspace, signal } = repository.context;
  signal.throwIfAborted();
  const file = repository.absolute(path);
  if (isCredentialFile(file)) return true;
  const found = await workspace.stat(file, { followLinks: false }).catch(() => undefined);
  if (found?.kind !== "file" || found.size > MAX_KEY_FILE_BYTES) return false;
  const content = await readBytes(workspace, file, MAX_KEY_FILE_BYTES).catch(() => undefined);
  return content !== undefined && holdsCredentials(file, content.bytes);
}

/** Those of the blobs that hold a private key. */
export async function blobsWithKeys(git: Git, ids: readonly string[]): Promise<Set<string>> {
  const keys = new Set<string>();
  for await (const [id, content] of smallBlobs(git, ids, MAX_KEY_FILE_BYTES)) {
    if (holdsCredentials("", content)) keys.add(id);
  }
  return keys;
}
