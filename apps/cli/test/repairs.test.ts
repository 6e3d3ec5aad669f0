import { calling, machine } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

type Call = [name: string, args: Record<string, unknown>];
type Chat = { messages: { content: string }[] };

const last = (chat: Chat): string => chat.messages.at(-1).content;

/** Has the model make these calls, one a step, and gives what it was told of each. */
async function afterCalls(calls: Call[], files: Record<string, string> = {}) {
  const set = await machine({ files, replies: [...calls.map(([name, args]) => calling(name, args)), "Done."] });
  expect(await set.run(["-py", "go"])).toMatchObject({ code: 0, stdout: "Done.\n" });
  return { ...set, results: set.lemonade.chats.slice(1).map(last) };
}

describe("a garbled call", () => {
  it("finds its tool past a template's tokens, which stay out of the history", async () => {
    const names = ["file_read<|channel|>commentary", "[TOOL_CALLS]file_read", "functions.read_file:0"];
    const calls = names.map((name, n): Call => [name, { path: "n.txt", end_line: n + 1 }]);
    const { results, lemonade } = await afterCalls(calls, { "n.txt": "pears\n" });
    expect(results).toEqual(["pears", "pears", "pears"]);
    expect(lemonade.chats[1].messages.at(-2).tool_calls[0].function.name).toBe("file_read");
  });

  it("may give an object for content, and a list for a command", async () => {
    const { results, sh } = await afterCalls([
      ["file_write", { path: "c.json", content: { port: 80 } }],
      ["bash_execute", { command: ["bash", "-lc", "echo hi"] }],
      ["bash_execute", { command: ["echo", "it's  $HOME", "*"] }],
      ["bash_execute", { command: "touch", args: ["x"] }],
      ["bash_execute", { command: ["rm", "c.json", "&&", "ls"] }],
      ["bash_execute", { command: '[ "touch x" ]' }],
    ]);
    expect(JSON.parse(sh("cat c.json"))).toEqual({ port: 80 });
    expect(results.slice(1, 3)).toEqual([expect.stringMatching(/^hi$/m), "it's  $HOME *"]);
    expect(results.slice(3, 5)).toEqual([expect.stringContaining('no "args"'), expect.stringContaining("not run")]);
    expect(sh("ls")).toBe("c.json\n");
  });

  it("is mended and linted, or refused, when escaped twice", async () => {
    const { results, sh } = await afterCalls([
      ["file_write", { path: "a.sh", content: String.raw`#!/bin/bash\nset -eu\necho hi\n` }],
      ["file_edit", { path: "a.sh", old_string: "echo hi", new_string: String.raw`printf 'a\nb\n'` }],
      ["file_edit", { path: "a.sh", old_string: "set -eu", new_string: String.raw`set -e\nset -u` }],
      ["bash_execute", { command: String.raw`touch b\ntouch c` }],
    ]);
    expect(results[0]).toContain("no errors or warnings");
    expect(results.slice(2)).toEqual(Array(2).fill(expect.stringMatching(/not run.*two characters \\n/)));
    expect(sh("./a.sh; ls")).toBe("a\nb\na.sh\n");
  });

  it("does not run with entities for operators, and does with quoted ones", async () => {
    const { results, sh } = await afterCalls([
      ["bash_execute", { command: "touch ran &amp;&amp; echo hi &gt; out.txt" }],
      ["bash_background", { command: "touch ran &gt; log" }],
      ["bash_execute", { command: "echo '&gt;'" }],
    ]);
    expect(results).toEqual([expect.stringContaining("> for &gt;"), expect.stringContaining("> for &gt;"), "&gt;"]);
    expect(sh("ls")).toBe("");
  });

  it("keeps the entities of a page and of a sed expression", async () => {
    const { sh } = await afterCalls([
      ["file_write", { path: "a.html", content: "<p>a &gt; b &amp; c</p>\n" }],
      ["file_edit", { path: "a.html", old_string: "&amp; c", new_string: "&lt; c" }],
      ["bash_execute", { command: "sed 's/&gt;/>/' a.html > b.txt" }],
    ]);
    expect(sh("cat a.html b.txt")).toBe("<p>a &gt; b &lt; c</p>\n<p>a > b &lt; c</p>\n");
  });

  it("is the user's own business in /run", async () => {
    const { run } = await machine();
    expect((await run(["-p", String.raw`/run echo a\nb`])).stdout).toContain("anb");
  });

  it("means seconds by a small timeout, in every tool", async () => {
    const { results } = await afterCalls(
      [
        ["script_test", { path: "a.bats", timeout: 30 }],
        ["bash_execute", { command: "sleep 20", timeout: 1 }],
        ["bash_background", { command: "true", timeout: 1 }],
      ],
      { "a.bats": '@test "waits" { sleep 0.2; }\n' },
    );
    expect(results).toEqual([
      expect.stringContaining("1 passed, 0 failed"),
      expect.stringContaining("Timed out after 1000 ms"),
      expect.stringContaining('"timeout" had no effect'),
    ]);
  });
});

describe("a skill", () => {
  const rules = Array.from({ length: 30 }, (_, n) => `Rule ${n}: name each thing for what it does.`).join("\n");
  const files = { ".agents/skills/style/SKILL.md": `---\nname: style\ndescription: House style\n---\n${rules}\n` };
  const seen = (chat: Chat): string => chat.messages.map(({ content }) => content).join("\n");

  it("is offered and loaded", async () => {
    const { results, lemonade } = await afterCalls([["skill_load", { name: "style" }]], files);
    expect(lemonade.chats[0].messages[1].content).toContain("- style: House style");
    expect(results).toEqual([rules]);
  });

  it("outlasts trimming, a summary and a resume", async () => {
    const reads = Array.from({ length: 10 }, (_, n) => calling("file_read", { path: "log", start_line: n + 1 }));
    const replies = [calling("skill_load", { name: "style" }), ...reads];
    const { run, lemonade } = await machine({
      files: { ...files, log: "a line of the log\n".repeat(5000) },
      replies: (chat) => (chat.tools ? (replies.shift() ?? "Done.") : "NOTES"),
    });
    expect((await run(["-py", "go"])).stderr).toContain("Old tool output was dropped");
    expect(seen(lemonade.chats.at(-1))).toContain(rules);
    await run(["-c"], { stdin: "/compact\n" });
    await run(["-c", "-p", "carry on"]);
    expect(seen(lemonade.chats.at(-1))).toContain("NOTES");
    expect(seen(lemonade.chats.at(-1)).split(rules)).toHaveLength(2);
  });
});

it("refuses a direct call that was meant to append, instead of replacing the file", async () => {
  const { run, sh } = await machine({ files: { "n.txt": "old\n" } });
  const params = { name: "file_write", arguments: { path: "n.txt", content: "more\n", append: true } };
  const stdin = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
  expect((await run(["--mcp"], { stdin })).stdout).toMatch(/was not run: it has no .*append/);
  expect(sh("cat n.txt")).toBe("old\n");
});
