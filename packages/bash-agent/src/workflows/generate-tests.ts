import { counted, describeError, isInside, isLinkFailure, type Turn, TurnError } from "@gaia/core";
import { basename, dirname, join, relative } from "@gaia/core/path";
import { findTests, lacksTests, readScriptFile } from "@gaia/tools-bash";
import { fenced } from "../prompts/templates.ts";
import { parseTests, scriptLine } from "./bats-file.ts";
import { checkSuite, mergeCoverage, type SuiteResult, subjectPath, tryMutants } from "./check-tests.ts";
import { draftTests, type ScriptUnderTest } from "./draft-tests.ts";
import { furtherTests } from "./further-tests.ts";
import { readScript } from "./read-script.ts";
import { say, warn } from "./steps.ts";
import { type BatsFile, TestBench } from "./test-bench.ts";
import { describeCoverage, describeMutants, describeResults } from "./test-report.ts";

export interface TestOptions {
  /** Whether the user asked for saved tests to be run, in which case that needs no approval. */
  userAsked?: boolean;
  /** Whether the model is asked to add to saved tests. Defaults to true. */
  extend?: boolean;
}

export interface TestReport {
  text: string;
  /** Whether every test ran, none failed and at least one in each file passed. */
  passed: boolean;
  /** The real paths of the BATS files that ran. */
  files: string[];
}

interface TestContext {
  turn: Turn;
  bench: TestBench;
  /** Adds a section to the report, and shows it at once. */
  report(section: string): void;
}

/**
 * Runs a BATS file, or a script's tests, which the model writes if there are none. Reports the results, the line
 * coverage, and whether the tests catch faults that are put into a copy of the script.
 */
export async function testScript(
  turn: Turn,
  path: string,
  { userAsked = false, extend = true }: TestOptions = {},
): Promise<TestReport> {
  const bench = await TestBench.open(turn, userAsked);
  let text = "";
  const report = (section: string): void => {
    say(turn, `${text && "\n"}${section}\n`);
    text += `${text && "\n"}${section}\n`;
  };
  const context = { turn, bench, report };

  let checked: SuiteResult;
  let subject: ScriptUnderTest | undefined;
  if (path.endsWith(".bats")) checked = await checkAndReport(context, [await readTests(context, path)]);
  else {
    subject = { path, text: await readScript(turn, path), realPath: await subjectPath(turn, path) };
    const suite = await savedTests(turn, bench, path);
    checked = suite.length > 0 ? await checkAndReport(context, suite, subject) : await firstTests(context, subject);
    if (suite.length > 0 && extend) checked = (await addToSaved(context, subject, checked)) ?? checked;
  }

  const files = checked.files.filter(({ run, result }) => !run.timedOut && Number(result.data.passed) > 0);
  const scripts = checked.coverage.filter((script) => !subject || script.path === subject.realPath);
  if (files.length > 0 && scripts.some(({ commands }) => commands.some(({ ran }) => ran))) {
    report(describeMutants(await tryMutants(bench, files, scripts), bench.sandboxed, turn.tools.state.cwd));
  }
  const passed = checked.files.every(({ result }) => result.data.success === true);
  return { text, passed, files: checked.files.map(({ tests }) => tests.file.testFile) };
}

async function readTests({ turn: { tools }, bench }: TestContext, path: string): Promise<BatsFile> {
  const refuse = (cause: string): never => {
    throw new TurnError("tool_failed", `No test of ${path} ran: ${cause}.`);
  };
  const script = await readScriptFile(tools.workspace, tools.state.resolve(path)).catch((error: unknown) => {
    if (isLinkFailure(error)) throw error;
    return refuse(describeError(error));
  });
  const lack = lacksTests(script);
  return lack ? refuse(lack) : bench.saved(path, script);
}

async function checkAndReport(
  context: TestContext,
  suite: readonly BatsFile[],
  subject?: ScriptUnderTest,
): Promise<SuiteResult> {
  const checked = await checkSuite(context.bench, suite, subject?.realPath);
  reportChecked(context, checked, subject);
  return checked;
}

function reportChecked(
  { turn, report }: TestContext,
  checked: SuiteResult,
  subject?: ScriptUnderTest,
  files = checked.files,
): void {
  report(`${describeResults(files)}\n\n${describeCoverage(checked, subject?.realPath, turn.tools.state.cwd)}`);
}

