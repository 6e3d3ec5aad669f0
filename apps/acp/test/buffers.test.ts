import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, machine, needsPrograms } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { connect, inEditor } from "./editor.ts";

const files = { "a.txt": "one\ntwo\n" };
const UNSAVED = "one\ntwo\nmine\n";
const read = (path = "a.txt") => calling("file_read", { path });
const edit = (path = "a.txt", old_string = "one") => calling("file_edit", { path, old_string, new_string: "1" });
const run = (command) => calling("bash_execute", { command });

it("reads and edits the unsaved text, and undo gives that text back", async () => {
  const editor = await inEditor({ files, replies: [read(), edit(), "Done.", read(), "Done."] });
  editor.type("a.txt", UNSAVED);
  editor.answer = () => (editor.disk("a.txt") === files["a.txt"] ? "once" : "reject");
  await editor.prompt("Go");
  expect(editor.asked[0].toolCall.content[0]).toMatchObject({ oldText: UNSAVED, newText: "1\ntwo\nmine\n" });
  expect([editor.buffer("a.txt"), editor.disk("a.txt")]).toEqual(["1\ntwo\nmine\n", "1\ntwo\nmine\n"]);
  await editor.prompt("/undo");
  expect(editor.disk("a.txt")).toBe(UNSAVED);
  // The editor has not reloaded, and its old text must not pass for unsaved work.
  await editor.prompt("Go");
  expect(editor.calls().at(-1).rawOutput.content).toBe(UNSAVED.trim());
});

it.for(["after the read", "during the approval"])("refuses a write when the user has typed %s", async (when) => {
  const replace = calling("file_write", { path: "a.txt", content: "other\n" });
  const editor = await inEditor({ files, replies: [read(), "Read.", replace, "Done."] });
  await editor.prompt("Go");
  if (when === "after the read") editor.type("a.txt", UNSAVED);
  editor.answer = () => editor.type("a.txt", UNSAVED) && "once";
  await editor.prompt("Go");
  expect(editor.calls()[1].rawOutput.stale).toBe(true);
  expect(editor.buffer("a.txt")).toBe(UNSAVED);
});

it("keeps a file's line ends, mark, mode and encoding, whatever the editor saves", async () => {
  const windows = "\uFEFFone\r\ntwo\r\n";
  const replies = [edit("clean.txt"), edit("typed.txt"), edit("latin.txt"), "Done."];
  const editor = await inEditor({ files: { "clean.txt": windows, "typed.txt": windows }, replies });
  const { root, sh } = editor.user;
  writeFileSync(join(root, "latin.txt"), "one caf\xe9\n", "latin1");
  sh("chmod 750 typed.txt");
  editor.type("typed.txt", UNSAVED);
  await editor.prompt("Go");
  expect([editor.disk("clean.txt"), editor.disk("typed.txt")]).toEqual([
    "\uFEFF1\r\ntwo\r\n",
    "\uFEFF1\r\ntwo\r\nmine\r\n",
  ]);
  expect(editor.buffer("typed.txt")).toBe("1\ntwo\nmine\n");
  expect(statSync(join(root, "typed.txt")).mode & 0o777).toBe(0o750);
  expect(sh("iconv -f latin1 -t utf8 latin.txt")).toBe("1 café\n");
});

it("says that a command sees the disk, and writes nothing over two versions that differ", async () => {
  const editor = await inEditor({ files, replies: [run("cat a.txt"), run("echo theirs >> a.txt"), edit(), "Done."] });
  editor.type("a.txt", UNSAVED);
  await editor.prompt("Go");
  expect(editor.told()).toContain("one\ntwo\n[The editor has unsaved changes to a.txt.");
  expect(editor.asked[0].toolCall.title).toMatch(/^Warning: The editor has unsaved changes to a.txt/);
  expect(editor.calls()[2].rawOutput.error).toContain("Save or reload it there");
  expect([editor.buffer("a.txt"), editor.disk("a.txt")]).toEqual([UNSAVED, "one\ntwo\ntheirs\n"]);
});

it.for(["never", "earlier"])("keeps another program's version of a file that it has seen %s", async (seen) => {
  const editor = await inEditor({
    files,
    replies: [read(seen === "never" ? "other" : "a.txt"), "Read.", read(), edit(), "Done."],
  });
  await editor.prompt("Go");
  const buffer = seen === "never" ? files["a.txt"] : UNSAVED;
  editor.type("a.txt", buffer);
  editor.user.sh("echo theirs >> a.txt");
  await editor.prompt("Go");
  await editor.prompt("/undo");
  const [copy] = /\/\S+\/replaced\/\S+\/a\.txt/.exec(editor.said().replaceAll("\\", ""));
  expect([editor.disk("a.txt"), readFileSync(copy, "utf8")]).toEqual([buffer, "one\ntwo\ntheirs\n"]);
  expect(statSync(copy).mode & 0o777).toBe(0o600);
});

