import { homeFolder } from "@gaia/core";
import { checkScriptText, type Diagnostic, inspectCommand } from "@gaia/tools-bash";
import { extensionsIn } from "../requests/intent.ts";
import type { Task } from "../requests/task.ts";
import { parseTests } from "../workflows/bats-file.ts";
import { notInstalled } from "./command.ts";
import { NEEDS_THE_MACHINE } from "./programs.ts";
import type { ScriptTrial, ScriptTrials } from "./script-trial.ts";
import { isPlaceholderPath } from "./trial.ts";
import { parametersOf } from "./usage.ts";

/** The paths outside the project that a trial can still see. */
const ALWAYS_THERE =
  /^\/(dev\/(null|stdin|stdout|stderr|u?random|zero|fd)|tmp|usr\/bin|bin|proc|etc\/(passwd|group|os-release))(\/|$)/;

/** These exist in a trial too, but they describe this machine and not a remote one. */
const OF_THIS_MACHINE = /^\/(proc|etc)(\/|$)/;

const MENTIONS_AMOUNT =
  /\d|\b(number|given|argument|takes|days|size|limit|threshold|many|top|last|first|than|over|column|old|\w+est)\b/i;

/** A script, and how it did in the linter and on sample input. */
export interface CheckedScript extends ScriptTrial {
  code: string;
  /** Whether ShellCheck ran. If not, only the syntax was checked. */
  linted: boolean;
  findings: readonly Diagnostic[];
  /** The remote machine that the script is for, if any. It is always tried on this one. */
  target?: string;
}

export interface ScriptCheck {
  name: string;
  trials: ScriptTrials;
  /** Applies ShellCheck's own fixes first. */
  fix?: boolean;
}

/** Lints a script, and runs it on sample files if that can show anything. None of the user's files is touched. */
export async function checkScript(
  task: Task,
  script: string,
  { name, trials, fix }: ScriptCheck,
): Promise<CheckedScript> {
  const { workspace, state } = task.turn.tools;
  const lint = await checkScriptText(workspace, script, { name, fix, signal: task.turn.signal });
  // SC1091 only says that a sourced file was not followed, which is no fault of the script.
  const findings = lint.diagnostics.filter(({ code }) => code !== "SC1091");
  const checked = { code: lint.text, linted: lint.checker === "shellcheck", findings, target: workspace.target };
  const verdict = (grade: CheckedScript["grade"], problem: string): CheckedScript => ({
    ...checked,
    grade,
    problem,
    outcome: "",
  });
  const describe = ({ line, message }: Diagnostic): string =>
    `the linter says of \`${lint.text.split("\n")[line - 1]?.trim().slice(0, 80)}\`: ${message.replace(/\.$/, "")}`;

  const errors = findings.filter(({ severity }) => severity === "error");
  const error =
    errors.find(({ message }) => !/^Couldn't (parse|find)|^Expected '|The mentioned/.test(message)) ?? errors[0];
  if (error) return verdict("failed", describe(error));
  const { programs, paths } = await inspectCommand(lint.text, { cwd: state.cwd, home: homeFolder(workspace) });
  const outside = paths.filter((path) => !ALWAYS_THERE.test(path) || (workspace.target && OF_THIS_MACHINE.test(path)));
  const madeUp = outside.find(isPlaceholderPath);
  if (madeUp) return verdict("failed", `it uses the made-up path ${madeUp} in place of an argument`);

  // A trial runs on this machine, which may have programs that the target lacks.
  const [absent] = workspace.target ? await notInstalled(workspace, programs) : [];
  if (absent) return verdict("doubtful", `it runs ${absent}, which is not installed on ${workspace.target}`);

  const needed = programs.find((program) => NEEDS_THE_MACHINE.has(program)) ?? outside[0];
  const parameters = parametersOf(lint.text);
  const tried: ScriptTrial =
    needed !== undefined
      ? { grade: "untried", problem: `it uses ${needed}, which a trial has no access to`, outcome: "" }
      : parameters
        ? await trials.try(name, lint.text, parameters)
        : { grade: "untried", problem: "it is not clear what arguments it takes", outcome: "" };
  const missedExtension = extensionsIn(task.words.match(/(?<=\s)\*?\.\w+ files/g)?.join(" ") ?? "").find(
    (each) => !lint.text.includes(each),
  );
  if (missedExtension && tried.grade === "passed")
    return { ...checked, ...tried, grade: "doubtful", problem: `it does not pick out the .${missedExtension} files` };
  const unaskedParameter = parameters?.find(
    ({ name, role, required }) =>
      role === "number" &&
      required &&
      !MENTIONS_AMOUNT.test(task.words) &&
      !task.words.toLowerCase().split(/\W+/).includes(name),
  );
  if (unaskedParameter && tried.grade === "passed") {
    return {
      ...checked,
      ...tried,
      grade: "doubtful",
      problem: `it needs an argument ${unaskedParameter.name.toUpperCase()}, which was not asked for`,
    };
  }
  const [finding] = findings;
  return { ...checked, ...tried, ...(finding && tried.grade === "passed" && { problem: describe(finding) }) };
}

/** Says why a text is not a valid BATS file, or returns undefined if it is one. */
export async function flawOfTests({ turn }: Task, code: string): Promise<string | undefined> {
  if (parseTests(code).length === 0) return "it holds no @test block";
  const text = code.replace(/^(#!.*\n)?/, "#!/usr/bin/env bats\n");
  const { diagnostics } = await checkScriptText(turn.tools.workspace, text, {
    name: "tests.bats",
    signal: turn.signal,
  });
  return diagnostics.find(({ severity }) => severity === "error")?.message.replace(/\.$/, "");
}
