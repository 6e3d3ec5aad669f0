import { bash } from "./bash.ts";
import { FILE_FUNCTIONS } from "./files.ts";
import { PIPE_FUNCTIONS } from "./pipes.ts";
import { PROCESS_FUNCTIONS } from "./processes.ts";

/** The helper exits with this when the target lacks something. Its last line on stderr says what. */
export const UNSUITABLE = 78;

const PROGRAMS =
  "cat chmod chown dd env head ln mkdir mkfifo mv readlink rm rmdir sha256sum sleep stat tail touch uname";

/** Random words that no file or program on the target can know. They reach it through stdin alone. */
export interface Secrets {
  /** Ends a frame. */
  terminator: string;
  /** Ends a record inside a frame, and a program's output. */
  separator: string;
  /** The name of the variable that marks the processes of this connection. */
  marker: string;
}

/**
 * Gives the helper a fixed environment, a folder and its lock. A disk with room is preferred, but a full one will do.
 * The files of shells go to memory where they can, out of the way of a full /tmp and of `rm -rf /tmp/*`.
 * Descriptor 7 only keeps stderr open: containerd closes a pod command's stdin as soon as either output ends.
 */
const START = bash`
refuse() { printf 'gaia-bash: %s\n' "$1" >&2; exit ${UNSUITABLE}; }
((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 402)) || refuse "its bash is $BASH_VERSION, and 4.2 or later is needed"
[[ -r /proc/$$/stat ]] || refuse "it has no /proc, and only Linux targets are supported"
PATH=/usr/bin:/bin:/usr/sbin:/sbin:$PATH
export PATH LC_ALL=C TZ=UTC0
IFS=$' \t\n'
shopt -s dotglob nullglob
start_folder=$PWD
cd /
for name in ${PROGRAMS}; do hash "$name" 2>/dev/null || refuse "it has no $name, so it needs coreutils or BusyBox"; done
env_program=$(type -P env)
parents=("@{TMPDIR:-/tmp}" /tmp /dev/shm /var/tmp "@{XDG_RUNTIME_DIR:-/run}")
owned() { [[ -d $1 && -O $1 && ! -L $1 ]]; }
private() { [[ -d $1 ]] || mkdir -m 700 -- "$1"; owned "$1"; }
for full_will_do in '' 1; do
  for parent in "@{parents[@]}"; do
    scratch=$parent/gaia-@{marker##*_}
    [[ $parent == /* ]] && mkdir -m 700 -- "$scratch" || continue
    mkfifo "$scratch/lock" && { printf %s "$separator" >"$scratch/separator" || [[ $full_will_do ]]; } && break 2
    rm -rf -- "$scratch"
  done
done 2>/dev/null
owned "$scratch" || refuse "none of TMPDIR, /tmp, /dev/shm, /var/tmp and /run can be written"
private_folders=({/dev/shm,"$parent",/tmp,/var/tmp}"/@{scratch##*/}")
exec 8<>"$scratch/lock" 9>&1 7>&2 >/dev/null 2>&1
rm -f -- "$scratch/lock"
printf x >&8
`;

/**
 * A frame is `<id> <kind>`, a newline, any bytes and the terminator. Many processes write frames to descriptor 9, each
 * while it holds the one byte that waits in the FIFO on descriptor 8. Nothing that can block is done while holding it.
 *
 * Bash cannot read "whatever is there", so `pump` waits for one byte, takes a few more without forking, and leaves the
 * rest to a single read by dd. After each frame it runs the command in $3, if any, and stops if that fails. `read -t 0`
 * is also true at end of file, so no writer that might stay silent may open the input while `pump` reads it.
 */
