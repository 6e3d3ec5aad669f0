/**
 * Shortens a list of files for a program that enters folders. Each name that it gives is a file or a folder, with the
 * files that it stands for. A folder is used only if none of `others` lies in it.
 */
export function byWholeFolders(
  files: readonly string[],
  others: readonly string[],
  links: ReadonlySet<string>,
): Map<string, string[]> {
  const partial = new Set<string>();
  for (const path of others) {
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) partial.add(path.slice(0, end));
  }
  const groups = new Map<string, string[]>();
  for (const file of files) {
    // A link is followed only when it is named.
    let end = links.has(file) ? -1 : file.indexOf("/");
    while (end >= 0 && partial.has(file.slice(0, end))) end = file.indexOf("/", end + 1);
    const name = end < 0 ? file : file.slice(0, end);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(file);
  }
  return groups;
}
