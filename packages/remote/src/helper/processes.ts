import { bash } from "./bash.ts";

/**
 * `find_family ENTRY GROUP SINCE [PARENT]` puts into `family` the processes that started at tick SINCE or later and
 * have an entry in their environment that matches ENTRY, are in GROUP, or descend from such a one or from PARENT. The
 * GROUP `orphans` means those that lost their parent in a session that the helper leads, and so can only be ours.
 * One with the ENTRY that leads a session, as a shell on a terminal does, brings in that whole session.
 */
const FAMILY = bash`
read_stat() {
  local line=
  IFS= read -r -d '' line <"/proc/$1/stat"
  fields=(@{line##*) })
  [[ $line ]]
} 2>/dev/null
find_family() {
  local pid ancestor entry fields parents=() chosen=() in_session=() leaders=()
  family=()
  [[ @{4-} ]] && chosen[$4]=1
  for pid in /proc/[0-9]*; do
    pid=@{pid#/proc/}
    read_stat "$pid" && [[ @{fields[0]} != Z ]] && ((fields[19] >= $3)) || continue
    parents[pid]=@{fields[1]} leaders[pid]=@{fields[3]}
    [[ $2 == orphans && @{fields[3]} == "$$" ]] && in_session[pid]=1
    [[ @{fields[2]} == "$2" ]] && chosen[pid]=1 && continue
    [[ $1 != none ]] && while IFS= read -r -d '' entry; do
      [[ $entry == $1 ]] && chosen[pid]=1 && break
    done <"/proc/$pid/environ"
  done 2>/dev/null
  [[ $1 == none ]] || for pid in "@{!leaders[@]}"; do [[ @{chosen[leaders[pid]]-} ]] && chosen[pid]=1; done
  for pid in "@{!in_session[@]}"; do [[ $pid == "$$" || @{in_session[parents[pid]]-} ]] || chosen[pid]=1; done
  for pid in "@{!parents[@]}"; do
    ancestor=$pid
    until [[ ! $ancestor || @{chosen[ancestor]-} ]]; do ancestor=@{parents[ancestor]-}; done
    [[ $ancestor && $pid != "@{4-}" ]] && family+=("$pid")
  done
}
end_family() {
  local round family
  for ((round = 0; round < 40; round++)); do
    find_family "$@"
    ((@{#family[@]})) || break
    kill -KILL "@{family[@]}" 2>/dev/null
    ((round < 2)) || sleep 0.05
  done
  return 0
}
`;

/**
 * `run ID FOLDER INPUT NAME=VALUE… -- PROGRAM ARGUMENT…`. Children that the program leaves behind can keep its streams
 * open, so its end is marked inside each of them, with the exit code.
 *
 * `become` exports variables itself, which keeps their values out of `ps`. Only those that bash refuses go through env.
 */
const RUN = bash`
run() {
  local error owner=$BASHPID
  cd -- "$2" || { error=$(cd -- "$2" 2>&1); send "$1" fail "$error"; return; }
  {
    { printf %b "$3" 2>/dev/null 3>&- | supervise "$1" "@{@:4}" 2>&3 3>&-; } | relay "$1" stdout 3>&-
  } 3>&1 | relay "$1" stderr
}
relay() {
  pump "$1" "$2" kill -0 "$owner"
  send "$1" closed "$2"
}
supervise() {
  exec 4>&2 2>/dev/null
  set -m
  (become "$marker=$1" "@{@:2}") <&0 2>&4 4>&- 7>&- 8>&- 9>&- &
  set +m
  exec </dev/null
  send "$1" started "$! $owner"
  wait "$!"
  local code=$?
  printf '\36%s%03d' "@{separator::16}" "$code" >&4
  printf '\36%s%03d' "@{separator::16}" "$code"
}
become() {
  local __env=("$env_program")
  export -n PATH LC_ALL TZ
  while [[ $1 != -- ]]; do
    [[ $1 == [A-Za-z_]* && @{1%%=*} != *[!A-Za-z0-9_]* ]] && unset -v "@{1%%=*}" && export "$1" || __env+=("$1")
    shift
  done 2>/dev/null
  [[ $2 == */* && -e $2 ]] || type -P -- "$2" >/dev/null || { printf '%s: not found\n' "$2" >&2; exit 127; }
  ((@{#__env[@]} == 1)) || exec "@{__env[0]}" -- "@{__env[@]:1}" "@{@:2}"
  exec "$@"
}
stop() { end_family "$marker=$1" "$2" "$born"; }
`;

/** Starting programs, and ending them with all that they started. */
export const PROCESS_FUNCTIONS: string = FAMILY + RUN;
