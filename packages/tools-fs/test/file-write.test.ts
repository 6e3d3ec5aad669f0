import { existsSync, statSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { fsBelt, hashOf, latin1, utf16be, utf16le } from "./belt.ts";

const modeOf = (belt, path) => statSync(`${belt.root}/${path}`).mode & 0o777;

describe("file_write", () => {
  it("creates a file and its parents, with exactly the content given", async () => {
    const belt = await fsBelt();
    const content = "é\r\nmixed\nends";
    const result = await belt.write("a/b/-c d.txt", content);
    expect(belt.text("a/b/-c d.txt")).toBe(content);
    expect(result.data).toEqual({
      success: true,
      path: "a/b/-c d.txt",
      bytes_written: 14,
      content_hash: hashOf(content),
    });
    expect(result.changes).toMatchObject([{ path: `${belt.root}/a/b/-c d.txt`, change: "created" }]);
    expect(result.diff).toMatch(/^--- \/dev\/null\n/);
  });

  it("makes a new script ready to run, and nothing else executable", async () => {
    const belt = await fsBelt({ "old.sh": "" });
    expect((await belt.write("-x.sh", "#!/bin/sh\necho ran\n")).text).toContain("It is executable.");
    expect(belt.sh("./-x.sh")).toBe("ran\n");
    await belt.write("lib.rs", "#![no_std]\n");
    await belt.write("old.sh", "#!/bin/sh\n");
    expect([modeOf(belt, "lib.rs") & 0o111, modeOf(belt, "old.sh") & 0o111]).toEqual([0, 0]);
  });

  it("keeps the mode and both kinds of link", async () => {
    const belt = await fsBelt({ "x.sh": "#!/bin/sh\necho one\n" });
    belt.sh("chmod 750 x.sh; ln -s x.sh soft");
    await belt.write("soft", "#!/bin/sh\necho two\n");
    belt.sh("test -L soft; ln x.sh hard");
    await belt.write("x.sh", "three");
    expect([belt.text("hard"), modeOf(belt, "x.sh")]).toEqual(["three", 0o750]);
  });

  it.each([
    ["CRLF line ends", "a\r\nb\r\n", "x\ny\r\nz", "x\r\ny\r\nz"],
    ["LF line ends", "a\n", "x\r\n", "x\n"],
    ["byte order mark", "\uFEFFa\n", "x\n", "\uFEFFx\n"],
    ["byte order mark", "\uFEFFa\n", "\uFEFFx\n", "\uFEFFx\n"],
    ["UTF-16LE encoding", utf16le("a\r\n"), "表\n", utf16le("表\r\n")],
    ["UTF-16BE encoding", utf16be("a\n"), "😀\n", utf16be("😀\n")],
  ])("keeps a file's %s and says so", async (what, before, content, after) => {
    const belt = await fsBelt({ f: before });
    const { text, data } = await belt.write("f", content);
    expect(belt.bytes("f")).toEqual(Buffer.from(after));
    expect(data.bytes_written).toBe(Buffer.from(after).length);
    expect(text).toContain(`It keeps its ${what}`);
  });

  it("leaves the lines that stay in a file of mixed ends and encodings as they were", async () => {
    const start = Buffer.concat([latin1("grün\r\n\n"), Buffer.from("表\n\r\nb\n")]);
    const belt = await fsBelt({ f: start });
    await belt.write("f", "gr�n\n\n表\n\nb\nnew\n");
    expect(belt.bytes("f")).toEqual(Buffer.concat([start, Buffer.from("new\n")]));
  });

  it("bounds the diff in its result", async () => {
    const { diff } = await (await fsBelt()).write("f", "line\n".repeat(50_000));
    expect(diff.length).toBeLessThanOrEqual(32 * 1024);
  });

  it("warns when it replaces what a diff cannot show", async () => {
    const approve = vi.fn(async () => ({ allow: true }));
    const belt = await fsBelt({ binary: Buffer.alloc(9) }, { approve });
    await belt.write("large", "é\r\n".repeat(5 * 2 ** 20));
    approve.mockClear();
    await belt.read("binary");
    await belt.write("binary", "é\n");
    await belt.write("large", "é\n");
    expect(approve.mock.calls.map(([{ intent }]) => intent.warnings[0])).toEqual([
      expect.stringMatching(/9 bytes.*binary/),
      expect.stringMatching(/20971520 bytes/),
    ]);
    expect([belt.text("binary"), belt.text("large")]).toEqual(["é\n", "é\r\n"]);
  });

  it.each([
    ["q.log", "x", /not a regular file/],
    ["dir", "x", /is a directory/],
    ["new/", "x", /names a directory/],
    ["locked", "x", /read-only\. The file is unchanged/],
    ["locked/below", "x", /part of the path is a file/],
    ["latin", "5 €", /not valid UTF-8.*€ \(U\+20AC\)/],
    ["latin", "� changed\n", /� stands for bytes that this change would lose/],
    ["latin", "�\n", /� stands for bytes that this change would lose/],
  ])("refuses %s and loses nothing", async (path, content, message) => {
    const belt = await fsBelt({ locked: "old", latin: latin1("ü\nö\n"), "dir/a": "" });
    belt.sh("mkfifo q.log; chmod 444 locked");
    expect((await belt.write(path, content)).data.error).toMatch(message);
    expect([belt.text("locked"), belt.bytes("latin"), existsSync(`${belt.root}/new`)]).toEqual([
      "old",
      latin1("ü\nö\n"),
      false,
    ]);
  });
});
