import {
  clipMiddle,
  counted,
  defineTool,
  type Footprint,
  type Intent,
  printable,
  type Tool,
  type ToolContext,
  type ToolResult,
  toolFailure,
  visible,
} from "@gaia/core";
import { resolve } from "@gaia/core/path";
import * as z from "zod";
import { addedSecrets } from "../added-secrets.ts";
import { makeCommit } from "../commit.ts";
import { type CommitDraft, draftCommit } from "../draft.ts";
import { Git, GitError } from "../git.ts";
import { LOG_FLAGS } from "../inert-git.ts";
import { fromRaw } from "../names.ts";
import { noteLines, someNames } from "../notes.ts";
import { patchText } from "../patch.ts";
import { ReadAccess } from "../read-access.ts";
import type { Repository } from "../repository.ts";
import { submoduleHint } from "../submodules.ts";
import { readWorkTree } from "../work-tree.ts";
import { filePaths, gitIsInstalled, inRepository, withNotes } from "./common.ts";

/** Writes a commit message from a diff of at most 6,000 characters and the last ten subjects, one a line. */
export type MessageWriter = (prompt: { diff: string; recentLog: string }, context: ToolContext) => Promise<string>;

const PROMPT_DIFF_CHARS = 6000;
const MAX_SECRET_WARNINGS = 3;
const MAX_LISTED_FILES = 200;
const COMMIT_HOOK = /^(pre-commit|prepare-commit-msg|commit-msg|post-commit|post-index-change|reference-transaction)$/;

export function gitCommit(writeMessage?: MessageWriter): Tool {
  return defineTool({
    name: "git_commit",
    description:
      "Stage the given paths and commit them, with whatever is already staged. Hooks run. A commit that fails " +
      "leaves the index as it was. An untracked credential file, such as .env, is left out unless it is named.",
    brief: 'Stage paths (["."] for all) and commit.',
    policy: "confirm",
    effects: { changes: "additive" },
    input: z.object({
      message: z
        .string()
        .optional()
        .describe(`The commit message; ${writeMessage ? "written from the diff if left out" : "needed here"}`),
      paths: z.array(z.string()).optional().describe("Files, folders or globs to stage, from the current directory"),
    }),
    output: () =>
      z.object({
        success: z.literal(true),
        commit: z.string().describe("The new commit's id"),
        message: z.string().describe("As committed, after any hook's changes"),
        files_changed: z.int(),
        files: z.array(z.string()).describe("The first 200 files, from the current directory"),
        warning: z.string().optional(),
      }),
    aliases: { msg: "message", m: "message", commit_message: "message", files: "paths", file: "paths", path: "paths" },
    available: gitIsInstalled,
    plan: ({ message: given, paths = [] }, context) =>
      inRepository(context, async (repository) => {
        const pathspecs = await Promise.all(paths.filter(Boolean).map((path) => existing(repository, path)));
        const draft = await draftCommit(repository, pathspecs);
        if (draft.patch.files.length === 0 && !(await repository.lookUp("MERGE_HEAD"))) {
          throw await nothingToCommit(repository, draft);
        }
        const unseen = await unseenCredentials(repository, draft);
        if (unseen) return unseen;
        let message = given?.trim() || (await written(writeMessage, context, repository, draft));
        if (message.includes("\0")) throw new GitError("The message holds a NUL byte. Nothing was committed.");
        return {
          intent: () => intent(repository, draft, pathspecs, message),
          footprint: () => footprint(repository),
          reword: (edited) => {
            message = edited.replaceAll("\0", "").trim() || message;
          },
          run: () => run(context, repository, { draft, pathspecs, message }),
        };
      }),
  });
}

/** The pathspec for a path. Throws if it would stage nothing, because of a typo or an ignore rule. */
async function existing(repository: Repository, path: string): Promise<string> {
  const pathspec = await repository.pathspec(path);
  const matches = async (...flags: string[]): Promise<boolean> =>
    (await repository.git.attempt(["ls-files", "--error-unmatch", ...flags, "--", pathspec])).exitCode === 0;
  // A deletion that is already staged is only in HEAD.
  if ((await matches("--cached", "--others", "--exclude-standard")) || (await matches("--with-tree=HEAD"))) {
    return pathspec;
  }
  const cause = (await matches("--others")) ? "is ignored by git" : "matches no file in this repository";
  const hint = (await submoduleHint(repository, pathspec)) ?? "";
  throw new GitError(`${JSON.stringify(path)} ${cause}. Nothing was staged or committed. ${hint}`.trim());
}

