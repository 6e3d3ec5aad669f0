import { clipMiddle, clipToTokens, counted, type Turn } from "@gaia/core";
import { basename } from "@gaia/core/path";
import type { ScriptCoverage } from "@gaia/tools-bash";
import { fenced } from "../prompts/templates.ts";
import { isMeaningful, parseTests, splitTests, withTests } from "./bats-file.ts";
import { lineCoverage, mergeCoverage, stepResult } from "./check-tests.ts";
import { askForTests, replyInstructions, type ScriptUnderTest } from "./draft-tests.ts";
import { inform, isModelFailure, warn } from "./steps.ts";
import type { TestBench } from "./test-bench.ts";

const MAX_ROUNDS = 2;
const LINES_AIMED_AT = 8;
const MAX_TESTS_TRIED = 5;
const MAX_SCRIPT_SHOWN = 6000;
/** The model sees only the start of a long script, and this many lines before each line that it is to cover. */
const LINES_BEFORE = 12;

/** The BATS file that further tests go to. `text` is empty if it is a new one. */
export interface Destination {
  name: string;
  text: string;
}

/**
 * Asks the model for tests of uncovered lines, and keeps each one that passes and covers a new line. Returns the file's
 * new text, or undefined if no test was kept. Nothing is saved.
 */
export async function furtherTests(
  turn: Turn,
  bench: TestBench,
  subject: ScriptUnderTest,
  coverage: ScriptCoverage,
  destination: Destination,
): Promise<string | undefined> {
  const scriptName = basename(subject.path);
  let { text } = destination;
  let reached = coverage;
  const aimedAt = new Set<number>();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const targets = lineCoverage(reached)
      .missed.filter((line) => !aimedAt.has(line))
      .slice(0, LINES_AIMED_AT);
    if (targets.length === 0) break;
    if (!bench.takesDrafts) {
      inform(turn, "With no sandbox, further tests need another approval. Run /test again for them.");
      break;
    }
    const reply = await askForCoveringTests(turn, subject, targets).catch((error: unknown) => {
      if (!isModelFailure(error)) throw error;
      warn(turn, `No further tests were written. ${error.message}`);
    });
    if (!reply) break;
    const blocks = candidatesIn(reply, text, scriptName);
    if (blocks.length === 0) break;

    const before = text;
    const all = await bench.draft(destination.name, withTests(text, blocks.join("\n\n"), scriptName));
    const dropped = await bench.step(
      [all],
      async (runner) => {
        const failed: string[] = [];
        let kept = 0;
        for (const block of blocks) {
          const alone = await bench.draft(destination.name, withTests(splitTests(text).head, block, scriptName));
          const { run, scripts } = await runner.measure(alone.file, subject.realPath);
          const [merged = reached] = mergeCoverage([reached], scripts);
          if (lineCoverage(merged).missed.length === lineCoverage(reached).missed.length) continue;
          if (run.tests.length === 1 && run.tests[0]?.status === "passed") {
            [text, reached] = [withTests(text, block, scriptName), merged];
            kept++;
          } else failed.push(parseTests(block)[0]?.name ?? "");
        }
        return { value: failed, result: stepResult(`${kept} of ${counted(blocks.length, "further test")} kept`, true) };
      },
      true,
    );
    for (const name of dropped)
      warn(turn, `"${name}" reached new lines but failed, so it was left out. Either the test or the script is wrong.`);
    // A small model gives the same reply to the same prompt, so the next round aims at other lines.
    if (text === before) for (const line of targets) aimedAt.add(line);
  }
  return text === destination.text ? undefined : text;
}

/** The reply's tests that could prove something. They are renamed where needed, since BATS refuses duplicate names. */
function candidatesIn(reply: string, file: string, scriptName: string): string[] {
  const names = new Set(parseTests(file).map(({ name }) => name));
  return splitTests(reply)
    .blocks.slice(0, MAX_TESTS_TRIED)
    .flatMap((block) => {
      const [test] = parseTests(block);
      if (!test || !isMeaningful(test, scriptName)) return [];
      let name = test.name;
      for (let number = 2; names.has(name); number++) name = `${test.name} ${number}`;
      names.add(name);
      return block.replace(/(?<=@test\s+["']?)[^\s"'].*/, (rest) => rest.replace(test.name, () => name)).trim();
    });
}

async function askForCoveringTests(
  turn: Turn,
  subject: ScriptUnderTest,
  targets: readonly number[],
): Promise<string | undefined> {
  await turn.prepare();
  const { small, window } = turn.budget;
  const lines = subject.text.split("\n");
  const fit = (text: string): string => (small ? clipToTokens(text, window / 4) : clipMiddle(text, MAX_SCRIPT_SHOWN));
  const isNear = (line: number): boolean =>
    line <= 2 * LINES_BEFORE || targets.some((each) => line >= each - LINES_BEFORE && line <= each + 1);
  const excerpt = (): string =>
    lines.flatMap((code, index) => (isNear(index + 1) ? code : isNear(index) ? "# ..." : [])).join("\n");
  const shown = fit(subject.text) === subject.text ? subject.text : fit(excerpt());
  const missed = targets.map((line) => lines[line - 1]?.trim().slice(0, 100).toWellFormed());
  const request = `This is a shell script.

${fenced(shown, "bash")}

${replyInstructions(subject)}

No test has run these lines of it yet:
${fenced(missed.join("\n"), "bash")}
Write 1 to 3 tests, with the arguments and files that make these lines run. Check the status and output that the script really gives.`;
  return askForTests(turn, request, subject);
}
