import { basename, dirname, join } from "node:path";
import {
  callAside,
  clipMiddle,
  clipToTokens,
  codeBlocks,
  estimateTokens,
  type ToolResult,
  type Turn,
  TurnError,
} from "@gaia/core";
import { fenced, promptTemplates } from "../prompts/templates.ts";
import { isBroken, isMeaningful, parseTests, weakening } from "./bats-file.ts";
import { readScript } from "./read-script.ts";
import { askOnce, say, warn } from "./steps.ts";

const MAX_MENDS = 2;

interface TestRun {
  passed: number;
  failed: number;
  skipped: number;
  not_run: number;
  tests: { name: string; status: string; output?: string }[];
}

/** Writes BATS tests for a script, runs them, and has broken ones mended. Gives the report. */
export async function generateTests(
  turn: Turn,
  path: string,
  confirm: (question: string) => Promise<boolean>,
): Promise<string> {
  if (path.endsWith(".bats"))
    return report(turn, path, await callAside(turn, "script_test", { path }, { approved: true }));

  const script = await readScript(turn, path);
  const room = (await turn.prepare()).contextSize;
  const { small, window } = turn.budget;
  const seen = small ? clipToTokens(script, window / 4) : clipMiddle(script, room);
  if (seen !== script) warn(turn, `${path} is too long for the model to read whole; it sees the start and the end.`);
  const testPath = await chooseTestPath(turn, path, confirm);
  const { workspace, state } = turn.tools;
  const real = await workspace.realPath(state.resolve(testPath));
  try {
    return await writeAndMend(turn, { path, script, seen, testPath, room });
  } finally {
    // The conversation's model has seen none of these versions, so it must read the file before it may replace it.
    state.seen.delete(real);
  }
}

interface Subject {
  path: string;
  script: string;
  /** What the model is shown of it. */
  seen: string;
  testPath: string;
  /** The model's window. */
  room: number;
}

async function writeAndMend(turn: Turn, { path, script, seen, testPath, room }: Subject): Promise<string> {
  const name = basename(path);
  const shell = /^#!.*?\b(bash|dash|ksh|zsh|sh)\b/.exec(script)?.[1] ?? "bash";
  const shown = fenced(seen, "bash");
  const form = `Reply with the @test blocks in one fenced block. $SCRIPT is the script's path, and each test starts in an empty folder:
${fenced(`@test "what it shows" {\n  printf 'text\\n' > "a file.txt"\n  run ${shell} "$SCRIPT" "a file.txt"\n  [ "$status" -eq 0 ]\n  [[ "$output" == *"expected"* ]]\n}`, "bash")}`;

  const request = promptTemplates["generate-bats-test"].render(path, `${shown}\n\n${form}`);
  let tests = (await draft(turn, request)) ?? (await draft(turn, request));
  if (tests === undefined)
    throw new TurnError("tool_failed", "The model wrote no whole @test block, in two tries. No file was written.");
  let result = await saveAndRun(turn, testPath, name, tests);

  let objection = "";
  for (let round = 0; round < MAX_MENDS && result.data.success !== true; round++) {
    const verdicts = verdictsOf(result, tests, name);
    if (verdicts.length > 0 && verdicts.length === runOf(result)?.failed) break;
    const asked = turn.budget.small
      ? smallMendRequest(turn, script, tests, result.text, objection)
      : mendRequest(shown, tests, clipMiddle(result.text, room / 4), objection);
    if (asked === undefined) {
      warn(turn, `The model was not asked to mend the tests: its window of ${room} tokens cannot hold them twice.`);
      break;
    }
    const mended = await draft(turn, asked);
    if (mended === undefined || mended.trim() === tests.trim()) break;
    let fault = weakening(tests, mended, name, !parses(result));
    if (!fault) {
      const rerun = await saveAndRun(turn, testPath, name, mended);
      // The script is the same, so only easier input or a faked result could change a verdict on it.
      const lost = verdicts.find((test) => !verdictsOf(rerun, mended, name).includes(test));
      fault = worsening(result, rerun) ?? (lost && `it hides what "${lost}" found in the script`);
      if (fault) await save(turn, testPath, name, tests);
      else [tests, result] = [mended, rerun];
    }
    objection = fault ? `\nYour last version was refused, as ${fault}.` : "";
    if (fault) warn(turn, `The model's mend was refused, as ${fault}.`);
  }

  const idle = parseTests(tests).filter((test) => !isMeaningful(test, name));
  for (const test of idle)
    warn(turn, `"${test.name}" may prove nothing: it does not both run the script and check a result.`);
  return report(turn, testPath, result);
}

/** `test_<name>.bats` beside the script; if that is taken and is not to be replaced, the first free name like it. */
async function chooseTestPath(
  { tools, signal }: Turn,
  path: string,
  confirm: (question: string) => Promise<boolean>,
): Promise<string> {
  const stem = join(dirname(path), `test_${basename(path).replace(/\.(ba)?sh$/, "")}`);
  const taken = async (candidate: string): Promise<boolean> =>
    (await tools.workspace.stat(tools.state.resolve(candidate), { followLinks: false })) !== undefined;
  if (!(await taken(`${stem}.bats`))) return `${stem}.bats`;
  if (await confirm(`${stem}.bats exists. Replace it? If not, the new tests get a file of their own.`)) {
    // The user's yes is to the file as it is now: the write is refused if it changes while the model works.
    await tools.call("file_read", { path: `${stem}.bats` }, { approved: true, signal });
    // It covers the lines beyond that read's page too.
    const real = await tools.workspace.realPath(tools.state.resolve(`${stem}.bats`));
    const version = tools.state.seen.get(real);
    if (version) tools.state.seen.set(real, { hash: version.hash, size: version.size });
    return `${stem}.bats`;
  }
  for (let number = 2; ; number++) if (!(await taken(`${stem}_${number}.bats`))) return `${stem}_${number}.bats`;
}

