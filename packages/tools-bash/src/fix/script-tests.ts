import { basename, dirname, join } from "node:path";
import { fallBackTo, findProjectRoot, isInside, type ToolContext, type Workspace } from "@gaia/core";
import type { BatsRun, Isolate } from "../bats/run-bats.ts";
import { readScript } from "../lint/script-file.ts";

const TIMEOUT_MS = 120_000;
const MAX_FILES_PER_FOLDER = 100;

/** The BATS files that name a script: beside it, or in a `test` or `tests` folder there, one level up, or at the project's top. */
export async function findTests(workspace: Workspace, script: string): Promise<string[]> {
  const [folder, project] = [dirname(script), await findProjectRoot(workspace)];
  const tops = [folder, ...(isInside(project, dirname(folder)) ? [dirname(folder), project] : [])];
  const folders = new Set(tops.flatMap((top) => [top, join(top, "test"), join(top, "tests")]));
  const name = new RegExp(`(?<![\\w.-])${basename(script).replace(/\W/g, "\\$&")}(?![\\w.-])`);
  const stem = basename(script).replace(/\.(ba)?sh$/, "");
  const found: string[] = [];
  for (const each of folders) {
    const entries = await workspace.list(each).catch(fallBackTo([]));
    for (const entry of entries.filter((file) => file.name.endsWith(".bats")).slice(0, MAX_FILES_PER_FOLDER)) {
      const path = join(each, entry.name);
      const text = (await readScript(workspace, path).catch(fallBackTo(undefined)))?.text ?? "";
      const isItsOwn = path === script || [`${stem}.bats`, `test_${stem}.bats`].includes(entry.name) || name.test(text);
      if (isItsOwn && /^[ \t]*@test\s/m.test(text)) found.push(path);
    }
  }
  return found;
}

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