async function nothingToCommit(repository: Repository, draft: CommitDraft): Promise<GitError> {
  if (draft.leftOut.length > 0) return new GitError(`There is nothing to commit. ${leftOut(repository, draft)}`);
  const { entries, inside, notes } = await readWorkTree(repository);
  const own = entries.filter(({ path }) => !inside.some((each) => each.path.startsWith(`${path}/`)));
  const lines = [
    own.length > 0 && `Name what to commit in paths. Changed: ${someNames(repository, own)}`,
    inside.length > 0 && `Changed inside a submodule; cd there to commit: ${someNames(repository, inside)}`,
    ...noteLines(repository, notes),
  ].filter(Boolean);
  if (lines.length === 0) return new GitError("There is nothing to commit: the working tree is clean.");
  return new GitError(`Nothing is staged. ${lines.join("\n")}`);
}

/** Refuses new credential files in a call that would be approved with nobody reading its warnings. */
async function unseenCredentials(repository: Repository, draft: CommitDraft): Promise<ToolResult | undefined> {
  const { direct, permitted } = repository.context;
  const added = draft.credentials.filter(({ isNew }) => isNew);
  if (added.length === 0 || direct || !(await permitted([]))) return undefined;
  const names = someNames(repository, added);
  const message =
    `Nothing was committed, as ${names} can hold credentials and the user would not be asked. ` +
    "Commit the rest without it, unstaging it if need be. The user can commit it with git.";
  return { ...toolFailure(visible(message)), unapproved: `Commit ${names}, which can hold credentials` };
}

function leftOut(repository: Repository, draft: CommitDraft): string {
  return `Left out, as it is untracked and can hold credentials: ${someNames(repository, draft.leftOut)}`;
}

function credentialWarnings(repository: Repository, draft: CommitDraft, verb: string): string[] {
  const { credentials } = draft;
  const lines = addedSecrets(draft.publicPatch).map(
    ({ path, line, what }) => `${verb} what looks like ${what}: ${printable(repository.fromCwd(path))}, line ${line}`,
  );
  return [
    ...lines.slice(0, MAX_SECRET_WARNINGS),
    ...(lines.length > MAX_SECRET_WARNINGS
      ? [`And the like in ${counted(lines.length - MAX_SECRET_WARNINGS, "more file")}`]
      : []),
    ...(credentials.length > 0 ? [`${verb} what can hold credentials: ${someNames(repository, credentials)}`] : []),
    ...(draft.leftOut.length > 0 ? [leftOut(repository, draft)] : []),
  ];
}

async function written(
  writeMessage: MessageWriter | undefined,
  context: ToolContext,
  repository: Repository,
  draft: CommitDraft,
): Promise<string> {
  const advice = "Nothing was staged or committed. Call git_commit again with a message.";
  if (!writeMessage) throw new GitError(`A message is needed, as there is no model here to write one. ${advice}`);
  // The writer is asked before the commit is approved.
  const restricted = await (await ReadAccess.open(context.workspace)).ofRepository(repository);
  if (restricted && !(await context.permitted(restricted.scope))) {
    throw new GitError(`A message is needed: no model is shown the diff unasked, as ${restricted.reason}. ${advice}`);
  }
  const log = await repository.git.attempt(["log", ...LOG_FLAGS, "-10", "--no-merges", "--format=%<(120,trunc)%s"]);
  const recentLog = visible(log.stdout).replace(/ +$/gm, "").trim();
  const { publicPatch } = draft;
  const diff = withNotes(noteLines(repository, publicPatch.notes), PROMPT_DIFF_CHARS, (room) =>
    patchText(publicPatch, (path) => path, room),
  );
  const message = (await writeMessage({ diff, recentLog }, context)).trim();
  if (!message) throw new GitError(`The model wrote an empty message. ${advice}`);
  return message;
}