/** The tests in the model's reply, if it holds any. Of a reply that was cut off, those that are whole. */
async function draft(turn: Turn, request: string): Promise<string | undefined> {
  const { text, truncated } = await askOnce(turn, request, "tests");
  const blocks = codeBlocks(text).map(({ code }) => code);
  let tests = (blocks.length > 0 ? blocks : [text]).filter((code) => parseTests(code).length > 0).join("\n");
  if (truncated) {
    warn(turn, "The model's reply was cut off by the token limit; only its whole tests are used.");
    tests = /^.*^\}$/ms.exec(tests)?.[0] ?? "";
  }
  // The head of the file is ours, so that the script is found wherever the tests are run from.
  return parseTests(tests).length === 0 ? undefined : tests.replace(/^(#!.*|(export )?SCRIPT=.*)\n+/gm, "");
}

function mendRequest(script: string, tests: string, output: string, objection: string): string {
  return `The script, at $SCRIPT:\n${script}\n\nIts BATS tests:\n${fenced(tests, "bash")}\n\nRunning them gave:\n${fenced(output)}

If a test is broken (bad syntax, a missing helper, a set-up command that fails), mend it and reply with all the tests in one fenced block. Keep every test, its name and its checks, and leave a test that fails on a check as it is. If the tests are right and the script is wrong, reply with no code.${objection}`;
}

/** The tests are needed whole, in the request and again in the reply. The script and the output share the rest. */
function smallMendRequest(
  { budget, maxTokens }: Turn,
  script: string,
  tests: string,
  output: string,
  objection: string,
): string | undefined {
  const bare = budget.estimate({
    messages: [{ role: "user", content: mendRequest(fenced("", "bash"), tests, "", objection) }],
  });
  const room = Math.min(budget.limit(maxTokens), budget.window - estimateTokens(tests)) - bare;
  const said = clipToTokens(output, room / 3);
  const seen = clipToTokens(script, room - estimateTokens(said));
  return said && seen ? mendRequest(fenced(seen, "bash"), tests, said, objection) : undefined;
}

async function save(turn: Turn, path: string, scriptName: string, tests: string): Promise<void> {
  const setup = /^\s*(function\s+)?setup\b/m.test(tests) ? "" : 'setup() {\n  cd "$BATS_TEST_TMPDIR" || return\n}\n\n';
  const script = `"$BATS_TEST_DIRNAME/${scriptName.replace(/["$`\\]/g, "\\$&")}"`;
  const content = `#!/usr/bin/env bats\n\nSCRIPT=${script}\n\n${setup}${tests.trimEnd()}\n`;
  const written = await callAside(turn, "file_write", { path, content });
  if (written.data.code === "denied")
    throw new TurnError("denied", `${path} was not written, so its tests did not run.`);
  if (!written.ok) throw new TurnError("tool_failed", `The tests did not run. ${written.data.error}`);
}

async function saveAndRun(turn: Turn, path: string, scriptName: string, tests: string): Promise<ToolResult> {
  await save(turn, path, scriptName, tests);
  const result = await callAside(turn, "script_test", { path });
  if (result.data.code === "denied") throw new TurnError("denied", `The tests are in ${path}, but were not run.`);
  return result;
}

function runOf({ ok, data }: ToolResult): TestRun | undefined {
  return ok ? (data as unknown as TestRun) : undefined;
}

/** The names of the tests that ran the script and found it wrong. */
function verdictsOf(result: ToolResult, source: string, scriptName: string): string[] {
  const failures = parses(result) ? (runOf(result)?.tests.filter(({ status }) => status === "failed") ?? []) : [];
  const tests = parseTests(source);
  return failures.flatMap(({ name, output = "" }) => {
    const test = tests.find((each) => each.name === name);
    return test && isBroken(test, output, scriptName) ? [] : name;
  });
}

/** Whether the test file itself is sound shell. A syntax error of the script under test does not count. */
function parses(result: ToolResult): boolean {
  return result.ok && !/\.(bats|src): line \d+: syntax error/.test(result.text);
}

/** Why a mended file's run is a step back, or undefined if it is not. */
function worsening(before: ToolResult, after: ToolResult): string | undefined {
  if (parses(before) && !parses(after)) return "it does not load";
  return (runOf(after)?.passed ?? 0) < (runOf(before)?.passed ?? 0) ? "fewer tests pass with it" : undefined;
}

function report(turn: Turn, path: string, result: ToolResult): string {
  const run = runOf(result);
  if (!run) throw new TurnError("tool_failed", String(result.data.error));
  const lines = run.tests.map(({ name, status, output }) => {
    const detail =
      status === "failed" && output ? `\n\n${fenced(clipMiddle(output, 1000)).replace(/^/gm, "  ")}\n` : "";
    return `- ${status}: ${name}${detail}`;
  });
  const others = `${run.skipped ? `, ${run.skipped} skipped` : ""}${run.not_run ? `, ${run.not_run} never reached` : ""}`;
  const counts = `${run.passed}/${run.passed + run.failed + run.skipped + run.not_run} tests passed${others}`;
  const advice =
    run.failed > 0
      ? "\n\nA failure means that the script or the test's expectation is wrong; neither was changed to hide it."
      : "";
  const text = `${counts} in ${path}\n\n${lines.join("\n")}${advice}\n`;
  say(turn, text);
  return text;
}
