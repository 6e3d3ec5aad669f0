import { closeSync, existsSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Files, processesMatching, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, inject, it } from "vitest";
import { findProgram, readBytes } from "../src/index.ts";

async function setUp(files: Files = {}, script = ":") {
  const root = tempFolder(files);
  sh(root, script);
  const workspace = await testWorkspace(root);
  const at = (name: string) => join(root, name);
  return {
    root,
    workspace,
    at,
    write: (name: string, text: string) => workspace.write(at(name), Buffer.from(text)),
    text: (name: string) => readFileSync(at(name), "utf8"),
  };
}

describe("looking at files", () => {
  it("describes a path, through its link or not, and gives undefined for none", async () => {
    const { workspace, at } = await setUp({ f: "abc" }, "chmod 640 f; ln -s f link");
    expect(await workspace.stat(at("link"))).toMatchObject({ kind: "file", size: 3, mode: 0o640 });
    expect(await workspace.stat(at("link"), { followLinks: false })).toMatchObject({ kind: "symlink" });
    expect([await workspace.stat(at("none")), await workspace.stat(at("f/below"))]).toEqual([undefined, undefined]);
  });

  it("lists each name with its own kind", async () => {
    const { workspace, root } = await setUp({ f: "" }, "mkdir d; ln -s d link; mkfifo pipe");
    const kinds = Object.fromEntries((await workspace.list(root)).map(({ name, kind }) => [name, kind]));
    expect(kinds).toEqual({ f: "file", d: "directory", link: "symlink", pipe: "other" });
  });

  it.each([
    ["via/f", "real/f"],
    ["via/not/yet", "real/not/yet"],
    ["dangling", "real/later"],
    ["chain", "real/later"],
    ["deep/sibling", "real/next-door"],
  ])("resolves %s to where a write would land", async (path, real) => {
    const links = `ln -s real via; ln -s via/later dangling; ln -s dangling chain
      mkdir real/sub; ln -s real/sub deep; ln -s ../next-door real/sub/sibling`;
    const { workspace, at } = await setUp({ "real/f": "" }, links);
    expect(await workspace.realPath(at(path))).toBe(at(real));
  });

  it("refuses a loop of links", async () => {
    const { workspace, at } = await setUp({}, "ln -s a b; ln -s b a");
    await expect(workspace.realPath(at("a"))).rejects.toMatchObject({ code: "ELOOP" });
  });

  it("streams every byte of a file, and only as many as are taken", async () => {
    const bytes = Buffer.from(Array.from({ length: 600_000 }, (_, index) => index % 251));
    const { workspace, at } = await setUp({ f: bytes }, "truncate -s 200G huge");
    const read = await readBytes(workspace, at("f"), bytes.length);
    expect([read.whole, read.bytes.equals(bytes)]).toEqual([true, true]);
    expect(await readBytes(workspace, at("huge"), 2)).toEqual({ bytes: Buffer.alloc(2), whole: false });
  });

  it.each([
    ["pipe", "ENOTFILE"],
    ["dir", "EISDIR"],
  ])("neither reads nor writes a %s", async (name, code) => {
    const { workspace, at, write } = await setUp({}, "mkfifo pipe; mkdir dir");
    await expect(readBytes(workspace, at(name), 1)).rejects.toMatchObject({ code });
    await expect(write(name, "x")).rejects.toMatchObject({ code });
  });
});

describe("writing", () => {
  it("makes parents, takes the longest name, and leaves nothing else behind", async () => {
    const { at, write, text } = await setUp();
    const name = "n".repeat(255);
    await write(`a/b/${name}`, "one");
    await write(`a/b/${name}`, "two");
    expect([readdirSync(at("a/b")), text(`a/b/${name}`)]).toEqual([[name], "two"]);
  });

  it("keeps mode and owner, and goes through links, even dangling ones", async () => {
    const script = "chown 1234:1234 f 2>/dev/null || :; chmod 757 f; ln -s f link; ln -s later dangling";
    const { root, at, write } = await setUp({ f: "old" }, script);
    const { mode, uid, gid } = statSync(at("f"));
    await write("link", "new ");
    await write("dangling", "made");
    expect(sh(root, "test -L link; test -L dangling; cat f later")).toBe("new made");
    expect(statSync(at("f"))).toMatchObject({ mode, uid, gid });
  });

  it.each(["longer than before", "tiny", ""])("gives every name of a hard-linked file the content %j", async (next) => {
    const { write, text } = await setUp({ f: "old content" }, "ln f twin");
    await write("f", next);
    expect(text("twin")).toBe(next);
  });

  it("replaces a hard-linked file that would not fit in memory", async () => {
    const { write, text } = await setUp({}, "truncate -s 200G f; ln f twin");
    await write("f", "small");
    expect(text("twin")).toBe("small");
  });

  it("does not disturb a program that is still reading the old content", async ({ skip }) => {
    skip(inject("workspace") === "container", "BusyBox cannot copy an ACL, so the file is written in place");
    const { at, write } = await setUp({ f: "old" });
    const reader = openSync(at("f"), "r");
    await write("f", "new");
    expect(readFileSync(reader, "utf8")).toBe("old");
    closeSync(reader);
  });

  it("writes a writable file in a read-only folder, and no read-only file", async () => {
    const { root, write, text } = await setUp({ "d/open": "old", shut: "old" }, "chmod 555 d; chmod 444 shut");
    await write("d/open", "new").finally(() => sh(root, "chmod 755 d"));
    await expect(write("shut", "new")).rejects.toMatchObject({ code: "EREADONLY" });
    expect([text("d/open"), text("shut")]).toEqual(["new", "old"]);
  });
});

