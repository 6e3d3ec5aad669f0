import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Files, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const EVERY_BYTE = Buffer.from(Array.from({ length: 1024 }, (_, index) => (index * 7) % 256));
const ODD_NAMES = [
  "-rf",
  "a b",
  "new\nline\n",
  "\nfirst",
  "it's",
  "$(x) `y` *",
  "back\\slash",
  "%s",
  "é€😀",
  "\x01\x7f",
];

async function setUp(files: Files = {}, script = ":") {
  const root = tempFolder(files);
  sh(root, script);
  const workspace = await testWorkspace(root);
  return { root, workspace, at: (name: string) => join(root, name) };
}

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const codeOr = (value) => (value instanceof Error ? value.code : value);

async function collect(values) {
  const list = [];
  for await (const value of values) list.push(value instanceof Error ? value.code : Buffer.from(value));
  return list;
}

describe("one call for a whole file", () => {
  it("describes a file as the kernel does", async () => {
    const { workspace, at } = await setUp({ f: "abc" }, "chmod 4750 f; ln f twin; touch -d @1000000000.123456 f");
    const { size, uid, gid, ino: inode, dev: device, mtimeMs, ctimeMs } = statSync(at("f"));
    const stat = { kind: "file", mode: 0o4750, links: 2, size, uid, gid, inode, device, mtimeMs, ctimeMs };
    expect(await workspace.stat(at("f"))).toMatchObject(stat);
  });

  it("writes through a link only while it leads where it is expected to", async () => {
    const { workspace, at } = await setUp({ a: "same", b: "same" }, "ln -s a link");
    const write = (real: string) => workspace.write(at("link"), Buffer.from("new"), { expectPath: at(real) });
    await expect(write("b")).rejects.toMatchObject({ code: "ECHANGED" });
    expect(readFileSync(at("a"), "utf8")).toBe("same");
    await write("a");
    expect(readFileSync(at("a"), "utf8")).toBe("new");
  });

  it("inspects a file through its link, and reads it only within the limit", async () => {
    const { workspace, at } = await setUp({ f: EVERY_BYTE, empty: "" }, "ln -s f link; mkfifo pipe");
    const found = await workspace.inspect(at("link"), EVERY_BYTE.length);
    expect([found.realPath, found.stat.size, Buffer.from(found.bytes)]).toEqual([at("f"), 1024, EVERY_BYTE]);
    expect((await workspace.inspect(at("empty"), 9)).bytes).toHaveLength(0);
    expect(await workspace.inspect(at("f"), 1023)).not.toHaveProperty("bytes");
    expect(await workspace.inspect(at("pipe"), 9)).not.toHaveProperty("bytes");
    expect(await workspace.inspect(at("no/such"), 9)).toEqual({ realPath: at("no/such"), stat: undefined });
  });

  it("writes only over what the writer expects", async () => {
    const { workspace, at } = await setUp({ f: "old" });
    const write = (name, expected) => workspace.write(at(name), Buffer.from("new"), { expect: expected }).catch(codeOr);
    const refused = [await write("f", sha256("other")), await write("f", null), await write("none", sha256(""))];
    expect([refused, readFileSync(at("f"), "utf8")]).toEqual([["ECHANGED", "ECHANGED", "ECHANGED"], "old"]);
    expect([await write("f", sha256("old")), await write("none", null)]).toEqual([undefined, undefined]);
  });

  it("makes a new file executable on request, and leaves an old one's mode", async () => {
    const { workspace, at } = await setUp({ old: "" }, "chmod 644 old");
    for (const name of ["old", "new"]) await workspace.write(at(name), Buffer.from("x"), { executable: true });
    expect(["old", "new"].map((name) => statSync(at(name)).mode & 0o100)).toEqual([0, 0o100]);
  });

  it("keeps every byte of odd names and contents", async () => {
    const { workspace, root, at } = await setUp();
    for (const name of ODD_NAMES) await workspace.write(at(name), Buffer.concat([Buffer.from(name), EVERY_BYTE]));
    expect((await workspace.list(root)).map(({ name }) => name).sort()).toEqual(ODD_NAMES.toSorted());
    const contents = ODD_NAMES.map((name) => Buffer.concat([Buffer.from(name), EVERY_BYTE]));
    expect(ODD_NAMES.map((name) => readFileSync(at(name)))).toEqual(contents);
    expect(await collect(workspace.readMany(ODD_NAMES.map(at), 2000))).toEqual(contents);
    expect(await Promise.all(ODD_NAMES.map((name) => workspace.realPath(at(name))))).toEqual(ODD_NAMES.map(at));
    expect((await workspace.statMany(ODD_NAMES.map(at))).map(({ size }) => size)).toEqual(
      contents.map((c) => c.length),
    );
  });
});

