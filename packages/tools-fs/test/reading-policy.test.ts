import { join } from "node:path";
import { RuleBook, ToolRegistry } from "@gaia/core";
import { skipOn, summaryHere, tempFolder } from "@gaia/test-kit";
import { beforeEach, describe, expect, it } from "vitest";
import { fsBelt } from "./belt.ts";

const SECRET = "hunter2";

beforeEach((context) => skipOn(context, "sandbox", "the sandbox hides these files altogether"));

/** A model in a project, with the user's rules. The user answers every question with `allow`. */
async function setUp({ granted = [], allow = false } = {}) {
  const secret = `TOKEN=${SECRET}\n`;
  const home = tempFolder({
    "notes/diary.txt": secret,
    "notes/.env": secret,
    "other.txt": secret,
    ".ssh/known": secret,
  });
  const files = { ".env": secret, "keys/.ssh/config": secret, "app.sh": "TOKEN=$1\n", "py/.env/lib.py": "TOKEN=x\n" };
  const belt = await fsBelt(files, { env: { HOME: home } });
  belt.sh(
    "ln -s ~/other.txt linked.txt; ln -s ~/notes notes; ln -s ~/none dead.txt; ln -s .env alias; ln -s app.sh ok",
  );
  const asked = [];
  const rules = new RuleBook({ file: join(tempFolder(), "rules.json"), project: belt.root, granted });
  const registry = new ToolRegistry({
    tools: belt.registry.tools,
    workspace: belt.workspace,
    approve: rules.approver(async ({ intent }) => ({ allow: asked.push(intent.summary) > 0 && allow })),
    permitted: (scope, tool) => rules.covers(scope, tool),
  });
  return { belt, home, asked, call: (name, args) => registry.call(name, args) };
}

const found = ({ data }) => data.matches.map(({ path }) => path);
const restricted = ({ data }) => data.left_out?.find(({ reason }) => reason === "restricted")?.paths;

describe("file_read", () => {
  it.each([
    ".env",
    "alias",
    "linked.txt",
    "dead.txt",
    "notes",
    "notes/diary.txt",
    "~/other",
    "~/other.txt ",
    "keys/.ssh",
  ])("asks about %j, and tells nothing when denied", async (path) => {
    const { call, asked } = await setUp();
    expect((await call("file_read", { path })).text).toMatch(/^Error: file_read was denied/);
    expect(asked).toHaveLength(1);
  });

  it("reads the project unasked, and the rest once approved or under a rule", async () => {
    const { call, asked, home } = await setUp({ granted: ["read:~/notes"], allow: true });
    for (const path of ["ok", "notes/diary.txt", "linked.txt"]) {
      expect((await call("file_read", { path })).text).toContain("TOKEN");
    }
    expect(asked).toEqual([summaryHere(`Read ${home}/other.txt`)]);
  });

  it("suggests a neighbour only from a folder that may be read", async () => {
    const { call } = await setUp({ granted: ["read:~/notes"], allow: true });
    expect((await call("file_read", { path: "~/other" })).text).not.toContain("other.txt");
    expect((await call("file_read", { path: "~/notes/diary" })).text).toContain("diary.txt");
  });
});

