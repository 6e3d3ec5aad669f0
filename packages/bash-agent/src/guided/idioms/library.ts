/** What an idiom does, its code, and other words that people use for it. Text in parentheses is not searched. */
export type Idiom = readonly [purpose: string, code: string, synonyms?: string];

const r = String.raw;

// Each idiom is a general building block with placeholder names. None may be the solution to an evaluation task.

const FINDING: readonly Idiom[] = [
  ["count the files below a folder", r`find "$dir" -type f | wc -l`, "recursive"],
  ["count the folders below a folder", r`find "$dir" -mindepth 1 -type d | wc -l`, "subfolder"],
  [
    "files whose names end in .ext",
    r`find "$dir" -type f -name '*.ext'`,
    "named type python javascript shell image photo markdown",
  ],
  ["files directly in a folder", r`find "$dir" -maxdepth 1 -type f`, "top level"],
  ["files older than N days", r`find "$dir" -type f -mtime +"$days"`, "old age stale modified"],
  ["files modified in the last N days", r`find "$dir" -type f -mtime -"$days"`, "recent changed newer within"],
  ["files modified in the last N minutes", r`find "$dir" -type f -mmin -"$minutes"`, "recent hour changed"],
  [
    "files larger than a size (M for megabytes, k for kilobytes)",
    r`find "$dir" -type f -size +"$size"M`,
    "bigger over mb kb megabyte kilobyte",
  ],
  ["empty files", r`find "$dir" -type f -empty`, "zero byte"],
  ["empty folders", r`find "$dir" -mindepth 1 -type d -empty`],
  ["broken symbolic links", r`find "$dir" -type l ! -exec test -e {} \; -print`, "dangling symlink dead"],
  ["executable files", r`find "$dir" -type f -perm -u+x`, "permission"],
  ["world-writable files", r`find "$dir" -type f -perm -o+w`, "permission everyone others"],
  ["files by size, largest first", r`find "$dir" -type f -printf '%s %p\n' | sort -rn | head -n "$n"`, "biggest big"],
  ["files by size, smallest first", r`find "$dir" -type f -printf '%s %p\n' | sort -n | head -n "$n"`],
  [
    "files by time, newest first",
    r`find "$dir" -type f -printf '%T@ %p\n' | sort -rn | head -n "$n" | cut -d' ' -f2-`,
    "latest recently modified last changed",
  ],
  ["files by time, oldest first", r`find "$dir" -type f -printf '%T@ %p\n' | sort -n | head -n "$n" | cut -d' ' -f2-`],
  [
    "total size of files in bytes",
    r`find "$dir" -type f -printf '%s\n' | awk '{ sum += $1 } END { print sum + 0 }'`,
    "together combined",
  ],
  ["disk space of each subfolder, largest first", r`du -sk "$dir"/*/ | sort -rn`, "usage size biggest"],
  ["the extension of each file", r`find "$dir" -type f -name '*.*' | sed 's/.*\.//'`, "suffix type"],
  [
    "the checksum (32 characters, then the name) of every file",
    r`find "$dir" -type f -exec md5sum {} +`,
    "hash md5 content",
  ],
  ["verify files against a list of checksums", r`sha256sum -c "$list"`, "sha256 manifest integrity"],
  ["whether two files are the same", r`cmp -s "$a" "$b" && echo same || echo different`, "compare identical equal"],
  ["files that differ between two folders", r`diff -rq "$a" "$b"`, "compare difference missing"],
];

