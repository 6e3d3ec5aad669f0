import { installedPrograms, type ToolContext, type Workspace } from "@gaia/core";
import type { ScriptFile } from "../lint/script-file.ts";
import { findShell } from "../shell/find-bash.ts";
import type { ScriptCoverage } from "./coverage.ts";
import { batsPackage } from "./install-bats.ts";
import type { Mutant } from "./mutations.ts";
import { type BatsRequest, type BatsRun, runBats } from "./run-bats.ts";

export type { BatsRun, Mutant, ScriptCoverage };

/** A BATS file and how to run it. */
export type TestFile = Omit<BatsRequest, "batsFolder" | "bash">;

/** Runs BATS files in the ways that show how good they are. */
export interface TestRunner {
  run(file: TestFile): Promise<BatsRun>;
  /** Counts what runs of `subject`, and of the other scripts that the file leads to. */
  measure(file: TestFile, subject?: string): Promise<{ run: BatsRun; scripts: ScriptCoverage[] }>;
  chooseMutants(scripts: readonly ScriptCoverage[], count: number, harmlessOnly: boolean): Mutant[];
  runMutant(file: TestFile, mutant: Mutant): Promise<BatsRun>;
}

/** Throws, with the cause, where BATS cannot run. The parser is loaded only now. */
export async function openTestRunner(context: ToolContext): Promise<TestRunner> {
  const programs = await findBats(context.workspace);
  if (typeof programs === "string") throw new Error(programs);
  const [{ measureCoverage }, { chooseMutants }, { replaceInCopy }] = await Promise.all([
    import("./coverage.ts"),
    import("./mutations.ts"),
    import("./scripts-under-test.ts"),
  ]);
  return {
    run: (file) => runBats({ ...file, ...programs }, context),
    measure: (file, subject) => measureCoverage({ ...file, ...programs }, context, subject),
    chooseMutants,
    runMutant: (file, mutant) => {
      const beforeRun: TestFile["beforeRun"] = async (copy) => {
        if (copy.files.includes(mutant.path)) await replaceInCopy(context.workspace, copy, mutant);
      };
      return runBats({ ...file, ...programs, beforeRun }, context);
    },
  };
}

/** What a run needs, or which of it is missing. */
export async function findBats(workspace: Workspace): Promise<Pick<BatsRequest, "batsFolder" | "bash"> | string> {
  const batsFolder = batsPackage();
  if (!batsFolder) return "the bats npm package is missing. Install gaia-bash again";
  const bash = await findShell(workspace, await installedPrograms(workspace), "bash");
  if (bash) return { batsFolder, bash };
  return `BATS needs bash, which is not installed${workspace.system.platform === "win32" ? ". Install Git for Windows" : ""}`;
}

/** Why a file is not to be given to BATS, which sources it to find its tests and so would run a plain script. */
export function lacksTests({ text }: ScriptFile): string | undefined {
  if (/^[ \t]*@test\s|#[ \t]*@test[ \t]*$|\bbats_test_function\b/m.test(text)) return undefined;
  return 'it holds no tests. Give a .bats file with blocks like: @test "name" { run ./script.sh; }';
}
