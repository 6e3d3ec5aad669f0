import { listed } from "../../argument-tests.ts";
import { ancestry, type Change } from "../changes.ts";
import { isKnown } from "../markers.ts";
import { readOptions } from "../options.ts";
import { absolute, valuesOf } from "../shell-state.ts";
import { type ProgramCall, recordChange } from "./call.ts";
import { copy } from "./copies.ts";
import { onlyReads } from "./readers.ts";

const READS = `status log show diff grep blame shortlog rev-list rev-parse describe ls-files ls-tree ls-remote merge-base
  show-ref for-each-ref cat-file check-ignore count-objects name-rev diff-tree diff-index version help`;
/** These change the repository or a remote one, and no file of the work tree. */
const REPOSITORY_ONLY =
  "add commit push fetch branch tag remote notes gc prune repack reflog update-ref update-index symbolic-ref";
const WORK_TREE =
  "checkout switch restore reset stash merge pull rebase cherry-pick revert am apply clean rm bisect submodule sparse-checkout";
const RUNS_HOOKS = "commit push checkout switch merge pull rebase am";
const WRITE_TREE: Change = { operation: "write", tree: true };

export function git(outer: ProgramCall): undefined {
  const { changes } = outer.shell;
  const leading = readOptions(outer.args, "-C -c --git-dir --work-tree", true);
  const [subcommand = "help", ...args] = leading.operands;
  const cwd = leading.values("-C").reduce(absolute, outer.state.cwd);
  const call = { ...outer, args, state: { ...outer.state, cwd } };
  const given = readOptions(args, "-b -B -c -e -m -s --source --exclude --message --output --branch --depth");
  for (const file of given.values("--output")) recordChange(call, file, { operation: "write" });
  if (listed(READS, subcommand) || onlyReads("git", leading.operands)) return;
  if (
    subcommand === "config" &&
    (given.has("-l --list --get --get-all --get-regexp") ||
      (given.operands.length < 2 && given.only("--global --local")))
  )
    return;
  if (listed("clean rm mv", subcommand) && given.has("-n --dry-run")) return;

  if (subcommand === "init")
    return recordChange(
      call,
      given.has("--bare") ? (given.operands[0] ?? ".") : `${given.operands[0] ?? "."}/.git`,
      WRITE_TREE,
    );
  if (subcommand === "clone") {
    const [url = "", folder = url.replace(/(\.git)?\/*$/, "").replace(/.*[/:]/s, "")] = given.operands;
    if (!given.only("-b -q --branch --depth --quiet --recursive --recurse-submodules --single-branch --filter"))
      changes.unknown();
    return recordChange(call, folder, WRITE_TREE);
  }
  const moved =
    leading.has("--git-dir --work-tree") || ["GIT_DIR", "GIT_WORK_TREE"].some((name) => valuesOf(call.state, name)[0]);
  const real = changes.realPath(cwd);
  const top = isKnown(real)
    ? ancestry(real).filter((folder) => changes.kind(`${folder}/.git`) || changes.touched(`${folder}/.git`))[0]
    : undefined;
  if (moved || !isKnown(real) || (top && listed(RUNS_HOOKS, subcommand) && hasHooks(call, top))) changes.unknown();
  const fromIndex =
    listed("checkout restore", subcommand) && (subcommand === "restore" ? !given.has("-S --staged") : args[0] === "--");
  if (!fromIndex && subcommand !== "clean") changes.otherEffect();

  if (subcommand === "mv") return copy({ ...call, name: "mv" });
  if (listed(REPOSITORY_ONLY, subcommand) || (subcommand === "config" && !given.has("-f --file"))) return;
  if (!listed(WORK_TREE, subcommand) || given.has("--exec --unsafe-paths") || /^(foreach|run)$/.test(args[0] ?? ""))
    return changes.unknown();
  if (subcommand === "reset" && !given.has("--hard --merge --keep")) return;
  if (given.has("--cached") || (subcommand === "restore" && given.has("-S --staged") && !given.has("-W --worktree")))
    return;
  if (
    listed("checkout switch", subcommand) &&
    given.has("-b -c") &&
    given.only("-b -c -q") &&
    given.operands.length === 0
  )
    return;

  const named = listed("restore rm clean", subcommand)
    ? given.operands
    : subcommand === "checkout" && args.includes("--")
      ? args.slice(args.indexOf("--") + 1)
      : [];
  const paths = subcommand === "clean" && named.length === 0 ? ["."] : named;
  if (paths.length === 0 || paths.some((path) => /^:|[*?[]/.test(path))) return changes.add(top ?? cwd, WRITE_TREE);
  for (const path of paths) {
    recordChange(call, path, { ...WRITE_TREE, noFollow: true });
    // Git removes the folders that it leaves empty.
    for (const folder of subcommand === "rm" ? ancestry(path).slice(1, -1) : [])
      recordChange(call, folder, { operation: "attributes" });
  }
}

/** A hook can change any file. */
function hasHooks({ shell: { changes } }: ProgramCall, top: string): boolean {
  const installed = changes.list(`${top}/.git/hooks`).some(({ name }) => isKnown(name) && !name.endsWith(".sample"));
  return installed || /^\s*hookspath\s*=/im.test(changes.text(`${top}/.git/config`) ?? "");
}