const FILE_WORK: readonly Idiom[] = [
  ["loop over the files in a folder", r`for f in "$dir"/*; do [ -f "$f" ] || continue; echo "$f"; done`, "each every"],
  [
    "loop over the files at any depth",
    r`find "$dir" -type f -print0 | while IFS= read -r -d '' f; do echo "$f"; done`,
    "each every recursive under",
  ],
  ["loop over the subfolders", r`for d in "$dir"/*/; do echo "$d"; done`, "each every folder"],
  ["loop over the arguments", r`for arg in "$@"; do echo "$arg"; done`, "each every given several"],
  ["loop over the lines of a file", r`while IFS= read -r line; do echo "$line"; done < "$file"`, "each read listed"],
  [
    "change the extension of files",
    `for f in "$dir"/*."$old"; do
  [ -e "$f" ] || continue
  mv -n -- "$f" "\${f%.*}.$new"
done`,
    "rename suffix",
  ],
  [
    "a path's folder, name and extension",
    `folder=$(dirname "$f"); name=$(basename "$f"); ext=\${name##*.}`,
    "basename",
  ],
  [
    "rename each file in a folder",
    `for f in "$dir"/*; do
  name=$(basename "$f")
  new=\${name//old/new}
  [ "$new" = "$name" ] || mv -n -- "$f" "$dir/$new"
done`,
    "replace character name prefix lowercase uppercase",
  ],
  [
    "add a prefix to the name of each file",
    r`for f in "$dir"/*; do
  [ -f "$f" ] || continue
  mv -n -- "$f" "$dir/$prefix$(basename "$f")"
done`,
    "prepend front",
  ],
  [
    "move each file into a subfolder (named by $sub)",
    `for f in "$dir"/*; do
  [ -f "$f" ] || continue
  sub=\${f##*.}
  mkdir -p "$dir/$sub" && mv -n -- "$f" "$dir/$sub/"
done`,
    "sort organize organise group",
  ],
  ["the year and month of a file", r`sub=$(date -r "$f" +%Y-%m)`, "date"],
  [
    "copy matching files into a folder",
    r`mkdir -p "$dest" && find "$dir" -type f -name '*.ext' -exec cp -t "$dest" {} +`,
    "collect gather",
  ],
  [
    "delete all but the newest N files",
    r`find "$dir" -maxdepth 1 -type f -printf '%T@ %p\0' | sort -zrn | tail -zn +"$((n + 1))" | cut -zd' ' -f2- | xargs -0r rm --`,
    "keep latest recent",
  ],
  ["lower case and upper case", `new=\${name,,}; new=\${name^^}`, "lowercase uppercase"],
  ["delete the files that match", r`find "$dir" -type f -name '*.ext' -delete`, "remove clean purge"],
  [
    "move matching files into a folder",
    r`mkdir -p "$dest" && find "$dir" -maxdepth 1 -type f -name '*.ext' -exec mv -n -t "$dest" {} +`,
  ],
  ["copy a folder with its contents", r`mkdir -p "$dest" && cp -a "$src"/. "$dest"`, "mirror sync"],
  ["copy a file, keeping its times", r`cp -p -- "$file" "$file.bak"`, "backup"],
  ["pack a folder into an archive", r`tar -czf "$dest/$name.tar.gz" -C "$src" .`, "tar tarball gz tgz backup"],
  ["unpack an archive", r`mkdir -p "$dest" && tar -xf "$archive" -C "$dest"`, "extract tar untar"],
  ["what an archive holds", r`tar -tf "$archive"`, "tar tarball inside contain"],
  ["compress each matching file", r`find "$dir" -type f -name '*.ext' -exec gzip {} +`, "gzip"],
  ["make matching files executable", r`find "$dir" -type f -name '*.ext' -exec chmod +x {} +`, "chmod permission"],
  ["a file's size in bytes", r`wc -c < "$file"`, "big large"],
  ["a file's permissions and owner", r`stat -c '%a %U' "$file"`, "mode own"],
];

const SEARCHING: readonly Idiom[] = [
  ["count the lines of a file", r`wc -l < "$file"`, "long"],
  ["count the lines that contain a word", r`grep -c 'word' "$file"`, "entries mention"],
  ["count every occurrence of a word", r`grep -ow 'word' "$file" | wc -l`, "times appear occur often"],
  ["count matching lines in many files together", r`grep -rh 'word' "$dir" | wc -l`, "total across all"],
  [
    "count the lines of all files",
    r`find "$dir" -type f -name '*.ext' -exec cat {} + | wc -l`,
    "total across together code folder",
  ],
  [
    "lines of each file, longest first",
    r`find "$dir" -type f -exec grep -Hc '' {} + | sort -t: -k2 -rn`,
    "most count per",
  ],
  ["matches in each file, most first", r`grep -rc 'word' "$dir" | sort -t: -k2 -rn`, "which count per"],
  ["the files that contain a word", r`grep -rl 'word' "$dir"`, "which mention search define use import call reference"],
  ["count the files that contain a word", r`grep -rl 'word' "$dir" | wc -l`, "mention"],
  ["names of the files that lack a word", r`grep -rL 'word' "$dir"`, "without missing not contain"],
  [
    "search for a word (giving file name and line number)",
    r`grep -rnF -- "$word" "$dir"`,
    "where grep number line todo pattern string text",
  ],
  [
    "lines that are neither blank nor comments",
    r`grep -cvE '^[[:space:]]*(#|$)' "$file"`,
    "count ignoring empty active",
  ],
  ["search compressed and plain files alike", r`zcat -f "$dir"/* | grep -c 'word'`, "gz gzip rotated"],
  ["the first or last matching line", r`grep 'word' "$file" | tail -n 1`, "latest recent when time"],
  ["the value of a setting", r`sed -n 's/^key *= *//p' "$file"`, "config conf set ini port option"],
  ["the lines of one section", r`sed -n '/^\[name\]/,/^\[/p' "$file"`, "ini between block"],
  ["the word after a phrase", r`grep -oE 'phrase [^ ]+' "$file" | awk '{ print $NF }'`, "extract"],
  ["extract IP addresses from free text", r`grep -oE '([0-9]{1,3}\.){3}[0-9]{1,3}' "$file"`, "ipv4"],
  ["extract email addresses from free text", r`grep -oE '[[:alnum:]._+-]+@[[:alnum:].-]+' "$file"`, "mail"],
  ["extract URLs", r`grep -oE 'https?://[^ "<>]+' "$file"`, "link"],
  ["a field of a JSON file", r`jq -r '.key' "$file"`],
  ["count the items of a JSON array that match", r`jq '[.[] | select(.key == "value")] | length' "$file"`],
];

