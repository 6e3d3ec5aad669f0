import { type Answer, counted, printable, type Turn } from "@gaia/core";
import { basename, dirname, relative } from "@gaia/core/path";
import { isShellScript } from "@gaia/tools-bash";
import { type CommandContext, type Outcome, outcomeOf } from "../commands/command.ts";
import { testScript } from "../workflows/generate-tests.ts";
import { review } from "../workflows/review.ts";
import { showProgress } from "../workflows/steps.ts";
import { type FoundScript, findScripts } from "./find-scripts.ts";

export interface ReviewScriptsOptions {
  /** Looks for bashisms only. */
  posix?: boolean;
  /** Fails if a tool found an error or a warning, or with `posix` a bashism. */
  strict?: boolean;
}

export interface TestScriptsOptions {
  /** Whether the model is asked to add to saved tests. Defaults to true. */
  extend?: boolean;
}

const BATS_ITSELF =
  /(^|[\\/])(bats-(core|assert|support|file|mock)|test_helper|bats[\\/](bin|libexec|lib|test|docs|contrib|docker))[\\/]/;
const TEST_FOLDER = /(^|[\\/])(tests?|specs?)([\\/]|$)/;

/** The work to do on one script, or undefined if there is none. */
type ScriptWork = ((turn: Turn) => Promise<Answer & { passed: boolean }>) | undefined;

/** Tests each script and runs each BATS file. Scripts come first, so that their BATS files do not run twice. */
export async function runTest(
  names: string[],
  context: CommandContext,
  { extend }: TestScriptsOptions,
): Promise<Outcome> {
  const { state, workspace } = context.agent.tools;
  // In a folder, the tests' helpers and libraries are not themselves to be tested.
  const accept = (path: string, start: Uint8Array): boolean => {
    const name = relative(state.cwd, path);
    if (BATS_ITSELF.test(name)) return false;
    return (
      path.endsWith(".bats") ||
      (!TEST_FOLDER.test(dirname(name)) && !/^test_helper\b/.test(basename(name)) && isShellScript(path, start))
    );
  };
  const found = await findScripts(names, context, { accept });
  found.sort((a, b) => Number(a.path.endsWith(".bats")) - Number(b.path.endsWith(".bats")));
  const ran = new Set<string>();
  return runForEachScript(found, context, ["Testing", "tests of"], async ({ path, name }) => {
    if (ran.has(await workspace.realPath(path))) return undefined;
    return async (turn) => {
      const report = await testScript(turn, name, { userAsked: true, extend });
      for (const file of report.files) ran.add(file);
      return report;
    };
  });
}

/** Reviews each script, with a separate list of findings for each. */
export async function runReview(
  names: string[],
  context: CommandContext,
  { posix, strict }: ReviewScriptsOptions,
): Promise<Outcome> {
  // BATS files always need bash, so a POSIX check skips them.
  const accept = (path: string, start: Uint8Array): boolean =>
    !(posix && path.endsWith(".bats")) && isShellScript(path, start);
  return runForEachScript(
    await findScripts(names, context, { accept }),
    context,
    ["Checking", "a review of"],
    async ({ name }) =>
      async (turn) => {
        const { text, faulty } = await review(turn, name, posix ? "posix-check" : "review-script");
        return { text, passed: !(strict && faulty) };
      },
  );
}

/** Runs a turn for each script, even after an earlier one failed, and returns the worst outcome. */
async function runForEachScript(
  scripts: readonly FoundScript[],
  { agent, frontend, signal }: CommandContext,
  [verb, label]: [string, string],
  workFor: (script: FoundScript) => Promise<ScriptWork>,
): Promise<Outcome> {
  const outcomes = new Map<string, Outcome>();
  for (const [index, script] of scripts.entries()) {
    const work = await workFor(script);
    if (!work) continue;
    if (outcomes.size > 0) frontend.show("");
    let passed = false;
    const events = agent.job(`${label} ${script.name}`, { signal }, async (turn) => {
      showProgress(turn, verb, script.name, index, scripts.length);
      const answer = await work(turn);
      passed = answer.passed;
      return { text: answer.text };
    });
    const outcome = outcomeOf(await frontend.follow(events));
    if (outcome === "interrupted") return outcome;
    outcomes.set(script.name, outcome === "ok" && !passed ? "failed" : outcome);
  }
  const failed = [...outcomes].filter(([, outcome]) => outcome !== "ok").map(([name]) => printable(name));
  if (outcomes.size > 1) {
    frontend.show(
      `${counted(outcomes.size, "file")} done${failed.length > 0 ? `; not passed: ${failed.join(", ")}` : ""}.`,
      "info",
    );
  }
  if (failed.length === 0) return "ok";
  return [...outcomes.values()].includes("failed") ? "failed" : "denied";
}
