import { posix } from "node:path";
import type { Change } from "../changes.ts";
import { isKnown, UNKNOWN } from "../markers.ts";
import { type Options, readOptions } from "../options.ts";
import { absolute } from "../shell-state.ts";
import { type ProgramCall, recordChange } from "./call.ts";

const VALUED = "-t -S --target-directory --suffix --backup[=]";
const INSTALL_VALUED = "-m -o -g --mode --owner --group --strip[=] --strip-program";
const RSYNC_VALUED = `-e -f -T -B -M --rsh --filter --exclude --include --exclude-from --include-from --files-from --chmod
  --chown --suffix --backup[=] --backup-dir --log-file --link-dest --compare-dest --copy-dest --temp-dir --partial[=]
  --partial-dir --bwlimit --timeout --port --max-size --min-size --rsync-path --info --out-format --password-file
  --compress[=] --compress-level --max-delete`;
const REMOTE = /^[^/]*:/;

/** cp, mv, ln and install. */
export function copy(call: ProgramCall): undefined {
  const { name, state, shell } = call;
  const given = readOptions(call.args, `${VALUED} ${name === "install" ? INSTALL_VALUED : ""}`);
  if (name === "install" && given.has("-d --directory")) {
    for (const folder of given.operands)
      for (const operation of ["mkdir", "attributes"] as const) recordChange(call, folder, { operation });
    return;
  }
  const recursive = name === "mv" || (name === "cp" && given.has("-r -R -a --recursive --archive"));
  const links = name === "ln" || (name === "cp" && given.has("-s -l --symbolic-link --link"));
  for (const [source, target] of sourcesAndDestinations(call, given)) {
    const from = absolute(state.cwd, source);
    if (given.has("-b -S --backup --suffix")) backUp(call, target, given);
    const destination = shell.changes.locate(absolute(state.cwd, target));
    if (name === "mv" && isKnown(destination) && destination === shell.changes.locate(from)) continue;
    if (links) {
      const fromLink = given.has("-s --symbolic --symbolic-link") && !given.has("-r --relative");
      const linkTo = fromLink ? absolute(posix.dirname(absolute(state.cwd, target)), source) : from;
      recordChange(call, target, { operation: "write", noFollow: true, linkTo, tree: recursive });
    } else if (name === "cp" && recursive) copyTree(call, from, absolute(state.cwd, target), false);
    else if (name === "mv") recordChange(call, target, { ...copyOf(call, from), noFollow: true });
    else recordChange(call, target, given.has("-d -P --no-dereference") ? copyOf(call, from) : { operation: "write" });
  }
  const sources = given.has("-t --target-directory") ? given.operands : given.operands.slice(0, -1);
  if (name === "mv")
    for (const source of sources) recordChange(call, source, { operation: "remove", noFollow: true, tree: true });
  if (given.has("--exchange")) shell.changes.unknown();
}

/** Pairs each source with each destination that it may have. */
function sourcesAndDestinations(call: ProgramCall, given: Options): [string, string][] {
  const { name, state, shell } = call;
  const sources = [...given.operands];
  const folder = given.value("-t --target-directory");
  const target = folder ?? (name === "ln" && sources.length === 1 ? "." : sources.pop());
  if (target === undefined) return [];
  if (call.uncertain.has(target) || !isKnown(target.replace(/\/.*/s, ""))) shell.changes.unknown();
  const path = absolute(state.cwd, target);
  const asLink = name === "ln" && given.has("-n -h --no-dereference") && shell.changes.kind(path) === "symlink";
  const isFolder =
    given.has("-T --no-target-directory") || asLink ? false : folder !== undefined || shell.changes.isFolder(path);
  const inside = (source: string): string =>
    `${target}/${given.has("--parents") ? source : posix.basename(source).replace(/^\.\.$/, ".")}`;
  return sources.flatMap((source): [string, string][] => [
    ...(isFolder === false ? [] : [[source, inside(source)] as [string, string]]),
    ...(isFolder === true ? [] : [[source, target.replace(/(?<=[^/])\/+$/, "")] as [string, string]]),
  ]);
}

