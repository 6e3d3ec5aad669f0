import { mkdirSync, rmdirSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { peek, readRegularFile, resolveLinks, subfolders } from "./host-paths.ts";

/** A harmless empty file or folder, which keeps a command from creating its own under that name. */
export interface Placeholder {
  path: string;
  /** Without it, the placeholder is a folder. */
  content?: string;
  /** Nothing else writes this content here, so one that a crash left behind may be cleared away too. */
  alwaysOurs?: boolean;
}

/** The placeholders of one sandbox, on the host. */
export class Placeholders {
  readonly #wanted: readonly Placeholder[];
  readonly #made = new Set<string>();

  constructor(wanted: readonly Placeholder[]) {
    this.#wanted = wanted;
  }

  /** With `parents`, missing folders above them are made too. */
  make({ parents }: { parents: boolean }): void {
    for (const placeholder of this.#wanted) this.#make(placeholder, parents);
  }

  /** Removes the placeholders, except those that another sandbox uses: removing one would undo its mount there too. */
  remove(ownFolder: string): void {
    if (this.#wanted.length === 0) return;
    const inUse = otherMountPoints(ownFolder);
    const contents = new Map(this.#wanted.map(({ path, content }) => [path, content]));
    const ours = this.#wanted.filter(({ alwaysOurs }) => alwaysOurs).map(({ path }) => path);
    for (const path of new Set([...ours, ...[...this.#made].reverse()])) {
      if (inUse.has(path) || resolveLinks(path) !== path) continue;
      try {
        if (contents.get(path) === undefined) rmdirSync(path);
        else if (readRegularFile(path) === contents.get(path)) unlinkSync(path);
      } catch {
        // The user has since put it to use.
      }
    }
  }

  #make({ path, content }: Placeholder, parents: boolean): void {
    if (peek(path) || resolveLinks(path) !== path) return;
    if (parents) this.#make({ path: dirname(path) }, parents);
    try {
      if (content === undefined) mkdirSync(path, { mode: 0o700 });
      else writeFileSync(path, content, { flag: "wx" });
      this.#made.add(path);
    } catch {
      // What cannot be made from here cannot be made from the inside either.
    }
  }
}

function otherMountPoints(ownFolder: string): Set<string> {
  const points = new Set<string>();
  for (const folder of subfolders("/proc")) {
    if (readRegularFile(join(folder, "comm")) !== "bwrap\n") continue;
    const rows = readRegularFile(join(folder, "mountinfo"))?.split("\n") ?? [];
    const paths = rows.map((row) =>
      (row.split(" ")[4] ?? "").replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
    );
    if (!paths.includes(ownFolder)) for (const path of paths) points.add(path);
  }
  return points;
}
