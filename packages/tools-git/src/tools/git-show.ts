import { clipMiddle, defineTool, type Tool } from "@gaia/core";
import * as z from "zod";
import { visible } from "../display.ts";
import { DIFF_FLAGS, LOG_FLAGS } from "../inert-git.ts";
import { patchText, readPatch } from "../patch.ts";
import { checkedRef, type Repository } from "../repository.ts";
import { filePaths, gitIsInstalled, inRepository, REF_ALIASES } from "./common.ts";

export function gitShow(): Tool {
  return defineTool({
    name: "git_show",
    description:
      "Show a commit with its diff, a tag, or a file or folder as it was in a commit. Beyond 32 KiB the start and " +
      "end are kept.",
    brief: "Show a commit, or a file in one (HEAD~1:path).",
    policy: "allow",
    input: z.object({
      ref: z.string().default("HEAD").describe("A commit, branch or tag, or `commit:path` for a file"),
    }),
    output: z.object({
      content: z.string(),
      ref: z.string(),
      files: z.array(z.string()).describe("The first 200 files that the commit changed, from the current directory"),
      truncated: z.boolean(),
    }),
    aliases: { ...REF_ALIASES, commit_hash: "ref", commit_id: "ref", object: "ref" },
    available: gitIsInstalled,
    run: (input, context) =>
      inRepository(context, async (repository) => {
        const ref = checkedRef(input.ref.trim() || "HEAD");
        const { name, id } = await locate(repository, ref);
        const type = id && (await repository.git.attempt(["cat-file", "-t", id])).stdout.trim();
        const args = (flags: string[]): string[] =>
          ["show", ...LOG_FLAGS, ...DIFF_FLAGS, "--pretty=medium"].concat(flags, name, "--");
        if (type === "blob" || type === "tree") {
          const { stdout, truncated } = await repository.git.run(args([]));
          const text = clipMiddle(visible(stdout), context.textLimit) || "The file is empty.";
          return { ok: true, data: { content: stdout, ref, files: [], truncated }, text, summary: visible(ref) };
        }
        const patch = await repository.explainingRef(ref, () => readPatch(repository.git, args));
        const { content, files, truncated } = patch;
        const advice = "git_diff with a ref such as HEAD~1..HEAD and a path shows one file";
        return {
          ok: true,
          data: { content, ref, files: filePaths(repository, files), truncated },
          text: patchText(patch, (path) => repository.fromCwd(path), context.textLimit, advice) || "No commits.",
          summary: visible(ref),
        };
      }),
  });
}

/** Git reads `commit:path` from the top of the work tree; failing that, it is read from the current directory. */
async function locate(repository: Repository, ref: string): Promise<{ name: string; id?: string }> {
  for (const name of new Set([ref, ref.replace(/^([^:]+):/, "$1:./")])) {
    const id = await repository.lookUp(name);
    if (id) return { name, id };
  }
  return { name: ref };
}
