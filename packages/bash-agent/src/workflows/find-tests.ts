import { basename, dirname, join, relative } from "node:path";
import { findProjectRoot, isInside, looksBinary, type Turn } from "@gaia/core";
import { lacksTests, MAX_SCRIPT_BYTES, mentions, scriptFrom } from "@gaia/tools-bash";
import { scriptLine } from "./bats-file.ts";
import type { TestBench, Tests } from "./test-bench.ts";

const TEST_FOLDERS = ["test", "tests", "spec"];

/**
 * The BATS files that name a script, or are named after it: beside it, and in the test folders from there up to the
 * project's root.
 */
export async function findTests({ tools }: Turn, bench: TestBench, path: string): Promise<Tests[]> {
  const { workspace, state } = tools;
  const script = state.resolve(path);
  const project = await findProjectRoot(workspace);
  const folders = [dirname(script)];
  for (let folder = dirname(script); ; folder = dirname(folder)) {
    folders.push(...TEST_FOLDERS.map((name) => join(folder, name)));
    if (folder === project || !isInside(project, folder)) break;
  }
  const listings = await workspace.listMany(folders);
  const candidates = listings.flatMap((entries, index) =>
    (entries instanceof Error ? [] : entries)
      .filter(({ name, kind }) => kind === "file" && name.endsWith(".bats"))
      .map(({ name }) => join(folders[index] as string, name))
      .sort(),
  );
  const found: Tests[] = [];
  let index = 0;
  for await (const bytes of workspace.readMany(candidates, MAX_SCRIPT_BYTES)) {
    const file = candidates[index++] as string;
    if (bytes instanceof Error || looksBinary(bytes)) continue;
    const tests = scriptFrom(Buffer.from(bytes));
    // A helper that the file loads may be the one to name the script.
    const namedAfter = /^\s*load\s/m.test(tests.text) && basename(file, ".bats").replace(/^test_/, "") === stemOf(path);
    if (lacksTests(tests) || !(namedAfter || isAbout(tests.text, file, script))) continue;
    found.push(await bench.saved(isInside(state.cwd, file) ? relative(state.cwd, file) : file, tests));
  }
  return found;
}

/** `test_<name>.bats` beside the script; if that is taken, the first free name like it. */
export async function freeTestName({ tools }: Turn, path: string): Promise<string> {
  for (let number = 1; ; number++) {
    const name = join(dirname(path), `test_${stemOf(path)}${number > 1 ? `_${number}` : ""}.bats`);
    if (!(await tools.workspace.stat(tools.state.resolve(name), { followLinks: false }))) return name;
  }
}

function isAbout(text: string, file: string, script: string): boolean {
  const code = text.replace(/^\s*(#.*|@test\s.*\{\s*)$/gm, "");
  return (
    mentions(code, basename(script)) ||
    (dirname(file) === dirname(script) && code.includes(scriptLine(basename(script))))
  );
}

function stemOf(path: string): string {
  return basename(path).replace(/\.(ba)?sh$/, "");
}