describe("running a program", () => {
  it("passes arguments, input, folder and environment as given, and keeps the streams apart", async () => {
    const { workspace, at } = await setUp({ "sub/f": "" });
    const argv = ["sh", "-c", 'echo "$1 $K $(pwd)"; cat >&2; exit 3', "sh", "$(a) *"];
    const result = await workspace.run(argv, { cwd: at("sub"), env: { ...workspace.env, K: "v" }, stdin: "in" });
    const stdout = `$(a) * v ${at("sub")}\n`;
    expect(result).toEqual({ exitCode: 3, stdout, stderr: "in", truncated: false, timedOut: false });
  });

  it.each([
    ["reads input that was not given", ["cat"], {}, 0],
    ["ignores its input", ["true"], { stdin: "x".repeat(2 ** 21) }, 0],
    ["is killed", ["sh", "-c", "kill -TERM $$"], {}, 143],
    ["is not installed", ["no-such-program"], { env: { PATH: "/usr/bin:/bin" } }, 127],
  ])("gives the exit code of one that %s", async (_, argv, options, exitCode) => {
    const { workspace } = await setUp();
    expect((await workspace.run(argv, options)).exitCode).toBe(exitCode);
  });

  it("gives it no terminal to prompt on", async () => {
    const { workspace } = await setUp();
    expect((await workspace.run(["sh", "-c", "read x </dev/tty"])).stderr).toContain("/dev/tty");
  });

  it("keeps the start and end of long output, while a listener sees all of it", async () => {
    const { workspace } = await setUp();
    let heard = 0;
    const argv = ["sh", "-c", "echo FIRST; yes | head -c 1000000; echo LAST"];
    const result = await workspace.run(argv, { maxOutputBytes: 500, onOutput: (_, chunk) => (heard += chunk.length) });
    expect(result.stdout).toMatch(/^FIRST\n.{1,480}LAST\n$/s);
    expect([result.truncated, heard]).toEqual([true, 1_000_011]);
  });

  it("reports a timeout", async () => {
    const { workspace } = await setUp();
    expect(await workspace.run(["sleep", "600"], { timeoutMs: 50 })).toMatchObject({ timedOut: true, exitCode: -1 });
  });

  it.each(["abort", "close"])("ends it and its children on %s", async (how) => {
    const { workspace } = await setUp();
    const seconds = `${600 + how.length}.${process.pid}`;
    const stop = new AbortController();
    const argv = ["sh", "-c", 'trap "" TERM; sleep "$0" & wait', seconds];
    const ended = workspace.run(argv, { signal: stop.signal }).catch((error) => error.name);
    await expect.poll(() => processesMatching(`sleep ${seconds}`)).toHaveLength(1);
    if (how === "abort") stop.abort();
    else await workspace.close();
    expect(await ended).toBe("AbortError");
    await expect.poll(() => processesMatching(seconds)).toEqual([]);
  });

  it("finds the first program on the PATH that can run and that the caller accepts", async () => {
    const { workspace, at } = await setUp({ "a/tool": "", "b/tool": "", "c/tool": "" }, "chmod +x b/tool c/tool");
    const env = { PATH: ["a", "b", "c"].map(at).join(":") };
    expect(await findProgram(workspace, "tool", undefined, env)).toBe(at("b/tool"));
    expect(await findProgram(workspace, "tool", async (path) => path !== at("b/tool"), env)).toBe(at("c/tool"));
    expect(await findProgram(workspace, "tool", async () => false, env)).toBeUndefined();
  });

  it("shares a private scratch folder with programs until it is closed", async () => {
    const { workspace } = await setUp();
    const scratch = await workspace.scratch();
    await workspace.run(["touch", join(scratch, "f")]);
    expect([readdirSync(scratch), statSync(scratch).mode & 0o077]).toEqual([["f"], 0]);
    await workspace.close();
    expect(existsSync(scratch)).toBe(false);
  });
});

describe("a folder that another call is making", () => {
  it("is never taken for a file", async () => {
    const { workspace, root, at } = await setUp();
    const script = "for ((i = 0; i < 400; i++)); do mkdir d; rmdir d; done";
    let done = false;
    const churning = workspace.run(["bash", "-c", script], { cwd: root }).finally(() => {
      done = true;
    });
    // Each `..` has the folder looked at once more.
    const path = `${root}/${"d/../".repeat(300)}d/f`;
    const answers = new Set();
    while (!done) answers.add(await workspace.realPath(path).catch((error) => error.code));
    await churning;
    expect([...answers]).toEqual([at("d/f")]);
  });
});
