import { statSync } from "node:fs";
import { join } from "node:path";
import { countingRoundTrips, hostOnly, intercepted, needs, needsPrograms, testWorkspace } from "@gaia/test-kit";
import { describe, expect, inject, it } from "vitest";
import { describeUndo } from "../src/index.ts";
import { coveredFolder, treeOf } from "./folder.ts";

const MAKE = { unknown: ["make"] };
const BIG_IGNORED = "echo 'deps/' > .gitignore; mkdir -p deps/a/b; touch deps/{1..600}; echo 1 > deps/a/b/c";
const paths = (notes: { path: string }[] = []) => notes.map(({ path }) => path);

describe("the paths that a call names", () => {
  it("come back outside the folder, with mode, time, links and empty folders", async () => {
    const { call, outer, checkpoints, sh } = await coveredFolder(`mkdir -p ../etc/app/empty; cd ../etc
      echo 1 > conf; echo 2 > app/key; chmod 640 conf; chmod 2750 app; ln -s ../conf app/link
      touch -h -d @1000000000 conf app/key app/link app/empty app`);
    const before = treeOf(join(outer, "etc"));
    const named = ["../etc/conf", "../etc/app/", "../etc/new/deep/file"];
    const command = "cd ../etc; echo x > conf; chmod 777 conf; rm -r app; mkdir -p new/deep; echo 3 > new/deep/file";
    expect(await call(command, named)).toBeUndefined();
    const report = await checkpoints.undo();
    expect(report && describeUndo(report).split("\n")[1]).toBe(
      `Restored: ${outer}/etc/app/, ${outer}/etc/conf. Removed: ${outer}/etc/new/`,
    );
    expect(treeOf(join(outer, "etc"))).toEqual(before);
    expect(sh("cd ../etc; stat -c %Y conf app app/* | sort -u")).toBe("1000000000\n");
  });

  it("get their owner and their time back when nothing else changed", async (context) => {
    needs(context, process.getuid?.() === 0, "only root can give a file away");
    const { call, checkpoints, sh } = await coveredFolder("touch -d @1000000000 a b c; chown 12:34 a c; chmod 4755 a");
    await call("chown 0:0 a; touch b; rm c", ["a", "b", "c"]);
    expect((await checkpoints.undo())?.restored).toEqual(["a", "b", "c"]);
    expect(sh("stat -c '%u:%g %a %Y' a b c")).toBe("12:34 4755 1000000000\n0:0 644 1000000000\n12:34 644 1000000000\n");
  });

  it("keep their ACL", async (context) => {
    needsPrograms(context, "setfacl");
    const { call, checkpoints, sh } = await coveredFolder("echo a > a; chmod 600 a; setfacl -m u:1234:rw a");
    const acl = sh("getfacl a");
    await call("echo longer > a", ["a"]);
    await checkpoints.undo();
    expect(sh("cat a; getfacl a")).toBe(`a\n${acl}`);
  });

  it("cost one round trip before the call and one after it", async (context) => {
    if (!inject("workspace")) context.skip("only another machine has round trips");
    const { restarted, workspace, naming, sh } = await coveredFolder("echo a > a");
    const counting = countingRoundTrips(workspace);
    const unconfined = counting.workspace;
    const turn = restarted({ workspace: intercepted(workspace, (send) => send(), { unconfined }) }).turn("edit");
    const saved = await turn.save({ footprint: naming(["a"]) });
    expect(counting.take()).toBe(1);
    sh("echo A > a");
    await saved.finish();
    await turn.end();
    expect(counting.take()).toBe(1);
  });

  it("are still warned of when a file tool replaces one that is too large", async () => {
    const { checkpoints, naming } = await coveredFolder("echo a > a; truncate -s 1G big");
    const forecast = (name, replacedBytes) => checkpoints.forecast({ footprint: { ...naming([name]), replacedBytes } });
    expect(await forecast("a", 2)).toBeUndefined();
    expect(await forecast("big", 2 ** 30)).toBe("Undo cannot take back changes to big (too large).");
  });

  it("are found through a linked folder", async () => {
    const { call, checkpoints, sh } = await coveredFolder("mkdir ../real; echo a > ../real/a; ln -s ../real via");
    await call("rm via/a; echo b > via/b", ["via/a", "via/b"]);
    await checkpoints.undo();
    expect(sh("ls via/; cat via/a")).toBe("a\na\n");
  });

  it("are covered in an ignored folder, beside a 10 GB file, and in a folder beyond the limits", async () => {
    const { call, checkpoints, sh } = await coveredFolder(`${BIG_IGNORED}; truncate -s 10G disk; touch {1..30}`, {
      limits: { files: 20 },
    });
    expect(await call("rm -r deps/a 1", ["deps/a/", "1"])).toBeUndefined();
    expect((await checkpoints.undo())?.notCovered).toEqual([]);
    expect(sh("cat deps/a/b/c 1")).toBe("1\n");
  });

  it("include a nested repository's .git, which comes back whole", async () => {
    const { call, checkpoints, sh } = await coveredFolder(
      "git init -q r; cd r; touch f; git add f; git commit -qm one",
    );
    expect(await call("rm -rf r", ["r/"])).toBeUndefined();
    await checkpoints.undo();
    expect(sh("cd r; git fsck; git status -s; git log --format=%s")).toBe("one\n");
  });

  it("never take half of a .git that has been used since", async () => {
    const { call, checkpoints, sh } = await coveredFolder(
      "git init -q r; cd r; touch f; git add f; git commit -qm one",
    );
    await call("cp -r r copy", ["copy/"]);
    sh("cd copy; git commit -q --allow-empty -m two");
    await checkpoints.undo();
    expect(sh("cd copy; git fsck; git log --format=%s")).toBe("two\none\n");
  });

  it("leave out what git does in its own folder, but not a .git that was replaced", async () => {
    const { call, checkpoints, sh } = await coveredFolder("git init -q; echo 1 > f; git add f; git commit -qm one");
    sh("echo mine > f");
    await call("git stash -q", ["./"]);
    expect(await checkpoints.undo()).toMatchObject({ restored: ["f"], removed: [], leftAlone: [] });
    expect(sh("cat f; git stash list | wc -l")).toBe("mine\n1\n");
    await call("rm -rf .git; git init -q", ["./"]);
    await checkpoints.undo();
    expect(sh("git log --format=%s")).toBe("one\n");
  });

  it("are saved as far as they fit when a tree is beyond the limits", async () => {
    const { call, checkpoints, sh } = await coveredFolder("mkdir -p t/big t/small; touch t/big/{1..40} t/small/a t/b", {
      limits: { files: 20 },
    });
    expect(await call("rm -r t", ["t/"])).toBe("Undo cannot take back changes to t/big/ (more than can be saved).");
    expect(paths((await checkpoints.undo())?.notCovered)).toEqual(["t/big/"]);
    expect(sh("find t | sort")).toBe("t\nt/b\nt/small\nt/small/a\n");
  });

  it("are moved back if they were too large to save and were only moved", async () => {
    const { call, checkpoints, sh } = await coveredFolder("mkdir d; truncate -s 10G d/disk");
    await call("mv d e", ["d/", "e/"]);
    expect(await checkpoints.undo()).toMatchObject({ leftAlone: [], notCovered: [] });
    expect(sh("find . -type f -size +1G; ls")).toBe("./d/disk\nd\n");
    await checkpoints.redo();
    expect(sh("find . -type f -size +1G; ls")).toBe("./e/disk\ne\n");
  });
});

