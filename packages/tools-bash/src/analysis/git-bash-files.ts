// The footprint of a command is worked out in POSIX paths. These translate at its two ends.
import { type Files, type Footprint, fileError, fromGitBash, type GitBash, toGitBash } from "@gaia/core";

/** What the analysis asks of the file system. */
export type FileQueries = Pick<Files, "statMany" | "listMany" | "realPath" | "inspect">;

/** The files of Windows, under the names that Git Bash has for them. One whose name is uncertain is missing. */
export function gitBashFiles(files: FileQueries, gitBash: GitBash): FileQueries {
  const native = async (path: string): Promise<string> =>
    nativePath(gitBash, path) ?? Promise.reject(fileError("ENOENT", path));
  const each = <Value>(
    paths: readonly string[],
    ask: (paths: string[]) => Promise<Value[]>,
  ): Promise<(Value | Error)[]> =>
    Promise.all(
      paths.map((path) =>
        native(path).then(
          async (found) => (await ask([found]))[0] as Value,
          (error: Error) => error,
        ),
      ),
    );
  return {
    statMany: (paths) => each(paths, (found) => files.statMany(found)),
    listMany: (folders, options) => each(folders, (found) => files.listMany(found, options)),
    realPath: async (path) => toGitBash(await files.realPath(await native(path))),
    inspect: async (path, maxBytes) => files.inspect(await native(path), maxBytes),
  };
}

/** The footprint with Windows's paths. It never counts as complete, since Windows has other ways to name a file. */
export function nativeFootprint(footprint: Footprint, gitBash: GitBash, command: string): Footprint {
  const paths = footprint.paths.flatMap((each) => {
    const path = nativePath(gitBash, each.path);
    return path === undefined ? [] : [{ ...each, path }];
  });
  return { ...footprint, paths, unknown: footprint.unknown.length > 0 ? footprint.unknown : [command] };
}

/** `C:/a` does not start with a slash, so it has been taken for a relative path and put after a folder. */
function nativePath(gitBash: GitBash, path: string): string | undefined {
  return fromGitBash(gitBash, undefined, path.replace(/^.*\/(?=[a-z]:[\\/])/is, ""));
}
