import { bash } from "./bash.ts";

/**
 * The files of shells go to the first of `private_folders` that takes them. With no room for its content, a file becomes
 * a FIFO, whose writer waits for a reader. `discard` opens each FIFO before removing it, which lets such a writer go.
 */
const FILES = bash`
make_fifos() {
  local folder
  for folder in "@{private_folders[@]}"; do
    private "$folder" && (cd -- "$folder" && mkfifo -- "$@") && record "$folder" && return
  done 2>/dev/null
  fail ENOSPC
}
make_file() {
  local folder
  # For good, or a waiting writer would inherit bash's spare copy of stderr and hold up the answer.
  exec 2>/dev/null
  for folder in "@{private_folders[@]}"; do
    private "$folder" && store "$folder/$1" "$2" && record "$folder" && return
  done
  fail ENOSPC 2>&1
}
store() {
  discard "$1" || return
  printf %b "$2" >"$1" && return
  rm -f -- "$1" && mkfifo -- "$1" || return
  (printf %b "$2" >"$1") >/dev/null 2>&1 &
}
discard() {
  local path
  for path; do [[ -p $path ]] && : <>"$path"; done
  rm -f -- "$@"
}
remove_files() {
  local folder paths=()
  for folder in "@{private_folders[@]}"; do owned "$folder" && paths+=("$folder/$1"*); done
  ((@{#paths[@]} == 0)) || discard "@{paths[@]}"
}
`;

/**
 * `listen ID FIFO [GLOB]` passes on what one writer after another sends. Opening descriptor 5 anew waits for the next
 * writer, and works after the FIFO's name has gone. From then on it rests between chunks, and ends with the writers.
 *
 * `mark_pipe PID [FIFO]` puts a mark into the stream of the listener PID, after removing the FIFO if one is named. It
 * stays until the listener has the stream open, which would otherwise miss so brief a writer. It writes as soon as it
 * has opened the stream, so that a dd which started at end of file is not left waiting with the lock.
 *
 * `pump_records` sends short records together. Bash reads a FIFO byte by byte, which for a kilobyte costs as much as a
 * fork, so a long record is left to dd. That may stop inside any record, whose rest is then sent whatever it is.
 */
const READ = bash`
listen() {
  local fifo=$2
  [[ -p $fifo ]] && exec 6<>"$fifo" 5<"$fifo" 6>&- || { send "$1" closed; return; }
  send "$1" started "$BASHPID"
  while :; do
    if [[ @{3-} ]]; then pump_records "$1" "$3"; else pump "$1" data rest_if_released; fi </proc/self/fd/5 || break
    [[ -p $fifo ]] || break
    send "$1" drained
  done
  send "$1" closed
}
rest_if_released() { [[ ! $bulk || -p $fifo ]] || sleep 0.05 || :; }
mark_pipe() {
  [[ ! @{2-} ]] || rm -f -- "$2"
  [[ /proc/$1/fd/8 -ef /proc/self/fd/8 && -p /proc/$1/fd/5 ]] || fail ESRCH
  {
    printf '\36%s\0' "@{separator::16}" >&3
    until [[ -p /proc/$1/fd/0 || ! -e /proc/$1/fd/5 ]]; do sleep 0.01; done
  } 3<>"/proc/$1/fd/5"
}
pump_records() {
  local glob=$2 mark=@{separator::16} field batch=() more=1 whole turn
  while [[ $more ]]; do
    IFS= read -r -d '' -n 200 field || more=
    whole=
    if [[ $more ]] && ((@{#field} < 200)); then
      batch+=("$field")
      [[ $field == $glob || $field == *"$mark" ]] || ((@{#batch[@]} > 64)) || continue
      field= whole=1
    fi
    read -r -N 1 -u 8 turn
    {
      printf '%s data\n' "$1"
      ((@{#batch[@]} == 0)) || printf '%s\0' "@{batch[@]}"
      printf %s "$field"
      if [[ $more && ! $whole ]] && read -t 0; then dd bs=65536 count=1; fi
      printf %s "$terminator"
    } >&9 2>/dev/null
    printf x >&8
    batch=()
    [[ $whole ]] && glob=$2 || glob='*'
  done
  return 0
}
`;

/**
 * `spawn ID COUNT INPUT… NAME=VALUE… -- PROGRAM ARGUMENT…` holds the inputs open for as long as the program runs.
 *
 * `feed PID INPUT CLEAR LINES FILE CONTENT FIFO…` runs in the helper itself, so it forks only when the disk is full and
 * opens nothing that could make it wait. The lines are never written unless the file is whole.
 */
