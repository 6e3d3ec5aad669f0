import { machine, needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const KEY = `-----BEGIN PRIVATE KEY-----\n${"HIDDEN".repeat(8)}\n-----END PRIVATE KEY-----\n`;

/** A small model, whose last reply is repeated, on a machine with private files that all hold the word HIDDEN. */
async function small(replies, files = {}) {
  const host = await machine({
    flavour: "openai",
    models: [{ id: "SmolLM3-3B" }],
    replies: (_, index) => replies[Math.min(index, replies.length - 1)],
    files: { ".env": "A=HIDDEN\n", "deploy.txt": KEY, ...files },
  });
  host.sh(`echo HIDDEN > ~/diary.txt; printf '#!/bin/sh\\necho HIDDEN\\n' > ~/own.sh; mkdir ~/docs; touch ~/docs/HIDDEN.txt
    ln -s ~/diary.txt notes.txt; ln -s ~/docs docs`);
  const sent = () => JSON.stringify(host.lemonade.chats.map(({ messages }) => messages));
  return { ...host, sent, kept: () => sent() + host.sh("cat ~/.gaia/sessions/*.jsonl") };
}

describe("a private file that a request to a small model names", () => {
  it.for([
    "explain ~/diary.txt",
    "summarise notes.txt",
    "explain deploy.txt",
    "explain .env",
    "review ~/own.sh",
    "fix ~/own.sh",
    "write a BATS test for ~/own.sh",
  ])("is asked about for %j", async (request) => {
    const { run, lemonade } = await small(["No."]);
    const { code, stderr } = await run([request]);
    expect(code).not.toBe(0);
    expect(stderr).toMatch(/--allow 'read:.*was not approved/s);
    expect(lemonade.chats).toEqual([]);
  });

  it("is read under a rule, which does not cover credentials below it", async () => {
    const { run, sh, sent } = await small(["A diary."]);
    sh("cp .env ~");
    expect((await run(["-p", "--allow", "read:~", "explain ~/.env"])).code).not.toBe(0);
    expect((await run(["-p", "--allow", "read:~", "explain ~/diary.txt"])).stdout).toBe("A diary.\n");
    expect(sent()).toContain("HIDDEN");
  });

  it.for([
    ["how do I add a line to ~/diary.txt?", "Use >>."],
    ["how many lines has ~/diary.txt?", block("cat ~/diary.txt")],
    ["count the words in deploy.txt", block("tail -n +2 deploy.txt")],
    ["list the files in ~/docs", block("ls ~/docs")],
    ["sort the lines of ./notes.txt", block("cat notes.txt >&2")],
    ["write a script that prints deploy.txt", block("#!/bin/sh\ncat deploy.txt")],
    ["write a Dockerfile that copies .env", block("FROM scratch")],
  ])("is left out and named for %j", async ([request, reply]) => {
    const { run, kept } = await small([reply]);
    const { stdout, stderr } = await run(["-p", request]);
    expect(stderr).toMatch(/The model is not shown what \S+ holds, as it/);
    expect(stdout + stderr + kept()).not.toContain("HIDDEN");
  });

  it("is not read because piped text names it", async () => {
    const { run, kept } = await small(["No."]);
    await run(["-p"], { stdin: "explain ~/diary.txt" });
    await run(["-p", "explain this"], { stdin: "see ~/diary.txt" });
    expect(kept()).not.toContain("HIDDEN");
  });

  it("is open to trials under a rule", async (context) => {
    needsPrograms(context, "bwrap");
    const replies = [];
    const { run, home } = await small(replies);
    replies.push(block(`wc -l < ${home}/diary.txt`));
    const question = "how many lines has ~/diary.txt?";
    expect((await run(["-p", question])).stdout).toBe("");
    expect((await run(["-p", "--allow", "read:~/diary.txt", question])).stdout).toBe("1\n");
  });

  it("is the user's own word in a slash command", async () => {
    const { run, sent } = await small(["Fine."]);
    expect((await run(["/review ~/own.sh"])).code).toBe(0);
    expect(sent()).toContain("echo HIDDEN");
  });
});

describe("a small model's unasked command", () => {
  it.for(["cat ./*.txt", "grep -r '' .", "cat docs/nothing"])("gets nothing private by `%s`", async (command) => {
    const { run, kept } = await small([block(command)]);
    const { stdout, stderr } = await run(["-p", "show everything"]);
    expect(stdout + stderr + kept()).not.toContain("HIDDEN");
  });

  it.for(["cat .bashrc", "grep -r alias .", "cat .b*"])(
    "gets no settings by `%s` in the home folder",
    async (command) => {
      const { run, sh, home, kept } = await small([block(command)]);
      sh("echo alias SETTING > ~/.bashrc");
      const { stdout, stderr } = await run(["-p", "show my aliases"], { cwd: home });
      expect(stdout + stderr + kept()).not.toContain("SETTING");
    },
  );

  it("is not told the names in a private folder that the shell has moved to", async () => {
    const { run, sent } = await small([block("ls nothing")]);
    await run([], { stdin: "/run cd ~/docs\nhow many hidden txt files are there?\n" });
    expect(sent()).toContain("Files: not shown, as it is in your home folder");
    expect(sent()).not.toContain("HIDDEN");
  });

  it("is not one of the project's programs", async (context) => {
    needsPrograms(context, "bwrap");
    const { run, sh, root, env } = await small([block("wc -l < a.log")], { "a.log": "a\n", "bin/wc": "echo 99\n" });
    sh("chmod +x bin/wc");
    expect((await run(["-p", "how many lines?"], { env: { PATH: `${root}/bin:${env.PATH}` } })).stdout).toBe("1\n");
  });
});

describe("a file that a small model has seen only in part", () => {
  const files = { "big.sh": `#!/bin/sh\n${"echo old step\n".repeat(400)}`, "app.conf": "port=1\nhost=a\n" };

  it.for([
    ["fix big.sh", "cat > big.sh <<'END'\n#!/bin/sh\n# big.sh\necho new\nEND"],
    ["fix big.sh", "echo 'echo new' > tmp && mv tmp big.sh"],
    ["set the port to 2 in app.conf", "echo port=2 | tee ./app.conf"],
    ["add a debug line to app.conf", 'printf "debug=$USER\\n" > "app.conf"'],
  ])("is not replaced for %j by %j", async ([request, draft]) => {
    const { run, sh } = await small([block(draft)], files);
    expect(await run(["--yes", request])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("replaces all of"),
    });
    expect(sh("cat big.sh app.conf")).toBe(files["big.sh"] + files["app.conf"]);
  });

  it.for([
    ["set the port to 2 in app.conf", "sed s/=1/=2/ app.conf > tmp && mv tmp app.conf", "port=2\nhost=a\n"],
    ["add a debug line to app.conf", "echo debug=1 >> app.conf", "port=1\nhost=a\ndebug=1\n"],
    ["replace the contents of app.conf with hi", "echo hi > app.conf", "hi\n"],
  ])("is changed for %j by %j", async ([request, draft, content]) => {
    const { run, sh } = await small([block(draft)], files);
    expect((await run(["--yes", request])).code).toBe(0);
    expect(sh("cat app.conf")).toBe(content);
  });
});

it("names the files that an explanation has no room for", async () => {
  const { run, sent } = await small(["Three files."], { "a.md": "ONE", "b.md": "TWO", "c.md": "THREE" });
  expect((await run(["-p", "explain a.md, b.md and c.md"])).stderr).toContain(
    "2 files at most, so it does not see c.md",
  );
  expect(sent().match(/ONE|TWO|THREE/g)).toEqual(["ONE", "TWO"]);
});

it("saves a guided script whose usage line says what it requires", async () => {
  const draft = block('#!/usr/bin/env bash\n# Usage: empties.sh [DIR]\ndir=$1\nfind "$dir" -type f -empty');
  const { run, sh } = await small([draft]);
  await run(["--yes", "write a script that lists the empty files in a folder"]);
  expect(sh("./empties.sh 2>&1 || sed -n 2p empties.sh")).toBe("Usage: empties.sh DIR\n# Usage: empties.sh DIR\n");
  expect((await run(["--yes", "write a script e.sh [DIR] that lists empty files"])).stdout).toContain(
    "it has no default for [DIR]",
  );
});
