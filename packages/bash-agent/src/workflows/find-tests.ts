import { basename, dirname, join, relative } from "node:path";
import { isInside, type Turn } from "@gaia/core";
import { findTests } from "@gaia/tools-bash";
import type { TestBench, Tests } from "./test-bench.ts";

/** A script's own tests, ready to run. */
export async function savedTests({ tools }: Turn, bench: TestBench, script: string): Promise<Tests[]> {
  const { workspace, state } = tools;
  const found: Tests[] = [];
  for (const { path, tests } of await findTests(workspace, state.resolve(script)))
    found.push(await bench.saved(isInside(state.cwd, path) ? relative(state.cwd, path) : path, tests));
  return found;
}

/** A name for a new test file beside the script: `test_<name>.bats`, with a number added if that is taken. */
export async function freeTestName({ tools }: Turn, path: string): Promise<string> {
  const stem = basename(path).replace(/\.(ba)?sh$/, "");
  for (let number = 1; ; number++) {
    const name = join(dirname(path), `test_${stem}${number > 1 ? `_${number}` : ""}.bats`);
    if (!(await tools.workspace.stat(tools.state.resolve(name), { followLinks: false }))) return name;
  }
}
