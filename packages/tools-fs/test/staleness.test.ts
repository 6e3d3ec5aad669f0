import { ToolRegistry } from "@gaia/core";
import { describe, expect, it, vi } from "vitest";
import { fsBelt, hashOf } from "./belt.ts";

const CHANGES = [
  ["file_write", (belt) => belt.write("f", "mine\n")],
  ["file_edit", (belt) => belt.edit("f", "one", "mine")],
];

describe.each(CHANGES)("%s", (tool, change) => {
  it("refuses a file that changed since it was read, asks nobody, and works after a new read", async () => {
    const approve = vi.fn(async () => ({ allow: true }));
    const belt = await fsBelt({ f: "one\n" }, { approve });
    await belt.read("f");
    belt.sh("echo two >> f");
    const { data, text } = await change(belt);
    const [then, now] = [hashOf("one\n"), hashOf("one\ntwo\n")];
    expect(data).toMatchObject({ stale: true, path: "f", hash_at_read: then, hash_now: now, size_delta: 4 });
    expect(text).toMatch(new RegExp(`shell command.*${then}.*${now}.*\\+4 bytes.*file_read \\{"path":"f"\\}`));
    expect(approve).not.toHaveBeenCalled();
    expect((await change(belt)).data.stale).toBe(true);
    expect(belt.text("f")).toBe("one\ntwo\n");
    await belt.read("f");
    expect((await change(belt)).ok).toBe(true);
  });

  it("knows a file by its real path, and goes by content rather than time or size", async () => {
    const belt = await fsBelt({ f: "one 1\n" });
    belt.sh("ln -s f link; cp -p f stamp");
    await belt.read("link");
    belt.sh("echo one 2 > f; touch -r stamp f");
    expect((await change(belt)).data.stale).toBe(true);
    belt.sh("echo one 1 > f");
    expect((await change(belt)).ok).toBe(true);
  });

  it.each([
    ["changes", "echo two >> f", "cat f", "one\ntwo\n"],
    ["is deleted", "rm f", "ls", ""],
    ["becomes a link to its twin", "mv f twin; ln -s twin f", "cat twin", "one\n"],
  ])("refuses a file that %s while the prompt is open", async (_, meddle, look, left) => {
    const approve = async () => ({ allow: belt.sh(meddle) === "" });
    const belt = await fsBelt({ f: "one\n" }, { approve });
    if (tool === "file_write") await belt.read("f");
    expect((await change(belt)).data.stale).toBe(true);
    expect(belt.sh(look)).toBe(left);
  });

  it("shows the approver a diff and the write scope, and writes nothing when denied", async () => {
    const approve = vi.fn(async () => ({ allow: false }));
    const belt = await fsBelt({ f: "one\n" }, { approve });
    await belt.read("f");
    await change(belt);
    expect(approve.mock.calls[0][0].intent).toMatchObject({
      diff: "--- f\n+++ f\n@@ -1,1 +1,1 @@\n-one\n+mine\n",
      scopes: [["write:f", "write:."]],
    });
    expect(belt.text("f")).toBe("one\n");
  });
});

describe("the read ledger", () => {
  it("follows the tools' own writes, and notices a file that was deleted", async () => {
    const belt = await fsBelt();
    await belt.write("f", "one");
    await belt.edit("f", "one", "two");
    expect((await belt.write("f", "three")).data).not.toHaveProperty("recreated");
    belt.sh("echo x > f");
    expect((await belt.write("f", "four")).data.stale).toBe(true);
    belt.sh("rm f");
    expect((await belt.write("f", "five")).data.recreated).toBe(true);
  });

  it("can be brought up to date when the file has turned into binary data", async () => {
    const belt = await fsBelt();
    await belt.write("f", "one");
    belt.sh("head -c 99 /dev/zero > f");
    await belt.read("f");
    expect((await belt.write("f", "two")).ok).toBe(true);
  });

  it("does not let a new file replace one that appeared while the prompt was open", async () => {
    const belt = await fsBelt({}, { approve: async () => ({ allow: belt.sh("echo theirs > f") === "" }) });
    expect((await belt.write("f", "mine")).data).toMatchObject({ stale: true, hash_at_read: null });
    expect(belt.text("f")).toBe("theirs\n");
  });

  it.each(["f", "hard"])("lets one of several simultaneous edits win, across conversations, via %s", async (other) => {
    const words = ["a", "b", "c", "d"];
    const waiting = [];
    const approve = () =>
      new Promise((answer) => {
        if (waiting.push(answer) === words.length) for (const each of waiting) each({ allow: true });
      });
    const belt = await fsBelt({ f: words.join(" ") }, { approve });
    if (other === "hard") belt.sh("ln f hard");
    const second = new ToolRegistry({ tools: belt.registry.tools, workspace: belt.workspace, approve });
    const results = await Promise.all(
      words.map((word, index) =>
        [belt.registry, second][index % 2].call("file_edit", {
          path: index < 2 ? "f" : other,
          old_string: word,
          new_string: word.toUpperCase(),
        }),
      ),
    );
    expect(results.filter(({ data }) => data.stale)).toHaveLength(3);
    expect(belt.text("f")).toBe(words.map((word, index) => (results[index].ok ? word.toUpperCase() : word)).join(" "));
  });
});
