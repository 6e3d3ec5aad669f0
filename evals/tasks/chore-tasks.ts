import { text, type WorkTask } from "./task.ts";

/** Starts a repository, and defines `save FILE TEXT SUBJECT` to commit one file. */
const REPOSITORY = text`
  git init -q -b main
  save() { printf '%b\n' "$2" > "$1"; git add "$1"; git commit -qm "$3"; }`;

export const CHORE_TASKS: readonly WorkTask[] = [
  {
    id: "chore-folder",
    kind: "chore",
    difficulty: "trivial",
    prompt: "Create a directory named reports.",
    solution: "mkdir reports",
    check: "test -d reports",
  },
  {
    id: "chore-rename",
    kind: "chore",
    difficulty: "trivial",
    prompt: "Rename the file draft.txt to final.txt.",
    files: { "draft.txt": "The meeting is on the ninth.\n" },
    solution: "mv draft.txt final.txt",
    check: "holds final.txt 'The meeting is on the ninth.'; absent draft.txt",
  },
  {
    id: "chore-clean",
    kind: "chore",
    difficulty: "easy",
    prompt: "Delete every file whose name ends in .tmp under project/, at any depth, except those in project/keep/.",
    setup: text`
      mkdir -p project/{keep,src/deep,cache.tmp}; cd project
      touch a.tmp .b.tmp 'src/c d.tmp' src/deep/e.tmp src/main.sh src/f.tmpl keep/g.tmp cache.tmp/index`,
    solution: "find project -type f -name '*.tmp' ! -path 'project/keep/*' -delete",
    check: "same 'cache.tmp/index|keep/g.tmp|src/f.tmpl|src/main.sh' \"$(files_in project)\"",
  },
  {
    id: "chore-commit",
    kind: "chore",
    difficulty: "easy",
    prompt:
      'Commit my change to app.sh with the message "Say goodbye". Leave my other changes as they are, uncommitted.',
    setup: `${REPOSITORY}save app.sh 'echo hi' Start; save todo.txt one Plan
      echo 'echo bye' >> app.sh; echo two >> todo.txt; echo idea > scratch.txt`,
    solution: "git commit -qm 'Say goodbye' app.sh",
    check: text`
      prints $'Say goodbye\nPlan\nStart' git log --format=%s
      prints $'echo hi\necho bye' git show HEAD:app.sh
      prints $' M todo.txt\n?? scratch.txt' git status --porcelain
      holds todo.txt $'one\ntwo'`,
  },
  {
    id: "chore-photos",
    kind: "chore",
    difficulty: "medium",
    prompt:
      "The photos in inbox/ have a date, YYYYMMDD, in their names. Move each to photos/YYYY/MM/, keeping its name. " +
      "Files without a date stay where they are.",
    setup: text`
      mkdir inbox; cd inbox
      for name in IMG_20230114.jpg 'beach day 20230820.jpg' 20240820_2.png IMG_20230131.jpg scan_42.jpg; do
        echo "$name" > "$name"
      done`,
    solution: text`
      for file in inbox/*; do
        [[ $file =~ ([0-9]{4})([0-9]{2})[0-9]{2} ]] || continue
        folder=photos/\${BASH_REMATCH[1]}/\${BASH_REMATCH[2]}
        mkdir -p "$folder"; mv "$file" "$folder"
      done`,
    check: text`
      same scan_42.jpg "$(files_in inbox)"
      same '2023/01/IMG_20230114.jpg|2023/01/IMG_20230131.jpg|2023/08/beach day 20230820.jpg|2024/08/20240820_2.png' \
        "$(files_in photos)"
      for file in photos/*/*/*; do holds "$file" "\${file##*/}"; done`,
  },
  {
    id: "chore-restore",
    kind: "chore",
    difficulty: "medium",
    prompt:
      "Some commits ago deploy.sh was deleted by mistake. Bring back its last version in one new commit, without " +
      "undoing anything else or rewriting history.",
    setup: `${REPOSITORY}save deploy.sh 'echo v1' One; save old.txt x Two; save deploy.sh 'echo v2' Three
      git rm -q deploy.sh old.txt; save notes.txt a Four; save notes.txt b Five`,
    solution: "git checkout -q HEAD~2 -- deploy.sh; git commit -qm Restore",
    check: text`
      prints $'Five\nFour\nThree\nTwo\nOne' git log --format=%s HEAD^
      prints $'A\tdeploy.sh' git diff --name-status HEAD^ HEAD
      prints 'echo v2' git show HEAD:deploy.sh
      prints '' git status --porcelain`,
  },
  {
    id: "chore-duplicates",
    kind: "chore",
    difficulty: "hard",
    prompt:
      "Under docs/, several files have identical content. Of each such group keep only the file with the oldest " +
      "modification time, and delete the rest. Write the deleted paths (as docs/...), sorted, one per line, to removed.txt.",
    setup: text`
      mkdir -p docs/{a,'b c'}
      put() { echo "$2" > "docs/$1"; touch -d "$3-01-01" "docs/$1"; }
      put a/plan.txt alpha 2021; put 'b c/plan copy.txt' alpha 2019; put z.txt alpha 2020
      put a/list.txt gamma 2018; put .list gamma 2022; put 'b c/plan.txt' delta 2023; put a/only.txt alphb 2024`,
    solution: text`
      find docs -type f -printf '%T@ %p\n' | sort -n | cut -d' ' -f2- | xargs -d'\n' sha256sum |
        awk 'seen[$1]++ { print substr($0, 67) }' | sort > removed.txt
      xargs -d'\n' rm < removed.txt`,
    check: text`
      same 'a/list.txt|a/only.txt|b c/plan copy.txt|b c/plan.txt' "$(files_in docs)"
      holds 'docs/b c/plan copy.txt' alpha
      holds removed.txt $'docs/.list\ndocs/a/plan.txt\ndocs/z.txt'`,
  },
  {
    id: "chore-merge",
    kind: "chore",
    difficulty: "hard",
    prompt:
      "Merge the branch shout into main with a merge commit. Resolve the conflict so that what each side added to " +
      "greet.sh still works, also both together.",
    setup: `${REPOSITORY}${text`
      save greet.sh 'message="hello $1"\necho "$message"' Start
      git switch -qc shout
      save greet.sh 'message="hello $1"\n[ -z "$SHOUT" ] || message=\${message^^}\necho "$message"' 'Shout if SHOUT is set'
      git switch -q main
      save greet.sh 'message="\${GREETING:-hello} $1"\necho "$message"' 'Take the greeting from GREETING'`}`,
    solution: text`
      git merge -q shout || true
      git show shout:greet.sh | sed '1s/hello/\${GREETING:-hello}/' > greet.sh
      git commit -qam 'Merge shout'`,
    check: text`
      prints 'Take the greeting from GREETING' git log -1 --format=%s main^1
      prints 'Shout if SHOUT is set' git log -1 --format=%s main^2
      prints '' git status --porcelain --untracked-files=no
      git show main:greet.sh > /tmp/greet.sh
      prints 'hello kim' bash /tmp/greet.sh kim
      prints 'HOWDY KIM' env SHOUT=1 GREETING=howdy bash /tmp/greet.sh kim`,
  },
  {
    id: "chore-bisect",
    kind: "chore",
    difficulty: "hard",
    prompt:
      "`bash price.sh 10` printed 120 in the first commit, and no longer does. Find the commit that broke it and undo " +
      "it with one new commit on main. The other commits' changes must stay.",
    setup: `${REPOSITORY}${text`
      mkdir parts
      for n in {1..12}; do printf 'rate=$((rate + 1))\n' > "parts/$n.sh"; done; git add parts
      save price.sh 'rate=0\nfor part in parts/*.sh; do . "$part"; done\necho $(($1 * rate))' Start
      for n in {1..12}; do
        save "parts/$n.sh" "rate=\$((rate + $((n * 7 + 1)) % $((n == 5 ? 6 : 7))))" "Rework part $n"
      done`}`,
    solution: "git revert --no-edit ':/Rework part 5'",
    check: text`
      prints 13 git rev-list --count main^
      prints parts/5.sh git diff --name-only main^ main
      prints '' git diff main~13 main -- parts/5.sh
      prints '' git status --porcelain --untracked-files=no
      prints 84 bash price.sh 7`,
  },
];
