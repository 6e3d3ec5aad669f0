import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needsPrograms, withoutContext } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const running = (...commands) => [...commands.map((command) => calling("bash_execute", { command })), "Done."];
const prompts = (stderr) => stderr.match(/^Allow\?/gm)?.length ?? 0;
const lines = (...each) => ({ stdin: each.map((line) => `${line}\n`).join("") });

describe("approval", () => {
  it("asks about every compound that a rule does not wholly cover", async () => {
    const { run, root } = await machine({
      replies: running("ls && touch m1", "ls $(touch m2)", "ls > m3", "ls\ntouch m4"),
    });
    const { stderr } = await run(["--allow", "ls"], lines("go", "n", "n", "n", "n"));
    expect([prompts(stderr), readdirSync(root)]).toEqual([4, []]);
  });

  it("does not ask needlessly", async () => {
    const { run } = await machine({ replies: running("ls | wc -l", "ls 'a;b'") });
    expect(prompts((await run([], lines("go"))).stderr)).toBe(0);
  });

  it.for([
    ['bash -c "ls"', 'bash -c "touch m"'],
    ["env ls", "env touch m"],
    ["echo . | xargs ls", "echo m | xargs touch"],
    ["sudo -n ls", "sudo -n touch m"],
    ["find . -execdir ls {} +", "find . -execdir touch m {} +"],
    ["A=1 ls", "A=1 touch m"],
  ])("takes always for %s as no leave for %s", async ([first, second]) => {
    const { run, root } = await machine({ replies: running(first, first, second) });
    const { stderr } = await run([], lines("go", "a", "n"));
    expect([prompts(stderr), existsSync(join(root, "m"))]).toEqual([2, false]);
  });

  it("keeps a rule for later runs, until /permissions removes it", async () => {
    const { run } = await machine({
      replies: (chat) =>
        chat.messages.at(-1).role === "tool" ? "Done." : calling("bash_execute", { command: "mkdir -p a" }),
    });
    expect((await run([], lines("go", "2"))).stderr).toContain("`mkdir` commands");
    expect((await run(["-p", "go"])).stderr).toBe("");
    const { stdout, stderr } = await run([], lines("/permissions", "/permissions remove 1", "go", "n"));
    expect([stdout, prompts(stderr)]).toEqual([
      expect.stringContaining("1  allow `mkdir` commands, in this project"),
      1,
    ]);
  });

  it("lets write:. cover the project's files, but not .git or the outside", async () => {
    const write = (path) => calling("file_write", { path, content: "x\n" });
    const { run, sh } = await machine({
      replies: [write("a"), write("sub/b"), write(".git/hooks/pre-commit"), write("~/c"), "Done."],
    });
    sh("git init -q");
    expect(prompts((await run(["--allow", "write:."], lines("go", "n", "n"))).stderr)).toBe(2);
    expect(sh("ls a sub/b; ls ~/c .git/hooks/pre-commit 2>/dev/null || true")).toBe("a\nsub/b\n");
  });

  it("shows the diff, hidden characters and the danger, and passes a reason on", async () => {
    const { run, lemonade } = await machine({
      files: { "a.txt": "old\n" },
      replies: [
        calling("file_edit", { path: "a.txt", old_string: "old", new_string: "new" }),
        ...running("rm -rf x\u200b #\r\x1b[2Kls"),
      ],
    });
    const { stderr } = await run([], lines("go", "y", "n keep it"));
    expect(stderr).toMatch(/│ -old\n│ \+new\n.*! rm -r.*│ rm -rf x<U\+200B> #\^M\^\[\[2Kls\n/s);
    expect(stderr).not.toContain("\x1b");
    expect(lemonade.chats.at(-1).messages.at(-1).content).toContain("keep it");
  });

  it("denies at the end of input, and takes a line that is no answer for the next message", async () => {
    const { run, root, lemonade } = await machine({ replies: [...running("touch a"), ...running("touch b")] });
    await run([], lines("go", "now something else"));
    expect([readdirSync(root), lemonade.chats[2].messages.at(-1).content]).toEqual([[], "now something else"]);
  });

  it("previews before deciding", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh } = await machine({ files: { f: "one\n" }, replies: running("sed -i s/one/two/ f") });
    expect((await run([], lines("go", "p", "n"))).stdout).toContain("-one\n+two\n");
    expect(sh("cat f")).toBe("one\n");
  });
});

