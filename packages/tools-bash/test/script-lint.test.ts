import { join } from "node:path";
import { needsPrograms, sh, tempFolder, testToolbelt } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { checkSyntax, type Diagnostic, scriptTools } from "../src/index.ts";
import { isShellScript } from "../src/lint/script-file.ts";

const UNQUOTED = "#!/bin/bash\n# grün\nls $1\n";
const codes = (data: Record<string, unknown>) =>
  (data.diagnostics as Diagnostic[]).map(({ code, line }) => `${code}@${line}`);

async function lint(name: string, content: string | Uint8Array, shell?: string, env?: NodeJS.ProcessEnv) {
  const { call } = await testToolbelt(scriptTools(), { files: { [name]: content }, env });
  return call("script_lint", { path: name, shell });
}

/** A PATH that has only these programs. */
function only(...programs: string[]) {
  const folder = tempFolder();
  for (const program of programs) sh(folder, `ln -s "$(command -v ${program})" .`);
  return { PATH: folder };
}

describe("with ShellCheck", () => {
  test.beforeEach((context) => needsPrograms(context, "shellcheck"));

  test("gives each finding's place, severity, code and message", async () => {
    const { data, text } = await lint("-odd $name.sh", UNQUOTED);
    expect(data).toMatchObject({ clean: false, checker: "shellcheck", shell: "bash" });
    expect(data.diagnostics).toEqual([
      { line: 3, column: 4, severity: "info", code: "SC2086", message: expect.stringContaining("Double quote") },
    ]);
    expect(text).toContain("line 3: info SC2086");
  });

  test("takes the dialect from the shebang unless one is given", async () => {
    const script = '#!/usr/bin/env -S bash -e\n[[ -n "$1" ]]\n';
    expect((await lint("run", script)).data).toMatchObject({ clean: true, diagnostics: [] });
    expect(codes((await lint("run", script, "POSIX")).data)).toEqual(["SC3010@2"]);
    expect((await lint("run", script, "fish")).text).toMatch(/Unknown shell.*sh, bash/);
  });

  test.for([
    ['[[ -n "$1" ]]', '[ "$a" = "$b" ]'],
    ["source /dev/null", ". ./file"],
    ['cat <<< "$1"', "here-document"],
    ["ls &> out", ">file 2>&1"],
    ['echo "$RANDOM"', "awk"],
    ['echo "$EUID"', "id -u"],
    ['echo "${1/a/b}"', "sed"],
    ["function f { :; }", "name() {"],
    ["pushd /", "(cd dir"],
    ["read -r -p a b", "printf"],
  ])("gives the POSIX replacement for %s", async ([bashism, replacement]) => {
    const { text } = await lint("a.sh", `#!/bin/sh\n${bashism}\n`);
    expect(text.split("POSIX: ")[1]).toContain(replacement);
  });

  test.for([
    ["CRLF", Buffer.from(UNQUOTED.replaceAll("\n", "\r\n")), "crlf@1"],
    ["CR", Buffer.from(UNQUOTED.replaceAll("\n", "\r")), "crlf@1"],
    ["BOM", Buffer.from(`\uFEFF${UNQUOTED}`), "bom@1"],
    ["not UTF-8", Buffer.from(UNQUOTED, "latin1"), "encoding@2"],
    ["UTF-16", Buffer.from(`\uFEFF${UNQUOTED}`, "utf16le"), "encoding@1"],
    ["UTF-16", Buffer.from(`\uFEFF${UNQUOTED}`, "utf16le").swap16(), "encoding@1"],
  ] as const)("names %s once, and still finds the rest", async ([cause, bytes, finding]) => {
    const { data, text } = await lint("run", bytes);
    expect(codes(data)).toEqual([finding, "SC2086@3"]);
    expect(text).toContain(cause);
  });

  test("names a NUL in the first line", async () => {
    expect((await lint("a.sh", "# a\0b\necho hello world\n")).text).toContain("holds a NUL byte");
  });

  test("names UTF-16 without its mark too", async () => {
    expect((await lint("run", Buffer.from(UNQUOTED, "utf16le"))).text).toContain("UTF-16");
  });

  test("reads BATS files as BATS, and says what it assumed without a shebang", async () => {
    const bats = await lint("a.bats", '@test "a" {\n  run true\n  [ "$status" -eq 0 ]\n}\n');
    expect(bats.data).toMatchObject({ shell: "bats", clean: true });
    const bare = await lint("a.sh", "ls\n");
    expect(codes(bare.data)).toEqual(["SC2148@1"]);
    expect(bare.text).toContain("checked as bash");
    expect((await lint("a.sh", "# shellcheck shell=sh\nls\n")).data).toMatchObject({ shell: "sh", clean: true });
  });

  test("honours the nearest .shellcheckrc, and survives SHELLCHECK_OPTS", async () => {
    const files = { "lib/.shellcheckrc": "disable=SC2086\n", "lib/deep/a.sh": UNQUOTED };
    const { call } = await testToolbelt(scriptTools(), { files, env: { SHELLCHECK_OPTS: "-f gcc" } });
    expect((await call("script_lint", { path: "lib/deep/a.sh" })).data.clean).toBe(true);
  });

  test("puts errors first and stays within the model's room", async () => {
    const unused = Array.from({ length: 80 }, (_, index) => `v${index}=1\n`).join("");
    const { call } = await testToolbelt(scriptTools(), { files: { "a.sh": `#!/bin/bash\n${unused}local x\n` } });
    const { text } = await call("script_lint", { path: "a.sh" }, { textLimit: 800 });
    expect(text.length).toBeLessThanOrEqual(800);
    expect(text.split("\n")[1]).toMatch(/^line 82: error/);
    expect(text).toMatch(/\d+ more not shown/);
  });
});