describe("ignored files", () => {
  it("are covered by the scan if they are small, in small ignored folders too", async () => {
    const { turn, checkpoints, tree } = await coveredFolder(
      `${BIG_IGNORED}; printf '.env\\nkeys/\\n*.log\\n' >> .gitignore; echo s > .env; mkdir keys; echo k > keys/k`,
    );
    const before = tree();
    await turn("rm -r .env keys; echo new > new.log");
    expect(await checkpoints.undo()).toMatchObject({ restored: [".env", "keys/", "keys/k"], removed: ["new.log"] });
    expect(tree()).toEqual(before);
  });

  it.for([
    ["above the folder", "echo '*.bin' > .gitignore"],
    ["info/exclude", "echo '*.bin' > .git/info/exclude"],
    ["the user's own file", "mkdir -p ~/.config/git; echo '*.bin' > ~/.config/git/ignore"],
    ["the folder itself", "echo '/a.bin' > app/.gitignore"],
  ])("are not copied if large, by rules from %s", async ([, rules]) => {
    const { turn } = await coveredFolder(`git init -q; mkdir app; truncate -s 2M app/a.bin app/b; ${rules}`, {
      below: "app",
    });
    const notCovered = [{ path: "a.bin", reason: "deleted, but ignored and large" }];
    expect(await turn("rm a.bin b")).toEqual({ changed: ["b"], notCovered });
  });

  it("do not hide the very folder that is worked in", async () => {
    const { turn } = await coveredFolder(`git init -q; ${BIG_IGNORED}`, { below: "deps" });
    expect((await turn("rm 1"))?.changed).toEqual(["1"]);
  });

  it("are not taken for the turn's own when it drops their rule", async () => {
    const { turn, sh, checkpoints } = await coveredFolder(BIG_IGNORED);
    await turn(": > .gitignore");
    expect(await checkpoints.undo()).toMatchObject({ restored: [".gitignore"], removed: [] });
    expect(sh("cat deps/a/b/c")).toBe("1\n");
  });
});

