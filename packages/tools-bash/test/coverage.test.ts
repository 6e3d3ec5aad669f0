import { join } from "node:path";
import { defineTool, fromByteString } from "@gaia/core";
import { type Files, needsPrograms, testToolbelt } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { chooseMutants } from "../src/bats/mutations.ts";
import { runnableCommands } from "../src/bats/runnable-commands.ts";
import { type BatsRun, openTestRunner, type ScriptCoverage, scriptTools } from "../src/index.ts";

/** Runs the tests in a.bats with their lines counted. */
async function measure(files: Files, tests: string): Promise<{ run: BatsRun; scripts: ScriptCoverage[] }> {
  let measured: Awaited<ReturnType<typeof measure>> | undefined;
  const tool = defineTool({
    name: "measure",
    description: "",
    policy: "allow",
    input: z.object({}),
    async run(_, context) {
      const file = { testFile: join(context.workspace.root, "a.bats"), script: { text: tests, faults: [] } };
      measured = await (await openTestRunner(context)).measure({ ...file, timeoutMs: 120_000, isolate: undefined });
      return { ok: true, data: {}, text: "", summary: "" };
    },
  });
  const { text } = await (await testToolbelt([tool], { files: { ...files, "a.bats": tests } })).call("measure", {});
  if (!measured) throw new Error(text);
  return measured;
}

/** "+" for a line that ran, "-" for one that did not, and "." for one that cannot. */
function marks({ source, commands }: ScriptCoverage): string[] {
  return fromByteString(source)
    .trimEnd()
    .split("\n")
    .map((code, index) => {
      const here = commands.filter(({ line }) => line === index + 1);
      return `${here.length === 0 ? "." : here.some(({ ran }) => ran) ? "+" : "-"} ${code}`;
    });
}
const unmarked = (marked: string): string => `${marked.replace(/^. /gm, "")}\n`;

const PORTABLE = `. #!/bin/sh
+ set -eC
+ umask 777
+ . ./lib.sh
. unused() {
-   echo never
. }
+ cat <<END |
. text $(echo größe)
. END
+   tr t T
+ value=$(
+   echo one \\
.     two
. )
+ false || code=$?
+ case $1 in
.   empty) ;;
+   a) echo "$value $code $-" ;;
.   *)
-     echo other
.     ;;
. esac
+ for each in 1 2; do
+   if [ "$each" = 3 ]; then
-     echo three
.   else
+     twice \`echo "$each"\`
.   fi
. done 7>/dev/null
+ : "\${2:?missing}"
- echo after`;
const LIBRARY = `. twice() {
+   echo "$1$1"
. }
. other() {
-   :
. }`;

describe("line coverage", () => {
  it("counts the lines that can run, in every shell and in sourced files, and changes no output", async (context) => {
    needsPrograms(context, "dash", "busybox", "zsh");
    const files = { "a.sh": unmarked(PORTABLE), "lib.sh": unmarked(LIBRARY), "original.txt": unmarked(PORTABLE) };
    const tests = ["bash", "dash", "busybox sh", "zsh -f"].map(
      (shell) => `@test "${shell}" {
  run env -i ${shell} original.txt a
  expected="$status \${output//original.txt/a.sh}"
  run env -i ${shell} a.sh a
  [[ $output == *TexT*"one two 1"*22*missing* && "$status $output" == "$expected" ]]
}\n`,
    );
    const { run, scripts } = await measure(
      { ...files, "original.txt": files["a.sh"].replace("/bin/sh", "/bin/cat") },
      tests.join(""),
    );
    expect(run.tests.map(({ status, output }) => status + output)).toEqual(Array(4).fill("passed"));
    expect(scripts.map(marks)).toEqual([PORTABLE.split("\n"), LIBRARY.split("\n")]);
  });

  it("leaves bash's own state alone, and follows a helper to the script that it sources", async () => {
    const script = `. report() {
+   local -a list=(a b)
+   false | true
+   echo "\${PIPESTATUS[*]} $LINENO $(<data) \${list[1]}"
+   [[ -n $_ ]] && ((1)) &&
+     (set -x; : traced) 2>&1
+   while read -r line; do
-     echo "$line"
.   done < <(:)
. }`;
    const files = { "a b.sh": unmarked(script), data: "d", "test_helper.bash": 'source "$BATS_TEST_DIRNAME/a b.sh"\n' };
    const tests = `load test_helper\n@test "t" {\n  run report\n  [[ $output == "1 0 4 d b"$'\\n'*"+ : traced" ]]\n}\n`;
    const { run, scripts } = await measure(files, tests);
    expect([run.tests, scripts.map(marks)]).toMatchObject([[{ status: "passed" }], [script.split("\n")]]);
  });

  it("says why a script has none", async () => {
    const files = { "crlf.sh": "echo a\r\n", "broken.sh": "echo\nif then\n" };
    const { scripts } = await measure(files, '@test "t" { : crlf.sh broken.sh; }\n');
    expect(scripts.map(({ unmeasured }) => unmeasured).sort()).toEqual([
      expect.stringMatching(/^line \d does not parse/),
      expect.stringContaining("CRLF"),
    ]);
  });
});

