import { dirname, relative, resolve } from "node:path";
import { describeError, ReadPolicy, type Workspace } from "@gaia/core";
import { MAX_SCRIPT_BYTES, readScript } from "./script-file.ts";
import { valuesOf } from "./shellcheck-settings.ts";

const MAX_NAMES = 50;
const MAX_FOLDERS = 10;
/** ShellCheck takes a name that starts with an expansion, as in "$dir/lib.sh", to be relative. */
const SOURCE = /(?:^|[\s;&|({])(?:source|\.)[ \t]+(?:[^\n;&|]{0,200}?(?:[)}]|\$\w+)"?(?=\/))?["']?([^\s"'$;&|()<>]+)/gm;

export interface SourcedFiles {
  /** The only files that ShellCheck may read, with links resolved. */
  files: string[];
  /** Where it is to look for them. */
  folders: string[];
  /** Sentences on those that it may not. */
  refusals: string[];
}

/** Finds what a script sources, and what that sources. Only regular files that a model may read unasked are kept. */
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
    for (const folder of [...given, ...valuesOf("source-path", directives)]) {
      if (folders.size < MAX_FOLDERS) folders.add(resolve(start, folder.replace(/^SCRIPTDIR/, ".")));
    }
    const sourced = [...text.matchAll(SOURCE)].map(([, name = ""]) => name);
    for (const name of [...valuesOf("source", directives), ...sourced]) {
      if (names.size < MAX_NAMES && name !== "/dev/null") names.add(name);
    }
  };
  scan(script.text, sourcePaths);

  const seen = new Set<string>();
  const found: SourcedFiles = { files: [], folders: [], refusals: [] };
  let room = MAX_SCRIPT_BYTES;
  // A set's iterator also visits what is added on the way.
  for (const name of names) {
    for (const path of [...[...folders].map((folder) => resolve(folder, `./${name}`)), resolve(start, name)]) {
      const real = await workspace.realPath(path).catch(() => undefined);
      const kind = real && !seen.has(real) && (await workspace.stat(real).catch(() => undefined))?.kind;
      if (!real || !kind || kind === "directory") continue;
      seen.add(real);
      try {
        const restriction = await policy.restriction(path);
        if (restriction) throw new Error(restriction.reason);
        const { text } = await readScript(workspace, real);
        if (text.length > room) throw new Error("the sourced files pass the limit of 1 MiB in all");
        room -= text.length;
        found.files.push(real);
        scan(text);
      } catch (error) {
        found.refusals.push(`The sourced file ${relative(start, path)} was not read: ${describeError(error)}.`);
      }
    }
  }
  return { ...found, folders: [...folders] };
}