async function firstTests(context: TestContext, subject: ScriptUnderTest): Promise<SuiteResult> {
  const { turn, bench } = context;
  const name = await freeTestName(turn, subject.path);
  const first = await draftTests(turn, bench, subject, name);
  if (!first.result.ok) {
    context.report(fenced(first.tests.file.script.text, "bash"));
    throw new TurnError("tool_failed", `The model's tests were not saved. ${first.result.data.error}`);
  }
  const drafted = await checkSuite(bench, [first.tests], subject.realPath, [first]);
  const checked = (await withFurtherTests(context, subject, drafted, name, first.tests))?.checked ?? drafted;
  reportChecked(context, checked, subject);
  const failure = await saveTests(context, checked.files[0]?.tests ?? first.tests, undefined);
  if (failure) throw failure;
  return checked;
}

/** Adds tests to the file that an earlier run wrote, or to a new one. The user's own test files are never changed. */
async function addToSaved(
  context: TestContext,
  subject: ScriptUnderTest,
  checked: SuiteResult,
): Promise<SuiteResult | undefined> {
  const { turn } = context;
  const isOurs = ({ name, file: { script } }: BatsFile): boolean =>
    dirname(turn.tools.state.resolve(name)) === dirname(turn.tools.state.resolve(subject.path)) &&
    basename(name).startsWith("test_") &&
    script.faults.length === 0 &&
    script.text.includes(scriptLine(basename(subject.path)));
  const ours = checked.files.map(({ tests }) => tests).find(isOurs);
  const name = ours?.name ?? (await freeTestName(turn, subject.path));
  const more = await withFurtherTests(context, subject, checked, name, ours).catch((error: unknown) => {
    if (!(error instanceof TurnError) || error.code !== "denied") throw error;
    warn(turn, error.message);
  });
  if (!more) return undefined;
  const count = ({ file }: BatsFile): number => parseTests(file.script.text).length;
  context.report(
    `The model wrote ${counted(count(more.tests) - (ours ? count(ours) : 0), "further test")} for the lines that were not reached.`,
  );
  reportChecked(context, more.checked, subject, more.checked.files.slice(-1));
  const failure = await saveTests(context, more.tests, ours?.file.script.text, true);
  if (failure) warn(turn, failure.message);
  return failure ? undefined : more.checked;
}

/** Adds further tests to the file `name`, whose current version is `earlier`, and returns the suite's new results. */
async function withFurtherTests(
  { turn, bench }: TestContext,
  subject: ScriptUnderTest,
  before: SuiteResult,
  name: string,
  earlier: BatsFile | undefined,
): Promise<{ tests: BatsFile; checked: SuiteResult } | undefined> {
  const [coverage] = before.coverage;
  if (coverage?.path !== subject.realPath || before.files.some(({ run }) => run.timedOut)) return undefined;
  const text = await furtherTests(turn, bench, subject, coverage, { name, text: earlier?.file.script.text ?? "" });
  if (text === undefined) return undefined;
  const draft = await bench.draft(name, text);
  const tests = { name, file: { ...draft.file, timeoutMs: earlier?.file.timeoutMs ?? draft.file.timeoutMs } };
  const after = await checkSuite(bench, [tests], subject.realPath);
  const files = [...before.files.filter((file) => file.tests !== earlier), ...after.files];
  const notes = [...new Set([...before.notes, ...after.notes])];
  return { tests, checked: { files, coverage: mergeCoverage(before.coverage, after.coverage), notes } };
}

/** Saves tests, and returns the error if that fails. They then go into the report, so that they are not lost. */
async function saveTests(
  { bench, report }: TestContext,
  tests: BatsFile,
  replaces: string | undefined,
  optional = false,
): Promise<TurnError | undefined> {
  const { ok, data } = await bench.save(tests, replaces, optional);
  report(ok ? `Saved ${tests.name}.` : `Not saved:\n\n${fenced(tests.file.script.text, "bash")}`);
  if (ok) return undefined;
  return data.code === "denied"
    ? new TurnError("denied", `${tests.name} was not written.`)
    : new TurnError("tool_failed", String(data.error));
}

/** A script's own tests, ready to run. */
async function savedTests({ tools }: Turn, bench: TestBench, script: string): Promise<BatsFile[]> {
  const { workspace, state } = tools;
  const found: BatsFile[] = [];
  for (const { path, tests } of await findTests(workspace, state.resolve(script)))
    found.push(await bench.saved(isInside(state.cwd, path) ? relative(state.cwd, path) : path, tests));
  return found;
}

/** A name for a new test file beside the script: `test_<name>.bats`, with a number added if that is taken. */
async function freeTestName({ tools }: Turn, path: string): Promise<string> {
  const stem = basename(path).replace(/\.(ba)?sh$/, "");
  for (let number = 1; ; number++) {
    const name = join(dirname(path), `test_${stem}${number > 1 ? `_${number}` : ""}.bats`);
    if (!(await tools.workspace.stat(tools.state.resolve(name), { followLinks: false }))) return name;
  }
}
