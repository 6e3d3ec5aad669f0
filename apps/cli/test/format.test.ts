import { readFileSync } from "node:fs";
import { join } from "node:path";
import { machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const MESSY = "#!/bin/sh\nif true;then\necho  a >b\nfi\n";
const TIDY = "#!/bin/sh\nif true; then\n\techo a >b\nfi\n";

async function project(files: Record<string, string>) {
  const bytes = Object.entries(files).map(([name, text]) => [name, Buffer.from(text, "latin1")]);
  const host = await machine({ files: Object.fromEntries(bytes) });
  const read = (names = Object.keys(files)) =>
    Object.fromEntries(names.map((name) => [name, readFileSync(join(host.root, name), "latin1")]));
  return { ...host, read };
}

describe("--fmt", () => {
  it("shows the diff with --check, formats in place, and is undone in one step", async () => {
    const files = { "a.sh": MESSY, "lib/b": MESSY, "c.sh": TIDY };
    const { run, read, sh, lemonade } = await project(files);
    sh("chmod 750 a.sh; ln -s lib/b link; ln lib/b other-name");
    const check = await run(["--fmt", "--check", "a.sh", "c.sh"]);
    expect(check.stdout).toMatch(/^--- a\.sh\n.*\+if true; then\n.*1 script would change, 1 already formatted\.\n$/s);
    expect([check.code, read()]).toEqual([1, files]);

    expect(await run(["--fmt", "a.sh", "link"])).toMatchObject({ code: 0, stderr: "" });
    expect(read(["a.sh", "lib/b", "other-name"])).toEqual({ "a.sh": TIDY, "lib/b": TIDY, "other-name": TIDY });
    expect(sh("ls -l a.sh link | cut -c1-7")).toMatch(/^-rwxr-x\nl/);
    expect((await run(["/fmt --check ."])).code).toBe(0);

    expect((await run(["--undo"])).code).toBe(0);
    expect([read(), lemonade.requests]).toEqual([files, []]);
  });

  it("follows .editorconfig, with shfmt's own keys", async () => {
    const { run, read } = await project({
      ".editorconfig":
        "\xef\xbb\xbfroot = true\r\nstray line\r\n[*]\r\nindent_style = space\r\nindent_size = 2 # two\r\n[vendor/**]\r\nignore = true\r\n",
      "sub/.editorconfig": "[[shell]]\nspace_redirects = true\nend_of_line = lf\n[[bash]]\nindent_size = 7\n",
      "a.sh": MESSY,
      "sub/b": MESSY.replaceAll("\n", "\r\n"),
      "vendor/c.sh": MESSY,
    });
    expect(await run(["--fmt"])).toMatchObject({ code: 0, stdout: expect.stringContaining("vendor/c.sh was skipped") });
    const spaced = TIDY.replace("\t", "  ");
    expect(read()).toMatchObject({ "a.sh": spaced, "sub/b": spaced.replace(">", "> "), "vendor/c.sh": MESSY });
  });

  it("keeps how a file was saved, and the tabs of its here-documents", async () => {
    const forms = (script: string) => ({
      "windows.sh": `\xef\xbb\xbf${script.replaceAll("\n", "\r\n")}`,
      "latin.sh": `${script}echo caf\xe9 # \xa0\n`,
      "tabs.sh": `${script}cat <<-E\n\ta\tb\n\tlong\tc\nE\n`,
      "empty.sh": "",
      "a.zsh": "echo   a\n",
    });
    const { run, read } = await project({ ...forms(MESSY), "t.bats": '@test "a" {\nrun  b\n}\n' });
    expect((await run(["--fmt"])).code).toBe(0);
    expect(read()).toEqual({ ...forms(TIDY), "t.bats": '@test "a" {\n\trun b\n}\n' });
  });

  it("leaves alone what it cannot format safely, says why, and formats the rest", async () => {
    const unsafe = {
      "backticks.sh": '#!/bin/sh\ncd  "`dirname \\"$0\\"`"\n',
      "broken.sh": "#!/bin/sh\nif  true\n",
      "data.sh": '#!/bin/sh\ntail -n +4 "$0"\nexit\n   a   b\n',
      "deep.sh": `${"if a;then\n".repeat(900)}b\n${"fi\n".repeat(900)}`,
      "denied.sh": MESSY,
      "keys.sh": "#!/bin/bash\ndeclare -A m\nm[a-b]=1\n",
      "lines.sh": '#!/bin/sh\nsed -n 3p "$0"; exit\n# Help\n',
      "subshells.sh": "#!/bin/sh\n((cd /tmp))\n",
    };
    const { run, read } = await project({ ...unsafe, "z.sh": MESSY });
    const { code, stdout } = await run(["--fmt", "--deny", "write:denied.sh"]);
    expect(stdout).toMatch(
      /backticks.*line 2.*\n.*cannot parse line 2.*\n.*may be data.*\n.*crashed.*\n.*line 3 does; put the array's key in quotes.*\n.*by their numbers.*\nsubshells.*line 2.*\n.*denied.*\n1 script formatted, 8 failed/,
    );
    expect([code, read()]).toEqual([1, { ...unsafe, "z.sh": TIDY }]);
  });

  // macOS refuses such names.
  it.runIf(process.platform === "linux")("formats a script whose name is not UTF-8, and leaves no other", async () => {
    const { run, sh } = await machine({ files: { "a.sh": "echo   a\n" } });
    sh(`mv a.sh "$(printf 'caf\\351.sh')"`);
    expect([(await run(["--fmt"])).code, sh("cat ./*")]).toEqual([0, "echo a\n"]);
    await run(["--undo"]);
    expect(sh("cat ./*")).toBe("echo   a\n");
  });

  it("formats hard links once", async () => {
    const { run, sh } = await machine({ files: { "a.sh": "echo   a\n" } });
    sh("ln a.sh b.sh");
    expect(await run(["--fmt"])).toMatchObject({ code: 0, stdout: expect.stringContaining("1 script formatted") });
    expect(sh("cat b.sh")).toBe("echo a\n");
    await run(["--undo"]);
    expect(sh("cat a.sh b.sh")).toBe("echo   a\necho   a\n");
  });

  it("works in the sandbox, as --lint does", async (context) => {
    needsPrograms(context, "bwrap", "shellcheck");
    const many = Array.from({ length: 20 }, (_, index) => [`${index}.sh`, "#!/bin/sh\ncd  /tmp\n"]);
    const { run } = await project(Object.fromEntries(many));
    expect((await run(["--sandbox", "--fmt", "1.sh"])).stdout).toContain("1 script formatted");
    expect((await run(["--sandbox", "--lint"])).stdout).toContain("Checked 20 files: 20 warnings.");
  });
});
