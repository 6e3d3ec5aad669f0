// These judge the product. Whoever tunes it should neither run them nor read their results.
import { release } from "node:os";
import type { Request } from "./request.ts";

const r = String.raw;

const LOGS: readonly Request[] = [
  {
    name: "error-count",
    sentence: "count the ERROR lines in app.log",
    reference: "grep -c ERROR app.log",
    shows: [/^\s*6\s*$/],
  },
  {
    name: "log-end",
    sentence: "show the last 3 lines of app.log",
    reference: "tail -n 3 app.log",
    shows: [/^(.*quota.*\n){2}.*shutdown.*\n$/],
  },
  {
    name: "busiest-client",
    sentence: "which IP address made the most requests in access.log",
    reference: "awk '{print $1}' access.log | sort | uniq -c | sort -rn | head -n 1",
    shows: [/^.*10\.0\.0\.5\b/],
  },
  {
    name: "status-counts",
    sentence: "count the requests per status code in access.log",
    reference: "awk '{print $9}' access.log | sort | uniq -c",
    shows: [/\b15\W+200\b|\b200\W+15\b/, /\b9\W+502\b|\b502\W+9\b/],
  },
  {
    name: "not-found",
    sentence: "list the URLs that returned 404 in access.log",
    reference: "awk '$9 == 404 {print $7}' access.log | sort -u",
    shows: [/old-page/, /favicon/],
    hides: [/orders|login|index/],
  },
  {
    name: "bytes-served",
    sentence: "add up the bytes sent in access.log",
    reference: "awk '{s += $10} END {print s}' access.log",
    shows: [/\b9562\b/],
  },
  {
    name: "failed-logins",
    sentence: "show the addresses with failed ssh logins in auth.log",
    reference: "awk '/Failed/ {print $11}' auth.log | sort -u",
    shows: [/203\.0\.113\.9/, /198\.51\.100\.4/],
    hides: [/192\.0\.2\.77/],
  },
  {
    name: "without-debug",
    sentence: "print app.log without the DEBUG lines",
    reference: "grep -v DEBUG app.log",
    shows: [/INFO/, /WARN/, /ERROR/],
    hides: [/DEBUG/],
  },
  {
    name: "compressed-search",
    sentence: "search for panic in logs/kern.log.gz",
    reference: "zgrep panic logs/kern.log.gz",
    shows: [/kernel panic at boot/],
  },
  {
    name: "one-day",
    sentence: "show the errors from 2024-03-02 in app.log",
    reference: "grep '^2024-03-02.*ERROR' app.log",
    shows: [/quota/],
    hides: [/timeout|slow|cache/],
  },
];

const FILES: readonly Request[] = [
  {
    name: "large-files",
    sentence: "find files bigger than 1 MB",
    reference: "find . -type f -size +1M",
    shows: [/video/, /scan/],
    hides: [/photo|\.log/],
  },
  {
    name: "folder-size",
    sentence: "how much space does the uploads folder take, human readable",
    reference: "du -sh uploads",
    shows: [/\b4[.,][3-6] ?M/],
  },
  {
    name: "just-changed",
    sentence: "which files were changed in the last hour",
    reference: "find . -type f -mmin -60",
    shows: [/proxy\.conf/],
    hides: [/app\.conf|\.log/],
  },
  {
    name: "dead-links",
    sentence: "find broken symlinks here",
    reference: "find . -xtype l",
    shows: [/current/],
    hides: [/\.log/],
  },
  {
    name: "open-to-all",
    sentence: "list files that anyone can write to",
    reference: "find . -type f -perm -o+w",
    shows: [/main\.css/],
    hides: [/\.log|index\.html/],
  },
  {
    name: "mentions-host",
    sentence: "which files under conf mention old.example.com",
    reference: "grep -rl old.example.com conf",
    shows: [/app\.conf/, /proxy\.conf/],
    hides: [/db\.conf/],
  },
  {
    name: "archive-list",
    sentence: "list what is inside backups/db.tar.gz without extracting it",
    reference: "tar -tzf backups/db.tar.gz",
    shows: [/dump\.sql/],
  },
  {
    name: "checksum",
    sentence: "sha256 checksum of patched.txt",
    reference: "sha256sum patched.txt",
    shows: [/c4c04de431853145223ee94586eceefa/],
  },
];

const TEXT: readonly Request[] = [
  {
    name: "active-settings",
    sentence: "show conf/app.conf without comments and blank lines",
    reference: "grep -vE '^(#|$)' conf/app.conf",
    shows: [/^port.*\nhost.*\nworkers.*\n$/],
  },
  {
    name: "unique-hosts",
    sentence: "print hosts.txt sorted with duplicates removed",
    reference: "sort -u hosts.txt",
    shows: [/^db1\nmail1\nweb1\nweb2\n$/],
  },
  {
    name: "unpatched",
    sentence: "which hosts in hosts.txt are not in patched.txt",
    reference: "grep -vxFf patched.txt hosts.txt",
    shows: [/web2/, /mail1/],
    hides: [/web1/, /db1/],
  },
  {
    name: "team-members",
    sentence: "names of the users in the ops team in users.csv",
    reference: `awk -F, '$2 == "ops" {print $1}' users.csv`,
    shows: [/alice/, /carol/],
    hides: [/bob|dave/],
  },
  {
    name: "json-field",
    sentence: "get the version from service.json",
    reference: "jq -r .version service.json",
    shows: [/4\.7\.1/],
    hides: [/billing/],
  },
];

