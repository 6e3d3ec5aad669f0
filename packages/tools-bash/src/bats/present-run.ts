import { clipMiddle, type ToolResult, toolFailure } from "@gaia/core";
import type { BatsRun } from "./run-bats.ts";
import type { TestResult } from "./test-stream.ts";

/** The result of a file of which no test ran. */
export function notRun(path: string, cause: string, data: Record<string, unknown> = {}): ToolResult {
  const counts = { success: false, passed: 0, failed: 0, skipped: 0, tests: [] };
  return toolFailure(`No test of ${path} ran: ${cause}${cause.includes("\n") ? "" : "."}`, {
    path,
    ...counts,
    ...data,
  });
}

/** A run as script_test reports it. */
export function presentRun(path: string, run: BatsRun, timeoutMs: number, textLimit: number): ToolResult {
  const { tests, planned = 0, timedOut, confined, cwd } = run;
  const notes = [...run.notes];
  if (timedOut) {
    const hint = "Raise timeout_ms, or look for a test that waits; start background jobs with 3>&-.";
    notes.unshift(`Stopped after ${timeoutMs} ms. ${hint}`);
  }
  const stderr = run.stderr.replace(/^(1\.\.1|not ok 1 bats-gather-tests)\n|^# /gm, "");
  if (tests.length === 0) {
    const cause = stderr ? `BATS could not load it.` : timedOut ? "the time ran out." : "BATS found no tests in it.";
    const said = clipMiddle([cause, stderr, ...notes].filter(Boolean).join("\n"), textLimit - 200);
    return notRun(path, said.replace(/^([^\n]*)\.$/, "$1"), { timed_out: timedOut, confined });
  }
  if (stderr) notes.push(`BATS said: ${clipMiddle(stderr, 600)}`);

  const count = (status: TestResult["status"]): number => tests.filter((test) => test.status === status).length;
  const [passed, failed, skipped] = [count("passed"), count("failed"), count("skipped")];
  const unreached = Math.max(0, planned - tests.length);
  const success = run.exitCode === 0 && passed > 0 && failed === 0 && unreached === 0;
  const extras = [skipped && `${skipped} skipped`, unreached && `${unreached} not run`, timedOut && "timed out"];
  const summary = [`${passed} passed`, `${failed} failed`, ...extras].filter(Boolean).join(", ");
  const where = `${confined ? "in a sandbox" : "not sandboxed"}, on a temporary copy${cwd === "." ? "" : `, from ${cwd}/`}`;
  const heading = [`${path}: ${summary} (${where}).`, ...notes].join("\n");
  return {
    ok: true,
    ...(!success && { status: "failed" }),
    data: {
      path,
      success,
      passed,
      failed,
      skipped,
      not_run: unreached,
      tests,
      timed_out: timedOut,
      confined,
      cwd,
      notes,
    },
    text: [heading, ...listTests(tests, textLimit - heading.length - 40)].join("\n"),
    summary,
  };
}

/** Failures come first and share most of the room. */
function listTests(tests: readonly TestResult[], limit: number): string[] {
  const failures = tests.filter(({ status }) => status === "failed");
  const share = Math.max(300, Math.floor((limit * 0.7) / Math.max(1, failures.length)));
  const rows = [
    ...failures.map(({ name, output }) => `FAILED: ${name}\n${clipMiddle(output.replace(/^/gm, "  "), share)}`),
    ...tests
      .filter(({ status }) => status !== "failed")
      .map(({ name, status, output }) => `${status}: ${name}${output && ` (${output})`}`),
  ];
  let room = limit;
  const fitting = rows.findIndex((row) => {
    room -= row.length + 1;
    return room < 0;
  });
  return fitting < 0 ? rows : [...rows.slice(0, fitting), `${rows.length - fitting} more tests not shown.`];
}

/** One result for the runs of a file under several shells. */
export function combineShells(path: string, results: readonly { shell: string; result: ToolResult }[]): ToolResult {
  const text = results.map(({ result }) => result.text).join("\n\n");
  const ran = results
    .filter(({ result }) => result.ok)
    .map(({ shell, result }): Record<string, unknown> => ({ shell, ...result.data }));
  if (ran.length === 0) return notRun(path, `no shell could run it.\n${text.replace(/^Error: /gm, "")}`);
  const shells = results.map(({ shell, result }) => ({
    shell,
    success: result.data.success === true,
    summary: result.summary,
  }));
  const success = shells.every((each) => each.success);
  const total = (key: string): [string, number] => [key, ran.reduce((sum, data) => sum + Number(data[key]), 0)];
  const data = {
    path,
    success,
    ...Object.fromEntries(["passed", "failed", "skipped", "not_run"].map(total)),
    tests: ran.flatMap(({ shell, tests }) =>
      (tests as TestResult[]).map((test) => ({ ...test, name: `${shell}: ${test.name}` })),
    ),
    timed_out: ran.some((each) => each.timed_out),
    confined: ran.every((each) => each.confined),
    cwd: ran[0]?.cwd,
    notes: [...new Set(ran.flatMap(({ notes }) => notes as string[]))],
    shells,
  };
  const summary = results.map(({ shell, result }) => `${shell}: ${result.ok ? result.summary : "not run"}`).join("; ");
  return { ok: true, ...(!success && { status: "failed" }), data, text, summary };
}
