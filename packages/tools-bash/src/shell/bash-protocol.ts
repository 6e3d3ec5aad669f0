import { type ByteString, quote } from "./quoting.ts";
import { BashSnapshot } from "./snapshot.ts";

/** A shell whose variables and functions are larger than this keeps them, but they are not saved. */
const MAX_STATE_BYTES = 8 * 1024 * 1024;
const SECTIONS = 8;
/** The exit code after SIGKILL. */
export const KILLED = 137;

/** What a shell tells the host. It comes from where commands run, so it is never trusted with more than a result. */
export type Report =
  | { kind: "began"; id: number; pid: number; cwd: ByteString }
  | { kind: "done"; id: number; exitCode: number; cwd: ByteString; snapshot: BashSnapshot | undefined }
  | { kind: "exit"; exitCode: number };

export interface ShellSetup {
  /** The variable that marks the shell's processes. Being random, it also heads the reports. */
  marker: string;
  /** Where reports go. */
  statusPath: string;
  env: Record<string, string>;
  snapshot: BashSnapshot | undefined;
  /** A bash word. */
  cwd: string;
  exitCode: number;
}

/**
 * The functions that frame every command, for both kinds of shell. Bash 3.2 must be able to read them. Aliases are on
 * only while a command runs, and every builtin is called as such, so that no state can change what they do.
 * Bash makes a system call for each line that it prints, so saving prints no more than it must.
 */
const FUNCTIONS = String.raw`
__gaia_enter() {
  [[ . -ef $1 ]] && return
  __gaia_dir=$1
  until builtin cd -- "$__gaia_dir" || [[ $__gaia_dir != /?* ]]; do
    __gaia_dir=@{__gaia_dir%/*}
    __gaia_dir=@{__gaia_dir:-/}
  done
} >/dev/null 2>&1
__gaia_begin() {
  __gaia_id=$1
  __gaia_enter "$2"
  builtin export "$__gaia_marker=$1"
  builtin shopt -s expand_aliases
  [[ $- == *i* ]] && builtin trap -- '{ \builtin trap - INT; \builtin kill -INT $$; } 2>/dev/null' USR2
  { builtin printf '\0%s open\0' "$__gaia_marker"; builtin pwd; builtin printf '\0%s began %s %s\0' "$__gaia_marker" "$1" $$; } >>"$__gaia_status"
  builtin return "$__gaia_code"
} 2>/dev/null
__gaia_save() {
  builtin printf '\0%s open\0' "$__gaia_marker"
  if [[ @{MSYSTEM-} ]]; then builtin pwd -W || builtin pwd; else builtin pwd; fi
  builtin printf '\0'
  if ((BASH_VERSINFO > 3)); then builtin declare -p; else builtin eval 'builtin declare -p' '"@{!'{{a..z},{A..Z},_}'@}"'; fi
  builtin printf '\0'; builtin compgen -A function -X '__gaia_*'
  if (($? == 1)); then builtin printf '\0'; else builtin declare -F; builtin printf '\0'; builtin declare -f; fi
  builtin printf '\0'; builtin alias -p
  builtin printf '\0'; [[ @{BASHOPTS-} ]] || builtin shopt -p
  builtin printf '\0'; builtin umask
  builtin printf '\0'; builtin dirs -l -p
  builtin printf '\0%s done %s %s\0' "$__gaia_marker" "$__gaia_id" "$__gaia_code"
}
__gaia_end() {
  [[ @{__gaia_id-} ]] || return 0
  __gaia_code=$1
  builtin set +euxvm +o pipefail +o history +H
  builtin trap -- '' USR2
  builtin shopt -u expand_aliases promptvars
  builtin unset -v PROMPT_COMMAND TMOUT
  [[ -o vi || -o emacs ]] && builtin set +o vi +o emacs
  [[ -e $__gaia_status ]] && __gaia_save >>"$__gaia_status" && builtin printf -v __gaia_id %s ''
  [[ 1 ]]
} 2>/dev/null
builtin readonly -f __gaia_enter __gaia_begin __gaia_save __gaia_end
builtin trap -- '{ \__gaia_end $?; } 2>/dev/null' EXIT
`;

/** Top-level commands that ready a new bash, bringing back the snapshot if there is one. */
export function setupScript({ marker, statusPath, env, snapshot, cwd, exitCode }: ShellSetup): Buffer {
  const lines = [
    "builtin shopt -u expand_aliases promptvars",
    "builtin set +m",
    "builtin unset -v HISTFILE",
    `builtin readonly __gaia_marker=${marker} __gaia_status=${quote(statusPath)}`,
    `__gaia_id= __gaia_code=${exitCode}`,
    // A template literal cannot hold bash's own ${…} unescaped.
    FUNCTIONS.replaceAll("@{", "${"),
    `__gaia_enter ${cwd}`,
    "builtin unset -v OLDPWD",
    env.BASH_ENV === undefined ? "" : `builtin export BASH_ENV=${quote(env.BASH_ENV)}`,
    snapshot?.restoreScript(env) ?? "",
  ];
  return Buffer.from(`${lines.join("\n")}\n`, "latin1");
}

/** Runs the command in a file. `begin` hands on the last exit code as `$?`; the `&&` keeps that from an ERR trap. */
export function runCommand(id: number, cwd: string, path: string): string {
  return `\\__gaia_begin ${id} ${cwd} && ((1)); \\builtin source ${quote(path)}`;
}

/** Runs a job's command, and lasts as long as what that started in the background. */
export function runJob(id: number, cwd: string, path: string): string {
  const prepare = `\\__gaia_enter ${cwd}; \\builtin export "$__gaia_marker=${id}"; \\builtin shopt -s expand_aliases`;
  return `${prepare}; \\builtin source ${quote(path)}; __gaia_code=$?; \\builtin wait; \\builtin exit $__gaia_code`;
}

/** Turns a shell's status stream into reports. The stream is NUL-separated, and a report may be cut off at any point. */
export class ReportReader {
  readonly #heading: string;
  readonly #onReport: (report: Report) => void;
  #fields: ByteString[] = [];
  #partial: ByteString = "";
  #size = 0;

  constructor(marker: string, onReport: (report: Report) => void) {
    this.#heading = `${marker} `;
    this.#onReport = onReport;
  }

  push(chunk: Uint8Array): void {
    this.#size += chunk.length;
    const [first = "", ...rest] = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length)
      .toString("latin1")
      .split("\0");
    if (this.#size <= MAX_STATE_BYTES || this.#partial.length < 256) this.#partial += first;
    for (const next of rest) {
      const field = this.#partial;
      this.#partial = next;
      if (field.startsWith(this.#heading)) this.#finish(field.split(" "));
      else if (this.#fields.length <= SECTIONS) this.#fields.push(field);
    }
  }

  #finish([, kind, first, second]: string[]): void {
    const fields = this.#fields;
    const whole = fields.length === SECTIONS && this.#size <= MAX_STATE_BYTES;
    const cwd = (fields[0] ?? "").replace(/\n$/, "");
    this.#fields = [];
    this.#size = 0;
    if (kind === "began") this.#onReport({ kind, id: Number(first), pid: Number(second), cwd });
    if (kind === "exit") this.#onReport({ kind, exitCode: Number(first) || 0 });
    if (kind !== "done") return;
    const snapshot = whole ? new BashSnapshot(fields) : undefined;
    this.#onReport({ kind, id: Number(first), exitCode: Number(second) || 0, cwd, snapshot });
  }
}
