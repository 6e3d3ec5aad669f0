import { clipMiddle, defineTool, type Tool, type ToolResult, visible } from "@gaia/core";
import * as z from "zod";
import { compare } from "../compare.ts";
import { DIFF_FLAGS, LOG_FLAGS } from "../inert-git.ts";
import { noteLines } from "../notes.ts";
import { patchText } from "../patch.ts";
import { checkedRef, type RefTarget, targetsOf, unknownRef } from "../refs.ts";
import type { Repository } from "../repository.ts";
import { filePaths, gitIsInstalled, inRepository, NOTES, planReading, REF_ALIASES, withNotes } from "./common.ts";

export function gitShow(): Tool {
  return defineTool({
    name: "git_show",
    kind: "read",
    description:
      "Show a commit with its diff, a tag, or a file or folder as it was in a commit. Beyond 32 KiB the start and " +
      "end are kept.",
    brief: "Show a commit, or a file in one (HEAD~1:path).",
    policy: "allow",
    input: z.object({
      ref: z.string().default("HEAD").describe("A commit, branch or tag, or `commit:path` for a file"),
    }),
    output: () =>
      z.object({
        content: z.string(),
        ref: z.string(),
        files: z.array(z.string()).describe("The first 200 files that the commit changed, from the current directory"),
        truncated: z.boolean(),
        notes: NOTES,
      }),
    aliases: { ...REF_ALIASES, commit_hash: "ref", commit_id: "ref", object: "ref" },
    available: gitIsInstalled,
    plan: (input, context) =>
      inRepository(context, async (repository) => {
        const ref = checkedRef(input.ref.trim() || "HEAD");
        const targets = await locate(repository, ref);
        // Of a folder only the names are shown.
        const files = targets.filter(({ type }) => type === "blob");
        return planReading(repository, () => show(repository, ref, targets), files);
      }),
  });
}

async function show(repository: Repository, ref: string, targets: RefTarget[]): Promise<ToolResult> {
  const { git, context } = repository;
  const [first] = targets;
  if (!first) throw await unknownRef(repository, ref);
  const args = (flags: string[]): string[] => [
    "show",
    ...LOG_FLAGS,
    ...DIFF_FLAGS,
    "--pretty=medium",
    ...flags,
    first.ref,
  ];
  if (targets.length === 1 && (first.type !== "commit" || first.path === "")) {
    const { stdout, truncated } = await git.run([...args([]), "--"]);
    const text = clipMiddle(visible(stdout), context.textLimit) || "The file is empty.";
    return { ok: true, data: { content: stdout, ref, files: [], truncated }, text, summary: visible(ref) };
  }
  const patch = await compare(repository, { git, args });
  const { content, files, truncated } = patch;
  const notes = noteLines(repository, patch.notes);
  const advice = "git_diff with a ref such as HEAD~1..HEAD and a path shows one file";
  const rename = (path: string): string => repository.fromCwd(path);
  return {
    ok: true,
    data: { content, ref, files: filePaths(repository, files), truncated, ...(notes.length > 0 && { notes }) },
    text: withNotes(notes, context.textLimit, (room) => patchText(patch, rename, room, advice) || "No commits."),
    summary: visible(ref),
  };
}

/** Git reads `commit:path` from the top of the work tree; failing that, it is read from the current directory. */
async function locate(repository: Repository, ref: string): Promise<RefTarget[]> {
  const targets = await targetsOf(repository, ref);
  return targets.length > 0 ? targets : targetsOf(repository, ref.replace(/^([^:]+):/, "$1:./"));
}
