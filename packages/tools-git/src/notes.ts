import { printable } from "@gaia/core";
import { fromRaw } from "./names.ts";
import type { Repository } from "./repository.ts";

/** A remark about a file, where our result shows less than git's own would. */
export interface Note {
  /** From the top of the work tree; raw. */
  path: string;
  /** The start of a sentence that ends in the file's name. */
  says: string;
}

/** One line for each thing said, with the files that it is said of. */
export function noteLines(repository: Repository, notes: readonly Note[]): string[] {
  return [...new Set(notes.map(({ says }) => says))].map((says) => {
    const files = notes.filter((note) => note.says === says);
    return `${says}: ${someNames(repository, files)}`;
  });
}

/** The first few of some files, for a sentence. */
export function someNames(repository: Repository, files: readonly { path: string }[]): string {
  const names = files.slice(0, 8).map(({ path }) => printable(repository.fromCwd(fromRaw(path))));
  return names.join(", ") + (files.length > names.length ? ` and ${files.length - names.length} more` : "");
}

/** Things of a submodule, with their paths from the top of the repository around it. */
export function below<Item extends { path: string }>(submodule: string, items: readonly Item[]): Item[] {
  return items.map((item) => ({ ...item, path: `${submodule}/${item.path}` }));
}
