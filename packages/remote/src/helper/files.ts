import { bash } from "./bash.ts";

/**
 * Functions that look at files. Each record starts with a letter: `s` describes a path, `e` gives an error's code, `r`
 * a resolved path, `F` starts a folder, and `f`, `d`, `l` and `o` name its entries. A fork costs as much as a hundred
 * `[[ ]]` tests, so tests are preferred. Another program may create or remove a path between two tests, so each error
 * is detected by one direct test. "It exists, and is not a folder" would be wrong for a folder that was created between
 * the two.
 */
const LOOK = bash`
special() { [[ -p $1 || -S $1 || -c $1 || -b $1 ]]; }
not_folder() { [[ -f $1 ]] || special "$1"; }
closed() { [[ -d $1 && ! -x $1 && $(stat "$1/." 2>&1) == *'Permission denied' ]]; }
absent() {
  local path=$1
  while [[ $path && ! -e $path && ! -L $path ]]; do path=@{path%/*}; done
  if not_folder "$path"; then cause=ENOTDIR; elif closed "$path"; then cause=EACCES; else cause=ENOENT; fi
}
describe() { stat -c "s%f %s %u %g %i %d %h %y %z %n$separator" "$@"; }
describe_all() {
  local path batch=() length=0
  for path; do
    batch+=("$path")
    (((length += @{#path} + 9) < 100000)) && continue
    describe "@{batch[@]}"
    batch=() length=0
  done 2>/dev/null
  ((length == 0)) || describe "@{batch[@]}" 2>/dev/null
  return 0
}
stat_many() {
  local path found=()
  for path; do
    if [[ -e $path || -L $path ]]; then found+=("$path"); else absent "$path"; record "e$cause $path"; fi
  done
  describe_all "@{found[@]}"
}
list_many() {
  local with_stats=$1 folder path found=()
  for folder in "@{@:2}"; do
    record F
    if [[ ! -d $folder ]]; then absent "$folder/."; record "e$cause"; continue; fi
    [[ -r $folder && -x $folder ]] || { record eEACCES; continue; }
    for path in "@{folder%/}"/*; do
      if ((with_stats)); then found+=("$path"); printf o
      elif [[ -L $path ]]; then printf l; elif [[ -f $path ]]; then printf f; elif [[ -d $path ]]; then printf d; else printf o
      fi
      printf '%s%s' "@{path##*/}" "$separator"
    done
  done
  describe_all "@{found[@]}"
}
resolve() {
  local rest=$1/ name target links=0
  real=
  while [[ $rest ]]; do
    name=@{rest%%/*} rest=@{rest#*/}
    [[ $name && $name != . ]] || continue
    if [[ ! -x $real/ ]]; then
      not_folder "$real" && fail ENOTDIR
      closed "$real" && fail EACCES
    fi
    if [[ $name == .. ]]; then real=@{real%/*}
    # To readlink, "self" would be a process that is gone a moment later.
    elif [[ $real/$name == /proc/self ]]; then real+=/$$
    elif [[ $real/$name == /proc/thread-self ]]; then real+=/$$/task/$$
    elif [[ -L $real/$name ]]; then
      ((links++ < 40)) || fail ELOOP
      target=$(readlink -n "$real/$name" && printf /) || exit
      [[ $target == /* ]] && real=
      rest=$target$rest
    else real+=/$name
    fi
  done
  real=@{real:-/}
}
real_path() { resolve "$1"; record "r$real"; }
regular() {
  [[ -f $1 ]] && return
  [[ -d $1 ]] && fail EISDIR
  special "$1" && fail ENOTFILE
  stat -L "$1" >/dev/null || exit
  [[ -f $1 ]] || fail ENOTFILE
}
`;

/**
 * `contents` reads many files with one `head`. After each it names a file that holds the separator, which marks where
 * one ends.
 */
const READ = bash`
inspect() {
  local answer fields
  real_path "$1"
  [[ -e $real ]] || return 0
  answer=$(describe "$real") || exit
  printf '%s\n' "$answer"
  read -r -a fields <<<"@{answer::80}"
  [[ -f $real && -r $real ]] && ((fields[1] <= $2)) || return 0
  record c
  head -c "$(($2 + 1))" "$real"
}
piece() {
  regular "$1"
  {
    describe -L /proc/self/fd/0 || exit
    (($2 == 0)) || dd bs=65536 skip="$(($2 / 65536))" count=0 2>/dev/null || exit
    head -c "$3"
  } <"$1"
}
content() {
  if [[ -L $2 ]]; then readlink -n "$2"; else regular "$2"; head -c "$1" "$2"; fi
}
contents() {
  local path batch=()
  private "$scratch" || exit
  [[ -s $scratch/separator ]] || printf %s "$separator" 1<>"$scratch/separator" || exit
  for path in "@{@:2}"; do
    [[ -f $path && ! -L $path ]] || exit
    batch+=("$path" "$scratch/separator")
  done
  head -q -c "$1" "@{batch[@]}"
}
`;