const COLUMNS: readonly Idiom[] = [
  [
    "count the rows with a value in field N",
    r`awk '$N == "value"' "$file" | wc -l`,
    "matching column request entries record row",
  ],
  [
    "count the rows where column N is above a limit",
    r`awk -F, 'NR > 1 && $N > 100' "$file" | wc -l`,
    "more than over greater exceed slower longer",
  ],
  ["count the rows where field N is in a range", r`awk '$N >= 10 && $N < 20' "$file" | wc -l`, "between"],
  [
    "the most frequent value of field N",
    r`awk '{ print $N }' "$file" | sort | uniq -c | sort -rn | head -n 1`,
    "common often top busiest",
  ],
  [
    "the most frequent value of field N in matching lines",
    r`grep 'word' "$file" | awk '{ print $N }' | sort | uniq -c | sort -rn | head -n 1`,
    "common often who",
  ],
  ["count each value (how often it occurs)", r`sort | uniq -c | sort -rn`, "frequency tally top group common frequent"],
  ["count the distinct values of field N", r`awk '{ print $N }' "$file" | sort -u | wc -l`, "unique different"],
  ["sum column N", r`awk -F, 'NR > 1 { sum += $N } END { print sum + 0 }' "$file"`, "total add csv"],
  [
    "sum column N where column M has a value",
    r`awk -F, '$M == "value" { sum += $N } END { print sum + 0 }' "$file"`,
    "total add much matching",
  ],
  [
    "sum column N for each value of column M, highest first",
    r`awk -F, 'NR > 1 { sum[$M] += $N } END { for (k in sum) print sum[k], k }' "$file" | sort -rn`,
    "total per most overall group",
  ],
  ["average of column N", r`awk -F, 'NR > 1 { sum += $N; n++ } END { print sum / n }' "$file"`, "mean"],
  [
    "the row with the highest value in column N",
    r`tail -n +2 "$file" | sort -t, -kN,Ngr | head -n 1`,
    "maximum max largest slowest longest expensive",
  ],
  [
    "the row with the lowest value in column N",
    r`tail -n +2 "$file" | sort -t, -kN,Ng | head -n 1`,
    "minimum min smallest fastest cheapest least",
  ],
  [
    "use a shell variable as the column in awk",
    r`awk -F, -v n="$col" 'NR > 1 { print $n }' "$file"`,
    "number given argument",
  ],
  [
    "fields of a web server's log (1 is the IP address, 7 the URL, 9 the status)",
    r`awk '{ print $1 }' "$file"`,
    "access nginx apache ip address url status",
  ],
  ["print a column by its number", r`cut -d, -f"$n" "$file"`, "csv field extract"],
  [
    "the number of a column by its header",
    r`head -n 1 "$file" | tr , '\n' | grep -nxF -- "$name" | cut -d: -f1`,
    "csv named",
  ],
  ["lines that occur more than once", r`sort "$file" | uniq -d`, "duplicate repeated twice"],
  ["all lines whose first N characters repeat", r`sort | uniq -D -w N`, "duplicate same identical"],
  ["drop repeated lines, keeping the order", r`awk '!seen[$0]++' "$file"`, "unique dedupe deduplicate"],
  ["lines of one file that are not in another", r`grep -vxFf "$other" "$file"`, "missing only but"],
  ["lines that are in both files", r`grep -xFf "$other" "$file"`, "common shared also"],
  [
    "the words of a text (one on each line)",
    r`tr -cs '[:alpha:]' '\n' < "$file" | tr '[:upper:]' '[:lower:]'`,
    "split frequency",
  ],
  ["count the words of a file", r`wc -w < "$file"`],
  ["lines longer than N characters", r`awk -v n="$n" 'length > n { print FILENAME ":" FNR }' "$file"`, "length width"],
  ["a range of lines", r`sed -n '10,20p' "$file"`, "nth"],
];

