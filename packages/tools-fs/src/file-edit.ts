import { defineTool, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { findSplices } from "./edit/apply-edit.ts";
import { openTarget, planChange } from "./file-change.ts";
import { pieceText } from "./mend/file-text.ts";
import { mendEdit } from "./mend/mend-change.ts";
import { cannotOpen, notFound, PATH_ALIASES, pathParameter } from "./paths.ts";
import { MAX_HELD_BYTES } from "./snapshot.ts";
import { counted, shownPath } from "./text/display.ts";
import { lineAt } from "./text/lines.ts";
import { parseTextFile, spliceFile, withoutOwnBom } from "./text/text-file.ts";

export function fileEdit(): Tool {
  return defineTool({
    name: "file_edit",
    description:
      "Replace exact text in a file of up to 16 MiB; every other byte, the mode and links stay. Refused, with the " +
      "file unchanged, if old_string is not found, if it occurs more than once without replace_all, or if the file " +
      "changed since it was last read or written.",
    brief: "Replace exact, unique old_string with new_string in a file.",
    policy: "confirm",
    input: z.object({
      path: pathParameter(),
      old_string: z.string().min(1).describe("The text to replace, exactly as in the file, whitespace included."),
      new_string: z.string().describe("The text to put there, taken literally. It gets the file's own line ends."),
      replace_all: z.boolean().default(false).describe("Replace every occurrence."),
    }),
    output: z.object({ success: z.literal(true), path: z.string(), replacements: z.int(), content_hash: z.string() }),
    otherNames: ["str_replace", "replace", "replace_in_file", "search_replace"],
    aliases: {
      ...PATH_ALIASES,
      ...Object.fromEntries(["old", "old_str", "old_text", "search", "find"].map((name) => [name, "old_string"])),
      ...Object.fromEntries(
        ["new", "new_str", "new_text", "replace", "replacement"].map((name) => [name, "new_string"]),
      ),
      all: "replace_all",
    },
    asText: { old_string: pieceText, new_string: pieceText },
    mend: mendEdit,

    async plan({ path, old_string, new_string, replace_all }, context) {
      const refuse = (reason: string): ToolResult =>
        toolFailure(`Nothing was replaced and ${shownPath(path)} is unchanged: ${reason}`, { path, replacements: 0 });
      const tooLarge = `it is larger than ${MAX_HELD_BYTES / 2 ** 20} MiB. Change it with sed.`;
      const found = await context.workspace.stat(context.state.resolve(path)).catch(() => undefined);
      if (found && found.size > MAX_HELD_BYTES) return refuse(tooLarge);

      const target = await openTarget(context, "edit", path);
      if ("ok" in target) return target;
      if (!target.before) return cannotOpen(context, "edit", path, notFound());
      if (target.before.size > MAX_HELD_BYTES) return refuse(tooLarge);
      const file = parseTextFile(target.before.bytes);
      if (!file) return refuse("it holds binary data, not text.");
      const splices = findSplices(file.text, {
        oldString: withoutOwnBom(file, old_string),
        newString: withoutOwnBom(file, new_string),
        replaceAll: replace_all,
      });
      if (typeof splices === "string") return refuse(splices);

      const summary = counted(splices.length, "replacement");
      const where = `${splices.length > 1 ? "from" : "at"} line ${lineAt(file.text, splices[0]?.start ?? 0)}`;
      return planChange(context, target, {
        verb: "Edit",
        file,
        after: spliceFile(file, splices),
        finish: async () => ({
          data: { replacements: splices.length },
          text: `Edited ${shownPath(path)}: ${summary} ${where}.`,
          summary,
        }),
      });
    },
  });
}