describe("slash commands", () => {
  it("/run, /env and /lint need no model, and share the shell", async (context) => {
    needsPrograms(context, "shellcheck");
    const { run, lemonade } = await machine({ files: { "d/my script": "#!/bin/sh\necho $1\n" } });
    const { code, stdout } = await run(
      [],
      lines("/run cd d; X=7", "/run echo $X", "/env", "/lint my\\ script", "/lint", "/exit", "/run echo never"),
    );
    expect([code, lemonade.requests]).toEqual([0, []]);
    expect(stdout).toMatch(/^7\nshell: GNU bash.*my script:2:6:.*SC2086.*my script:2:6:.*SC2086.*1 info\.\n$/s);
  });

  it("names what is wrong, goes on, and fails the script", async () => {
    const { run, lemonade } = await machine({ replies: ["It maps names."] });
    const { code, stderr } = await run(
      [],
      lines("/nope", "/run", "/lint", "/lint none.sh", "/clear now", "/etc/hosts is what?"),
    );
    expect(stderr).toMatch(/no command \/nope.*Usage: \/run <command>.*No script.*none\.sh.*takes no argument/s);
    expect([code, lemonade.chats.length]).toEqual([1, 1]);
  });

  it("run from the command line too, with an exit code, but never from piped data", async (context) => {
    needsPrograms(context, "shellcheck");
    const { run, root, lemonade } = await machine({
      files: { "a.sh": "#!/bin/sh\necho $1\n", "t.bats": '@test "fails" {\n  false\n}\n' },
      replies: () => "Fine.",
    });
    const reviewed = await run(["-p", "/review a.sh"]);
    expect([reviewed.code, reviewed.stdout.match(/SC2086/g)]).toEqual([0, ["SC2086"]]);
    expect(await run(["/test", "t.bats"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/^0\/1 tests/) });
    expect((await run(["/run false"])).code).toBe(1);
    expect((await run(["/test none.bats"])).stderr.match(/no such file/g)).toHaveLength(1);
    await run(["-p"], { stdin: "/run touch m" });
    expect([existsSync(join(root, "m")), lemonade.chats.length]).toEqual([false, 2]);
  });

  it("tell a new conversation where the shell is, and a resumed one that its folder has gone", async () => {
    const { run, sh, root, lemonade } = await machine({ replies: ["ok", ...running("cd ../e"), ...running("pwd")] });
    await run(["-y"], lines("/run mkdir d e; cd d", "/clear", "first", "second"));
    expect(lemonade.chats[0].messages[1].content).toMatch(/directory is now ".*\/d".*first/s);
    sh("rmdir e");
    await run(["-yc", "third"]);
    expect(lemonade.chats[3].messages.at(-1).content).toContain(`now "${root}"`);
    expect(lemonade.chats[4].messages.at(-1).content).toBe(root);
  });

  it("/model keeps --debug going", async () => {
    const { run } = await machine({ replies: ["ok"], models: [{ id: "A" }, { id: "B" }] });
    expect((await run(["--debug", "-m", "A"], lines("/model B", "marker"))).stderr).toMatch(/debug.*marker/);
  });

  it("/clear starts afresh, and /history goes back", async () => {
    const { run, lemonade } = await machine({ replies: () => "ok" });
    await run([], lines("first", "/clear", "second"));
    expect(lemonade.chats[1].messages).toHaveLength(2);
    const id = /(session-\S+) .* first/.exec((await run([], lines("/history"))).stdout)[1];
    await run([], lines(`/history ${id}`, "third"));
    expect(lemonade.chats[2].messages.slice(1).map(({ content }) => withoutContext(content))).toEqual([
      "first",
      "ok",
      "third",
    ]);
  });

  it("/model lists and switches, and keeps the old one if the new one fails", async () => {
    const { run, lemonade } = await machine({
      replies: () => "ok",
      models: [{ id: "A" }, { id: "B" }],
      env: { LEMONADE_MODEL: "A" },
    });
    const { stdout } = await run([], lines("/model", "/model Nope", "one", "/model B", "/think off", "two"));
    expect(stdout).toMatch(/A \(in use\)\n.*B\n/);
    expect(
      lemonade.chats.map((chat) => [chat.model, chat.messages.length, chat.chat_template_kwargs?.enable_thinking]),
    ).toEqual([
      ["A", 2, false],
      ["B", 4, false],
    ]);
  });

  it("/compact shrinks the next request", async () => {
    const { run, lemonade } = await machine({
      replies: (chat, n) => (chat.tools ? `${n}: ${Array.from({ length: 400 }, (_, i) => i).join(" ")}` : "Notes."),
    });
    await run([], lines("a", "b", "c", "d", "/compact", "e"));
    expect(lemonade.chats.at(-1).bytes).toBeLessThan(lemonade.chats[3].bytes - 2000);
  });

  it("/edit runs $VISUAL with its arguments, and the name stays a name", async () => {
    const name = "a $(touch m) 'b.sh";
    const { run, root, sh } = await machine({
      files: { [name]: "one\n" },
      env: { VISUAL: "sed -i 's/one/t w o/'", EDITOR: "false" },
    });
    expect((await run([], lines(`/edit ${name}`))).code).toBe(0);
    expect([readdirSync(root), sh("cat a*")]).toEqual([[name], "t w o\n"]);
  });

  it("keeps escape codes of the model and of commands off the screen", async () => {
    const evil = "\x1b]0;title\x07\x1b[2J\x9b1m";
    const { run } = await machine({
      files: { evil },
      replies: [{ text: evil, ...calling("bash_execute", { command: "cat evil" }) }, evil],
    });
    const { stdout, stderr } = await run(["-y"], lines(`go${evil}`, "/run cat evil", "/history"));
    expect(stdout + stderr).not.toMatch(/[\x07\x1b\x9b]/);
  });
});
