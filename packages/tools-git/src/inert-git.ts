import { type Environment, installedPrograms, toByteString, type Workspace } from "@gaia/core";
import { environmentWithout, Git, GitError } from "./git.ts";
import { fromRaw } from "./names.ts";

/** The first with `git reset --pathspec-from-file`. */
const LEAST_VERSION = { major: 2, minor: 25 };

/** Variables that make git write traces, run programs, read paths differently or hide settings from `git config`. */
const UNWANTED = /^GIT_(TRACE|TEST_|REDIRECT_|EXTERNAL_DIFF|DIFF_OPTS|EXEC_PATH|CONFIG$|\w+_PATHSPECS$)/;

export const INERT_VARIABLES: Environment = {
  LC_ALL: "C",
  GIT_OPTIONAL_LOCKS: "0",
  // Trace targets are read before any `-c`, so only variables turn them off.
  GIT_TRACE2: "0",
  GIT_TRACE2_EVENT: "0",
  GIT_TRACE2_PERF: "0",
  GIT_NO_LAZY_FETCH: "1",
  // For versions of git that ignore the variable above: this forbids every transport, so the fetch fails.
  GIT_ALLOW_PROTOCOL: "",
};

export const INERT_SETTINGS: readonly string[] = [
  // Empty, because old versions take "false" for the name of a program.
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  // `git diff` rewrites the index even when optional locks are off.
  "diff.autoRefreshIndex=false",
  "diff.orderFile=/dev/null",
  // As a setting, because git has had `--no-relative` only since 2.28.
  "diff.relative=false",
  "core.quotePath=false",
  "color.ui=false",
];

/** For every command that compares files. Git's own look inside a submodule would run under that one's settings. */
export const DIFF_FLAGS: readonly string[] = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=dirty",
  "--submodule=short",
];

/** For every command that prints commits. It must also name a format, as `format.pretty` can ask for gpg. */
export const LOG_FLAGS: readonly string[] = ["--no-show-signature", "--no-color", "--no-decorate", "--encoding=UTF-8"];

/** What git's configuration files say, by the names that `git config --list` gives. Names and values are raw. */
export type GitSettings = ReadonlyMap<string, string>;

/** A git that is safe to ask about its version and settings. Before it looks at files, it needs `withoutFilters`. */
export async function inertGit(workspace: Workspace, cwd: string, signal: AbortSignal): Promise<Git> {
  const env = {
    ...environmentWithout(workspace, (await installedPrograms(workspace)).env, UNWANTED),
    ...INERT_VARIABLES,
  };
  return Git.find(workspace, { cwd, env, signal, settings: INERT_SETTINGS });
}

export async function checkVersion(git: Git): Promise<void> {
  const problem = gitVersionProblem((await git.run(["version"])).stdout);
  if (problem) throw new GitError(`${problem}. Install a newer git.`);
}

/** Says what is wrong with the git that printed this for `--version`, if it is too old. */
export function gitVersionProblem(printed: string): string | undefined {
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(printed) ?? [];
  const tooOld = (Number(major) - LEAST_VERSION.major || Number(minor) - LEAST_VERSION.minor) < 0;
  const least = `${LEAST_VERSION.major}.${LEAST_VERSION.minor}`;
  return tooOld ? `The git tools need git ${least} or later, and this is ${version}` : undefined;
}

export async function readSettings(git: Git, ...source: string[]): Promise<GitSettings> {
  const fields = await git.fields(["config", ...source, "-z", "--list"]);
  return new Map(
    fields.map((field) => {
      const [name = "", ...value] = field.split("\n");
      return [name, value.join("\n")];
    }),
  );
}

/** A git that, given the flags above, neither writes nor starts another program, whatever its settings say. */
export function withoutFilters(git: Git, settings: GitSettings): Git {
  const filters = new Set([...settings.keys()].flatMap((key) => /^(filter\..*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return git.with({ settings: [...filters].flatMap(turnOff) });
}

/** Git has no switch for all filters, so each is emptied by name. */
function turnOff(rawFilter: string): string[] {
  const filter = fromRaw(rawFilter);
  if (filter.includes("=") || toByteString(filter) !== rawFilter) {
    throw new GitError(`The setting ${JSON.stringify(filter)} cannot be turned off, so git was not run. Rename it.`);
  }
  return ["clean=", "smudge=", "process=", "required=false"].map((setting) => `${filter}.${setting}`);
}