describe("file_search", () => {
  it("leaves out what it may not read, and says the same whether or not that matched", async () => {
    const { call, asked } = await setUp();
    const search = (content_pattern) => call("file_search", { pattern: "*", content_pattern });
    const all = await search("TOKEN");
    expect(found(all)).toEqual(["./app.sh", "./ok", "./py/.env/lib.py"]);
    expect(restricted(all)).toEqual(["./.env", "./alias", "./dead.txt", "./linked.txt", "./notes", "./keys/.ssh/"]);
    expect(all.text).toContain("[6 left out as private or outside the project: .env, alias,");
    expect(await search(SECRET)).toEqual(await search("hunter3"));
    expect((await call("file_search", { pattern: "config" })).data.total).toBe(0);
    expect(asked).toEqual([]);
  });

  it.each([{ path: "~" }, { path: "notes" }, { path: ".env" }, { path: ".." }, { pattern: "~/notes/*" }])(
    "asks about %j",
    async (args) => {
      const { call } = await setUp();
      expect((await call("file_search", { pattern: "*", ...args })).data.code).toBe("denied");
    },
  );

  it("searches an approved folder, less its credentials", async () => {
    const { call } = await setUp({ allow: true });
    const result = await call("file_search", { pattern: "*", path: "~", content_pattern: SECRET });
    expect(found(result)).toEqual(["~/notes/diary.txt", "~/other.txt"]);
    expect(restricted(result)).toEqual(["~/notes/.env", "~/.ssh/"]);
    expect(found(await call("file_search", { pattern: "*", path: "~/.ssh" }))).toEqual(["~/.ssh/known"]);
  });

  it("takes in what a rule permits, and everything for a direct call", async () => {
    const { call, belt } = await setUp({ granted: ["read:.env", "read:keys/.ssh"] });
    const args = { pattern: "*", content_pattern: SECRET };
    expect(found(await call("file_search", args))).toEqual(["./.env", "./alias", "./keys/.ssh/config"]);
    const direct = await belt.call("file_search", args);
    expect([direct.data.total, restricted(direct)]).toEqual([4, undefined]);
  });

  it("leaves out a password in a repository's settings", async () => {
    const { call, belt } = await setUp();
    belt.sh(`git init -q; git remote add origin https://me:${SECRET}@example.invalid/x`);
    const result = await call("file_search", { pattern: "*", path: ".git", content_pattern: SECRET });
    expect([result.data.total, restricted(result)]).toEqual([0, [".git/config"]]);
  });

  it("leaves out files and folders of the system that not everyone may read", async (context) => {
    if (process.getuid?.() !== 0) context.skip("only root can make system files");
    const { call, belt } = await setUp();
    const folder = belt.sh("mktemp -d /opt/gaia-test-XXXXXX").trim();
    context.onTestFinished(() => void belt.sh(`rm -r ${folder}`));
    belt.sh(
      `cd ${folder}; chmod 755 .; mkdir -m 711 shut; echo hit | tee open own shut/in; chmod 644 open; chmod 600 own`,
    );
    const result = await call("file_search", { pattern: "*", path: folder, content_pattern: "hit" });
    expect([found(result), restricted(result)]).toEqual([[`${folder}/open`], [`${folder}/own`, `${folder}/shut/`]]);
  });
});

describe("a change to a file that may not be read", () => {
  it.each([".env", "alias", "~/other.txt"])(
    "tells nothing of %s before approval, even under a write rule",
    async (path) => {
      const { call, belt } = await setUp({ granted: ["write:."] });
      const edits = [
        ["TOKEN=h", "TOKEN=H"],
        ["TOKEN=x", "TOKEN=y"],
        ["TOKEN=hunter", "TOKEN=hunter"],
        ["TOKEN=hunter2\\n", "a\\q\\n"],
        ["hunter2", "a\\nb"],
      ];
      const texts = new Set();
      for (const [old_string, new_string] of edits)
        texts.add((await call("file_edit", { path, old_string, new_string })).text);
      expect([...texts]).toEqual([expect.stringContaining("file_edit was denied")]);
      expect((await call("file_write", { path, content: "x" })).data.code).toBe("denied");
      expect(belt.sh("cat .env ~/other.txt")).toBe(`TOKEN=${SECRET}\n`.repeat(2));
    },
  );

  it("answers alike for a file, a folder and nothing", async () => {
    const { call } = await setUp();
    for (const path of ["~/other.txt", "~/other", "~/notes", "~/other.txt/x", "~/other.txt "]) {
      expect((await call("file_write", { path, content: "x" })).data.code).toBe("denied");
      expect((await call("file_edit", { path, old_string: "a", new_string: "b" })).data.code).toBe("denied");
    }
  });

  it("asks no more once it has been read, until it changes", async () => {
    const { call, asked, belt } = await setUp({ granted: ["write:."], allow: true });
    const edit = (old_string) => call("file_edit", { path: ".env", old_string, new_string: "KEY=" });
    await call("file_read", { path: ".env" });
    expect((await edit("TOKEN =")).text).toContain(SECRET);
    expect([(await edit("TOKEN=")).ok, asked.length]).toEqual([true, 1]);
    belt.sh("echo MORE=1 >> .env");
    expect([(await edit("MORE=")).data.stale, asked.length]).toEqual([true, 2]);
  });
});
