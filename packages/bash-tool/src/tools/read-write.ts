import { decodeText } from "@gaia/core";
import type { Tool } from "ai";
import * as z from "zod";
import type { FileAccess } from "./file-access.ts";
import { characterStart } from "./truncate.ts";

/** `nextOffset` is there when the file goes on. */
type Page = { content: string; nextOffset?: number };
export type ReadFileTool = Tool<{ path: string; offset?: number }, Page>;
export type WriteFileTool = Tool<{ path: string; content: string }, { success: boolean }>;

export function pathParameter(): z.ZodString {
  return z.string().describe("The file's path, absolute or relative to the working directory");
}

export function readFileTool(files: FileAccess, limit: number): ReadFileTool {
  return {
    description: "Read a text file in the sandbox.",
    inputSchema: z.object({
      path: pathParameter(),
      offset: z.number().min(0).optional().describe("Only to continue a long file: the nextOffset of the last read"),
    }),
    execute: (input, options) =>
      files.use(input.path, options?.abortSignal, async ({ session, path }) => {
        const { sandbox } = session;
        const bytes = (await sandbox.readBytes?.(path)) ?? Buffer.from(await sandbox.readFile(path));
        const result = page(decodeText(bytes), Math.floor(input.offset ?? 0), limit);
        files.saw(path, bytes.toString());
        return result;
      }),
  };
}

/** With `guarded`, a file that has changed since the model saw it is not overwritten. */
export function writeFileTool(files: FileAccess, guarded: boolean): WriteFileTool {
  return {
    description: "Create or replace a file in the sandbox. Parent directories are made as needed.",
    inputSchema: z.object({ path: pathParameter(), content: z.string().describe("The file's whole new content") }),
    execute: (input, options) =>
      files.use(input.path, options?.abortSignal, async ({ session, path, signal }) => {
        if (guarded && files.hasSeen(path) && (await session.test("-e", path, signal))) {
          files.refuseIfStale(path, await session.sandbox.readFile(path));
        }
        signal.throwIfAborted();
        await session.sandbox.writeFiles([{ path, content: input.content }]);
        files.saw(path, input.content);
        return { success: true };
      }),
  };
}

function page(text: string, offset: number, limit: number): Page {
  if (offset > text.length) throw new Error(`The offset ${offset} is past the file's ${text.length} characters.`);
  const start = characterStart(text, offset);
  if (text.length - start <= limit) return { content: text.slice(start) };
  const nextOffset = characterStart(text, start + limit);
  // The notice is in the content too, because a model that took a part for the whole would write the file back
  // truncated.
  const notice = `[file truncated: ${text.length - nextOffset} more characters; read on with offset ${nextOffset}]`;
  return { content: `${text.slice(start, nextOffset)}\n\n${notice}`, nextOffset };
}
