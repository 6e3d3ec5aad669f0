import { describeError, isLinkFailure, lookAt, ReadPolicy, type Workspace } from "@gaia/core";
import { dirname, relative, resolve } from "@gaia/core/path";
import { MAX_SCRIPT_BYTES, readScript } from "./script-file.ts";
import { directiveValues } from "./shellcheck-settings.ts";

const MAX_NAMES = 50;
const MAX_FOLDERS = 10;
/** ShellCheck takes a name that starts with an expansion, as in "$dir/lib.sh", to be relative. */
const SOURCE = /(?:^|[\s;&|({])(?:source|\.)[ \t]+(?:[^\n;&|]{0,200}?(?:[)}]|\$\w+)"?(?=\/))?["']?([^\s"'$;&|()<>]+)/gm;

export interface SourcedFiles {
  /** The only files that ShellCheck may read, with links resolved. */
  files: string[];
  /** The files' text, under each path by which they were found. */
  texts: Map<string, string>;
  /** The folders in which ShellCheck looks for them. */
  folders: string[];
  /** A sentence for each file that may not be read. */
  refusals: string[];
}

/**
 * Finds the files that a script sources, directly or not. Only regular files that may be read without approval are
 * kept.
 */
export async function sourcedFiles(
  workspace: Workspace,
  script: { path: string; text: string },
  sourcePaths: readonly string[],
): Promise<SourcedFiles> {
  const policy = await ReadPolicy.open(workspace);
  const start = dirname(script.path);
  const folders = new Set([start]);
  const names = new Set<string>();
  const scan = (text: string, given: readonly string[] = []): void => {
    const directives = [...text.matchAll(/^[ \t]*#[ \t]*shellcheck[ \t](.*)$/gm)].map(([, rest]) => rest).join("\n");
    for (const folder of [...given, ...directiveValues("source-path", directives)]) {
      if (folders.size < MAX_FOLDERS) folders.add(resolve(start, folder.replace(/^SCRIPTDIR/, ".")));
    }
    const sourced = [...text.matchAll(SOURCE)].map(([, name = ""]) => name);
    for (const name of [...directiveValues("source", directives), ...sourced]) {
      if (names.size < MAX_NAMES && name !== "/dev/null") names.add(name);
    }
  };
  scan(script.text, sourcePaths);

  /** Each file's text by its real path, or undefined if it was refused. */
  const seen = new Map<string, string | undefined>();
  const found: SourcedFiles = { files: [], texts: new Map(), folders: [], refusals: [] };
  let room = MAX_SCRIPT_BYTES;
  // A set's iterator also visits what is added on the way.
  for (const name of names) {
    const paths = [...new Set([...[...folders].map((folder) => resolve(folder, `./${name}`)), resolve(start, name)])];
    const inspections = await Promise.all(paths.map((path) => lookAt(workspace, path)));
    for (const [index, path] of paths.entries()) {
      const inspection = inspections[index];
      if (!inspection?.stat || inspection.stat.kind === "directory") continue;
      const real = inspection.realPath;
      const known = seen.get(real);
      if (known !== undefined) found.texts.set(path, known);
      if (seen.has(real)) continue;
      seen.set(real, undefined);
      try {
        const restriction = await policy.restriction(path, inspection);
        if (restriction) throw new Error(restriction.reason);
        const { text } = await readScript(workspace, real);
        if (text.length > room) throw new Error("the sourced files pass the limit of 1 MiB in all");
        room -= text.length;
        found.files.push(real);
        found.texts.set(path, text);
        seen.set(real, text);
        scan(text);
      } catch (error) {
        if (isLinkFailure(error)) throw error;
        found.refusals.push(`The sourced file ${relative(start, path)} was not read: ${describeError(error)}.`);
      }
    }
  }
  return { ...found, folders: [...folders] };
}
