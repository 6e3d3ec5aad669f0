import { estimatePrompt } from "@gaia/core";
import { machine, needsPrograms, withTarget } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { fenced } from "./shells.ts";

const LOG = '10.0.0.1 - - [03/Mar/2024:10:15:32 +0000] "GET / HTTP/1.1" 200 5\n'.repeat(9);

it("prints one command and runs nothing, with no tools and no session", async () => {
  const { run, sh, lemonade } = await machine({ replies: [`Try this:\n${fenced("touch made")}\nIt makes a file.`] });
  expect(await run(["--command", "make a file"])).toEqual({ code: 0, stdout: "touch made\n", stderr: "" });
  expect(sh("ls -A; find ~ -path '*sessions*'")).toBe("");
  expect(lemonade.chats.map(({ tools }) => tools)).toEqual([undefined]);
});

it.for([
  ["set the port in conf/app.conf", "sed -i s/1/2/ /etc/app.conf", "sed -i s/1/2/ conf/app.conf"],
  ["show conf/app.conf", "cat /path/to/conf/app.conf | head", "cat conf/app.conf | head"],
  ["install conf/app.conf", "cp conf/app.conf /etc/app.conf", "cp conf/app.conf /etc/app.conf"],
  ["is conf/app.conf in /etc?", "ls /etc/app.conf", "ls /etc/app.conf"],
])("keeps to the file that the user named: %s", async ([sentence, reply, command]) => {
  const { run } = await machine({ files: { "conf/app.conf": "port = 1\n" }, replies: () => fenced(reply) });
  expect((await run(["--command", sentence])).stdout).toBe(`${command}\n`);
});

it("asks again with the fault, and keeps every prompt within 300 tokens", async () => {
  const { run, lemonade } = await machine({
    files: { "access.log": LOG },
    replies: ["echo 'open", "ls | xargs no-such-program", "wc -l access.log"].map(fenced),
  });
  const sentence = "count the requests in access.log and show the most frequent address, with its share of the total";
  expect(await run(["--command", sentence])).toEqual({ code: 0, stdout: "wc -l access.log\n", stderr: "" });
  expect(lemonade.chats.map(({ prompt }) => prompt)).toEqual([
    expect.stringContaining("A line of access.log"),
    expect.stringContaining("not valid bash: unexpected EOF"),
    expect.stringContaining("no-such-program is not installed"),
  ]);
  for (const { messages } of lemonade.chats) {
    expect(estimatePrompt({ messages: messages.slice(0, 2), prefill: messages[2].content })).toBeLessThanOrEqual(300);
  }
});

it.for([
  ["sudo no-such-program", "no-such-program is not installed"],
  ["cat > a <<EOF\nb\nEOF", "not on one line"],
  ["echo \u202eabc", "invisible characters"],
  [{ text: "```sh\nrm -r /tmp/a", finish: "length" }, "too long"],
] as const)("fails with empty stdout when the model keeps to %j", async ([reply, fault]) => {
  const { run, lemonade } = await machine({ replies: () => (typeof reply === "string" ? fenced(reply) : reply) });
  expect(await run(["--command", "do it"])).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(fault) });
  expect(lemonade.chats).toHaveLength(3);
});

it.for([
  ["bash", "echo a > kept", "Destructive: > overwrites kept"],
  ["bash", "find . -name a -delete", "Check the command: it deletes files"],
  ["bash", "cp kept DEST", "DEST is only a placeholder"],
  ["bash", 'echo "hi!there"', "replaced from the history"],
  ["zsh", "print -l **/*(.om[1]); sed -i d kept", "Destructive: sed -i"],
  [
    "fish",
    "for f in (string split , 'a,end\\'s'); if not test -e $f; truncate -s0 $f; end; end",
    "Destructive: truncate",
  ],
])("in %s prints %s with a warning", async ([shell, command, warning], context) => {
  needsPrograms(context, shell);
  const { run } = await machine({
    files: { kept: "x" },
    replies: () => fenced(command),
    env: { SHELL: `/bin/${shell}` },
  });
  const { stderr, ...rest } = await run(["--command", "do it"]);
  expect([rest, stderr]).toEqual([{ code: 0, stdout: `${command}\n` }, expect.stringContaining(warning)]);
  expect(stderr).not.toContain("was not checked");
});

it.for(["zsh", "fish"])("checks with %s itself, which runs no part of the command", async (shell, context) => {
  needsPrograms(context, shell);
  const replies = [
    shell === "fish" ? "for f in *; do ls; done" : "for f in *; ls; end; fi",
    "echo $(nope)",
    "echo $(touch ran) > out",
  ];
  const { run, sh, lemonade } = await machine({ replies: replies.map(fenced), env: { GAIA_SHELL: shell } });
  expect((await run(["--command", "do it"])).stdout).toBe("echo $(touch ran) > out\n");
  expect(lemonade.chats[1].prompt).toContain(`not valid ${shell}`);
  expect([lemonade.chats[2].prompt, sh("ls")]).toEqual([expect.stringContaining("nope is not installed"), ""]);
});

it("refuses a long sentence before asking, and shows the model no private file", async () => {
  const { run, lemonade } = await machine({ files: { ".env": "TOKEN=hunter2\n" }, replies: [fenced("wc -l .env")] });
  expect(await run(["--command", "word ".repeat(400)])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("too long"),
  });
  expect((await run(["--command", "count the lines of ./.env"])).code).toBe(0);
  expect(lemonade.chats.map(({ prompt }) => prompt.includes("hunter2"))).toEqual([false]);
});

it("shows the model no file that a deny rule names", async () => {
  const { run, lemonade } = await machine({
    files: { "pay.txt": "hunter2\n" },
    replies: () => fenced("wc -l pay.txt"),
  });
  await run(["--command", "count the lines of pay.txt"]);
  await run(["--command", "count the lines of pay.txt", "--deny", "read:pay.txt"]);
  expect(lemonade.chats.map(({ prompt }) => prompt.includes("hunter2"))).toEqual([true, false]);
});

it("writes for a target, and checks there", async (context) => {
  const { run, flag, lemonade } = await withTarget(context, "container", {
    there: { "app.log": "remote line\n" },
    replies: ["git log", "echo > app.log"].map(fenced),
    env: { SHELL: "/bin/fish" },
  });
  expect(await run([...flag, "--command", "empty app.log"])).toEqual({
    code: 0,
    stdout: "echo > app.log\n",
    stderr: expect.stringContaining("overwrites app.log"),
  });
  expect(lemonade.chats[1].prompt).toMatch(/bash command.*BusyBox.*remote line.*git is not installed/s);
});

it("works in the sandbox", async (context) => {
  needsPrograms(context, "bwrap");
  const { run } = await machine({ replies: ["if", "df -h"].map(fenced) });
  expect(await run(["--sandbox", "--command", "free space"])).toEqual({ code: 0, stdout: "df -h\n", stderr: "" });
});

it("offers the model an idiom only if it fits closely", async () => {
  const { run, lemonade } = await machine({ replies: () => fenced("true") });
  await run(["--command", "list the empty files"]);
  await run(["--command", "number of cpu cores"]);
  expect(lemonade.chats.map(({ prompt }) => /^# .*/m.exec(prompt)?.[0])).toEqual(["# empty files", undefined]);
});
