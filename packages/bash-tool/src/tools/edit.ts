import { applyEdit } from "@gaia/tools-fs";
import type { Tool } from "ai";
import * as z from "zod";
import type { FileAccess } from "./file-access.ts";
import { pathParameter } from "./read-write.ts";

export type EditFileTool = Tool<
  { path: string; old_string: string; new_string: string; replace_all?: boolean },
  { success: boolean; replacements: number }
>;

export function editFileTool(files: FileAccess): EditFileTool {
  return {
    description: "Replace exact text in a file in the sandbox. Refused if the file has changed since you read it.",
    inputSchema: z.object({
      path: pathParameter(),
      old_string: z.string().describe("The exact text to replace; it must occur once, unless replace_all is set"),
      new_string: z.string().describe("The text to put in its place"),
      replace_all: z.boolean().optional().describe("Replace every occurrence"),
    }),
    execute: (input, options) =>
      files.use(input.path, options?.abortSignal, async ({ session, path, signal }) => {
        const executable = await session.test("-x", path, signal);
        const before = await session.sandbox.readFile(path);
        files.refuseIfStale(path, before);
        // A sandbox hands over text, so bytes that were not UTF-8 are already lost.
        if (/[\0\uFFFD]/.test(before)) {
          throw new Error(`${path} is not UTF-8 text, and an edit would damage it. It was left untouched; use bash.`);
        }
        const { old_string: oldString, new_string: newString, replace_all: replaceAll } = input;
        const edited = applyEdit(before, { oldString, newString, replaceAll });
        if (!edited.ok) throw new Error(`${path} was left untouched. ${edited.error}`);

        signal.throwIfAborted();
        await session.sandbox.writeFiles([{ path, content: edited.text }]);
        files.saw(path, edited.text);
        // Some sandboxes reset the mode of a file that they write.
        if (executable && !(await session.test("-x", path, signal))) await session.makeExecutable([path], signal);
        return { success: true, replacements: edited.replacements };
      }),
  };
}
