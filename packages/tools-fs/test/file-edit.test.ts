import { statSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { fsBelt, hashOf, latin1, utf16be, utf16le } from "./belt.ts";

describe("file_edit", () => {
  it("inserts new text literally, whatever dollars it holds", async () => {
    const belt = await fsBelt({ "f.sh": "a\nSLOT\nz\n" });
    const line = "IFS=$'\\n'; echo $$ $& $1 $` $'";
    const result = await belt.edit("f.sh", "SLOT", line);
    expect(belt.text("f.sh")).toBe(`a\n${line}\nz\n`);
    expect(result.data).toEqual({
      success: true,
      path: "f.sh",
      replacements: 1,
      lines_removed: 1,
      content_hash: hashOf(belt.bytes("f.sh")),
    });
    expect(result).toMatchObject({
      text: "Edited f.sh: 1 replacement at line 2. 1 line removed, 1 added.",
      changes: [expect.objectContaining({ path: `${belt.root}/f.sh`, change: "changed" })],
    });
    expect(result.diff).toContain(`-SLOT\n+${line}\n`);
  });

  it("refuses several matches, naming their lines, until replace_all is set", async () => {
    const belt = await fsBelt({ f: "x=1\nmax=10\n" });
    const refused = await belt.edit("f", "x=1", "x=2");
    expect(refused.data).toMatchObject({ replacements: 0, error: expect.stringMatching(/lines 1, 2.*replace_all/) });
    expect(belt.text("f")).toBe("x=1\nmax=10\n");
    expect((await belt.edit("f", "x=1", "x=2", { replace_all: true })).data.replacements).toBe(2);
    expect(belt.text("f")).toBe("x=2\nmax=20\n");
  });

  it("refuses an LF old_string in a CRLF file, and both ways out that it names work", async () => {
    const belt = await fsBelt({ "c.sh": "p=1\r\nq=2\r\n" });
    await belt.read("c.sh");
    const refused = await belt.edit("c.sh", "p=1\nq=2", "p=1\nq=3");
    expect(refused.text).toMatch(/unchanged.*line endings.*CRLF.*single line.*\\r\\n/);
    expect(belt.text("c.sh")).toBe("p=1\r\nq=2\r\n");
    await belt.edit("c.sh", "q=2", "q=3\nr=4");
    await belt.edit("c.sh", "p=1\r\nq=3", "p=0\nq=3");
    expect(belt.text("c.sh")).toBe("p=0\r\nq=3\r\nr=4\r\n");
  });

  const mixed = (a, b) => Buffer.concat([latin1(`grün ${a}\n`), Buffer.from(`表 ${b}\n`), latin1("süß\n")]);
  it.each([
    ["a BOM and CRLF", "\uFEFFtop=1\r\nend=2\r\n", "top=1", "top=9", "\uFEFFtop=9\r\nend=2\r\n"],
    ["a BOM that the caller copied", "\uFEFFtop=1\n", "\uFEFFtop=1", "\uFEFFtop=9", "\uFEFFtop=9\n"],
    ["Latin-1", latin1("# grün\nsize=4\n"), "size=4", "size=5", latin1("# grün\nsize=5\n")],
    ["Latin-1 in both strings", latin1("# grün\na\n"), "# gr�n\na", "# gr�n\nb", latin1("# grün\nb\n")],
    ["Latin-1 that is to go", latin1("# grün\nsüß\n"), "gr�n", "green", latin1("# green\nsüß\n")],
    ["half a character in UTF-16", utf16le("\ud83d a\n"), "a", "é", utf16le("\ud83d é\n")],
    ["UTF-16 that was cut", utf16be("a b\n").subarray(0, -1), "a", "c", utf16be("c b\n").subarray(0, -1)],
    ["Windows-1252 quotes", latin1("\x93a\x94 b\n"), "b", "c", latin1("\x93a\x94 c\n")],
    ["UTF-16LE", utf16le("a=1\r\nb=表\r\n"), "a=1", "a=😀\nc", utf16le("a=😀\r\nc\r\nb=表\r\n")],
    ["UTF-16BE", utf16be("a=1\nb=2\n"), "b=2", "b=é", utf16be("a=1\nb=é\n")],
    ["lines in two encodings", mixed("a", "b"), "b", "é", mixed("a", "é")],
    ["the Latin-1 line among them", mixed("a", "b"), "a", "c", mixed("c", "b")],
    ["mixed line ends, at an LF", "a\r\nb\nc\r\n", "b", "1\n2", "a\r\n1\n2\nc\r\n"],
    ["mixed line ends, at a CRLF", "a\nb\r\nc\n", "b", "1\n2", "a\n1\r\n2\r\nc\n"],
    ["no final newline", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
  ])("changes only the bytes asked for in a file with %s", async (_, before, oldString, newString, after) => {
    const belt = await fsBelt({ f: before });
    await belt.read("f");
    expect((await belt.edit("f", oldString, newString)).ok).toBe(true);
    expect(belt.bytes("f")).toEqual(Buffer.from(after));
  });

  it("refuses a character that the file's encoding cannot hold", async () => {
    const belt = await fsBelt({ f: latin1("# grün\nok\n"), g: "ok\n" });
    expect((await belt.edit("f", "ok", "ok ✅")).text).toMatch(/not valid UTF-8.*✅ \(U\+2705\).*Nothing was written/);
    expect((await belt.edit("g", "ok", "\ud83d")).text).toMatch(/U\+D83D.*half of a character/);
    expect([belt.bytes("f"), belt.text("g")]).toEqual([latin1("# grün\nok\n"), "ok\n"]);
  });

  it.each([
    ["a gr�n b", "c gr�n d", {}, /would lose/],
    ["�n b\ngr�", "�", {}, /would lose/],
    ["gr�", "gr", { replace_all: true }, /would lose/],
    ["grün", "green", {}, /old_string must have it too/],
    ["a gr", "é gr", {}, /which bytes stand for é/],
  ])("refuses to turn %j into %j in Latin-1, where it would have to guess", async (old, fresh, more, cause) => {
    const belt = await fsBelt({ f: latin1("a grün b\ngrön\n") });
    expect((await belt.edit("f", old, fresh, more)).data.error).toMatch(cause);
    expect(belt.bytes("f")).toEqual(latin1("a grün b\ngrön\n"));
  });

  it("keeps every other byte in any jumble of encodings", async () => {
    const units = ["a", " ", "\n", "\r\n", "\xe9", "\x80", "\xc3\xa9", "\xe4\xb8", "\xf0\x9f\x98\x80", "\xef\xbf\xbd"];
    const jumble = fc.string({ unit: fc.constantFrom(...units, "\xef\xbb\xbf", "\xed\xa0\x80", "X"), maxLength: 20 });
    const contents = fc.sample(fc.tuple(jumble, jumble), { seed: 8, numRuns: 60 }).map((parts) => parts.join("X"));
    const belt = await fsBelt(Object.fromEntries(contents.map((content, n) => [`f${n}`, latin1(content)])));
    for (const [n, content] of contents.entries()) {
      await belt.edit(`f${n}`, "X", "YZ", { replace_all: true });
      expect(belt.bytes(`f${n}`)).toEqual(latin1(content.replaceAll("X", "YZ")));
    }
  });

  it("keeps the mode, a symbolic link and a hard link", async () => {
    const belt = await fsBelt({ "t.cfg": "v1\n" });
    belt.sh("chmod 750 t.cfg; ln -s t.cfg s.cfg");
    await belt.edit("s.cfg", "v1", "v2");
    expect(belt.sh("readlink s.cfg; cat t.cfg; ln t.cfg h.cfg")).toBe("t.cfg\nv2\n");
    await belt.edit("h.cfg", "v2", "v3");
    expect(belt.text("t.cfg")).toBe("v3\n");
    expect(statSync(`${belt.root}/t.cfg`).mode & 0o777).toBe(0o750);
  });

  it("names a missing file, binary data and a file beyond its limit", async () => {
    const belt = await fsBelt({ "Deploy.sh": "", bin: Buffer.alloc(100) });
    belt.sh("truncate -s 8G big");
    expect((await belt.edit("deploy", "a", "b")).text).toMatch(/no such file.*Did you mean Deploy\.sh\?/);
    expect((await belt.edit("bin", "a", "b")).text).toContain("binary data");
    expect((await belt.edit("big", "a", "b")).text).toContain("larger than 16 MiB");
  });

  it.each([1, 2, 4, 5, 50, 99, 100])("gives the diff that diff -u gives for a change to line %i", async (line) => {
    const belt = await fsBelt();
    belt.sh("{ echo; seq -f '<%g>' 100; } > f; cp f old");
    const { diff } = await belt.edit("f", `<${line}>\n`, line % 2 ? "" : "new\nlines\n");
    expect(diff).toBe(belt.sh("diff -u -L f -L f old f || :"));
  });

  it("warns the approver of a change too large to show, and refuses endless replacements", async () => {
    const approve = vi.fn(async () => ({ allow: true }));
    const belt = await fsBelt({ f: `a\n${"filler\n".repeat(110_000)}a\n` }, { approve });
    expect((await belt.edit("f", "a", "b", { replace_all: true })).ok).toBe(true);
    expect(approve.mock.calls[0][0].intent.warnings).toEqual([expect.stringContaining("only its start")]);
    expect((await belt.edit("f", "filler", "b", { replace_all: true })).text).toContain("more than 100000 times");
  });

  it("understands the names that other agents taught a model", async () => {
    const belt = await fsBelt({ f: "a a" });
    await belt.call("str_replace", { filePath: "f", old_str: "a", newText: "b", replaceAll: "true" });
    expect(belt.text("f")).toBe("b b");
  });
});
