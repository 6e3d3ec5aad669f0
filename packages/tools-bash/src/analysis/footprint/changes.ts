import { posix } from "node:path";
import type { EntryKind, Footprint } from "@gaia/core";
import type { FileCache } from "./file-cache.ts";
import { ANY_NAME, isKnown, UNKNOWN } from "./markers.ts";

const { basename, dirname, join } = posix;
const STREAM = /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty|fd\/\d+|pts\/\d+)$|^\/proc\/(self|\d+)\/fd\//;
const DEVICE = /^\/(dev(?!\/shm(\/|$))|proc|sys)(\/|$)/;
const MAX_LINKS = 8;

/** What happens to a path. */
export interface Change {
  /** `attributes` leaves the content as it is. */
  operation: "write" | "mkdir" | "remove" | "attributes";
  /** Whether a link at the end of the path is itself changed, and not followed. */
  noFollow?: boolean;
  tree?: boolean;
  /** It becomes a link to this path. */
  linkTo?: string;
  /** It becomes a copy of this path. */
  copyOf?: string;
}

/** A name in a folder. Its kind is undefined where the command may have changed that. */
export interface Entry {
  name: string;
  kind: EntryKind | undefined;
}

/** Collects a command's footprint. It also answers questions about files, allowing for the changes recorded so far. */
export class Changes {
  /** The part of the command that is being analysed. Unknown changes and other effects are reported under this text. */
  part: string = "";
  /** Whether something may still be running when the command has ended. */
  background: boolean = false;
  readonly #files: FileCache;
  readonly #paths = new Map<string, boolean>();
  readonly #unknown = new Set<string>();
  readonly #otherEffects = new Set<string>();
  readonly #earlier = new Map<string, Change[]>();
  readonly #newNames = new Map<string, Set<string>>();
  readonly #temporary = new Set<string>();

  constructor(files: FileCache) {
    this.#files = files;
  }

