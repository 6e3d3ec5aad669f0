import { existsSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { FileServer } from "../src/file-server.ts";

it("stops while bubblewrap's child has yet to tie its life to its parent's", async () => {
  const started = join(tempFolder(), "started");
  const server = new FileServer(["/bin/sh", "-c", 'sleep 90 & : > "$0"; wait', started]);
  await expect.poll(() => existsSync(started)).toBe(true);
  await server.stop();
  expect(server.alive).toBe(false);
});
