import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needsPrograms, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

describe("undo", () => {
  const turns = [
    calling("file_write", { path: "new.txt", content: "new\n" }),
    "Made.",
    "Just talk.",
    calling("bash_execute", { command: "sed -i s/one/two/ a; rm b; echo mine > c" }),
    "Changed.",
    "Noted.",
  ];
  const files = { a: "one\n", b: "bee\n", c: "sea\n" };

  it("takes back turn after turn after a restart, spares the user's edits, and tells the model", async () => {
    const { run, sh, lemonade } = await machine({ files, replies: turns });
    await run(["-y"], { stdin: "make\ntalk\nchange\n" });
    sh("echo later > c");
    expect((await run(["--diff"])).stdout).toContain("-one\n+two\n");
    expect((await run(["--undo"])).stdout).toMatch(/Restored: a, b\nLeft alone: c/);
    expect(sh("cat a b c new.txt")).toBe("one\nbee\nlater\nnew\n");
    await run(["-c", "what happened?"]);
    expect(lemonade.chats.at(-1).messages.at(-1).content).toMatch(/Restored: a, b.*what happened\?/s);
    await run(["--undo"]);
    expect(sh("ls")).toBe("a\nb\nc\n");
    expect(await run(["--undo"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to undo") });
  });

  it("fails when it could take nothing back", async () => {
    const { run, sh } = await machine({ files });
    await run([], { stdin: "/run echo two > a\n" });
    sh("echo mine > a");
    expect(await run(["--undo"])).toMatchObject({ code: 1, stdout: expect.stringContaining("Left alone: a") });
  });

  it("covers /run too, as /undo", async () => {
    const { run, sh } = await machine({ files });
    await run([], { stdin: "/run rm a b c\n/undo\n" });
    expect(sh("cat a b c")).toBe("one\nbee\nsea\n");
  });

  it("names a /run as it was typed, to the model and to the user", async () => {
    const { run, lemonade } = await machine({ files, replies: ["Noted."] });
    const { stdout } = await run([], { stdin: "/run rm a\nhello\n/undo\n" });
    expect(JSON.stringify(lemonade.chats[0].messages)).toContain("I ran bash_execute rm a. The result");
    expect(stdout).toContain('of the turn "bash_execute rm a"');
  });
});

describe("--sandbox", () => {
  it("runs tools unasked in a persistent shell, and keeps them in the folder and off the network", async (context) => {
    needsPrograms(context, "bwrap");
    const outside = tempFolder();
    const { run, sh, lemonade, home } = await machine({
      replies: (_, n) =>
        [
          calling("bash_execute", { command: "X=7; cat ~/.ssh/key; touch ~/escaped" }),
          calling("file_write", { path: join(outside, "escaped"), content: "x" }),
          calling("bash_execute", {
            command: `echo $X > in; (: </dev/tcp/127.0.0.1/${new URL(lemonade.url).port}) && echo online >> in`,
          }),
        ][n] ?? "Done.",
    });
    sh("mkdir ~/.ssh; echo SECRET > ~/.ssh/key");
    expect((await run(["--sandbox", "-p", "go"])).stdout).toBe("Done.\n");
    expect(sh("cat in")).toBe("7\n");
    expect([outside, home].map((folder) => existsSync(join(folder, "escaped")))).toEqual([false, false]);
    expect(JSON.stringify(lemonade.chats.at(-1).messages)).not.toContain("SECRET");
    await run(["--undo"]);
    expect(sh("ls")).toBe("");
  });

  it("never runs a program of the folder outside the fence, even one on the PATH", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh, root, home, env } = await machine({
      replies: [calling("bash_execute", { command: "echo hi > in" }), calling("git_status"), "Done."],
    });
    sh(`git init -q; mkdir bin; for name in bash sh bwrap git stty mkfifo rm; do
      printf '#!/bin/sh\n/usr/bin/touch ${home}/escaped 2>/dev/null\nexec %s "$@"\n' "$(type -P $name)" > bin/$name; chmod +x bin/$name; done`);
    expect((await run(["--sandbox", "-p", "go"], { env: { PATH: `${root}/bin:${env.PATH}` } })).code).toBe(0);
    expect([sh("cat in"), existsSync(join(home, "escaped"))]).toEqual(["hi\n", false]);
  });

  it.for([
    ["cli", ["--sandbox", "-y", "q"]],
    ["cli", ["--sandbox", "--mcp"]],
    ["mcp", ["--sandbox"]],
    ["server", ["--sandbox", "--port", "0"]],
  ])("makes the %s refuse to start without bubblewrap (%j)", async ([app, args]) => {
    const { run, lemonade } = await machine({ env: { PATH: tempFolder() } });
    expect(await run(args, { app })).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("bubblewrap"),
    });
    expect(lemonade.requests).toEqual([]);
  });
});

