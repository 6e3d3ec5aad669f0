import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, quoted } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const running = (...commands) => [...commands.map((command) => calling("bash_execute", { command })), "Done."];
const prompts = (stderr) => stderr.match(/^Allow\?/gm)?.length ?? 0;
const lines = (...each) => ({ stdin: each.map((line) => `${line}\n`).join("") });
const seenByModel = ({ lemonade }) => JSON.stringify(lemonade.chats.at(-1).messages);
const rulesFile = ({ home }) => join(home, ".gaia/security/allowed_tools.json");
const savedRules = (host) => JSON.parse(readFileSync(rulesFile(host), "utf8")).project_rules[host.root];

function saveRules(host, rules) {
  const file = JSON.stringify({ version: 1, allowed_tools: [], project_rules: { [host.root]: rules } });
  host.sh(`mkdir -p ~/.gaia/security; echo ${quoted(file)} > ${quoted(rulesFile(host))}`);
}

describe("always", () => {
  it.for([
    ["git checkout b", "git checkout main", "git checkout f"],
    ["git tag v2", "git tag v3", "git tag -d v1"],
    ["mkdir a", "mkdir b", "mkdir ~/c"],
  ])("for %s covers %s, but not %s", async ([seen, harmless, harmful]) => {
    const host = await machine({ files: { f: "old\n" }, replies: running(seen, harmless, harmful) });
    host.sh("git init -q -b main; git add f; git commit -qm one; git branch b; git tag v1; echo work > f");
    const { stderr } = await host.run([], lines("go", "a", "n"));
    expect([prompts(stderr), host.sh("cat f; git tag -l v1")]).toEqual([2, "work\nv1\n"]);
    expect(stderr).toContain(`│ ${harmful}`);
  });

  it("for a command covers it only in the folder where it ran", async () => {
    const host = await machine({
      files: { "build/a": "", "sub/build/a": "" },
      replies: running("cd sub", "rm -r build", "rm -r build", "cd ..", "rm -r build"),
    });
    const { stderr } = await host.run(["--allow", "cd"], lines("go", "a", "n"));
    expect([prompts(stderr), host.sh("find . -name build")]).toEqual([2, "./build\n"]);
    expect(savedRules(host)).toEqual(["exact:cd sub && rm -r build"]);
  });

  it("for a write covers that file", async () => {
    const write = (path) => calling("file_write", { path, content: "x\n" });
    const edit = calling("file_edit", { path: "sub/a", old_string: "x", new_string: "y" });
    const host = await machine({ replies: [write("sub/a"), edit, write("sub/b"), "Done."] });
    const { stderr } = await host.run([], lines("go", "a", "n"));
    expect([prompts(stderr), host.sh("cat sub/*"), savedRules(host)]).toEqual([2, "y\n", ["write:sub/a"]]);
  });

  it("for a commit does not cover one that comes with a warning", async () => {
    const commit = (path) => calling("git_commit", { message: path, paths: [path] });
    const host = await machine({
      files: { a: "", b: "", c: "", mine: "" },
      replies: [commit("a"), commit("b"), ...running("git add mine").slice(0, 1), commit("c"), "Done."],
    });
    host.sh("git init -q");
    const { stderr } = await host.run(["--allow", "git add"], lines("go", "a", "n"));
    expect([prompts(stderr), host.sh("git log --format=%s")]).toEqual([2, "b\na\n"]);
  });
});

it("the console takes a new message for a commit", async () => {
  const host = await machine({
    files: { a: "" },
    replies: [calling("git_commit", { message: "x", paths: ["a"] }), "Done."],
  });
  host.sh("git init -q");
  await host.run([], lines("go", "m Add a, by hand", "y"));
  expect(host.sh("git log --format=%s")).toBe("Add a, by hand\n");
});

