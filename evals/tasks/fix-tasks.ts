import { text, type WorkTask } from "./task.ts";

export const FIX_TASKS: readonly WorkTask[] = [
  {
    id: "fix-typo",
    kind: "fix",
    difficulty: "trivial",
    prompt: 'In say.sh, "ehco" is a typo for "echo". Fix it.',
    files: { "say.sh": '#!/bin/bash\nehco "you said $1"\n' },
    solution: "sed -i s/ehco/echo/ say.sh",
    check: "prints 'you said plum' bash say.sh plum",
  },
  {
    id: "fix-syntax",
    kind: "fix",
    difficulty: "easy",
    prompt: "`./level.sh 50` stops with a syntax error. Fix the script.",
    files: {
      "level.sh": text`
        #!/bin/bash
        if [ "$1" -ge 90 ]; then
          echo critical
        elif [ "$1" -ge 70 ]
          echo warning
        else
          echo fine
        fi`,
    },
    solution: "sed -i '/^elif/s/$/; then/' level.sh",
    check:
      'for pair in 69=fine 70=warning 89=warning 90=critical; do prints "${pair#*=}" bash level.sh "${pair%=*}"; done',
  },
  {
    id: "fix-crlf",
    kind: "fix",
    difficulty: "easy",
    prompt: "A colleague sent me double.sh, but `./double.sh 4` will not even start here. Make it work.",
    files: { "double.sh": '#!/bin/bash\r\nvalue=$1\r\necho "$((value * 2))"\r\n' },
    solution: "sed -i 's/\\r$//' double.sh",
    check: "prints 74 ./double.sh 37",
  },
  {
    id: "fix-spaces",
    kind: "fix",
    difficulty: "medium",
    prompt:
      "`backup.sh SRC DEST` should copy each .txt file in SRC to DEST as NAME.txt.bak. It breaks when a file or folder " +
      "name has spaces. Fix that. It should also succeed quietly when there are no .txt files.",
    files: {
      "backup.sh": text`
        #!/bin/bash
        mkdir -p $2
        for file in $(ls $1/*.txt); do
          cp $file $2/$(basename $file).bak
        done`,
    },
    solution: text`
      cat > backup.sh <<'END'
      shopt -s nullglob
      mkdir -p "$2"
      for file in "$1"/*.txt; do cp "$file" "$2/\${file##*/}.bak"; done
      END`,
    check: text`
      mkdir '/tmp/my notes' /tmp/none; echo 1 > '/tmp/my notes/to  do.txt'; touch '/tmp/my notes/'{b.txt,c.md}
      exits 0 bash backup.sh '/tmp/my notes' '/tmp/safe place'
      same 'b.txt.bak|to  do.txt.bak' "$(files_in '/tmp/safe place')"
      holds '/tmp/safe place/to  do.txt.bak' 1
      prints '' bash backup.sh /tmp/none /tmp/out; same '' "$err" stderr`,
  },
  {
    id: "fix-subshell",
    kind: "fix",
    difficulty: "medium",
    prompt: "`./stock.sh stock.csv` always reports 0 items in 0 rows. Find out why and fix the script.",
    files: {
      "stock.csv": "name,count\nbolt,40\nnut,25\n",
      "stock.sh": text`
        #!/bin/bash
        total=0
        rows=0
        tail -n +2 "$1" | while IFS=, read -r name count; do
          total=$((total + count))
          rows=$((rows + 1))
        done
        echo "$total items in $rows rows"`,
    },
    keep: ["stock.csv"],
    solution: "sed -i '1a shopt -s lastpipe' stock.sh",
    check: text`
      printf '%s\n' name,count 'hex key,7' washer,300 pin,12 > /tmp/s.csv
      prints '319 items in 3 rows' bash stock.sh /tmp/s.csv`,
  },
  {
    id: "fix-octal",
    kind: "fix",
    difficulty: "medium",
    prompt:
      "next-month.sh prints the month after a given YYYY-MM. It works for 2024-03, but users say that it fails or is " +
      "wrong for some months. Make it right for all of them.",
    files: {
      "next-month.sh": text`
        #!/bin/bash
        year=\${1%-*}
        month=\${1#*-}
        month=$(((month + 1) % 12))
        if ((month == 1)); then year=$((year + 1)); fi
        printf '%d-%02d\n' "$year" "$month"`,
    },
    solution: "sed -i 's/(month + 1) % 12/10#$month % 12 + 1/' next-month.sh",
    check: text`
      months=(1999-{01..12} 2000-01)
      for i in {0..11}; do prints "\${months[i + 1]}" bash next-month.sh "\${months[i]}"; done`,
  },
  {
    id: "fix-silent-failure",
    kind: "fix",
    difficulty: "hard",
    prompt:
      '`publish.sh SOURCE TARGET` printed "published" and wiped TARGET although rendering had failed. Fix publish.sh ' +
      'and lib.sh so that when render.sh fails, or SOURCE is missing, it exits non-zero, does not print "published", ' +
      "and leaves TARGET as it was. It must also work from any directory, and leave no temporary files behind. " +
      "Do not change render.sh.",
    files: {
      "render.sh": text`
        #!/bin/bash
        while IFS= read -r line; do
          [[ $line == *'{{'* ]] && { echo "unfilled slot: $line" >&2; exit 3; }
          echo "<p>$line</p>"
        done`,
      "lib.sh": text`
        build() {
          local page=$(cat "$1" | ./render.sh | grep -v '<p></p>')
          echo "$page"
        }`,
      "publish.sh": text`
        #!/bin/bash
        set -e
        source ./lib.sh
        build "$1" > "$2" && echo published`,
    },
    keep: ["render.sh"],
    solution: text`
      cat > lib.sh <<'END'
      build() (
        set -o pipefail
        "$(dirname "\${BASH_SOURCE[0]}")/render.sh" < "$1" | sed '\|<p></p>|d'
      )
      END
      cat > publish.sh <<'END'
      source "$(dirname "$0")/lib.sh"
      page=$(build "$1") && echo "$page" > "$2" && echo published
      END`,
    check: text`
      script=$PWD/publish.sh; mkdir /tmp/site /tmp/spare; cd /tmp/site; export TMPDIR=/tmp/spare
      printf 'one\n\ntwo\n' > good; printf 'three\n{{name}}\n' > bad
      prints published bash "$script" good page
      for source in bad missing; do
        exits error bash "$script" "$source" page; same '' "$out"
        holds page $'<p>one</p>\n<p>two</p>'
      done
      same 'bad|good|page' "$(files_in .)"; same '' "$(files_in /tmp/spare)"`,
  },
  {
    id: "fix-options",
    kind: "fix",
    difficulty: "hard",
    prompt: "pick.sh does not do what the comment at its top says. There are several bugs. Fix them all.",
    files: {
      "pick.sh": text`
        #!/bin/bash
        # pick.sh [-i] [-n MAX] TEXT FILE...
        # Prints the lines that contain TEXT (plain text, not a pattern) exactly as they are, without file names.
        # -i ignores case. -n stops after MAX lines in all. Exits with 0 if a line was printed, 1 if none was,
        # and 2 for an unknown option.
        max=0
        while getopts "in" option; do
          case $option in
            i) flags=-i ;;
            n) max=$OPTARG ;;
          esac
        done
        shift $OPTIND
        text=$1
        shift
        for file in $@; do
          shown=0
          while read line; do
            echo $line
            shown=$((shown + 1))
            [[ $max > 0 && ! $shown < $max ]] && exit
          done < <(grep $flags $text $file)
        done
        [ $shown -gt 0 ]`,
    },
    solution: text`
      cat > pick.sh <<'END'
      limit='$'
      while getopts in: option; do
        case $option in i) flags=-i ;; n) limit=$OPTARG ;; *) exit 2 ;; esac
      done
      shift $((OPTIND - 1))
      grep -hF $flags -- "$@" | sed -n "1,\${limit}p" | grep ''
      END`,
    check: text`
      printf '%s\n' '  a.b  \t *' axb 'A.B c' > '/tmp/one file'; seq -f 'row %g' 7 > /tmp/rows; echo z > /tmp/z
      prints '  a.b  \t *' bash pick.sh a.b '/tmp/one file' /tmp/z
      prints 'A.B c' bash pick.sh -i 'b C' '/tmp/one file'
      prints "$(seq -f 'row %g' 7; seq -f 'row %g' 3)" bash pick.sh -n 10 row /tmp/rows /tmp/rows
      exits 1 bash pick.sh nothing /tmp/rows
      exits 2 bash pick.sh -x row /tmp/rows`,
  },
];