describe("batches", () => {
  it("describes, lists and reads many paths, with each failure in its place", async () => {
    const { workspace, at } = await setUp(
      { "d/a": "one", "d/b": "", big: "x".repeat(99) },
      "ln -s d/a link; mkfifo pipe",
    );
    const paths = ["d/a", "none", "link", "d", "d/b", "big", "pipe"].map(at);
    const kinds = ["file", undefined, "symlink", "directory", "file", "file", "other"];
    expect((await workspace.statMany(paths)).map((stat) => stat?.kind)).toEqual(kinds);
    expect(await workspace.statMany([at("big/below")])).toEqual([undefined]);
    const read = (await collect(workspace.readMany(paths, 10))).map(String);
    expect(read).toEqual(["one", "ENOENT", "d/a", "EISDIR", "", "EFBIG", "ENOTFILE"]);
    const [missing, folder, file] = await workspace.listMany(["none", "d", "big"].map(at), { stats: true });
    expect([codeOr(missing), codeOr(file)]).toEqual(["ENOENT", "ENOTDIR"]);
    expect(Object.fromEntries(folder.map(({ name, stat }) => [name, stat.size]))).toEqual({ a: 3, b: 0 });
  });

  it("takes more paths than fit on a command line", async () => {
    const names = Array.from({ length: 1500 }, (_, index) => `${"n".repeat(200)}${index}`);
    const { workspace, root, at } = await setUp(Object.fromEntries(names.map((name, index) => [name, `${index}`])));
    expect((await workspace.listMany([root], { stats: true }))[0]).toHaveLength(names.length);
    expect((await collect(workspace.readMany(names.map(at), 10))).map(Number)).toEqual([...names.keys()]);
  });
});

describe("putting files back", () => {
  it("makes, moves and removes files, folders and links, with their attributes", async () => {
    const { workspace, root, at } = await setUp(
      { gone: "", "target/f": "", shared: "long text" },
      "ln shared twin; ln -s target way",
    );
    const attributes = { mode: 0o640, mtimeMs: 1e12, uid: process.getuid(), gid: process.getgid() };
    const failures = await workspace.unconfined.apply([
      [
        { op: "mkdir", path: at("d"), attributes: { mode: 0o750 } },
        { op: "create", path: at("d/it's"), content: EVERY_BYTE, attributes },
        { op: "rename", path: at("d/it's"), to: at("way") },
      ],
      [{ op: "symlink", path: at("link"), target: "-no where" }],
      [{ op: "remove", path: at("gone") }],
      [{ op: "overwrite", path: at("shared"), content: Buffer.from("new") }],
      [{ op: "attributes", path: at("target/f"), attributes: { mode: 0o600 } }],
    ]);
    expect(failures).toEqual(Array(5).fill(undefined));
    expect(readdirSync(root).sort()).toEqual(["d", "link", "shared", "target", "twin", "way"]);
    expect(lstatSync(at("way"))).toMatchObject({ ...attributes, mode: 0o100640 });
    expect([readFileSync(at("way")), readlinkSync(at("link"))]).toEqual([EVERY_BYTE, "-no where"]);
    expect(readFileSync(at("twin"), "utf8")).toBe("new");
    expect(["d", "target/f"].map((name) => statSync(at(name)).mode & 0o777)).toEqual([0o750, 0o600]);
  });

  it("ends a group at its first failure, and goes on with the next", async () => {
    const { workspace, root, at } = await setUp({ f: "old", "d/f": "" }, "ln -s f link; ln -s nowhere dangling");
    const create = (name) => ({ op: "create", path: at(name), content: Buffer.from("new") });
    const failures = await workspace.unconfined.apply([
      [create("f"), create("never")],
      [create("dangling")],
      [create("no/parent")],
      [{ op: "remove", path: at("d") }],
      [{ op: "rename", path: at("f"), to: at("d") }],
      [{ op: "overwrite", path: at("link"), content: Buffer.from("new") }],
      [create("made")],
    ]);
    expect(failures.map((failure) => failure?.code ?? "ok").join(" ")).toMatch(
      /^EEXIST EEXIST ENOENT ENOTEMPTY EISDIR ELOOP ok$/,
    );
    expect(readdirSync(root).sort()).toEqual(["d", "dangling", "f", "link", "made"]);
    expect(readFileSync(at("f"), "utf8")).toBe("old");
  });

  it("handles a name that is not UTF-8", async () => {
    const { workspace, root, at } = await setUp({}, String.raw`echo latin > $'caf\xe9'`);
    const [[{ name }]] = await workspace.unconfined.listMany([root], { stats: true });
    expect((await collect(workspace.unconfined.readMany([at(name)], 99))).map(String)).toEqual(["latin\n"]);
    await workspace.unconfined.apply([[{ op: "rename", path: at(name), to: at(`${name} é`) }]]);
    expect(sh(root, String.raw`cat $'caf\xe9 é'`)).toBe("latin\n");
  });
});
