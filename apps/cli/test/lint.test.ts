import { machine, needsPrograms, withTarget } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";

const GOOD = '#!/bin/sh\necho "$1"\n';
const INFO = "#!/bin/sh\necho $1\n";
const WARNING = "#!/bin/sh\n\tcd /tmp\n";
const filesOf = ({ stdout }) => JSON.parse(stdout).files;

beforeEach((context) => needsPrograms(context, "shellcheck"));

describe("--lint", () => {
  it("shows each finding with its line, and fails on warnings, unlike /lint", async () => {
    const { run, lemonade } = await machine({ files: { "a b.sh": WARNING, "info.sh": INFO } });
    const [warning, info, slash] = await Promise.all([
      run(["--lint", "a b.sh"]),
      run(["--lint", "info.sh"]),
      run(["/lint 'a b.sh' info.sh"]),
    ]);
    expect(warning.stdout).toMatch(
      /^a b\.sh:2:2: warning: Use 'cd .* \[SC2164\]\n {4}2 \| \tcd \/tmp\n {6}\| \t\^\nChecked 1 file: 1 warning\.\n$/,
    );
    expect(slash.stdout).toContain("Checked 2 files: 1 warning, 1 info.");
    expect([warning.code, info.code, slash.code, lemonade.requests]).toEqual([1, 0, 0, []]);
  });

  it("finds scripts, crontabs and units in folders and globs", async () => {
    const files = {
      ".gitignore": "build/\n",
      ".envrc": "export TOKEN=$1\n",
      "a.sh": GOOD,
      "bin/deploy": GOOD,
      "bin/deploy.prod": GOOD,
      "bin/tool": "#!/usr/bin/env python3\n",
      "build/b.sh": GOOD,
      "etc/cron.d/job": "61 * * * * root job\n",
      "etc/a.service": "[Service]\r\nExecStart=/bin/a && b\r\n",
      "etc/bus.service": "[D-BUS Service]\nName=a\n",
      numbers: "1 2 3 4 5 6\n",
    };
    const { run, sh } = await machine({ files });
    sh("ln -s a.sh link.sh");
    const lint = (...names) => run(["--lint", "--format", "json", ...names]).then(filesOf);
    const [all, globs] = await Promise.all([lint(), lint("*.sh", "**/deploy", "link.sh", "build")]);
    expect(all.map(({ path, diagnostics }) => [path, ...diagnostics.map(({ code }) => code)].join(" "))).toEqual([
      "a.sh",
      "bin/deploy",
      "bin/deploy.prod",
      "etc/a.service unit-shell",
      "etc/cron.d/job cron-field",
    ]);
    expect(globs.map(({ path }) => path)).toEqual(["a.sh", "bin/deploy", "build/b.sh"]);
  });

  it("refuses what matches nothing or is denied, and fails on what it cannot check", async () => {
    const { run } = await machine({ files: { "a.sh": GOOD, "a.py": "print(1)\n" } });
    const results = await Promise.all(
      [["a.sh", "b.sh"], ["*.bash"], ["--format", "xml"], ["a.sh", "--deny", "read:a.sh"], ["a.py", "a.sh"]].map(
        (args) => run(["--lint", ...args]),
      ),
    );
    expect(results.map(({ code, stdout, stderr }) => `${code} ${stdout}${stderr}`)).toEqual([
      expect.stringMatching(/^2 Error: b\.sh: there is no such file/),
      expect.stringMatching(/^2 Error: \*\.bash: no script matches/),
      expect.stringMatching(/^2 .*text, json or sarif/),
      expect.stringMatching(/^2 .*deny rule/),
      expect.stringMatching(/^1 a\.py was not checked: .*\nChecked 1 of 2 files/),
    ]);
  });

  it("finds in batches what it finds one file at a time, with each folder's .shellcheckrc", async () => {
    const kinds = {
      "lib.sh": "x=1\n",
      "main.sh": '#!/bin/bash\n. ./lib.sh\necho "$x" $1\n',
      posix: "#!/bin/sh\r\n[[ -n $1 ]]\r\n",
      "quiet/a.sh": INFO,
      "follows/main.sh": '#!/bin/bash\n. ./lib.sh\necho "$x"\n',
    };
    const files = {
      ...kinds,
      "quiet/.shellcheckrc": "disable=SC2086\n",
      "follows/.shellcheckrc": "external-sources=true\n",
      "follows/lib.sh": "x=1\n",
      ...Object.fromEntries(
        Array.from({ length: 60 }, (_, at) => [`many/${at}.sh`, `#!/bin/bash\n${"\n".repeat(at)}ls $1\n`]),
      ),
    };
    const { run } = await machine({ files });
    const lint = (name) => run(["--lint", "--format", "json", name]).then(filesOf);
    const [together, ...alone] = await Promise.all([".", ...Object.keys(kinds)].map(lint));
    expect(together).toEqual(expect.arrayContaining(alone.flat()));
    const codes = alone.map(([{ diagnostics }]) => diagnostics.map(({ code }) => code).join(" "));
    expect(codes).toEqual(["SC2148 SC2034", "SC1091 SC2154 SC2086", "crlf SC3010", "", ""]);
    const many = together.filter(({ path }) => path.startsWith("many/"));
    expect(many.map(({ diagnostics }) => diagnostics)).toMatchObject(
      many.map(({ path }) => [{ line: Number(/\d+/.exec(path)) + 2, source: "ls $1" }]),
    );
  });

  it("writes SARIF, with names as URIs", async () => {
    const { run } = await machine({ files: { "d/é #1.sh": WARNING, "a.py": "" } });
    const { code, stdout, stderr } = await run(["--lint", "--format", "sarif", "d", "a.py"]);
    const physicalLocation = {
      artifactLocation: { uri: "d/%C3%A9%20%231.sh" },
      region: { startLine: 2, startColumn: 2 },
    };
    const results = [{ ruleId: "SC2164", ruleIndex: 0, level: "warning", locations: [{ physicalLocation }] }];
    expect(JSON.parse(stdout)).toMatchObject({
      version: "2.1.0",
      runs: [
        { tool: { driver: { rules: [{ id: "SC2164" }] } }, invocations: [{ executionSuccessful: false }], results },
      ],
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining("a.py was not checked")]);
  });

  it("says once that only the syntax was checked, without ShellCheck", async () => {
    const { run, sh, home } = await machine({ files: { "a.bash": "cd $1\n", "b.bash": "if\n" } });
    sh(`mkdir ${home}/bin; ln -s "$(command -v bash)" ${home}/bin`);
    const { code, stdout } = await run(["--lint"], { env: { PATH: `${home}/bin` } });
    expect(stdout).toMatch(
      /^b\.bash:.* \[syntax\]\na\.bash, b\.bash: Only the syntax was checked .*apt install shellcheck.*\nChecked 2 files: 1 error\.\n$/,
    );
    expect(code).toBe(1);
  });

  it("tells the model of /lint's findings, with their lines", async () => {
    const { run, lemonade } = await machine({ files: { "a.sh": INFO }, replies: ["Quote it."] });
    await run([], { stdin: "/lint a.sh\nWhat now?\n" });
    expect(lemonade.chats[0].messages.map(({ content }) => content).join()).toMatch(
      /a\.sh:\nline 2: info SC2086.*\n {2}2: echo \$1/,
    );
  });
});

it("--lint and --fmt work on a target", async (context) => {
  const there = { "a.sh": "#!/bin/sh\necho   $1\n", "sub/b": WARNING };
  const { run, flag } = await withTarget(context, "ssh", { there, files: { "local.sh": GOOD } });
  expect((await run([...flag, "--fmt"])).stdout).toBe("Formatted a.sh\nFormatted sub/b\n2 scripts formatted.\n");
  expect((await run([...flag, "--lint"])).stdout).toMatch(/^a\.sh:2:6: .*sub\/b:2:1: .*Checked 2 files/s);
});
