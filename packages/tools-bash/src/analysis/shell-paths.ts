import { fromGitBash, type GitBash } from "@gaia/core";

/** How a shell spells paths. */
export interface PathSpelling {
  /** Set on Windows, where the shell's paths are not the system's. */
  gitBash?: GitBash;
}

/**
 * The absolute path that a shell opens for `text` in a folder, or undefined when there is no telling. `..` is left in
 * where it goes up from where a link leads, which is everywhere but on Windows.
 */
export function pathFrom(folder: string | undefined, text: string, { gitBash }: PathSpelling): string | undefined {
  if (gitBash) return fromGitBash(gitBash, folder, text);
  if (text.startsWith("/")) return text;
  return folder === undefined ? undefined : `${folder}/${text}`;
}

/** The same for each folder that the shell may be in. Undefined unless all are known. */
export function pathsFrom(
  folders: readonly string[] | undefined,
  text: string,
  spelling: PathSpelling,
): string[] | undefined {
  const paths = (folders ?? [undefined]).map((folder) => pathFrom(folder, text, spelling));
  return paths.every((path) => path !== undefined) ? [...new Set(paths)] : undefined;
}
