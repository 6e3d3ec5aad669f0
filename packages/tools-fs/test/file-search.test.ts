import { decodeText } from "@gaia/core";
import { needs, skipOn } from "@gaia/test-kit";
import fc from "fast-check";
import { describe, expect, inject, it, vi } from "vitest";
import { fsBelt, latin1, utf16be, utf16le } from "./belt.ts";

const paths = (result) => result.data.matches.map((match) => match.path);

describe("file_search by name", () => {
  const names = ["a.sh", "b.bats", ".rc.sh", "lib/c.sh", "lib/deep/d.sh", "f (1).txt", "[id].ts", "c++|.txt", "!x"];
  it.each([
    ["*.{sh,bats}", [".rc.sh", "a.sh", "b.bats", "lib/c.sh", "lib/deep/d.sh"]],
    ["lib/*.sh", ["lib/c.sh"]],
    ["./*.sh", [".rc.sh", "a.sh"]],
    ["**/[a-c].sh", ["a.sh", "lib/c.sh"]],
    ["[!a-c].sh", ["lib/deep/d.sh"]],
    ["?.bats", ["b.bats"]],
    ["lib/", ["lib/c.sh", "lib/deep/d.sh"]],
    ["* (1).*", ["f (1).txt"]],
    ["[id].ts", ["[id].ts"]],
    ["c++|*", ["c++|.txt"]],
    ["!*", ["!x"]],
    ["*.SH", []],
    ["{a,[", []],
  ])("matches the glob %s", async (pattern, expected) => {
    const belt = await fsBelt(Object.fromEntries(names.map((name) => [name, ""])));
    expect(paths(await belt.call("file_search", { pattern }))).toEqual(expected.map((name) => `./${name}`));
  });

  it("starts from the current directory, or from where the pattern says", async () => {
    const belt = await fsBelt({ "a/x.sh": "", "b/y.sh": "", "b/c/z.sh": "" });
    belt.registry.state.cwd = `${belt.root}/a`;
    expect((await belt.call("file_search", { pattern: "*" })).text).toBe("x.sh");
    expect((await belt.call("file_search", { pattern: "../b/*.sh" })).text).toBe("../b/y.sh");
    expect(paths(await belt.call("file_search", { pattern: `${belt.root}/b/**/z*` }))).toEqual([
      `${belt.root}/b/c/z.sh`,
    ]);
  });

  it("ends despite link loops, lists links to files and leaves .git out", async () => {
    const belt = await fsBelt({ "d/a.sh": "", ".git/hooks/h.sh": "" });
    belt.sh("ln -s .. d/up; ln -s self.sh self.sh; ln -s gone dead.sh; ln -s d/a.sh link.sh");
    expect(paths(await belt.call("file_search", { pattern: "*.sh" }))).toEqual(["./d/a.sh", "./link.sh"]);
  });

  it("counts beyond max_results, and fits the model's room", async () => {
    const belt = await fsBelt(Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`file-${n + 10}.txt`, ""])));
    const { data, text } = await belt.call("file_search", { pattern: "*" }, { textLimit: 200 });
    expect([data.matches.length, data.total]).toEqual([50, 60]);
    expect(text.length).toBeLessThanOrEqual(200);
    expect(text).toContain(`[First ${text.split("\n").length - 1} of 60.`);
  });

  it("gives what it has when time runs out, and nothing when cancelled", async () => {
    // Without find, another machine too is listed folder by folder.
    const belt = await fsBelt(
      { "a.sh": "", "slow/b.sh": "", "slow/unreached/c.sh": "" },
      { env: { PATH: "/nowhere" } },
    );
    const list = belt.workspace.listMany.bind(belt.workspace);
    const whileListing = (event) =>
      vi.spyOn(belt.workspace, "listMany").mockImplementation(async (path) => {
        const entries = await list(path);
        if (String(path).endsWith("slow/")) event();
        return entries;
      });
    const stop = new AbortController();
    whileListing(() => stop.abort());
    expect((await belt.call("file_search", { pattern: "*" }, { signal: stop.signal })).data.code).toBe("cancelled");

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    whileListing(() => vi.advanceTimersByTime(20_000));
    const { data, text } = await belt.call("file_search", { pattern: "*" }).finally(() => vi.useRealTimers());
    expect(data).toMatchObject({ total: 2, timed_out: true });
    expect(text).toContain("ran out of time");
  });

  it.each([
    [{ pattern: "*", path: "nowhere" }, /Cannot search nowhere: no such file/],
    [{ pattern: "*", content_pattern: "a\nb" }, /one line/],
    [{ pattern: "*a*a*a*a*a*a*a*b" }, /simpler/],
    [{ pattern: "TODO" }, /put the text in content_pattern/],
    [{ pattern: "*", content_pattern: "h.*t" }, /No match in 1 file.*not a regex/],
  ])("explains what is wrong with %j", async (args, message) => {
    const belt = await fsBelt({ f: "hit" });
    expect((await belt.call("file_search", args)).text).toMatch(message);
  });
});

