import type { ToolContext } from "@gaia/core";
import type { BatsRun, Isolate } from "../bats/run-bats.ts";
import { readScript } from "../lint/script-file.ts";

const TIMEOUT_MS = 120_000;

/** Runs a BATS file on a copy in which some files, by their real path, have new content. */
export async function runTestsWith(
  testFile: string,
  contents: ReadonlyMap<string, Buffer>,
  isolate: Isolate,
  context: ToolContext,
): Promise<BatsRun & { copied: readonly string[] }> {
  const { workspace } = context;
  const runner = await (await import("../bats/test-runner.ts")).openTestRunner(context);
  let copied: readonly string[] = [];
  const run = await runner.run({
    testFile: await workspace.realPath(testFile),
    script: await readScript(workspace, testFile),
    timeoutMs: TIMEOUT_MS,
    isolate,
    beforeRun: async (copy) => {
      copied = copy.files;
      for (const [path, content] of contents)
        if (copied.includes(path)) await workspace.write(copy.pathOf(path), content);
    },
  });
  return { ...run, copied };
}
