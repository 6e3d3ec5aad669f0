import { quote } from "../quoting.ts";
import type { BashSnapshot } from "./snapshot.ts";

/** The exit code after SIGKILL. */
export const KILLED = 137;

export interface ShellSetup {
  /**
   * The name of the variable that marks the shell's processes. It is random, so it also starts each report and names
   * our variables.
   */
  marker: string;
  /** Where reports go. Between commands, that is also the shell's stdout, and its stderr is /dev/null. */
  statusPath: string;
  env: Record<string, string>;
  snapshot: BashSnapshot | undefined;
  /** A bash word. */
  cwd: string;
}

export interface FramedCommand {
  id: number;
  marker: string;
  /** A bash word. */
  cwd: string;
  /** The file that holds the command. */
  path: string;
  /** What the command sees as `$?`. */
  lastExitCode: number;
  /** Gives the command its own streams. */
  redirections: string;
}

/**
 * Restores the builtins that we rely on, after a command has defined a function named `builtin` or run `enable -n`.
 * Such a function is detected because it cannot set its caller's parameters.
 */
const RECLAIM_BUILTINS = `builtin set -- "$1" "$2" real
  (($# > 2)) || { command unset -f builtin; unset -f builtin; enable builtin; }
  builtin enable alias cd compgen declare dirs eval exit export printf pwd return set shopt source trap umask unset wait`;

/** Enters the folder in $1, or the nearest one above it. `cd` also fails when it could not set a read-only PWD. */
const ENTER = `until [[ . -ef $1 ]] || { [[ -d $1 ]] && builtin cd -- "$1"; } || [[ . -ef $1 || $1 != /?* ]]; do
    builtin set -- "@{1%/*}" "@{2-}"
    builtin set -- "@{1:-/}" "$2"
  done`;

/** The names of all variables. Without them, bash 3.2's `declare -p` prints values but no attributes. */
const ALL_NAMES = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_".replace(/./g, '"@{!$&@}" ');

/**
 * When an unset variable or a syntax error ends bash 3.2 under `set -e`, any EXIT trap turns the exit code into 0. So
 * there, our trap makes it 1 again, unless the last command was an `exit`.
 */
const KEEP_FAILURE = String.raw`__gaia_keep_failure() {
  builtin local asked='^(\\?(builtin|command) )*\\?(exit|logout)( |$)'
  [[ $- != *e* || $1 =~ $asked ]] || builtin exit 1
}
((BASH_VERSINFO > 3)) ||
  builtin trap -- '( \__gaia_end exit "$?" ) >/dev/null 2>&1 && \__gaia_keep_failure "$BASH_COMMAND"' EXIT`;

/**
 * Resets the options that last for one command only, and prints the shell's state on descriptor 3. Each builtin is
 * redirected separately, because the user's traps may print in between. Bash makes a system call for each line, so this
 * prints as little as it can. It reports `done` only if the shell is fit for another command.
 */
const SAVE = String.raw`${RECLAIM_BUILTINS}
  builtin trap - DEBUG RETURN
  builtin set +euxvm +o pipefail +o history +H
  builtin trap -- '' USR2
  builtin shopt -u expand_aliases promptvars
  [[ -o vi || -o emacs ]] && builtin set +o vi +o emacs
  builtin printf '\0MARKER open\0' >&3 &&
    { [[ @{MSYSTEM-} ]] && builtin pwd -W >&3 || builtin pwd >&3; } &&
    builtin printf '\0' >&3 &&
    if ((BASH_VERSINFO > 3)); then builtin declare -p >&3; else builtin declare -p ${ALL_NAMES} >&3; ((1)); fi &&
    builtin printf '\0' >&3 &&
    if builtin compgen -A function -X '__gaia_*' >&3; (($? == 1)); then builtin printf '\0' >&3; else
      builtin declare -F >&3 && builtin printf '\0' >&3 && builtin declare -f >&3
    fi &&
    builtin printf '\0' >&3 && builtin alias -p >&3 &&
    builtin printf '\0' >&3 && { [[ @{BASHOPTS-} ]] || builtin shopt -p >&3; } &&
    builtin printf '\0' >&3 && builtin umask >&3 &&
    builtin printf '\0' >&3 && builtin dirs -l -p >&3 &&
    builtin printf '\0' >&3 && builtin trap -p EXIT >&3 &&
    builtin printf '\0MARKER state\0' >&3 &&
    [[ $1 != exit && $- != *[rt]* ]] && builtin enable enable && builtin unset -v PROMPT_COMMAND TMOUT &&
    builtin printf '\0MARKER done %s %s %s\0' "$1" "$$" "$2" >&3 &&
    builtin printf -v OWN_done 2`;

/**
 * The functions that frame every command, for both kinds of shell. Bash 3.2 must be able to read them. So that no state
 * can change what they do, aliases are on only while a command runs, builtins are called as such, expansions are
 * quoted, and none of them calls another (FUNCNEST). Reports go by path, since a command may have closed bash's spare
 * copy of stdout; stdout serves when the path has been removed or `set -r` forbids opening it.
 */