describe("an undo never skips", () => {
  it.for([
    ["a large file", "truncate -s 40M big", "rm big", ["big"], {}],
    ["something other than files", "", "true", [], { otherEffects: ["systemctl restart x"] }],
    ["a file deep in a large ignored folder", BIG_IGNORED, "sleep 0.02; echo 2 > deps/a/b/c", [], MAKE],
  ] as const)("a turn that changed only %s", async ([, setUp, command, named, more]) => {
    const { call, checkpoints, sh } = await coveredFolder(setUp);
    await call("touch a", ["a"]);
    await call(command, [...named], more as object);
    expect(await checkpoints.undo()).toMatchObject({ label: command, removed: [], notCovered: [expect.anything()] });
    expect(sh("ls a")).toBe("a\n");
    expect((await checkpoints.undo())?.removed).toEqual(["a"]);
  });

  it("but passes over one that changed nothing", async (context) => {
    hostOnly(context, "by another machine's clock, the folder was made during the call");
    const { call, checkpoints } = await coveredFolder(`${BIG_IGNORED}; sleep 0.05`);
    await call("touch a", ["a"]);
    await call("true", [], MAKE);
    expect((await checkpoints.undo())?.removed).toEqual(["a"]);
  });
});

describe("the only copy", () => {
  const LOG = "truncate -s 40M app.log; echo old > other; echo b > b";

  it.for([
    ["gzip app.log; rm b", "app.log.gz"],
    ["gzip -c app.log > other; : > app.log; rm b", "other"],
  ])("stays after %s, while the rest comes back", async ([command = "", copy]) => {
    const { turn, checkpoints, sh } = await coveredFolder(LOG);
    await turn(command);
    expect(await checkpoints.undo()).toMatchObject({ restored: ["b"], removed: [], leftAlone: [{ path: copy }] });
    expect(sh(`zcat < ${copy} | wc -c`)).toBe(`${40 * 2 ** 20}\n`);
  });

  it("stays when it was made by an earlier turn than the one that removed the original", async () => {
    const { turn, checkpoints, sh } = await coveredFolder(LOG);
    await turn("gzip -k app.log");
    await turn("rm app.log");
    await checkpoints.undo();
    expect(paths((await checkpoints.undo())?.leftAlone)).toEqual(["app.log.gz"]);
    expect(sh("ls app*")).toBe("app.log.gz\n");
  });

  it.for([
    ["a logger has made the original anew", "echo fresh > app.log"],
    ["the saved original is damaged", 'for each in ../store/v2/*/objects/*/*; do echo junk > "$each"; done'],
  ])("stays when %s", async ([, meanwhile = ""]) => {
    const { call, checkpoints, sh } = await coveredFolder("echo lines > app.log");
    await call("gzip app.log", ["app.log", "app.log.gz"]);
    sh(meanwhile);
    expect(paths((await checkpoints.undo())?.leftAlone)).toEqual(["app.log", "app.log.gz"]);
    expect(sh("zcat app.log.gz")).toBe("lines\n");
  });

  it("is not what a file tool wrote", async () => {
    const { checkpoints, naming, sh, root } = await coveredFolder(LOG);
    const turn = checkpoints.turn("both");
    const saved = await turn.save({ footprint: naming(["app.log", "b"]) });
    sh("rm app.log; echo edited > b");
    await saved.finish({ authored: [join(root, "b")] });
    await turn.end();
    expect((await checkpoints.undo())?.restored).toEqual(["b"]);
  });
});

