import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder, testToolbelt } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { gitTools } from "../src/index.ts";
import { repository, TWO_COMMITS } from "./repository.ts";

describe("git_status", () => {
  it("gives porcelain lines to clients and headings to the model", async () => {
    const { call, sh } = await repository(TWO_COMMITS);
    expect((await call("git_status")).data).toEqual({ status: "", clean: true, branch: "main" });
    sh("echo x >> a.sh; git mv 'lib/b c.sh' d.sh; touch new");
    const { data, text } = await call("git_status");
    expect(data).toMatchObject({ status: " M a.sh\nR  lib/b c.sh -> d.sh\n?? new", clean: false });
    expect(text).toBe(
      "On branch main.\nStaged (1):\n  renamed: lib/b c.sh -> d.sh\nNot staged (1):\n  modified: a.sh\nUntracked (1):\n  new",
    );
  });

  it("names conflicts, and so does the diff", async () => {
    const { call } = await repository(`${TWO_COMMITS}
      git checkout -qb other HEAD~1; echo else >> a.sh; git commit -qam other; git merge main || true`);
    expect((await call("git_status")).text).toContain("Conflicts (1):\n  a.sh");
    const { data, text } = await call("git_diff");
    expect(data.files).toEqual(["a.sh"]);
    expect(text).toMatch(/^--- a.sh\n\+\+\+ a.sh\n@@@.*<<<<<<</s);
  });
});

describe("the paths shown", () => {
  it.for(["größe 表.sh", "back\\slash", 'q"uote', "-dash", ":colon", "[ab].sh", "a b/x b/y", "~"])(
    "lead back to the file %s",
    async (name) => {
      const { call, registry } = await repository("git add .", { files: { [name]: "mine\n", "a.sh": "other\n" } });
      const diff = await call("git_diff", { staged: true, path: `./${name}` });
      const shown = /^\+\+\+ (.*)$/m.exec(diff.text)?.[1] ?? "";
      expect(readFileSync(registry.state.resolve(shown), "utf8")).toBe("mine\n");
      expect(diff.data.files).toEqual([shown]);
      expect(String((await call("git_status")).data.status).split("\n")).toContain(`A  ${shown}`);
      expect(diff.data.diff).not.toMatch(/\\\d{3}/);
    },
  );

  it("cannot pass for two lines", async () => {
    const { call } = await repository("git add .", { files: { "x\n?? y": "1\n" } });
    expect((await call("git_status")).data.status).toBe('A  "x\\n?? y"');
    expect((await call("git_diff", { staged: true })).text).toContain('+++ "x\\n?? y"');
  });

  it("follow the current directory", async () => {
    const { call, registry, root } = await repository(`${TWO_COMMITS} echo x | tee -a a.sh lib/*.sh`);
    registry.state.cwd = join(root, "lib");
    expect((await call("git_status")).data.status).toBe(" M ../a.sh\n M b c.sh");
    expect((await call("git_diff")).text).toMatch(/\+\+\+ \.\.\/a.sh\n.*\+\+\+ b c.sh\n/s);
    expect((await call("git_diff", { path: "." })).data.files).toEqual(["b c.sh"]);
    expect((await call("git_diff", { path: ".." })).data.files_changed).toBe(2);
    expect((await call("git_log", { path: "b c.sh" })).data.commits).toBe(1);
    expect((await call("git_show")).text).toContain("+++ ../a.sh");
    expect((await call("git_show", { ref: "HEAD:b c.sh" })).text).toBe("one\n");
    expect((await call("git_show", { ref: "HEAD:../a.sh" })).text).toBe("one\ntwo\n");
  });

  it("hold in a directory that was entered through a link", async () => {
    const { call, registry, root } = await repository(`${TWO_COMMITS}
      mkdir -p x/y; ln -s ../../lib x/y/link; echo x/ > .git/info/exclude; echo x | tee -a a.sh lib/*.sh`);
    registry.state.cwd = join(root, "x/y/link");
    expect((await call("git_diff")).data.files).toEqual([join(root, "a.sh"), "b c.sh"]);
    expect((await call("git_diff", { path: "." })).data.files).toEqual(["b c.sh"]);
  });
});