const FUNCTIONS = String.raw`
__gaia_enter() {
  ${ENTER}
} >/dev/null 2>&1
__gaia_begin() {
  [[ $- != *i* || -p /dev/fd/1 && -p /dev/fd/2 ]] && {
    ${ENTER}
    builtin shopt -s expand_aliases
    [[ $- == *i* ]] && builtin trap -- '{ \builtin trap - INT; \builtin kill -INT "$$"; } 2>/dev/null' USR2
    builtin export "MARKER=$2" && builtin printf '\0MARKER open\0' >&3 && builtin pwd >&3 &&
      builtin printf '\0MARKER began %s %s\0' "$2" "$$" >&3
  } >/dev/null 2>&1 3>>"$OWN_status"
}
__gaia_return() { builtin return "$1"; }
__gaia_end() {
  [[ @{OWN_done-} ]] && builtin return
  if [[ $- != *r* && -e $OWN_status ]]; then { ${SAVE}; } 3>>"$OWN_status" >/dev/null 2>&1
  else { ${SAVE}; } 3>&1 >&2
  fi
  [[ $1 != exit ]] || builtin return "$2"
}
__gaia_end_job() {
  ${RECLAIM_BUILTINS}
  builtin trap - DEBUG RETURN
  builtin set +exv
  builtin printf -v OWN_code %s "$2"
}
__gaia_save_on_exit() {
  builtin eval "builtin set -- $(builtin trap -p EXIT)"
  [[ @{3-} == - ]] && builtin set --
  [[ @{3-} == *__gaia_end* ]] || builtin trap -- "$OWN_on_exit"$'\n'"@{3-}" EXIT
}
builtin readonly OWN_on_exit='( \__gaia_end exit "$?" ) >/dev/null 2>&1 && ((1)) 2>/dev/null'
builtin declare -ft __gaia_end __gaia_end_job
builtin readonly -f __gaia_enter __gaia_begin __gaia_return __gaia_end __gaia_end_job __gaia_save_on_exit
builtin trap -- "$OWN_on_exit" EXIT
${KEEP_FAILURE}
`;

/** Puts the saving of the state in front of an EXIT trap that a command has set. It forks, so it is sent only then. */
export const SAVE_ON_EXIT = "\\__gaia_save_on_exit && ((1))";

/** Top-level commands that ready a new bash, bringing back the snapshot if there is one. */
export function setupScript({ marker, statusPath, env, snapshot, cwd }: ShellSetup): Buffer {
  const lines = [
    "builtin shopt -u expand_aliases promptvars",
    "builtin set +m",
    "builtin unset -v HISTFILE",
    `builtin readonly ${own(marker)}_status=${quote(statusPath)}`,
    // A template literal cannot hold bash's own ${…} unescaped.
    FUNCTIONS.replaceAll("@{", "${").replaceAll("MARKER", marker).replaceAll("OWN", own(marker)),
    `__gaia_enter ${cwd}`,
    "builtin unset -v OLDPWD",
    env.BASH_ENV === undefined ? "" : `builtin export BASH_ENV=${quote(env.BASH_ENV)}`,
    snapshot?.restoreScript(env) ?? "",
  ];
  return Buffer.from(`${lines.join("\n")}\n`, "latin1");
}

/**
 * The lines that run a command and report on it. `&& ((1))` shields our own calls from `set -e` and the ERR trap. Both
 * still work in the command, since bash suspends them for a plain `source` but not for `builtin source`. If
 * `__gaia_end` could not report, bash's own error about an unset variable carries the exit code: that needs no builtin,
 * and no DEBUG trap can skip it. An interrupt or an expansion error drops the rest of a line, so `__gaia_end` is called
 * again on the next.
 */
export function runCommand({ id, marker, cwd, path, lastExitCode, redirections }: FramedCommand): string {
  const [code, done] = [`${own(marker)}_code`, `${own(marker)}_done`];
  const run = `\\__gaia_begin ${cwd} ${id} && { \\__gaia_return ${lastExitCode}; \\builtin source ${quote(path)}; }`;
  const end = `\\__gaia_end ${id} "\${${code}:=$?}" && ((1))`;
  const stuck = `{ ((1)) >&"\${${done}?"${marker} stuck ${id} $$ \${${code}-0}"}"; } 2>&1 || \\builtin exit "$${code}"`;
  return `\\builtin unset -v ${code} ${done}; { ${run}; } ${redirections} && ((1)); ${end}; ${stuck}\n${end}`;
}

/** Runs a job's command, and lasts as long as what that started in the background. Its status is the command's. */
export function runJob({ id, marker, cwd, path }: Pick<FramedCommand, "id" | "marker" | "cwd" | "path">): string {
  const prepare = `\\__gaia_enter ${cwd}; \\builtin export "${marker}=${id}"; \\builtin shopt -s expand_aliases`;
  const quietly = (command: string): string => `{ ${command}; } >/dev/null 2>&1`;
  const end = quietly(`\\__gaia_end_job ${id} "$?" && ((1))`);
  const run = `{ ${prepare}; \\builtin source ${quote(path)}; } && ${quietly("((1))")}`;
  return `${run}; ${end}; \\builtin wait; ${returnExitCode(marker)}`;
}

/** Ends a script with the status of the command that it ran. */
export function returnExitCode(marker: string): string {
  return `\\__gaia_return "$${own(marker)}_code" && ((1))`;
}

/** What the names of our variables start with. No script can know it. It is short, as bash reads lines byte by byte. */
function own(marker: string): string {
  return `__gaia_${marker.slice(-4)}`;
}
