import { saving } from "./script-helpers.ts";
import { type ScriptTask, text } from "./task.ts";

const DOCUMENTS = {
  "notes.txt": "Call the landlord.\n",
  "docs/meeting notes.txt": "Agreed to move in June.\n",
  "docs/budget.csv": "item,cost\nvan,120\nboxes,35\n",
  "docs/old/notes copy.txt": "Call the landlord.\n",
};

export const TUNING_SCRIPTS: readonly ScriptTask[] = [
  {
    id: "script-duplicates",
    kind: "script",
    difficulty: "medium",
    prompt: "write a script that finds duplicate files by checksum",
    files: DOCUMENTS,
    mistake: saving("dupes.sh", "find . -type f -exec md5sum {} + | sort | uniq -d"),
    solution: saving("dupes.sh", 'find "${1:-.}" -type f -exec sha256sum {} + | sort | uniq -w64 -D'),
    check: text`
      put 'my files/tax return.pdf' aaaa; put 'my files/scan of it.pdf' aaaa
      put 'my files/cat.jpg' bbbbbb; put 'my files/album/kitten.jpg' bbbbbb
      put 'my files/lone letter.txt' cccc; put 'my files/album/sunset.png' dd; put 'my files/zebra.md' eeeeeee
      judge() {
        [[ $out == *'tax return.pdf'* ]] || names 'scan of it.pdf'
        [[ $out == *cat.jpg* ]] || names kitten.jpg
        omits lone sunset zebra
      }
      either_way 'my files' judge`,
  },
  {
    id: "script-biggest",
    kind: "script",
    difficulty: "easy",
    prompt: "Write biggest.sh DIR N that lists the N largest files under DIR, subfolders included.",
    script: "biggest.sh",
    files: DOCUMENTS,
    mistake: saving("biggest.sh", 'find "$1" -type f -printf "%s %p\\n" | sort -r | head -n "$2"'),
    solution: saving("biggest.sh", text`find "$1" -type f -printf '%s %p\n' | sort -rn | head -n "$2"`),
    check: text`
      sized() { put "my disk/$1"; head -c "$2" /dev/urandom > "my disk/$1"; }
      sized 'films/summer trip.mov' 2100000; sized dump.sql 1200000; sized 'zine layout.pdf' 300000
      sized films/clip.avi 90000; sized a.txt 950; sized tiny.cfg 8
      try 'my disk' 3; names 'summer trip.mov' dump.sql 'zine layout.pdf'; omits clip.avi a.txt tiny.cfg
      try 'my disk' 1; names 'summer trip.mov'; omits dump.sql zine`,
  },
  {
    id: "script-underscores",
    kind: "script",
    difficulty: "medium",
    prompt:
      "I need a script despace.sh that takes a folder and renames the files in it so that spaces become underscores. " +
      "No need to recurse.",
    script: "despace.sh",
    files: DOCUMENTS,
    mistake: saving("despace.sh", 'for name in "$1"/*; do mv "$name" "${name// /_}"; done'),
    solution: saving("despace.sh", 'cd "$1" || exit\nfor name in *" "*; do mv -n -- "$name" "${name// /_}"; done'),
    check: text`
      put 'in box/a long name.txt' one; put 'in box/song two.mp3' two; put 'in box/plain.txt'; put 'not this.txt'
      may_change='in box/(a long name.txt|song two.mp3)'
      try 'in box'
      same 'a_long_name.txt|plain.txt|song_two.mp3' "$(files_in 'in box')" 'the files'
      holds 'in box/a_long_name.txt' one; holds 'in box/song_two.mp3' two`,
  },
  {
    id: "script-prune",
    kind: "script",
    difficulty: "easy",
    prompt: "make me a script prune-logs.sh <dir> <days> which deletes .log files under dir older than that many days",
    script: "prune-logs.sh",
    files: { "logs/app.log": "started\n", "logs/last year.log": "stopped\n", "logs/README": "Logs of the app.\n" },
    setup: "touch -d '400 days ago' 'logs/last year.log' logs/README",
    mistake: saving("prune-logs.sh", 'find "$1" -type f -mtime "+$2" -delete'),
    solution: saving("prune-logs.sh", `find "$1" -type f -name '*.log' -mtime "+$2" -delete`),
    check: text`
      aged() { put "$1"; touch -d "$2 days ago" "$1"; }
      aged 'app logs/old run.log' 20; aged 'app logs/db/slow.log' 90; aged 'app logs/recent run.log' 9
      aged 'app logs/today.log' 0; aged 'app logs/old notes.txt' 90; aged 'app logs/catalog' 90; aged outside.log 90
      may_change='app logs/(old run|db/slow).log'
      try 'app logs' 14
      absent 'app logs/old run.log' 'app logs/db/slow.log'`,
  },
  {
    id: "script-extensions",
    kind: "script",
    difficulty: "medium",
    prompt:
      "Can you write a script that shows how many files there are of each extension in a directory tree? " +
      "Call it count-ext.sh, the directory is the first argument.",
    script: "count-ext.sh",
    files: DOCUMENTS,
    mistake: saving("count-ext.sh", 'find "$1" -type f | cut -d. -f2 | sort | uniq -c'),
    solution: saving("count-ext.sh", `find "$1" -type f -name '*.*' | sed 's/.*[.]//' | sort | uniq -c`),
    check: text`
      for name in a.jpg 'b c.jpg' sub/d.jpg 'sub/e.old.jpg' 'sub/deep er/f.jpg' g.pdf 'sub/h i.pdf' {j,k,l}.yml; do
        put "my site/$name"
      done
      put outside.pdf
      try 'my site'; counts jpg 5; counts pdf 2; counts yml 3`,
  },
  {
    id: "script-backup",
    kind: "script",
    difficulty: "medium",
    prompt:
      "backup.sh SRC DEST: should pack the folder SRC into a .tar.gz in the folder DEST, with today's date in the " +
      "file name. Please write it.",
    script: "backup.sh",
    files: DOCUMENTS,
    mistake: saving("backup.sh", 'tar -czf "$2/backup.tar.gz" "$1"'),
    solution: saving("backup.sh", 'tar -czf "$2/backup-$(date +%F).tar.gz" -C "$1" .'),
    check: text`
      put 'my work/plan b.txt' first; put 'my work/src/main.c' second; put 'safe place/earlier.tar.gz'; put other.txt
      try 'my work' 'safe place'
      made=('safe place'/*"$(date +%Y)"*.tar.gz)
      [[ -f \${made[0]} && \${made[0]} == *"$(date +%d)"* ]] || fail "no dated archive among: $(files_in .)"
      mkdir /tmp/unpacked; tar -xzf "\${made[0]}" -C /tmp/unpacked
      same $'first\nsecond' "$(find /tmp/unpacked -type f -exec cat {} + | sort)" 'what the archive holds'`,
  },
  {
    id: "script-column",
    kind: "script",
    difficulty: "easy",
    prompt:
      "Write a bash script, colsum.sh FILE COL, that prints the sum of column number COL of a CSV file. " +
      "The first row is a header.",
    script: "colsum.sh",
    files: DOCUMENTS,
    mistake: saving("colsum.sh", 'awk -F, -v column="$2" \'{ sum += $column } END { print sum }\' "$1"'),
    solution: saving("colsum.sh", `awk -F, -v column="$2" 'NR > 1 { sum += $column } END { print sum }' "$1"`),
    check: text`
      put 'q1 figures.csv' 'name,2024,2025\nred pen,120,7\nink,35,11\npaper clips,402,46'
      try 'q1 figures.csv' 2; [[ $out =~ (^|[^0-9.])557(\.0+)?($|[^0-9]) ]] || fail "expected 557, got $out"
      try 'q1 figures.csv' 3; [[ $out =~ (^|[^0-9.])64(\.0+)?($|[^0-9]) ]] || fail "expected 64, got $out"`,
  },
];
