import {
  installedPrograms,
  OutputCapture,
  printable,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
  toolFailure,
  visible,
  type Workspace,
} from "@gaia/core";
import * as z from "zod";
import { GitError } from "../git.ts";
import { fromRaw } from "../names.ts";
import { ReadAccess } from "../read-access.ts";
import type { RefTarget } from "../refs.ts";
import { Repository } from "../repository.ts";

/** What small models call the `path` parameter. */
export const PATH_ALIASES = { file: "path", file_path: "path", filename: "path", directory: "path" };
/** What small models call the `ref` parameter. */
export const REF_ALIASES = { commit: "ref", revision: "ref", rev: "ref", hash: "ref", sha: "ref", branch: "ref" };

/** The `notes` of a result. */
export const NOTES: z.ZodOptional<z.ZodArray<z.ZodString>> = z
  .array(z.string())
  .optional()
  .describe("What could not be checked or was left out, and why");

/** A repository is not required, since the user may enter or create one later. */
export async function gitIsInstalled(workspace: Workspace): Promise<boolean> {
  return (await (await installedPrograms(workspace)).find("git")) !== undefined;
}

/** Does a tool's work in the current repository, with expected failures as results. */
export function inRepository<Outcome>(
  context: ToolContext,
  work: (repository: Repository) => Promise<Outcome>,
): Promise<Outcome | ToolResult> {
  return Repository.open(context).then(work).catch(asFailure);
}

/** The plan of a tool that only reads. It asks first if the repository, or one of the `targets`, is restricted. */
export async function planReading(
  repository: Repository,
  run: () => Promise<ToolResult>,
  targets: readonly RefTarget[] = [],
): Promise<ToolPlan> {
  const { workspace, direct } = repository.context;
  const access = direct ? undefined : await ReadAccess.open(workspace);
  const verdicts = await Promise.all([
    access?.ofRepository(repository),
    ...targets.map((target) => access?.ofTarget(repository, target)),
  ]);
  const restricted = verdicts.filter((verdict) => verdict !== undefined);
  return {
    needsApproval: restricted.length > 0,
    intent: () => ({
      summary: `Read ${[...new Set(restricted.map(({ path }) => printable(path)))].join(", ") || repository.top} with git`,
      detail: [
        ...new Set(restricted.map(({ reason }) => `This needs your approval because ${reason}.`)),
        "What is read goes to the model and into the saved session.",
      ].join("\n"),
      scopes: restricted.map(({ scope }) => scope),
    }),
    run: () => run().catch(asFailure),
  };
}

/** Puts the notes before the text, so that clipping cannot remove them. `text` is told how much room is left. */
export function withNotes(notes: readonly string[], limit: number, text: (room: number) => string): string {
  const head = visible(notes.map((note) => `[${note}]\n`).join(""));
  return head + text(Math.max(limit - head.length, Math.floor(limit / 2)));
}

/** Text within the cap on results. */
export function capped(text: string): string {
  const capture = new OutputCapture();
  capture.push(Buffer.from(text));
  return capture.text();
}

/** Up to 200 files, as the file tools take them. */
export function filePaths(repository: Repository, files: readonly { path: string }[]): string[] {
  return files.slice(0, 200).map(({ path }) => repository.fromCwd(fromRaw(path)));
}

function asFailure(error: unknown): ToolResult {
  if (error instanceof GitError) return toolFailure(visible(error.message));
  throw error;
}
