import { findProgram, OutputCapture, type ToolContext, type ToolResult, toolFailure, type Workspace } from "@gaia/core";
import { printable, visible } from "../display.ts";
import { GitError } from "../git.ts";
import { fromRaw } from "../names.ts";
import { Repository } from "../repository.ts";

/** What small models call the `path` parameter. */
export const PATH_ALIASES = { file: "path", file_path: "path", filename: "path", directory: "path" };
/** What small models call the `ref` parameter. */
export const REF_ALIASES = { commit: "ref", revision: "ref", rev: "ref", hash: "ref", sha: "ref", branch: "ref" };

/** A repository is not required, since the user may enter or create one later. */
export async function gitIsInstalled(workspace: Workspace): Promise<boolean> {
  return (await findProgram(workspace, "git")) !== undefined;
}

/** Does a tool's work in the current repository, with expected failures as results. */
export async function inRepository<Outcome>(
  context: ToolContext,
  work: (repository: Repository) => Promise<Outcome>,
): Promise<Outcome | ToolResult> {
  try {
    return await work(await Repository.open(context));
  } catch (error) {
    if (error instanceof GitError) return toolFailure(visible(error.message));
    throw error;
  }
}

/** Text within the cap on results. */
export function capped(text: string): string {
  const capture = new OutputCapture();
  capture.push(Buffer.from(text));
  return capture.text();
}

/** The first few of some files, for a sentence. */
export function someNames(repository: Repository, files: readonly { path: string }[]): string {
  const names = files.slice(0, 8).map(({ path }) => printable(repository.fromCwd(fromRaw(path))));
  return names.join(", ") + (files.length > names.length ? ` and ${files.length - names.length} more` : "");
}

/** Up to 200 files, as the file tools take them. */
export function filePaths(repository: Repository, files: readonly { path: string }[]): string[] {
  return files.slice(0, 200).map(({ path }) => repository.fromCwd(fromRaw(path)));
}
