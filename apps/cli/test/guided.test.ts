import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { machine, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const script = (usage, body) => block(`#!/usr/bin/env bash\n# Usage: ${usage}\n${body}`);
const said = (chat) => chat.messages.map(({ content }) => content).join("\n");

/** A machine with a small model on a server that has no prefill. The last reply is repeated. */
const small = (replies, options = {}) =>
  machine({
    flavour: "openai",
    models: [{ id: "SmolLM3-3B" }],
    replies: (_, index) => replies[Math.min(index, replies.length - 1)],
    ...options,
  });

const LOG = { "app one.log": "INFO up\nERROR disk\nINFO up\nERROR net\nERROR disk\n" };
const COUNT = block("grep -c ERROR 'app one.log'");

describe("a question to a small model", () => {
  it("is answered by the output that two commands agree on, with nobody asked", async () => {
    const { run, lemonade } = await small(
      [block("wc -l < 'app one.log'"), COUNT, block("grep ERROR ./*.log | wc -l")],
      { files: LOG },
    );
    const { code, stdout, stderr } = await run(["-p", "how many errors are in app one.log?"]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "3\n" });
    expect(stderr).toContain("3 of 4 drafts gave the same");
    expect(lemonade.chats[0].tools).toBeUndefined();
    expect(said(lemonade.chats[0])).toMatch(/(GNU|BSD|BusyBox) tools\. User: \w+.*Files: 'app one\.log'.*ERROR disk/s);
  });

  it("starts with the same few messages in every folder, and continues a fence where the server can", async () => {
    const { run, lemonade } = await small(["ls | wc -l"], { flavour: "llama-server", files: LOG });
    expect((await run(["-p", "how many files are here?"])).stdout).toBe("1\n");
    expect((await run(["-p", "count the entries"], { cwd: tempFolder({ a: "", b: "" }) })).stdout).toBe("2\n");
    const [first, last] = [lemonade.chats[0], lemonade.chats.at(-1)];
    expect(last.messages.slice(0, -2)).toEqual(first.messages.slice(0, -2));
    expect(first.messages.at(-1)).toEqual({ role: "assistant", content: "```bash\n" });
    expect(first).toMatchObject({ stop: ["```"], chat_template_kwargs: { enable_thinking: false } });
    expect(first.promptTokens).toBeLessThan(600);
  });

  it.for([
    ["a deletion", "rm ./*.log; ls | wc -l", "deleted 'app one.log'"],
    ["a guess", "echo 123456", "only prints a guess"],
    ["a missing file", "grep -c ERROR app.log", "The files in the current folder are: 'app one.log'"],
    ["a made-up program", "countlines ERROR", "countlines is not installed"],
    ["an unset variable", 'grep -c ERROR "$file"', "file is referenced but not assigned"],
  ])("sends %s back, and changes nothing even with --yes", async ([, draft, cause]) => {
    const { run, lemonade, root } = await small([block(draft), COUNT], { files: LOG });
    expect(await run(["-p", "--yes", "how many errors are in the log?"])).toMatchObject({ code: 0, stdout: "3\n" });
    expect(lemonade.chats[1].messages.at(-1).content).toContain(cause);
    expect(readdirSync(root)).toEqual(["app one.log"]);
  });

  it("fails where no command works, and never passes on the model's own answer", async () => {
    const { run, lemonade } = await small(["The answer is 42.", block("cat nowhere")], { files: LOG });
    expect(await run(["-p", "how many errors are there?"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("There is no answer"),
    });
    expect(lemonade.chats).toHaveLength(6);
  });

  it("has a name with spaces quoted that the model left bare", async () => {
    const { run, lemonade } = await small([block("grep -c ERROR ./app one.log")], { files: LOG });
    expect((await run(["-p", "how many errors are there?"])).stdout).toBe("3\n");
    expect(lemonade.chats).toHaveLength(2);
  });

  it("keeps to the step limit", async () => {
    const { run } = await small([COUNT], { files: LOG, env: { GAIA_MAX_STEPS: "1" } });
    expect(await run(["-p", "how many errors?"])).toMatchObject({
      code: 0,
      stdout: "3\n",
      stderr: expect.stringContaining("Check the command"),
    });
  });

  it("shows no secret to the model or in the answer", async () => {
    const { run, lemonade } = await small([block("grep -r KEY .")], {
      files: { ".env": "KEY=hunter2\n", "a.txt": "KEY=public\n" },
    });
    const { stdout, stderr } = await run(["-p", "which lines set KEY in .env and elsewhere?"]);
    expect(stdout).toContain("KEY=public");
    expect(stderr).toContain("may hold credentials: .env");
    expect(stdout + stderr + lemonade.chats.map(said)).not.toContain("hunter2");
  });

  it.for([["printenv HOME"], ["cat ~/diary"], ["cat link"]])(
    "needs approval for `%s`, which a trial would get wrong",
    async ([command]) => {
      const { run, sh } = await small([block(command)]);
      sh("echo 7 > ~/diary; ln -s ~/diary link");
      const question = `show what ./link or the system says`;
      expect(await run(["-p", question])).toMatchObject({
        code: 3,
        stdout: "",
        stderr: expect.stringContaining("was not approved"),
      });
      expect((await run(["-p", "--yes", question])).stdout).toBe(sh(command));
    },
  );

  it("keeps a secret that the user approved reading from the model and the session", async () => {
    const { run, lemonade, sh } = await small([block("grep KEY .env")], { files: { ".env": "KEY=hunter2\n" } });
    expect((await run(["-p", "--yes", "check whether KEY is set in .env"])).stdout).toBe("KEY=hunter2\n");
    expect(lemonade.chats.map(said) + sh("cat ~/.gaia/sessions/*.jsonl")).not.toContain("hunter2");
  });

  it.for(["find . -type f -empty", "find . -xtype l"])(
    "is not answered from a trial that would get `%s` wrong",
    async (command) => {
      const { run, sh } = await small([block(command)], { files: { ".env": "KEY=1", none: "" } });
      sh("touch ~/there; ln -s ~/there good; ln -s gone bad");
      expect((await run(["-p", "--yes", "list the odd ones"])).stdout).toBe(sh(command));
    },
  );

  it("never runs what may change something outside a trial, even with --yes", async () => {
    const { run, sh } = await small([block("gunzip ~/x.gz && wc -l ~/x")]);
    sh("echo a | gzip > ~/x.gz");
    expect((await run(["-p", "--yes", "how many lines are in ~/x.gz?"])).code).toBe(1);
    expect(sh("ls ~")).toBe("x.gz\n");
  });

  it("gets a long output whole, or an error", async () => {
    const { run, sh } = await small([block("seq 5000"), block("seq 5000"), block("seq 50000")]);
    expect((await run(["-p", "list the numbers"])).stdout).toBe(sh("seq 5000"));
    expect(await run(["-p", "list the numbers"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("32 KiB"),
    });
  });

  it("has piped input counted by a program", async () => {
    const { run } = await small([block("grep -c b input.txt")]);
    expect((await run(["-p", "how many lines hold a b?"], { stdin: "ab\nc\nb\n" })).stdout).toBe("2\n");
  });

  it("is told the command before when it follows up", async () => {
    const { run, lemonade } = await small([COUNT, COUNT, "look", block("grep -c INFO 'app one.log'")], { files: LOG });
    await run(["-p", "how many errors are in app one.log?"]);
    expect((await run(["-c", "-p", "and INFO?"])).stdout).toBe("2\n");
    expect(said(lemonade.chats.at(-1))).toContain("grep -c ERROR 'app one.log'");
  });
});

describe("an explanation by a small model", () => {
  it("sees the file that it is about, and its examples are never run", async () => {
    const { run, lemonade, root } = await small([`It tidies up:\n${block("rm tidy.sh")}`], {
      files: { "tidy.sh": "rm -r cache\n" },
    });
    expect(await run(["--yes", "what does tidy.sh do?"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("were not run"),
    });
    expect(said(lemonade.chats[0])).toContain("rm -r cache");
    expect(readdirSync(root)).toEqual(["tidy.sh"]);
  });
});

describe("a chore for a small model", () => {
  const files = { "a b.pdf": "1", "c.pdf": "2", "notes.txt": "3" };
  const move = block("mkdir -p out && mv ./*.pdf out");

  it("runs only the draft that does what was asked, and can be undone", async () => {
    const { run, sh, lemonade } = await small([block("mkdir out; mv ./*.pdf out; rm notes.txt"), move], { files });
    expect(await run(["--yes", "move the pdfs into out"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("moved 'a b.pdf' to 'out/a b.pdf'"),
    });
    expect(lemonade.chats[1].messages.at(-1).content).toContain("it deleted notes.txt, which was not asked for");
    expect(sh("find . -type f | sort")).toBe("./notes.txt\n./out/a b.pdf\n./out/c.pdf\n");
    await run(["--undo", "--yes"]);
    expect(sh("find . -type f | sort")).toBe("./a b.pdf\n./c.pdf\n./notes.txt\n");
  });

  it("needs approval", async () => {
    const { run, root } = await small([move], { files });
    expect(await run(["move the pdfs into out"])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining("This was not run"),
    });
    expect(existsSync(join(root, "out"))).toBe(false);
  });

  it("says that there was nothing to do only if no draft did anything", async () => {
    const idle = block("find . -name '*.none' -delete");
    const { run } = await small([block("rm notes.txt"), idle], { files });
    expect((await run(["--yes", "delete the pdfs"])).code).toBe(1);
    expect(await run(["--yes", "delete the jpgs"])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Nothing was changed"),
    });
  });

  it("stops after the trial if a dry run is asked for", async () => {
    const { run, root } = await small([block("rm ./*.pdf")], { files });
    expect((await run(["--yes", "delete the pdfs, but only as a dry run"])).stdout).toContain(
      "it deleted 'a b.pdf', c.pdf",
    );
    expect(readdirSync(root).sort()).toEqual(Object.keys(files));
  });

  it("is not done by a program that gets round the trial", async () => {
    const { run, root, sh } = await small([block("git clean -fd")], { files });
    sh("git init -q");
    expect((await run(["--yes", "remove the pdfs"])).code).toBe(1);
    expect(existsSync(join(root, "notes.txt"))).toBe(true);
  });

  it("changes nothing if every draft loses a file", async () => {
    const { run, root } = await small([block('for f in ./*.pdf; do mv "$f" out; done')], { files });
    expect(await run(["--yes", "move the pdfs into out"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nothing was changed"),
    });
    expect(readdirSync(root).sort()).toEqual(Object.keys(files));
  });
});

describe("a script by a small model", () => {
  const request = "write a script that lists the empty files in a folder";
  const good = script("empties.sh DIR", "dir=$1\nfind $dir -type f -empty");

  it("is quoted, given a usage check, tried and saved", async () => {
    const { run, sh } = await small([good], { files: { "x y/no thing": "", "x y/full": "1" } });
    const { code, stdout } = await run(["--yes", request]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /Saved empties\.sh.*ShellCheck found no problems.*`empties\.sh 'my data'`.*my data\/empty file/s,
    );
    expect(sh("./empties.sh 'x y'; ./empties.sh 2>&1 || echo $?")).toBe("x y/no thing\nUsage: empties.sh DIR\n2\n");
  });

  it.for([
    [
      "deletes",
      'find "$1" -type f -empty -print -delete',
      "it deleted 'my data/empty file.dat', which was not asked for",
    ],
    ["splits names", 'find "$1" -type f -empty | xargs ls', "No such file or directory"],
    [
      "cuts names short",
      "find \"$1\" -type f -exec wc -c {} + | awk '$1 == 0 { print $2 }'",
      "names none of the files",
    ],
    ["lists everything", 'find "$1" -type f', "it lists every file"],
    ["does not parse", 'for f in "$1"/*; do echo "$f"', "the linter says"],
    ["names a made-up path", "find /path/to/folder -empty", "made-up path"],
  ])("is sent back if it %s", async ([, body, cause]) => {
    const { run, lemonade, root } = await small([script("empties.sh DIR", body), good]);
    expect((await run(["--yes", request])).code).toBe(0);
    expect(lemonade.chats[1].messages.at(-1).content).toContain(cause);
    expect(readFileSync(join(root, "empties.sh"), "utf8")).toContain('find "$dir" -type f -empty\n');
  });

  it("is not saved if it fails, nor printed as code", async () => {
    const { run, root } = await small([script("empties.sh DIR", 'rm -r "$1"')]);
    expect(await run(["--yes", request])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("which was not asked for"),
    });
    expect(await run(["--code", request])).toMatchObject({ code: 1, stdout: "" });
    expect(readdirSync(root)).toEqual([]);
  });

  it("is called unchecked if it needs the network", async () => {
    const { run, root } = await small([script("up.sh URL", 'curl -fsS "$1"')]);
    expect(await run(["--yes", "write a script that checks a site"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("It is unchecked, and was not run: it uses curl"),
    });
    expect(readdirSync(root)).toEqual(["up.sh"]);
  });

  it.for([
    [["--code", "--yes"], []],
    [["-p"], []],
    [["-p", "--allow", "write:."], ["empties.sh"]],
  ])("with %j goes to stdout, and saves %j", async ([flags, saved]) => {
    const { run, root } = await small([good]);
    const { code, stdout, stderr } = await run([...flags, request]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^#!\/usr\/bin\/env bash\n.*-empty\n$/s);
    expect(stderr).toContain("It ran without errors");
    expect(readdirSync(root)).toEqual(saved);
  });

  it("is started from the best idiom once, where the server can continue a reply", async () => {
    const first = ' empties.sh DIR COUNT\nwhere=$1\ncount=$2\nls "$where/nothing"\n'.padEnd(400, "#");
    const { run, sh, lemonade } = await small([first, "\n", " e.sh\nfalse"], { flavour: "llama-server" });
    expect((await run(["--yes", request])).stdout).toContain("no other draft gave the same result");
    expect(lemonade.chats[1].messages.at(-1).content).toMatch(/DIR\nwhere=\$1\nfind "\$where" -type f -empty$/);
    expect(sh("touch none; ./empties.sh .")).toBe("./none\n");
  });

  it("never replaces a file", async () => {
    const { run, sh } = await small([good], { files: { "empties.sh": "mine\n" } });
    await run(["--yes", request]);
    expect(sh("cat empties.sh; ./empties-2.sh 2>&1 || :")).toBe("mine\nUsage: empties-2.sh DIR\n");
  });

  it("is tried only with approval where there is no sandbox", async () => {
    const { run, sh, home } = await small([script("mark.sh", `touch "$MARK"; echo done`)]);
    const bin = tempFolder();
    sh(`for p in bash env touch shellcheck mkfifo cat; do ln -s "$(type -P $p)" ${bin}; done`);
    const env = { PATH: bin, MARK: join(home, "ran") };
    expect(await run(["-p", "write a script that says done"], { env })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("It is unchecked, and was not run"),
    });
    expect(existsSync(env.MARK)).toBe(false);
    expect((await run(["-p", "--yes", "write a script that says done"], { env })).stderr).toContain(
      "what it changed was not checked",
    );
    expect(existsSync(env.MARK)).toBe(true);
  });

  it("is rid of Windows line ends when it is to be fixed, and is not called working with them", async () => {
    const { run, sh } = await small([block("#!/bin/bash\necho b")], { files: { "a.sh": "#!/bin/bash\r\necho a\r\n" } });
    expect(await run(["--yes", "make a.sh say b"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("CRLF"),
    });
    expect((await run(["--yes", "fix a.sh"])).code).toBe(0);
    expect(sh("bash a.sh")).toBe("b\n");
  });

  it("is edited only into a whole script", async () => {
    const old = '#!/bin/bash\ndir=$1\necho "Files in $dir:"\nls "$dir"\n';
    const { run, sh, lemonade } = await small(
      [block("#!/bin/bash\n# ... rest of the script\nls -a"), block(old.replace("ls ", "ls -a ").trim())],
      { files: { "show.sh": old } },
    );
    expect((await run(["--yes", "make show.sh list hidden files too"])).code).toBe(0);
    expect(lemonade.chats[1].messages.at(-1).content).toContain("a comment in place of part of the script");
    expect(sh("cat show.sh")).toBe(old.replace("ls ", "ls -a "));
  });
});