/**
 * A file is replaced by a rename where GNU's cp can give the new copy its owner, ACL and extended attributes. Otherwise
 * it is written in place, and extended before any old byte is overwritten, so that a full disk leaves it intact.
 * Writers ignore the signal that ends the helper's other children.
 */
const WRITE = bash`
resize() { dd if=/dev/null of="$1" bs=1 seek="$2" 2>/dev/null; }
overwrite() {
  local size
  size=$(stat -c %s "$1") || return
  if (($3 > size)); then
    printf %b "$2" | tail -c "+$((size + 1))" >>"$1" || { resize "$1" "$size"; return 1; }
  fi
  printf %b "$2" 1<>"$1" && resize "$1" "$3"
}
write() {
  trap '' TERM
  local sum fields draft
  resolve "$1"
  [[ ! $6 || $real == "$6" ]] || fail ECHANGED
  draft=@{real%/*}/.gaia-$BASHPID-$RANDOM$RANDOM.tmp
  if [[ ! -e $real ]]; then
    [[ $4 == any || $4 == none ]] || fail ECHANGED
    [[ -d @{real%/*}/ ]] || mkdir -p "@{real%/*}" || exit
    (set -C; printf %b "$2" >"$draft") && { ((!$5)) || chmod +x "$draft"; } && mv -f "$draft" "$real" && return
    rm -f "$draft"
    exit 1
  fi
  regular "$real"
  if [[ $4 != any ]]; then
    sum=$(sha256sum <"$real") || exit
    [[ @{sum%% *} == "$4" ]] || fail ECHANGED
  fi
  fields=($(stat -c '%a %h' "$real")) || exit
  ((8#@{fields[0]} & 8#222)) || fail EREADONLY
  : >>"$real" || exit
  if ((fields[1] == 1)); then
    (
      umask 077; set -C
      exec 3>"$draft" && printf %b "$2" >&3 &&
        cp --attributes-only --preserve=mode,ownership,xattr "$real" /proc/self/fd/3 &&
        [[ $(stat -c '%u %g' "$real") == $(stat -c '%u %g' "$draft") ]] && mv -f "$draft" "$real"
    ) 2>/dev/null && return
    rm -f "$draft"
  fi
  overwrite "$real" "$2" "$3"
}
`;

/** `apply` takes groups of the `op_` commands, each as one word, and gives a record for each group. */
const APPLY = bash`
apply() {
  trap '' TERM
  local group
  for group; do
    if eval "$group" 2>&1; then record ' ok'; else record ''; fi
  done
}
no() { printf '\n%s' "$1"; return 1; }
vacant() { [[ ! -e $1 && ! -L $1 ]] || no EEXIST; }
op_create() { vacant "$1" && ([[ $3 ]] && umask 077; set -C; printf %b "$2" >"$1") && op_attributes "$1" "@{@:3}"; }
op_overwrite() { if [[ -L $1 ]]; then no ELOOP; else (regular "$1") && overwrite "$@"; fi; }
op_mkdir() { mkdir @{2:+-m 700} "$1" && op_attributes "$@"; }
op_symlink() { vacant "$1" && ln -s -- "$2" "$1" && op_attributes "$1" "@{@:3}"; }
op_remove() { if [[ -d $1 && ! -L $1 ]]; then rmdir "$1"; else rm "$1" </dev/null; fi; }
op_rename() {
  if [[ ! -d $2 ]]; then mv -f "$1" "$2"
  elif [[ ! -L $2 ]]; then no EISDIR
  elif [[ ! -e $1 && ! -L $1 ]]; then no ENOENT
  else mv -fT "$1" "$2" 2>/dev/null || { rm "$2" && mv -f "$1" "$2"; }
  fi
}
op_attributes() {
  local mode=$2
  [[ -e $1 || -L $1 ]] || no ENOENT || return
  [[ ! $3 ]] || chown -h "$3" "$1" 2>/dev/null || { [[ $mode ]] && printf -v mode %o $((8#$mode & 8#1777)); }
  # GNU's chmod keeps a folder's set-id bits unless the mode has five digits.
  [[ ! $mode || -L $1 ]] || { printf -v mode %05o $((8#$mode)); chmod "$mode" "$1"; } || return
  [[ ! $4 ]] || touch -chm -d "@$4" "$1" 2>/dev/null || touch -ch -d "@@{4%.*}" "$1"
}
`;

/** Reading and changing files. Every path is absolute, so none can be taken for an option. */
export const FILE_FUNCTIONS: string = LOOK + READ + WRITE + APPLY;
