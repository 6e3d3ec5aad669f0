import { counted, findProjectRoot, isInside, type ToolResult, type Turn, TurnError } from "@gaia/core";
import { basename, dirname, join } from "@gaia/core/path";
import { type BatsRun, type Mutant, presentRun, type ScriptCoverage, type TestRunner } from "@gaia/tools-bash";
import type { BatsFile, TestBench } from "./test-bench.ts";

const MUTANTS = 5;
/** The timeout for a mutant is `factor` times as long as the tests took, and at least `minMs`. */
const MUTANT_TIME = { factor: 5, minMs: 20_000 };

/** The result of running one BATS file on the unchanged scripts. */
export interface FileResult {
  tests: BatsFile;
  run: BatsRun;
  result: ToolResult;
  durationMs: number;
}

/** The results of running a set of BATS files. */
export interface SuiteResult {
  files: FileResult[];
  /** The script that was asked about comes first. */
  coverage: ScriptCoverage[];
  /** Warnings about the coverage figures, for the report. */
  notes: string[];
}

export interface MutantResult {
  mutant: Mutant;
  /** The name of the test that failed on the mutant, if one did. */
  caughtBy: string | undefined;
}

/** Runs one BATS file on an unchanged copy of the project. */
export function runTests(bench: TestBench, tests: BatsFile): Promise<FileResult> {
  return bench.step([tests], async (runner, { textLimit }) => {
    const value = await timedRun(runner, tests, textLimit);
    return { value, result: value.result };
  });
}

/**
 * Runs each file whose result is not `known`. Coverage is measured in a second run, so that it cannot affect a result.
 */
export async function checkSuite(
  bench: TestBench,
  suite: readonly BatsFile[],
  subject: string | undefined,
  known: readonly FileResult[] = [],
): Promise<SuiteResult> {
  return bench.step(suite, async (runner, { textLimit }) => {
    const value: SuiteResult = { files: [], coverage: [], notes: [] };
    for (const tests of suite) {
      const file = known.find((each) => each.tests === tests) ?? (await timedRun(runner, tests, textLimit));
      if (!file.result.ok) throw new TurnError("tool_failed", String(file.result.data.error));
      value.files.push(file);
      if (file.run.timedOut) {
        value.notes.push(`The lines that ${tests.name} reaches were not counted, as it ran out of time.`);
        continue;
      }
      const { run, scripts } = await runner.measure(tests.file, subject);
      value.coverage = mergeCoverage(value.coverage, scripts);
      if (run.tests.map(({ status }) => status).join() !== file.run.tests.map(({ status }) => status).join()) {
        value.notes.push(
          `${tests.name} gave other results when its lines were counted, so the coverage may be off. A test may be flaky, or may depend on the script's own text.`,
        );
      }
    }
    const { length } = value.files.filter(({ result }) => result.data.success !== true);
    const summary = value.files.map(({ result }) => result.summary).join("; ");
    return { value, result: stepResult(summary, length === 0) };
  });
}

/** Mutation testing: puts faults into the copy one at a time, and sees whether a test that passed now fails. */
export async function tryMutants(
  bench: TestBench,
  files: readonly FileResult[],
  scripts: readonly ScriptCoverage[],
): Promise<MutantResult[]> {
  const suite = files.map(({ tests }) => tests);
  return bench.step(suite, async (runner) => {
    const value: MutantResult[] = [];
    for (const mutant of runner.chooseMutants(scripts, MUTANTS, !bench.sandboxed)) {
      let caughtBy: string | undefined;
      for (const { tests, run, durationMs } of files) {
        const timeoutMs = Math.max(MUTANT_TIME.minMs, durationMs * MUTANT_TIME.factor);
        const after = await runner.runMutant({ ...tests.file, timeoutMs }, mutant);
        const passes = (name: string): boolean =>
          after.tests.some((test) => test.name === name && test.status !== "failed");
        caughtBy = run.tests.find(({ name, status }) => status === "passed" && !passes(name))?.name;
        if (caughtBy !== undefined) break;
      }
      value.push({ mutant, caughtBy });
    }
    const caught = value.filter(({ caughtBy }) => caughtBy !== undefined).length;
    return { value, result: stepResult(`${caught} of ${counted(value.length, "fault")} caught`, true) };
  });
}

/** Merges the coverage of two runs. A command is covered if it ran in either. */
export function mergeCoverage(some: readonly ScriptCoverage[], more: readonly ScriptCoverage[]): ScriptCoverage[] {
  const merged = new Map(some.map((script) => [script.path, script]));
  for (const script of more) {
    const earlier = merged.get(script.path);
    if (earlier && script.unmeasured) continue;
    const commands = script.commands.map(({ line, ran }, index) => ({
      line,
      ran: ran || earlier?.commands[index]?.ran === true,
    }));
    merged.set(script.path, { ...script, commands });
  }
  return [...merged.values()];
}

/** Counts the lines on which a command starts, and lists those on which none ran. */
export function lineCoverage({ commands }: Pick<ScriptCoverage, "commands">): { total: number; missed: number[] } {
  const reached = new Set(commands.filter(({ ran }) => ran).map(({ line }) => line));
  const all = [...new Set(commands.map(({ line }) => line))].sort((a, b) => a - b);
  return { total: all.length, missed: all.filter((line) => !reached.has(line)) };
}

/** The path under which coverage knows a script. A link that leads out of the project is copied as a file. */
export async function subjectPath({ tools: { workspace, state } }: Turn, path: string): Promise<string> {
  const given = state.resolve(path);
  const [real, folder, project] = await Promise.all([
    workspace.realPath(given),
    workspace.realPath(dirname(given)),
    findProjectRoot(workspace),
  ]);
  return isInside(project, real) || isInside(folder, real) ? real : join(folder, basename(given));
}

export function stepResult(summary: string, success: boolean): ToolResult {
  return { ok: true, ...(!success && { status: "failed" }), data: { success }, text: summary, summary };
}

async function timedRun(runner: TestRunner, tests: BatsFile, textLimit: number): Promise<FileResult> {
  const started = Date.now();
  const run = await runner.run(tests.file);
  return {
    tests,
    run,
    result: presentRun(tests.name, run, tests.file.timeoutMs, textLimit),
    durationMs: Date.now() - started,
  };
}
