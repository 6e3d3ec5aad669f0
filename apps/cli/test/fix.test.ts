import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { machine, needsPrograms, withTarget } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { gate, openScreen } from "./tui/screen.ts";

const BROKEN = "#!/bin/sh\nfor f in *.txt; do wc -l $f; done\n";
const FIXED = '#!/bin/sh\nfor f in *.txt; do wc -l "$f"; done\n';
const FOR_MODEL = `${BROKEN}echo done\n`;
const block = (code: string) => `\`\`\`sh\n${code}\n\`\`\``;

beforeEach((context) => needsPrograms(context, "shellcheck"));

describe("--fix", () => {
  it("mends a folder with no model and nobody to ask, and one undo takes it all back", async () => {
    const { run, sh, lemonade } = await machine({
      files: { "a.sh": BROKEN, "bin/tool": BROKEN, "z.zsh": "print $x\n" },
    });
    sh("chmod 750 bin/tool");
    expect(await run(["--fix", "--check"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("2 scripts would change"),
    });
    expect(sh("cat a.sh")).toBe(BROKEN);

    const fixed = await run(["--fix"]);
    expect(fixed).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\+for f.*"\$f".*Changed 2 scripts/ms) });
    expect([sh("cat a.sh bin/tool; ls -l bin/tool | cut -c1-10"), lemonade.chats]).toEqual([
      `${FIXED}${FIXED}-rwxr-x---\n`,
      [],
    ]);
    await run(["--undo"]);
    expect(sh("cat a.sh bin/tool")).toBe(BROKEN + BROKEN);
  });

  it("does the tools' part when no model answers, and says what is left", async () => {
    const { run, sh, lemonade } = await machine({
      files: { "a.sh": FOR_MODEL, "bad.sh": "#!/bin/sh\nif true; then\n" },
    });
    await lemonade.close();
    const { code, stdout } = await run(["--fix", "--yes", "a.sh", "bad.sh"]);
    expect([code, sh("cat a.sh")]).toEqual([1, `${FIXED}echo done\n`]);
    expect(stdout).toMatch(
      /a\.sh:3: warning.*SC1010.*it needs a model.*bad\.sh was left.*does not parse.*no model is reachable/s,
    );
  });

  it("gives the model one command at a time, beyond the limit of steps", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh, lemonade } = await machine({
      files: { "a.sh": `${FOR_MODEL}echo all done\n` },
      env: { GAIA_MAX_STEPS: "1" },
      replies: [block("# echo done"), block('echo "done"'), block('echo all "done"')],
    });
    expect(await run(["--fix", "a.sh"])).toMatchObject({ code: 0, stdout: expect.stringContaining("the model 2") });
    expect(sh("cat a.sh")).toBe(`${FIXED}echo "done"\necho all "done"\n`);
    expect(JSON.stringify(lemonade.chats)).not.toContain("wc -l");
  });

  it("keeps only the changes that the script's tests accept", async (context) => {
    needsPrograms(context, "bwrap");
    const tests =
      '@test "takes a list" {\n  run sh "$BATS_TEST_DIRNAME/../a.sh" "x y"\n  [[ "$output" == "<x><y>"* ]]\n}\n';
    const script = "#!/bin/sh\nfor f in /dev/null*; do cat $f; done\nprintf '<%s>' $1\n";
    const { run, sh } = await machine({ files: { "a.sh": script, "test/a.bats": tests } });
    expect((await run(["--fix", "a.sh"])).stdout).toContain('its fix breaks the test "takes a list" in test/a.bats');
    expect(sh("tail -n 2 a.sh")).toBe(`for f in /dev/null*; do cat "$f"; done\nprintf '<%s>' $1\n`);
  });

  it("keeps CRLF, a BOM and bytes that are not UTF-8, and names them", async () => {
    const { run, root } = await machine();
    const saved = (text: string) => [
      Buffer.from(`\ufeff${text.replace("for", ": '😀'; for").replaceAll("\n", "\r\n")}`),
      Buffer.from(text.replace("for", ": 'café'; for"), "latin1"),
    ];
    for (const [at, bytes] of saved(BROKEN).entries()) writeFileSync(join(root, `${at}.sh`), bytes);
    expect((await run(["--fix", "."])).stdout).toMatch(/\[bom\].*\[crlf\].*\[encoding\]/s);
    expect([0, 1].map((at) => readFileSync(join(root, `${at}.sh`)))).toEqual(saved(FIXED));
  });

  it("does not overwrite a file that changed meanwhile, and writes nothing when cancelled", async () => {
    const { opened, open } = gate();
    const { start, sh, lemonade } = await machine({
      files: { "a.sh": FOR_MODEL, "b.sh": BROKEN },
      replies: () => ({ text: block('echo "done"'), gate: opened }),
    });
    const cancelled = start(["--fix"]);
    await expect.poll(() => lemonade.chats.length).toBe(1);
    cancelled.child.kill("SIGINT");
    expect([(await cancelled.ended).code, sh("cat a.sh b.sh")]).toEqual([130, FOR_MODEL + BROKEN]);

    const running = start(["--fix"]);
    await expect.poll(() => lemonade.chats.length).toBe(2);
    sh("echo '# mine' >> a.sh");
    open();
    expect(await running.ended).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("changed while it was being fixed"),
    });
    expect(sh("cat a.sh b.sh")).toBe(`${FOR_MODEL}# mine\n${FIXED}`);
  });

  it("heeds deny rules, and /fix needs approval like any edit", async () => {
    const { run, sh } = await machine({ files: { "a.sh": BROKEN, "b.sh": BROKEN } });
    expect((await run(["/fix a.sh"])).code).toBe(3);
    expect((await run(["--fix", "--deny", "write:a.sh"])).code).toBe(1);
    expect(sh("cat a.sh b.sh")).toBe(BROKEN + FIXED);
  });

  it("asks once at a terminal, with the diff of every script", async () => {
    const host = await machine({ files: { "a.sh": BROKEN, "b.sh": BROKEN } });
    const screen = openScreen(host, { args: ["--fix"], columns: 120, rows: 50 });
    await screen.shows(/Fix 2 scripts.*\+\+\+ a\.sh.*\+\+\+ b\.sh.*Allow\?/s);
    expect(host.sh("cat a.sh")).toBe(BROKEN);
    screen.send("y");
    await screen.shows("Changed 2 scripts");
    expect(host.sh("cat a.sh b.sh")).toBe(FIXED + FIXED);
  });

  it("mends a script on another machine", async (context) => {
    const { run, flag, at, folder } = await withTarget(context, "ssh", { there: { "a.sh": BROKEN } });
    expect((await run([...flag, "--fix", "a.sh"])).code).toBe(0);
    expect(readFileSync(at(`${folder}/a.sh`), "utf8")).toBe(FIXED);
  });
});

