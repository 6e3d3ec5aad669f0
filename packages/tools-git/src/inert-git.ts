import { isUtf8 } from "node:buffer";
import type { Environment, Workspace } from "@gaia/core";
import { environmentWithout, Git, GitError } from "./git.ts";
import { fromRaw, rawBytes } from "./names.ts";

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
  // For versions that do not know the variable above: the fetch finds every transport forbidden.
  GIT_ALLOW_PROTOCOL: "",
};

export const INERT_SETTINGS: readonly string[] = [
  // Empty, because old versions take "false" for the name of a program.
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  // `git diff` rewrites the index even when optional locks are off.
  "diff.autoRefreshIndex=false",
  "diff.orderFile=/dev/null",
  "core.quotePath=false",
  "color.ui=false",
];

/** For every command that compares files. Looking inside a submodule would run git under that one's own settings. */
export const DIFF_FLAGS: readonly string[] = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--ignore-submodules=dirty",
  "--submodule=short",
  "--no-relative",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** For every command that prints commits. It must also name a format, as `format.pretty` can ask for gpg. */
export const LOG_FLAGS: readonly string[] = ["--no-show-signature", "--no-color", "--no-decorate", "--encoding=UTF-8"];

/** A git that, given the flags above, neither writes nor starts another program, whatever its settings say. */
export async function inertGit(workspace: Workspace, cwd: string, signal: AbortSignal): Promise<Git> {
  const env = { ...environmentWithout(workspace.env, UNWANTED), ...INERT_VARIABLES };
  const git = await Git.find(workspace, { cwd, env, signal, settings: INERT_SETTINGS });
  const keys = await git.fields(["config", "-z", "--name-only", "--list"]);
  const filters = new Set(keys.flatMap((key) => /^(filter\..*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return git.with({ settings: [...filters].flatMap(turnOff) });
}

/** Git has no switch for all filters, so each is emptied by name. */
function turnOff(rawFilter: string): string[] {
  const filter = fromRaw(rawFilter);
  if (filter.includes("=") || !isUtf8(rawBytes(rawFilter))) {
    throw new GitError(`The setting ${JSON.stringify(filter)} cannot be turned off, so git was not run. Rename it.`);
  }
  return ["clean=", "smudge=", "process=", "required=false"].map((setting) => `${filter}.${setting}`);
}
