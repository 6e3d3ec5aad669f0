import { join } from "node:path";
import { needsPrograms, testToolbelt } from "@gaia/test-kit";
import { expect, test } from "vitest";
import { checkScriptText, checkSyntax, checkWrittenScripts, scriptTools, shellTools } from "../src/index.ts";

const ZSH = "for f (*(.N)) print -r -- $f\n! true\n";
const CRON = "SHELL=/bin/bash\nMAILTO = root\n# nightly\n30 3 * * mon-fri root test -e $HOME && (backup)\n";
const FISH = "function greet\n  echo hi $argv\nend\n";
const CSH = "if ($?prompt) then\n  setenv A b\nendif\n";

/** What each of the four ways to check a script says of a file. */
async function judge(path: string, text: string) {
  const tools = [...scriptTools(), ...shellTools({ pty: false })];
  const belt = await testToolbelt(tools, { files: { [path]: "", draft: text }, middleware: [checkWrittenScripts()] });
  const cause = (error: Error) => error.message;
  return {
    written: await belt.call("bash_execute", { command: `cat draft > ${path}` }),
    lint: await belt.call("script_lint", { path }),
    syntax: await checkSyntax(belt.workspace, join(belt.root, path)).catch(cause),
    draft: await checkScriptText(belt.workspace, text, { name: path }).catch(cause),
  };
}

test.beforeEach((context) => needsPrograms(context, "shellcheck", "zsh"));

test.for([
  ["_tool", `#compdef tool\n${ZSH}`],
  ["_tool.sh", `#compdef tool\n${ZSH}`],
  ["helper", `#autoload\n${ZSH}`],
  ["run", `#!/usr/bin/env -u X zsh\n${ZSH}`],
  [".zshrc", ZSH],
  [".zshrc.local", ZSH],
  [".zsh_aliases", ZSH],
  ["dot_zprofile", ZSH],
  ["robby.zsh-theme", ZSH],
  ["git.plugin.zsh", ZSH],
  [".oh-my-zsh/oh-my-zsh.sh", ZSH],
  [".zsh/functions/up", ZSH],
  ["prompt", `${ZSH}# vim: ft=zsh\n`],
  ["prompt", `# -*- mode: zsh -*-\n${ZSH}`],
  ["options.sh", `setopt extendedglob\n${ZSH}`],
] as const)("%s is checked as zsh: %j", async ([path, text]) => {
  const { written, lint, syntax, draft } = await judge(path, text);
  expect(written.text).toMatch(/^\(no output\)\nThe syntax check found no errors.*\n.*zsh -n/);
  expect(lint.data).toMatchObject({ shell: "zsh", checker: "syntax", diagnostics: [] });
  expect(syntax).toEqual([{ shell: "zsh", status: "passed", output: "" }]);
  expect(draft).toMatchObject({ checker: "syntax", diagnostics: [] });
});

test.for([
  ["cron.d/backup", CRON, "crontab"],
  ["cron.d/empty", "PATH=/bin\n", "crontab"],
  ["crontab", CRON, "crontab"],
  ["jobs", CRON.replaceAll("\n", "\r\n"), "crontab"],
  ["jobs.sh", "@reboot (start)\n", "crontab"],
  ["config.fish", FISH, "fish"],
  ["greet", FISH, "fish"],
  ["greet.sh", `#!/usr/bin/env fish\n${FISH}`, "fish"],
  [".cshrc", CSH, "csh"],
  [".login", CSH, "csh"],
  ["settings.sh", CSH, "csh"],
  ["gui", '#!/bin/sh\n# \\\nexec wish "$0" "$@"\nproc a {} {}\n', "wish"],
  ["Makefile", "all:\n\techo $(CC)\n", "not a shell script"],
  ["Dockerfile", "FROM debian\nRUN echo $HOME\n", "not a shell script"],
] as const)("%s is not judged: %j", async ([path, text, cause]) => {
  const { written, lint, syntax, draft } = await judge(path, text);
  expect([written.text, lint.ok]).toEqual(["(no output)", false]);
  for (const said of [lint.text, syntax, draft]) expect(said).toContain(cause);
});

test.for([
  ["hosts", "127.0.0.1 localhost\n", "nothing in it shows a shell script"],
  ["up", ZSH, "does not parse as bash"],
] as const)(
  "%s, of which nothing is known, is checked only as the shell that is named",
  async ([path, text, cause]) => {
    const { call } = await testToolbelt(scriptTools(), { files: { [path]: text } });
    expect(await call("script_lint", { path })).toMatchObject({ ok: false, text: expect.stringContaining(cause) });
    expect((await call("script_lint", { path, shell: "bash" })).data.checker).toBe("shellcheck");
  },
);

test.for([
  ["functions", "ls $1\n"],
  ["cron.d/job", "#!/bin/sh\nls $1\n"],
  ["zsh-tools/install.sh", "ls $1\n"],
  ["both.sh", '[ -n "$ZSH_VERSION" ] &&\n  setopt shwordsplit\nls $1\n'],
  ["setup.sh", "cat >> .zshrc <<'E'\nsetopt autocd\nE\nls $1\n"],
] as const)("%s is still checked by ShellCheck: %j", async ([path, text]) => {
  expect((await judge(path, text)).lint.text).toContain("SC2086");
});

test("a fault in zsh is found, and a check as another shell says what the file is", async () => {
  const { call } = await testToolbelt(scriptTools(), { files: { _a: "#compdef a\nfi\n" } });
  expect((await call("script_lint", { path: "_a" })).text).toMatch(/line 2: error syntax: parse error/);
  expect((await call("script_lint", { path: "_a", shell: "bash" })).text).toContain("although it is a zsh script");
});

test("checkSyntax reads a BATS file as BATS", async () => {
  const { syntax } = await judge("a.bats", '@test "a" {\n  true\n}\n');
  expect(syntax).toEqual([{ shell: "bash", status: "passed", output: "" }]);
});
