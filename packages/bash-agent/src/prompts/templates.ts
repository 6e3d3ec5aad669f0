/** A request that is worded once, for the slash commands and for MCP clients. */
export interface PromptTemplate {
  name: string;
  description: string;
  argument: { name: "path" | "command"; description: string };
  /** The request. With `evidence` (the script, and what real tools found) the model needs no tools to answer it. */
  render(value: string, evidence?: string): string;
}

export type PromptName = "review-script" | "generate-bats-test" | "explain-command" | "posix-check";

const SCRIPT = { name: "path", description: "The path of the shell script" } as const;

/** The four templates, by name. */
export const promptTemplates: Readonly<Record<PromptName, PromptTemplate>> = {
  "review-script": {
    name: "review-script",
    description: "Review a shell script for correctness, security, portability, performance and style",
    argument: SCRIPT,
    render: (path, evidence) => `Review the shell script ${inline(path)}.

${evidence ?? "First read it with file_read and check it with script_lint."}

Look for faults of correctness (wrong logic, unchecked failures, empty input), security (eval, careless rm, temporary files, secrets), portability, performance and style. Report only what the code shows. Do not change the script.
${listForm(evidence, "a few words of its code", "the problem. The fix.")}`,
  },
  "generate-bats-test": {
    name: "generate-bats-test",
    description: "Write BATS tests for a shell script",
    argument: SCRIPT,
    render: (path, evidence) => `Write BATS tests for the shell script ${inline(path)}.

${evidence ?? "First read it with file_read. Save the tests beside it in a new file and run them with script_test."}

- Write 3 to 6 tests: normal use, an edge case such as a name with spaces, and a failure.
- Each test makes its own input files, calls the script with \`run\`, and checks "$status" and "$output" or the files.
- Use plain [ ] checks, and no network.
- Never change the script, and never weaken a test to make it pass.`,
  },
  "explain-command": {
    name: "explain-command",
    description: "Explain what a shell command does, part by part",
    argument: { name: "command", description: "The command line to explain" },
    render: (command, evidence) => `Explain this shell command. Do not run it.

${fenced(command)}

${evidence ?? "Look up any flag that you are unsure of with man_lookup."}

Say in one sentence what it does, then go through it part by part. Name anything that it could destroy.`,
  },
  "posix-check": {
    name: "posix-check",
    description: "Find what keeps a script from running under a POSIX sh",
    argument: SCRIPT,
    render: (path, evidence) => `Check the shell script ${inline(path)} for POSIX compliance.

${evidence ?? 'First read it with file_read and check it with script_lint, with shell set to "sh".'}

Look for bashisms, and for flags that only GNU tools have. Do not change the script.
${listForm(evidence, "the construct", "its POSIX replacement")}`,
  },
};

/** A review with `evidence` is read by a program, and is one of several parts that are merged. */
function listForm(evidence: string | undefined, code: string, advice: string): string {
  return `Give ${evidence ? "at most 5" : "the"} findings, worst first, one to a line, rated high, medium or low:
Line N (rating): \`${code}\`: ${advice}
Write nothing else. If there are none, write "None."`;
}

/** Text in a fence that nothing in it can close. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** One line of code in backquotes that nothing in it can close. */
export function codeSpan(code: string): string {
  const [mark, space] = ["`".repeat(longestRun(code) + 1), code.includes("`") ? " " : ""];
  return `${mark}${space}${code}${space}${mark}`;
}

/** A name as one unambiguous piece of a sentence. */
function inline(name: string): string {
  return /^[\p{L}\p{N}_./~+@-]+$/u.test(name) ? `\`${name}\`` : JSON.stringify(name);
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
