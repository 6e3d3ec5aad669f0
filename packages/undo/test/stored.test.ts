import { createHash } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hostOnly } from "@gaia/test-kit";
import { beforeEach, expect, it } from "vitest";
import { coveredFolder } from "./folder.ts";

beforeEach((context) => hostOnly(context, "version 1 knew only this machine"));

const FIXTURE = fileURLToPath(new URL("./fixtures/checkpoints-v1", import.meta.url));
const AFTER = "chmod 755 .; echo three > notes; echo new > made; ln -s made link";
const oldStore = (store: string, folder: string) =>
  join(store, "v1", createHash("sha256").update(folder).digest("hex").slice(0, 24));

it("undoes the turns of a version 1 store, one ended and one cut off", async () => {
  const { checkpoints, root, store, sh, tree } = await coveredFolder(AFTER);
  const own = oldStore(store, root);
  cpSync(FIXTURE, own, { recursive: true });
  // Git keeps no file times. This one says that the agent was last seen after the files were written.
  sh(`touch '${own}'/open/*/owner`);

  expect(await checkpoints.undo()).toMatchObject({ label: "cut off", restored: ["notes"], leftAlone: [] });
  expect(sh("cat notes")).toBe("two\n");
  expect(await checkpoints.undo()).toMatchObject({ label: "tidy up", removed: ["made"], leftAlone: [] });
  expect(tree()).toEqual({
    "": "40755 ",
    "/bin": "40755 ",
    "/bin/run": "100755 echo hi\n",
    "/link": "-> notes",
    "/notes": "100644 one\r\n",
    "/\xfc": "100644 latin\n",
  });
});

it("finds a version 1 store of a subfolder from the top of the repository, and takes it over once", async () => {
  const { restarted, root, store, sh } = await coveredFolder(
    `git init -q; mkdir sub; cd sub; ${AFTER}; echo two > notes`,
  );
  const own = oldStore(store, `${root}/sub`);
  cpSync(FIXTURE, own, { recursive: true });
  sh(`echo "$PWD/sub" > '${own}/folder'; rm -r '${own}/open'; mkdir -p '${own}/undone/kept'`);

  expect(await restarted().undo()).toMatchObject({ label: "tidy up", removed: ["sub/made"], leftAlone: [] });
  expect(await restarted().undo()).toBeUndefined();
  expect(await restarted().redo()).toMatchObject({ leftAlone: [] });
  expect(sh(`cat sub/link sub/notes; ls '${own}/undone'`)).toBe("new\ntwo\nkept\n");
});

it("keeps the place of a version 1 turn that was not covered, and the copy that one left", async () => {
  const { checkpoints, root, store, sh } = await coveredFolder(`${AFTER}; echo two > notes`);
  const own = oldStore(store, root);
  cpSync(FIXTURE, own, { recursive: true });
  const first = JSON.parse(readFileSync(join(own, "turns/000000001.json"), "utf8"));
  const times = { startedAt: first.endedAt, endedAt: first.endedAt - 5000 };
  const changes = first.changes.filter(({ path }: { path: string }) => path === "made");
  const misses = [{ path: "app.log", what: "deleted", gap: "ignored" }];
  writeFileSync(join(own, "turns/000000002.json"), JSON.stringify({ label: "gzip", ...times, changes, misses }));
  const huge = { label: "huge", ...times, changes: [], misses: [], uncovered: "the disk is nearly full" };
  writeFileSync(join(own, "turns/000000003.json"), JSON.stringify(huge));
  sh(`rm -r '${own}/open'`);

  expect(await checkpoints.undo()).toMatchObject({ label: "huge", warnings: [expect.stringContaining("nearly full")] });
  expect(await checkpoints.undo()).toMatchObject({ label: "gzip", removed: [], notCovered: [{ path: "app.log" }] });
  expect((await checkpoints.undo())?.restored).toContain("notes");
  expect(sh("cat made")).toBe("new\n");
});
