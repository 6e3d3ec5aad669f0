import { join } from "node:path";
import type { ApprovalRequest } from "@gaia/core";
import { needsPrograms, skipOn, tempFolder, testToolbelt } from "@gaia/test-kit";
import { describe, expect, test } from "vitest";
import { checkWrittenScripts, scriptTools, shellTools } from "../src/index.ts";

const UNQUOTED = "#!/bin/bash\nls $1\n";
const FOLLOW = "external-sources=true\n";
const KEY = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n-----END PRIVATE KEY-----\n`;

function approver(allow: boolean) {
  const asked: ApprovalRequest[] = [];
  const approve = async (request: ApprovalRequest) => {
    asked.push(request);
    return { allow };
  };
  return { asked, approve };
}

describe("ShellCheck's settings and sources", () => {
  test.beforeEach((context) => needsPrograms(context, "shellcheck"));

  test.for([
    ["ln -s /dev/zero .shellcheckrc", "not a regular file"],
    ["ln -s /dev/urandom shellcheckrc", "not a regular file"],
    ["mkfifo deep/.shellcheckrc", "not a regular file"],
    ["dd if=/dev/null of=huge bs=1048576 seek=50000; ln -s huge .shellcheckrc", "64 KiB"],
    ["ln -s .shellcheckrc .shellcheckrc", "loop"],
    ['ln -s /dev/zero "$HOME/.shellcheckrc"', "not a regular file"],
    ['mkdir "$HOME/.config"; mkfifo "$HOME/.config/shellcheckrc"', "not a regular file"],
  ] as const)("after `%s` the file is refused, and the script is checked", async ([setUp, cause], context) => {
    if (setUp.includes("HOME")) skipOn(context, "sandbox", "the sandbox hides the home folder");
    const tools = [...scriptTools(), ...shellTools()];
    const belt = await testToolbelt(tools, { files: { "deep/a.sh": UNQUOTED }, middleware: [checkWrittenScripts()] });
    belt.sh(setUp);
    const lint = await belt.call("script_lint", { path: "deep/a.sh" });
    const written = await belt.call("bash_execute", { command: "echo >> deep/a.sh" });
    for (const { text } of [lint, written]) {
      expect(text).toMatch(new RegExp(`shellcheckrc was refused.*${cause}`));
      expect(text).toContain("SC2086");
    }
  });

  test.for([
    "disable=SC2086 # disable=SC2148\r\n",
    "disable=2148,SC2000-SC2087",
    "disable=SC2000-SC2086",
    "disable=all",
    "shell=sh\nenable=require-variable-braces",
    `${FOLLOW}source-path=SCRIPTDIR/lib`,
    FOLLOW,
  ])("%j means what it does to ShellCheck itself", async (settings) => {
    const files = {
      ".shellcheckrc": settings.replace("\r", ""),
      "a.sh":
        '. one.sh\n. "$(dirname "$0")/lib/two.sh"\n# shellcheck source=lib/four.sh\n. "$1"\n[[ $one ]] && ls $1 "$two$three$four"\n',
      "lib/one.sh": "one=1; ls $unquoted\n",
      "lib/two.sh": "two=2; source lib/three.sh\n",
      "lib/three.sh": "three=3\n",
      "lib/four.sh": "four=4\n",
    };
    const belt = await testToolbelt(scriptTools(), { files });
    const own = JSON.parse(belt.sh("shellcheck -f json1 a.sh || true")).comments;
    await belt.workspace.write(join(belt.root, ".shellcheckrc"), Buffer.from(`\uFEFF${settings}`));
    const { diagnostics } = (await belt.call("script_lint", { path: "a.sh" })).data;
    const expected = own.map(({ line, code }) => `SC${code}@${line}`);
    expect(diagnostics.map(({ line, code }) => `${code}@${line}`).sort()).toEqual(expected.sort());
  });

  test("a sourced device, FIFO or huge file is refused, however it is reached", async () => {
    const script = '#!/bin/bash\n. /dev/zero\n. ./zero\n. lib/next.sh\n# shellcheck source=huge\n. "$1"\nls $1\n';
    const files = { ".shellcheckrc": FOLLOW, "a.sh": script, "lib/next.sh": ". ./pipe\n" };
    const belt = await testToolbelt(scriptTools(), { files });
    belt.sh("ln -s /dev/zero zero; ln -s /dev/zero lib/.shellcheckrc; mkfifo pipe");
    belt.sh("dd if=/dev/null of=huge bs=1048576 seek=50000");
    const { text } = await belt.call("script_lint", { path: "a.sh" });
    for (const part of [/huge was not read.*1 MiB/, /zero was not read/, /pipe was not read/, /SC2086/]) {
      expect(text).toMatch(part);
    }
  });

  test("nothing of a private file comes out through source", async () => {
    const HOME = tempFolder({ notes: "HOME_SECRET_1=x\n" });
    const uses = 'echo "$HOME_SECRET_2 $DOT_SECRET_2 $OPEN_VALUE_2"';
    const script = `#!/bin/bash\n. ${HOME}/notes\n. ./linked.sh\n. ./.env\n. ./open.sh\n${uses}\n`;
    const files = {
      ".shellcheckrc": FOLLOW,
      ".env": "DOT_SECRET_1=x\n",
      "open.sh": "OPEN_VALUE_1=x\n",
      "a.sh": script,
    };
    const belt = await testToolbelt(scriptTools(), { files, env: { HOME } });
    belt.sh('ln -s "$HOME/notes" linked.sh');
    const said = JSON.stringify(await belt.call("script_lint", { path: "a.sh" }));
    expect(said).toContain("OPEN_VALUE_1");
    expect(said).not.toContain("SECRET_1");
  });

  test("script_lint asks before it reads a private script, unless the call is direct", async (context) => {
    skipOn(context, "sandbox", "the sandbox hides the home folder");
    const { asked, approve } = approver(false);
    const HOME = tempFolder({ ".bashrc": "MY_SECRET=1\n" });
    const files = { "a.sh": UNQUOTED, ".envrc": "MY_SECRET=1\n" };
    const belt = await testToolbelt(scriptTools(), { files, env: { HOME }, approve });
    belt.sh('ln -s "$HOME/.bashrc" linked.sh');
    expect((await belt.call("script_lint", { path: "a.sh" })).ok).toBe(true);
    for (const path of ["~/.bashrc", "linked.sh", ".envrc"]) {
      expect((await belt.call("script_lint", { path })).data.code).toBe("denied");
    }
    expect(asked.map(({ intent }) => intent.scopes[0][0])).toEqual(["read:~/.bashrc", "read:~/.bashrc", "read:.envrc"]);
    expect((await belt.call("script_lint", { path: "~/.bashrc" }, { approved: true })).text).toContain("MY_SECRET");
  });

  test("leave to append to a private script is no leave to quote it", async (context) => {
    skipOn(context, "sandbox", "the sandbox hides the home folder");
    const env = { HOME: tempFolder({ ".bashrc": "MY_SECRET=1\n" }) };
    const options = { env, approve: approver(true).approve, middleware: [checkWrittenScripts()] };
    const { call } = await testToolbelt(shellTools(), options);
    const appended = await call("bash_execute", { command: "echo ls >> ~/.bashrc" });
    expect(appended.text).toContain("was not checked");
    expect(JSON.stringify(appended)).not.toContain("MY_SECRET");
    expect((await call("bash_execute", { command: "echo 'ls $1' > ~/new.sh" })).text).toContain("SC2086");
  });
});

