import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { said, smallWindow, tokensOf } from "./small-window.ts";

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n + 1)}\n`).join("");
const hash = (n, encoding) => createHash("sha512").update(String(n)).digest(encoding);
const DENSE = {
  hashes: lines(200, (n) => hash(n, "hex")),
  base64: lines(200, (n) => hash(n, "base64")),
  paths: lines(200, (n) => `/nix/store/${hash(n, "hex").slice(0, 12)}-x86_64/lib${n}.so.6.0.${n}`),
  CJK: lines(200, (n) => `第${n}行：請統計日誌檔案中的錯誤數量`),
  numbers: lines(2000, (n) => n),
};
const block = (code) => `\`\`\`bash\n${code}\n\`\`\``;
const bash = (command) => calling("bash_execute", { command });
const skill = (name, body) => `---\nname: ${name}\ndescription: ${"Tells how to release. ".repeat(20)}\n---\n${body}`;
const KNOWLEDGE = {
  "AGENTS.md": lines(150, (n) => `Rule ${n}: keep every script short.`),
  ".agents/skills/release/SKILL.md": skill(
    "release",
    lines(200, (n) => `Step ${n}: check the tag.`),
  ),
  ...Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${hash(n, "hex").slice(0, 60)}.txt`, ""])),
};
const LONG_SCRIPT = `#!/bin/bash\n${lines(80, (n) => `echo $${n % 9} ${hash(n, "hex").slice(0, 30)} # 第${n}行`)}`;

describe("a native model with 2,048 tokens", () => {
  it.for(Object.entries(DENSE))("finishes ten steps that each give too many %s", async ([, data]) => {
    const task = "Work through part1 to part10, then say which you did. Keep THE-TASK in mind.";
    // The model has no memory: it knows of a step only what the request tells it.
    const replies = (chat) => {
      const done = new Set(said(chat).match(/(?<=touch done)\d+/g));
      if (!said(chat).includes(task)) return "What was I to do?";
      return done.size < 10 ? bash(`touch done${done.size + 1}; cat data`) : `I did ${[...done].join(" ")}.`;
    };
    const { run, lemonade, sh } = await smallWindow("native", { replies, files: { ...KNOWLEDGE, data } });
    const { code, stdout, stderr } = await run(["-p", "--yes", task]);
    expect([code, stdout], stderr).toEqual([0, "I did 1 2 3 4 5 6 7 8 9 10.\n"]);
    expect(sh("ls done* | wc -l").trim()).toBe("10");
    expect(lemonade.chats).toHaveLength(11);
    expect(tokensOf(lemonade.chats[0])).toBeLessThanOrEqual(1024);
    for (const chat of lemonade.chats.slice(1)) {
      expect(chat.messages.at(-1).content).toMatch(/left out; filter it with grep/);
      expect(chat.max_tokens).toBeGreaterThanOrEqual(512);
    }
    expect(said(lemonade.chats[10])).toMatch(/Rule 2:.*see AGENTS\.md.*Rule 148:/s);
    expect(stderr).not.toContain("little room");
    expect(stderr.match(/only the start and end of AGENTS\.md/g)).toHaveLength(1);
  });

  it("keeps ten steps in view beside the longest task that it takes", async () => {
    const replies = (chat) => {
      const done = new Set(said(chat).match(/(?<=touch part)\d+/g)).size;
      return done < 10 ? bash(`touch part${done + 1} && cat data | sort | uniq -c | tee report.txt`) : "All done.";
    };
    const { run } = await smallWindow("native", { replies, files: { data: DENSE.hashes } });
    const room = Number(/request of (\d+)/.exec((await run(["-p", "7".repeat(999)])).stderr)[1]);
    expect((await run(["-p", "--yes", "7".repeat(room - 8)])).stdout).toBe("All done.\n");
  });

  it("finishes ten steps on RyzenAI, with its calls as text and no prompt cut", async () => {
    const replies = (chat) => {
      const done = new Set(chat.prompt.match(/(?<=touch done)\d+/g)).size;
      const call = { name: "bash_execute", arguments: { command: `touch done${done + 1}; cat data` } };
      return done < 10 ? `<tool_call>${JSON.stringify(call)}</tool_call>` : "All done.";
    };
    const files = { ...KNOWLEDGE, data: DENSE.hashes };
    const { run, lemonade } = await smallWindow("native", {
      flavour: "ryzenai",
      bytesPerToken: 3,
      tokensPerDigit: 1,
      replies,
      files,
    });
    const { code, stdout, stderr } = await run(["-p", "--yes", "do the ten parts"]);
    expect([code, stdout], stderr).toEqual([0, "All done.\n"]);
    expect(lemonade.chats.map(({ cut }) => cut ?? false)).toEqual(Array(11).fill(false));
  });

  it.for(["base64", "CJK"])("reads all of a file of %s, page by page", async (kind) => {
    const text = DENSE[kind].split("\n").slice(0, 20).join("\n");
    const pages = [];
    const replies = ({ messages }, index) => {
      if (index > 0) pages.push(messages.at(-1).content);
      const next = index === 0 ? 1 : /start_line=(\d+)/.exec(pages.at(-1))?.[1];
      return next ? calling("file_read", { path: "data", start_line: Number(next) }) : "Read.";
    };
    const { run } = await smallWindow("native", { replies, files: { data: `${text}\n` } });
    expect((await run(["-p", "read data"])).stdout).toBe("Read.\n");
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.map((page) => page.replace(/\n\[Lines .*$/, "")).join("\n")).toBe(text);
  });

  it("goes on after long writes, many calls at once and a tool that it was not told of", async () => {
    const content = DENSE.hashes.slice(0, 1500);
    const reads = { calls: [1, 2, 3, 4].flatMap((n) => calling("file_read", { path: "a", start_line: n }).calls) };
    const search = calling("man_lookup", { command: "set" });
    const replies = [calling("file_write", { path: "a", content }), reads, search, "Done."];
    const { run, lemonade, root } = await smallWindow("native", { replies });
    expect((await run(["-p", "--yes", "keep the sums"])).stdout).toBe("Done.\n");
    expect(readFileSync(join(root, "a"), "utf8")).toBe(content);
    expect(lemonade.chats[0].tools.map((tool) => tool.function.name)).not.toContain("man_lookup");
    expect(said(lemonade.chats.at(-1))).toMatch(/keep the sums.*file_write a .*=> Created/s);
  });

  it("remembers the last turn in a session that was begun with a large window", async () => {
    const first = await machine({ replies: [bash("cat data"), "It is PLUM."], files: { data: DENSE.hashes } });
    await first.run(["-p", "--yes", "which fruit?"]);
    const { lemonade, env } = await smallWindow("native", { replies: ["Purple."] });
    const { stdout } = await first.run(["-p", "-c", "its colour?"], { env: { ...env, HOME: first.home } });
    expect(stdout).toBe("Purple.\n");
    expect(said(lemonade.chats[0])).toMatch(/which fruit\?.*PLUM.*its colour\?$/s);
  });

  it("changes to the short prompt when only a refusal reveals the window", async () => {
    const { run, lemonade } = await machine({
      flavour: "openai",
      contextSize: 2048,
      bytesPerToken: 2,
      replies: ["Hi."],
    });
    expect((await run(["-p", "hello"])).stdout).toBe("Hi.\n");
    expect(lemonade.chats.map((chat) => chat.tools.length > 10)).toEqual([true, false]);
  });

  it("gives up all tools but four for a long task", async () => {
    const { run, lemonade } = await smallWindow("native", { replies: () => "Hi." });
    await run(["-p", "hello"]);
    expect((await run(["-p", "tell me more ".repeat(85)])).stdout).toBe("Hi.\n");
    expect(lemonade.chats.map((chat) => chat.tools.length)).toEqual([5, 4]);
    expect(tokensOf(lemonade.chats[1])).toBeLessThanOrEqual(1024);
  });

  it("has more tools where the window has room for them", async () => {
    const { run, lemonade } = await smallWindow("native", { contextSize: 4096, replies: ["Hi."], files: KNOWLEDGE });
    await run(["-p", "hello"]);
    const names = lemonade.chats[0].tools.map((tool) => tool.function.name);
    expect(names).toEqual(expect.arrayContaining(["file_search", "skill_load"]));
    expect(tokensOf(lemonade.chats[0])).toBeLessThanOrEqual(2048);
  });
});

describe.for(["native", "guided"])("with 2,048 tokens, in %s mode", (acting) => {
  it.for([
    ["prose", "count the files and ".repeat(200)],
    ["CJK", "請統計錯誤數量".repeat(60)],
  ])("a task of too much %s is refused, and is not kept", async ([, task]) => {
    const { run, lemonade } = await smallWindow(acting, { replies: ["A shell."] });
    const { code, stderr } = await run(["-p", task]);
    expect([code, lemonade.chats.length]).toEqual([1, 0]);
    expect(stderr).toMatch(/may take \d+ tokens.*window of 2048 has room for a request of \d+\. Nothing was done/);
    expect((await run(["--list-sessions"])).stdout).not.toContain(task.slice(0, 10));
  });

  it("a long skill is cut, with a notice", async () => {
    const { run, lemonade } = await smallWindow(acting, { replies: ["A mark."], files: KNOWLEDGE });
    const { code, stderr } = await run(["-p", "/release explain what a tag is"]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("only the start and end of the skill release")]);
    expect(said(lemonade.chats[0])).toMatch(/Step 1:.*left out.*Step 200:/s);
    expect(tokensOf(lemonade.chats[0])).toBeLessThanOrEqual(1024);
  });

  it("dense piped input becomes a file", async () => {
    const { run, lemonade } = await smallWindow(acting, { replies: ["Sums."] });
    const { stdout } = await run(["-p", "explain this"], { stdin: DENSE.hashes.slice(0, 1400) });
    expect(stdout).toBe("Sums.\n");
    expect(said(lemonade.chats[0])).toContain("It is saved in");
  });

  it("/review shows the model every line", async () => {
    const { run, lemonade } = await smallWindow(acting, { replies: () => "Fine.", files: { "a.sh": LONG_SCRIPT } });
    expect((await run(["-p", "/review a.sh"])).code).toBe(0);
    const shown = lemonade.chats.flatMap((chat) => said(chat).match(/(?<=^\d+\| ).*/gm));
    expect(shown).toEqual(LONG_SCRIPT.trimEnd().split("\n"));
  });
});

