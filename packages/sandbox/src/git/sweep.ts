import { type Content, carefulFiles } from "./careful-files.ts";
import { repositoryFinder } from "./find-repositories.ts";
import { harmOf } from "./harmless-settings.ts";
import type { SweepTools } from "./inspect-repository.ts";
import { type Guarded, openInspector } from "./inspect-repository.ts";
import { openLedger, type Records, type Removal } from "./ledger.ts";
import { namedPrograms } from "./named-programs.ts";
import { settingsFormat } from "./settings-format.ts";
import type { SweepPlan } from "./sweep-plan.ts";

/** What one sweep hands to the next. It is plain JSON. */
export interface SweepState {
  records: Records;
  /**
   * The path of each git folder, by its identity, so that the user's own files are still recognised after a repository
   * is moved.
   */
  places: Record<string, string>;
  /** The identity of each read-only path. While that holds, only the user can have written there. */
  locks: Record<string, string | undefined>;
}

/** Who could have made the changes since the last sweep. The half-done work of a running command is left alone. */
export type Writer = "user" | "sandbox" | "running command";

export type Sweep = (
  memory: SweepState,
  writer: Writer,
) => { memory: SweepState; removals: Removal[]; guarded: Guarded[] };

/** The functions that a sweep is made of. */
export const SWEEP_PARTS = {
  carefulFiles,
  harmOf,
  namedPrograms,
  openInspector,
  openLedger,
  repositoryFinder,
  settingsFormat,
};

/**
 * Makes the sweep: a pass over every repository in the plan's areas. It removes the hooks and settings that are neither
 * the user's nor known to be harmless, since git would later run them outside the sandbox. Self-contained: see
 * crash-watch.ts.
 */
export function sweeper(parts: typeof SWEEP_PARTS, plan: SweepPlan): Sweep {
  const { basename, dirname, isAbsolute } = process.getBuiltinModule("node:path");
  const files = parts.carefulFiles();
  const tools: SweepTools = { ...parts, files, format: parts.settingsFormat(plan.git) };
  const find = parts.repositoryFinder(files, plan.areas, plan.hidden);
  const among = (folders: readonly string[], path: string): boolean =>
    folders.some((folder) => files.within(folder, path));
  const inReach = (path: string): boolean => among(plan.areas, path) && !among(plan.hidden, path);
  const checkoutOf = (gitDir: string): string => (/^\.git$/i.test(basename(gitDir)) ? dirname(gitDir) : gitDir);

  /** Where a `.git` or `commondir` file, or a link in its place, leads. */
  const targetOf = (path: string, { kind, text }: Content): string | undefined => {
    const isDotGit = basename(path) !== "commondir";
    if (kind === "opaque" || (kind === "link" && !isDotGit)) return undefined;
    const named = kind === "link" ? text : (isDotGit ? /^gitdir: (.*?)[\r\n]*$/s : /^(.*?)[\r\n]*$/s).exec(text)?.[1];
    return named ? files.realPath(isAbsolute(named) ? named : `${dirname(path)}/${named}`) : undefined;
  };

  const withMoves = ({ records, places }: SweepState, now: SweepState["places"]): Records => {
    const moved = { ...records };
    for (const [identity, gitDir] of Object.entries(now)) {
      const old = places[identity];
      if (old === undefined || old === gitDir) continue;
      const [before, after] =
        basename(old) === basename(gitDir) ? [checkoutOf(old), checkoutOf(gitDir)] : [old, gitDir];
      for (const [path, record] of Object.entries(records)) {
        if (files.within(before, path)) moved[after + path.slice(before.length)] = record;
      }
    }
    return moved;
  };

  return (memory, writer) => {
    const { gitDirs, pointers } = find();
    const places = Object.fromEntries(gitDirs.map((gitDir) => [files.identity(gitDir), gitDir]));
    const earlier = withMoves(memory, places);
    // Inode numbers are soon reused, so without a birth time a replaced file could be mistaken for the old one.
    const locked = Object.keys(memory.locks).filter(
      (path) => memory.locks[path] === files.identity(path) && memory.locks[path]?.endsWith(" 0") === false,
    );
    const ledger = parts.openLedger(files, earlier, plan.root, (path) => {
      if (!inReach(path)) return "out of reach";
      return writer === "user" || among(locked, path) ? "user" : "sandbox";
    });
    const midway = writer === "running command";

    /** A pointer that is not the user's must lead to a git folder that is swept too. */
    const pointedAt = (path: string): string | undefined => {
      const isSwept = (content: Content): boolean => gitDirs.includes(targetOf(path, content) ?? "");
      // Git writes the pointer before it has filled the folder.
      const isEarly = (content: Content): boolean =>
        midway && !isSwept(content) && (content.text === "" || inReach(targetOf(path, content) ?? ""));
      const found = ledger.check(path, {
        quarantine: dirname(path),
        harmless: (each) => isSwept(each) || isEarly(each),
      });
      return found && !isEarly(found) ? targetOf(path, found) : undefined;
    };
    const checkouts = [
      ...gitDirs.map((gitDir) => ({ gitDir, workTree: checkoutOf(gitDir) })),
      ...[...new Set([...pointers, `${plan.top}/.git`])].flatMap((pointer) => {
        const gitDir = pointedAt(pointer);
        return gitDir === undefined ? [] : { gitDir, workTree: dirname(pointer) };
      }),
    ].map((checkout) => ({ ...checkout, store: pointedAt(`${checkout.gitDir}/commondir`) ?? checkout.gitDir }));

    const inspector = parts.openInspector(tools, plan, ledger);
    for (const checkout of checkouts) {
      const siblings = checkouts.filter((other) => other !== checkout && other.store === checkout.store);
      inspector.repository({ ...checkout, siblings: siblings.map(({ workTree }) => workTree), midway });
    }
    for (const file of plan.startupFiles) {
      const how = { quarantine: dirname(file) };
      ledger.check(ledger.follow(file, how), how);
    }
    // Records of files that a command deleted are kept, so that they are still the user's if they come back with a
    // change of branch.
    const records = writer === "user" ? ledger.records : { ...earlier, ...ledger.records };
    return { memory: { ...memory, records, places }, removals: ledger.removals, guarded: inspector.guarded };
  };
}