async function intent(
  repository: Repository,
  draft: CommitDraft,
  pathspecs: string[],
  message: string,
): Promise<Intent> {
  const { files } = draft.patch;
  const named = pathspecs.length > 0 ? await repository.status(pathspecs, ["-uall", "--no-renames"]) : files;
  const asked = new Set(named.map(({ path }) => path));
  const others = files.filter(({ path }) => !asked.has(path));
  return {
    summary: `Commit ${counted(files.length, "file")} to ${(await repository.branch()) ?? "a detached HEAD"}`,
    message,
    detail: fileList(repository, draft),
    diff: patchText(draft.patch, (path) => repository.fromCwd(path), Number.POSITIVE_INFINITY),
    warnings: [
      ...credentialWarnings(repository, draft, "Commits"),
      ...(others.length > 0 ? [`Also commits what was already staged: ${someNames(repository, others)}`] : []),
      ...noteLines(repository, draft.patch.notes),
    ],
    // An empty scope, so that "always allow" is not offered.
    ...(draft.credentials.length > 0 && { scopes: [[]] }),
  };
}

/** A line for each file, those with credentials first. */
function fileList(repository: Repository, { patch: { files }, credentials, publicPatch }: CommitDraft): string {
  const flagged = new Set([
    ...credentials.map(({ path }) => fromRaw(path)),
    ...addedSecrets(publicPatch).map(({ path }) => path),
  ]);
  const named = files.map(({ path, lines }) => ({ path: fromRaw(path), lines }));
  const width = named.reduce((most, { lines }) => Math.max(most, lines.length), 0);
  const rows = named
    .sort((a, b) => Number(flagged.has(b.path)) - Number(flagged.has(a.path)))
    .slice(0, MAX_LISTED_FILES)
    .map(
      ({ path, lines }) =>
        `${lines.padEnd(width)}  ${printable(repository.fromCwd(path))}${flagged.has(path) ? "  (credentials?)" : ""}`,
    );
  return [...rows, ...(files.length > rows.length ? [`and ${files.length - rows.length} more`] : [])].join("\n");
}

/** A commit changes no file of the work tree, unless a hook does. */
async function footprint({ context: { workspace, signal }, top }: Repository): Promise<Footprint> {
  // The repository's own git has hooks turned off, so it would not say where they are.
  const git = await Git.find(workspace, { cwd: top, env: workspace.env, signal });
  const folder = (await git.run(["rev-parse", "--git-path", "hooks"])).stdout.replace(/\n$/, "");
  const [entries] = await workspace.listMany([resolve(top, folder)]);
  const hooks = Array.isArray(entries) ? entries.filter(({ name }) => COMMIT_HOOK.test(name)) : [];
  return { paths: [], unknown: hooks.map(({ name }) => `the ${name} hook`), otherEffects: ["git commit"] };
}

async function run(
  context: ToolContext,
  repository: Repository,
  { draft, pathspecs, message }: { draft: CommitDraft; pathspecs: string[]; message: string },
): Promise<ToolResult> {
  let made: Awaited<ReturnType<typeof makeCommit>>;
  try {
    const now = await draftCommit(repository, pathspecs);
    if (now.tree !== draft.tree || now.parent !== draft.parent) {
      throw new GitError("The files or HEAD changed while the commit waited for approval; call git_commit again.\n");
    }
    made = await makeCommit(context, repository, now, message);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const failure = toolFailure(`${error.message.trim()}\nNothing was committed, and the index is as it was.`);
    return { ...failure, text: clipMiddle(failure.text, context.textLimit) };
  }
  const { id } = made;
  const warning = [made.warning, ...credentialWarnings(repository, draft, "Committed")].filter(Boolean).join("\n");
  const files = made.files.map((path) => ({ path }));
  const logged = await repository.git.with({ signal: undefined }).run(["log", ...LOG_FLAGS, "-1", "--format=%B", id]);
  const committed = logged.stdout.trim();
  const headline = visible(`${id.slice(0, 7)} ${committed.split("\n", 1)[0]}`);
  const data = { commit: id, message: committed, files_changed: files.length, files: filePaths(repository, files) };
  const lines = [`Committed ${headline}`, `${counted(files.length, "file")}: ${someNames(repository, files)}`, warning];
  return {
    ok: true,
    data: { success: true, ...data, ...(warning && { warning }) },
    text: visible(lines.filter(Boolean).join("\n")),
    summary:
      draft.leftOut.length > 0 ? visible(`${headline} (without ${someNames(repository, draft.leftOut)})`) : headline,
  };
}
