import { type Attributes, describeError, errorCode, type FileOperation, pathFromBytes } from "@gaia/core";
import { type Entry, sameContent, sameMode, sameOwner } from "./entry.ts";
import { MIB } from "./limits.ts";
import { ancestorsOf, childOf, parentOf } from "./paths.ts";
import { type Move, NO_PARENT, NOT_EMPTY, ONLY_COPY } from "./plan.ts";
import type { Project } from "./project.ts";
import { keyOf } from "./store.ts";

/** How much content is held in memory at a time. */
const BATCH_BYTES = 16 * MIB;
const BATCH_MOVES = 500;

/**
 * The name under which a file is made before it takes its place. It is derived from the journal, so recovery can find
 * it.
 */
export function temporaryFor(path: string, token: string): string {
  return childOf(parentOf(path), `.gaia-undo-${token}-${keyOf(path).slice(0, 12)}.tmp`);
}

/** Carries out the moves of a plan. Removals come last, once it is known that everything else was restored. */
export class Restore {
  /** Why a path could not be changed. */
  readonly failed: Map<string, string> = new Map();
  /** Whether a disk was full, so that it is worth another try. */
  outOfRoom = false;
  readonly #project: Project;
  readonly #token: string;

  constructor(project: Project, token: string) {
    this.#project = project;
    this.#token = token;
  }

  async run(moves: readonly Move[]): Promise<void> {
    const isFolder = (entry?: Entry): boolean => entry?.kind === "folder";
    const replaced = new Set(
      moves.flatMap((m) => (m.from && m.to && isFolder(m.from) !== isFolder(m.to) ? m.path : [])),
    );
    const inTheWay = ({ path, from }: Move): boolean =>
      from !== undefined && replaced.size > 0 && [path, ...ancestorsOf(path)].some((each) => replaced.has(each));
    const remove = ({ path }: Move): FileOperation[] => [{ op: "remove", path }];

    const damaged = moves.filter(
      (move) => replaced.has(move.path) && move.to?.id && !this.#content(move.to, move.path),
    );
    const blocked = ({ path }: Move): boolean => damaged.some((move) => path.startsWith(`${move.path}/`));
    await this.#apply(moves.filter((move) => inTheWay(move) && !blocked(move)).reverse(), remove);
    const due = moves
      .filter(({ to }) => to)
      .map((move) => (replaced.has(move.path) ? { ...move, from: undefined } : move));
    // One level at a time, since nothing may be created below a folder that failed: a link may be in its place.
    const newFolders = due.filter(({ to, from, source }) => isFolder(to) && !from && !source);
    for (const level of byDepth(newFolders)) {
      await this.#apply(level, ({ path, to }) => [{ op: "mkdir", path, attributes: { ...ownerOf(to), mode: 0o700 } }]);
    }
    const files = due.filter(({ to, source }) => source || !isFolder(to));
    await this.#putBack(files);

    const stranded = files.some(({ path, to }) => to?.kind === "file" && this.failed.has(path));
    const removals = moves.filter((move) => !move.to && !inTheWay(move));
    for (const { path, mayBeCopy } of removals) if (stranded && mayBeCopy) this.failed.set(path, ONLY_COPY);
    await this.#apply(removals.reverse(), remove);
    const folders = due.filter(({ to, source }) => isFolder(to) && !source).reverse();
    await this.#apply(folders, (move) => this.#setAttributes(move));
  }