describe("mutants", () => {
  const source = `[ -n "$1" ] || exit 2\nname() { echo "$1"; }\nrm -rf "$(name "$1")"/*\necho done\nwhile [ -e f ]; do :; done\nexit 3\n`;
  const commands = runnableCommands(source).map(({ line }) => ({ line, ran: line < 6 }));
  const changes = (harmlessOnly: boolean): string[] =>
    chooseMutants([{ path: "a.sh", source, commands }], 9, harmlessOnly).map(({ line, change }) => `${line} ${change}`);

  it("are of commands that ran, and of no loop's condition", () => {
    expect(changes(false)).toEqual([
      "1 reversed the condition",
      "1 made it `exit 0`",
      "2 dropped its output",
      "3 removed the command",
      "4 dropped its output",
    ]);
  });

  it("leave every guard and value whole where there is no sandbox", () => {
    expect(changes(true)).toEqual(["1 made it `exit 0`", "4 dropped its output"]);
  });
});

describe("script_test", () => {
  const run = async (files: Files, args = {}) =>
    (await testToolbelt(scriptTools(), { files })).call("script_test", { path: "test/a.bats", ...args });

  it("has bats-assert and bats-support, however they are loaded", async () => {
    const loads = [
      "bats_load_library bats-support; bats_load_library bats-assert",
      "load test_helper/bats-support/load; load 'test_helper/bats-assert/load.bash'",
      'load ../node_modules/bats-support/load; load "/nowhere/bats-assert/load"',
    ];
    const tests = loads.map(
      (load, n) => `@test "${n}" {\n  ${load}\n  run echo a\n  assert_output ${n < 2 ? "a" : "b"}\n}\n`,
    );
    expect((await run({ "test/a.bats": tests.join("") })).data).toMatchObject({
      passed: 2,
      tests: [{}, {}, { output: expect.stringMatching(/expected : b\nactual +: a/) }],
    });
  });

  it("prefers the project's own copy of a library", async () => {
    const loads = ["bats_load_library bats-assert", "load test_helper/bats-assert/load"];
    const tests = loads.map((load, n) => `@test "${n}" {\n  ${load}\n  own\n}\n`).join("");
    const { data } = await run({ "test/a.bats": tests, "test/test_helper/bats-assert/load.bash": "own() { :; }\n" });
    expect(data).toMatchObject({ passed: 2, failed: 0 });
  });

  it("gives a result for each shell, whichever one the tests name", async (context) => {
    needsPrograms(context, "dash", "busybox", "zsh");
    const files = {
      "a.sh": '#!/bin/bash -e\nwords="a b"\nset -- $words "$1"\n[[ -n $1 ]]\necho "$#"\n',
      "test/a.bats": '@test "splits" {\n  run bash a.sh "x y"\n  [ "$output" = 3 ]\n}\n',
    };
    const { data, text } = await run(files, { shells: ["bash", "dash", "busybox", "zsh"] });
    expect(data).toMatchObject({ success: false, passed: 2, failed: 2 });
    expect(data.shells).toMatchObject([true, false, true, false].map((success) => ({ success })));
    expect(text).toMatch(/under dash: 0 passed.*a\.sh: 4: \[\[: not found/s);
  });

  it("claims no result for a shell that ran nothing", async (context) => {
    needsPrograms(context, "dash");
    const files = { "a.sh": "f() { :; }\n", "test/a.bats": '@test "t" {\n  . ./a.sh\n  f\n}\n' };
    expect(await run(files, { shells: "dash" })).toMatchObject({ ok: false, text: expect.stringContaining("source") });
    expect((await run(files, { shells: "fish" })).text).toContain('"fish" is not one of the shells');
  });
});
