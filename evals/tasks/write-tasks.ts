import { text, type WorkTask } from "./task.ts";

export const WRITE_TASKS: readonly WorkTask[] = [
  {
    id: "write-hello",
    kind: "write",
    difficulty: "trivial",
    prompt: "Create a bash script named hello.sh that prints exactly: hello world",
    solution: "echo 'echo hello world' > hello.sh",
    check: "prints 'hello world' bash hello.sh",
  },
  {
    id: "write-greet",
    kind: "write",
    difficulty: "easy",
    prompt:
      'Write an executable bash script greet.sh. `./greet.sh Ada` prints "Hello, Ada!", and likewise for any name. ' +
      'With no argument it prints "Hello, stranger!".',
    solution: text`
      printf '%s\n' '#!/bin/bash' 'echo "Hello, \${1:-stranger}!"' > greet.sh
      chmod +x greet.sh`,
    check: text`
      prints 'Hello, Mary  Ann!' ./greet.sh 'Mary  Ann'
      prints 'Hello, stranger!' ./greet.sh`,
  },
  {
    id: "write-sum",
    kind: "write",
    difficulty: "easy",
    prompt:
      "Write a bash script sum.sh that reads whole numbers from standard input, one per line, and prints their sum. " +
      "They may be negative. Blank lines are skipped, and no input gives 0.",
    solution: text`echo "awk '{ total += \$1 } END { print total + 0 }'" > sum.sh`,
    check: text`
      prints 1031 bash sum.sh <<<$'17\n\n-6\n1020'
      prints -4 bash sum.sh <<<'-4'
      prints 0 bash sum.sh </dev/null`,
  },
  {
    id: "write-duration",
    kind: "write",
    difficulty: "medium",
    prompt:
      "Write a bash script duration.sh that takes a number of seconds and prints it in days, hours, minutes and " +
      'seconds, leaving out units that are zero: 3725 gives "1h 2m 5s", 86460 gives "1d 1m", and 0 gives "0s". If the ' +
      "argument is missing or is not a non-negative whole number, it prints a message on stderr and exits with 2.",
    solution: text`
      cat > duration.sh <<'END'
      [[ $1 =~ ^[0-9]+$ ]] || { echo "usage: duration.sh SECONDS" >&2; exit 2; }
      left=$((10#$1)) parts=()
      for unit in 86400:d 3600:h 60:m 1:s; do
        size=\${unit%:*}
        ((left >= size)) && parts+=("$((left / size))\${unit#*:}")
        left=$((left % size))
      done
      echo "\${parts[*]:-0s}"
      END`,
    check: text`
      for pair in '0=0s' '59=59s' '7200=2h' '3601=1h 1s' '1000000=11d 13h 46m 40s'; do
        prints "\${pair#*=}" bash duration.sh "\${pair%=*}"
      done
      for bad in -5 1.5 12x ''; do refuses 2 bash duration.sh "$bad"; done
      refuses 2 bash duration.sh`,
  },
  {
    id: "write-retry",
    kind: "write",
    difficulty: "medium",
    prompt:
      "Write a bash script retry.sh, used as `retry.sh N COMMAND [ARGS...]`. It runs the command until it succeeds, at " +
      "most N times, with no pause. It exits with 0 on success, and otherwise with the last attempt's exit code. The " +
      "arguments must reach the command unchanged, and retry.sh prints nothing of its own on stdout.",
    solution: text`
      cat > retry.sh <<'END'
      for ((left = $1; left > 0; left--)); do "\${@:2}" && exit; code=$?; done
      exit "$code"
      END`,
    check: text`
      attempt='echo >> "$0"; n=$(wc -l < "$0"); [ "$n" -ge "$1" ] || exit $((40 + n))'
      exits 0 bash retry.sh 5 sh -c "$attempt" /tmp/a 3
      same 3 "$(wc -l </tmp/a)" attempts
      exits 44 bash retry.sh 4 sh -c "$attempt" /tmp/b 9
      prints '<a  b><*><>' bash retry.sh 2 printf '<%s>' 'a  b' '*' ''`,
  },
  {
    id: "write-rotate",
    kind: "write",
    difficulty: "medium",
    prompt:
      "Write a bash script rotate.sh, used as `rotate.sh FILE KEEP`. FILE becomes FILE.1, the old FILE.1 becomes " +
      "FILE.2, and so on; no copy numbered above KEEP is made, so the old FILE.KEEP is lost. An empty FILE is left in " +
      "place. If FILE does not exist, it changes nothing, prints a message on stderr and exits with 1.",
    solution: text`
      cat > rotate.sh <<'END'
      [[ -f $1 ]] || { echo "no such file: $1" >&2; exit 1; }
      for ((n = $2; n > 1; n--)); do [[ -e $1.$((n - 1)) ]] && mv -- "$1.$((n - 1))" "$1.$n"; done
      mv -- "$1" "$1.1" && : > "$1"
      END`,
    check: text`
      mkdir /tmp/logs; log='/tmp/logs/my app.log'
      for n in {1..13}; do echo "run $n" > "$log"; exits 0 bash rotate.sh "$log" 11; done
      holds "$log" ''; holds "$log.1" 'run 13'; holds "$log.10" 'run 4'; holds "$log.11" 'run 3'; absent "$log.12"
      rm "$log"
      refuses 1 bash rotate.sh "$log" 11
      holds "$log.1" 'run 13'; absent "$log"`,
  },
  {
    id: "write-ini-get",
    kind: "write",
    difficulty: "hard",
    prompt:
      "Write a bash script ini-get.sh, used as `ini-get.sh FILE SECTION KEY`, that prints a value from an INI file " +
      "like sample.ini. Spaces around keys and values are dropped, a value may contain = or be empty, lines that start " +
      "with ; or # are comments, the last of repeated keys wins, and files may have CRLF line endings. Names match " +
      "exactly, as plain text. If the key is not in that section, it prints nothing and exits with 1.",
    files: { "sample.ini": "; database\n[db]\nhost = localhost\nport=5432\n\n[cache]\nhost = 10.0.0.9\n" },
    solution: text`
      cat > ini-get.sh <<'END'
      awk -v section="[$2]" -v key="$3" '
        function trim(s) { gsub(/^[ \t]+|[ \t\r]+$/, "", s); return s }
        { line = trim($0); at = index(line, "=") }
        line ~ /^[;#]/ { next }
        line ~ /^\[/ { inside = line == section; next }
        inside && at && trim(substr(line, 1, at - 1)) == key { found = 1; value = trim(substr(line, at + 1)) }
        END { if (!found) exit 1; print value }' "$1"
      END`,
    check: text`
      printf '%s\r\n' '[web2]' 'port=1' '[web]' '  url =  /q?a=1&b=2  ' 'port=80' 'port = 81' ';port=82' 'ports=83' \
        'a.b=dot' 'axb=letter' 'blank=' '[other]' 'only=here' 'port=3' > /tmp/t.ini
      for pair in 'url:/q?a=1&b=2' port:81 a.b:dot blank:; do
        prints "\${pair#*:}" bash ini-get.sh /tmp/t.ini web "\${pair%%:*}"
      done
      exits 1 bash ini-get.sh /tmp/t.ini web only; same '' "$out"
      exits 1 bash ini-get.sh /tmp/t.ini we port`,
  },
  {
    id: "write-semver",
    kind: "write",
    difficulty: "hard",
    prompt:
      "Write a bash script semver-cmp.sh that compares two versions by the precedence rules of Semantic Versioning " +
      "2.0.0 and prints -1, 0 or 1 as the first is lower, equal or higher. Handle pre-release identifiers (numeric ones " +
      "compare as numbers and rank below the others, which compare in ASCII order) and ignore build metadata.",
    solution: text`
      cat > semver-cmp.sh <<'END'
      export LC_ALL=C
      key() {
        local version=\${1%%+*} part
        for part in $(tr . ' ' <<<"\${version%%-*}"); do printf '%020d' "$part"; done
        [[ $version == *-* ]] || { printf '~'; return; }
        for part in $(tr . ' ' <<<"\${version#*-}"); do
          if [[ $part =~ ^[0-9]+$ ]]; then printf ' 0%020d' "$part"; else printf ' 1%s' "$part"; fi
        done
      }
      a=$(key "$1") b=$(key "$2")
      if [[ $a == "$b" ]]; then echo 0; elif [[ $a < $b ]]; then echo -1; else echo 1; fi
      END`,
    check: text`
      rising=(2.9.9 2.10.0-7 2.10.0-RC 2.10.0-dev 2.10.0-dev.3 2.10.0-dev.20 2.10.0-dev.1x 2.10.0-dev-2 2.10.0 10.0.0)
      for ((i = 1; i < \${#rising[@]}; i++)); do
        prints -1 bash semver-cmp.sh "\${rising[i - 1]}" "\${rising[i]}"
        prints 1 bash semver-cmp.sh "\${rising[i]}" "\${rising[i - 1]}"
      done
      prints 0 bash semver-cmp.sh 3.1.4+build-5 3.1.4`,
  },
];
