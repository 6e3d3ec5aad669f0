import { defineTool, type Tool } from "@gaia/core";
import * as z from "zod";
import { counted, visible } from "../display.ts";
import { DIFF_FLAGS } from "../inert-git.ts";
import { patchText, readPatch } from "../patch.ts";
import { checkedRef, type Repository } from "../repository.ts";
import { filePaths, gitIsInstalled, inRepository, PATH_ALIASES, REF_ALIASES, someNames } from "./common.ts";

export function gitDiff(): Tool {
  return defineTool({
    name: "git_diff",
    description:
      "Show changes as a unified diff: unstaged ones by default, staged ones, or those since a commit. Untracked " +
      "files are not included. Beyond 32 KiB the start and end are kept.",
    brief: "Show unstaged or staged changes, or those since ref.",
    policy: "allow",
    input: z.object({
      path: z.string().optional().describe("Only this file, folder or glob, from the current directory"),
      staged: z.boolean().default(false).describe("Show what is staged for the next commit"),
      ref: z.string().optional().describe("A commit to compare with (HEAD~1), or a range (main..topic)"),
    }),
    output: z.object({
      diff: z.string().describe("Git's own patch, as `git apply` takes it"),
      files_changed: z.int(),
      files: z.array(z.string()).describe("The first 200 changed files, from the current directory"),
      truncated: z.boolean(),
    }),
    aliases: { ...PATH_ALIASES, ...REF_ALIASES, cached: "staged", base: "ref", range: "ref" },
    available: gitIsInstalled,
    run: ({ path, staged, ref = "" }, context) =>
      inRepository(context, async (repository) => {
        const pathspecs = path ? [await repository.pathspec(path)] : [];
        // "A B" is two commits, but "@{1 day ago}" and "HEAD:my file" are one name each.
        const refs = (/[{:]/.test(ref) ? [ref.trim()] : ref.split(/\s+/)).filter(Boolean).map(checkedRef);
        const what = [...(staged ? ["--cached"] : []), ...refs, "--", ...pathspecs];
        const patch = await repository.explainingRef(ref, () =>
          readPatch(repository.git, (flags) => ["diff", ...DIFF_FLAGS, ...flags, ...what]),
        );
        const { content, files, truncated } = patch;
        const kind = refs.length > 0 ? `changes against ${ref}` : staged ? "staged changes" : "unstaged changes";
        const text = content
          ? patchText(patch, (name) => repository.fromCwd(name), context.textLimit, "give a path to see one file")
          : visible(`No ${kind}${path ? ` in ${path}` : ""}.${await whereElse(repository, pathspecs, staged)}`);
        return {
          ok: true,
          data: { diff: content, files_changed: files.length, files: filePaths(repository, files), truncated },
          text,
          summary: content ? `${counted(files.length, "file")} changed` : "no changes",
        };
      }),
  });
}

/** An empty diff is easily read as "nothing has changed", so it says where the changes are. */
async function whereElse(repository: Repository, pathspecs: string[], staged: boolean): Promise<string> {
  // A bare repository has no status.
  const entries = await repository.status(pathspecs).catch(() => []);
  const others = entries.filter(({ code }) => /[A-Z]/.test(code.charAt(staged ? 1 : 0)));
  const untracked = entries.filter(({ code }) => code === "??");
  const notes = [];
  if (others.length > 0) notes.push(`With staged=${!staged} you will see: ${someNames(repository, others)}`);
  if (untracked.length > 0) notes.push(`Untracked, so in no diff: ${someNames(repository, untracked)}`);
  if (entries.length === 0 && pathspecs.length > 0) {
    const { exitCode } = await repository.git.attempt(["ls-files", "--error-unmatch", "--", ...pathspecs]);
    if (exitCode === 1) notes.push("Git tracks no such path.");
  }
  return notes.map((note) => `\n${note}`).join("");
}
