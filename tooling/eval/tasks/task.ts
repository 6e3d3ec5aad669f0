export type TaskKind = "write" | "fix" | "port" | "bats" | "question" | "chore";
export type Difficulty = "trivial" | "easy" | "medium" | "hard";

interface TaskBase {
  id: string;
  difficulty: Difficulty;
  /** All that the model is told. Whatever is checked follows from it and from the files. */
  prompt: string;
  /** Those that start with `#!` are made executable. */
  files?: Readonly<Record<string, string>>;
  /** A bash script that runs once the files are there. */
  setup?: string;
  /** A bash script that does the task. For a question, it prints the answer. */
  solution: string;
}

/** A task that is graded by what it leaves in the folder. */
export interface WorkTask extends TaskBase {
  kind: Exclude<TaskKind, "question">;
  /** Those of `files` that must stay as they are, such as tests. */
  keep?: readonly string[];
  /** A bash script, run with `set -e` and the helpers of check-helpers.ts in a copy of the folder. */
  check: string;
}

/** A task that is graded by the one value that its reply gives. */
export interface QuestionTask extends TaskBase {
  kind: "question";
  answer: string;
  /** What any answer looks like, right or wrong. */
  shape: RegExp;
}

export type Task = WorkTask | QuestionTask;

/** Text as it is written, without its common indent. Only `\${` and a backtick need their backslash. */
export function text({ raw }: TemplateStringsArray): string {
  const lines = raw.join("").replace(/^\n/, "").trimEnd().split("\n");
  const indent = Math.min(...lines.filter((line) => line !== "").map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`.replace(/\\(\$\{|`)/g, "$1");
}
