import { existsSync } from "node:fs";
import { join } from "node:path";
import { sh as shIn, summaryHere, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { FINGERPRINT, repository, TWO_COMMITS } from "./repository.ts";

/** `sub` and, inside it, `sub/de ep`, each with a file `f`. */
const NESTED = `${TWO_COMMITS}
  module() { git init -q "$1"; (cd "$1"; echo 1 > f; git add f; git commit -qm f); git submodule -q add "./$1" "$1"; }
  module sub; (cd sub; module 'de ep'; git commit -qm deep); git add sub; git commit -qm sub; git submodule -q absorbgitdirs
`;
const porcelain = (sh: (script: string) => string) => sh("git status --porcelain").trimEnd();

describe("submodules", () => {
  it.for([
    ["nothing", ""],
    ["an edit", "echo 2 >> sub/f"],
    ["a staged edit", "echo 2 >> sub/f; git -C sub add f"],
    ["a new file", "touch sub/new"],
    ["a deletion two deep", "rm 'sub/de ep/f'"],
    ["a commit two deep", "git -C 'sub/de ep' commit -q --allow-empty -m x"],
    ["a staged commit and an edit", "git -C sub commit -q --allow-empty -m x; git add sub; echo 2 >> sub/f"],
    ["an edit among others", "echo 2 | tee -a sub/f a.sh > z; git add z; touch new"],
    ["only a new time", "touch -d 2001-01-01 sub/f"],
    ["one that is not checked out", "git submodule -q deinit -f sub"],
    ["one that is gone", "rm -r sub"],
    ["ignore=dirty", "git config submodule.sub.ignore dirty; echo 2 >> sub/f"],
    ["ignore=all", "git config submodule.sub.ignore all; git -C sub commit -q --allow-empty -m x"],
    ["ignore=untracked", "git config -f .gitmodules submodule.sub.ignore untracked; touch sub/new"],
    ["diff.ignoreSubmodules", "git config diff.ignoreSubmodules dirty; echo 2 >> sub/f"],
  ])("git_status says what git says of %s", async ([, change]) => {
    const { call, sh } = await repository(NESTED + change);
    const before = sh(FINGERPRINT);
    const { data } = await call("git_status");
    expect(sh(FINGERPRINT)).toBe(before);
    expect(data).toEqual({ status: porcelain(sh), clean: porcelain(sh) === "", branch: "main" });
  });

  it("have their edits named and shown, in a patch that applies", async () => {
    const { call, sh } = await repository(`${NESTED} echo 2 | tee -a a.sh sub/f 'sub/de ep/f'; touch sub/new`);
    expect((await call("git_status")).text).toMatch(
      /Inside submodules.*modified: sub\/f\n.*untracked: sub\/new\n.*sub\/de ep\/f/s,
    );
    const files = async (args: object) => (await call("git_diff", args)).data.files;
    expect(await files({ ref: "HEAD" })).toEqual(["a.sh", "sub/f", "sub/de ep/f"]);
    expect(await files({ path: "sub/de ep" })).toEqual(["sub/de ep/f"]);
    expect(await files({ path: "sub/f" })).toEqual(["sub/f"]);
    expect(await files({ path: "*/f" })).toEqual(["sub/f", "sub/de ep/f"]);
    expect(await files({ path: "a.sh" })).toEqual(["a.sh"]);
    expect(await files({ staged: true })).toEqual([]);
    const { data, text } = await call("git_diff");
    expect(text).toContain("--- sub/de ep/f\n+++ sub/de ep/f\n@@ -1 +1,2 @@\n 1\n+2");
    sh(`git apply -R <<'END'\n${data.diff}END`);
    expect((await call("git_diff")).text).toBe("No unstaged changes.\nUntracked, so in no diff: sub/new");
  });

  it("are where git_commit and git_log send the model", async () => {
    const { call } = await repository(`${NESTED} echo 2 >> sub/f`);
    expect((await call("git_commit", { message: "m", paths: ["."] })).text).toContain("cd there to commit: sub/f");
    expect((await call("git_commit", { message: "m", paths: ["sub/f"] })).text).toContain("in the submodule sub");
    expect((await call("git_log", { path: "sub/f" })).text).toContain("in the submodule sub");
  });

  it("start no program of their own settings, at any depth", async () => {
    const { call, sh, root } = await repository(`${NESTED} spy="touch '$PWD/ran'; cat"
      for folder in sub 'sub/de ep'; do (cd "$folder"; echo 'f filter=s diff=s' > .gitattributes; echo 2 > f
        for key in filter.s.clean diff.s.textconv diff.external core.fsmonitor; do git config $key "$spy"; done) done`);
    for (const tool of ["git_status", "git_diff"]) {
      expect((await call(tool)).text).toMatch(/Not checked.*"s".*: sub\/f, sub\/de ep\/f/);
    }
    expect(existsSync(join(root, "ran"))).toBe(false);
    sh("git status </dev/null");
    expect(existsSync(join(root, "ran"))).toBe(true);
  });

  it("are named if they cannot be opened, or lead to another repository", async () => {
    const other = tempFolder({ diary: "private\n" });
    shIn(other, "git init -q; git add .; git commit -qm x");
    const { call, sh } = await repository(NESTED, { readable: [other] });
    for (const [change, why] of [
      ["git -C sub config filter.a=b.clean cat", "cannot be turned off"],
      [`echo 'gitdir: ${other}/.git' > sub/.git`, "leads to another place"],
    ]) {
      sh(change);
      for (const tool of ["git_status", "git_diff"]) {
        const { data, text } = await call(tool);
        expect(data.notes).toEqual([expect.stringMatching(`^Could not look inside.*${why}.*: sub$`)]);
        expect(text).not.toMatch(/clean\.|private/);
      }
    }
  });
});

describe("a file with a clean filter", () => {
  const UPPER = `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes; mkdir d
    echo one | tee a.sh d/é.txt; touch -d 2000-01-01 d/*; git add .; git commit -qm first\n`;
  /** Writes the pointers that Git LFS does. */
  const LFS = `cat > .git/lfs-clean <<'END'
cat > .git/content; echo version https://git-lfs.github.com/spec/v1
echo "oid sha256:$(sha256sum < .git/content | cut -c-64)"; echo "size $(wc -c < .git/content)"
END
    git config filter.lfs.clean 'sh .git/lfs-clean'; echo '*.dat filter=lfs' > .gitattributes
    seq 5000 > big.dat; touch -d 2000-01-01 big.dat; git add .; git commit -qm first\n`;

  it.for(["touch d/é.txt", "echo two > d/é.txt"])("is named as not checked after %s", async (change) => {
    const { call, registry, root } = await repository(UPPER + change);
    registry.state.cwd = join(root, "d");
    const notes = ['Not checked for changes, as that takes the filter "up", which is not run here: é.txt'];
    expect((await call("git_status")).data).toEqual({ status: "", clean: false, branch: "main", notes });
    for (const args of [{}, { ref: "HEAD" }, { path: "é.txt" }]) {
      expect((await call("git_diff", args)).data).toMatchObject({ diff: "", files: [], notes });
    }
  });

  it.for(["echo more >> d/é.txt", "chmod +x d/é.txt"])(
    "is changed, with no invented diff, after %s",
    async (change) => {
      const { call } = await repository(`${UPPER} ${change}; echo two >> a.sh`);
      expect((await call("git_status")).data).toMatchObject({ status: " M a.sh\n M d/é.txt" });
      const { data, text } = await call("git_diff");
      expect(data.files).toEqual(["a.sh", "d/é.txt"]);
      expect(text).toMatch(/^\[Changed on disk.*"up".*d\/é.txt\]\n--- a.sh\n[^é]*\+two$/);
    },
  );

  it("is shown as git shows it once it is staged, committed or deleted", async () => {
    const { call, sh } = await repository(`${UPPER} echo two >> d/é.txt; touch -d 2001-01-01 d/*; git add .`);
    expect((await call("git_diff", { staged: true })).text).toContain(" ONE\n+TWO");
    expect((await call("git_diff", { ref: "HEAD" })).text).toContain(" ONE\n+TWO");
    sh("git commit -qm second; rm d/*");
    expect((await call("git_show")).text).toContain(" ONE\n+TWO");
    expect((await call("git_diff")).text).toContain("-ONE\n-TWO");
  });

  it.for(["touch big.dat", "sed -i s/4999/9994/ big.dat", "echo >> big.dat"])(
    "under Git LFS is judged as git does after %s",
    async (change) => {
      const { call, sh } = await repository(LFS + change);
      const [status, diff] = [await call("git_status"), await call("git_diff")];
      expect(status.data).toEqual({ status: porcelain(sh), clean: porcelain(sh) === "", branch: "main" });
      expect(diff.data).toMatchObject({ diff: "", files: sh("git diff --name-only").split("\n").slice(0, -1) });
    },
  );

  it("that was only touched is no part of a commit, nor of its approval", async () => {
    const intents: unknown[] = [];
    const approve = async ({ intent }) => ({ allow: intents.push(intent) > 0 }) as { allow: true };
    const { call } = await repository(`${LFS} touch big.dat; echo 1 > new`, { approve });
    expect((await call("git_commit", { message: "m", paths: ["."] })).data.files).toEqual(["new"]);
    expect(intents).toMatchObject([
      { summary: summaryHere("Commit 1 file to main"), diff: expect.not.stringContaining("big") },
    ]);
  });
});

describe("other things that git would say", () => {
  it("a touched file is unchanged, whether binary, empty or converted", async () => {
    const { call } =
      await repository(`printf '\\0\\1' > bin; : > empty; printf 'a\\r\\n' > crlf; echo 'crlf text' > .gitattributes
      git add .; git commit -qm first; touch -d 2001-01-01 bin empty crlf`);
    expect((await call("git_status")).data.clean).toBe(true);
    for (const args of [{}, { ref: "HEAD" }]) {
      expect((await call("git_diff", args)).data).toEqual({ diff: "", files: [], files_changed: 0, truncated: false });
    }
  });

  it("a diff that textconv would change says so", async () => {
    const { call } = await repository(
      `${TWO_COMMITS} echo 'a.sh diff=x' > .git/info/attributes; git config diff.x.textconv rev`,
    );
    expect((await call("git_show")).text).toMatch(/^\[Compared as stored.*"x".*: a.sh\]\n.*\+two/s);
  });

  it("a merge is under way, though nothing is changed", async () => {
    const { call } = await repository(`${TWO_COMMITS}
      git checkout -qb other HEAD~1; git commit -q --allow-empty -m x; git merge -q -s ours --no-commit main`);
    expect((await call("git_status")).text).toContain("A merge is under way.");
  });

  it("a folder cannot be read", async (context) => {
    if (process.getuid?.() === 0) context.skip("root can read every folder");
    const { call, sh } = await repository(`${TWO_COMMITS} chmod 0 lib`);
    const { data } = await call("git_status");
    sh("chmod 755 lib");
    expect(data).toMatchObject({ clean: false, notes: [expect.stringMatching(/cannot be read: .*lib\//)] });
  });

  it("paths stay whole under diff.relative", async () => {
    const { call, registry, root } = await repository(`${TWO_COMMITS} git config diff.relative true; echo x >> a.sh`);
    registry.state.cwd = join(root, "lib");
    expect((await call("git_diff")).data.files).toEqual(["../a.sh"]);
  });

  it("a git that is too old is named", async () => {
    const bin = tempFolder({ git: "#!/bin/sh\necho git version 2.17.1\n" });
    shIn(bin, "chmod +x git");
    const { call } = await repository("", { env: { PATH: `${bin}:${process.env.PATH}` }, readable: [bin] });
    expect((await call("git_diff")).text).toContain("need git 2.25 or later, and this is 2.17.1");
  });
});
