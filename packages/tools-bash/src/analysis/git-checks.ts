import { fallBackTo, isInside, type RunResult } from "@gaia/core";
import { dirname, join, resolve } from "@gaia/core/path";
import { listed } from "./argument-tests.ts";
import { type GivenOption, hasOption, type MatchedUse } from "./harmless/match-use.ts";
import { allOf, type Restrictions, readingContent } from "./read-paths.ts";
import { pathFrom } from "./shell-paths.ts";
import type { ShellView } from "./shell-view.ts";

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const MAX_SUBMODULES = 20;
const MAX_FILES = 2000;
const LINK_MODE = "120000";
const SHOWS_LINES = "-p -u -U -W --patch --unified --function-context --word-diff --color-words --check";
const SHOWS_NO_LINES = "-s --no-patch --raw --stat --shortstat --numstat --summary --name-only --name-status --quiet";
/** These would be mixed into the list of names, or cannot be given with it. */
const NOT_WITH_NAMES = `${SHOWS_NO_LINES} --check --graph --exit-code --color --color-words -q`;
/** The command itself would fail in the same way, and show nothing. */
const NOTHING_TO_SHOW = /not a git repository|unknown revision|bad revision|does not have any commits/i;

/** The settings of a repository with which no command that reads starts a program, or opens another file. */
const PLAIN_SETTING = new RegExp(
  `^(core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol
  |safecrlf|hookspath|sshcommand|editor|sparsecheckout(cone)?|untrackedcache|longpaths|quotepath|sharedrepository)
  |remote\\..+\\.(url|pushurl|fetch|push|tagopt|prune|mirror|gh-resolved)|extensions\\.(objectformat|refstorage)
  |(branch|user|submodule|pull|push|fetch|init|lfs|gui|color|advice|commit|rerere|rebase|alias|credential|http|url|gc
  |maintenance|receive)\\..+)$`.replace(/\s/g, ""),
);
/** These compare the work tree, and so look into submodules and may write the index. */
const COMPARES = "status diff describe ls-files";

/** Whether a git command that reads would start nothing that a repository chose. The user's own settings are trusted. */
export async function startsNoProgram(subcommand: string, top: string, view: ShellView): Promise<boolean> {
  const has = async (path: string): Promise<boolean> =>
    Boolean(await view.workspace.stat(path).catch(fallBackTo(true)));
  const repositories = [top];
  for (const folder of repositories) {
    if (!(await has(join(folder, ".git")))) continue;
    const names = namesIn(await git(["config", "--local", "--name-only", "--list", "-z"], folder, view));
    // A submodule's settings say where its work tree is.
    const isPlain = (name: string): boolean => PLAIN_SETTING.test(name) || (folder !== top && name === "core.worktree");
    if (!names?.every(isPlain) || repositories.length > MAX_SUBMODULES) return false;
    if (!listed(COMPARES, subcommand)) continue;
    const [hook, index] = await Promise.all([
      git(["rev-parse", "--git-path", "hooks/post-index-change"], folder, view),
      git(["ls-files", "--stage", "-z"], folder, view),
    ]);
    if (hook?.exitCode !== 0 || index?.exitCode !== 0 || index.truncated) return false;
    if (await has(resolve(folder, hook.stdout.replace(/\n$/, "")))) return false;
    for (const [, path = ""] of index.stdout.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g)) {
      if (path.includes("\uFFFD")) return false;
      repositories.push(join(folder, path));
    }
  }
  return true;
}

/** Whether git would use the project's repository from a folder, or none. Another's settings could run anything. */
export async function usesOwnRepository(folder: string, { workspace, project }: ShellView): Promise<boolean> {
  const has = async (path: string): Promise<boolean> => Boolean(await workspace.stat(path).catch(fallBackTo(true)));
  let current = await workspace.realPath(folder);
  if (!isInside(project, current)) return false;
  for (; ; current = dirname(current)) {
    if (await has(join(current, ".git"))) return current === project;
    // Any folder with a HEAD can pass for a bare repository.
    if (await has(join(current, "HEAD"))) return false;
    if (current === dirname(current)) return true;
  }
}

/**
 * Whether a name is a branch that can be checked out without a loss, as git overwrites ignored files unasked, and
 * without new links, which the rest of the command could read through.
 */
export async function isSafeBranch(name: string, view: ShellView): Promise<boolean> {
  const { workspace, project } = view;
  const result = await git(["diff-tree", "-r", "-z", "--raw", "HEAD", `refs/heads/${name}`, "--"], project, view);
  if (result?.exitCode !== 0 || result.truncated) return false;
  for (const [, mode, status, path = ""] of result.stdout.matchAll(/:\d+ (\d+) \w+ \w+ (\w+)\0([^\0]*)\0/g)) {
    if (mode === LINK_MODE) return false;
    if (status === "A" && (await workspace.stat(join(project, path), { followLinks: false }).catch(fallBackTo(true))))
      return false;
  }
  return true;
}

/**
 * For what a git command would show or stage. Git compares files to name them, with the repository's own filters, so
 * this is for a command that starts no program, or that a rule already lets run.
 */