describe("git_diff", () => {
  it("gives clients a patch that applies", async () => {
    const { call, sh } = await repository(`${TWO_COMMITS} git config diff.noprefix true; echo x >> 'lib/b c.sh'`);
    const { data } = await call("git_diff");
    sh(`git apply -R <<'END'\n${data.diff}END`);
    expect(sh("git status --short")).toBe("");
  });

  it.for(["HEAD~1", "HEAD^..HEAD", "HEAD~1 HEAD", "main@{1}"])("compares with %s", async (ref) => {
    const { call } = await repository(TWO_COMMITS);
    expect((await call("git_diff", { ref, path: "*.sh" })).text).toBe("--- a.sh\n+++ a.sh\n@@ -1 +1,2 @@\n one\n+two");
  });

  it("says where the changes are when it shows none", async () => {
    const { call } = await repository(`${TWO_COMMITS} echo x >> a.sh; git add a.sh; touch new -d 2001-01-01 lib/*`);
    const { data, text } = await call("git_diff");
    expect(data).toMatchObject({ diff: "", files_changed: 0 });
    expect(text).toBe("No unstaged changes.\nWith staged=true you will see: a.sh\nUntracked, so in no diff: new");
    expect((await call("git_diff", { path: "typo.sh" })).text).toContain("Git tracks no such path");
  });

  it("shows renames, modes, binary files, changed line ends and control codes", async () => {
    const { call } = await repository(`${TWO_COMMITS}
      git mv 'lib/b c.sh' 'd e.sh'; chmod +x a.sh; sed -i 's/$/\\r/' a.sh
      printf '\\0\\1' > bin; printf 'gr\\374n \\033[2J\\n' > latin; git add .`);
    const { text, data } = await call("git_diff", { staged: true });
    expect(data.files).toEqual(["a.sh", "bin", "d e.sh", "latin"]);
    for (const part of ["--- lib/b c.sh\n+++ d e.sh", "new mode 100755", "+one^M", "bin\nBinary", "+gr\uFFFDn ^[[2J"]) {
      expect(text).toContain(part);
    }
  });

  it("keeps both ends of a 5 MB diff, and counts every file", async () => {
    const { call } = await repository("for n in a b c; do seq 260000 > $n; done; git add .");
    const { data, text } = await call("git_diff", { staged: true }, { textLimit: 3000 });
    expect(data).toMatchObject({ files_changed: 3, truncated: true });
    expect(Buffer.byteLength(String(data.diff))).toBeLessThanOrEqual(32 * 1024);
    expect(data.diff).toMatch(/\n\+1\n.*\d{7} bytes left out.*\+260000\n$/s);
    expect(text.length).toBeLessThanOrEqual(3000);
    expect(text).toMatch(/^3 files changed:\na \+260000 -0\nb .*give a path.*\[... more left out/s);
  });
});

describe("git_log and git_show", () => {
  it("count commits, not lines, and clamp the count", async () => {
    const { call } = await repository(TWO_COMMITS);
    expect((await call("git_log")).data.log).toMatch(/^\w+ second\n\w+ first$/);
    const long = await call("git_log", { oneline: false, count: 5000 });
    expect(long.data).toMatchObject({ commits: 2, log: expect.stringContaining("Because of reasons.") });
    expect((await call("git_log", { count: -3 })).data.commits).toBe(1);
    expect((await call("git_log", { path: "." })).data.commits).toBe(2);
  });

  it("show earlier commits, tags, files and folders", async () => {
    const { call } = await repository(`${TWO_COMMITS} git tag -am 'Release note' v1`);
    expect((await call("git_show", { ref: "HEAD~1" })).data).toMatchObject({ files: ["a.sh", "lib/b c.sh"] });
    const tag = await call("git_show", { ref: "v1" });
    expect(tag.text).toMatch(/Release note.*second.*\+two/s);
    expect(tag.data.files).toEqual(["a.sh"]);
    expect((await call("git_show", { ref: "HEAD:lib/b c.sh" })).data.content).toBe("one\n");
    expect((await call("git_show", { ref: "HEAD:lib" })).text).toContain("b c.sh");
  });

  it("work in a bare repository", async () => {
    const { call, registry, root } = await repository(`${TWO_COMMITS} git clone -q --bare . bare`);
    registry.state.cwd = join(root, "bare");
    expect((await call("git_log")).data.commits).toBe(2);
    expect((await call("git_show")).text).toContain("+two");
    expect((await call("git_status")).text).toContain("work tree");
  });
});

describe("what cannot be shown is explained", () => {
  it("before the first commit", async () => {
    const { call } = await repository("echo 1 > a; git add a");
    expect((await call("git_status")).text).toBe("On branch main, no commits yet.\nStaged (1):\n  new: a");
    expect((await call("git_diff", { staged: true })).text).toContain("--- /dev/null\n+++ a");
    expect((await call("git_log")).text).toBe("There are no commits yet.");
    expect((await call("git_show")).text).toContain("There are no commits yet");
    expect((await call("git_diff", { ref: "HEAD" })).text).toContain("There are no commits yet");
  });

  it("for a wrong ref or path", async () => {
    const { call } = await repository(TWO_COMMITS);
    expect((await call("git_show", { ref: "HEAD~9" })).text).toContain('no commit, branch or tag "HEAD~9"');
    expect((await call("git_show", { ref: "a.sh" })).text).toContain("HEAD:a.sh");
    expect((await call("git_show", { ref: "HEAD:gone" })).text).toMatch(/gone.* does not exist/);
    expect((await call("git_diff", { path: "../elsewhere" })).text).toContain("outside the repository");
  });

  it.for(["git_status", "git_diff", "git_log", "git_show"])("%s outside a repository or without git", async (name) => {
    const outside = await testToolbelt(gitTools());
    expect(await outside.call(name)).toMatchObject({ ok: false, text: expect.stringContaining("not a git repo") });
    expect(await outside.registry.available()).toHaveLength(gitTools().length);
    const without = await testToolbelt(gitTools(), { env: { PATH: tempFolder() } });
    expect((await without.call(name)).text).toMatch(/^Error: git is not installed(\.$| on test-)/);
    expect(await without.registry.available()).toEqual([]);
  });
});
