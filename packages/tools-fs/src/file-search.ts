import { counted, defineTool, planRead, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { locateReal } from "./locate.ts";
import { cannotOpen } from "./paths.ts";
import type { Query, SearchResult } from "./search/find.ts";
import { leftOutData, leftOutNotes, REASONS } from "./search/left-out.ts";
import { shownPath, visible } from "./text/display.ts";
import { differenceOf, spelledOut } from "./text/look-alike.ts";

const DEFAULT_RESULTS = 50;
const MAX_RESULTS = 1000;

export function fileSearch(): Tool {
  return defineTool({
    name: "file_search",
    kind: "search",
    description:
      "Find files by glob, or the lines in them that hold some text. What git ignores, links to directories and, " +
      "for text, binary files are skipped and named in left_out; to search such a directory, give it as path.",
    brief: "Find files by glob (*.sh); content_pattern finds literal text in them.",
    policy: "allow",
    input: z.object({
      pattern: z
        .string()
        .max(512)
        .describe("A glob of *, ?, [a-z], {a,b} and **. With a / it matches the path below `path`, else the name."),
      path: z.string().max(4096).default(".").describe("The directory to search, or one file."),
      content_pattern: z.string().max(4096).optional().describe("Literal, case-sensitive text within one line."),
      max_results: z.int().default(DEFAULT_RESULTS).describe(`How many matches to give, ${MAX_RESULTS} at most.`),
    }),
    output: () =>
      z.object({
        matches: z.array(z.object({ path: z.string(), line: z.int().optional(), context: z.string().optional() })),
        total: z.int().describe("All matches, whatever max_results is."),
        ignored_skipped: z.int().describe("Entries that the ignore rules excluded; a directory counts as one."),
        unreadable_skipped: z.int().optional().describe("Files and directories that could not be read."),
        left_out: z
          .array(z.object({ reason: z.enum(REASONS), count: z.int(), paths: z.array(z.string()) }))
          .optional()
          .describe("What was not searched, or not fully, with the first 50 paths for each reason."),
        timed_out: z.literal(true).optional().describe("The search ran out of time, so there may be more."),
      }),
    otherNames: ["glob", "find", "find_files", "list_files"],
    aliases: {
      ...Object.fromEntries(["glob", "name", "file_pattern", "file_name"].map((name) => [name, "pattern"])),
      ...Object.fromEntries(["dir", "directory", "folder", "root"].map((name) => [name, "path"])),
      ...Object.fromEntries(["content", "contains", "text", "query"].map((name) => [name, "content_pattern"])),
      limit: "max_results",
    },

    async plan({ pattern, path, content_pattern, max_results }, context) {
      const { glob, path: start } = splitGlob(pattern || "*", path || ".");
      const needle = content_pattern || undefined;
      const [{ find }, { globProblem }] = await Promise.all([import("./search/find.ts"), import("./search/glob.ts")]);
      const problem = /[\n\0]/.test(needle ?? "")
        ? "content_pattern is looked for within single lines of text. Give one line of it."
        : globProblem(glob);
      if (problem) return toolFailure(problem);
      const location = await locateReal(context, start);
      const query: Query = {
        glob,
        path: location.path,
        real: location.real,
        needle,
        maxResults: max_results > 0 ? Math.min(max_results, MAX_RESULTS) : DEFAULT_RESULTS,
      };
      return planRead(context, [location.absolute], async () => {
        try {
          return present(query, await find(context, query), context.textLimit, location.lookAlike);
        } catch (error) {
          return cannotOpen(context, "search", location, error);
        }
      });
    },
  });
}

/** Splits off the folder of a glob that starts outside the search path, as `/etc/*.conf` does. */
function splitGlob(pattern: string, path: string): Pick<Query, "glob" | "path"> {
  const folder = /^(?:~|\.\.)?\/(?:[^*?[{\\/]*\/)*/.exec(pattern)?.[0];
  // A pattern that ends in a slash means everything in that folder.
  const glob = pattern.endsWith("/") ? `${pattern}**` : pattern;
  if (folder === undefined) return { glob, path };
  return {
    glob: `./${glob.slice(folder.length)}`,
    path: folder[0] === "." && path !== "." ? `${path}/${folder}` : folder,
  };
}

function present(query: Query, found: SearchResult, textLimit: number, realName: string | undefined): ToolResult {
  const { matches, total, leftOut, timedOut } = found;
  const passedOver = leftOutData(leftOut);
  const notes = [
    realName && `[${realName}]`,
    ...leftOutNotes(leftOut, total === 0),
    timedOut && "[The search ran out of time, so there may be more. Give a narrower path.]",
  ].filter(Boolean);
  const more = (count: number): string => `[First ${count} of ${total}. Narrow the pattern or path to see the rest.]`;

  const lines: string[] = [];
  let room = textLimit - [more(total), ...notes].join("\n").length;
  for (const { path, line, context = "" } of matches) {
    const name = shownPath(path.replace(/^\.\//, ""));
    const row = line === undefined ? name : `${name}:${line}:${visible(context)}`;
    room -= row.length + 1;
    if (room < 0) break;
    lines.push(row);
  }
  if (total === 0) lines.push(explainNothing(query, found));
  else if (lines.length < total) lines.push(more(lines.length));
  return {
    ok: true,
    data: {
      matches,
      total,
      ignored_skipped: leftOut.ignored.length,
      ...(leftOut.unreadable.length > 0 && { unreadable_skipped: leftOut.unreadable.length }),
      ...(passedOver.length > 0 && { left_out: passedOver }),
      ...(timedOut && { timed_out: true }),
    },
    text: [...lines, ...notes].join("\n"),
    summary: counted(total, "match", "matches"),
  };
}

/** Models mix up the two patterns, and take either for a regular expression. */
function explainNothing({ glob, path, needle }: Query, { candidates, lookAlike, leftOut }: SearchResult): string {
  if (lookAlike !== undefined) {
    const difference = `${spelledOut(lookAlike, glob)} only looks as if it did: it ${differenceOf(lookAlike, glob)}`;
    return `No file matches ${shownPath(glob)}. ${difference}.`;
  }
  if (candidates > 0) {
    return `No match in ${counted(candidates, "file")}. content_pattern is literal and case-sensitive, not a regex.`;
  }
  const advice = needle === undefined ? ' To find text, use pattern "*" and put the text in content_pattern.' : "";
  const hint = /[*?]/.test(glob) ? "" : ` pattern is a glob for the whole name, such as *.sh.${advice}`;
  const apart = REASONS.some((reason) => leftOut[reason].length > 0) ? ", apart from what was left out" : "";
  return `No file in ${shownPath(path)} matches ${shownPath(glob)}${apart}.${hint}`;
}
