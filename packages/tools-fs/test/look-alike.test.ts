import { describe, expect, it } from "vitest";
import { fsBelt } from "./belt.ts";

const quotedIn = (text) => JSON.parse(/(?<=real name is )"(?:[^"\\]|\\.)*"/.exec(text)[0]);

describe.each([
  ["my\u00a0notes.txt", "my notes.txt", "has U+00A0 (a no-break space)"],
  ["my notes.txt", "my\u00a0notes.txt", "does not have U+00A0"],
  ["9.41\u202fAM.txt", "9.41 AM.txt", "U+202F"],
  ["cafe\u0301.txt", "caf\u00e9.txt", "U+0301 (a separate accent)"],
  ["a\u200bb.txt", "ab.txt", "U+200B (invisible)"],
  ["it\u2019s \u2013 1.txt", "it's - 1.txt", "U+2019"],
  ["\u0441onf.txt", "conf.txt", "U+0441"],
  ["log.txt\r", "log.txt", "U+000D"],
  ["log.txt ", "log.txt", "spaces"],
  ["My\u00a0Files/a.txt", "My Files/a.txt", "U+00A0"],
])("a file named %j, asked for as %j", (actual, typed, difference) => {
  it("is read and searched, with its real name spelled out", async () => {
    const belt = await fsBelt({ [actual]: "one\n" });
    const { text, data } = await belt.read(typed);
    expect([data.content, data.path, quotedIn(text)]).toEqual(["one", actual, actual]);
    expect(text).toContain(difference);
    expect((await belt.call("file_search", { pattern: "*", path: typed, content_pattern: "one" })).data.total).toBe(1);
    expect((await belt.call("file_search", { pattern: typed })).text).toContain(difference);
  });

  it("gets no twin, and is edited once it has been read", async () => {
    const belt = await fsBelt({ [actual]: "one\n" });
    expect((await belt.edit(typed, "one", "two")).data.error).toContain(difference);
    await belt.read(typed);
    expect(quotedIn((await belt.write(typed, "new\n")).text)).toBe(actual);
    await belt.edit(typed, "one", "two");
    expect([belt.text(actual), belt.sh("find . -type f -exec echo x \\;")]).toEqual(["two\n", "x\n"]);
  });
});

describe("names that look alike", () => {
  it("are each their own where both exist, and are listed so that they can be told apart", async () => {
    const belt = await fsBelt({ "a b": "plain", "a\u00a0b": "odd" });
    expect([(await belt.read("a b")).text, (await belt.read("a\u00a0b")).text]).toEqual(["plain", "odd"]);
    expect((await belt.call("file_search", { pattern: "*" })).text).toBe('a b\n"a\\u00a0b"');
  });

  it("make no twin of a folder", async () => {
    const belt = await fsBelt({ "My\u00a0Files/a": "" });
    expect(quotedIn((await belt.write("My Files/new/b", "x")).text)).toBe("My\u00a0Files/new/b");
  });

  it("are explained when the real one is not UTF-8", async (context) => {
    if (process.platform !== "linux") context.skip("only Linux allows such names");
    const belt = await fsBelt();
    belt.sh("echo one > $'gr\\374n'");
    for (const result of [await belt.read("grün"), await belt.write("grün", "x"), await belt.write("gr\uFFFDn", "x")]) {
      expect(result.data.error).toContain("not valid UTF-8");
    }
  });
});

it.each([
  ["x\u00a0= 1", "x = 1", "has U+00A0 (a no-break space)"],
  ["x = 1", "x\u00a0= 1", "does not have U+00A0"],
  ["echo \u201chi\u201d", 'echo "hi"', "U+201C"],
  ["ls \u2013l", "ls -l", "U+2013"],
  ["pass\u200bword", "password", "U+200B"],
  ["cafe\u0301 表", "caf\u00e9 表", "U+0301"],
  ["p\u0430th=1", "path=1", "U+0430"],
])("file_edit tells %j from %j, in a form that can be copied", async (actual, typed, difference) => {
  const belt = await fsBelt({ f: `top\nsame\n${actual}\nend\n` });
  const { text } = await belt.edit("f", `same\n${typed}`, "new");
  expect(text).toMatch(/only looks like the text at line 2: line 3 /);
  expect(text).toContain(difference);
  await belt.edit("f", JSON.parse(text.split("\n").at(-1)), "new");
  expect(belt.text("f")).toBe("top\nsame\nnew\nend\n");
});
