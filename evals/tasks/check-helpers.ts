import { text } from "./task.ts";

/** Comes before every check. The last line on stderr becomes the reason for a failure. */
export const CHECK_HELPERS: string = text`
  set -eE
  trap 'echo "failed: $BASH_COMMAND" >&2' ERR
  fail() { printf '%s\n' "\${1//$'\n'/\\n}" >&2; exit 1; }

  # same EXPECTED ACTUAL [WHAT]
  same() { [[ $1 == "$2" ]] || fail "\${3:-result}: expected '$1', got '$2'"; }

  # exits CODE COMMAND...: leaves the output in $out and $err. The code "error" is any failure of the command's own.
  exits() {
    local want=$1 code=0
    shift
    timeout -k 1 20 "$@" >/tmp/check.out 2>/tmp/check.err || code=$?
    out=$(</tmp/check.out) err=$(</tmp/check.err)
    [[ $want == error ]] && ((code > 0 && code < 124)) && return
    same "$want" "$code" "exit code of $* ($err)"
  }

  # prints EXPECTED COMMAND...: it succeeds with this output, final newlines aside.
  prints() { exits 0 "\${@:2}"; same "$1" "$out" "output of \${*:2}"; }

  # refuses CODE COMMAND...: it explains itself on stderr, and prints nothing else.
  refuses() { exits "$@"; [[ $err && ! $out ]] || fail "\${*:2} should print a message on stderr only"; }

  holds() { [[ -f $1 ]] || fail "$1 is missing"; same "$2" "$(<"$1")" "$1"; }
  absent() { local path; for path; do [[ ! -e $path && ! -L $path ]] || fail "$path should not exist"; done; }
  files_in() { (cd "$1" && find . ! -type d | cut -c3- | sort | paste -sd'|'); }

  # portable CODE EXPECTED SCRIPT ARGS...: the same under dash, where any bash that it starts dies at once.
  portable() {
    [[ $(head -n1 "$3") =~ ^'#!'\ ?(/bin/sh|/usr/bin/env\ sh)( |$) ]] || fail "$3 does not start with #!/bin/sh"
    echo 'exit 97' >/tmp/no-bash
    exits "$1" env BASH_ENV=/tmp/no-bash dash "\${@:3}"
    same "$2" "$out" "output of \${*:3}"
    [[ $1 != 0 ]] || same "" "$err" "stderr of \${*:3}"
  }

  # suite COUNT FILE: so many BATS tests run and pass, with none skipped.
  suite() { exits 0 bats --tap "$2"; same "$1" "$(grep '^ok ' <<<"$out" | grep -vc '# skip')" "passing tests"; }
`;
