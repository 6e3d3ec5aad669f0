import {
  defineTool,
  describeError,
  fallBackTo,
  findProjectRoot,
  isLinkFailure,
  planRead,
  type Tool,
  type ToolContext,
  type ToolResult,
  typedOnly,
  type Workspace,
} from "@gaia/core";
import { relative } from "@gaia/core/path";
import * as z from "zod";
import { baseFolder } from "../bats/copy-nearby.ts";
import { combineShells, notRun, presentRun } from "../bats/present-run.ts";
import { type BatsRequest, type Isolate, runBats } from "../bats/run-bats.ts";
import { findBats, lacksTests } from "../bats/test-runner.ts";
import { readScript, type ScriptFile } from "../lint/script-file.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const SHELLS = ["bash", "dash", "busybox", "zsh", "ksh", "mksh", "sh"];

/** Makes script_test. */
export function scriptTestTool(isolate?: Isolate): Tool {
  return defineTool({
    name: "script_test",
    kind: "execute",
    description:
      "Run a BATS test file on a temporary copy of the files around it, with its own HOME and TMPDIR. Gives the " +
      "counts, and each test's name, status and failure output. A file with no tests is an error.",
    brief: "Run a .bats file on a copy.",
    policy: "confirm",
    effects: { changes: "destructive", network: true },
    otherNames: ["bats", "run_tests", "run_bats", "test_script"],
    aliases: { file: "path", file_path: "path", test_file: "path", test_path: "path", shell: "shells" },
    asText: { shells: (value) => (Array.isArray(value) ? value.join(" ") : undefined) },
    input: z.object({
      path: z.string().min(1).describe("The BATS file, not the script that it tests."),
      timeout_ms: z.int().optional().describe(`For the whole file. Defaults to ${DEFAULT_TIMEOUT_MS}.`),
      shells: z
        .string()
        .optional()
        .describe(`Runs the scripts under each of these, such as "bash dash": ${SHELLS.join(", ")}.`),
    }),
    output: () =>
      z.object({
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
        shells: z
          .array(z.object({ shell: z.string(), success: z.boolean(), summary: z.string() }))
          .optional()
          .describe(
            "The result under each shell. The counts are then totals, and each test's name starts with its shell.",
          ),
      }),
    available: async (workspace) => typeof (await findBats(workspace)) !== "string",
    async plan({ path, timeout_ms, shells: named = "" }, context) {
      const { workspace, state } = context;
      const programs = await findBats(workspace);
      if (typeof programs === "string") return notRun(path, programs);
      const shells = [
        ...new Set(
          named
            .toLowerCase()
            .replace(/busybox +a?sh|\bash\b/g, "busybox")
            .match(/[^\s,]+/g),
        ),
      ];
      const unknown = shells.find((shell) => !SHELLS.includes(shell));
      if (unknown) return notRun(path, `${JSON.stringify(unknown)} is not one of the shells ${SHELLS.join(", ")}`);
      const given = state.resolve(path);
      const testFile = await workspace.realPath(given).catch(fallBackTo(given));
      const script = await readTests(workspace, given);
      const timeoutMs = timeout_ms !== undefined && timeout_ms > 0 ? timeout_ms : DEFAULT_TIMEOUT_MS;
      const reading = await planRead(context, [given, await baseFolder(workspace, testFile)], async () => {
        if (typeof script === "string") return notRun(path, script);
        const request = { testFile, script, ...programs, timeoutMs, isolate };
        if (shells.length > 0) return runUnderEach(path, shells, request, context);
        return presentRun(path, await runBats(request, context), timeoutMs, context.textLimit);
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

/** A shell that ran nothing is no success, since it was asked for. */
async function runUnderEach(
  path: string,
  shells: string[],
  request: BatsRequest,
  context: ToolContext,
): Promise<ToolResult> {
  const { runUnderShell } = await import("../bats/other-shells.ts");
  const results: { shell: string; result: ToolResult }[] = [];
  for (const shell of shells) {
    const run = await runUnderShell(shell, request, context);
    const label = `${path} under ${shell}`;
    const room = context.textLimit / shells.length;
    results.push({
      shell,
      result: typeof run === "string" ? notRun(label, run) : presentRun(label, run, request.timeoutMs, room),
    });
  }
  return combineShells(path, results);
}

/** The test file, or why it is none. */
async function readTests(workspace: Workspace, path: string): Promise<ScriptFile | string> {
  const script = await readScript(workspace, path).catch((error: unknown) => {
    if (isLinkFailure(error)) throw error;
    return describeError(error);
  });
  return typeof script === "string" ? script : (lacksTests(script) ?? script);
}