  footprint(): Footprint {
    const kept = [...this.#paths].filter(
      ([path]) => !this.#inTree(dirname(path), path) && !ancestry(path).some((each) => this.#temporary.has(each)),
    );
    return {
      paths: kept.map(([path, tree]) => (tree ? { path, tree } : { path })),
      unknown: [...this.#unknown],
      otherEffects: [...this.#otherEffects],
      ...(this.background && { background: true }),
    };
  }

  unknown(): undefined {
    this.#unknown.add(this.part);
  }

  /** Whether an earlier part may have changed any file at all. */
  get anyUnknown(): boolean {
    return this.#unknown.size > 0;
  }

  otherEffect(): undefined {
    this.#otherEffects.add(this.part);
  }

  /** Returns a stand-in for a path from mktemp. Such a path is new, so nothing in it needs saving. */
  temporary(): string {
    const path = join(this.#files.realPath("/tmp"), `tmp.not-yet-named-${this.#temporary.size}`);
    this.#temporary.add(path);
    this.add(path, { operation: "mkdir" });
    return path;
  }

  add(path: string, change: Change): undefined {
    if (STREAM.test(posix.normalize(path))) return;
    if (/^\/+proc\/(self|\d+)\/(cwd|root)\//.test(path) || path.includes(UNKNOWN)) return this.unknown();
    if (!isKnown(path)) {
      const folder = this.locate(path.slice(0, path.lastIndexOf("/", path.indexOf(ANY_NAME)) + 1));
      if (!this.#inTree(folder) || path.slice(path.indexOf(ANY_NAME)).includes("/..")) this.unknown();
      return;
    }
    const places = this.#destinations(path, !change.noFollow);
    if (places.includes(UNKNOWN)) this.unknown();
    for (const place of places.filter((each) => isKnown(each) && !STREAM.test(each))) {
      if (DEVICE.test(place)) this.otherEffect();
      else this.#record(place, change);
    }
  }

  /** Whether a path leads to a folder. Undefined if an earlier part of the command may have changed that. */
  isFolder(path: string): boolean | undefined {
    if (!isKnown(path)) return undefined;
    const places = this.#destinations(path, true);
    if (places.some((place) => this.#touched(place))) return undefined;
    return this.#files.kind(places.at(-1) ?? path) === "directory";
  }

  /** Looking up `.` in a folder takes the same permission as entering it. */
  canEnter(folder: string): boolean {
    return isKnown(folder) && this.#files.kind(`${folder}/.`) === "directory";
  }

  /** What is at a path before the command. A link is not followed. */
  kind(path: string): EntryKind | undefined {
    return isKnown(path) ? this.#files.kind(this.locate(path)) : undefined;
  }

  /** Whether an earlier part may have made, replaced or removed it. */
  touched(path: string): boolean {
    return !isKnown(path) || this.#destinations(path, false).some((place) => this.#touched(place));
  }

  realPath(path: string): string {
    return this.isFolder(path) === undefined ? UNKNOWN : this.#files.realPath(path);
  }

  /** The content of a small text file that no earlier part changes. */
  text(path: string): string | undefined {
    if (this.isFolder(path) !== false || DEVICE.test(this.#files.realPath(path))) return undefined;
    const text = this.#files.text(path);
    return text !== undefined && isKnown(text) ? text : undefined;
  }

  /** Every name that may be in a folder at this point in the command. */
  list(folder: string, depth: number = 0): Entry[] {
    const anything = { name: ANY_NAME, kind: undefined };
    if (!isKnown(folder) || depth > MAX_LINKS) return [anything];
    const kinds = new Map<string, Entry["kind"]>();
    for (const place of this.#destinations(`${folder}/`, true)) {
      for (const { name, kind } of (isKnown(place) && this.#files.list(place)) || [anything]) kinds.set(name, kind);
      for (const name of this.#newNames.get(place) ?? []) kinds.set(name, undefined);
      for (const [{ operation, tree, copyOf }, rest] of this.#earlierChanges(place)) {
        if (copyOf) for (const { name } of this.list(copyOf + rest, depth + 1)) kinds.set(name, undefined);
        else if (operation === "write" && tree) kinds.set(ANY_NAME, undefined);
      }
    }
    return [...kinds].map(([name, kind]) => ({ name, kind })).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  #record(place: string, change: Change): undefined {
    const kind = this.#files.kind(place);
    const parent = dirname(place);
    if (change.operation === "mkdir" && kind === "directory") return;
    // Many programs make missing parents.
    if (!kind && change.operation !== "remove" && place !== "/") this.#record(parent, { operation: "mkdir" });
    const tree =
      change.operation === "mkdir" || Boolean(change.tree && (kind !== "file" || change.operation === "write"));
    this.#paths.set(place, tree || Boolean(this.#paths.get(place)));
    if (change.operation === "attributes") return;
    const earlier = this.#earlier.get(place) ?? [];
    if (!earlier.some((each) => JSON.stringify(each) === JSON.stringify(change))) {
      this.#earlier.set(place, [...earlier, change]);
    }
    if (change.operation === "remove") return;
    this.#newNames.set(parent, (this.#newNames.get(parent) ?? new Set<string>()).add(basename(place)));
  }

  /** The path with the links among its folders resolved. */
  locate(path: string): string {
    if (!isKnown(path)) return UNKNOWN;
    if (/\/\.{0,2}$/.test(path)) return this.#files.realPath(path);
    return join(this.#files.realPath(dirname(path)), basename(path));
  }

  /** Where a path may lead, through the links that exist and those that earlier parts make. */
  #destinations(path: string, follow: boolean, depth: number = 0): string[] {
    if (depth > MAX_LINKS || !isKnown(path)) return [UNKNOWN];
    const follows = follow || path.endsWith("/");
    const place = this.locate(path.replace(/(?<=[^/])\/+$/, ""));
    const places = follows && this.#files.kind(place) === "symlink" ? [place, this.#files.realPath(place)] : [place];
    // If an earlier part replaced a link on the way, the path may now mean itself and not the link's old target.
    const written = posix.resolve(path);
    const replaced = written !== place && this.#earlierChanges(dirname(written)).some(([{ noFollow }]) => noFollow);
    if (replaced) places.unshift(written);
    const further = places.flatMap((each) =>
      this.#earlierChanges(each).flatMap(([{ linkTo, copyOf }, rest]) => {
        if (rest === "" && !follows) return [];
        if (linkTo) return this.#destinations(linkTo + rest, follows, depth + 1);
        // A copied link may lead anywhere from its new place.
        const viaLink =
          copyOf && this.#destinations(copyOf + rest, follows, depth + 1).some((to) => to !== copyOf + rest);
        return viaLink ? [UNKNOWN] : [];
      }),
    );
    return [...new Set([...further, ...places])];
  }

  /** The earlier changes to a path and to the folders above it, each with the rest of the path below that point. */
  #earlierChanges(path: string): [Change, string][] {
    return ancestry(path).flatMap((each) =>
      (this.#earlier.get(each) ?? []).map((change): [Change, string] => [change, path.slice(each.length)]),
    );
  }

  #touched(place: string): boolean {
    return (
      !isKnown(place) ||
      this.#earlierChanges(place).some(([{ tree, noFollow }, rest]) => rest === "" || tree || noFollow)
    );
  }

  #inTree(folder: string, except?: string): boolean {
    return ancestry(folder).some((each) => each !== except && this.#paths.get(each));
  }
}

/** A path and the folders above it. */
export function ancestry(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...ancestry(parent)];
}