export async function readingRepository(
  subcommand: string,
  match: MatchedUse,
  folder: string,
  view: ShellView,
): Promise<Restrictions> {
  const { repository } = match.use;
  if (repository === "settings") return readingContent(".git/config", view.project, view);
  const named = await namedInCommits(match, folder, view);
  const shown = named && (await filesShown(subcommand, match, folder, view));
  if (!named || !shown) return undefined;
  const paths = [...named, ...shown.map((name) => join(view.project, name))];
  return allOf(await Promise.all(paths.map((path) => readingContent(path, folder, view))));
}

/** The files that operands such as `HEAD:.env` name. Undefined if one may show a file by its id, or lies outside. */
async function namedInCommits(
  { operands }: MatchedUse,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  const { workspace, project } = view;
  // Given paths that are not in a repository, `git diff` compares them as any files.
  if (operands.length > 0 && !(await workspace.stat(join(project, ".git")))) return undefined;
  const paths: string[] = [];
  for (const operand of operands) {
    // A colon or a wildcard is git's own syntax here, though Windows allows neither in a name.
    const named = pathFrom(folder, view.gitBash ? operand.replace(/(?<!^[a-z]):|[*?]/gi, "_") : operand, view);
    if (named === undefined) return undefined;
    const real = await workspace.realPath(resolve(named)).catch(fallBackTo("/"));
    if (!isInside(project, resolve(named)) || !isInside(project, real)) return undefined;
    for (const id of operand.match(/\b[\da-f]{4,}\b/gi) ?? []) {
      if ((await git(["cat-file", "-t", id], folder, view))?.stdout === "blob\n") return undefined;
    }
    const path = /^(?::\d|[^:]*):(.+)$/s.exec(operand.replace(/\{[^}]*\}/g, ""))?.[1];
    if (path !== undefined)
      paths.push(resolve(path.startsWith("./") || path.startsWith("../") ? folder : project, path));
  }
  return paths;
}

async function filesShown(
  subcommand: string,
  match: MatchedUse,
  folder: string,
  view: ShellView,
): Promise<string[] | undefined> {
  const { use, script, beforeDashes } = match;
  if (use.repository === "staging") {
    const untracked = hasOption(match, "-u --update") ? [] : ["--others", "--exclude-standard"];
    const paths = match.operands.length > 0 ? match.operands : [":/"];
    const args = ["ls-files", "-z", "--full-name", "--modified", ...untracked, "--", ...paths];
    const names = namesIn(await git(args, folder, view));
    // A name that ends in a slash is another repository. Once it is added, `git status` runs under its settings too.
    return names?.some((name) => name.endsWith("/")) ? undefined : names;
  }
  const searches = use.repository === "matches";
  const byDefault = use.repository === "changes" && !hasOption(match, SHOWS_NO_LINES);
  if (!searches && !byDefault && !hasOption(match, SHOWS_LINES)) return [];
  const given = [...(script === undefined ? [] : [script]), ...match.operands];
  // With a `:`, `git show` prints that file in place of names.
  const operands = (beforeDashes === undefined ? given : given.toSpliced(beforeDashes, 0, "--")).filter(
    (operand) => subcommand !== "show" || !/^[^{]*:(?!\/)/.test(operand),
  );
  if (given.length > 0 && operands.length === 0) return [];
  const options = match.options.filter(({ name }) => !listed(NOT_WITH_NAMES, name)).flatMap(spelled);
  const naming = searches
    ? ["--files-with-matches", "--full-name"]
    : ["--name-only", "--no-renames", ...(subcommand === "diff" ? [] : ["--format="])];
  const result = await git([subcommand, ...options, ...naming, "--no-color", "-z", ...operands], folder, view);
  if (result && result.exitCode > 1 && NOTHING_TO_SHOW.test(result.stderr)) return [];
  // A search puts a commit's name before each file, and `git show` a tag's message before the first.
  return namesIn(result)?.flatMap((name) => [...new Set([name, name.replace(searches ? /^[^:]*:/ : /^.*\n/s, "")])]);
}

function spelled({ name, takes, values }: GivenOption): string[] {
  if (takes !== "[=]" || values.length === 0) return [name, ...values];
  return [`${name}${name.startsWith("--") ? "=" : ""}${values[0]}`];
}

function namesIn(result: RunResult | undefined): string[] | undefined {
  if (!result || result.truncated || (result.exitCode !== 0 && result.exitCode !== 1)) return undefined;
  const names = new Set(result.stdout.split("\0").filter(Boolean));
  return names.size <= MAX_FILES ? [...names] : undefined;
}

async function git(args: string[], cwd: string, view: ShellView): Promise<RunResult | undefined> {
  const { workspace, installed, context } = view;
  const program = await installed.find("git");
  const env = {
    ...installed.env,
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  const options = { cwd, env, signal: context.signal, timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
  // `--no-relative` would do for the third, but git has had it only since 2.28.
  const settings = ["core.fsmonitor=", "diff.autoRefreshIndex=false", "diff.relative=false", "log.showSignature=false"];
  if (!program || !(await workspace.stat(cwd).catch(fallBackTo(undefined)))) return undefined;
  return workspace.run([program, ...settings.flatMap((setting) => ["-c", setting]), ...args], options);
}
