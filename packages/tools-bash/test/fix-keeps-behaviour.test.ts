import { spawnSync } from "node:child_process";
import { needsPrograms, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { fix } from "./fix-kit.ts";

const FILES = {
  "a.txt": "one\n",
  "b.txt": "two\n",
  conf: "given='a.txt b.txt'\n",
  strict: "set -e\ndeclare -A map\n",
  show: 'echo "$host"\n',
};
const ENVIRONMENT = { PATH: process.env.PATH, FILES: "a.txt b.txt", WHAT: "a.txt b.txt", MATCH: "*.txt" };

beforeEach((context) => needsPrograms(context, "shellcheck", "dash"));

function run(shell: string, text: string, command = ". ./s.sh") {
  const cwd = tempFolder({ ...FILES, "s.sh": text });
  const { stdout, status } = spawnSync(shell, ["-c", command], { cwd, env: ENVIRONMENT, encoding: "utf8" });
  return { stdout, status };
}

/** The lines share one script, since starting ShellCheck is what takes time. */
async function expectSame(shell: string, lines: string[], { command = ". ./s.sh", port = false } = {}) {
  const text = `#!/bin/${shell === "dash" ? "sh" : shell}\n${lines.join("\n")}\n`;
  const repair = await fix(text, port);
  const before = run(shell, text, command);
  expect(before.stdout).not.toBe("");
  expect(run(shell, repair.text, command)).toEqual(before);
  return repair.text;
}

describe("a fixed script does the same", () => {
  it("when the environment or `set` gives it a list or a glob", async () => {
    const fixed = await expectSame("bash", [
      '[ -z "$FILES" ] && FILES=a.txt; cat $FILES',
      "WHAT=${WHAT:-a.txt}; cat $WHAT",
      "cat ./$MATCH",
      "set -- '*.txt'; cat $1",
      "WAIT=${WAIT:-0}; sleep $WAIT",
    ]);
    expect(fixed).toContain('sleep "$WAIT"');
  });

  it("when a sourced file sets its variables and options, or reads its variables", async () => {
    const fixed = await expectSame("bash", [
      "given=$(pwd); . ./conf; cat $given",
      "for host in a b; do . ./show; done",
      ". ./strict",
      'key=${1:-x}; map[$key]=1; echo "${!map[@]}"',
      'count() { local n=$(grep -c zzz a.txt); echo "$n"; }; count',
      "here=$(pwd); test -d $here",
    ]);
    expect(fixed).toContain('test -d "$here"');
  });

  it("when a script with set -e sources it", async () => {
    const library = ['count() { local n=$(grep -c zzz a.txt); echo "$n"; }'];
    await expectSame("bash", library, { command: "set -e; . ./s.sh; count" });
  });

  it("when a declaration's value reads a status, an outer variable or IFS", async () => {
    await expectSame("bash", [
      'status() { false; local text="$? $(uname)"; echo "$text"; }; status',
      'below() { echo "$dir/x"; }',
      'enter() { local dir=$(below); echo "$dir"; }; dir=top; enter',
      'join() { local IFS=,; echo "all $@"; }; join a b',
    ]);
  });

  it("when a test relies on splitting or on the number of its operands, and under set -u", async () => {
    await expectSame("bash", [
      'state=$(echo "link: up" | cut -d: -f2); [ $state = up ] && echo up',
      '[ ! "$state" -o "$state" ] && echo negated',
      "set -u; [ -d none ] && file=$(pwd); ls $file a.txt",
    ]);
  });

  it.for([false, true])("under dash, whose echo reads escapes (porting: %s)", async (port) => {
    const lines = ['red="\\033[31m"; echo -n "$red"', 'echo "a\\tb"', 'f() { local given=; . ./conf; echo "$given"; }'];
    await expectSame("dash", [...lines, "given=; f"], { port });
  });

  it("when it prints its help by line number", async () => {
    await expectSame("bash", ["export HERE=$(pwd)", "# Help", 'sed -n 3p "$0"'], { command: "bash s.sh" });
  });

  it("since it keeps bash if it sources a file by a bare name", async () => {
    expect((await fix("#!/bin/bash\n. conf\n", true)).bashOnly()).toBe("line 2 still needs bash");
  });

  it("when a ported test holds a sum", async () => {
    await expectSame("bash", ["n=1", '[[ "$n + 1" -eq 2 ]] && echo two'], { port: true });
  });
});

describe("a fix that changes what a script does", () => {
  it.for([
    ["bash", "if [ $1 != keep ]; then echo removing; fi", "may now be true"],
    ["bash", "[ $1 = a -o -d . ] && echo either", "empty"],
    ["bash", 'for x in a, b; do echo "$x"; done', "as ShellCheck suggests"],
    ["bash", 'log() { echo "note: $@"; }', "IFS"],
    ["sh", "mkdir d/{a,b}", "braces"],
    ["sh", "[[ $1 == $2 ]] && echo same", "no longer as a pattern"],
  ])("says so, in %s: %s", async ([shell, line, effect]) => {
    const { effects } = (await fix(`#!/bin/${shell}\n${line}\n`)).result();
    expect(effects).toContainEqual({ line: 2, text: expect.stringContaining(effect) });
  });

  it("is not made in a script that reads data from its own file", async () => {
    const text = '#!/bin/sh\nexport A=$(pwd)\ntail -n +5 "$0"\nexit\necho `data`\n';
    await expect(fix(text)).rejects.toThrow("reads from its own file");
  });
});
