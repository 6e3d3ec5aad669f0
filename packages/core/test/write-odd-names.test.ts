import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { expect, it, onTestFinished } from "vitest";
import { HostWorkspace } from "../src/index.ts";

// macOS refuses such names.
it.runIf(process.platform === "linux")("writes to the very file whose name is not UTF-8", async () => {
  const workspace = new HostWorkspace({ root: tempFolder() });
  onTestFinished(() => workspace.close());
  const path = join(workspace.root, "d\udce9", "caf\udce9.sh");
  await workspace.write(path, Buffer.from("first"));
  await workspace.write(path, Buffer.from("second"));
  const folder = Buffer.concat([Buffer.from(workspace.root), Buffer.from("/d\xe9/", "latin1")]);
  expect(readdirSync(folder, "latin1")).toEqual(["caf\xe9.sh"]);
  expect(readFileSync(Buffer.concat([folder, Buffer.from("caf\xe9.sh", "latin1")]), "utf8")).toBe("second");
});
