import { basename } from "node:path";

/** A whole word that is an absolute path, with no quoting or expansion in it. */
const ABSOLUTE_PATH = /(?<=^|\s)\/[\w./-]+(?=$|[\s;|)])/g;

/**
 * A small model often replaces the path that the user named with one that it knows, so that conf/app.conf becomes
 * /etc/app.conf. If a command has such a path and not the named one, this puts the named one back.
 */
export function withNamedPaths(code: string, sentence: string, named: readonly string[]): string {
  const unused = named.filter(
    (name) =>
      /^[\w./][\w./-]*$/.test(name) &&
      !code.split(/[\s;|()<>"'=]+/).some((word) => word.replace(/^\.\/|\/$/g, "") === name),
  );
  return code.replace(ABSOLUTE_PATH, (path) => {
    const meant = unused.filter((name) => basename(name) === basename(path));
    // A sentence that speaks of /etc may well mean the file there.
    const top = /^\/[^/]+/.exec(path)?.[0] ?? path;
    const spokenOf = sentence.split(/\s+/).some((word) => word.replace(/^["'`(]/, "").startsWith(top));
    return meant.length === 1 && !spokenOf && sentence.includes(meant[0] as string) ? (meant[0] as string) : path;
  });
}