const EDITING: readonly Idiom[] = [
  ["replace text in a file", r`sed -i 's/old/new/g' "$file"`, "substitute change set"],
  [
    "replace text in many files",
    r`find "$dir" -type f -name '*.ext' -exec sed -i "s|$old|$new|g" {} +`,
    "substitute all every",
  ],
  ["delete matching lines of a file", r`sed -i '/pattern/d' "$file"`, "remove blank strip"],
  ["strip white space at the ends of lines", r`sed -i 's/[[:space:]]*$//' "$file"`, "trailing whitespace trim"],
  ["convert CRLF line endings to LF", r`sed -i 's/\r$//' "$file"`, "windows dos unix carriage"],
  ["append a line unless it is there", r`grep -qxF -- "$line" "$file" || echo "$line" >> "$file"`, "add"],
  ["insert a line at the top of a file", r`sed -i '1i text' "$file"`, "prepend header add"],
  ["join CSV files, keeping one header", r`awk 'NR == 1 || FNR > 1' "$@"`, "merge concatenate combine"],
];

const SCRIPTING: readonly Idiom[] = [
  ["an argument with a default", `name=\${1:-default}`, "optional omitted"],
  [
    "fail with a message",
    r`[ -e "$path" ] || { echo "not found: $path" >&2; exit 1; }`,
    "error exit exist stderr missing",
  ],
  [
    "check that a value is a whole number",
    r`[[ $n =~ ^[0-9]+$ ]] || { echo "not a number: $n" >&2; exit 2; }`,
    "validate integer",
  ],
  ["a name with today's date", r`name="$(basename "$src")-$(date +%F)"`, "timestamp dated current time"],
  ["a temporary file that is removed at the end", r`tmp=$(mktemp); trap 'rm -f "$tmp"' EXIT`, "temp"],
  [
    "whether a program is installed",
    r`command -v "$name" > /dev/null || echo "$name is missing"`,
    "command available path",
  ],
  [
    "try a command several times",
    r`for ((i = 1; i <= tries; i++)); do "$@" && break; sleep 1; done`,
    "retry until attempt",
  ],
  ["numbers with leading zeros", r`printf '%03d\n' "$n"`, "pad sequential numbered"],
  ["a random string", r`head -c 512 /dev/urandom | tr -dc 'A-Za-z0-9' | cut -c "1-$length"`, "password token generate"],
  ["add up numbers from standard input", r`awk '{ sum += $1 } END { print sum + 0 }'`, "stdin sum total"],
];

const SYSTEM: readonly Idiom[] = [
  ["how full each disk is", "df -h", "space free usage filesystem partition"],
  [
    "disks over a percentage",
    r`df -P | awk -v limit="$limit" 'NR > 1 && $5 + 0 > limit { print $6, $5 }'`,
    "threshold warn usage full",
  ],
  ["memory in use", "free -h", "ram swap"],
  ["processes by memory", "ps -eo pid,%mem,comm --sort=-%mem | head -n 6", "ram running"],
  ["processes by CPU", "ps -eo pid,%cpu,comm --sort=-%cpu | head -n 6", "load running"],
  ["whether a process is running", r`pgrep -a "$name"`, "pid daemon"],
  ["listening ports", "ss -ltnp", "socket open tcp"],
  ["the machine's network addresses", "ip -brief address", "interface"],
  ["a service's state", r`systemctl is-active "$name"`, "systemd unit"],
  ["a service's journal", r`journalctl -u "$name" -n 30 --no-pager`, "systemd"],
  ["the HTTP status of a URL", r`curl -s -o /dev/null -w '%{http_code}' --max-time 10 "$url"`, "website site health"],
  ["whether a host is reachable", r`ping -c 1 -W 2 "$host" > /dev/null`, "server"],
  ["count git commits", "git rev-list --count HEAD", "repository"],
  ["git commits by author, most first", "git shortlog -sn HEAD", "who contributor repository"],
  [
    "the last git commit that touched a file",
    r`git log -1 --format='%h %an %ad %s' -- "$file"`,
    "who when changed repository",
  ],
  ["uncommitted changes in git", "git status --short", "modified untracked repository"],
  ["commit all changes in git", r`git add -A && git commit -m "$message"`],
];

export const IDIOMS: readonly Idiom[] = [FINDING, FILE_WORK, SEARCHING, COLUMNS, EDITING, SCRIPTING, SYSTEM].flat();