  async #putBack(moves: readonly Move[]): Promise<void> {
    const errors = await this.#apply(moves, (move) => this.#operationsFor(move));
    const failed = moves.filter((move) => errors.has(move));
    // A running program cannot be written to, but it can be replaced.
    const busy = failed.filter((move) => /ETXTBSY|text file busy/i.test(String(errors.get(move))));
    for (const { path } of busy) this.failed.delete(path);
    await this.#apply(busy, (move) => this.#replace(move));
    // A failure must leave neither a temporary file nor half of the old version.
    const repairs = failed.flatMap((move): FileOperation[][] => {
      const { path, from } = move;
      const content = from?.id && this.failed.has(path) && inPlace(move) && this.#project.store.objects.get(from.id);
      if (!content) return [[{ op: "remove", path: temporaryFor(path, this.#token) }]];
      return [[{ op: "overwrite", path, content }], [{ op: "attributes", path, attributes: { mode: from.mode } }]];
    });
    await this.#project.files.apply(repairs);
  }

  #operationsFor(move: Move): FileOperation[] | undefined {
    const { path, from, to, source } = move;
    if (source) return [{ op: "rename", path: source, to: path }];
    if (!from || !to) return this.#replace(move);
    const sharedNow = (from.links ?? 1) > 1 && !sameFile(from, to);
    if (sameContent(from, to) && !(sharedNow && to.id)) return this.#setAttributes(move);
    if (!inPlace(move)) return this.#replace(move);
    const content = this.#content(to, path);
    if (!content) return undefined;
    // While it is written, it is writable for us and gives others no more access than either version does.
    const mode = (from.mode & to.mode) | 0o600;
    const opened = this.#project.owns(from) && mode !== from.mode;
    return [
      ...(opened ? [{ op: "attributes", path, attributes: { mode } } as const] : []),
      { op: "overwrite", path, content },
      ...(this.#setAttributes(move) ?? []),
    ];
  }

  #replace({ path, to }: Move): FileOperation[] | undefined {
    const content = to && this.#content(to, path);
    if (!content) return undefined;
    const temporary = temporaryFor(path, this.#token);
    const attributes = { ...ownerOf(to), mode: to.mode, mtimeMs: timeOf(to) };
    const make: FileOperation =
      to.kind === "link"
        ? { op: "symlink", path: temporary, target: pathFromBytes(content), attributes }
        : { op: "create", path: temporary, content, attributes };
    return [make, { op: "rename", path: temporary, to: path }];
  }

  #setAttributes({ path, from, to, chown }: Move): FileOperation[] | undefined {
    if (!to) return [];
    const ownsOld = this.#project.owns(to);
    if (from && (chown ? !sameOwner(from, to) && !ownsOld : !sameMode(from, to) && !this.#project.owns(from))) {
      return void this.failed.set(path, "its mode or owner takes another user's rights to change");
    }
    // Another user's file that we may write to keeps the time of our write.
    if (from && !this.#project.owns(from) && !chown) return [];
    // A folder that stays may have been worked in since.
    const mtimeMs = from?.kind === "folder" ? undefined : timeOf(to);
    return [{ op: "attributes", path, attributes: { ...(chown && ownerOf(to)), mode: to.mode, mtimeMs } }];
  }

  #content({ id }: Entry, path: string): Buffer | undefined {
    const content = this.#project.store.objects.get(id ?? "");
    if (!content) this.failed.set(path, "its saved copy is missing or damaged");
    return content;
  }

  async #apply(
    moves: readonly Move[],
    operationsOf: (move: Move) => FileOperation[] | undefined,
  ): Promise<Map<Move, Error>> {
    const errors = new Map<Move, Error>();
    let [batch, bytes]: [[Move, FileOperation[]][], number] = [[], 0];
    const flush = async (): Promise<void> => {
      const results = await this.#project.files.apply(batch.map(([, operations]) => operations));
      for (const [index, [move]] of batch.entries()) {
        const error = results[index];
        if (!error) continue;
        errors.set(move, error);
        this.outOfRoom ||= errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT";
        this.failed.set(move.path, errorCode(error) === "ENOTEMPTY" ? NOT_EMPTY : describeError(error));
      }
      [batch, bytes] = [[], 0];
    };
    for (const move of moves) {
      if (this.failed.has(move.path)) continue;
      if (move.to && !move.from && this.failed.size > 0 && this.failed.has(parentOf(move.path))) {
        this.failed.set(move.path, NO_PARENT);
        continue;
      }
      const operations = operationsOf(move);
      if (!operations?.length) continue;
      batch.push([move, operations]);
      bytes += move.to?.size ?? 0;
      if (bytes > BATCH_BYTES || batch.length >= BATCH_MOVES) await flush();
    }
    if (batch.length > 0) await flush();
    return errors;
  }
}

/**
 * Whether to write a file in place. That keeps its ACL, extended attributes and hard links, and works on a bind mount
 * or in a folder that we may not change. It is wrong if the path has become a hard link to another file.
 */
function inPlace({ from, to }: Move): boolean {
  return from?.kind === "file" && to?.kind === "file" && ((from.links ?? 1) === 1 || sameFile(from, to));
}

/** Inode numbers are soon reused, so a file that had one name is never taken for one that now has several. */
function sameFile(now: Entry, then: Entry): boolean {
  return now.ino === then.ino && then.links !== 1;
}

function ownerOf(entry: Entry | undefined): Attributes {
  return { uid: entry?.uid, gid: entry?.gid };
}

/** A fraction is added, so that rounding cannot lose the last microsecond. */
function timeOf({ mtime }: Entry): number {
  return (mtime + 0.4) / 1000;
}

function byDepth(moves: readonly Move[]): Move[][] {
  const levels: Move[][] = [];
  for (const move of moves) {
    const depth = move.path.split("/").length;
    levels[depth] ??= [];
    levels[depth].push(move);
  }
  return levels.filter(Boolean);
}
