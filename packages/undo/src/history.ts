import { existsSync, rmSync } from "node:fs";
import { copy, withinBudget } from "./copy.ts";
import { type Entries, type Entry, sameContent, sameStamp } from "./entry.ts";
import { inspectNow, type Journal, keepCopy, readJournal, relock, remainder, writeJournal } from "./journal.ts";
import type { OpenCalls } from "./open-calls.ts";
import { byPath } from "./paths.ts";
import { losesContent, type Move, type Plan, planFor, type SkippedPath } from "./plan.ts";
import { uniqueName } from "./presence.ts";
import type { Project } from "./project.ts";
import type { PathNote, UndoReport } from "./report.ts";
import { Restore } from "./restore.ts";
import type { Unsaved } from "./scan.ts";
import type { Stack } from "./store.ts";
import { mayHaveChanges, type StoredTurn } from "./turn.ts";
import { turnDiff } from "./turn-diff.ts";
import { changedUnwatched } from "./unwatched.ts";

/** Moves a project back and forth through its turns. Everything here needs the store's lock. */
export class UndoHistory {
  readonly #project: Project;
  readonly #calls: OpenCalls;

  constructor(project: Project, calls: OpenCalls) {
    this.#project = project;
    this.#calls = calls;
  }

  /** What the next undo would do, with its diff if that is wanted. */
  async pending(withDiff: boolean): Promise<{ report: UndoReport; diff: string } | undefined> {
    const name = await this.#newest();
    if (name === undefined) return undefined;
    const turn = this.#project.store.read("turns", name);
    const plan = await this.#plan(turn, false);
    const due = new Set(plan.moves.flatMap(({ path, source }) => [path, source]));
    const changes = withDiff ? turn.changes.filter(({ path }) => due.has(path)) : [];
    return { report: this.#report(turn, plan, false), diff: turnDiff(changes, this.#project) };
  }

  /** Takes back the newest turn, or redoes the one that was last taken back. Undefined if there is none. */
  async step(redo: boolean): Promise<UndoReport | undefined> {
    const project = this.#project;
    project.store.lock.forgetScan();
    const name = redo ? project.store.names("redo")[0] : await this.#newest();
    if (name === undefined) return undefined;
    const turn = project.store.read(stackOf(redo), name);
    const day = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
    const journal: Journal = { redo, name, token: `${day}-${uniqueName().slice(0, 4)}`, unlocked: [] };
    const plan = await this.#plan(turn, redo, journal);
    for (const { path, from, to } of plan.moves) {
      if (from && !(to && sameContent(from, to))) keepCopy(project, this.#kept(journal), "after", path, from);
    }
    // Saves the turn again, since planning has just stored contents that a redo needs.
    if (!redo) project.store.save(turn);
    journal.plan = plan;
    writeJournal(project, journal);
    return this.#carryOut(journal, plan, plan.moves, new Restore(project, journal.token));
  }

  /** Finishes an undo or redo that was cut off, if there is one. */
  async finish(): Promise<UndoReport | undefined> {
    const project = this.#project;
    const journal = readJournal(project);
    if (journal) project.store.lock.forgetScan();
    if (journal?.plan && existsSync(project.store.path(stackOf(journal.redo), journal.name))) {
      const restore = new Restore(project, journal.token);
      return this.#carryOut(journal, journal.plan, await remainder(project, journal, restore.failed), restore);
    }
    if (journal && !journal.plan) await relock(project, journal, new Set());
    for (const path of [project.store.journal, `${project.store.journal}.tmp`]) rmSync(path, { force: true });
    return undefined;
  }

  async #carryOut(journal: Journal, plan: Plan, due: readonly Move[], restore: Restore): Promise<UndoReport> {
    const project = this.#project;
    const { store } = project;
    const { redo, name } = journal;
    await restore.run(due);
    const moves = plan.moves.filter(({ path }) => !restore.failed.has(path));
    await relock(project, journal, new Set(moves.map(({ path }) => path)));
    const failures = plan.moves.flatMap(({ path, from, to }): SkippedPath[] => {
      const reason = restore.failed.get(path);
      return reason === undefined ? [] : [{ path, reason, wanted: to, shown: to ?? from }];
    });
    const leftAlone = [...failures, ...plan.leftAlone];
    const kept = this.#kept(journal);
    if (!restore.outOfRoom) for (const { path, wanted } of leftAlone) keepCopy(project, kept, "before", path, wanted);
    this.#calls.share(
      moves.flatMap(({ path, to, source }) => [{ path, after: to }, ...(source ? [{ path: source }] : [])]),
    );

    const report = this.#report(store.read(stackOf(redo), name), { ...plan, moves, leftAlone }, redo);
    if (restore.outOfRoom) report.warnings.push("The disk is full. Free some room and run it again to finish.");
    else store.move(stackOf(redo), name);
    rmSync(store.journal);
    return { ...report, ...(existsSync(kept) && { keptIn: kept }) };
  }

