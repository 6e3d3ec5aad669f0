import { relative } from "node:path";
import {
  clipMiddle,
  defineTool,
  describeError,
  fallBackTo,
  findProjectRoot,
  installedPrograms,
  isLinkFailure,
  planRead,
  type Tool,
  type ToolResult,
  toolFailure,
  typedOnly,
  type Workspace,
} from "@gaia/core";
import * as z from "zod";
import { baseFolder } from "../bats/copy-nearby.ts";
import { batsPackage } from "../bats/install-bats.ts";
import { type BatsRun, type Isolate, runBats } from "../bats/run-bats.ts";
import type { TestResult } from "../bats/test-stream.ts";
import { readScript, type ScriptFile } from "../lint/script-file.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const DECLARES_TEST = /^[ \t]*@test\s|#[ \t]*@test[ \t]*$|\bbats_test_function\b/m;

/** Makes script_test. */
export function scriptTestTool(isolate?: Isolate): Tool {
  return defineTool({
    name: "script_test",
    kind: "execute",
    description:
      "Run a BATS test file on a temporary copy of the files around it, with its own HOME and TMPDIR. Gives the " +
      "counts, and each test's name, status and failure output. A file with no tests is an error.",
    brief: "Run a .bats test file on a temporary copy of the project.",
    policy: "confirm",
    effects: { changes: "destructive", network: true },
    otherNames: ["bats", "run_tests", "run_bats", "test_script"],
    aliases: { file: "path", file_path: "path", test_file: "path", test_path: "path" },
    input: z.object({
      path: z.string().min(1).describe("The BATS file, not the script that it tests."),
      timeout_ms: z.int().optional().describe(`For the whole file. Defaults to ${DEFAULT_TIMEOUT_MS}.`),
    }),
    output: z.object({
      path: z.string(),
      success: z.boolean().describe("Every test ran, none failed and at least one passed."),
      passed: z.int(),
      failed: z.int(),
      skipped: z.int(),
      not_run: z.int().describe("Tests that were never reached, as after a timeout."),
      tests: z.array(
        z.object({ name: z.string(), status: z.enum(["passed", "failed", "skipped"]), output: z.string() }),
      ),
      timed_out: z.boolean(),
      confined: z.boolean().describe("Whether the tests ran in a sandbox."),
      cwd: z.string().describe("The tests' working folder, relative to the top of the copy."),
      notes: z.array(z.string()),
    }),
    available: async (workspace) => Boolean(batsPackage() && (await installedBash(workspace))),
    async plan({ path, timeout_ms }, context) {
      const { workspace, state } = context;
      const batsFolder = batsPackage();
      if (!batsFolder) return notRun(path, "the bats npm package is missing. Install gaia-bash again");
      const bash = await installedBash(workspace);
      if (!bash) return notRun(path, "BATS needs bash, which is not installed");
      const given = state.resolve(path);
      const testFile = await workspace.realPath(given).catch(fallBackTo(given));
      const script = await readTests(workspace, given);
      const timeoutMs = timeout_ms !== undefined && timeout_ms > 0 ? timeout_ms : DEFAULT_TIMEOUT_MS;
      const reading = await planRead(context, [given, await baseFolder(workspace, testFile)], async () => {
        if (typeof script === "string") return notRun(path, script);
        const run = await runBats({ testFile, script, batsFolder, bash, timeoutMs, isolate }, context);
        return present(path, run, timeoutMs, context.textLimit);
      });
      // What is wrong with a private file is told only after approval, like anything else about it.
      if (typeof script === "string" && !reading.needsApproval) return notRun(path, script);
      return {
        async intent() {
          const read = reading.needsApproval ? await reading.intent() : undefined;
          const running = [`exact:bats ${relative(await findProjectRoot(workspace), testFile)}`, typedOnly("run:bats")];
          return {
            summary: `Run the tests in ${path} on a temporary copy`,
            ...(typeof script !== "string" && { command: script.text }),
            ...(read && { detail: `${read.summary}\n${read.detail}` }),
            scopes: [running, ...(read?.scopes ?? [])],
          };
        },
        async footprint() {
          // The tests work on a copy, but only a sandbox of their own keeps them from other files.
          const sandbox = await isolate?.(await workspace.scratch(), workspace);
          await sandbox?.close();
          return { paths: [], unknown: sandbox ? [] : [`the tests in ${path}`], otherEffects: [] };
        },
        run: reading.run,
      };
    },
  });
}

async function installedBash(workspace: Workspace): Promise<string | undefined> {
  return (await installedPrograms(workspace)).find("bash");
}

/** The test file, or why it is none. */
async function readTests(workspace: Workspace, path: string): Promise<ScriptFile | string> {
  const script = await readScript(workspace, path).catch((error: unknown) => {
    if (isLinkFailure(error)) throw error;
    return describeError(error);
  });
  // BATS sources the file to find its tests, so given a plain script it would run that script.
  if (typeof script === "string" || DECLARES_TEST.test(script.text)) return script;
  return 'it holds no tests. Give a .bats file with blocks like: @test "name" { run ./script.sh; }';
}

function notRun(path: string, cause: string, data: Record<string, unknown> = {}): ToolResult {
  const counts = { success: false, passed: 0, failed: 0, skipped: 0, tests: [] };
  return toolFailure(`No test of ${path} ran: ${cause}${cause.includes("\n") ? "" : "."}`, {
    path,
    ...counts,
    ...data,
  });
}

function present(path: string, run: BatsRun, timeoutMs: number, textLimit: number): ToolResult {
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
