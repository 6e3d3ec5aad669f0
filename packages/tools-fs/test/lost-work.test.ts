import { needsPrograms } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";
import { fsBelt, utf16le } from "./belt.ts";

const rows = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `echo row ${from + n}\n`).join("");
const modelBelt = (files) => fsBelt(files, { approve: async () => ({ allow: true }) });

describe("a model's file_write over a file", () => {
  it("is refused until every line has been read, in any order", async () => {
    const belt = await modelBelt({ f: rows(1, 100) });
    expect((await belt.write("f", "new\n")).text).toMatch(/100 lines, and you have not read them.*\{"path":"f"\}/);
    await belt.read("f", { start_line: 61 });
    await belt.read("f", { end_line: 20 });
    await belt.read("f", { start_line: 500 });
    expect((await belt.write("f", "new\n")).text).toMatch(/not read lines 21-60.*"start_line":21/);
    expect(belt.text("f")).toBe(rows(1, 100));
    await belt.read("f", { start_line: 21, end_line: 60 });
    expect(await belt.write("f", `${rows(1, 1)}new\n`)).toMatchObject({
      text: "Overwrote f (15 bytes). 99 lines removed, 1 added.",
      data: { lines_removed: 99 },
    });
  });

  it.each([
    ["the model's room", rows(1, 100), 300],
    ["the cap", rows(1, 5000), undefined],
    ["the length of a line", "x".repeat(5000), 300],
  ])("is refused after a read that was cut by %s", async (_, content, limit) => {
    const belt = await modelBelt({ f: content });
    await belt.read("f", {}, limit);
    expect((await belt.write("f", "new\n")).data.unread).toBe(true);
  });

  it("names a way out only once a line has proved too long to read", async () => {
    const belt = await modelBelt({ f: `short\n${"x".repeat(40_000)}\n` });
    expect((await belt.write("f", "new\n")).text).not.toContain("delete");
    await belt.read("f");
    await belt.read("f", { start_line: 2 });
    expect((await belt.write("f", "new\n")).text).toMatch(/line 2 is too long.*delete the file first/);
  });

  it("takes an edit for a read only of a file that was known, and forgets a read of older content", async () => {
    const belt = await modelBelt({ f: rows(1, 9), g: rows(1, 9), h: rows(1, 9) });
    for (const name of ["g", "h"]) await belt.read(name);
    for (const name of ["f", "g"]) await belt.edit(name, "row 5", "five");
    belt.sh("echo more >> h");
    await belt.read("h", { end_line: 1 });
    const results = [await belt.write("f", "new"), await belt.write("g", "new"), await belt.write("h", "new")];
    expect(results.map(({ data }) => data.unread)).toEqual([true, undefined, true]);
  });

  it("needs no read of an empty file or of its own", async () => {
    const belt = await modelBelt({ empty: "" });
    await belt.write("own", "one\n");
    expect([(await belt.write("empty", "x")).ok, (await belt.write("own", "x")).ok]).toEqual([true, true]);
  });

  it("does not save the picture of a control code in its place", async () => {
    const belt = await modelBelt({ f: "red='\x1b[31m'\n" });
    const { text } = await belt.read("f");
    expect((await belt.write("f", `${text}\nmore\n`)).text).toMatch(/␛ is only how .*U\+001B.*\\u001b/);
    expect((await belt.edit("f", "␛[31m", "x")).text).toContain("red='\\u001b[31m'");
    expect((await belt.write("f", "red='\x1b[31m'\nmore\n")).ok).toBe(true);
  });
});

it.each([
  ["UTF-8", rows(1, 100), 100],
  ["UTF-16", utf16le("上\r\nb"), 2],
  ["a file too large to hold", "1234567\n".repeat(3 * 2 ** 20), 3 * 2 ** 20],
])("a direct call replaces %s unread, and says how many lines went", async (_, content, count) => {
  const { data, text } = await (await fsBelt({ f: content })).write("f", "new\n");
  expect([data.lines_removed, text]).toEqual([count, expect.stringContaining(`${count} lines removed`)]);
});

