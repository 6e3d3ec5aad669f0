import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { HostWorkspace } from "@gaia/core";
import { hostOnly, needs, tempFolder } from "@gaia/test-kit";
import { describe, expect, it, onTestFinished } from "vitest";
import { coveredFolder } from "./folder.ts";

describe("a folder beyond the limits", () => {
  it.for([
    [{ files: 5 }, "more than 5 files"],
    [{ bytes: 2 ** 20 }, "more than 1 MiB"],
    [{ timeMs: 0 }, "takes more than 0 s"],
  ] as const)("is refused with the reason: %o", async ([limits, reason]) => {
    const { checkpoints } = await coveredFolder("touch {1..300}; head -c 2000000 /dev/zero > big", { limits });
    expect(await checkpoints.begin("x")).toEqual({ covered: false, reason: expect.stringContaining(reason) });
    expect(await checkpoints.end()).toBeUndefined();
    expect(await checkpoints.undo()).toMatchObject({ label: "x", warnings: [expect.stringContaining(reason)] });
    expect(await checkpoints.undo()).toBeUndefined();
  });

  it("is not tried again by the next agent when it took too long twice, unless that one has more time", async () => {
    const { checkpoints, restarted, sh, store } = await coveredFolder("touch {1..300}", { limits: { timeMs: 0 } });
    await Promise.all([checkpoints.begin("x"), restarted().begin("x")]);
    sh(`sed -i 's/"timeMs":0/"timeMs":60000/' '${store}'/v2/*/late-*`);
    expect(await restarted({ limits: { timeMs: 60_000 } }).begin("y")).toMatchObject({ covered: false });
    expect(await restarted({ limits: { timeMs: 60_001 } }).begin("z")).toMatchObject({ covered: true });
  });

  it("is still restored when it was the turn that took it there", async () => {
    const { turn, checkpoints, sh } = await coveredFolder("echo a > a; echo b > b", {
      limits: { files: 10, bytes: 1000 },
    });
    await turn("rm a; seq 1000 > b; mkdir m; touch m/{1..50}");
    expect((await checkpoints.undo())?.warnings).toEqual([expect.stringContaining("Not all that it created")]);
    expect(sh("cat a b")).toBe("a\nb\n");
  });

  it("does not have an earlier turn undone in place of the one that was missed", async () => {
    const { turn, checkpoints, sh } = await coveredFolder("", { limits: { files: 5 } });
    await turn("touch a");
    sh("touch {1..9}");
    await checkpoints.begin("missed");
    expect(await checkpoints.undo()).toMatchObject({ label: "missed", removed: [], warnings: [expect.any(String)] });
    expect((await checkpoints.undo())?.removed).toEqual(["a"]);
  });
});

describe("a checkpoint", () => {
  it("passes over a huge file and names it, and removes none of which it cannot keep a copy", async () => {
    const { checkpoints, sh } = await coveredFolder("echo a > a; truncate -s 40M huge");
    expect(await checkpoints.begin("x")).toEqual({ covered: true, skipped: [{ path: "huge", reason: "too large" }] });
    sh("truncate -s 50M a huge new");
    expect(await checkpoints.undo()).toMatchObject({
      leftAlone: ["a", "new"].map((path) => ({ path, reason: "too large, so no copy of it could be kept" })),
      notCovered: [{ path: "huge", reason: "changed, but too large" }],
    });
  });

  it("needs no git, and says so when the store cannot be made", async () => {
    const { restarted, root, turn } = await coveredFolder("echo '*.x' > .gitignore; touch file");
    const withoutGit = restarted({ workspace: new HostWorkspace({ root, env: { PATH: tempFolder() } }) });
    await turn("rm file", withoutGit);
    expect((await withoutGit.undo())?.restored).toEqual(["file"]);
    expect(await restarted({ store: join(root, "file/store") }).begin("x")).toMatchObject({ covered: false });
  });

  it("can be cancelled, and is taken once in a turn", async () => {
    const { checkpoints, sh } = await coveredFolder("echo a > a");
    const stop = new AbortController();
    const cancelled = checkpoints.begin("cancelled", stop.signal);
    stop.abort(new Error("stop"));
    await expect(cancelled).rejects.toThrow("stop");
    await Promise.all([checkpoints.begin("first"), checkpoints.begin("second")]);
    sh("echo b > a");
    await checkpoints.begin("third");
    expect(await checkpoints.undo()).toMatchObject({ label: "first", restored: ["a"] });
  });
});

