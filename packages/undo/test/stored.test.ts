import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { coveredFolder } from "./folder.ts";

it("undoes the turns of a version 1 store, one ended and one cut off", async () => {
  const { checkpoints, root, store, sh, tree } = coveredFolder(
    "chmod 755 .; echo three > notes; echo new > made; ln -s made link",
  );
  const own = join(store, "v1", createHash("sha256").update(root).digest("hex").slice(0, 24));
  cpSync(fileURLToPath(new URL("../fixtures/checkpoints-v1", import.meta.url)), own, { recursive: true });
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
