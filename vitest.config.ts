import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/**
 * The tools' suites for other machines, less those that only judge text. The container has no git, so it runs those in
 * which BusyBox differs from GNU's programs.
 */
const TOOL_SUITES = {
  ssh: [
    "packages/tools-fs/test/!(apply-edit|in-parallel|mending|full-disk).test.ts",
    "packages/tools-git/test/*.test.ts",
    "packages/tools-bash/test/{check-written-scripts,script-{lint,reading,test},clipboard-copy,man-lookup}.test.ts",
  ],
  container: [
    "packages/tools-fs/test/{file-*,staleness}.test.ts",
    "packages/tools-bash/test/{script-test,check-written-scripts}.test.ts",
  ],
};

export default defineConfig({
  // An alias, not a dependency: the kit imports the packages whose tests use it.
  resolve: {
    alias: { "@gaia/test-kit": fileURLToPath(new URL("tooling/test-kit/index.ts", import.meta.url)) },
  },
  ssr: { resolve: { conditions: ["@gaia/source", "node"] } },
  test: {
    // Tests mostly wait for other processes, so even two cores are worth two workers.
    maxWorkers: Math.min(availableParallelism(), 8),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    projects: [
      {
        extends: true,
        test: { name: "host", include: ["{apps,packages}/*/test/**/*.test.ts", "{evals,tooling}/test/**/*.test.ts"] },
      },
      {
        extends: true,
        test: {
          name: "sandbox",
          include: ["packages/tools-{fs,git,bash}/test/**/*.test.ts", "packages/core/test/workspace*.test.ts"],
          // After the host's run: the two would see each other's marked processes.
          sequence: { groupOrder: 1 },
          provide: { workspace: "sandbox" },
          setupFiles: ["tooling/test-kit/workspace-setup.ts"],
        },
      },
      ...(["ssh", "container"] as const).map((name, index) => ({
        extends: true as const,
        test: {
          name,
          include: [
            "packages/core/test/workspace*.test.ts",
            "packages/tools-bash/test/shell/*.test.ts",
            "packages/undo/test/{calls,cut-off,undo,undo-property}.test.ts",
            ...TOOL_SUITES[name],
          ],
          sequence: { groupOrder: 2 + index },
          provide: { workspace: name },
          globalSetup: ["tooling/test-kit/machine-setup.ts"],
          setupFiles: ["tooling/test-kit/workspace-setup.ts"],
        },
      })),
    ],
  },
});
