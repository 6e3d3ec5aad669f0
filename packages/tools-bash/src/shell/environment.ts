import type { Environment } from "@gaia/core";
import { quote } from "./quoting.ts";

/** Nobody is there to page, edit or type. `true` as git's editor keeps a prepared message and rejects an empty one. */
const UNATTENDED = {
  TERM: "dumb",
  PAGER: "cat",
  GIT_PAGER: "cat",
  MANPAGER: "cat",
  SYSTEMD_PAGER: "cat",
  GH_PAGER: "cat",
  AWS_PAGER: "",
  EDITOR: "false",
  VISUAL: "false",
  SUDO_EDITOR: "false",
  KUBE_EDITOR: "false",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  // Vim run by name would wait for keys for ever. This lets it finish its -c commands first.
  VIMINIT: "autocmd VimEnter * cquit",
};

/** These would change how bash starts, or make it run, wait or leave between commands. */
const WITHHELD =
  /^(?:SHELLOPTS|BASHOPTS|POSIXLY_CORRECT|POSIX_PEDANTIC|PROMPT_COMMAND|PS[012]|TMOUT|FUNCNEST|HISTFILE|BASH_XTRACEFD|BASH_FUNC_builtin\W+)$/;

/** The environment in which commands start: the user's, made safe to run unattended. A user can answer git. */
export function shellEnvironment(base: Environment, attended = false): Record<string, string> {
  const kept = Object.entries(base).filter(([name, value]) => value !== undefined && !WITHHELD.test(name));
  const gitPrompts: Record<string, string> = attended ? {} : { GIT_TERMINAL_PROMPT: "0" };
  return { ...(Object.fromEntries(kept) as Record<string, string>), ...UNATTENDED, ...gitPrompts };
}

/** Bash code that restores the user's own terminal type, pagers and editors, unless a command has set others. */
export function restoreUserSettings(base: Environment): string {
  const restored = Object.entries(UNATTENDED).map(([name, ours]) => {
    const theirs = base[name];
    const restore = theirs === undefined ? `unset -v ${name}` : `export ${name}=${quote(theirs)}`;
    return `[[ \${${name}-} != ${quote(ours)} ]] || \\builtin ${restore}`;
  });
  return [...restored, "\\builtin unset -v COLUMNS LINES"].join("; ");
}

/** The environment of the bash process itself, which must neither run BASH_ENV nor trim the user's history file. */
export function bootEnvironment({ BASH_ENV: _, ...env }: Record<string, string>): Record<string, string> {
  return { ...env, HISTFILE: "/dev/null" };
}

/** The names of the bash functions that an environment exports. */
export function exportedFunctions(env: Environment): string[] {
  return Object.keys(env).flatMap((name) => /^BASH_FUNC_(.+)(?:%%|\(\))$/.exec(name)?.[1] ?? []);
}
