import {
  clipMiddle,
  clipToTokens,
  codeBlocks,
  estimateTokens,
  type ToolResult,
  type Turn,
  TurnError,
} from "@gaia/core";
import { basename } from "@gaia/core/path";
import { fenced, promptTemplates } from "../prompts/templates.ts";
import { isBroken, isMeaningful, parseTests, tidyTests, weakerBecause, withTests } from "./bats-file.ts";
import { type FileResult, runTests } from "./check-tests.ts";
import { askOnce, inform, isModelFailure, warn } from "./steps.ts";
import type { TestBench } from "./test-bench.ts";

const MAX_REPAIRS = 2;

/** The script that tests are written for. */
export interface ScriptUnderTest {
  /** The path as the user wrote it. */
  path: string;
  /** The path as it appears in coverage results. */
  realPath: string;
  text: string;
}

/** Has the model write a script's first tests and repair those that are broken. Nothing is saved. */
export async function draftTests(
  turn: Turn,
  bench: TestBench,
  subject: ScriptUnderTest,
  testPath: string,
): Promise<FileResult> {
  const { path, text: script } = subject;
  const name = basename(path);
  const room = (await turn.prepare()).contextSize;
  const seen = turn.budget.small ? clipToTokens(script, turn.budget.window / 4) : clipMiddle(script, room);
  if (seen !== script) warn(turn, `${path} is too long for the model to read whole; it sees the start and the end.`);
  const shown = fenced(seen, "bash");
  const run = async (tests: string): Promise<FileResult> =>
    runTests(bench, await bench.draft(testPath, withTests("", tests, name)));

  const request = promptTemplates["generate-bats-test"].render(path, `${shown}\n\n${replyInstructions(subject)}`);
  let tests = (await askForTests(turn, request, subject)) ?? (await askForTests(turn, request, subject));
  if (tests === undefined)
    throw new TurnError("tool_failed", "The model wrote no complete @test block in two tries. No file was written.");
  let best = await run(tests);

  let refusalNote = "";
  for (let round = 0; round < MAX_REPAIRS && best.result.data.success !== true; round++) {
    const { result } = best;
    const bugFinders = testsThatFoundBugs(result, tests, name);
    if (bugFinders.length > 0 && bugFinders.length === runOf(result)?.failed) break;
    if (!bench.takesDrafts) {
      inform(turn, "The broken tests were not repaired: with no sandbox, a new version would need another approval.");
      break;
    }
    const asked: string | undefined = turn.budget.small
      ? smallRepairRequest(turn, script, tests, result.text, refusalNote)
      : repairRequest(shown, tests, clipMiddle(result.text, room / 4), refusalNote);
    if (asked === undefined) {
      warn(turn, `The model was not asked to repair the tests: its window of ${room} tokens cannot hold them twice.`);
      break;
    }
    const repaired: string | undefined = await askForTests(turn, asked, subject).catch((error: unknown) => {
      if (!isModelFailure(error)) throw error;
      warn(turn, `The tests were not repaired. ${error.message}`);
      return undefined;
    });
    if (repaired === undefined || repaired.trim() === tests.trim()) break;
    let fault = weakerBecause(tests, repaired, name, !parses(result));
    if (!fault) {
      const rerun = await run(repaired);
      // The script has not changed, so a test that now passes must have been weakened.
      const lost = bugFinders.find((test) => !testsThatFoundBugs(rerun.result, repaired, name).includes(test));
      fault = worseBecause(result, rerun.result) ?? (lost && `it hides what "${lost}" found in the script`);
      if (!fault) [tests, best] = [repaired, rerun];
    }
    refusalNote = fault ? `\nYour last version was refused, as ${fault}.` : "";
    if (fault) warn(turn, `The model's repair was refused, as ${fault}.`);
  }

  const meaningless = parseTests(tests).filter((test) => !isMeaningful(test, name));
  for (const test of meaningless)
    warn(turn, `"${test.name}" may prove nothing: it does not both run the script and check a result.`);
  return best;
}

