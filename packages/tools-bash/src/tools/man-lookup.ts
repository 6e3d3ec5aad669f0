import { defineTool, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { findManuals, type Manual, type Topic } from "../manual/find-manual.ts";
import { pickPassages } from "../manual/pick-passages.ts";

const MAX_CONTENT = 6000;
const NAME = String.raw`\w[\w.+@:-]*|\[\[?|\(\(|[.:]`;
/** `tar`, `git commit`, `5 crontab` or `crontab(5)`, and perhaps flags after it. */
const REQUEST = new RegExp(
  String.raw`^(?:man (?=\w))?(?:(?<before>\d[a-z]{0,4}) )?(?<name>${NAME})(?: ?\((?<after>\d\w{0,4})\))?` +
    String.raw`(?: (?<subcommand>[a-z][\w-]*))?(?<flags>(?: -[\w=-]+)*)$`,
);

/** Makes man_lookup. */
export function manLookupTool(): Tool {
  return defineTool({
    name: "man_lookup",
    kind: "read",
    description:
      "Read the documentation of an installed command: bash's help for a builtin, else its man page, else the " +
      "--help of a well-known system program. Never runs a path, shell text, or a program of the project or the user.",
    brief: "Read a command's manual. query picks a flag or word.",
    policy: "allow",
    otherNames: ["man", "help", "man_page", "manual"],
    aliases: {
      cmd: "command",
      name: "command",
      page: "command",
      topic: "command",
      flag: "query",
      option: "query",
      search: "query",
    },
    input: z.object({
      command: z.string().min(1).max(200).describe('A name, not a path: "tar", "git commit", "crontab(5)".'),
      query: z.string().max(200).optional().describe("A flag, a section's title or some words to pick passages by."),
    }),
    output: () =>
      z.object({
        command: z.string(),
        source: z.enum(["help", "man", "--help"]),
        content: z.string(),
        matched: z.boolean().describe("False when the query found nothing, and `content` is the manual's start."),
        truncated: z.boolean(),
      }),
    async run({ command, query: given }, { workspace, signal, textLimit }) {
      const request = REQUEST.exec(command.trim().replace(/\s+/g, " "))?.groups;
      if (!request?.name) {
        return toolFailure(
          `${JSON.stringify(command)} is not a command's name, and nothing was run. Give a name such as "tar" or ` +
            '"git commit". For a script, use file_read.',
        );
      }
      const topic: Topic = {
        name: request.name,
        subcommand: request.subcommand,
        section: request.before ?? request.after,
      };
      const limit = Math.max(200, Math.min(MAX_CONTENT, textLimit - 400));
      const asked = given?.trim() || request.flags?.replace(/ --help\b/, "").trim();
      let first: Manual | undefined;
      for await (const manual of findManuals(workspace, topic, signal)) {
        first ??= manual;
        // `systemctl restart` has no page of its own; it is a passage of systemctl's.
        const query = asked || (topic.subcommand && !manual.title.includes(topic.subcommand) ? topic.subcommand : "");
        const passages = query ? pickPassages(manual.text, query) : [manual.text];
        if (passages.length > 0) return present(command, manual, passages.join("\n\n"), limit, query);
      }
      if (first) return present(command, first, first.text, Math.min(limit, 800), asked || topic.subcommand, false);
      return toolFailure(
        `Found no man page or bash help for ${command}. It may not be installed. Only well-known system programs are ` +
          "run for their --help; for another, use bash_execute, or file_read if it is a script.",
      );
    },
  });
}

function present(command: string, manual: Manual, text: string, limit: number, query = "", matched = true): ToolResult {
  const truncated = text.length > limit;
  const lineEnd = text.lastIndexOf("\n", limit);
  const content = truncated
    ? text
        .slice(0, lineEnd > limit / 2 ? lineEnd : limit)
        .trimEnd()
        .toWellFormed()
    : text;
  const about = query && (matched ? `, on ${query}` : ` does not mention ${query}. It begins`);
  const sections = query && matched ? "" : (manual.text.match(/^[A-Z][A-Z ]+$/gm) ?? []).join(", ").slice(0, 200);
  const advice = `[There is more. Set query to a flag${sections ? `, a word or a section: ${sections}` : " or a word"}.]`;
  return {
    ok: true,
    data: { command, source: manual.source, content, matched, truncated },
    text: [`${manual.title}${about}:`, content, ...(truncated ? [advice] : [])].join("\n"),
    summary: matched ? manual.title : `${manual.title}: no match`,
  };
}
