import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import type { Tarball } from "../../bundle/pack.ts";
import { run } from "./npm.ts";

/** Checks that a tarball has its licence and README, has no tests or caches, and passes publint. */
export async function checkContents({ path, isApp }: Tarball): Promise<void> {
  const files = run(".", "tar", "-tzf", path)
    .replaceAll(/^package\//gm, "")
    .split("\n");
  for (const required of ["LICENSE", "README.md", ...(isApp ? ["dist/THIRD-PARTY-NOTICES.md"] : [])]) {
    assert(files.includes(required), `${required} is missing.`);
  }
  assert.deepEqual(
    files.filter((file) => /^(test|dist\/cache|\.turbo)\//.test(file)),
    [],
  );
  const tarball = new Uint8Array(readFileSync(path)).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  assert.deepEqual(
    messages.map((message) => formatMessage(message, pkg, { color: false })),
    [],
  );
}