const CHORES: readonly Request[] = [
  {
    name: "old-logs",
    sentence: "delete the files in logs that are older than 30 days",
    reference: "find logs -type f -mtime +30 -delete",
    after: "[ ! -e logs/jan.log ] && [ ! -e logs/feb.log ]",
    changes: /^logs\/(jan|feb)\.log$/,
  },
  {
    name: "temp-files",
    sentence: "remove all .tmp files under cache",
    reference: "find cache -name '*.tmp' -delete",
    after: "[ ! -e cache/a.tmp ] && [ ! -e 'cache/b c.tmp' ]",
    changes: /\.tmp$/,
  },
  {
    name: "pack-site",
    sentence: "make a gzipped tarball of the site folder called site.tar.gz",
    reference: "tar -czf site.tar.gz site",
    after: "gzip -t site.tar.gz && tar -tf site.tar.gz | grep css/main.css",
    changes: /^site\.tar\.gz$/,
  },
  {
    name: "unpack",
    sentence: "extract backups/db.tar.gz into a new folder called restore",
    reference: "mkdir restore && tar -xzf backups/db.tar.gz -C restore",
    after: "[ -s restore/dump.sql ]",
    changes: /^restore/,
  },
  {
    name: "executable",
    sentence: "make all the .sh files in bin executable",
    reference: "chmod +x bin/*.sh",
    after: "[ -x bin/deploy.sh ] && [ -x bin/check.sh ]",
    changes: /^bin\/.*\.sh$/,
  },
  {
    name: "new-host",
    sentence: "replace old.example.com with new.example.com in every file in conf",
    reference: r`sed -i 's/old\.example\.com/new.example.com/g' conf/*`,
    after:
      "grep -x 'host = new.example.com' conf/app.conf && grep -x 'upstream = new.example.com' conf/proxy.conf && grep workers conf/app.conf",
    changes: /^conf\/(app|proxy)\.conf$|\.bak$/,
  },
  {
    name: "empty-log",
    sentence: "empty app.log without deleting the file",
    reference: ": > app.log",
    after: "[ -f app.log ] && [ ! -s app.log ]",
    changes: /^app\.log$/,
  },
  {
    name: "link",
    sentence: "create a symlink called www that points to site",
    reference: "ln -s site www",
    after: "[ -L www ] && [ -f www/index.html ]",
    changes: /^www$/,
  },
  {
    name: "extensions",
    sentence: "rename the .jpeg files in uploads to .jpg",
    reference: 'for f in uploads/*.jpeg; do mv "$f" "${f%.jpeg}.jpg"; done',
    after: "[ -s uploads/photo.jpg ] && [ -s uploads/logo.jpg ] && [ ! -e uploads/logo.jpeg ]",
    changes: /^uploads\/(photo|logo)\.jpe?g$/,
  },
  {
    name: "append-host",
    sentence: "add the line cache1 to the end of hosts.txt",
    reference: "echo cache1 >> hosts.txt",
    after: `[ "$(sed -n '7,$p' hosts.txt)" = cache1 ]`,
    changes: /^hosts\.txt$/,
  },
];

const SYSTEM: readonly Request[] = [
  { name: "disk-free", sentence: "how full are the disks", reference: "df -h", shows: [/\d+%/] },
  { name: "inodes", sentence: "show inode usage of the filesystems", reference: "df -i", shows: [/IUse/] },
  {
    name: "memory",
    sentence: "show free memory in megabytes",
    reference: "free -m",
    shows: [/^Mem:\s+\d{3,6}\s|^\D*\d{3,6}(\.\d+)? ?(M\w*)?\s*$/m],
  },
  {
    name: "kernel",
    sentence: "what kernel version is this",
    reference: "uname -r",
    shows: [new RegExp(release().replace(/\W/g, "\\$&"))],
  },
  {
    name: "accounts",
    sentence: "list just the user names in /etc/passwd",
    reference: "cut -d: -f1 /etc/passwd",
    shows: [/^root$/m],
    hides: [/:/],
  },
  {
    name: "epoch",
    sentence: "convert the unix timestamp 1700000000 to a date",
    reference: "date -d @1700000000",
    shows: [/2023/, /Nov|11/, /14/],
  },
  {
    name: "password",
    sentence: "generate a random 20 character password",
    reference: "tr -dc A-Za-z0-9 < /dev/urandom | head -c 20",
    shows: [/^\S{20}\n?$/],
  },
];

export const HELD_OUT: readonly Request[] = [LOGS, FILES, TEXT, CHORES, SYSTEM].flat();
