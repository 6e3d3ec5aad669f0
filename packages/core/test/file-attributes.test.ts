import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cleanEnvironment, needsPrograms, sh, tempFolder, testWorkspace } from "@gaia/test-kit";
import { describe, expect, it } from "vitest";

const ATTRIBUTES = "getfacl -n f; getfattr -d -m - -e hex f; stat -c '%a %u %g' f";

describe.each([
  ["by a swap", process.env.PATH, false],
  ["in place where there is no cp", "/nonexistent", true],
])("a write %s keeps", (_, PATH, inPlace) => {
  it.for([
    ["an ACL on a private file", "chmod 600 f; setfacl -m u:1234:rw f"],
    ["an ACL that shuts someone out", "chmod 664 f; setfacl -m u:1234:-,m::r f"],
    ["extended attributes", "setfattr -n user.note -v 0x00ff f; setfattr -n user.empty f"],
    ["a file free of its folder's default ACL", "chmod 640 f; setfacl -d -m u:1234:rw ."],
    ["the owner and set-id bits", "chown 1234:4321 f 2>/dev/null || :; chmod 4740 f; setfacl -m g:7:r f"],
  ])("%s", async ([what, script], context) => {
    needsPrograms(context, "setfacl", "setfattr");
    if (inPlace && what.includes("set-id") && process.getuid?.() !== 0) context.skip("only root's writes keep them");
    const root = tempFolder({ f: "old content" });
    const [before, { ino }] = [sh(root, `${script}; ${ATTRIBUTES}`), statSync(join(root, "f"))];
    await (await testWorkspace(root, cleanEnvironment({ PATH }))).write(join(root, "f"), Buffer.from("new"));
    expect([sh(root, ATTRIBUTES), readFileSync(join(root, "f"), "utf8")]).toEqual([before, "new"]);
    expect([statSync(join(root, "f")).ino === ino, readdirSync(root)]).toEqual([inPlace, ["f"]]);
  });
});

it("a write clears away the draft of a writer that was killed, and no other", async () => {
  const [dead, live] = [spawnSync("true").pid, process.pid].map((pid) => `.gaia-${pid}-abc.tmp`);
  const root = tempFolder({ f: "old", [dead]: "", [live]: "" });
  await (await testWorkspace(root)).write(join(root, "f"), Buffer.from("new"));
  expect(readdirSync(root)).toEqual([live, "f"]);
});
