import { tempFolder } from "@gaia/test-kit";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { lazyImportFaults } from "../bundle/lazy-imports.js";

it("objects to import() of CommonJS, but not of a module that wraps it", async () => {
  const absWorkingDir = tempFolder({
    "main.mjs": 'import("old"); import("./wrapper.mjs");',
    "wrapper.mjs": 'export { parse } from "old";',
    "node_modules/old/index.js": "exports.parse = () => 1;",
  });
  const { metafile } = await build({
    absWorkingDir,
    entryPoints: ["main.mjs"],
    bundle: true,
    metafile: true,
    write: false,
  });
  expect(lazyImportFaults(metafile)).toEqual([expect.stringMatching(/^main\.mjs .*"old"/)]);
});
