import { counted, defineTool, fallBackTo, type Tool, type ToolResult, visible } from "@gaia/core";
import * as z from "zod";
import { type Comparison, commandOf, listChanges } from "../changes.ts";
import { compare } from "../compare.ts";
import { GitError } from "../git.ts";
import { DIFF_FLAGS } from "../inert-git.ts";
import { noteLines, someNames } from "../notes.ts";
import { type Patch, patchText } from "../patch.ts";
import { checkedRef, type RefTarget, targetsOf, unknownRef } from "../refs.ts";
import type { Repository } from "../repository.ts";
import { submoduleHint } from "../submodules.ts";
import { readWorkTree } from "../work-tree.ts";
import {
  filePaths,
  gitIsInstalled,
  inRepository,
  NOTES,
  PATH_ALIASES,
  planReading,
  REF_ALIASES,
  withNotes,
} from "./common.ts";

interface Request {
  path: string | undefined;
  staged: boolean;
  refs: string[];
  targets: RefTarget[];
}

export function gitDiff(): Tool {
  return defineTool({
    name: "git_diff",
    kind: "read",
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
    output: () =>
      z.object({
        diff: z.string().describe("Git's own patch, as `git apply` takes it"),
        files_changed: z.int(),
        files: z.array(z.string()).describe("The first 200 changed files, from the current directory"),
        truncated: z.boolean(),
        notes: NOTES,
      }),
    aliases: { ...PATH_ALIASES, ...REF_ALIASES, cached: "staged", base: "ref", range: "ref" },
    available: gitIsInstalled,
    plan: ({ path, staged, ref = "" }, context) =>
      inRepository(context, async (repository) => {
        // "A B" is two commits, but "@{1 day ago}" and "HEAD:my file" are one name each.
        const refs = (/[{:]/.test(ref) ? [ref.trim()] : ref.split(/\s+/)).filter(Boolean).map(checkedRef);
        const targets = (await Promise.all(refs.map((each) => targetsOf(repository, each)))).flat();
        return planReading(repository, () => report(repository, { path, staged, refs, targets }), targets);
      }),
  });
}

async function report(repository: Repository, request: Request): Promise<ToolResult> {
  const { path, staged, refs } = request;
  const pathspecs = path ? [await repository.pathspec(path)] : [];
  const patch = await read(repository, request, pathspecs);
  const { content, files, truncated } = patch;
  const notes = noteLines(repository, patch.notes);
  const kind = refs.length > 0 ? `changes against ${refs.join(" ")}` : staged ? "staged changes" : "unstaged changes";
  const none = `No ${notes.length > 0 ? "other " : ""}${kind}${path ? ` in ${path}` : ""}.`;
  const hints = content ? "" : await whereElse(repository, pathspecs, staged);
  const text = withNotes(notes, repository.context.textLimit, (room) =>
    content
      ? patchText(patch, (name) => repository.fromCwd(name), room, "give a path to see one file")
      : visible(none + hints),
  );
  const data = { diff: content, files_changed: files.length, files: filePaths(repository, files), truncated };
  const nothing = notes.length > 0 ? "not all checked" : "no changes";
  return {
    ok: true,
    data: { ...data, ...(notes.length > 0 && { notes }) },
    text,
    summary: files.length > 0 ? `${counted(files.length, "file")} changed` : nothing,
  };
}

async function read(repository: Repository, { staged, refs, targets }: Request, pathspecs: string[]): Promise<Patch> {
  // Left to git, a word that is no ref could be read as the path of any file.
  const unknown = refs.find((ref) => !targets.some((target) => target.ref === ref));
  if (unknown !== undefined) throw await unknownRef(repository, unknown);
  const args = (flags: string[]): string[] => [
    "diff",
    ...DIFF_FLAGS,
    ...flags,
    ...(staged ? ["--cached"] : []),
    ...refs,
  ];
  const comparison: Comparison = { git: repository.git, args, pathspecs };
  const blobs = targets.filter(({ type }) => type === "blob").length;
  if (blobs === 0) return compare(repository, comparison, { workTree: !staged && targets.length < 2 });
  if (blobs < 2) throw new GitError("To compare one file, give the commit as ref and the file as path.");
  // Two files that were named outright, and so were judged before the call ran.
  const { stdout, truncated } = await repository.git.run(commandOf(comparison, ["--src-prefix=a/", "--dst-prefix=b/"]));
  return { content: stdout, files: (await listChanges(comparison)).files, truncated, notes: [] };
}

/** An empty diff is easily read as "nothing has changed", so it says where the changes are. */
async function whereElse(repository: Repository, pathspecs: string[], staged: boolean): Promise<string> {
  // A bare repository has no status.
  const { entries, inside } = await readWorkTree(repository, pathspecs).catch(fallBackTo({ entries: [], inside: [] }));
  const others = entries.filter(({ code }) => /[A-Z]/.test(code.charAt(staged ? 1 : 0)));
  const untracked = [...entries, ...inside].filter(({ code }) => code === "??");
  const notes = [];
  if (others.length > 0) notes.push(`With staged=${!staged} you will see: ${someNames(repository, others)}`);
  if (untracked.length > 0) notes.push(`Untracked, so in no diff: ${someNames(repository, untracked)}`);
  if (entries.length === 0 && pathspecs[0]) {
    const { exitCode } = await repository.git.attempt(["ls-files", "--error-unmatch", "--", ...pathspecs]);
    if (exitCode === 1) notes.push((await submoduleHint(repository, pathspecs[0])) ?? "Git tracks no such path.");
  }
  return notes.map((note) => `\n${note}`).join("");
}
