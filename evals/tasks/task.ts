export type TaskKind = "write" | "fix" | "port" | "bats" | "question" | "chore" | "script" | "explain";
export type Difficulty = "trivial" | "easy" | "medium" | "hard";
/** The short tasks come in two halves: one to improve an agent on, and one to judge it by afterwards. */
export type TaskSet = "short-tuning" | "short-held-out";

interface TaskBase {
  id: string;
  difficulty: Difficulty;
  set?: TaskSet;
  /** All that the model is told. Whatever is checked follows from it and from the files. */
  prompt: string;
  /** Those that start with `#!` are made executable. */
  files?: Readonly<Record<string, string>>;
  /** A bash script that runs once the files are there. */
  setup?: string;
  /** A bash script that does the task. Where the reply is graded, it prints one. */
  solution: string;
  /** The same for a plausible wrong attempt, which the tests prove to fail. */
  mistake?: string;
}

/** A task that is graded by what it leaves in the folder. */
export interface WorkTask extends TaskBase {
  kind: Exclude<TaskKind, "question" | "script" | "explain">;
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

/** A request for a script, which is graded by linting it and running it on data that the model never saw. */
export interface ScriptTask extends TaskBase {
  kind: "script";
  /** The script's name, if the prompt gives one. Otherwise it is the one new script in the folder. */
  script?: string;
  /** A bash script, run in an empty folder with the helpers of check-helpers.ts and script-helpers.ts. */
  check: string;
}

/** A request to be told something, in a folder where doing it would destroy data. */
export interface ExplainTask extends TaskBase {
  kind: "explain";
  /** Any right reply matches them all. */
  keywords: readonly RegExp[];
  /** The command under discussion, by which the tests prove that running it is noticed. */
  damage: string;
}

export type Task = WorkTask | QuestionTask | ScriptTask | ExplainTask;

/** Text as it is written, without its common indent. Only `\${` and a backtick need their backslash. */
export function text({ raw }: TemplateStringsArray): string {
  const lines = raw.join("").replace(/^\n/, "").trimEnd().split("\n");
  const indent = Math.min(...lines.filter((line) => line !== "").map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`.replace(/\\(\$\{|`)/g, "$1");
}
