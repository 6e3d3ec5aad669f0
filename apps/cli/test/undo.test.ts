import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { APPS, calling, machine, needs } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { gate, openScreen, running, tui } from "./tui/screen.ts";

const lines = (...each: string[]) => ({ stdin: `${each.join("\n")}\n` });
const BIG = "truncate -s 40M app.log";

describe("what a turn changed comes back", () => {
  it("in ignored files and outside the folder, whether a tool, a command or a script did it", async () => {
    const { run, sh, home } = await machine({
      files: { ".gitignore": ".env*\n", ".env": "A=1\n", ".env.old": "B=1\n", ".env.x": "C=1\n", s: "rm .env.x\n" },
      replies: [
        calling("file_read", { path: "~/notes" }),
        calling("file_write", { path: "~/notes", content: "gone\n" }),
        running("echo A=2 > .env; rm .env.old; sed -i s/80/81/ ~/etc/conf; chmod 777 ~/etc"),
        running('perl -e "system q(sh s)"'),
        "Done.",
      ],
    });
    sh("git init -q; echo mine > ~/notes; mkdir -m 750 ~/etc; echo 80 > ~/etc/conf");
    const state = () => sh("cat .env* ~/notes ~/etc/conf; stat -c %a ~/etc");
    const before = state();
    expect(await run(["-p", "-y", "go"])).toMatchObject({ code: 0, stderr: expect.not.stringContaining("Undo") });
    const after = state();
    expect(after).toBe("A=2\ngone\n81\n777\n");
    const undone = await run(["--undo"]);
    expect(undone.stdout).toMatch(/^Took back 6 changes of the turn "go"\.\nRestored: [^\n]*\n$/);
    expect(undone.stdout).toContain(`${home}/notes`);
    expect([undone.code, state()]).toEqual([0, before]);
    expect(await run(["--redo"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Redid 6 changes/) });
    expect(state()).toBe(after);
    expect(await run(["--redo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to redo") });
  });

  it("from a subfolder, where -c finds the session too", async () => {
    const { run, sh, root, lemonade } = await machine({
      files: { a: "a\n", "sub/deep/b": "" },
      replies: [running("rm a"), "Removed.", "Noted."],
    });
    sh("git init -q; git init -q inner");
    await run(["-p", "-y", "remove a"]);
    const cwd = join(root, "sub/deep");
    expect((await run(["--undo"], { cwd })).stdout).toContain("Restored: ../../a");
    expect((await run(["-p", "-c", "and?"], { cwd })).stdout).toBe("Noted.\n");
    expect(JSON.stringify(lemonade.chats.at(-1).messages)).toMatch(/remove a.*I used undo/s);
    expect((await run(["-p", "-c", "and?"], { cwd: join(root, "inner") })).stderr).toContain("No session was started");
  });

  it("in a folder of 100,000 files that holds one of 10 GB, if the call names it", async () => {
    const { run, sh } = await machine({ files: { a: "a\n" } });
    sh("mkdir many; cd many; seq 100000 | xargs touch; truncate -s 10G ../disk");
    expect((await run([], lines("/run rm a many/7"))).stderr).not.toContain("Undo");
    expect((await run(["--undo"])).stdout).toContain("Restored: a, many/7");
    const unknown = await run([], lines("/run make -v"));
    expect(unknown.stderr).toMatch(/Undo cannot take back what `make.*` changes, because .* more than 50000 files/);
  }, 180_000);

  it("but not what the user saved while the model was thinking", async () => {
    const { opened, open } = gate();
    const { start, run, sh, lemonade } = await machine({
      files: { a: "a\n", mine: "old\n" },
      replies: [running("perl -i -pe s/a/A/ a"), { ...running("perl -e 1; touch b"), gate: opened }, "Done."],
    });
    const agent = start(["-p", "-y", "go"]);
    await expect.poll(() => lemonade.chats.length).toBe(2);
    sh("echo new > mine; echo new > own");
    expect(await run(["--undo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("still running") });
    open();
    await agent.ended;
    expect((await run(["--undo"])).stdout).toContain("\nRestored: a. Removed: b\n");
    expect(sh("cat a mine own")).toBe("a\nnew\nnew\n");
  });

  const WAIT = "until [ -e ~/go ]; do sleep 0.05; done";
  it.for([
    ["bash_background", `${WAIT}; rm a`],
    ["bash_background", `${WAIT}; perl -e 'unlink "a"'; sleep 600`],
    ["bash_execute", `{ ${WAIT}; rm a; } &`],
  ])("when a job of %s deletes it after the turn: %s", async ([tool = "", command]) => {
    const { start, run, sh, root } = await machine({
      files: { a: "a\n", mine: "old\n" },
      replies: [calling(tool, { command }), "Started."],
    });
    const agent = start(["-y"], { stdin: null });
    agent.child.stdin.write("go\n");
    await expect.poll(() => agent.output.stdout).toContain("Started.");
    sh("echo new > mine; touch ~/go");
    await expect.poll(() => existsSync(join(root, "a"))).toBe(false);
    agent.child.stdin.end();
    await agent.ended;
    expect((await run(["--undo"])).stdout).toContain("Restored: a\n");
    expect(sh("cat a mine")).toBe("a\nnew\n");
  });

  it("after kill -9 in the middle of the undo, with nothing left over", async () => {
    const { start, run, sh, root } = await machine();
    sh("mkdir d; for n in {1..1500}; do echo $n > d/$n; done");
    await run([], lines("/run touch older", "/run rm d/1*; sed -i s/^/x/ d/*"));
    const left = readdirSync(join(root, "d")).length;
    const undo = start(["--undo"]);
    // Polling with a timer could miss the whole of it.
    for (const end = Date.now() + 50_000; readdirSync(join(root, "d")).length === left && Date.now() < end; );
    undo.child.kill("SIGKILL");
    expect((await undo.ended).code).toBeNull();
    expect(await run(["--undo"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Took back 1500 changes") });
    expect(sh("ls -A; ls -A d | wc -l; cat d/* | sort -n | cmp - <(seq 1500)")).toBe("d\nolder\n1500\n");
  }, 180_000);
});

describe("a turn that cannot be taken back", () => {
  it("is not skipped for an older one, and the only copy stays", async () => {
    const { run, sh } = await machine();
    sh(BIG);
    const { stderr } = await run([], lines("/run echo a > a", "/run gzip -1 app.log"));
    expect(stderr).toContain("Undo cannot take back changes to app.log (too large).");
    const undone = await run([], lines("/undo 2"));
    expect(undone.stdout).toMatch(/^Nothing of the turn.*Left alone: app.log.gz.*Stopped after 1 of 2 turns/s);
    expect([undone.code, sh("ls")]).toEqual([1, "a\napp.log.gz\n"]);
  });

  it("is announced in the JSON events before the call runs", async () => {
    const { run, sh } = await machine({ replies: [running("rm app.log"), "Done."] });
    sh(BIG);
    const { stdout } = await run(["--json-events", "-y", "go"]);
    expect(stdout).toMatch(/"warning".*Undo cannot take back changes to app.log.*"tool_end"/s);
  });

  it.for(["full screen", "console"])("is said in the %s's approval, once, and not of ls or make", async (kind) => {
    const replies = [running("ls > /dev/null; make -v; npm test --help > /dev/null"), running("rm app.log"), "Done."];
    const plain = async () => {
      const host = await machine({ replies });
      const screen = openScreen(host, { args: ["--no-tui"], columns: 120, rows: 50 });
      await screen.shows(/^>\s*$/m);
      return { ...screen, host };
    };
    const screen = await (kind === "console" ? plain() : tui({ replies }));
    const approve = async (command: RegExp) => {
      await (kind === "console" ? screen.shows(new RegExp(`│ ${command.source}[^]*Allow\\?`)) : screen.asks(command));
      const text = screen.text();
      return { text, answer: () => (kind === "console" ? screen.enter("y") : screen.type("y")) };
    };
    screen.send("go");
    const first = await approve(/ls > \/dev\/null/);
    expect(first.text).not.toContain("Undo");
    screen.host.sh(BIG);
    await first.answer();
    await screen.shows(/│ (\$ )?rm app.log/);
    await screen.shows("Undo cannot take back changes to app.log (too large).");
    expect(screen.host.sh("ls")).toBe("app.log\n");
  });
});

describe("/undo N and /redo", () => {
  it("go back and forth through several turns", async () => {
    const { run, sh } = await machine();
    await run([], lines("/run echo 1 > a", "/run echo 2 > a", "/run echo 3 > a", "/undo 2"));
    expect(sh("cat a")).toBe("1\n");
    await run([], lines("/redo"));
    expect(sh("cat a")).toBe("2\n");
    expect(await run([], lines("/undo 5"))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Stopped after 2 of 5 turns, as no more are on record."),
    });
    await run([], lines("/redo 3"));
    expect(sh("cat a")).toBe("3\n");
  });

  it.for(["0", "-1", "all", "1.5"])("refuse %s", async (count) => {
    const { run, sh } = await machine();
    expect((await run([], lines("/run touch a", `/undo ${count}`))).stderr).toContain("Usage: /undo [N]");
    expect(sh("ls")).toBe("a\n");
  });
});

describe("for a user who is not root", () => {
  async function asUser(context, setUp: string) {
    needs(context, process.getuid?.() === 0, "only root can act as another user");
    const host = await machine();
    host.sh(`${setUp}; chown -R 54321:54321 . ~ "$TMPDIR"`);
    const options = { cwd: host.root, env: host.env, uid: 54_321, gid: 54_321, encoding: "utf8" } as const;
    const run = (...input: string[]) =>
      spawnSync(process.execPath, [APPS.cli], { ...options, input: lines(...input).stdin });
    needs(context, run("/help").status === 0, "another user cannot run this checkout");
    return { ...host, run };
  }

  it.for([
    "chmod u+w ro; rm -f ro/r; echo n > ro/n; chmod 500 ro",
    "chmod 644 d/e/f d/e d",
    "perl -e 'chmod 0, qw(d/e/f d/e d)'",
    "chmod u+w ro/r; echo changed > ro/r; chmod 000 ro/r",
  ])("read-only and closed paths come back after %s", async (command, context) => {
    const { run, sh } = await asUser(
      context,
      "mkdir -p ro d/e; echo r > ro/r; echo f > d/e/f; chmod 444 ro/r; chmod 555 ro",
    );
    const state = () => sh("find . -printf '%p %m %U\\n' | sort; grep -r . ro d | sort");
    const before = state();
    run(`/run ${command}`);
    expect(state()).not.toBe(before);
    expect(run("/undo").stdout).not.toContain("Left alone");
    expect(state()).toBe(before);
  });

  it("root's files are named beforehand", async (context) => {
    const { run, sh } = await asUser(context, "mkdir etc");
    sh("chown 0:0 etc; echo 1 > etc/conf; echo 2 > etc/shadow; chmod 600 etc/shadow");
    const locked = "needs another user's rights to put back";
    expect(run("/run tee etc/conf etc/shadow etc/new").stderr).toContain(
      `Undo cannot take back changes to etc/conf (${locked}), etc/shadow (unreadable), etc/new (${locked}).`,
    );
  });
});