describe("with 2,048 tokens", () => {
  it("/test writes tests and has them mended", async () => {
    const tests = (set) => block(`@test "runs" {\n  ${set}\n  run bash "$SCRIPT"\n  [ "$status" -eq 0 ]\n}`);
    const replies = [tests("cat /etc/passwd /etc/passwd missing"), tests("true")];
    const { run, lemonade } = await smallWindow("native", { replies, files: { "a.sh": LONG_SCRIPT } });
    const { stdout, stderr } = await run(["-p", "--yes", "/test a.sh"]);
    expect([stdout, lemonade.chats.length]).toEqual([expect.stringContaining("1/1 tests passed"), 2]);
    expect(stderr).toContain("too long for the model to read whole");
  });

  it("a commit gets its message", async () => {
    const replies = [calling("git_commit", { paths: ["."] }), "Add the sums", "Done."];
    const { run, sh } = await smallWindow("native", { replies, files: { sums: DENSE.hashes } });
    sh("git init -q; git config user.name A; git config user.email a@example.com");
    sh(`for n in {1..10}; do git commit -q --allow-empty -m ${"錯誤".repeat(30)}; done`);
    expect((await run(["-p", "--yes", "commit it"])).code).toBe(0);
    expect(sh("git log -1 --format=%s").trim()).toBe("Add the sums");
  });
});