describe("the store", () => {
  it("is private throughout, and is not made by merely asking", async () => {
    const { checkpoints, store, turn, call, sh } = await coveredFolder("echo hello > a; chmod 4777 a");
    expect(await checkpoints.pending()).toBeUndefined();
    expect(existsSync(store)).toBe(false);
    await turn("cp a b");
    await call("echo x > a", ["a"]);
    await checkpoints.undo();
    await checkpoints.begin("open");
    expect(sh(`find '${store}' -printf '%y %m\\n' | sort -u`)).toBe("d 700\nf 600\n");
    await checkpoints.end();
  });

  it("may lie in the folder, beside other paths that are excluded", async (context) => {
    hostOnly(context, "the store is on this machine");
    const { restarted, root, turn, sh } = await coveredFolder("mkdir logs; touch logs/now");
    const checkpoints = restarted({ store: join(root, ".gaia/checkpoints"), exclude: [join(root, "logs")] });
    expect(await turn("touch a; echo line > logs/now", checkpoints)).toEqual({ changed: ["a"], notCovered: [] });
    expect((await checkpoints.undo())?.removed).toEqual(["a"]);
    expect(sh("cat logs/now")).toBe("line\n");
  });

  it("may lie on another file system", async (context) => {
    needs(context, existsSync("/dev/shm"), "there is no /dev/shm");
    const { restarted, turn, sh, tree } = await coveredFolder("echo a > a");
    const store = sh("mktemp -d /dev/shm/gaia-test-XXXXXX").trim();
    onTestFinished(() => void sh(`rm -r ${store}`));
    const checkpoints = restarted({ store });
    const before = tree();
    await turn("echo A > a; ln -s a l", checkpoints);
    const report = await checkpoints.undo();
    expect(tree()).toEqual(before);
    expect(sh(`cat ${report?.keptIn}/after/a`)).toBe("A\n");
  });

  it("keeps the newest turns, and no content that only older ones needed", async () => {
    const { turn, checkpoints, sh, store } = await coveredFolder("seq 100 > f", { limits: { turns: 2, bytes: 400 } });
    for (let n = 1; n <= 12; n++) await turn(`seq ${n} 100 > f; echo >> f`);
    expect(Number(sh(`ls '${store}'/v2/*/objects/*/* | wc -l`))).toBeLessThan(7);
    await checkpoints.undo();
    await checkpoints.undo();
    expect(sh("head -1 f")).toBe("10\n");
    expect(await checkpoints.undo()).toBeUndefined();
  });

  it("drops the checkpoints of a folder that has been unused for a month", async () => {
    const [old, recent] = [await coveredFolder(), await coveredFolder()];
    await old.turn("touch a");
    old.sh(`touch -d '40 days ago' '${old.store}'/v2/*/locks`);
    await recent.turn("touch b", recent.restarted({ store: old.store }));
    expect(old.sh(`cat '${old.store}'/v2/*/project`)).toBe(`${recent.workspace.id}\n${recent.root}\n`);
  });

  it("survives being damaged or deleted", async () => {
    const { turn, checkpoints, sh, store } = await coveredFolder("echo a > a");
    await turn("echo b > a");
    sh(`truncate -s 9 '${store}'/v2/*/scans/* '${store}'/v2/*/turns/*`);
    expect((await checkpoints.undo())?.warnings).toEqual([
      "Some of it has no checkpoint, because its record is damaged.",
    ]);
    await turn("echo c > a");
    sh(`rm -r '${store}'`);
    await turn("echo d > a");
    await checkpoints.undo();
    expect(sh("cat a")).toBe("c\n");
  });
});

describe("two agents in one folder", () => {
  it("share its history, and are told when their turns overlapped", async () => {
    const { checkpoints: one, restarted, sh } = await coveredFolder("echo a > a");
    const two = restarted();
    await Promise.all([one.begin("one"), two.begin("two")]);
    sh("touch x");
    await expect(restarted().undo()).rejects.toThrow("still running");
    await one.end();
    await expect(restarted().undo()).rejects.toThrow(/^Nothing can be undone until the turn "two" has ended/);
    expect((await restarted().pending())?.warnings).toContainEqual(expect.stringContaining("still running"));
    sh("touch y");
    await two.end();
    const warnings = [expect.stringContaining("Another agent")];
    expect(await one.undo()).toMatchObject({ label: "two", removed: ["y"] });
    expect(await two.undo()).toMatchObject({ label: "one", removed: ["x"], warnings });
  });

  it("wait their turn when they are many, passing a waiter that died, and all can be undone", async () => {
    const { restarted, turn, sh, tree, store } = await coveredFolder("echo a > a");
    await turn("true");
    sh(`cd '${store}'/v2/*/queue; touch -d '1 minute ago' 0-dead`);
    const before = tree();
    await Promise.all(Array.from({ length: 20 }, (_, n) => turn(`echo ${n} > f${n}`, restarted())));
    while (await restarted().undo());
    expect([tree(), sh(`ls '${store}'/v2/*/queue`)]).toEqual([before, ""]);
  });
});

describe("a turn that was killed", () => {
  it("can be undone after a restart, sparing what the user did later", async (context) => {
    hostOnly(context, "it starts an agent of its own");
    const { root, store, sh, restarted } = await coveredFolder("echo a > a; echo b > b; echo c > c");
    const program = `
      import { HostWorkspace } from "@gaia/core";
      import { Checkpoints } from "./src/index.ts";
      const [root, store] = process.argv.slice(1);
      await new Checkpoints({ workspace: new HostWorkspace({ root }), store }).begin("killed");
      console.log("begun");
      process.stdin.resume();`;
    const flags = ["--import=tsx", "--conditions=@gaia/source", "--input-type=module", "-e", program, root, store];
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const agent = spawn(process.execPath, flags, { cwd, env: { PATH: process.env.PATH, HOME: tempFolder() } });
    onTestFinished(() => void agent.kill("SIGKILL"));
    await once(agent.stdout, "data");
    sh("echo A > a; echo B > b; rm c; touch made");
    const seen = () => statSync(sh(`ls '${store}'/v2/*/open/*/owner`).trim()).mtimeMs;
    await expect.poll(seen).toBeGreaterThan(statSync(join(root, "made")).mtimeMs);
    expect(await restarted().pending()).toBeUndefined();
    agent.kill("SIGKILL");
    await once(agent, "exit");
    await expect.poll(() => Date.now() - seen()).toBeGreaterThan(1100);
    sh("echo mine > b; echo mine > own");

    const report = await restarted().undo();
    expect(report).toMatchObject({ label: "killed", restored: ["a", "c"], removed: ["made"] });
    expect(report?.leftAlone.map(({ path }) => path)).toEqual(["b", "own"]);
    expect(report?.warnings).toEqual([expect.stringContaining("cut off")]);
    expect(sh("cat a b c own")).toBe("a\nmine\nc\nmine\n");
  });
});
