import {
  counted,
  decodeText,
  defineTool,
  MAX_OUTPUT_BYTES,
  type Tool,
  type ToolContext,
  type ToolResult,
  toolFailure,
  type Workspace,
} from "@gaia/core";
import * as z from "zod";
import { planChange } from "./file-change.ts";
import { contentText } from "./mend/file-text.ts";
import { mendWrite } from "./mend/mend-change.ts";
import { linesRemoved, PATH_ALIASES, pathParameter } from "./paths.ts";
import type { Change, Report, Target } from "./plan-write.ts";
import { unreadLines } from "./read-record.ts";
import { shownPath } from "./text/display.ts";
import { countLines, usualLineEnd } from "./text/lines.ts";
import { rewriteFile } from "./text/new-bytes.ts";
import { blankFile, parseTextFile, type TextFile } from "./text/text-file.ts";

/** A shebang line, but not Rust's `#![attribute]`. */
const SHEBANG = /^#![ \t]*\//;

export function fileWrite(): Tool {
  return defineTool({
    name: "file_write",
    kind: "edit",
    description:
      "Create a file, with its parent directories, or replace all of its content. An existing file keeps its " +
      "encoding, line ends, mode and links; a new one that starts with #! is made executable. Refused if the file " +
      "changed since it was last read or written (read it again, then repeat the call), or if content has a " +
      "placeholder such as '# rest unchanged' for lines that it drops.",
    brief: "Create or overwrite a file. A #! script is made executable.",
    policy: "confirm",
    input: z.object({ path: pathParameter(), content: z.string().describe("The whole new content.") }),
    output: () =>
      z.object({
        success: z.literal(true),
        path: z.string(),
        bytes_written: z.int(),
        content_hash: z.string(),
        lines_removed: linesRemoved().optional(),
        recreated: z.literal(true).optional().describe("The file had been deleted since it was last read or written."),
        executable: z.literal(true).optional().describe("The new file was made executable."),
      }),
    otherNames: ["create_file", "save_file", "write_to_file"],
    aliases: { ...PATH_ALIASES, contents: "content", text: "content", file_text: "content", data: "content" },
    asText: { content: contentText },
    mend: mendWrite,

    async plan({ path, content }, context) {
      if (path.endsWith("/")) {
        return toolFailure(`${shownPath(path)} names a directory. Nothing was written. Add the file's name.`, { path });
      }
      return planChange(context, { action: "write", path, decide: (target) => decide(content, target, context) });
    },
  });
}

function decide(content: string, target: Target, context: ToolContext): Change | ToolResult {
  const { path, before, real } = target;
  const unread = context.direct ? undefined : refuseUnread(target, context);
  if (unread) return unread;
  const held = before?.bytes.length === before?.size;
  const style = before && parseTextFile(before.bytes, held);
  const script = !before && SHEBANG.test(content);
  const recreated = !before && context.state.seen.has(real);
  return {
    verb: before ? "Overwrite" : script ? "Create executable" : "Create",
    file: held ? style : undefined,
    after: rewriteFile(style ?? blankFile(), content),
    whole: true,
    executable: script,
    async finish(size, { removed, added }): Promise<Report> {
      const executable = script && (await isExecutable(context.workspace, real));
      const bytes = counted(size, "byte");
      const gone = style ? counted(removed, "line") : `${counted(before?.size ?? 0, "byte")} of binary data`;
      const notes = [
        `${before ? "Overwrote" : "Created"} ${shownPath(path)} (${bytes}).`,
        before && `${gone} removed, ${held && style ? added.length : counted(countLines(content), "line")} added.`,
        recreated && "It had been deleted since you last saw it.",
        executable && "It is executable.",
        style && keptNote(style, content),
      ];
      return {
        data: { bytes_written: size, ...(recreated && { recreated }), ...(executable && { executable }) },
        text: notes.filter(Boolean).join(" "),
        summary: before ? `${bytes}, ${gone} removed` : bytes,
      };
    },
  };
}

/** A model that has seen only part of a file, or none, would write over the rest without knowing. */
function refuseUnread({ path, real, before }: Target, { state, textLimit }: ToolContext): ToolResult | undefined {
  const [range] = before ? unreadLines(state, real, before) : [];
  if (!before || !range) return undefined;
  const [first, last] = range;
  const which =
    last - first + 1 === before.lines ? "them" : first === last ? `line ${first}` : `lines ${first}-${last}`;
  const call = JSON.stringify({ path, ...(first > 1 && { start_line: first }) });
  // If a line is too long for any read to show, the model would be refused for ever, so it is told a way out.
  const line = decodeText(before.bytes).split("\n", first)[first - 1] ?? "";
  const overlong = state.seen.has(real) && Buffer.byteLength(line) > Math.min(textLimit, MAX_OUTPUT_BYTES) / 2;
  const wayOut = overlong
    ? ` If line ${first} is too long to be shown, and is meant to go, delete the file first.`
    : "";
  return toolFailure(
    `${shownPath(path)} exists, with ${counted(before.lines, "line")}, and you have not read ${which}. Nothing was ` +
      `written. Call file_read ${call} first, or change only a part with file_edit.${wayOut}`,
    { path, unread: true },
  );
}

/** A model that rewrites a script to be rid of its CRLFs must learn that they stayed. */
function keptNote(file: TextFile, content: string): string {
  const [own, given] = [usualLineEnd(file.text), usualLineEnd(content)];
  const kept = [
    file.encoding !== "UTF-8" && `${file.encoding} encoding`,
    file.hasBom && "byte order mark",
    own && given && own !== given && `${own === "\n" ? "LF" : "CRLF"} line ends`,
  ].filter(Boolean);
  return kept.length === 0 ? "" : `It keeps its ${kept.join(" and ")}; to change that, delete the file first.`;
}

/** The umask or the file system may not have allowed it. */
async function isExecutable(workspace: Workspace, path: string): Promise<boolean> {
  return (((await workspace.stat(path))?.mode ?? 0) & 0o100) !== 0;
}
