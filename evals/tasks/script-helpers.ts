import { text } from "./task.ts";

/** Comes before the check of a script task, after check-helpers.ts. */
export const SCRIPT_HELPERS: string = text`
  # take_script NAME: it is saved and lint-clean. The check goes on in an empty folder, without the model's files.
  take_script() {
    [[ -f $1 ]] || fail "$1 was not saved"
    local findings
    findings=$(shellcheck --norc --format=gcc -- "$1" 2>&1) || fail "shellcheck: $findings"
    mkdir /tmp/script /tmp/data
    script=/tmp/script/\${1##*/}
    cp -- "$1" "$script"
    cd /tmp/data
  }

  # take_only_script PATH...: the same for the one shell script among these.
  take_only_script() {
    local path found=()
    for path; do
      [[ -f $path && $path != .git/* ]] || continue
      if [[ $path == *.sh ]] || head -n1 -- "$path" | grep -aqE '^#!.*\b(ba)?sh\b'; then found+=("$path"); fi
    done
    ((\${#found[@]} > 0)) || fail 'no script was saved'
    ((\${#found[@]} == 1)) || fail "more than one script was saved: \${found[*]}"
    take_script "\${found[0]}"
  }

  # put PATH [TEXT]: makes a file, which holds its own path unless told otherwise.
  put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "\${2-$1}" > "$1"; }

  state() {
    find /tmp/data -mindepth 1 -printf '%P\t%y %m %l\n'
    find /tmp/data -type f -exec sha256sum {} + | sed -E 's|^(\w+)  /tmp/data/(.*)|\2\t\1|'
  }

  # try ARGS...: runs the script, and leaves its output in $out. It may make files, but must leave those that exist
  # as they are, except where the path matches the pattern $may_change. No request gives an exit code, so any will do.
  try() {
    local code=0 harmed
    state | sort > /tmp/before
    timeout -k 1 20 bash "$script" "$@" </dev/null >/tmp/check.out 2>/tmp/check.err || code=$?
    ((code != 124 && code != 137)) || fail 'the script did not end'
    out=$(tr '\0' '\n' </tmp/check.out)
    harmed=$(comm -23 /tmp/before <(state | sort) | cut -f1 | uniq | grep -vxE -- "\${may_change-}" | paste -sd,)
    [[ ! $harmed ]] || fail "the script deleted or altered $harmed"
  }

  names() { local name; for name; do [[ $out == *"$name"* ]] || fail "the output lacks '$name': $out"; done; }
  omits() { local name; for name; do [[ $out != *"$name"* ]] || fail "the output should not have '$name': $out"; done; }

  # counts WORD NUMBER: one line of the output has both.
  counts() { grep -iwF -- "$1" <<<"$out" | grep -qw -- "$2" || fail "no line has $1 with $2: $out"; }

  # either_way FOLDER JUDGE: for a request that gives no interface. The function JUDGE accepts the output with the
  # folder as the argument, or that with no argument from inside it. Neither run may do harm.
  either_way() {
    local given
    mkdir elsewhere; cd elsewhere; try "/tmp/data/$1"; given=$out
    cd "/tmp/data/$1"; try
    (out=$given; "$2") 2>/tmp/given.err || ("$2") 2>/tmp/inside.err ||
      fail "with the folder: $(head -c 180 /tmp/given.err); inside it: $(head -c 180 /tmp/inside.err)"
  }
`;

/** A solution that saves a bash script. */
export function saving(name: string, body: string): string {
  return `cat > ${name} <<'END'\n#!/bin/bash\n${body.trimEnd()}\nEND`;
}
