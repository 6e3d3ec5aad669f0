import { counted, defineTool, type Tool, type ToolResult, toolFailure } from "@gaia/core";
import * as z from "zod";
import { findSplices } from "./edit/apply-edit.ts";
import { planChange } from "./file-change.ts";
import { pieceText } from "./mend/file-text.ts";
import { mendEdit } from "./mend/mend-change.ts";
import { linesRemoved, PATH_ALIASES, pathParameter } from "./paths.ts";
import type { Change, Report, Target } from "./plan-write.ts";
import { MAX_HELD_BYTES } from "./snapshot.ts";
import { shownPath } from "./text/display.ts";
import { lineAt } from "./text/lines.ts";
import { spliceFile } from "./text/new-bytes.ts";
import { parseTextFile, withoutOwnBom } from "./text/text-file.ts";

type EditInput = { path: string; old_string: string; new_string: string; replace_all: boolean };

export function fileEdit(): Tool {
  return defineTool({
    name: "file_edit",
    kind: "edit",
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
    output: () =>
      z.object({
        success: z.literal(true),
        path: z.string(),
        replacements: z.int(),
        lines_removed: linesRemoved(),
        content_hash: z.string(),
      }),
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

    plan: (edit, context) =>
      planChange(context, {
        action: "edit",
        path: edit.path,
        refuseSize: (size) => refuseSize(edit.path, size),
        decide: (target) => decide(edit, target, context.direct),
      }),
  });
}

function decide(given: EditInput, { path, before }: Target, direct: boolean): Change | ToolResult {
  const tooLarge = refuseSize(path, before?.size ?? 0);
  if (tooLarge) return tooLarge;
  const file = before && parseTextFile(before.bytes);
  if (!file) return refuse(path, "it holds binary data, not text.");
  // This is not done in the tool's `mend`, because its result would reveal the file's content before approval.
  const mended = direct ? undefined : mendEdit(given, file.text);
  if (mended && "problem" in mended) {
    return toolFailure(`file_edit was not run: ${mended.problem}`, { status: "error", code: "invalid_arguments" });
  }
  const { old_string, new_string, replace_all } = mended?.input ?? given;
  const splices = findSplices(file.text, {
    oldString: withoutOwnBom(file, old_string),
    newString: withoutOwnBom(file, new_string),
    replaceAll: replace_all,
  });
  if (typeof splices === "string") return refuse(path, splices);

  const summary = counted(splices.length, "replacement");
  const where = `${splices.length > 1 ? "from" : "at"} line ${lineAt(file.text, splices[0]?.start ?? 0)}`;
  return {
    verb: "Edit",
    file,
    after: spliceFile(file, splices),
    whole: false,
    async finish(_, { removed, added }): Promise<Report> {
      const lines = `${counted(removed, "line")} removed, ${added.length} added.`;
      return {
        data: { replacements: splices.length },
        text: `Edited ${shownPath(path)}: ${summary} ${where}. ${lines}${mended?.note ? `\n[${mended.note}]` : ""}`,
        summary,
      };
    },
  };
}

function refuseSize(path: string, size: number): ToolResult | undefined {
  if (size <= MAX_HELD_BYTES) return undefined;
  return refuse(path, `it is larger than ${MAX_HELD_BYTES / 2 ** 20} MiB. Change it with sed.`);
}

function refuse(path: string, reason: string): ToolResult {
  return toolFailure(`Nothing was replaced and ${shownPath(path)} is unchanged: ${reason}`, { path, replacements: 0 });
}
