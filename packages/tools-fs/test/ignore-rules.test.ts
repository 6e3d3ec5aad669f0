import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { needsPrograms, testWorkspace } from "@gaia/test-kit";
import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { walkFiles } from "../src/index.ts";
import { fsBelt } from "./belt.ts";

beforeEach((context) => needsPrograms(context, "git"));

async function listed(belt, path = ".", pattern = "*.sh") {
  const { data } = await belt.call("file_search", { pattern, path });
  return data.matches.map((match) => match.path);
}

describe("ignore rules", () => {
  it("include those of the folders above the searched one", async () => {
    const belt = await fsBelt({ ".gitignore": "out/\n", "app/a.sh": "", "app/out/b.sh": "", "app/out/c.sh": "" });
    belt.sh("git init -q");
    const result = await belt.call("file_search", { pattern: "*.sh", path: "app" });
    expect(result.data).toEqual({
      matches: [{ path: "app/a.sh" }],
      total: 1,
      ignored_skipped: 1,
      left_out: [{ reason: "ignored", count: 1, paths: ["app/out/"] }],
    });
    expect(result.text).toBe("app/a.sh\n[1 skipped by .gitignore rules: app/out/.]");
  });

  it("of a nested file hold only below it, with or without a repository", async () => {
    const belt = await fsBelt({ "lib/.gitignore": "gen*.sh\n", "lib/gen1.sh": "", "gen2.sh": "" });
    expect(await listed(belt)).toEqual(["./gen2.sh"]);
    belt.sh("git init -q");
    expect(await listed(belt)).toEqual(["./gen2.sh"]);
  });

  it("include info/exclude, also from a linked work tree", async () => {
    const belt = await fsBelt();
    belt.sh(`git init -q main; cd main; git commit -q --allow-empty -m one; git worktree add -q ../linked
      mkdir -p .git/info; echo 'mine*' > .git/info/exclude; touch {.,../linked}/{mine.sh,ours.sh}`);
    expect(await listed(belt, "linked")).toEqual(["linked/ours.sh"]);
    expect(await listed(belt)).toEqual(["./linked/ours.sh", "./main/ours.sh"]);
  });

  it("include the user's own file, at its default place or where an included config names it", async () => {
    const belt = await fsBelt({ "a.sh": "", "b.sh": "" });
    belt.sh("mkdir -p .config/git; echo a.sh > .config/git/ignore; echo b.sh > other; git init -q");
    // A sandbox takes the user's git settings as it opens.
    const scripts = async () => {
      const workspace = await testWorkspace(belt.root, { ...belt.env, HOME: belt.root });
      return (await walkFiles(workspace, belt.root)).files.filter((file) => file.endsWith(".sh"));
    };
    expect(await scripts()).toEqual(["b.sh"]);
    belt.sh("git config -f .gitconfig include.path more; git config -f more core.excludesFile '~/other'");
    expect(await scripts()).toEqual(["a.sh"]);
  });

  it("heed case unless core.ignoreCase says otherwise", async () => {
    const belt = await fsBelt({ ".gitignore": "A.SH\n", "a.sh": "" });
    belt.sh("git init -q; git config core.ignoreCase false");
    expect(await listed(belt)).toEqual(["./a.sh"]);
    belt.sh("git config core.ignoreCase true");
    expect(await listed(belt)).toEqual([]);
  });

  it("cannot take back a file under an ignored folder, but can take back the folder", async () => {
    const files = { "out/keep.sh": "", "lib/out/kept.sh": "", "lib/.gitignore": "!out/\n" };
    const belt = await fsBelt({ ...files, ".gitignore": "out/\n!out/keep.sh\n" });
    expect(await listed(belt)).toEqual(["./lib/out/kept.sh"]);
  });

  it("stop at a repository within the repository", async () => {
    const belt = await fsBelt({ ".gitignore": "x.sh\n", "x.sh": "", "inner/x.sh": "" });
    belt.sh("git init -q; git init -q inner");
    expect(await listed(belt)).toEqual(["./inner/x.sh"]);
  });

  it("give way when the ignored folder is the one asked for", async () => {
    const belt = await fsBelt({ ".gitignore": "vendor/\n", "vendor/lib/v.sh": "" });
    expect((await belt.call("file_search", { pattern: "*.sh" })).text).toContain("vendor/. Give one as path");
    expect(await listed(belt, "vendor/lib")).toEqual(["vendor/lib/v.sh"]);
  });

  it("do not apply to tracked files, even in an ignored folder or a repository within", async () => {
    const names = ["gen.sh", "gen2.sh", "out/deep/kept é.sh", "out/deep/new.sh", "sub/gen.sh", "sub/gen2.sh"];
    const belt = await fsBelt(Object.fromEntries(names.map((name) => [name, ""])));
    belt.sh(`git init -q; git init -q sub; git add gen.sh out/deep/kept*; git -C sub add gen.sh
      printf 'gen*\\nout/\\n' | tee .gitignore > sub/.gitignore`);
    expect(await listed(belt)).toEqual(["./gen.sh", "./out/deep/kept é.sh", "./sub/gen.sh"]);
    expect(await listed(belt, "sub")).toEqual(["sub/gen.sh"]);
    const { data } = await belt.call("file_search", { pattern: "*.sh" });
    expect(data.left_out[0].paths).toEqual(["./gen2.sh", "./out/deep/new.sh", "./sub/gen2.sh"]);
  });

  it.each(["ln -s /dev/zero", "mkfifo", "ln -s ../../pipe", "truncate -s 200G", "cp large"])(
    "are not taken from a file made by %s",
    async (make) => {
      const belt = await fsBelt({ "a.sh": "", large: "a.sh\n".repeat(300_000) });
      belt.sh(`git init -q; mkdir -p .git/info; rm -f .git/info/exclude; mkfifo pipe; git config core.excludesFile mine
        for file in .gitignore .git/info/exclude mine; do ${make} $file; done`);
      expect(await listed(belt)).toEqual(["./a.sh"]);
    },
  );

  it("agree with git check-ignore on any tree, from its top and from within", async () => {
    const folders = ["", "a/", "b/", "a/a/", "a/b/", "b/c d/", "[x]/", "a/b/ü/", "#h/"];
    const names = ["f", "f.sh", "g.o", "F.SH", "ab", "é", "!n", "s ", "*", "x+(y)", "..."];
    const paths = folders.flatMap((folder) => names.map((name) => folder + name));
    // No "a**": against its own manual, git 2.39 lets that cross a slash when it follows a literal start.
    const part = fc.constantFrom(
      ...[
        "a",
        "b",
        "f",
        "c d",
        "é",
        "*",
        "**",
        "*.sh",
        "*.o",
        "f*",
        "a*b",
        "?",
        "??",
        "f.?h",
        "[ab]",
        "[!a]",
        "[a-f]*",
      ],
      ...[
        "[[:upper:]]*",
        "\\[x]",
        "[x]",
        "\\!n",
        "\\#h",
        "#h",
        "s\\ ",
        "s ",
        "\\*",
        "x+(y)",
        "*.[os]*",
        "?**",
        "[",
        "...",
      ],
    );
    const rule = fc
      .tuple(
        fc.constantFrom("", "", "", "!", "!", "/", "!/"),
        fc.array(part, { minLength: 1, maxLength: 3 }),
        fc.constantFrom("", "", "", "/", "  ", "/ "),
      )
      .chain(([start, parts, end]) => fc.constantFrom(1, 1, 3).map((n) => start + parts.slice(0, n).join("/") + end));
    const ruleFile = fc
      .tuple(fc.constantFrom("", "\uFEFF"), fc.array(rule, { maxLength: 5 }), fc.constantFrom("\n", "\r\n"))
      .map(([bom, rules, end]) => bom + rules.map((each) => each + end).join(""));
    const places = [".git/personal", ".git/info/exclude", ...["", "a/", "a/b/", "[x]/"].map((f) => `${f}.gitignore`)];

    const belt = await fsBelt(Object.fromEntries(paths.map((path) => [path, ""])));
    belt.sh("git init -q; mkdir -p .git/info; git config core.excludesFile .git/personal");
    const ignoredByGit = (asked: string[]) => {
      const input = asked.map((path) => `./${path}\0`).join("");
      const git = spawnSync("git", ["check-ignore", "-z", "--stdin"], { cwd: belt.root, env: belt.env, input });
      expect(git.stderr.toString()).toBe("");
      return new Set(
        git.stdout
          .toString()
          .split("\0")
          .map((path) => path.slice(2)),
      );
    };
    const property = fc.asyncProperty(fc.tuple(...places.map(() => ruleFile)), async (contents) => {
      for (const [index, place] of places.entries()) writeFileSync(join(belt.root, place), contents[index]);
      const ignored = ignoredByGit([...paths, "a/b"]);
      for (const start of ignored.has("a/b") ? [""] : ["", "a/b/"]) {
        const { files } = await walkFiles(belt.workspace, join(belt.root, start));
        const ours = files.filter((file) => !file.endsWith(".gitignore")).map((file) => start + file);
        expect(ours).toEqual(paths.filter((path) => path.startsWith(start) && !ignored.has(path)).sort());
      }
    });
    await fc.assert(property, { seed: 20, numRuns: 80 });
  });
});
