import { clipMiddle, counted, defineTool, printable, type Tool, type ToolResult, visible } from "@gaia/core";
import { join } from "@gaia/core/path";
import * as z from "zod";
import { fromRaw } from "../names.ts";
import { noteLines } from "../notes.ts";
import type { Repository, StatusEntry } from "../repository.ts";
import { readWorkTree } from "../work-tree.ts";
import { capped, gitIsInstalled, inRepository, NOTES, planReading } from "./common.ts";

const CONFLICT = /U|AA|DD/;
const STATES: Readonly<Record<string, string>> = {
  A: "new",
  C: "copied",
  D: "deleted",
  M: "modified",
  R: "renamed",
  T: "type changed",
};
/** The files by which git remembers work that is half done. */
const UNDER_WAY = {
  "rebase-merge": "A rebase",
  "rebase-apply": "A rebase or git am",
  MERGE_HEAD: "A merge",
  CHERRY_PICK_HEAD: "A cherry-pick",
  REVERT_HEAD: "A revert",
  BISECT_LOG: "A bisection",
};

export function gitStatus(): Tool {
  return defineTool({
    name: "git_status",
    kind: "read",
    description:
      "List the staged, unstaged and untracked changes of the repository around the current directory, in git's " +
      "porcelain format. Paths are relative to the current directory.",
    brief: "List changed, staged and untracked files.",
    policy: "allow",
    input: z.object({}),
    output: () =>
      z.object({
        status: z.string().describe("One `XY path` line for each change"),
        clean: z.boolean().describe("False too when something could not be checked"),
        branch: z.string().nullable().describe("Null when HEAD is detached"),
        notes: NOTES,
      }),
    available: gitIsInstalled,
    plan: (_, context) => inRepository(context, (repository) => planReading(repository, () => report(repository))),
  });
}

async function report(repository: Repository): Promise<ToolResult> {
  const [{ entries, inside, notes: unchecked }, branch, head, unfinished] = await Promise.all([
    readWorkTree(repository),
    repository.branch(),
    repository.lookUp("HEAD"),
    underWay(repository),
  ]);
  const shown = (path: string): string => printable(repository.fromCwd(fromRaw(path)));
  const name = ({ path, renamedFrom }: StatusEntry): string =>
    renamedFrom === undefined ? shown(path) : `${shown(renamedFrom)} -> ${shown(path)}`;
  const place = branch ? `On branch ${branch}` : `HEAD is detached at ${head?.slice(0, 7)}`;
  const notes = noteLines(repository, unchecked);
  const clean = entries.length === 0 && notes.length === 0;
  const nothing = clean ? "The working tree is clean." : "Nothing else has changed.";
  const changes = entries.length > 0 ? inWords(entries, inside, name) : nothing;
  const text = [`${place}${head ? "" : ", no commits yet"}.`, ...unfinished, ...notes, changes].join("\n");
  const status = capped(entries.map((entry) => `${entry.code} ${name(entry)}`).join("\n"));
  const count = [counted(entries.length, "change"), ...(notes.length > 0 ? [`${unchecked.length} not checked`] : [])];
  return {
    ok: true,
    data: { status, clean, branch: branch ?? null, ...(notes.length > 0 && { notes }) },
    text: clipMiddle(visible(text), repository.context.textLimit),
    summary: clean ? "clean" : count.join(", "),
  };
}

async function underWay({ context, gitDir }: Repository): Promise<string[]> {
  const sentences = Object.entries(UNDER_WAY).map(async ([file, what]) =>
    (await context.workspace.stat(join(gitDir, file))) ? [`${what} is under way.`] : [],
  );
  return (await Promise.all(sentences)).flat();
}

/** A small model confuses the two columns of the porcelain format, so it gets headings. */
function inWords(entries: StatusEntry[], inside: StatusEntry[], name: (entry: StatusEntry) => string): string {
  const settled = entries.filter(({ code }) => !CONFLICT.test(code));
  const column = (index: number): string[] =>
    settled.flatMap((entry) => {
      const letter = entry.code.charAt(index);
      const state = STATES[letter];
      return state ? [`${state}: ${name(/[RC]/.test(letter) ? entry : { ...entry, renamedFrom: undefined })}`] : [];
    });
  const groups = {
    Conflicts: entries.filter(({ code }) => CONFLICT.test(code)).map(name),
    Staged: column(0),
    "Not staged": column(1),
    Untracked: entries.filter(({ code }) => code === "??").map(name),
    "Inside submodules, to be committed there": inside.map((entry) => {
      const state = CONFLICT.test(entry.code) ? "conflict" : (STATES[entry.code.trim().charAt(0)] ?? "untracked");
      return `${state}: ${name(entry)}`;
    }),
  };
  return Object.entries(groups)
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => `${heading} (${lines.length}):\n  ${lines.join("\n  ")}`)
    .join("\n");
}
