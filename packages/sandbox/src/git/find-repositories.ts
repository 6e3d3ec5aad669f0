import type { CarefulFiles } from "./careful-files.ts";

export interface Repositories {
  gitDirs: string[];
  /** Files and links named `.git`. */
  pointers: string[];
}

/**
 * Returns a function that searches `areas` for anything git could take for a repository. Later searches list only the
 * folders that have changed. Self-contained: see crash-watch.ts.
 */
export function repositoryFinder(
  files: CarefulFiles,
  areas: readonly string[],
  skipped: readonly string[],
): () => Repositories {
  const { lstatSync } = process.getBuiltinModule("node:fs");
  /** A folder that changed this recently could change again without its time moving, so its listing is not cached. */
  const SETTLED_MS = 2000;
  type Listing = { stamp?: string; subfolders: string[]; marks: string[]; pointers: string[] };
  let listings = new Map<string, Listing>();

  const list = (folder: string): Listing => {
    const listing: Listing = { subfolders: [], marks: [], pointers: [] };
    try {
      const { ino, ctimeMs } = lstatSync(Buffer.from(folder, "latin1"));
      const stamp = `${ino} ${ctimeMs}`;
      const known = listings.get(folder);
      if (known?.stamp === stamp) return known;
      if (Date.now() - ctimeMs > SETTLED_MS) listing.stamp = stamp;
    } catch {
      return listing;
    }
    for (const entry of files.list(folder)) {
      const name = entry.name.toString("latin1");
      // Some file systems, such as a Windows drive in WSL, ignore case.
      if (/^(head|objects|refs|commondir|config|hooks)$/i.test(name)) listing.marks.push(name.toLowerCase());
      if (entry.isDirectory()) listing.subfolders.push(`${folder}/${name}`);
      else if (/^\.git$/i.test(name)) listing.pointers.push(`${folder}/${name}`);
    }
    return listing;
  };

  return () => {
    const found: Repositories = { gitDirs: [], pointers: [] };
    const fresh = new Map<string, Listing>();
    const left = new Set(skipped);
    const ahead = areas.map((folder) => ({ folder, amongModules: false }));
    for (let next = ahead.pop(); next !== undefined; next = ahead.pop()) {
      const { folder, amongModules } = next;
      if (left.has(folder) || fresh.has(folder)) continue;
      const listing = list(folder);
      fresh.set(folder, listing);
      const has = (name: string): boolean => listing.marks.includes(name);
      const whole = has("head") && (has("commondir") || (has("objects") && has("refs")));
      // `git init` and `git submodule update` finish a half-made one, and keep its hooks and settings.
      const isGitDir = whole || /\/\.git$/i.test(folder) || (amongModules && (has("config") || has("hooks")));
      if (isGitDir) found.gitDirs.push(folder);
      found.pointers.push(...listing.pointers);
      for (const subfolder of listing.subfolders) {
        ahead.push({ folder: subfolder, amongModules: isGitDir ? /\/modules$/i.test(subfolder) : amongModules });
      }
    }
    listings = fresh;
    return found;
  };
}
