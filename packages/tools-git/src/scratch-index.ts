import { installedPrograms, type Workspace } from "@gaia/core";
import { delimiterOf, join } from "@gaia/core/path";
import { GitError } from "./git.ts";
import type { Repository } from "./repository.ts";

/**
 * Lends `work` a copy of the repository's index, and an empty object folder that reads through to the real one.
 * Staging there leaves the real index untouched however the work ends, even by SIGKILL.
 */
export async function withScratchIndex<Value>(
  workspace: Workspace,
  repository: Repository,
  work: (index: Record<string, string>, objects: Record<string, string>) => Promise<Value>,
): Promise<Value> {
  const [realIndex, realObjects] = await Promise.all([repository.gitPath("index"), repository.gitPath("objects")]);
  const [lock, hasIndex] = await Promise.all([workspace.stat(`${realIndex}.lock`), workspace.stat(realIndex)]);
  if (lock) {
    throw new GitError(`Another git is using this repository. If none is running, delete ${realIndex}.lock.`);
  }
  const folder = join(await workspace.scratch(), `commit-${Math.random().toString(36).slice(2)}`);
  const [index, objects] = [join(folder, "index"), join(folder, "objects")];
  try {
    await system(workspace, "mkdir", ["-p", objects]);
    // The copy keeps its modification time, which git uses to detect edits made in the same second as the index.
    if (hasIndex) await system(workspace, "cp", ["-p", realIndex, index]);
    const alternates = realObjects.includes(delimiterOf(workspace)) ? JSON.stringify(realObjects) : realObjects;
    return await work(
      { GIT_INDEX_FILE: index },
      { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates },
    );
  } finally {
    // What is left goes when the workspace closes.
    await system(workspace, "rm", ["-rf", folder]).catch(() => {});
  }
}

async function system(workspace: Workspace, name: string, args: string[]): Promise<void> {
  const { find, env } = await installedPrograms(workspace);
  const program = await find(name);
  if (program === undefined) throw new GitError(`${name} is not installed.`);
  const { exitCode, stderr } = await workspace.run([program, ...args], { cwd: "/", env, timeoutMs: 30_000 });
  if (exitCode !== 0) throw new GitError(`Cannot copy the index: ${stderr.trim()}`);
}
