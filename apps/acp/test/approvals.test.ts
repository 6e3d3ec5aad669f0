import { existsSync } from "node:fs";
import { join } from "node:path";
import { calling } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { inEditor, until } from "./editor.ts";

const run = (command) => calling("bash_execute", { command });
const write = (path) => calling("file_write", { path, content: "new\n" });
const exists = (editor, ...names) => names.map((name) => existsSync(join(editor.user.root, name)));

it("puts the danger first, and runs nothing that is rejected or not answered", async () => {
  const replies = [run("rm -rf build"), run("rm -rf ./build"), run("rm -rf build/"), "Left."];
  const editor = await inEditor({ replies, files: { "build/a": "" } });
  const answers = ["reject", undefined, "no such option"];
  editor.answer = () => answers.shift();
  await editor.prompt("Go");
  const { toolCall } = editor.asked[0];
  expect(toolCall).toMatchObject({ toolCallId: editor.calls()[0].toolCallId, kind: "execute" });
  expect(toolCall.title).toMatch(/^Warning: .*rm -rf build$/);
  expect(toolCall.content[0].content.text).toMatch(/^\*\*Warning:\*\* .*```bash\nrm -rf build\n```/s);
  expect([editor.asked.length, ...exists(editor, "build/a")]).toEqual([3, true]);
});

it("keeps an 'always' for as long as it says", async () => {
  const replies = [
    run("touch a"),
    run("touch a"),
    run("mkdir -p b"),
    "Done.",
    run("mkdir -p b"),
    run("touch a"),
    "Done.",
  ];
  const editor = await inEditor({ replies });
  const answers = ["session", "project", "once"];
  editor.answer = () => answers.shift();
  await editor.prompt("Go");
  await (await editor.open()).prompt("Go");
  expect(editor.asked.map(({ toolCall }) => toolCall.rawInput.command)).toEqual(["touch a", "mkdir -p b", "touch a"]);
  expect(editor.asked[0].options[2]).toMatchObject({
    kind: "allow_always",
    name: expect.stringMatching(/^Always in this project: .*touch/),
  });
});

it("shows an edit as the whole old and new text, before and after", async () => {
  const oldText = "1\n2\n3\n4\n5\nsix\n7\n";
  const replies = [
    calling("file_edit", { path: "a.txt", old_string: "six", new_string: "6" }),
    write("b.txt"),
    "Done.",
  ];
  const editor = await inEditor({ replies, files: { "a.txt": oldText } }, { capabilities: {} });
  await editor.prompt("Go");
  const [a, b] = ["a.txt", "b.txt"].map((name) => join(editor.user.root, name));
  const diffs = [
    { type: "diff", path: a, oldText, newText: oldText.replace("six", "6") },
    { type: "diff", path: b, oldText: null, newText: "new\n" },
  ];
  expect(editor.asked.map(({ toolCall }) => toolCall.content[0])).toEqual(diffs);
  expect(editor.calls().map(({ content }) => content[0])).toEqual(diffs);
  expect(editor.calls()[0]).toMatchObject({ kind: "edit", locations: [{ path: a, line: 6 }] });
  expect([editor.reads, editor.buffers.size]).toEqual([[], 0]);
});

it("accepts the project's edits unasked in that mode, and nothing else", async () => {
  const replies = [write("a.txt"), write(".env"), write(".git/hooks/pre-commit"), run("touch m"), "Done."];
  const editor = await inEditor({ replies });
  editor.answer = () => "reject";
  await editor.setMode("accept-edits");
  await editor.prompt("Go");
  expect(exists(editor, "a.txt", ".env", ".git", "m")).toEqual([true, false, false, false]);
  expect(editor.asked).toHaveLength(3);
});

it("keeps to deny rules when all is allowed, and can leave --yes", async () => {
  const replies = [run("touch a"), run("mkdir b"), "Done.", run("touch c"), "Done."];
  const editor = await inEditor({ replies }, { args: ["--yes", "--deny", "mkdir"] });
  editor.answer = () => "reject";
  await editor.prompt("Go");
  await editor.setMode("ask");
  await editor.prompt("Go");
  expect([...exists(editor, "a", "b", "c"), editor.asked.length]).toEqual([true, false, false, 1]);
});

it("lets a switch of mode settle the open question, and bind the rest of the turn", async () => {
  const replies = [run("touch a"), run("touch allowed"), write("b"), "Done.", run("touch c"), write("d"), "Done."];
  const editor = await inEditor({ replies }, { args: ["--allow", "exact:touch allowed"] });
  editor.answer = () => new Promise(() => {});
  for (const [index, mode] of ["read-only", "allow-all"].entries()) {
    await editor.setMode("ask");
    const turn = editor.prompt("Go");
    await until(() => editor.asked[index]);
    await editor.setMode(mode);
    expect(await turn).toBe("end_turn");
  }
  expect(exists(editor, "a", "allowed", "b", "c", "d")).toEqual([false, false, false, true, true]);
});
