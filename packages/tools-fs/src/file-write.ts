import { defineTool, findProgram, type Tool, toolFailure, type Workspace } from "@gaia/core";
import * as z from "zod";
import { openTarget, planChange } from "./file-change.ts";
import { contentText } from "./mend/file-text.ts";
import { mendWrite } from "./mend/mend-change.ts";
import { PATH_ALIASES, pathParameter } from "./paths.ts";
import type { Snapshot } from "./snapshot.ts";
import { counted, shownPath } from "./text/display.ts";
import { characterStart } from "./text/encoding.ts";
import { usualLineEnd } from "./text/lines.ts";
import { blankFile, parseTextFile, rewriteFile, type TextFile } from "./text/text-file.ts";

/** Not Rust's `#![attribute]`. */
const SHEBANG = /^#![ \t]*\//;

export function fileWrite(): Tool {
  return defineTool({
    name: "file_write",
    description:
      "Create a file, with its parent directories, or replace all of its content. An existing file keeps its " +
      "encoding, line ends, mode and links; a new one that starts with #! is made executable. Refused if the file " +
      "changed since it was last read or written: read it again, then repeat the call.",
    brief: "Create or overwrite a file. A #! script is made executable.",
    policy: "confirm",
    input: z.object({ path: pathParameter(), content: z.string().describe("The whole new content.") }),
    output: z.object({
      success: z.literal(true),
      path: z.string(),
      bytes_written: z.int(),
      content_hash: z.string(),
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
      const target = await openTarget(context, "write", path);
      if ("ok" in target) return target;
      const { before, real } = target;
      const style = before && styleOf(before);
      const after = rewriteFile(style ?? blankFile(), content);
      const script = !before && SHEBANG.test(content);
      const recreated = !before && context.state.seen.has(real);
      return planChange(context, target, {
        verb: before ? "Overwrite" : script ? "Create executable" : "Create",
        file: before?.bytes.length === before?.size ? style : undefined,
        after,
        async finish(size) {
          const executable = script && (await makeExecutable(context.workspace, real));
          const summary = counted(size, "byte");
          const notes = [
            `${before ? "Overwrote" : "Created"} ${shownPath(path)} (${summary}).`,
            recreated && "It had been deleted since you last saw it.",
            executable && "It is executable.",
            style && keptNote(style, content),
          ];
          return {
            data: { bytes_written: size, ...(recreated && { recreated }), ...(executable && { executable }) },
            text: notes.filter(Boolean).join(" "),
            summary,
          };
        },
      });
    },
  });
}

/** How a file is saved, going by its start if that is all there is. */
function styleOf({ bytes, size }: Snapshot): TextFile | undefined {
  if (bytes.length === size) return parseTextFile(bytes);
  const cut = bytes.length - 2;
  return parseTextFile(bytes.subarray(0, characterStart(bytes, cut))) ?? parseTextFile(bytes.subarray(0, cut));
}

/** A model that rewrites a script to be rid of its CRLFs must learn that they stayed. */
function keptNote(file: TextFile, content: string): string {
  const [own, given] = [usualLineEnd(file.text), usualLineEnd(content)];
  const kept = [
    file.charset !== "UTF-8" && `${file.charset} encoding`,
    file.hasBom && "byte order mark",
    own && given && own !== given && `${own === "\n" ? "LF" : "CRLF"} line ends`,
  ].filter(Boolean);
  return kept.length === 0 ? "" : `It keeps its ${kept.join(" and ")}; to change that, delete the file first.`;
}

async function makeExecutable(workspace: Workspace, path: string): Promise<boolean> {
  const chmod = await findProgram(workspace, "chmod");
  // A bare +x leaves out the bits that the umask masks.
  if (chmod) await workspace.run([chmod, "+x", path], { timeoutMs: 10_000 }).catch(() => undefined);
  return (((await workspace.stat(path))?.mode ?? 0) & 0o100) !== 0;
}
