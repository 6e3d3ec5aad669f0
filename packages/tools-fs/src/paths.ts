import {
  describeError,
  errorCode,
  fallBackTo,
  isLinkFailure,
  ReadPolicy,
  type ToolContext,
  type ToolResult,
  toolFailure,
} from "@gaia/core";
import { basename, dirname, isAbsolute, join, parse } from "@gaia/core/path";
import * as z from "zod";
import type { Location } from "./locate.ts";
import { shownPath } from "./text/display.ts";
import { appearanceOf } from "./text/look-alike.ts";

const MAX_NAMES_SHOWN = 30;

/** The `path` parameter of the tools that work on one file. */
export function pathParameter(): z.ZodString {
  return z.string().min(1).max(4096).describe("The file: absolute, relative to the current directory, or under ~.");
}

/** The `lines_removed` of a change's result. */
export function linesRemoved(): z.ZodInt {
  return z.int().describe("The lines that the file had and has no longer; a changed line counts.");
}

/** What models call the path parameter. */
export const PATH_ALIASES: Readonly<Record<string, string>> = {
  file: "path",
  file_name: "path",
  file_path: "path",
  target_file: "path",
};

/** The failure to open a path, with what is there instead. `action` follows "Cannot". */
export async function cannotOpen(
  context: ToolContext,
  action: string,
  { path, lookAlike }: Pick<Location, "path" | "lookAlike">,
  error: unknown,
): Promise<ToolResult> {
  context.signal.throwIfAborted();
  if (isLinkFailure(error)) throw error;
  const hint = await hintFor(context, path, errorCode(error)).catch(fallBackTo(""));
  return toolFailure(
    `Cannot ${action} ${shownPath(path)}: ${describeError(error)}.${lookAlike ? ` ${lookAlike}` : ""}${hint}`,
    { path },
  );
}

/** The error that a workspace gives for a path with nothing at it. */
export function notFound(): Error {
  return Object.assign(new Error("not found"), { code: "ENOENT" });
}

async function hintFor(context: ToolContext, path: string, code: string | undefined): Promise<string> {
  const { workspace, state } = context;
  const absolute = state.resolve(path);
  if (code === "EISDIR") {
    const names = (await workspace.list(absolute)).map(({ name, kind }) => (kind === "directory" ? `${name}/` : name));
    const shown = names.sort().slice(0, MAX_NAMES_SHOWN).map(shownPath).join(", ");
    return names.length === 0 ? " It is empty." : ` It holds: ${shown}${names.length > MAX_NAMES_SHOWN ? ", ..." : ""}`;
  }
  if (code !== "ENOENT") return "";
  // Approval of this path does not cover listing the other names in its folder.
  const restriction = await (await ReadPolicy.open(workspace)).restriction(dirname(absolute));
  const listable = !restriction || (await context.permitted(restriction.scope));
  const neighbours = listable ? await workspace.list(dirname(absolute)).catch(fallBackTo([])) : [];
  const alike = neighbours.find(({ name }) => name !== basename(absolute) && stem(name) === stem(absolute));
  if (alike) return ` Did you mean ${shownPath(join(dirname(path), alike.name))}?`;
  return isAbsolute(path) ? "" : ` The current directory is ${shownPath(state.cwd)}.`;
}

function stem(path: string): string {
  return appearanceOf(parse(path).name)
    .toLowerCase()
    .replace(/[\s_-]/g, "");
}
