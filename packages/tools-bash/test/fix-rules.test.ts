import { spawnSync } from "node:child_process";
import { needsPrograms, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { fix } from "./fix-kit.ts";

const FILES = { "a.txt": "one\ntwo\n", "b.txt": "three\n", "d/c.txt": "four\n" };
const ARGUMENTS = [["a.txt", "d"], ["b.txt", "3"], []];

beforeEach((context) => needsPrograms(context, "shellcheck", "dash"));

function behaviour(shell: string, script: string) {
  return ARGUMENTS.map((args) => {
    const options = { cwd: tempFolder(FILES), input: "x\\y z\n", encoding: "utf8" } as const;
    const { stdout, status } = spawnSync(shell, ["-c", script, "s.sh", ...args], options);
    return { stdout, status };
  });
}

/** Each pair is a line and what it becomes. They share one script, since starting ShellCheck is what takes time. */
async function expectFixes(shebang: string, pairs: string[][], { port = false } = {}) {
  const [before, after] = [0, 1].map(
    (side) => `${shebang}\n${pairs.map((pair) => pair[side] ?? pair[0]).join("\n")}\n`,
  );
  const repair = await fix(before, port);
  expect(repair.text).toBe(after);
  const shell = shebang.includes("bash") ? "bash" : "dash";
  expect(behaviour(port ? "dash" : shell, after)).toEqual(behaviour(shell, before));
  return repair;
}

describe("quoting", () => {
  it("quotes a single value, and lets a missing argument vanish as before", async () => {
    await expectFixes("#!/bin/bash", [
      ["file=$1"],
      ["wc -l $file", 'wc -l ${file:+"$file"}'],
      ["for f in *.txt; do head -n1 $f; done", 'for f in *.txt; do head -n1 "$f"; done'],
      ["ls $(dirname $0)/d/*.txt", 'ls "$(dirname "$0")"/d/*.txt'],
      ["printf '<%s>' $@", `printf '<%s>' "$@"`],
      ["touch new $2 && echo touched", 'touch new ${2:+"$2"} && echo touched'],
      ["[ $# -eq 2 ] || exit 2"],
      ["cat $1", 'cat "$1"'],
    ]);
  });

  it.for([
    ['FLAGS="-l -a"\nls $FLAGS d | wc -l', "several words"],
    ["opts=$1\nprintf '<%s>' $opts", "several words"],
    ["printf '<%s>' $CFLAGS", "several words"],
    ["g='*.txt'\nprintf '<%s>' $g", "glob"],
    ["g='*.txt'\nh=d/$g\n[ -f $h ]", "glob"],
    ["printf '<%s>' $(cat a.txt)", "one word or several"],
    ["x=$(cat a.txt)\necho $x", "one word or several"],
    ["wc -l $(ls ./*.txt)", "several words"],
    ['[ -n "$1" ] && v=-n\ncat $v a.txt', "empty"],
    ["v=\n[ -n \"$1\" ] && v=$1\nprintf '<%s>' $v x", "empty"],
    ["x=$1\nfor w in $x; do echo \"$w\"; done\nprintf '<%s>' $x", "several words"],
    ["show() { printf '<%s>' $1; }\nshow 'a b'", "several words"],
    ["show() { printf '<%s>' $@; }\nshow '-a -b'", "several words"],
    ["x=$1\nx=\"$x $2\"\nprintf '<%s>' $x", "several words"],
    ["x=$1\nfor i in 1 2; do printf '<%s>' \"$i\" $x; x='a b'; done", "several words"],
    ["more() { x='a b'; }\nx=$1\nmore\nprintf '<%s>' $x", "several words"],
    ["IFS=:\nx=$1\nprintf '<%s>' $x", "IFS"],
    ["x=$1\neval $x", "code"],
    ["timeout 5 $1", "code"],
  ])("leaves %j, and says why", async ([body, reason]) => {
    const text = `#!/bin/bash\n${body}\n`;
    const repair = await fix(text);
    expect(repair.text).toBe(text);
    expect(repair.result().left.map((left) => left.reason)).toContainEqual(expect.stringContaining(reason));
  });
});

describe("the rules", () => {
  it("mend common warnings, and the script does the same", async () => {
    await expectFixes("#!/bin/sh", [
      [
        '[ "$1" = a.txt -o "$1" = b.txt -a -d "$2" ] && echo x',
        '[ "$1" = a.txt ] || { [ "$1" = b.txt ] && [ -d "$2" ]; } && echo x',
      ],
      ['false && [ -z "$1" -o -n "$1" ] && echo y', 'false && { [ -z "$1" ] || [ -n "$1" ]; } && echo y'],
      ['if ! [ -n "$1" -a -d "$2" ]; then echo z; fi', 'if ! { [ -n "$1" ] && [ -d "$2" ]; }; then echo z; fi'],
      ["n=outer"],
      ['f() { local n="$1" m; m=2; echo "$n$m"; }', 'f() { f_n="$1"; unset m; m=2; echo "$f_n$m"; }'],
      ['f inner; echo "$n"'],
      ['echo -n "$n" a', `printf '%s %s' "$n" a`],
      ['while read -r a b; do echo "$b"; done', 'while read -r _ b; do echo "$b"; done'],
      ["x=`echo a | sed 's/a/\\\\\\\\/'`", "x=$(echo a | sed 's/a/\\\\/')"],
      ["p= q=1", "p='' q=1"],
      ['printf "%s" "$x$p$q"'],
      ["find d -name '*.txt' | xargs cat", "find d -name '*.txt' -print0 | xargs -0 cat"],
      ['for t in $(ls ./*.log); do echo "$t"; done', 'for t in ./*.log; do [ -e "$t" ] || continue; echo "$t"; done'],
      ["tmp=$(mktemp -p .)"],
      ['trap "rm $tmp" 0 13', `trap 'rm "$tmp"' 0 PIPE`],
      ["echo HEAD^{tree}", "echo HEAD^'{tree}'"],
    ]);
  });

  it("stop a script, a function or a subshell after a failed cd, and say so", async () => {
    const repair = await expectFixes("#!/bin/bash", [
      ["f() { cd ../d; ls; }", "f() { cd ../d || return; ls; }"],
      ["here=`cd \\`dirname a.txt\\`; ls`", 'here=$(cd "$(dirname a.txt)" || exit; ls)'],
      ["cd d", "cd d || exit"],
      ['f; echo "$here"'],
    ]);
    expect(repair.result().effects.map(({ line }) => line)).toEqual([2, 3, 4]);
  });

  it.for([
    ['#!/bin/bash\nset -e\nf() { local n=$(grep -c zzz a.txt); echo "$n"; }\nf', "act on a failure"],
    ['#!/bin/sh\nset -e\n[ -n "$1" -a -n "$2" ]\necho on', "set -e"],
    ['#!/bin/sh\nf() { local n="$1"; [ "$n" = 0 ] || f 0; echo "$n"; }\nf 1', "call itself"],
    ['#!/bin/sh\ng() { echo "$n"; }\nf() { local n=1; echo "$n"; g; }\nf', "g uses"],
    ["# shellcheck shell=bash\ncd d\nls", "sourced"],
    ['#!/bin/sh\nwhile read line; do echo "$line"; done', "backslashes"],
    ["#!/bin/sh\nread NAME\nexport NAME\nenv", "backslashes"],
    ['#!/bin/sh\nt=$(mktemp)\ntrap "rm $t" 0\nt=$1\necho "$t"', "another value"],
    ["#!/bin/sh\nunused=1\necho on", "only you"],
  ])("leave %j, and say why", async ([text, reason]) => {
    const repair = await fix(text);
    expect(repair.text).toBe(text);
    expect(repair.result().left.map((left) => left.reason)).toContainEqual(expect.stringContaining(reason));
  });

  it("port bashisms, so that dash does what bash did", async () => {
    const repair = await expectFixes(
      "#!/bin/bash",
      [
        ['function f { echo -e "a\\t$1"; }', `f() { printf '%b\\n' "a\\t$1"; }`],
        ['if [[ ! -f $1 || $2 == d ]]; then f "$1"; fi', 'if [ ! -f "$1" ] || [ "$2" = d ]; then f "$1"; fi'],
        ["[[ $1 == *.txt ]] && echo text", 'case "$1" in *.txt) true ;; *) false ;; esac && echo text'],
        ["[[ $NONE -eq 0 ]] && echo zero", '[ "${NONE:-0}" -eq 0 ] && echo zero'],
        ["for ((i=0; i<3; i++)); do s+=$i; done", 'i=0\nwhile [ "$((i<3))" -ne 0 ]; do s=${s}$i; i=$((i + 1)); done'],
        ["((i *= 1 + 1))", "i=$((i * (1 + 1)))"],
        ['tr 0 x <<< "$s$i"', `printf '%s\\n' "$s$i" | tr 0 x`],
        ['read -r a b <<< "$1 $2"', "read -r a b <<EOF\n$1 $2\nEOF"],
        ["ls none &>/dev/null", "ls none >/dev/null 2>&1"],
        [`printf '%s' "$a" $'\\t' x{1,2} "$b"`, `printf '%s' "$a" "$(printf '\\t')" x1 x2 "$b"`],
      ],
      { port: true },
    );
    expect(repair.bashOnly()).toBeUndefined();
  });

  it("make a test of an unquoted value work, and say so", async () => {
    const repair = await fix("#!/bin/sh\nx=${1:-}\n[ -n $x ] && echo set\n");
    expect(repair.text).toContain('[ -n "$x" ]');
    expect(repair.result().effects).toEqual([{ line: 3, text: expect.stringContaining("now false") }]);
  });

  it("finish on variables that are all made from one another", async () => {
    const names = [..."abcdefghijklmn"];
    const lines = names.map((name) => `set_${name}() { ${name}="${names.map((other) => `$${other}`).join("")}"; }`);
    const repair = await fix(`#!/bin/bash\n${lines.join("\n")}\nwc -l $a\n`);
    expect(repair.result().left).toMatchObject([{ code: "SC2086" }]);
  });

  it("mend a BATS file too", async () => {
    const tests = (file: string) => `#!/usr/bin/env bats\n@test "it reads" {\n  f=$(mktemp)\n  wc -l ${file}\n}\n`;
    expect((await fix(tests("$f"))).text).toBe(tests('"$f"'));
  });

  it("see a bashism that a directive hides", async () => {
    const repair = await fix("#!/bin/bash\n# shellcheck disable=SC3030,SC3054\nx=(a b)\n", true);
    expect(repair.bashOnly()).toBe("line 3 still needs bash");
  });
});

describe("the model's reply", () => {
  const TEXT = '#!/bin/bash\nname=$1\ntouch "${name//a/b}" log\n';
  const VALUE = `$(printf '%s\\n' "$name" | sed 's/a/b/g')`;
  const RIGHT = `result=${VALUE}`;

  async function afterReply(reply: string) {
    const repair = await fix(TEXT, true);
    await repair.useModel({
      ask: async () => `\`\`\`sh\n${reply}\n\`\`\``,
      run: async (program) => spawnSync("bash", ["-c", program], { cwd: tempFolder(), encoding: "utf8" }).stdout,
    });
    return repair;
  }

  it("is kept if it does the same", async () => {
    const repair = await afterReply(RIGHT);
    expect(repair.text.split("\n")[2]).toBe(`touch "${VALUE}" log`);
    expect(repair.result().cleared).toEqual([{ severity: "warning", by: "model" }]);
  });

  it.for([
    ["# shellcheck disable=SC3060\nresult=${name//a/b}", "comment"],
    ["# result=${name//a/b}", "not one command"],
    [":", "other commands"],
    [`${RIGHT} || true`, "other commands"],
    [`export ${RIGHT}`, "other commands"],
    [`${RIGHT} 2>/dev/null`, "redirections"],
    ["result=", "lost the word name"],
    [RIGHT.replace("/g", "/"), "acts differently"],
    [RIGHT.replace('"$name"', "$name"), "split"],
    ['result="${name//a/b}"', "does not clear"],
  ])("is refused if it is %j", async ([reply, reason]) => {
    const repair = await afterReply(reply);
    expect([repair.text, repair.result().left[0].reason]).toEqual([TEXT, expect.stringContaining(reason)]);
  });
});