// The sandbox has no name for another user, and so takes another way.
it.for(["$(id -u)", "1234"])("an edit keeps extended attributes and an ACL for user %s", async (user, context) => {
  needsPrograms(context, "setfacl", "setfattr");
  const belt = await fsBelt({ f: "one\n" });
  const look = "getfacl -n f; getfattr -d f";
  const before = belt.sh(`chmod 600 f; setfacl -m u:${user}:rw f; setfattr -n user.a -v b f; ${look}`);
  await belt.edit("f", "one", "two");
  expect(belt.sh(`${look}; cat *; ls -A`)).toBe(`${before}two\nf\n`);
});

describe("a placeholder for lines", () => {
  it.each([
    "# ... rest of the file unchanged ...",
    "  // ... existing code ...",
    "/* rest of the code remains the same */",
    "<!-- remaining content omitted -->",
    "{/* ...other handlers... */}",
    "# (rest of script)",
    "# The rest of your script goes here",
    "-- previous queries as before",
    "; other settings stay the same",
    "[... 58 more lines ...]",
    "[Lines 3-61 unchanged]",
    "(unchanged)",
    "... rest of file ...",
    "# Keep all existing functions",
    "# No changes below this line",
    "# Code omitted for brevity",
    "# ... Rest der Datei unverändert ...",
    "# …其余代码不变…",
    "# ...",
    "...",
    "…",
    "main() { ... }",
    "function main() { /* unchanged */ }",
    "deploy() { # same as before",
    '"...": "...",',
  ])("such as %s is refused in a write and in an edit", async (line) => {
    const belt = await modelBelt({ f: rows(1, 61) });
    await belt.read("f");
    const results = [
      await belt.write("f", `${rows(1, 1)}echo two\n${line}\n`),
      await belt.edit("f", rows(10, 20), `echo ten\n${line}\n${rows(20, 20)}`),
    ];
    for (const { text } of results) expect(text).toContain(`${JSON.stringify(line.trim())} is a placeholder`);
    expect(belt.text("f")).toBe(rows(1, 61));
  });

  it("is refused in a CRLF file, beside more new lines than it drops, and where it drops none", async () => {
    const belt = await modelBelt({ f: rows(1, 9).replaceAll("\n", "\r\n") });
    await belt.read("f");
    expect((await belt.write("f", `${rows(20, 60)}# rest unchanged\n`)).text).toContain("placeholder");
    expect((await belt.edit("f", "row 1", "row 1\n# ... existing code ...")).text).toContain("placeholder");
  });

  it.each([
    'echo "Waiting..."',
    "# Wait for the server...",
    "# The rest of the arguments are passed on to rsync",
    "# Leave the file unchanged if the check fails",
    "# Remove existing files",
    "# Other options",
    "# Usage: run.sh [FILE]...",
    'echo "# ... rest of the file unchanged ..."',
    "  ...rest,",
    "  ...existing.config,",
    "const { a, ...rest } = existing;",
    "[rest]",
    '"unchanged",',
    "*) echo unchanged ;;",
    "* unchanged",
    "--unchanged",
    "go test ./...",
  ])("is not seen in %s", async (line) => {
    const belt = await modelBelt({ f: rows(1, 61) });
    await belt.read("f");
    expect((await belt.write("f", `${rows(1, 2)}${line}\n`)).text).toMatch(/^Overwrote/);
  });

  it("is text where it was already, in a new file, and in an example that is added to a document", async () => {
    const line = "# ... rest of the file unchanged ...\n";
    const belt = await modelBelt({ old: line + rows(1, 9), "a.md": "Example:\n", "a.py": "def f():\n  pass\n" });
    await belt.read("old");
    const results = [
      await belt.write("old", `echo first\n${line}`),
      await belt.write("new.sh", line),
      await belt.edit("a.md", "Example:\n", `Example:\n${line}`),
      await belt.edit("a.py", "pass", "..."),
    ];
    expect(results.map(({ data }) => data.error)).toEqual(Array(4).fill(undefined));
  });

  it("stops a direct call only if it is plain, and lines go", async () => {
    const belt = await fsBelt({ f: rows(1, 61) });
    expect((await belt.write("f", "# ... rest of the file unchanged ...\n")).text).toContain("placeholder");
    expect((await belt.edit("f", "echo row 61", "# ... existing code ...")).ok).toBe(true);
    expect((await belt.write("f", "...\n")).ok).toBe(true);
  });
});