describe("the user's work", () => {
  it("between two calls stays, also in a file that both calls changed", async () => {
    const { checkpoints, sh } = await coveredFolder("echo a > a; echo b > b; echo c > c");
    const turn = checkpoints.turn("two calls");
    for (const [commands, meanwhile] of [
      ["echo 1 >> a; echo 1 > new", "echo mine >> a; echo mine > b; rm c; echo mine > own"],
      ["echo 2 >> a", ""],
    ]) {
      const saved = await turn.save({});
      sh(commands ?? "");
      await saved.finish();
      sh(meanwhile ?? "");
    }
    await turn.end();
    const report = await checkpoints.undo();
    expect(report).toMatchObject({ restored: ["a"], removed: ["new"], leftAlone: [{ path: "a" }] });
    expect(sh(`ls; cat a b ${report?.keptIn}/before/a`)).toBe("a\nb\nown\na\n1\nmine\nmine\na\n");
  });

  it("during a call whose changes are known stays", async () => {
    const { call, checkpoints, sh } = await coveredFolder("echo a > a; echo b > b");
    await call("echo A > a; echo mine > b", ["a"]);
    await checkpoints.undo();
    expect(sh("cat a b")).toBe("a\nmine\n");
  });

  it("after an undo is not lost to a redo", async () => {
    const { call, checkpoints, sh } = await coveredFolder("echo a > a; echo b > b");
    await call("echo A | tee a b", ["a", "b"]);
    await checkpoints.undo();
    sh("echo mine > b");
    expect(await checkpoints.redo()).toMatchObject({ restored: ["a"], leftAlone: [{ path: "b" }] });
    await checkpoints.undo();
    await call("touch c", ["c"]);
    expect([await checkpoints.redo(), sh("cat a b")]).toEqual([undefined, "a\nmine\n"]);
  });
});

describe("a background job", () => {
  async function withJob(named: string[], more = {}) {
    const folder = await coveredFolder("echo a > a; echo b > b; echo c > c");
    const turn = folder.checkpoints.turn("job");
    const job = await turn.save({ footprint: folder.naming(named, more) });
    await job.finish({ runsOn: true });
    await turn.end();
    return { ...folder, job };
  }

  it("that ends by itself has all that it changed taken back", async () => {
    const { job, sh, checkpoints } = await withJob([], MAKE);
    sh("rm a; echo B > b; echo n > n");
    await job.endJob(true);
    expect(await checkpoints.undo()).toMatchObject({ restored: ["a", "b"], removed: ["n"], warnings: [] });
  });

  it("that runs on gets back what is named or deleted, from another agent too, and spares the user's edits", async () => {
    const { job, sh, restarted, checkpoints } = await withJob(["b"], MAKE);
    sh("rm a; echo B > b; echo mine > c; echo mine > own");
    const report = await restarted().undo();
    expect([report?.restored, paths(report?.leftAlone)]).toEqual([
      ["a", "b"],
      ["c", "own"],
    ]);
    await job.endJob(false);
    expect(await checkpoints.undo()).toBeUndefined();
    expect(sh("cat a b c own")).toBe("a\nb\nmine\nmine\n");
  });

  it("keeps its turn's place, and takes nothing from later turns", async () => {
    const { job, sh, call, checkpoints } = await withJob([], MAKE);
    sh("echo job > a");
    await call("echo later | tee a b", ["a", "b"]);
    sh("rm c");
    await job.endJob(true);
    expect((await checkpoints.undo())?.restored).toEqual(["a", "b"]);
    expect(sh("cat a b")).toBe("job\nb\n");
    expect(await checkpoints.undo()).toMatchObject({ label: "job", restored: ["a", "c"], leftAlone: [] });
  });
});

