import { readdirSync } from "node:fs";
import { HostWorkspace } from "@gaia/core";
import { cleanEnvironment, needsPrograms, sh, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { type CheckedScript, checkScriptText } from "../src/index.ts";

const SHEBANG = "#!/bin/bash\n";

async function check(text: string, fix = false, env = cleanEnvironment()): Promise<CheckedScript> {
  const workspace = new HostWorkspace({ root: tempFolder(), env });
  onTestFinished(() => workspace.close());
  const checked = await checkScriptText(workspace, text, { name: "bin/new.sh", fix });
  expect(readdirSync(workspace.root)).toEqual([]);
  return checked;
}

describe("with ShellCheck", () => {
  beforeEach((context) => needsPrograms(context, "shellcheck"));

  it("reports on the text and leaves it alone", async () => {
    const text = `${SHEBANG}ls $1\r\n`;
    expect(await check(text)).toMatchObject({
      text,
      checker: "shellcheck",
      diagnostics: [{ code: "crlf" }, { code: "SC2086", line: 2 }],
    });
  });

  it.for<[string, string]>([
    ["cp $1 $2", 'cp "$1" "$2"'],
    ["\techo 😀 größe $1", '\techo 😀 größe "$1"'],
    ["cd $1\nls", 'cd "$1" || exit\nls'],
    ['a=`cat $1`; echo "$a"', 'a=$(cat "$1"); echo "$a"'],
    ["ls $1$2\r", 'ls "$1""$2"'],
    [
      'while IFS= read a; do echo $a; done; read -p "read: " b; echo "$b"',
      'while IFS= read -r a; do echo "$a"; done; read -r -p "read: " b; echo "$b"',
    ],
    ['a=$(ls -t "$1"); b=${2:-x}; cp $a $b', 'a=$(ls -t "$1"); b=${2:-x}; cp "$a" "$b"'],
  ])("fixes %j", async ([draft, fixed]) => {
    expect(await check(`${SHEBANG}${draft}\n`, true)).toMatchObject({ text: `${SHEBANG}${fixed}\n`, diagnostics: [] });
  });

  it.for(['flags="-l -a"; ls $flags', 'files="*.txt"; ls $files', "if true; then ls $1"])(
    "reports what it cannot fix in %j",
    async (draft) => {
      const { text, diagnostics } = await check(`${SHEBANG}${draft}\n`, true);
      expect(text).toBe(`${SHEBANG}${draft}\n`);
      expect(diagnostics).not.toEqual([]);
    },
  );
});

it("checks the syntax where there is no ShellCheck", async () => {
  const bin = tempFolder();
  sh(bin, 'ln -s "$(command -v bash)" .');
  const checked = await check(`${SHEBANG}fi\n`, true, { PATH: bin });
  expect(checked).toMatchObject({ checker: "syntax", diagnostics: [{ line: 2, severity: "error" }] });
});

it("refuses what is no shell script", async () => {
  await expect(check("#!/usr/bin/python3\n")).rejects.toThrow("python3 script");
  await expect(check("#".repeat(2 ** 20 + 1))).rejects.toThrow("1 MiB");
});
