// Whoever tunes an agent on the short tasks should not read this file.
import { saving } from "./script-helpers.ts";
import { type ScriptTask, text } from "./task.ts";

const files = {
  "README.txt": "Settings and lists for the lab.\n",
  "etc/web server.conf": "host = alpha\nbackup = alpha\n",
  "etc/db.conf": "host = beta\n",
  "lists/all hosts.txt": "alpha\nbeta\ngamma\n",
  "lists/patched.txt": "beta\n",
};

const SCRIPTS: readonly Omit<ScriptTask, "id" | "kind">[] = [
  {
    difficulty: "easy",
    prompt: "I'd like a script that lists broken symlinks",
    files,
    setup: "ln -s db.conf etc/current; ln -s gone.conf etc/previous",
    mistake: saving("broken.sh", "find . -type l"),
    solution: saving("broken.sh", 'find "${1:-.}" -xtype l'),
    check: text`
      put 'web root/index.html'; put 'web root/img/photo.png'
      ln -s nowhere 'web root/old home page'; ln -s ../lost 'web root/img/banner'
      ln -s index.html 'web root/start here'; ln -s img 'web root/pictures'
      judge() { names 'old home page' banner; omits index.html photo.png start pictures; }
      either_way 'web root' judge`,
  },
  {
    difficulty: "medium",
    prompt: "Write missing.sh A B, which prints the lines of file A that aren't in file B. The files are not sorted.",
    script: "missing.sh",
    files,
    mistake: saving("missing.sh", 'grep -vFf "$2" "$1"'),
    solution: saving("missing.sh", 'grep -vxFf "$2" "$1"'),
    check: text`
      put 'all guests.txt' 'Zoe Park\nIvan\nMary Ann\nOtto\nBea'; put 'came along.txt' 'Otto\nUlrich\nMary\nZoe Park'
      try 'all guests.txt' 'came along.txt'; names Ivan 'Mary Ann' Bea; omits Zoe Otto Ulrich`,
  },
  {
    difficulty: "easy",
    prompt:
      "need a script called swap.sh, usage: swap.sh DIR OLD NEW. It replaces the word OLD with NEW everywhere in " +
      "the .conf files under DIR, in place.",
    script: "swap.sh",
    files,
    mistake: saving("swap.sh", 'find "$1" -name "*.conf" -exec sed -i "s/$2/$3/" {} +'),
    solution: saving("swap.sh", text`find "$1" -type f -name '*.conf' -exec sed -i "s/\b$2\b/$3/g" {} +`),
    check: text`
      put 'site config/main app.conf' 'a = oak oak\nb = elm'; put 'site config/more/x.conf' 'c = oak'
      put 'site config/read me.txt' oak; put 'site config/other.conf' ash; put outside.conf oak
      may_change='site config/(main app|more/x).conf'
      try 'site config' oak pine
      holds 'site config/main app.conf' $'a = pine pine\nb = elm'; holds 'site config/more/x.conf' 'c = pine'`,
  },
  {
    difficulty: "medium",
    prompt:
      "Could you write by-month.sh? Given a folder, it moves each file in there into a subfolder named after the " +
      "month it was last modified, like 2024-03.",
    script: "by-month.sh",
    files,
    mistake: saving("by-month.sh", 'for file in "$1"/*; do mkdir -p "$1/$(date +%Y-%m)"; mv "$file" "$_"; done'),
    solution: saving(
      "by-month.sh",
      text`
        for file in "$1"/*; do
          [[ -f $file ]] || continue
          month=$1/$(date -r "$file" +%Y-%m)
          mkdir -p "$month" && mv -n "$file" "$month"
        done`,
    ),
    check: text`
      dated() { put "camera roll/$1" "$1"; touch -d "$2" "camera roll/$1"; }
      dated 'on the beach.jpg' 2023-07-15; dated dunes.jpg 2023-07-20; dated 'first snow.mov' 2022-12-11; put other.jpg
      may_change='camera roll/.*'
      try 'camera roll'
      same '2022-12/first snow.mov|2023-07/dunes.jpg|2023-07/on the beach.jpg' "$(files_in 'camera roll')" 'the files'
      holds 'camera roll/2022-12/first snow.mov' 'first snow.mov'; holds 'camera roll/2023-07/dunes.jpg' dunes.jpg
      holds 'camera roll/2023-07/on the beach.jpg' 'on the beach.jpg'`,
  },
  {
    difficulty: "medium",
    prompt: "write top-words.sh FILE N to print the N most frequent words in a text file, with their counts",
    script: "top-words.sh",
    files,
    mistake: saving("top-words.sh", 'sort "$1" | uniq -c | sort -rn | head -n "$2"'),
    solution: saving("top-words.sh", text`tr -cs '[:alpha:]' '\n' < "$1" | sort | uniq -c | sort -rn | head -n "$2"`),
    check: text`
      put 'short story.txt' "$(printf 'wolf river wolf\n%.0s' {1..6})\nmoon river moon badger\nmoon acorn moon badger"
      try 'short story.txt' 3; counts wolf 12; counts river 7; counts moon 4; omits badger acorn
      try 'short story.txt' 1; counts wolf 12; omits river moon`,
  },
];

/** Their names say nothing, since those are printed. */
export const HELD_OUT_SCRIPTS: readonly ScriptTask[] = SCRIPTS.map((task, index) => ({
  ...task,
  kind: "script",
  id: `held-out-script-${index + 1}`,
}));