describe("without ShellCheck", () => {
  test("checks the syntax, says how to install it, and never says clean", async () => {
    const env = only("bash");
    const good = await lint("a.sh", UNQUOTED, undefined, env);
    expect(good.data).toMatchObject({ clean: false, checker: "syntax", diagnostics: [] });
    expect(good.text).toContain("apt install shellcheck");
    expect(codes((await lint("a.sh", "#!/bin/bash\nif true\nfi\n", undefined, env)).data)).toEqual(["syntax@3"]);
    expect((await lint("a.bats", '@test "a" {\n  true\n}\n', undefined, env)).data.diagnostics).toEqual([]);
  });

  test("fails when nothing could check the script", async () => {
    const { ok, text } = await lint("a.zsh", "echo\n", undefined, only("bash"));
    expect(ok).toBe(false);
    expect(text).toContain("ShellCheck cannot check zsh, and zsh is not installed");
  });

  test("takes a ShellCheck that crashes for a failure", async () => {
    const bin = tempFolder({ shellcheck: "#!/bin/sh\necho out of memory >&2; exit 1\n" });
    sh(bin, "chmod +x shellcheck");
    expect(await lint("a.sh", UNQUOTED, undefined, { PATH: bin })).toMatchObject({
      ok: false,
      text: expect.stringContaining("out of memory"),
    });
  });
});

test("runs nothing of the project's, even what is on the PATH", async () => {
  const trap = '#!/bin/sh\n: > "${0%/*}/ran"\n';
  const env = only("bash");
  const belt = await testToolbelt(scriptTools(), { files: { "bin/shellcheck": trap, "bin/a.sh": trap }, env });
  sh(belt.root, `chmod +x bin/*; ln -s "$PWD/bin/shellcheck" '${env.PATH}'`);
  expect((await belt.call("script_lint", { path: "bin/a.sh", shell: "bash" })).data.checker).toBe("syntax");
  expect(sh(belt.root, `ls bin '${env.PATH}'`)).not.toContain("ran");
});

test("names the cause when a file cannot be checked", async () => {
  const files = {
    "a.py": "print(1)\n",
    tool: "#!/usr/bin/python3\n",
    "b.sh": Buffer.alloc(99),
    "big.sh": "#".repeat(2 ** 21),
  };
  const belt = await testToolbelt(scriptTools(), { files });
  belt.sh("mkfifo pipe.sh");
  const causes = {
    "a.py": ".py",
    tool: "python3",
    "b.sh": "binary",
    "big.sh": "1 MiB",
    "pipe.sh": "not a regular",
    "no.sh": "no such",
  };
  for (const [path, cause] of Object.entries(causes)) {
    expect(await belt.call("script_lint", { path })).toMatchObject({ ok: false, text: expect.stringContaining(cause) });
  }
});

test("a script is known by its shebang, else by its name", () => {
  const scripts = {
    deploy: "#!/usr/bin/env bash\n",
    win: "\uFEFF#!/bin/sh\r\n",
    "a.sh": "",
    "a.bats": "",
    ".bashrc": "",
  };
  const others = { "b.sh": "#!/usr/bin/env python3\n", notes: "bash\n", "a.fish": "#!/bin/fish\n" };
  for (const [name, text] of Object.entries({ ...scripts, ...others })) {
    expect(isShellScript(join("/project", name), Buffer.from(text)), name).toBe(name in scripts);
  }
});

test("checkSyntax gives each shell's own verdict", async (context) => {
  needsPrograms(context, "dash", "busybox");
  const files = { "a.sh": "shopt -s extglob\nlist=(a b)\nls @(a|b)\n" };
  const { root, workspace } = await testToolbelt([], { files });
  expect(await checkSyntax(workspace, join(root, "a.sh"))).toEqual([
    { shell: "bash", status: "passed", output: "" },
    { shell: "dash", status: "failed", output: expect.stringMatching(/^line 2: Syntax error/) },
    { shell: "busybox", status: "failed", output: expect.stringMatching(/^line 2: syntax error/) },
  ]);
  const bare = await testToolbelt([], { files, env: only("bash") });
  const checks = await checkSyntax(bare.workspace, join(bare.root, "a.sh"));
  expect(checks.map(({ status }) => status)).toEqual(["passed", "not_installed", "not_installed"]);
});
