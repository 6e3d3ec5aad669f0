import * as fs from "node:fs";
import { describeError, errorCode } from "@gaia/core";
import { toRaw } from "../names.ts";
import { type Entry, onDisk, parentOf, sameState, statsAt } from "./entry.ts";
import type { Objects } from "./objects.ts";
import { uniqueName } from "./presence.ts";
import { CHANGED_SINCE } from "./report.ts";
import { type Standing, standings } from "./standing.ts";
import type { Turn } from "./turn.ts";

/**
 * Takes one turn back. Nothing is destroyed: what it removes or replaces goes to `after/` in the keep folder, and
 * the old version of what it has to leave alone goes to `before/`. If it is cut short, it can simply be run again.
 */
export class Restore {
  /** Why a raw path was left alone. */
  readonly refused: Map<string, string> = new Map();
  readonly #base: string;
  readonly #keep: string;
  readonly #objects: Objects;
  /** The modes that folders get at the very end, since until then we must be able to write in them. */
  readonly #folderModes = new Map<string, number>();

  /** `base` is raw. */
  constructor(base: string, objects: Objects, keep: string) {
    this.#base = base;
    this.#objects = objects;
    this.#keep = toRaw(keep);
  }

  /** Gives the changes that were still to be undone. */
  run(turn: Turn): Standing[] {
    try {
      const due = standings(this.#base, turn, (folder) => this.#unlock(folder)).filter((s) => s.state !== "asBefore");
      for (const { change, state } of due) if (state === "changed") this.refused.set(change.path, CHANGED_SINCE);
      for (const each of due.toReversed()) this.#attempt(each, () => this.#clear(each));
      for (const each of due) this.#attempt(each, () => this.#bringBack(each));
      for (const { path, before } of due.map(({ change }) => change)) {
        const content = before?.id && this.refused.has(path) && this.#objects.get(before.id);
        if (content) create(this.#kept("before", path), before, content);
      }
      return due;
    } finally {
      for (const [path, mode] of [...this.#folderModes].sort(([a], [b]) => (a < b ? 1 : -1))) {
        if (this.#isFolder(path)) fs.chmodSync(this.#at(path), mode);
      }
    }
  }

  #attempt({ change: { path } }: Standing, step: () => void): void {
    if (this.refused.has(path)) return;
    try {
      step();
    } catch (error) {
      // With no room, the rest would fail too; the turn stays on record for another try.
      if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") throw error;
      const full = errorCode(error) === "ENOTEMPTY";
      this.refused.set(path, full ? "it holds files that were left alone or are not covered" : describeError(error));
    }
  }

  /** Removes what the turn created, and what a rename could not replace. */
  #clear({ change: { path, before }, now }: Standing): void {
    if (!now || (before && (before.kind === "folder") === (now.kind === "folder"))) return;
    this.#requireParent(path);
    if (now.kind === "folder") fs.rmdirSync(this.#at(path));
    else this.#setAside(path, now);
  }

  #bringBack({ change: { path, before }, now }: Standing): void {
    if (!before) return;
    this.#requireParent(path);
    if (before.kind === "folder") {
      if (now?.kind !== "folder") {
        fs.mkdirSync(this.#at(path), 0o700);
        giveOwner(this.#at(path), before);
      }
      fs.chmodSync(this.#at(path), before.mode | 0o700);
      this.#folderModes.set(path, before.mode);
      return;
    }
    const sameFile = now?.kind === "file" && now.ino === before.ino && before.kind === "file";
    if (sameFile && sameState({ ...now, mode: before.mode }, before)) {
      fs.chmodSync(this.#at(path), before.mode);
      return;
    }
    const content = this.#objects.get(before.id ?? "");
    if (!content) throw new Error("its saved copy is missing or damaged");
    if (sameFile && (statsAt(this.#base, path)?.nlink ?? 1) > 1) this.#overwrite(path, before, content);
    else this.#replace(path, before, content, now?.kind === "folder" ? undefined : now);
  }

  #replace(path: string, before: Entry, content: Buffer, now: Entry | undefined): void {
    const temporary = this.#at(`${parentOf(path)}/.gaia-${uniqueName()}.tmp`);
    try {
      create(temporary, before, content);
      if (now) this.#setAside(path, now);
      fs.renameSync(temporary, this.#at(path));
    } finally {
      fs.rmSync(temporary, { force: true });
    }
  }

  /** For a file with other names, which must all get the old bytes back. */
  #overwrite(path: string, before: Entry, content: Buffer): void {
    fs.chmodSync(this.#at(path), 0o600);
    try {
      fs.copyFileSync(this.#at(path), this.#kept("after", path));
      fs.writeFileSync(this.#at(path), content);
    } finally {
      fs.chmodSync(this.#at(path), before.mode);
    }
  }

  #setAside(path: string, now: Entry): void {
    const [from, to] = [this.#at(path), this.#kept("after", path)];
    try {
      fs.renameSync(from, to);
    } catch (error) {
      if (errorCode(error) !== "EXDEV") throw error;
      if (now.kind === "file") fs.copyFileSync(from, to);
      else if (now.kind === "link") fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
      fs.unlinkSync(from);
    }
  }

  #requireParent(path: string): void {
    if (path !== "" && !this.#isFolder(parentOf(path))) throw new Error("its folder is gone, or has become a link");
  }

  /** Whether a path is a folder, with no link anywhere along it. */
  #isFolder(path: string): boolean {
    return (path === "" || this.#isFolder(parentOf(path))) && statsAt(this.#base, path)?.isDirectory() === true;
  }

  #unlock(folder: string): void {
    const { mode = 0o700, uid } = statsAt(this.#base, folder) ?? {};
    if ((mode & 0o700) === 0o700 || uid !== process.getuid?.()) return;
    fs.chmodSync(this.#at(folder), mode | 0o700);
    this.#folderModes.set(folder, mode & 0o7777);
  }

  #kept(side: "before" | "after", path: string): string | Buffer {
    fs.mkdirSync(onDisk(this.#keep, `${side}/${parentOf(path)}`), { recursive: true, mode: 0o700 });
    return onDisk(this.#keep, `${side}/${path}`);
  }

  #at(path: string): string | Buffer {
    return onDisk(this.#base, path);
  }
}

/** A new file is private until it has its owner, and so is never more open than it was. */
function create(path: string | Buffer, entry: Entry, content: Buffer): void {
  if (entry.kind === "link") {
    fs.symlinkSync(content, path);
    giveOwner(path, entry);
    return;
  }
  fs.writeFileSync(path, content, { flag: "wx", mode: 0o600 });
  // Set-id bits under another owner would grant what they never did.
  fs.chmodSync(path, giveOwner(path, entry) ? entry.mode : entry.mode & 0o777);
}

function giveOwner(path: string | Buffer, { uid, gid }: Entry): boolean {
  try {
    fs.lchownSync(path, uid, gid);
    return true;
  } catch {
    // Only root can give a file away.
    return false;
  }
}