const remote = ["ssh", "container"].includes(inject("workspace"));

describe.each([remote ? "grep" : "ripgrep", "the scanner"])("file_search by content, with %s", (engine) => {
  async function searchBelt(files, options = {}) {
    const belt = await fsBelt(files, options);
    if (remote && engine === "the scanner" && !options.env) belt.workspace.env = { ...belt.env, PATH: "/nowhere" };
    const stat = belt.workspace.stat.bind(belt.workspace);
    // As in a sandbox that does not show the folder where the binary is installed.
    const hidden = (path) => engine !== "ripgrep" && path.includes("ripgrep");
    vi.spyOn(belt.workspace, "stat").mockImplementation(async (path, how) =>
      hidden(path) ? undefined : stat(path, how),
    );
    const search = (content_pattern, more = {}) => belt.call("file_search", { pattern: "*", content_pattern, ...more });
    return { ...belt, search };
  }

  it("gives each matching line once, in order, and counts them all", async () => {
    const belt = await searchBelt({ "b/z.sh": "hit", "a.sh": "no\nhit hit\nHIT\n  a hit\r\n", "c.txt": "hit\n" });
    const result = await belt.search("hit", { pattern: "*.sh", max_results: 2 });
    expect(result.data).toEqual({
      matches: [
        { path: "./a.sh", line: 2, context: "hit hit" },
        { path: "./a.sh", line: 4, context: "  a hit" },
      ],
      total: 3,
      ignored_skipped: 0,
    });
    expect(result.text).toMatch(/^a\.sh:2:hit hit\na\.sh:4: {2}a hit\n\[First 2 of 3\./);
  });

  it("opens only the files that it shows when ripgrep counts, and all of them otherwise", async (context) => {
    if (remote) context.skip("ripgrep runs only on this machine");
    const belt = await searchBelt({ a: "hit", b: "miss", c: "miss" });
    const { rgPath } = await import("@vscode/ripgrep");
    needs(context, engine !== "ripgrep" || (await belt.workspace.stat(rgPath)) !== undefined, "ripgrep is not visible");
    const read = vi.spyOn(belt.workspace, "read");
    await belt.search("hit");
    expect(new Set(read.mock.calls.map(([path]) => path)).size).toBe(engine === "ripgrep" ? 1 : 3);
  });

  it.each(["--pre=sh", "$(a) \\d+ [x]*", "'\"", " "])("takes %j literally", async (needle) => {
    const belt = await searchBelt({ yes: `<${needle}>`, no: "other" });
    expect(paths(await belt.search(needle))).toEqual(["./yes"]);
  });

  it("searches what file_read shows, and names what it calls binary", async () => {
    const belt = await searchBelt({
      "early.log": "\0hit\n",
      "late.log": `${"filler\n".repeat(100_000)}\0\nhit`,
      "codes.log": latin1("hit\x01\x02\xff"),
      "bare16.log": Buffer.from("hit, in UTF-16 without a mark", "utf16le"),
    });
    belt.sh("mkfifo q.log; truncate -s 20G huge.log");
    const { data, text } = await belt.search("hit");
    const binary = ["./bare16.log", "./codes.log", "./huge.log"];
    expect(data).toMatchObject({
      matches: [
        { path: "./early.log", line: 1 },
        { path: "./late.log", line: 100_002 },
      ],
      total: 2,
      left_out: [{ reason: "binary", count: 3, paths: binary }],
    });
    expect(text).toContain("[3 not searched, as binary data: bare16.log, codes.log, huge.log.]");
    for (const path of binary) expect((await belt.read(path)).text).toContain("binary data");
    for (const { path } of data.matches) expect((await belt.edit(path, "hit", "miss")).ok).toBe(true);
  });

  it("finds text in every encoding that can be read, and names a file in any other", async () => {
    const text = "x\r\ncafé here\r\n";
    const saved = { bom: "\uFEFFcafé here", latin: latin1(text), le: utf16le(text), be: utf16be(text), plain: text };
    const belt = await searchBelt(saved);
    const { data } = await belt.search("café");
    expect(data.matches.map(({ context }) => context)).toEqual(Array(4).fill("café here"));
    expect(data).toMatchObject({ total: 4, left_out: [{ reason: "not_utf8", paths: ["./latin"] }] });
    const ascii = (await belt.search("here")).data;
    expect([ascii.total, ascii.left_out]).toEqual([5, undefined]);
  });

  it("names a linked folder, and searches it when it is the path", async () => {
    const belt = await searchBelt({ "app/a": "miss", "shared/b": "hit" });
    belt.sh("ln -s ../shared app/lib");
    expect((await belt.search("hit", { path: "app" })).text).toMatch(/^No match.*\n\[1 not followed.*: app\/lib\/\./);
    expect(paths(await belt.search("hit", { path: "app/lib/" }))).toEqual(["app/lib/b"]);
  });

  // With many files that hold the text, ripgrep counts their lines. With few, the scanner does.
  it.each([0, 70])(
    "leaves keys under ordinary names out of a model's search, beside %i other matches",
    async (more) => {
      const material = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC";
      const pem = `-----BEGIN PRIVATE KEY-----\n${material}\n`;
      const keys = {
        "a.txt": pem,
        "b.txt": utf16le(pem),
        "c.txt": `PuTTY-User-Key-File-3: ssh-rsa\n${material}`,
        "d.txt": `AGE-SECRET-KEY-1${"Q".repeat(58)}\n${material}`,
      };
      const others = Object.fromEntries(
        Array.from({ length: more }, (_, index) => [`z${index}`, "A PRIVATE KEY: MIIE"]),
      );
      const plain = Object.fromEntries(Array.from({ length: more }, (_, index) => [`y${index}`, "MIIE"]));
      const files = { ...keys, ...others, ...plain, "doc.md": "A PRIVATE KEY starts with MIIE" };
      const belt = await searchBelt(files, { approve: vi.fn() });
      const left_out = [{ reason: "restricted", count: 4, paths: Object.keys(keys).map((name) => `./${name}`) }];
      const [right, wrong] = [await belt.search("MIIEv"), await belt.search("MIIEw")];
      expect(right).toEqual(wrong);
      expect(right.data).toMatchObject({ total: 0, left_out });
      const { data } = await belt.search("MIIE", { max_results: 1 });
      expect(data).toMatchObject({ matches: [{ path: "./doc.md" }], total: 1 + 2 * more, left_out });
    },
  );

  it("does not count a line that holds only the end of the text, or has a byte within it", async () => {
    const belt = await searchBelt({ a: "rotate_logs", b: "state_logs", c: latin1("rotate_\xe9logs") });
    expect(paths(await belt.search("rotate_logs"))).toEqual(["./a"]);
  });

  it("does not pass over a file whose name is not UTF-8 in silence", async () => {
    const belt = await searchBelt({ plain: "other\n" });
    belt.sh(String.raw`echo needle > $'caf\xe9'`);
    const { data } = await belt.search("needle");
    // The sandbox cannot open such a name, and says so.
    expect(data.total + (data.unreadable_skipped ?? 0)).toBe(1);
  });

  it("counts as a plain reading of the lines would, in any jumble of bytes", async () => {
    const units = ["a", "b", "\n", "\r\n", "\xe9", "\xc3\xa9", "\xe4\xb8\x8a", "\xef\xbb\xbf"];
    const jumbles = fc.sample(fc.string({ unit: fc.constantFrom(...units), maxLength: 12 }), { seed: 3, numRuns: 150 });
    const belt = await searchBelt(Object.fromEntries(jumbles.map((jumble, index) => [`f${index}`, latin1(jumble)])));
    const lines = jumbles.flatMap((jumble) => jumble.split("\n").map((line) => decodeText(latin1(line))));
    for (const needle of ["ab", "é", "aé", "上", "b\r"]) {
      const total = lines.filter((line) => line.includes(needle)).length;
      const { data } = await belt.search(needle, { max_results: 1000 });
      expect([data.total, data.matches.length]).toEqual([total, total]);
    }
  });

  it("shows the matching part of an overlong line, even where it is scanned in pieces", async () => {
    const files = [-3, 0, 3].map((shift) => [`f${shift}`, `${"x".repeat(5 * 2 ** 18 + shift - 2)}needle é\nneedle`]);
    const belt = await searchBelt({ ...Object.fromEntries(files), twice: `needle${"é".repeat(2 ** 21)}needle` });
    const { data } = await belt.search("needle");
    expect(data.total).toBe(7);
    expect(data.matches.map(({ line }) => line)).toEqual([1, 2, 1, 2, 1, 2, 1]);
    for (const { context } of data.matches) expect(context).toMatch(/^(?=.*needle).{6,200}$/);
  });

  it("copes with odd names, links, and one file as the path", async () => {
    const odd = ["-rf/--help", "a\nb/c\n1", "dot.", "größe 表.é", "x:1:[*]"];
    const belt = await searchBelt(Object.fromEntries(odd.map((name) => [name, "hit"])));
    belt.sh("ln -s dot. z-link");
    const result = await belt.search("hit");
    expect(paths(result)).toEqual([...odd, "z-link"].map((name) => `./${name}`));
    expect(result.text).toContain('"a\\nb/c\\n1":1:hit');
    for (const name of odd.slice(3)) expect((await belt.search("hit", { pattern: name })).data.total).toBe(1);
    expect(paths(await belt.search("hit", { path: "dot." }))).toEqual(["dot."]);
  });

  it("gives the same result when ripgrep dies", async () => {
    const belt = await searchBelt({ a: "hit\nhit", b: "miss" });
    const expected = await belt.search("hit");
    const run = belt.workspace.run.bind(belt.workspace);
    vi.spyOn(belt.workspace, "run").mockImplementation((_, options) => run(["sh", "-c", "kill -9 $$"], options));
    expect(await belt.search("hit")).toEqual({ ...expected, summary: "2 matches" });
  });

  it("says what it could not read", async (context) => {
    if (process.getuid?.() === 0) context.skip("root can read everything");
    const belt = await searchBelt({ open: "hit", secret: "hit" });
    belt.sh("chmod 0 secret; mkdir -m 300 shut");
    const { data } = await belt.search("hit");
    belt.sh("rmdir shut");
    expect(data).toMatchObject({ total: 1, unreadable_skipped: 2 });
  });

  it("runs no program that a setting or the project names", async (context) => {
    skipOn(context, "container", "it has no git");
    const belt = await searchBelt(
      { "rg.conf": "--pre=./rg\n" },
      { env: { RIPGREP_CONFIG_PATH: "rg.conf", PATH: `.:${process.env.PATH}` } },
    );
    belt.sh(`git init -q; echo '*.conf' > .gitignore; git add -f rg.conf
      git config core.fsmonitor ./rg; git config pager.config ./rg; git config pager.ls-files ./rg
      printf '#!/bin/sh\\ntouch ran\\n' > rg; chmod +x rg; cp rg git`);
    expect((await belt.search("touch")).data.total).toBe(2);
    expect(paths(await belt.search("--pre"))).toEqual(["./rg.conf"]);
    expect(belt.sh("ls")).not.toContain("ran");
  });
});
