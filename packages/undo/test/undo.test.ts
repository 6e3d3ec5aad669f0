import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hostOnly } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { describeUndo } from "../src/index.ts";
import { coveredFolder, treeOf } from "./folder.ts";

const FILES = "mkdir -p d/e empty; echo a > a; echo b > b; echo f > d/e/f; ln -s a link\n";

describe("undo", () => {
  it("takes back one turn at a time, after a restart, and says what it did", async () => {
    const { turn, tree, restarted } = await coveredFolder(FILES);
    const first = tree();
    await turn("echo A > a");
    const second = tree();
    expect(await turn("rm b; mkdir new; echo n > new/n")).toEqual({ changed: ["b", "new/", "new/n"], notCovered: [] });
    expect(await turn("cat a; touch a; echo A > a")).toEqual({ changed: [], notCovered: [] });

    const later = restarted();
    const pending = await later.pending();
    expect(pending).toMatchObject({ restored: ["b"], removed: ["new/", "new/n"], leftAlone: [], warnings: [] });
    const report = await later.undo();
    expect(report).toEqual({ ...pending, keptIn: expect.any(String) });
    expect(report && describeUndo(report)).toBe(
      'Took back 3 changes of the turn "rm b; mkdir new; echo n > new/n".\nRestored: b. Removed: new/',
    );
    expect(tree()).toEqual(second);
    await later.undo();
    expect(tree()).toEqual(first);
    expect(await later.undo()).toBeUndefined();
  });

  it.for([
    ["modes", "chmod 600 a; chmod 750 b d; chmod 2775 empty", "rm -r a d empty; chmod 777 b ."],
    ["a mode alone, in the same second", "", "chmod 600 a"],
    ["an edit that keeps size and time", "touch -d 2020-01-01 a", "echo z > a; touch -d 2020-01-01 a"],
    ["links", "ln -s nowhere gone", "ln -sf b link; rm gone"],
    ["a file that became a folder", "", "rm a; mkdir -p a/x; echo 1 > a/x/y"],
    ["a folder that became a file", "", "rm -r d; echo 1 > d"],
    ["a folder that became a link", "", "mv d moved; ln -s moved d"],
    ["a link that became a folder", "", "rm link; cp -r d link"],
    ["a file that became a pipe", "", "rm a; mkfifo a"],
    ["a rename with an edit", "", "mv a c; echo more >> c; mv d/e e"],
    [
      "read-only files and folders",
      "chmod 444 a; chmod 555 d/e",
      "chmod u+w d/e; rm -f a d/e/f; mkdir n; touch n/x; chmod 555 n d/e",
    ],
    ["chmod -R without search permission", "", "chmod 644 d/e/f d/e d; chmod 000 a"],
    ["the folder itself", "", 'rm -r "$PWD"'],
    [
      "odd names",
      "for n in $'l\\xfc' $'n\\nl' ' s ' :c -r '*' 表 'git~1'; do mkdir -- \"$n\"; echo 1 > \"./$n/$n\"; done",
      "rm -r -- *; touch $'\\xff' ':(top)'",
    ],
    [
      "bytes that attributes would convert",
      "printf '* text=auto eol=crlf ident\\nu working-tree-encoding=UTF-16\\n' > .gitattributes; printf '$Id: 1 $\\r\\nx\\n' > a; printf '\\376' > u; git config --global core.autocrlf true; git config --global core.fileMode false; git config --global core.symlinks false",
      "rm a u link; chmod +x b",
    ],
  ])("restores and redoes %s exactly", async ([, setUp, commands = ""]) => {
    const { turn, tree, checkpoints, root } = await coveredFolder(FILES + setUp);
    const before = tree();
    await turn(commands);
    const after = existsSync(root) && !/mkfifo/.test(commands) ? tree() : undefined;
    expect((await checkpoints.undo())?.leftAlone).toEqual([]);
    expect(tree()).toEqual(before);
    if (!after) return;
    expect((await checkpoints.redo())?.leftAlone).toEqual([]);
    expect(tree()).toEqual(after);
  });

  it("gives every name of a hard-linked file its bytes back", async () => {
    const { turn, sh, checkpoints } = await coveredFolder("echo a > a; ln a ../twin");
    await turn("echo changed > a");
    await checkpoints.undo();
    expect(sh("cat a ../twin")).toBe("a\na\n");
  });

  it("shows the changes first", async () => {
    const { turn, checkpoints, tree } = await coveredFolder(`${FILES} printf '\\0\\1\\377' > bin`);
    expect(await checkpoints.diff()).toBe("");
    await turn(
      "printf 'a\\r\\n' > a; chmod 755 b; printf '\\0\\2\\377' > bin; rm d/e/f; printf '\\033[2J\\n' > n; rmdir empty",
    );
    const after = tree();
    expect(await checkpoints.diff()).toBe(
      [
        "--- a\n+++ a\n@@ -1,1 +1,1 @@\n-a\n+a^M",
        "b: file 644 -> file 755",
        "bin: changed (binary, large, or only its encoding, owner or time)",
        "--- d/e/f\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-f",
        "empty: folder 755 -> nothing",
        "--- /dev/null\n+++ n\n@@ -0,0 +1,1 @@\n+^[[2J\n",
      ].join("\n"),
    );
    expect(tree()).toEqual(after);
  });
});