/** The part of a prompt that tells the model how to write tests, with an example. */
export function replyInstructions({ text }: ScriptUnderTest): string {
  const example = `@test "what it shows" {\n  printf 'text\\n' > "a file.txt"\n  run ${shellOf(text)} "$SCRIPT" "a file.txt"\n  [ "$status" -eq 0 ]\n  [[ "$output" == *"expected"* ]]\n}`;
  return `Reply with the @test blocks in one fenced block. $SCRIPT is the script's path, and each test starts in an empty folder:\n${fenced(example, "bash")}`;
}

/**
 * Asks the model for tests, and returns undefined if it writes none. If the reply was cut off, the complete ones are
 * kept.
 */
export async function askForTests(turn: Turn, request: string, subject: ScriptUnderTest): Promise<string | undefined> {
  const { text, truncated } = await askOnce(turn, request, "tests");
  const blocks = codeBlocks(text).map(({ code }) => code);
  let tests = (blocks.length > 0 ? blocks : [text]).filter((code) => parseTests(code).length > 0).join("\n");
  if (truncated) {
    warn(turn, "The model's reply was cut off by the token limit; only its complete tests are used.");
    tests = /^.*^\}$/ms.exec(tests)?.[0] ?? "";
  }
  return parseTests(tests).length === 0 ? undefined : tidyTests(tests, basename(subject.path), shellOf(subject.text));
}

function shellOf(script: string): string {
  return /^#!.*?\b(bash|dash|ksh|zsh|sh)\b/.exec(script)?.[1] ?? "bash";
}

function repairRequest(script: string, tests: string, output: string, refusalNote: string): string {
  return `The script, at $SCRIPT:\n${script}\n\nIts BATS tests:\n${fenced(tests, "bash")}\n\nRunning them gave:\n${fenced(output)}

If a test is broken (bad syntax, a missing helper, a set-up command that fails), mend it and reply with all the tests in one fenced block. Keep every test, its name and its checks, and leave a test that fails on a check as it is. If the tests are right and the script is wrong, reply with no code.${refusalNote}`;
}

/**
 * The repair prompt for a small context window. The tests must fit twice, in the prompt and in the reply, so the script
 * and the output are cut to fit what is left.
 */
function smallRepairRequest(
  { budget, maxTokens }: Turn,
  script: string,
  tests: string,
  output: string,
  refusalNote: string,
): string | undefined {
  const bare = budget.estimate({
    messages: [{ role: "user", content: repairRequest(fenced("", "bash"), tests, "", refusalNote) }],
  });
  const room = Math.min(budget.limit(maxTokens), budget.window - estimateTokens(tests)) - bare;
  const said = clipToTokens(output, room / 3);
  const seen = clipToTokens(script, room - estimateTokens(said));
  return said && seen ? repairRequest(fenced(seen, "bash"), tests, said, refusalNote) : undefined;
}

interface TestRunData {
  passed: number;
  failed: number;
  tests: { name: string; status: string; output?: string }[];
}

function runOf({ ok, data }: ToolResult): TestRunData | undefined {
  return ok ? (data as unknown as TestRunData) : undefined;
}

/** The names of the tests that ran the script and found it wrong. */
function testsThatFoundBugs(result: ToolResult, source: string, scriptName: string): string[] {
  const failures = parses(result) ? (runOf(result)?.tests.filter(({ status }) => status === "failed") ?? []) : [];
  const tests = parseTests(source);
  return failures.flatMap(({ name, output = "" }) => {
    const test = tests.find((each) => each.name === name);
    return test && isBroken(test, output, scriptName) ? [] : name;
  });
}

/** Whether the test file itself parses. A syntax error in the script under test does not count. */
function parses(result: ToolResult): boolean {
  return result.ok && !/\.(bats|src): line \d+: syntax error/.test(result.text);
}

/** Says why a repaired file did worse than the old one, or returns undefined if it did not. */
function worseBecause(before: ToolResult, after: ToolResult): string | undefined {
  if (parses(before) && !parses(after)) return "it does not load";
  return (runOf(after)?.passed ?? 0) < (runOf(before)?.passed ?? 0) ? "fewer tests pass with it" : undefined;
}