it("changes nothing if it can keep no copy, and needs none of a version that the buffer held", async () => {
  const replies = [read(), "Read.", read(), edit(), edit("b.txt"), "Done."];
  const editor = await inEditor({ files: { ...files, "b.txt": "one\ntheirs\n" }, replies });
  const store = join(editor.user.home, ".gaia", "checkpoints");
  mkdirSync(store, { recursive: true });
  writeFileSync(join(store, "replaced"), "");
  await editor.prompt("Go");
  for (const name of ["a.txt", "b.txt"]) editor.type(name, UNSAVED);
  await editor.prompt("Go");
  expect(editor.told()).toContain("Save or reload it there");
  expect([editor.disk("a.txt"), editor.disk("b.txt"), editor.buffer("b.txt")]).toEqual([
    "1\ntwo\nmine\n",
    "one\ntheirs\n",
    UNSAVED,
  ]);
});

it("keeps what another program wrote while the editor was failing to take a change", async () => {
  const editor = await inEditor({ files, replies: [edit(), "Done."] });
  editor.write = (path) => {
    writeFileSync(path, "theirs\n");
    throw new Error("busy");
  };
  await editor.prompt("Go");
  expect([editor.calls()[0].status, editor.disk("a.txt")]).toEqual(["failed", "theirs\n"]);
});

it("keeps a command's change when the editor is slow to reload", async () => {
  const editor = await inEditor({ files, replies: [run("echo three >> a.txt"), edit(), "Done."] });
  editor.type("a.txt", files["a.txt"]);
  await editor.prompt("Go");
  expect([editor.buffer("a.txt"), editor.disk("a.txt")]).toEqual(["1\ntwo\nthree\n", "1\ntwo\nthree\n"]);
});

it("replaces no buffer that it could not read, or that was never saved", async () => {
  const create = calling("file_write", { path: "new.txt", content: "new\n" });
  const editor = await inEditor({ files, replies: [create, edit(), "Done."] });
  editor.type("a.txt", UNSAVED);
  editor.type("new.txt", "mine\n");
  const usual = editor.read;
  editor.read = (path) => (path.endsWith("/a.txt") ? Promise.reject(new Error("busy")) : usual(path));
  await editor.prompt("Go");
  expect(editor.calls()[0].rawOutput.error).toContain("never been saved");
  expect([editor.buffer("new.txt"), editor.buffer("a.txt"), editor.disk("a.txt")]).toEqual([
    "mine\n",
    UNSAVED,
    "1\ntwo\n",
  ]);
});

it("asks before reading a key that is only in a buffer, or only on disk", async () => {
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${"MIIEowIBAAKCAQEA".repeat(4)}\n-----END RSA PRIVATE KEY-----\n`;
  const replies = [read("empty.txt"), run("cat key.txt"), "Done."];
  const editor = await inEditor({ files: { "empty.txt": "", "key.txt": key }, replies });
  editor.type("empty.txt", key);
  editor.type("key.txt", "harmless\n");
  editor.answer = () => "reject";
  await editor.prompt("Go");
  expect(editor.asked).toHaveLength(2);
  expect(editor.told()).not.toContain("MIIE");
});

it("names files as the editor does, when its folder is a link", async () => {
  const user = await machine({ files, replies: [edit(), "Done."] });
  const cwd = join(user.home, "link");
  symlinkSync(user.root, cwd);
  const editor = await connect(user);
  editor.buffers.set(join(cwd, "a.txt"), UNSAVED);
  await (await editor.open({ cwd })).prompt("Go");
  expect([...editor.buffers]).toEqual([[join(cwd, "a.txt"), "1\ntwo\nmine\n"]]);
});

it("works in the sandbox, and does not fetch what that hides", async (context) => {
  needsPrograms(context, "bwrap");
  const replies = [edit(), read(".env"), "Done."];
  const editor = await inEditor({ files: { ...files, ".env": "TOKEN=hidden\n" }, replies }, { args: ["--sandbox"] });
  editor.type("a.txt", UNSAVED);
  await editor.prompt("Go");
  expect([editor.modes.currentModeId, editor.buffer("a.txt")]).toEqual(["sandbox", "1\ntwo\nmine\n"]);
  expect(editor.told()).not.toContain("TOKEN=hidden");
});

it("lints and formats the unsaved text", async () => {
  const editor = await inEditor({ files: { "a.sh": "#!/bin/bash\necho saved\n" } });
  editor.type("a.sh", "#!/bin/bash\nif true; then\n");
  await editor.prompt("/lint a.sh");
  expect(editor.said() + JSON.stringify(editor.calls())).toMatch(/a\.sh:\d+.*error/);
  const typed = "#!/bin/bash\nif true;then echo mine;fi\n";
  editor.type("a.sh", typed);
  await editor.prompt("/fmt a.sh");
  expect(editor.buffer("a.sh")).toBe("#!/bin/bash\nif true; then echo mine; fi\n");
  await editor.prompt("/undo");
  expect(editor.disk("a.sh")).toBe(typed);
});
