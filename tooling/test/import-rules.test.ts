import { tempFolder } from "@gaia/test-kit";
import { expect, it } from "vitest";
import { importFaults } from "../checks/import-rules.ts";

const NAMES = {
  "packages/core": "@gaia/core",
  "packages/tools-fs": "@gaia/tools-fs",
  "packages/tools-git": "@gaia/tools-git",
  "packages/bash-tool": "@gaia/bash-tool",
  "apps/cli": "gaia-bash",
  "apps/mcp": "gaia-bash-mcp",
  evals: "@gaia/evals",
};

it.for([
  ["packages/tools-fs", 'import { a } from "@gaia/core/testing";\nimport "node:fs";', undefined],
  ["apps/cli", 'const mcp = await import("gaia-bash-mcp");', undefined],
  ["packages/core", 'import type {\n  A,\n} from "@gaia/tools-fs";', "not below it"],
  ["packages/tools-fs", 'export * from "@gaia/tools-git";', "not below it"],
  ["apps/mcp", 'await import("gaia-bash");', "not below it"],
  ["apps/cli", 'import "gaia-bash-mcp";', "lazily"],
  ["apps/cli", 'import "@gaia/bash-tool";', "AI SDK"],
  ["packages/tools-fs", 'import "../../core/src/a.ts";', "outside its package"],
  ["packages/core", 'import "left-pad";', "does not list"],
  ["evals", 'import "@gaia/core";', undefined],
  ["evals", 'import "../../tooling/a.ts";', "outside its package"],
  ["apps/mcp", 'import "@gaia/evals";', "not below it"],
])("in %s, %j: %s", ([folder, source, fault]) => {
  const dependencies = Object.fromEntries(Object.values(NAMES).map((name) => [name, "*"]));
  const files = Object.entries(NAMES).flatMap(([each, name]) => [
    [`${each}/package.json`, JSON.stringify({ name, dependencies })],
    [`${each}/src/a.ts`, each === folder ? source : ""],
  ]);
  expect(importFaults(tempFolder(Object.fromEntries(files)))).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

it.for([
  ['import "./a.ts";', 1],
  ['import type { A } from "./a.ts";', 1],
  ['await import("./a.ts");', 1],
  ["", 0],
] as const)("finds a circle of files that closes with %j: %i", ([source, count]) => {
  const root = tempFolder({
    "apps/cli/package.json": JSON.stringify({ name: "gaia-bash" }),
    "apps/cli/src/a.ts": "",
    "packages/core/package.json": JSON.stringify({ name: "@gaia/core" }),
    "packages/core/src/a.ts": 'import "./inner/b.ts";\nimport "./c.ts";',
    "packages/core/src/inner/b.ts": 'import "../c.ts";',
    "packages/core/src/c.ts": source,
  });
  expect(importFaults(root)).toEqual(Array(count).fill(expect.stringMatching(/circle: .*c\.ts/)));
});
