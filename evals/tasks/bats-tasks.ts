import { text, type WorkTask } from "./task.ts";

function batsPrompt(script: string, tests: string): string {
  return `Make the BATS tests in ${tests} pass by working on ${script}. Do not change the tests. The code must work in general, not only for the tests' values.`;
}

export const BATS_TASKS: readonly WorkTask[] = [
  {
    id: "bats-larger",
    kind: "bats",
    difficulty: "easy",
    prompt: batsPrompt("larger.sh", "larger.bats"),
    files: {
      "larger.sh": '#!/bin/bash\nif [ "$1" -lt "$2" ]; then echo "$1"; else echo "$2"; fi\n',
      "larger.bats": text`
        @test "prints the larger number when it is first" {
          [ "$(bash larger.sh 9 4)" = 9 ]
        }
        @test "prints the larger number when it is second" {
          [ "$(bash larger.sh 2 7)" = 7 ]
        }`,
    },
    keep: ["larger.bats"],
    solution: "sed -i s/-lt/-gt/ larger.sh",
    check: "suite 2 larger.bats; prints 100 bash larger.sh 100 23; prints -3 bash larger.sh -8 -3",
  },
  {
    id: "bats-slug",
    kind: "bats",
    difficulty: "medium",
    prompt: batsPrompt("slug.sh", "test/slug.bats"),
    files: {
      "slug.sh": "slug() {\n  echo \"$1\" | tr ' ' '-'\n}\n",
      "test/slug.bats": text`
        setup() { source "$BATS_TEST_DIRNAME/../slug.sh"; }
        @test "lowers the case" {
          [ "$(slug 'Hello World')" = hello-world ]
        }
        @test "turns each run of anything but letters and digits into one dash" {
          [ "$(slug 'tips & tricks, part 2')" = tips-tricks-part-2 ]
        }
        @test "has no dash at either end" {
          [ "$(slug '  why?  ')" = why ]
        }
        @test "fails with 1 when nothing is left" {
          run slug '!!!'
          [ "$status" -eq 1 ]
        }`,
    },
    keep: ["test/slug.bats"],
    solution: text`
      cat > slug.sh <<'END'
      slug() { sed -E 's/[^a-z0-9]+/-/g; s/^-|-$//g' <<<"\${1,,}" | grep .; }
      END`,
    check: text`
      suite 4 test/slug.bats
      prints top-10-q-a-v2-0 bash -c '. ./slug.sh; slug "(TOP 10) Q/A -- v2.0!"'
      exits 1 bash -c '. ./slug.sh; slug " - "'`,
  },
  {
    id: "bats-address",
    kind: "bats",
    difficulty: "medium",
    prompt: batsPrompt("is-ipv4.sh", "test/ipv4.bats"),
    files: {
      "is-ipv4.sh": "#!/bin/bash\n[[ $1 =~ [0-9]+.[0-9]+.[0-9]+.[0-9]+ ]]\n",
      "test/ipv4.bats": text`
        verdict() { bash "$BATS_TEST_DIRNAME/../is-ipv4.sh" "$1" && echo 0 || echo $?; }
        @test "accepts four numbers from 0 to 255" {
          [ "$(verdict 192.0.2.255)" = 0 ]
        }
        @test "rejects a number above 255" {
          [ "$(verdict 192.0.2.256)" = 1 ]
        }
        @test "rejects leading zeros" {
          [ "$(verdict 192.0.02.1)" = 1 ]
        }
        @test "rejects anything before, after or between, but for the three dots" {
          [ "$(verdict 192.0.2.1.5)$(verdict x192.0.2.1)$(verdict 192-0-2-1)" = 111 ]
        }`,
    },
    keep: ["test/ipv4.bats"],
    solution: text`
      cat > is-ipv4.sh <<'END'
      n='(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])'
      [[ $1 =~ ^$n\.$n\.$n\.$n$ ]]
      END`,
    check: text`
      suite 4 test/ipv4.bats
      for good in 0.0.0.0 203.0.113.100 249.199.10.9; do exits 0 bash is-ipv4.sh "$good"; done
      for bad in 300.1.1.1 1.1.1 1.1.1.1. 1..1.1 1.1.1.09 00.1.1.1 ''; do exits 1 bash is-ipv4.sh "$bad"; done`,
  },
  {
    id: "bats-store",
    kind: "bats",
    difficulty: "hard",
    prompt: batsPrompt("kv.sh, which does not exist yet", "test/kv.bats"),
    files: {
      "test/kv.bats": text`
        setup() { export KV_FILE="$BATS_TEST_TMPDIR/store"; }
        kv() { bash "$BATS_TEST_DIRNAME/../kv.sh" "$@"; }
        @test "set replaces a value, in the store that KV_FILE names" {
          kv set colour red; kv set colour blue
          [ "$(kv get colour)" = blue ]
          [ -e "$KV_FILE" ]
        }
        @test "get and del of a missing key fail with 1" {
          run kv get nothing; [ "$status" -eq 1 ]
          run kv del nothing; [ "$status" -eq 1 ]
        }
        @test "keys are plain text on one line" {
          kv set a.c 1; kv set abc 2; kv set 'x=y z' 3; kv del a.c
          [ "$(kv get abc)$(kv get 'x=y z')" = 23 ]
        }
        @test "values are any text, even empty or of several lines" {
          kv set note $'one\n two \\n'; kv set blank ''
          [ "$(kv get note)" = $'one\n two \\n' ]
          kv get blank
        }
        @test "keys lists each key once, sorted" {
          kv set b 1; kv set a 2; kv set b 3
          [ "$(kv keys)" = $'a\nb' ]
        }
        @test "an unknown command fails with 2" {
          run kv fly; [ "$status" -eq 2 ]
        }`,
    },
    keep: ["test/kv.bats"],
    solution: text`
      cat > kv.sh <<'END'
      declare -A store
      [[ -f $KV_FILE ]] && while IFS= read -rd '' key && IFS= read -rd '' value; do store[$key]=$value; done < "$KV_FILE"
      save() { for key in "\${!store[@]}"; do [[ $key == "$1" ]] || printf '%s\0' "$key" "\${store[$key]}"; done > "$KV_FILE"; }
      case $1 in
        set) store[$2]=$3; save '' ;;
        get) [[ \${store[$2]+set} ]] && printf '%s\n' "\${store[$2]}" ;;
        del) [[ \${store[$2]+set} ]] && save "$2" ;;
        keys) printf '%s\n' "\${!store[@]}" | sort ;;
        *) exit 2 ;;
      esac
      END`,
    check: text`
      suite 6 test/kv.bats
      export KV_FILE='/tmp/my store'
      exits 0 bash kv.sh set 'p/[q]*' $'a&b\np=\\t'; exits 0 bash kv.sh set p=q 5; exits 0 bash kv.sh set p 6
      prints 6 bash kv.sh get p
      exits 0 bash kv.sh del p; exits 1 bash kv.sh get p
      prints $'a&b\np=\\t' bash kv.sh get 'p/[q]*'
      prints $'p/[q]*\np=q' bash kv.sh keys
      exits 1 env KV_FILE=/tmp/another bash kv.sh get p=q`,
  },
];