describe("the line on what cannot be undone", () => {
  const LARGE = "Undo cannot take back changes to big (too large).";
  it.for([
    ["", [], {}, undefined],
    [BIG_IGNORED, [], MAKE, undefined],
    ["truncate -s 10G big", ["a", "/dev/null"], {}, undefined],
    ["truncate -s 10G big", ["big"], {}, LARGE],
    ["truncate -s 10G big", [], MAKE, LARGE],
    ["mkfifo $'p\\e'", ["./"], {}, 'Undo cannot take back changes to "p\\u001b" (a pipe, socket or device).'],
    ["", [], { otherEffects: ["git push"] }, "Undo cannot take back `git push`."],
    ["touch {1..1100}", [], MAKE, /^Undo cannot take back what `make` changes, because .* more than 1000 files/],
    [BIG_IGNORED, [], { unknown: ['rm -r "$x"'] }, /what `rm -r "\$x"` changes outside \/.*work or in deps\/\.$/],
    ["", [], { unknown: ["sudo make install"] }, /what `sudo make install` changes outside/],
  ] as const)("after %j, for %j and %j", async ([setUp, named, more, line]) => {
    const { checkpoints, naming } = await coveredFolder(setUp, { limits: { files: 1000 } });
    const said = await checkpoints.forecast({ footprint: naming([...named], more as object) });
    expect(said).toEqual(line instanceof RegExp ? expect.stringMatching(line) : line);
  });

  it("copies none of the named files before the call is approved", async () => {
    const { checkpoints, naming, sh } = await coveredFolder("echo secret > ../key");
    await checkpoints.forecast({ footprint: naming(["../key"]) });
    expect(sh("ls ../store/v2/*/objects")).toBe("");
  });
});

describe("a project's history", () => {
  it.for(["git init -q", "true"])("is found from a subfolder after %s", async (setUp) => {
    const { call, root, env, restarted } = await coveredFolder(`${setUp}; mkdir -p x/y; echo a > a`);
    await call("rm a", ["a"]);
    const below = restarted({ workspace: await testWorkspace(join(root, "x/y"), env) });
    expect((await below.undo())?.restored).toEqual(["../../a"]);
    expect(statSync(join(root, "a")).size).toBe(2);
  });

  it("is still found once a repository has been made around its folder", async () => {
    const { call, root, env, restarted, sh } = await coveredFolder("echo a > a");
    await call("rm a", ["a"]);
    sh("git init -q ..");
    expect((await restarted({ workspace: await testWorkspace(root, env) }).undo())?.restored).toEqual(["a"]);
    expect(sh("cat a")).toBe("a\n");
  });

  it("covers the whole repository from a subfolder, or that alone where the repository is too large", async () => {
    const { turn, restarted } = await coveredFolder("git init -q; mkdir sub; touch {1..30} sub/a", { below: "sub" });
    expect((await turn("rm ../1"))?.changed).toEqual(["../1"]);
    expect((await turn("rm a", restarted({ limits: { files: 20 } })))?.changed).toEqual(["a"]);
  });

  it("is not that of a repository inside it, nor of another machine", async () => {
    const { call, root, env, restarted, workspace } = await coveredFolder("git init -q inner; touch a");
    await call("rm a", ["a"]);
    expect(await restarted({ workspace: await testWorkspace(join(root, "inner"), env) }).undo()).toBeUndefined();
    const other = Object.assign(await testWorkspace(root, env), { id: `${workspace.id}-other` });
    expect(await restarted({ workspace: other }).undo()).toBeUndefined();
  });
});