const WRITE = bash`
spawn() {
  local path fd held=()
  for path in "@{@:3:$2}"; do exec {fd}<>"$path" && held+=("$fd"); done
  set -m
  (
    for fd in "@{held[@]}"; do exec {fd}>&-; done
    become "$marker=$1" "@{@:$2+3}"
  ) 7>&- 8>&- 9>&- &
  set +m
  send "$1" started "$!"
  wait "$!"
  send "$1" exited "$?"
}
feed() {
  local path line
  for path in "@{@:7}"; do [[ -p $path ]] || { kill -KILL "$1"; return; }; done
  (($3)) && while read -t 0 && read -r -t 0.1 line; do :; done <>"$2"
  if [[ ! $5 ]] || { [[ -f $5 ]] && printf %b "$6" >"$5"; }; then printf '%s\n' "$4" 1<>"$2"
  else { store "$5" "$6" && printf '%s\n' "$4" 1<>"$2" || kill -KILL "$1"; wait; } &
  fi
}
`;

/**
 * `process_table` names a group only inside our own session and the given one, where its number cannot be a stranger's. `note_pid SLOT`
 * runs in the helper itself before each command, and `older_pids SLOT` leaves out the pids given out since.
 */
const TABLE = bash`
process_table() {
  local pid entry value fields
  for pid in /proc/[0-9]*; do
    pid=@{pid#/proc/} value=
    read_stat "$pid" && [[ @{fields[0]} != [ZX] ]] && ((fields[19] >= born)) || continue
    while IFS= read -r -d '' entry; do
      [[ $entry == "$1="* ]] && value=@{entry#*=} && break
    done <"/proc/$pid/environ"
    record "$pid @{fields[1]} $((fields[3] == session || fields[3] == $2 ? fields[2] : 0)) @{fields[19]} $value"
  done 2>/dev/null
  return 0
}
last_pid() { read -r pid </proc/sys/kernel/ns_last_pid || { : & pid=$!; }; } 2>/dev/null
note_pid() {
  local pid
  last_pid
  noted_pids[$1]=$pid
}
older_pids() {
  local live=(/proc/[0-9]*) from=@{noted_pids[$1]} to pid
  last_pid
  to=$pid
  for pid in "@{live[@]#/proc/}"; do
    ((from <= to ? pid > from && pid <= to : pid > from || pid <= to)) || record "$pid"
  done
}
`;

/**
 * `send_bytes PATH BYTES` and `set_terminal PATH DROP SETTING…` run in the helper itself, which keeps them in order.
 * So that they cannot hold it up, a write that finds no room for two seconds is given up, and no read waits. The helper
 * may lead a session, so only its forks open a terminal: it would become the helper's own. Inside `<(…)`, bash 5.2
 * takes `1<>` for `<>`, hence descriptor 4.
 *
 * `inspect_terminal PATH` knows a reader by where it sleeps in the kernel. Reads of sockets and of inotify sleep there too.
 */
const TERMINAL = bash`
send_bytes() {
  local fd writer
  [[ -p $1 || -c $1 ]] || return
  exec {fd}< <(printf '%s\n' "$BASHPID"; printf %b "$2" 3>&1 4<>"$1" >&4)
  read -r -u "$fd" writer
  read -r -t 2 -u "$fd" || (($? < 128)) || kill -KILL "$writer"
  exec {fd}<&-
}
set_terminal() {
  stty -F "$1" "@{@:3}" && (($2)) && dd if="$1" of=/dev/null iflag=nonblock bs=4096 count=64
}
inspect_terminal() {
  local process place fd fields device=($(stat -c '0x%t 0x%T' -- "$1"))
  device=$((device[0] << 8 | device[1] & 255 | device[1] >> 8 << 20))
  record "$(stty -F "$1" -a)"
  for process in /proc/[0-9]*; do
    place=
    [[ -O $process ]] && read -r place <"$process/wchan"
    [[ $place == wait_woken || $place == n_tty_read ]] && read_stat "@{process#/proc/}" || continue
    ((fields[4] == device)) || continue
    for fd in "$process"/fd/*; do [[ -S $fd || $(readlink "$fd") == *inotify ]] && continue 2; done
    record reading
  done 2>/dev/null
  return 0
}
`;

/** What a persistent shell needs: see `Pipes` in core. */
export const PIPE_FUNCTIONS: string = FILES + READ + WRITE + TABLE + TERMINAL;