describe("no work is lost", () => {
  it("what the user changed since is left alone and named, and both versions are kept", async () => {
    const { turn, sh, checkpoints } = await coveredFolder(FILES);
    await turn("echo A > a; echo B > b; mkdir n; echo 1 > n/1; echo 2 > n/2");
    sh("echo mine >> a; echo mine >> n/1; echo own > own");
    const report = await checkpoints.undo();
    expect(report).toMatchObject({ restored: ["b"], removed: ["n/2"] });
    expect(report?.leftAlone.map(({ path }) => path)).toEqual(["a", "n/", "n/1"]);
    expect(sh("cat a b n/* own")).toBe("A\nmine\nb\n1\nmine\nown\n");
    expect(sh(`cd '${report?.keptIn}'; cat before/a after/b after/n/2`)).toBe("a\nB\n2\n");
  });

  it("nothing is written through a parent that has become a link", async () => {
    const { turn, sh, checkpoints } = await coveredFolder(`${FILES} echo g > d/e/g`);
    await turn("rm d/e/f; echo G > d/e/g; echo n > d/e/n");
    sh("mv d ../outside; ln -s ../outside d");
    const outside = sh("ls -R ../outside; cat ../outside/e/*");
    expect((await checkpoints.undo())?.leftAlone.map(({ path }) => path)).toEqual(["d/e/f", "d/e/g"]);
    expect(sh("ls -R ../outside; cat ../outside/e/*")).toBe(outside);
  });

  it("a file that was moved in from outside or from a large ignored folder stays", async () => {
    const { turn, sh, checkpoints } = await coveredFolder(
      "echo data/ > .gitignore; mkdir data; touch data/{1..600}; echo 1 > data/db; echo 2 > ../x; touch -d 2020-01-01 data/db ../x",
    );
    await turn("mv data/db ../x .");
    const reason = "moved in from a place that is not covered";
    expect((await checkpoints.undo())?.leftAlone).toEqual(["db", "x"].map((path) => ({ path, reason })));
    expect(sh("cat db x")).toBe("1\n2\n");
  });

  it("what an archive brought is removed, old as it looks", async (context) => {
    hostOnly(context, "another machine does not tell when a file was made");
    const { turn, sh, checkpoints } = await coveredFolder("echo 1 > x; touch -d 2020-01-01 x; tar cf ../x.tar x; rm x");
    if (sh("stat -c %W .").trim() === "0") context.skip("this file system keeps no birth times");
    await turn("tar xf ../x.tar");
    expect((await checkpoints.undo())?.removed).toEqual(["x"]);
  });

  it("a damaged copy is never written over a file", async () => {
    const { turn, sh, checkpoints, store } = await coveredFolder("echo a > a");
    await turn("echo A > a");
    sh(`for object in '${store}'/v2/*/objects/*/*; do echo junk > "$object"; done`);
    expect((await checkpoints.undo())?.leftAlone).toEqual([{ path: "a", reason: expect.stringContaining("damaged") }]);
    expect(sh("ls -A; cat a")).toBe("a\nA\n");
  });
});

describe("repositories", () => {
  it("have their files covered, nested or as submodules, and their .git never touched", async () => {
    const { turn, tree, checkpoints } = await coveredFolder(`${FILES}
      git init -q; git init -q inner; echo i > inner/i; git -C inner add i; git -C inner commit -qm i
      git -c protocol.file.allow=always submodule -q add ./inner sub; git add a b; git commit -qm a
      echo s >> b; git stash -q; echo staged >> a; git add a`);
    const before = tree();
    await turn("rm a inner/i; echo x > sub/i; touch sub/new");
    expect(await checkpoints.undo()).toMatchObject({ restored: ["a", "inner/i", "sub/i"], removed: ["sub/new"] });
    expect(tree()).toEqual(before);
  });

  it("that a turn creates keep their .git", async () => {
    const { turn, checkpoints, root } = await coveredFolder();
    await turn("git init -q r; touch r/f");
    const own = treeOf(join(root, "r/.git"));
    expect(await checkpoints.undo()).toMatchObject({ removed: ["r/f"], notCovered: [{ path: "r/.git/" }] });
    expect(treeOf(join(root, "r/.git"))).toEqual(own);
  });

  it("cannot make a checkpoint run a program", async () => {
    const { turn, checkpoints, root, sh } = await coveredFolder(`${FILES}
      printf '#!/bin/sh\\ntouch %s/../ran\\n' "$PWD" > spy; chmod +x spy; echo '* filter=x diff=x' > .gitattributes
      for r in . d; do git init -q $r; git -C $r add .; done 2>&1
      for key in core.fsmonitor filter.x.clean filter.x.smudge diff.x.textconv; do
        for where in --global "-f .git/config" "-f d/.git/config"; do git config $where $key "$PWD/spy"; done
      done`);
    await turn("echo A > a; echo F > d/e/f");
    await checkpoints.diff();
    await checkpoints.undo();
    expect(readFileSync(join(root, "d/e/f"), "utf8")).toBe("f\n");
    expect(existsSync(join(root, "../ran"))).toBe(false);
    sh("git status");
    expect(existsSync(join(root, "../ran"))).toBe(true);
  });
});