describe("script_test", () => {
  const SHOWS_ALL = '@test "shows" {\n  find . -type f -exec cat {} +\n  cat alias\n  false\n}\n';
  const SECRETS = {
    ".env": "secret-1",
    "deep/prod.pem": "secret-2",
    ".aws/config": "secret-3",
    plain: `secret-4\n${KEY}`,
  };

  test("the copy holds no credentials and nothing from behind a link to a private file", async () => {
    const files = { ...SECRETS, ".env.example": "open-1", "a.bats": SHOWS_ALL };
    const belt = await testToolbelt(scriptTools(), { files, env: { HOME: tempFolder({ diary: "secret-5" }) } });
    belt.sh('ln -s "$HOME/diary" diary; ln -s .env alias');
    const { text } = await belt.call("script_test", { path: "a.bats" });
    expect(text).toContain("open-1");
    expect(text).toMatch(/Not in the copy \(credentials.*\.env/);
    expect(text).not.toMatch(/secret-\d/);
  });

  test("tests outside the project need leave to read their folder, which covers no credentials", async (context) => {
    skipOn(context, "sandbox", "the sandbox hides other folders");
    const other = tempFolder({ ...SECRETS, "lib/data": "open-1", "a.bats": SHOWS_ALL });
    const { asked, approve } = approver(true);
    const { call } = await testToolbelt(scriptTools(), { approve });
    const { text } = await call("script_test", { path: join(other, "a.bats") });
    expect(asked[0].intent.scopes.slice(1).map(([rule]) => rule)).toEqual([`read:${other}/a.bats`, `read:${other}`]);
    expect(text).toContain("open-1");
    expect(text).not.toMatch(/secret-\d/);
  });

  test("tells nothing of a private file before it is approved", async () => {
    const { call } = await testToolbelt(scriptTools(), { files: SECRETS, approve: approver(false).approve });
    expect((await call("script_test", { path: ".env" })).data.code).toBe("denied");
  });
});
