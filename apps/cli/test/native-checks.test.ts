import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, tempFolder } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const REQUEST = "write a script that lists the empty files in a folder";
const script = (tail) => `#!/bin/bash\ndir=$1\nfind "$dir" -type f -empty${tail}\n`;
const writing = (tail) => calling("file_write", { path: "e.sh", content: script(tail) });
const lastText = (chat) => chat.messages.at(-1).content;

describe("a capable model", () => {
  it("gets the same system message and tools in every folder, and the facts after them", async () => {
    const { run, lemonade } = await machine({
      replies: () => "Hi.",
      files: { "AGENTS.md": "Use tabs.", "a b.txt": "" },
    });
    await run(["-p", "q"]);
    await run(["-p", "q"], { cwd: tempFolder() });
    const [first, second] = lemonade.chats;
    expect([second.messages[0], second.tools]).toEqual([first.messages[0], first.tools]);
    expect(first.messages[1].content).toMatch(/tools\. User: .*Use tabs\..*'a b\.txt'.*q$/s);
    expect(first).toMatchObject({ temperature: 1, top_p: 0.95, top_k: 64 });
  });

  it("is told the names that exist after it misses one", async () => {
    const { run, lemonade } = await machine({
      replies: [calling("bash_execute", { command: "cat logs/a" }), "No."],
      files: { "logs/b c": "" },
    });
    await run(["-p", "--yes", "q"]);
    expect(lastText(lemonade.chats[1])).toContain("The files in logs/ are: 'b c'");
  });

  it.for(["I see the bug. Now let me fix it:", "Next, I'll run the tests."])(
    "is asked for the step after %j",
    async (announcement) => {
      const { run } = await machine({
        replies: [announcement, calling("env_inspect"), "Done.", announcement, announcement],
      });
      expect(await run(["-p", "q"])).toMatchObject({ code: 0, stdout: "Done.\n" });
      expect(await run(["-p", "q"])).toMatchObject({
        code: 1,
        stdout: "",
        stderr: expect.stringContaining("not finished"),
      });
    },
  );

  it("has its new script tried, and is sent back to one that deletes", async () => {
    const { run, lemonade } = await machine({ replies: [writing(" -delete"), "Done.", writing(""), "Fixed."] });
    expect(await run(["--yes", REQUEST])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("e.sh: ShellCheck found no problems. It ran without errors"),
    });
    expect(lastText(lemonade.chats[2])).toContain("it deleted 'my data/empty file.dat', which was not asked for");
  });

  it("cannot call a failing script done", async () => {
    const { run, lemonade } = await machine({
      replies: (_, index) => (index === 0 ? writing(" -wrong") : "It works!"),
    });
    expect(await run(["--yes", REQUEST])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("e.sh: It failed when tried"),
    });
    expect(lemonade.chats).toHaveLength(4);
  });

  it("has a script saved that it only showed", async () => {
    const { run, root } = await machine({ replies: [`Here:\n\`\`\`bash\n${script("")}\`\`\``] });
    expect((await run(["--yes", `${REQUEST}, called e.sh`])).code).toBe(0);
    expect(readFileSync(join(root, "e.sh"), "utf8")).toBe(script(""));
  });

  it.for([
    "Sorry, I cannot do that.",
    "I can't help with it.",
    "```bash\nfor f in *; do echo $f\n```",
    "```sh\n#!/bin/sh\nif true; then\n```",
  ])("gives no output for --code if it keeps to %j", async (reply) => {
    const { run, root } = await machine({ replies: (_, index) => (index === 4 ? "```bash\nls\n```" : reply) });
    expect(await run(["--code", "q"])).toMatchObject({ code: 1, stdout: "" });
    expect(await run(["--code", "q"])).toMatchObject({ code: 0, stdout: "ls\n" });
    expect(readdirSync(root)).toEqual([]);
  });

  it("never has its thoughts taken for the answer, though only their end is marked", async () => {
    const { run } = await machine({
      replies: () => '```bash\nrm -r "$1"/*\n```\nNo, that is wrong.\n</think>\n```bash\nls\n```',
    });
    for (const flag of ["--code", "--print"]) expect(await run([flag, "q"])).toMatchObject({ code: 0, stdout: "ls\n" });
  });

  it("gives the file alone for --print of a BATS test, whatever it says around it", async () => {
    const test = '@test "adds" {\n  [ $((1 + 1)) -eq 2 ]\n}\n';
    const { run } = await machine({ replies: ["Use BATS for that.", `Sure:\n\`\`\`bash\n${test}\`\`\`\nEnjoy.`] });
    expect(await run(["--print", "generate a BATS test"])).toMatchObject({ code: 0, stdout: test });
  });
});
