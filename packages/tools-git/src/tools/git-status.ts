import { clipMiddle, defineTool, type Tool } from "@gaia/core";
import * as z from "zod";
import { counted, printable, visible } from "../display.ts";
import { fromRaw } from "../names.ts";
import type { StatusEntry } from "../repository.ts";
import { capped, gitIsInstalled, inRepository } from "./common.ts";

const CONFLICT = /U|AA|DD/;
const STATES: Readonly<Record<string, string>> = {
  A: "new",
  C: "copied",
  D: "deleted",
  M: "modified",
  R: "renamed",
  T: "type changed",
};

export function gitStatus(): Tool {
  return defineTool({
    name: "git_status",
    description:
      "List the staged, unstaged and untracked changes of the repository around the current directory, in git's " +
      "porcelain format. Paths are relative to the current directory.",
    brief: "List changed, staged and untracked files.",
    policy: "allow",
    input: z.object({}),
    output: z.object({
      status: z.string().describe("One `XY path` line for each change"),
      clean: z.boolean(),
      branch: z.string().nullable().describe("Null when HEAD is detached"),
    }),
    available: gitIsInstalled,
    run: (_, context) =>
      inRepository(context, async (repository) => {
        const [entries, branch, head] = await Promise.all([
          repository.status(),
          repository.branch(),
          repository.lookUp("HEAD"),
        ]);
        const shown = (path: string): string => printable(repository.fromCwd(fromRaw(path)));
        const name = ({ path, renamedFrom }: StatusEntry): string =>
          renamedFrom === undefined ? shown(path) : `${shown(renamedFrom)} -> ${shown(path)}`;
        const place = branch ? `On branch ${branch}` : `HEAD is detached at ${head?.slice(0, 7)}`;
        const clean = entries.length === 0;
        const changes = clean ? "The working tree is clean." : inWords(entries, name);
        const status = capped(entries.map((entry) => `${entry.code} ${name(entry)}`).join("\n"));
        return {
          ok: true,
          data: { status, clean, branch: branch ?? null },
          text: clipMiddle(visible(`${place}${head ? "" : ", no commits yet"}.\n${changes}`), context.textLimit),
          summary: clean ? "clean" : counted(entries.length, "change"),
        };
      }),
  });
}

/** A small model confuses the two columns of the porcelain format, so it gets headings. */
function inWords(entries: StatusEntry[], name: (entry: StatusEntry) => string): string {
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
  };
  return Object.entries(groups)
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => `${heading} (${lines.length}):\n  ${lines.join("\n  ")}`)
    .join("\n");
}