  /**
   * The newest turn that changed anything. A turn with no recorded change is first checked for changes in large ignored
   * folders.
   */
  async #newest(): Promise<string | undefined> {
    const { store } = this.#project;
    for (const name of store.names("turns")) {
      const turn = store.read("turns", name);
      if (mayHaveChanges(turn)) return name;
      turn.beyond = await changedUnwatched(this.#project, turn.unwatched ?? []);
      if (mayHaveChanges(turn)) {
        store.save(turn);
        return name;
      }
      if (!this.#calls.list().some((call) => call.turn.id === turn.id)) store.discard("turns", name);
    }
    return undefined;
  }

  async #plan(turn: StoredTurn, redo: boolean, journal?: Journal): Promise<Plan> {
    const project = this.#project;
    const { store, workspace } = project;
    const paths = turn.changes.map(({ path }) => path);
    const { found, now } = await inspectNow(project, paths, journal);
    await this.#identify(turn, now);
    const lostLater = !redo && store.names("redo").some((name) => losesContent(store.read("redo", name)));
    return planFor(turn, { redo, now, found, lostLater, endedAt: turn.endedAt + workspace.system.clockOffsetMs });
  }

  /**
   * Saves each file that may still match the turn's `before` or `after`. That gives its content id for comparing, and a
   * copy before it is replaced.
   */
  async #identify(turn: StoredTurn, now: Entries): Promise<void> {
    const { limits, store } = this.#project;
    const files = turn.changes.flatMap(({ path, before, after, unsure }): Unsaved[] => {
      const entry = now.get(path);
      if (entry?.kind !== "file" && entry?.kind !== "link") return [];
      const same = [before, after].find((side) => side?.id && !side.unsettled && isUntouched(entry, side));
      entry.id = same?.id;
      if (entry.size > limits.fileBytes) entry.gap = "large";
      const alike = unsure || [before, after].some((side) => side?.size === entry.size);
      return entry.id || entry.gap || !alike ? [] : [{ path, entry, ignored: false }];
    });
    // Files that the store already holds need no more space, so free space is not checked for them.
    await copy(this.#project, withinBudget(files, Math.max(limits.bytes, store.room())));
    for (const { path, after } of turn.changes) {
      const entry = now.get(path);
      if (after?.gap && entry?.id && sameStamp(after, entry)) Object.assign(after, { id: entry.id, gap: undefined });
    }
  }

  #report(turn: StoredTurn, { moves, leftAlone, notCovered }: Plan, redo: boolean): UndoReport {
    const project = this.#project;
    const note = ({ path, reason, shown }: SkippedPath): PathNote => ({ path: project.nameOf(path, shown), reason });
    const foreign = moves.some(({ from, to }) => to && !from && !project.owns(to));
    const warnings = [
      turn.uncovered && `Some of it has no checkpoint, because ${turn.uncovered}.`,
      turn.interrupted && "The turn was cut off, so a file that you deleted since may have come back too.",
      turn.overlapped && "Another agent worked in this folder meanwhile, so some of these changes may be that one's.",
      turn.partial && "Not all that it created could be listed, so some of that stays.",
      foreign && "What belonged to another user comes back as yours.",
      this.#calls.list().some((call) => call.turn.id === turn.id) && "Its background job may still be changing files.",
    ];
    return {
      label: turn.label,
      endedAt: new Date(turn.endedAt).toISOString(),
      restored: moves.flatMap(({ path, to }) => (to ? project.nameOf(path, to) : [])),
      removed: moves.flatMap(({ path, from, to, source }) => {
        if (source) return project.nameOf(source, to);
        return to ? [] : project.nameOf(path, from);
      }),
      leftAlone: leftAlone.toSorted(byPath).map(note),
      notCovered: [...notCovered.map(note), ...(turn.beyond ?? [])],
      warnings: warnings.filter((warning) => typeof warning === "string"),
      ...(redo && { redo }),
    };
  }

  #kept({ token }: Journal): string {
    return this.#project.store.path("undone", token);
  }
}

function stackOf(redo: boolean): Stack {
  return redo ? "redo" : "turns";
}

function isUntouched(now: Entry, then: Entry): boolean {
  return sameStamp(now, then) && now.ctime === then.ctime;
}