describe("--posix --fix", () => {
  it("changes the shebang only of a script that acts the same under dash and BusyBox", async (context) => {
    needsPrograms(context, "bwrap", "dash", "busybox");
    const { run, sh } = await machine({
      files: {
        "same.sh": '#!/usr/bin/env bash\nname=$1\n[[ -z $name ]] || echo "Hi $name"\n',
        "array.sh": '#!/bin/bash\nx=(a b)\n[[ -z $1 ]] && echo "${x[1]}"\n',
        // Dash does not evaluate an expression in a variable, and ShellCheck does not know that.
        "differs.sh": "#!/bin/bash\nsum=1+2\necho $((sum * 2))\n",
      },
    });
    const { code, stdout } = await run(["--posix", "--fix"]);
    expect(sh("cat same.sh; head -qn1 array.sh differs.sh")).toBe(
      `#!/bin/sh\nname=$1\n[ -z "$name" ] || printf '%s\\n' "Hi $name"\n#!/bin/bash\n#!/bin/bash\n`,
    );
    expect(stdout).toMatch(/same\.sh: Compared .* dash and BusyBox.* no arguments; `apple`.*: no difference/);
    expect(stdout).toMatch(/differs\.sh: Under dash with no arguments, line 1 of the output is "", and was "6"/);
    expect(stdout).toMatch(/array\.sh: .*bashisms are left\. Nothing was compared/);
    expect(code).toBe(1);
  });
});
