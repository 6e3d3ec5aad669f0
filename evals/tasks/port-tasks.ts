import { text, type WorkTask } from "./task.ts";

function portPrompt(script: string): string {
  return (
    `Port ${script} from bash to POSIX sh, in place. It must start with #!/bin/sh and behave the same under dash, ` +
    "on a machine that has no bash."
  );
}

export const PORT_TASKS: readonly WorkTask[] = [
  {
    id: "port-confirm",
    kind: "port",
    difficulty: "easy",
    prompt: portPrompt("confirm.sh"),
    files: {
      "confirm.sh": text`
        #!/bin/bash
        if [[ $1 == "yes" ]]; then
          echo confirmed
        else
          echo cancelled
        fi`,
    },
    solution: text`sed -i '1s/bash/sh/; s/\[\[.*\]\]/[ "$1" = yes ]/' confirm.sh`,
    check: text`
      portable 0 confirmed confirm.sh yes
      portable 0 cancelled confirm.sh 'yes please'
      portable 0 cancelled confirm.sh`,
  },
  {
    id: "port-countdown",
    kind: "port",
    difficulty: "easy",
    prompt: portPrompt("countdown.sh"),
    files: {
      "countdown.sh": text`
        #!/bin/bash
        function countdown {
          for ((i = $1; i > 0; i--)); do
            echo -n "$i "
          done
          echo -e "go\tnow"
        }
        countdown "\${1:-3}"`,
    },
    solution: text`
      cat > countdown.sh <<'END'
      #!/bin/sh
      i=\${1:-3}
      while [ "$i" -gt 0 ]; do printf '%s ' "$i"; i=$((i - 1)); done
      printf 'go\tnow\n'
      END`,
    check: text`
      portable 0 $'5 4 3 2 1 go\tnow' countdown.sh 5
      portable 0 $'3 2 1 go\tnow' countdown.sh
      portable 0 $'go\tnow' countdown.sh 0`,
  },
  {
    id: "port-label",
    kind: "port",
    difficulty: "medium",
    prompt: portPrompt("label.sh"),
    files: {
      "label.sh": text`
        #!/bin/bash
        name=\${1,,}
        name=\${name// /_}
        if [[ ! $2 =~ ^[0-9a-f]{7,}$ ]]; then
          echo "not a commit id: $2" >&2
          exit 2
        fi
        label="$name"
        label+="-\${2:0:7}"
        echo "$label"`,
    },
    solution: text`
      cat > label.sh <<'END'
      #!/bin/sh
      printf '%s\n' "$2" | grep -Eq '^[0-9a-f]{7,}$' || { echo "not a commit id: $2" >&2; exit 2; }
      printf '%s-%.7s\n' "$(printf %s "$1" | tr 'A-Z ' 'a-z_')" "$2"
      END`,
    check: text`
      portable 0 my__big_app-0a1b2c3 label.sh 'My  Big APP' 0a1b2c3d4e
      portable 0 x-fffffff label.sh x fffffff
      portable 2 '' label.sh x abc123
      portable 2 '' label.sh x abcdef0z; same 'not a commit id: abcdef0z' "$err"`,
  },
  {
    id: "port-tally",
    kind: "port",
    difficulty: "hard",
    prompt: portPrompt("tally.sh"),
    files: {
      "tally.sh": text`
        #!/bin/bash
        declare -A count
        order=()
        files=()
        for arg in "$@"; do
          if [[ -f $arg ]]; then files+=("$arg"); else echo "skipped: $arg"; fi
        done
        ((\${#files[@]})) || exit 3
        while IFS=: read -r user _; do
          [[ -z $user || $user == \#* ]] && continue
          [[ -v count[$user] ]] || order+=("$user")
          ((count[$user]++))
        done < <(cat "\${files[@]}")
        for user in "\${order[@]}"; do echo "\${user^}=\${count[$user]}"; done
        echo "\${#order[@]} users, last file \${files[-1]}"`,
    },
    solution: text`
      cat > tally.sh <<'END'
      #!/bin/sh
      for arg do
        shift
        if [ -f "$arg" ]; then set -- "$@" "$arg"; last=$arg; else printf 'skipped: %s\n' "$arg"; fi
      done
      [ $# -gt 0 ] || exit 3
      cat "$@" | awk -F: '
        $1 != "" && $1 !~ /^#/ && !count[$1]++ { order[++n] = $1 }
        END {
          for (i = 1; i <= n; i++) print toupper(substr(order[i], 1, 1)) substr(order[i], 2) "=" count[order[i]]
          printf "%d users, ", n
        }'
      printf 'last file %s\n' "$last"
      END`,
    check: text`
      printf '%s\n' zoe:1 '#x:2' '' 'al b:3' zoe:4 > '/tmp/day one'; printf '%s\n' mo-2:5 zoe 'al b:6' > /tmp/two
      portable 0 $'skipped: no\\new\nZoe=3\nAl b=2\nMo-2=1\n3 users, last file /tmp/two' \
        tally.sh '/tmp/day one' /tmp/two 'no\new'
      portable 3 'skipped: /tmp' tally.sh /tmp`,
  },
];
