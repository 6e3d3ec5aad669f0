import { findProjectRoot, isInside, looksBinary, type Workspace } from "@gaia/core";
import { basename, dirname, join } from "@gaia/core/path";
import { MAX_SCRIPT_BYTES, type ScriptFile, scriptFrom } from "../lint/script-file.ts";
import { mentions } from "./scripts-under-test.ts";
import { lacksTests } from "./test-runner.ts";

const TEST_FOLDERS = ["test", "tests", "spec"];

/**
 * The BATS files that name a script, or are named after it: beside it, and in the test folders from there up to the
 * project's root. A BATS file is its own test.
 */
export async function findTests(workspace: Workspace, script: string): Promise<{ path: string; tests: ScriptFile }[]> {
  const project = await findProjectRoot(workspace);
  const folders = [dirname(script)];
  for (let folder = dirname(script); ; folder = dirname(folder)) {
    folders.push(...TEST_FOLDERS.map((name) => join(folder, name)));
    if (folder === project || !isInside(project, folder)) break;
  }
  const listings = await workspace.listMany(folders);
  const listed = listings.flatMap((entries, index) =>
    (entries instanceof Error ? [] : entries)
      .filter(({ name, kind }) => kind === "file" && name.endsWith(".bats"))
      .map(({ name }) => join(folders[index] as string, name))
      .sort(),
  );
  const candidates = [...new Set(listed)];
  const found: { path: string; tests: ScriptFile }[] = [];
  let index = 0;
  for await (const bytes of workspace.readMany(candidates, MAX_SCRIPT_BYTES)) {
    const path = candidates[index++] as string;
    if (bytes instanceof Error || looksBinary(bytes)) continue;
    const tests = scriptFrom(Buffer.from(bytes));
    if (!lacksTests(tests) && (path === script || isAbout(tests.text, path, script))) found.push({ path, tests });
  }
  return found;
}

function isAbout(text: string, file: string, script: string): boolean {
  const name = basename(script);
  // A helper that the file loads may be the one to name the script.
  const isNamedAfter = basename(file, ".bats").replace(/^test_/, "") === name.replace(/\.(ba)?sh$/, "");
  if (isNamedAfter && /^\s*load\s/m.test(text)) return true;
  const code = text.replace(/^\s*(#.*|@test\s.*\{\s*)$/gm, "");
  return mentions(code, name) || mentions(code, name.replace(/["$`\\]/g, "\\$&"));
}