const FRAMES = bash`
send() {
  local turn
  read -r -N 1 -u 8 turn
  printf '%s %s\n%s%s' "$1" "$2" "$3" "$terminator" >&9
  printf x >&8
}
pump() {
  local byte text nul bulk turn
  while IFS= read -r -d '' -n 1 byte; do
    text=$byte nul= bulk=
    while [[ $byte ]] && ((@{#text} < 32)) && read -t 0; do
      IFS= read -r -d '' -n 1 byte || { byte=end; break; }
      text+=$byte
    done
    [[ $byte ]] || nul='\0'
    read -r -N 1 -u 8 turn
    if [[ $nul || @{#text} == 32 ]] && read -t 0; then
      printf "%s %s\n%s$nul" "$1" "$2" "$text"
      dd bs=65536 count=1
      bulk=1
      printf %s "$terminator"
    else
      printf "%s %s\n%s$nul%s" "$1" "$2" "$text" "$terminator"
    fi >&9 2>/dev/null
    printf x >&8
    "@{@:3}" || return
  done
  return 0
}
ask() {
  local answer
  if answer=$("@{@:2}" 2>&1); then send "$1" ok "$answer"; else send "$1" fail "$answer"; fi
}
stream() {
  local error
  if error=$({ "@{@:2}" | pump "$1" data; exit "@{PIPESTATUS[0]}"; } 2>&1); then send "$1" ok; else send "$1" fail "$error"; fi
}
record() { printf "%s$separator\n" "$@"; }
fail() { printf '\n%s' "$1" >&2; exit 1; }
`;

/**
 * `hello` describes the target. `inherit` cleans up after an earlier helper that has not noticed that its connection is
 * gone.
 */
const SESSION = bash`
hello() {
  local folder=$1
  [[ $folder == '~' || $folder == '~/'* ]] && folder=@{HOME:-/}@{folder:1}
  [[ $folder == /* ]] || folder=$start_folder/$folder
  [[ -d $folder ]] || { absent "$folder"; fail "$cause"; }
  cd -P -- "$folder" || exit
  # Bash keeps two slashes at the start of a path.
  [[ $PWD == //* ]] && PWD=@{PWD#/}
  record "r$PWD"
  local user='\u'
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)) && user=@{user@P} || user=@{USER-}
  record "b$BASH" "p$$ $born" "i$EUID" "u$user" "k$(uname -r)" "@{login_environment[@]/#/v}"
  describe "$scratch"
}
work_folder() {
  private "$scratch" && private "$scratch/work" && cd -P -- "$scratch/work" || exit
  record "$PWD"
}
remove_folders() {
  local parent folder
  for parent in "@{parents[@]}"; do
    folder=$parent/gaia-@{1##*_}
    owned "$folder" || continue
    discard "$folder"/*
    rm -rf -- "$folder" || { chmod -R u+rwx -- "$folder"; rm -rf -- "$folder"; }
  done
}
inherit() {
  read_stat "$1" && [[ @{fields[19]} == "$2" ]] && kill -TERM "$1"
  end_family "$3=*" none 0
  remove_folders "$3"
  return 0
}
finish() {
  trap '' HUP INT TERM PIPE
  end_family "$marker=*" orphans "$born"
  find_family none none "$born" $$
  kill -TERM "@{family[@]}"
  # A writer that died with the connection may have taken the lock with it.
  printf '%4000s' '' >&8
  remove_folders "$marker"
}
`;

/**
 * A request is its length, a newline and a command. Job control gives each a process group, and keeps bash from
 * starting it with SIGINT ignored. A request that was cut short is never run.
 */
const SERVE = bash`
read_stat $$
born=@{fields[19]} session=@{fields[3]}
trap finish EXIT
trap exit HUP INT TERM PIPE
set -m
while read -r size && IFS= read -r -N "$size" request; do
  eval "$request" </dev/null
  disown -a
done
`;

/**
 * The line that starts the helper. It is valid in any shell, in case a start-up file has replaced bash with another.
 */
export function launchLine(greeting: string): string {
  const script = `printf %s ${greeting}; IFS= read -r -d "" __helper && eval "$__helper"`;
  return `exec bash --norc --noprofile -p -c '${script}' gaia-bash\n`;
}

/** The program that answers requests on the target, for as long as its stdin is open. */
export function helperScript({ terminator, separator, marker }: Secrets): string {
  const keepEnvironment = bash`
set --
for __name in $(compgen -e); do
  set -- "$@" "$__name=@{!__name}"
  export -n "$__name"
done
login_environment=("$@")`;
  const secrets = `terminator=${terminator} separator=${separator} marker=${marker}`;
  return `${[keepEnvironment, secrets, START, FRAMES, FILE_FUNCTIONS, PROCESS_FUNCTIONS, PIPE_FUNCTIONS, SESSION, SERVE].join("\n")}\0`;
}
