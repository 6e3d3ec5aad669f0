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

Make five passes, each under its own heading:
### Correctness: logic errors, unchecked failures, names with spaces, empty input
### Security: injection, eval, unsafe temporary files, secrets, careless rm
### Portability: bashisms, GNU-only flags
### Performance: needless processes, work repeated in loops
### Style: naming, structure, usage text
Give each finding as "- Line N: the problem. The fix." Build on the tools' findings, and report only what the code shows. Write "No findings." where there are none. Do not change the script.`,
  },
  "generate-bats-test": {
    name: "generate-bats-test",
    description: "Write BATS tests for a shell script",
    argument: SCRIPT,
    render: (path, evidence) => `Write BATS tests for the shell script ${inline(path)}.

${evidence ?? "First read it with file_read. Save the tests beside it in a new file and run them with script_test."}

- Write 3 to 6 tests: normal use, an edge case such as a name with spaces, and a failure.
- Each test makes its own input files, calls the script with \`run\`, and checks "$status" and "$output" or the files.
- Use plain [ ] checks. Load no libraries, and use no network.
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

List each bashism as "- Line N: the construct, and its POSIX replacement". Add flags that only GNU tools have. If there are none, say that the script is POSIX. Do not change the script.`,
  },
};

/** Text in a fence that nothing in it can close. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestRun(text) + 1));
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** A name as one unambiguous piece of a sentence. */
function inline(name: string): string {
  return /^[\p{L}\p{N}_./~+@-]+$/u.test(name) ? `\`${name}\`` : JSON.stringify(name);
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