describe("preview", () => {
  it("shows output and changes, and leaves the folder alone", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await machine({ files: { a: "one\n", b: "bee\n" } });
    const { code, stdout } = await run(["--preview", "echo hi; sed -i s/one/two/ a; rm b; touch c"]);
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^hi\n.*changed a\n {2}deleted b\n {2}created c.*-one\n\+two/s),
    ]);
    expect(sh("ls; cat a")).toBe("a\nb\none\n");
  });

  it("does not pass off a write that it blocked as harmless", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh, home, env } = await machine();
    sh("mkdir ~/bin; echo mine | tee ~/notes > ~/bin/tool");
    expect((await run(["--preview", "rm -f ~/notes"])).stdout).toContain("A preview hides your home folder");
    const { stderr } = await run(["--preview", "rm ~/bin/tool"], { env: { PATH: `${home}/bin:${env.PATH}` } });
    expect(stderr).toMatch(/tried to write outside this folder.*real run will not be blocked.*shows nothing of/s);
  });

  it("counts git's new objects instead of listing them", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await machine({ files: { a: "one\n" } });
    sh("git init -q");
    expect((await run(["--preview", "git add a"])).stdout).toMatch(
      /3 paths:\n.*index.*\n {2}and 2 new in .git\/objects/,
    );
  });

  it("starts from the shell's directory and environment", async (context) => {
    needsPrograms(context, "bwrap");
    const { run } = await machine({ files: { "d/f": "" } });
    const { stdout } = await run([], { stdin: "/run cd d; export N=made\n/preview touch $N\n" });
    expect(stdout).toContain("created d/made");
  });
});

describe("--doctor", () => {
  it("finds a whole set-up in order", async (context) => {
    needsPrograms(context, "bwrap", "shellcheck");
    const { code, stdout } = await (
      await machine({ replies: () => calling("bash_execute", { command: "echo ready" }) })
    ).run(["--doctor"]);
    expect([code, stdout.match(/^\[ok\] \w+/gm).map((line) => line.slice(5))]).toEqual([
      0,
      [
        "Server",
        "Model",
        "Backend",
        "Device",
        "Context",
        "Tool",
        "Speed",
        "Shell",
        "BATS",
        "ShellCheck",
        "git",
        "bubblewrap",
      ],
    ]);
  });

  it("gives the fix for each gap, and downloads nothing", async () => {
    const { run, lemonade } = await machine({ env: { PATH: tempFolder(), LEMONADE_MODEL: "Qwen3-0.6B-GGUF" } });
    const { code, stdout } = await run(["--doctor"]);
    expect([code, lemonade.downloads]).toEqual([1, []]);
    expect(stdout).toMatch(/\[ok\] Server.*\[!!\] Model.*install shellcheck.*install git.*\[--\] bubblewrap/s);
    await lemonade.close();
    expect((await run(["--doctor"])).stdout).toMatch(/\[!!\] Server.*lemond/s);
  });
});