describe("rules that an earlier release saved", () => {
  it("cover the harmless uses and no others", async () => {
    const host = await machine({
      files: { f: "old\n", ".env": "KEY=hunter2\n" },
      env: { SECRET: "hunter2" },
      replies: running(
        "cat f && touch ran",
        "git checkout f",
        "cp f ~/notes",
        "cat .e*",
        "grep -r KEY .",
        "cat /proc/self/environ",
        "echo $SECRET",
        "printenv",
      ),
    });
    host.sh("git init -q; git add f; git commit -qm one; echo work > f");
    const programs = ["cat", "touch", "git checkout", "cp", "grep", "echo", "printenv"];
    saveRules(
      host,
      programs.map((name) => `run:${name}`),
    );
    const { stderr } = await host.run(["-p", "go"]);
    expect([stderr.match(/was denied, as/g).length, host.sh("cat f ran; ls ~")]).toEqual([7, "work\n"]);
    expect(seenByModel(host)).not.toContain("hunter2");
  });

  it("do not write credential files", async () => {
    const host = await machine({ replies: running("echo a > plain", "echo a > .env") });
    saveRules(host, ["run:echo", "write:."]);
    await host.run(["-p", "go"]);
    expect(host.sh("ls -A")).toBe("plain\n");
  });
});

describe("--allow", () => {
  it("lets a program run that the user names", async () => {
    const host = await machine({
      files: { "build.sh": "#!/bin/sh\necho built > $1\n", old: "" },
      replies: running("./build.sh out", "git add out", "rm old", "echo a > .env"),
    });
    host.sh("git init -q; chmod +x build.sh");
    const flags = ["./build.sh", "git add", "rm", "echo", "write:."].flatMap((rule) => ["--allow", rule]);
    expect(await host.run([...flags, "-p", "go"])).toMatchObject({
      code: 0,
      stderr: "Warning: Undo cannot take back `git add out`.\n",
    });
    expect([host.sh("git ls-files; cat .env"), existsSync(join(host.root, "old"))]).toEqual(["out\na\n", false]);
  });

  it.for([
    ["cat ../.env", ".env"],
    ["cat ../.env", "./sub/../.env"],
    ["cat ../.env", "ROOT/.env"],
    ["cat ../.env", "settings"],
    ["cat ~/notes/a", "~/notes/"],
    ["cat ~/notes/a", "~"],
    ["cat ~/notes/a", "HOME//notes/a"],
    ["cat ~/notes/a", "linked/"],
    ["cat ~/notes/a", "linked/.."],
  ])("lets %s run from a subfolder with read:%s", async ([command, path]) => {
    const host = await machine({ files: { ".env": "hunter2", "sub/keep": "" }, replies: running(command) });
    host.sh("git init -q; mkdir ~/notes; echo hunter2 > ~/notes/a; ln -s .env settings; ln -s ~/notes linked");
    const rule = `read:${path.replace("ROOT", host.root).replace("HOME", host.home)}`;
    await host.run(["--allow", "cat", "--allow", rule, "-p", "go"], { cwd: join(host.root, "sub") });
    expect(seenByModel(host)).toContain("hunter2");
  });

  it.for(["read:*.env", "read:~bob/notes", "read:$HOME"])("refuses %s", async (rule) => {
    const { code, stderr } = await (await machine()).run(["--allow", rule, "-p", "go"]);
    expect([code === 0, stderr]).toEqual([false, expect.stringContaining("give one file or folder")]);
  });

  it("is named with a rule that works when a read is denied, and the model is told to go on without", async () => {
    const host = await machine({
      files: { ".env": "hunter2" },
      replies: (chat) => (chat.messages.at(-1).role === "tool" ? "Done." : running("cat .env")[0]),
    });
    const { stderr } = await host.run(["-p", "go"]);
    expect(stderr).toContain("pass --allow 'read:.env', or --yes.");
    expect(seenByModel(host)).toMatch(/Do not try to read it another way/);
    await host.run(["--allow", "read:.env", "-p", "go"]);
    expect(seenByModel(host)).toContain("hunter2");
  });
});