describe("a guided model with 2,048 tokens", () => {
  const files = { ...KNOWLEDGE, "a.log": DENSE.base64, "b.log": DENSE.CJK, "big.sh": LONG_SCRIPT.slice(0, 2500) };
  const guided = (replies, more = {}) =>
    smallWindow("guided", {
      replies: (_, index) => replies[Math.min(index, replies.length - 1)],
      flavour: "openai",
      env: { GAIA_CONTEXT_SIZE: "2048" },
      files: { ...files, ...more },
    });

  it("answers a question, after a draft that fails at length", async () => {
    const { run, lemonade } = await guided([block(`cat ${"錯".repeat(80)}`), block("cat a.log b.log | wc -l")]);
    expect((await run(["-p", "how many lines are in a.log and b.log?"])).stdout).toBe("400\n");
    expect(tokensOf(lemonade.chats[0])).toBeLessThanOrEqual(1024);
    expect(said(lemonade.chats[0])).toMatch(/Rule 1:.*a\.log.*how many lines are in a\.log and b\.log\?$/s);
    expect(said(lemonade.chats[1])).toMatch(/wrong/);
  });

  it("comments on dense output", async () => {
    const { run } = await guided([block("cat b.log"), block("cat b.log"), "It is fine."]);
    expect((await run(["-p", "is b.log healthy?"])).stdout).toMatch(/^It is fine\./);
  });

  it("explains the start of two files, and says so", async () => {
    const { run, lemonade } = await guided(["Logs."]);
    const { stdout, stderr } = await run(["-p", "explain a.log and b.log"]);
    expect([stdout, stderr.match(/sees only the first \d+ bytes/g)?.length]).toEqual(["Logs.\n", 2]);
    expect(said(lemonade.chats[0])).toMatch(/a\.log starts:\n```\n\w.*b\.log starts:\n```\n第1行/s);
  });

  it("writes a script", async () => {
    const { run, sh } = await guided([block('#!/usr/bin/env bash\n# Usage: n.sh DIR\nfind "$1" -type f | wc -l')]);
    expect((await run(["-p", "--yes", "write a script n.sh that counts the files in a folder"])).code).toBe(0);
    expect(sh("bash n.sh .agents").trim()).toBe("1");
  });

  it("edits a short script whole, and a dense one by a command", async () => {
    const old = `#!/bin/bash\n${lines(30, (n) => `echo "line ${n}"`)}`;
    const short = await guided([block(`${old}fi`), block(`${old}echo end`)], { "s.sh": old });
    expect((await short.run(["-p", "--yes", "change s.sh to print end at the end"])).code).toBe(0);
    expect(short.sh("bash s.sh | tail -n 1")).toBe("end\n");

    const long = await guided([block("sed -i 's/^echo/printf/' big.sh")]);
    expect((await long.run(["-p", "--yes", "change big.sh to use printf"])).code).toBe(0);
    expect(long.sh("sed -n 2p big.sh")).toMatch(/^printf/);
  });
});