function backUp(call: ProgramCall, target: string, given: Options): undefined {
  const { state, shell } = call;
  const path = absolute(state.cwd, target);
  const what: Change = { ...copyOf(call, path), noFollow: true };
  recordChange(call, target + (given.value("-S --suffix") ?? state.inherited("SIMPLE_BACKUP_SUFFIX") ?? "~"), what);
  const prefix = `${posix.basename(path)}.~`;
  const numbers = shell.changes
    .list(posix.dirname(path))
    .flatMap(({ name }) => (name.startsWith(prefix) ? Number.parseInt(name.slice(prefix.length), 10) || 0 : []));
  recordChange(call, `${target}.~${Math.max(0, ...numbers) + 1}~`, what);
}

function copyOf({ shell: { changes } }: ProgramCall, source: string): Change {
  if (changes.kind(source) === "file" && !changes.touched(source)) return { operation: "write" };
  return { operation: "write", tree: true, copyOf: changes.locate(source) };
}

/** A copy into an existing folder changes only the names that the source holds. */
function copyTree(call: ProgramCall, source: string, target: string, noFollow: boolean): undefined {
  const { changes } = call.shell;
  call.shell.step();
  const merges = changes.isFolder(target) === true && changes.isFolder(source) !== false;
  const entries = merges ? changes.list(source) : [];
  if (!merges) changes.add(target, { ...copyOf(call, source), noFollow });
  else if (!entries.every(({ name }) => isKnown(name))) changes.add(target, { operation: "write", tree: true });
  else {
    changes.add(target, { operation: "attributes" });
    for (const { name } of entries) copyTree(call, `${source}/${name}`, `${target}/${name}`, noFollow);
  }
}

/** rsync and scp. */
export function sync(call: ProgramCall): undefined {
  const { name, state, shell } = call;
  const { changes } = shell;
  const given = readOptions(call.args, name === "scp" ? "-P -i -o -F -J -l -c -S" : RSYNC_VALUED);
  const sources = given.operands.slice(0, -1);
  const target = given.operands.at(-1);
  for (const log of given.values("--log-file")) recordChange(call, log, { operation: "write" });
  if (target === undefined || sources.length === 0 || given.has("-n --dry-run --list-only")) return;
  if (given.has("--remove-source-files --remove-sent-files")) {
    for (const source of sources) {
      if (REMOTE.test(source)) changes.otherEffect();
      else recordChange(call, source, { operation: "remove", noFollow: true, tree: true });
    }
  }
  if (REMOTE.test(target)) return changes.otherEffect();
  if (call.uncertain.has(target) || given.has("-K --keep-dirlinks --write-batch --only-write-batch")) changes.unknown();
  const path = absolute(state.cwd, target);
  const anything: Change = { operation: "write", tree: true };
  for (const folder of given.values("--backup-dir --partial-dir")) changes.add(absolute(path, folder), anything);
  if (changes.isFolder(path) !== true) {
    if (given.has("-b --backup")) recordChange(call, target + (given.value("--suffix") ?? "~"), { operation: "write" });
    return changes.add(path, anything);
  }
  if (given.has("-R -b --relative --backup --files-from")) return changes.add(path, anything);
  const deletes = call.args.some((arg) => /^--(del|force)/.test(arg));
  for (const source of sources) {
    const remote = REMOTE.test(source);
    const content = name === "rsync" && /(^|[/:])\.{0,2}$/.test(source);
    const base = remote && /[*?[{\s]/.test(source) ? UNKNOWN : posix.basename(source.replace(REMOTE, ""));
    const destination = content || !isKnown(base) ? path : `${path}/${base}`;
    if (remote || deletes || !isKnown(source)) changes.add(destination, anything);
    else copyTree(call, absolute(state.cwd, content ? `${source}/` : source), destination, false);
  }
}
