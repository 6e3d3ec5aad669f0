import { describe, expect, it } from "vitest";
import { fsBelt, hashOf, latin1, utf16be, utf16le } from "./belt.ts";

const numbered = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1} größe`);

describe("file_read", () => {
  it("gives the content as it is, without line numbers", async () => {
    const belt = await fsBelt({ "a.sh": "one\n\ttwo\n" });
    const { data, text } = await belt.read("a.sh");
    expect(data).toEqual({
      content: "one\n\ttwo",
      lines: 2,
      path: "a.sh",
      truncated: false,
      content_hash: hashOf("one\n\ttwo\n"),
    });
    expect(text).toBe("one\n\ttwo");
  });

  it.each([
    [{ start_line: 2, end_line: 3 }, "b\nc", "b\nc\n[Lines 2-3 of 4.]"],
    [{ start_line: 4, end_line: 99 }, "d", "d\n[Lines 4-4 of 4.]"],
    [{ start_line: 0, end_line: -1 }, "a\nb\nc\nd", "a\nb\nc\nd"],
    [{ start_line: 5 }, "", "[start_line 5 is past the end: the file has 4 lines.]"],
  ])("reads the range %j, with the hash and length of the whole file", async (range, content, text) => {
    const belt = await fsBelt({ f: "a\nb\nc\nd" });
    const data = { content, lines: 4, truncated: false, content_hash: hashOf("a\nb\nc\nd") };
    expect(await belt.read("f", range)).toMatchObject({ data, text });
  });

  it("keeps CR, BOM and control codes for clients, and spares the model them", async () => {
    const belt = await fsBelt({ f: "\uFEFFa\r\n\x1b[1mb\r\n" });
    const { data, text } = await belt.read("f");
    expect(data.content).toBe("\uFEFFa\r\n\x1b[1mb\r");
    expect(text).toMatch(/^a\n␛\[1mb\n\[Lines end in CRLF/);
  });

  it.each([
    ["UTF-16LE", utf16le],
    ["UTF-16BE", utf16be],
  ])("reads %s and names it", async (name, save) => {
    const belt = await fsBelt({ f: save(`${numbered(30_000).join("\n")}\n`) });
    const { text } = await belt.read("f", { start_line: 29_999, end_line: 29_999 });
    expect(text).toBe(`row 29999 größe\n[Lines 29999-29999 of 30000.]\n[Encoding: ${name}.]`);
  });

  it("says when bytes are not UTF-8, and when there is a BOM", async () => {
    const belt = await fsBelt({ latin: latin1("grün\n"), real: "�\n\uFEFFb\n", bom: "\uFEFFa\n" });
    expect(await belt.read("latin")).toMatchObject({
      data: { content: "gr�n", not_utf8: true },
      text: expect.stringMatching(/^gr�n\n\[Not valid UTF-8/),
    });
    expect((await belt.read("real", { end_line: 1 })).data).not.toHaveProperty("not_utf8");
    expect((await belt.read("real", { start_line: 2 })).data.content).toBe("\uFEFFb");
    expect((await belt.read("bom")).text).toMatch(/^a\n\[.*byte order mark/);
  });

  it.each([300, 4000, 100_000])("pages through a whole file within a text limit of %i", async (limit) => {
    const rows = numbered(limit / 10);
    const belt = await fsBelt({ f: `${rows.join("\n")}\n` });
    const seen = [];
    for (let start = 1; start; ) {
      const { text } = await belt.read("f", { start_line: start }, limit);
      expect(text.length).toBeLessThanOrEqual(limit);
      seen.push(...text.split("\n").slice(0, -1));
      start = Number(/Continue with start_line=(\d+)/.exec(text)?.[1] ?? 0);
    }
    expect(seen).toEqual(rows);
  });

  it("cuts content at 32 KiB, after a whole line, and adds a marker line", async () => {
    const rows = numbered(5000);
    const { data } = await (await fsBelt({ f: rows.join("\n") })).read("f");
    const lines = data.content.split("\n");
    expect(lines.pop()).toContain(`start_line=${lines.length + 1}`);
    expect(lines).toEqual(rows.slice(0, lines.length));
    expect(Buffer.byteLength(lines.join("\n"))).toBeLessThanOrEqual(32 * 1024);
    expect(data).toMatchObject({ truncated: true, lines: 5000, next_start_line: lines.length + 1 });
  });

  it.each([1000, 100_000])("cuts an endless line between characters and gives a command for more", async (limit) => {
    const line = Array.from({ length: 40_000 }, (_, index) => `${index}表😀`).join("");
    const belt = await fsBelt({ "it's.json": `first\n${line}\nlast\n` });
    const { text } = await belt.read("it's.json", { start_line: 2 }, limit);
    const [shown, note] = text.split("\n");
    expect(text.length).toBeLessThanOrEqual(limit);
    expect(note).toContain("start_line=3");
    const more = belt.sh(/`(.*)`/.exec(note)[1]).slice(0, 100);
    expect(shown + more).toBe(line.slice(0, shown.length + 100));
  });

  it("reads the start of a file of many gigabytes without going through it", async () => {
    const belt = await fsBelt({ big: `${numbered(5000).join("\n")}\n` });
    belt.sh("truncate -s 200G big");
    const { data, text } = await belt.read("big", {}, 500);
    expect(text).toMatch(/^row 1 größe\n.*of a file of 214748364800 bytes\. Continue with start_line=\d+/s);
    expect(data).not.toHaveProperty("content_hash");
  });

  it("follows the current directory and ~, and takes odd names", async () => {
    const name = "-größe 表 $(x)\n*.sh";
    const belt = await fsBelt({ [`sub/${name}`]: "odd" });
    belt.registry.state.cwd = `${belt.root}/sub`;
    expect((await belt.read(name)).text).toBe("odd");
    expect((await belt.read(`~/${"../".repeat(20)}${belt.root}/sub/${name}`)).text).toBe("odd");
  });

  it.each([
    ["empty", {}, /^\[The file is empty/],
    ["q.log", {}, /^Error: .*not a regular file/],
    ["dir", {}, /^Error: .*is a directory.*It holds: a, sub\/$/],
    ["image", {}, /^Error: .*binary data \(256 bytes\)/],
    ["loop", {}, /^Error: .*links form a loop/],
    ["gone", {}, /^Error: .*no such file.*The current directory is \//],
    ["a\0b", {}, /^Error: .*NUL byte/],
    ["empty", { start_line: 9, end_line: 2 }, /^Error: end_line 2 is before start_line 9/],
  ])("says what is the matter with %j %j", async (path, range, message) => {
    const image = Uint8Array.from({ length: 256 }, (_, byte) => byte);
    const belt = await fsBelt({ empty: "", "dir/a": "", "dir/sub/b": "", image });
    belt.sh("mkfifo q.log; ln -s loop loop");
    expect((await belt.read(path, range)).text).toMatch(message);
  });
});
