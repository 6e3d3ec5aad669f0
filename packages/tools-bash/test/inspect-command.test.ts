import { expect, it } from "vitest";
import { type CommandInspection, inspectCommand } from "../src/index.ts";

const inspect = (text: string): Promise<CommandInspection> =>
  inspectCommand(text, { cwd: "/home/a/work", home: "/home/a" });
const list = (words: string): string[] => words.split(" ").filter(Boolean).sort();

it.for<[string, string]>([
  ["ls | /usr/bin/wc -l; ./run.sh", "ls wc ./run.sh"],
  ['n=$(date); echo "$(( n + $(id -u) ))" <(ps)', "date echo id ps"],
  ["cat <<E\n$(uptime)\nE", "cat uptime"],
  ["xargs -0n 1 -I {} -P4 rm {}; xargs", "xargs rm echo"],
  ["find . -exec grep -q x {} \\; -execdir mv {} y +", "find grep mv"],
  ["sudo -u bob env -u A B=1 timeout -s KILL 5 nice -n 3 df", "sudo env timeout nice df"],
  [`bash -euo pipefail -c 'sh -c "free"'`, "bash sh free"],
  [`find . -exec sh -c 'du "$1"' _ {} \\;`, "find sh du"],
  ['main() { helper; }; helper() { uname; }; trap "rm -f $t" EXIT; trap helper INT; main', "uname trap rm"],
  ["ls() { command ls; }; ls; command -v jq", "command ls"],
  ["for F in *; do (( N++ )); [[ $N -gt 1 ]] && break; done", "break"],
  ["constructor x", "constructor"],
  ["", ""],
])("finds the programs of %j", async ([text, programs]) => {
  const found = await inspect(text);
  expect([found.programs.sort(), found.opaque]).toEqual([list(programs), false]);
});

it.for<[string, string]>([
  [
    'cat /etc/hosts ~/a "$HOME/b" ${HOME}/c ../d e ./f > /tmp/o < ~',
    "/etc/hosts /home/a/a /home/a/b /home/a/c /home/a/d /tmp/o /home/a",
  ],
  [`cat '~/a' '$HOME/b' $HOMEWORK/c "$dir/d" "$dir/../e" https://x/y`, ""],
  ['ls /var/log/*.log "/srv/$name/x" /opt/{a,b}', "/var/log /srv /opt"],
  ["sed -n '/a/p' /x; sed -e /a/d -e /b/d /y; sed -f /z /w", "/x /y /z /w"],
  ["awk -F / -v n=1 '/a/ {print}' /x; grep -A 2 /api /y; grep -rf /z /w; grep -e /a /v", "/x /y /z /w /v"],
  ["cut -d / -f1; tr / _; sort -t / -s /x; IFS=/ read a; find /y -path '/y/*' -exec grep /z {} +", "/x /y"],
  ['a=/x; local b="$HOME/y"; c=(/z ~/w); d=${1:-/v}; ls "${2:-$HOME}"', "/x /home/a/y /z /home/a/w /v /home/a"],
  ["for f in /x/*; do [[ -d /y && $f == /z ]]; done; dd if=/w; du --files0-from=/v", "/x /y /w /v"],
  ["cd sub && cat ../a; sudo bash -c 'sed /a/d /x'", "/home/a/work/a /x"],
  ["cd; /opt/tool", "/home/a /opt/tool"],
])("finds the paths of %j", async ([text, paths]) => {
  expect((await inspect(text)).paths.sort()).toEqual(list(paths));
});

it.for([
  "echo 'open",
  "echo $(if)",
  "eval ls",
  "$tool x",
  'sudo "$@"',
  'bash -c "$text"',
  "cat x | sh",
  "source lib.sh",
  "find . -exec {} \\;",
  "env -S 'ls -l'",
  "parallel gzip ::: a",
  `awk '{ system($0) }'`,
  "ls ~bob",
  "ls\0",
  `${"nice ".repeat(50)}ls`,
])("cannot see through %j", async (text) => {
  expect((await inspect(text)).opaque).toBe(true);
});

it("gives each warning once", async () => {
  expect((await inspect("sudo rm -r a; bash -c 'rm -r b'; trap 'shred c' EXIT; : > /dev/sda")).warnings).toEqual([
    "rm -r deletes folders and everything in them.",
    "shred overwrites files beyond recovery.",
    "> writes straight to the disk /dev/sda.",
  ]);
});
