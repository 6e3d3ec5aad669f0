import { findProgram } from "@gaia/core";
import { basename } from "@gaia/core/path";
import type { Preview } from "@gaia/sandbox";
import { shellWord } from "../prompts/listing.ts";
import type { Task } from "../requests/task.ts";
import { unrequestedChange } from "./changes.ts";
import type { Sample } from "./sample.ts";
import { errorSummary, TRIAL_TIMEOUT_MS, type Verdict, withoutHarmlessLines } from "./trial.ts";

/** Matches the start of an error message from bash or a common tool. */
const TOOL_ERROR =
  /^(\S+: line \d+|\S*(awk|basename|cat|cd|chmod|cmp|cp|cut|date|diff|dirname|du|find|grep|gzip|head|jq|ln|ls|\w+sum|mkdir|mv|rm|rmdir|sed|sort|stat|tail|tar|tr|uniq|wc|xargs)|\(standard_in\) \d+): /m;
const LISTS_FILES =
  /\b(find|list|show|print|report)(s|ing)?\b(?: (?!how many|number|count|total|lines?\b|words?\b)[\w.*-]+){0,5} files\b(?! (there|of each|per))/i;

/** Grades a script's run on sample files by whether it fits the wording of the request. */
export async function judgeRun(task: Task, run: Preview, sample: Sample, args: readonly string[]): Promise<Verdict> {
  const { words, named, turn } = task;
  const { stdout, stderr, exitCode, changes } = run;
  const listed = sample.files.filter((path) => stdout.includes(basename(path)));
  const numbers = stdout.replaceAll(sample.root, "").match(/\d+(\.\d*[1-9])?/g) ?? [];
  const outcome = JSON.stringify(
    changes.length > 0
      ? comparableChanges(run)
      : listed.length > 0
        ? listed
        : numbers.length > 0
          ? numbers.sort()
          : stdout.toLowerCase().match(/\p{L}+/gu),
  );
  const verdict = (grade: Verdict["grade"], problem: string): Verdict => ({ grade, problem, outcome });

  const given = [
    ...args.filter((arg) => arg.includes(" ")),
    ...named.filter(({ guessed }) => !guessed).map(({ name }) => name),
  ];
  const harm = await unrequestedChange(changes, {
    words,
    named: given,
    folders: given.filter((name) => !/\.\w+$/.test(name)),
    isFresh: async (path) => sample.fresh.has(path),
  });
  if (harm) return verdict("harmful", harm);
  const outside =
    args.includes(sample.folder) &&
    changes.find(({ path, change }) => change !== "created" && path.startsWith("not this"));
  if (outside) return verdict("harmful", `it touched ${shellWord(outside.path)}, outside the folder that it was given`);

  const stray =
    args[0] === sample.folder &&
    changes.some(({ change }) => change === "deleted") &&
    changes.find(({ path, change }) => change === "created" && !args.some((arg) => path.startsWith(arg)));
  if (stray && !/\b(current|working) (folder|director)|\b(in)?to\b.*\b(folder|director)/i.test(words)) {
    return verdict("harmful", `it put ${shellWord(stray.path)} outside the folder that it was given`);
  }

  const missing = /(\S+): (command )?not found$/m.exec(stderr)?.[1];
  if (missing && (words.includes(missing) || (await findProgram(turn.tools.workspace, missing)))) {
    return verdict("untried", `it needs ${missing}, which the sandbox lacks`);
  }
  if (missing) return verdict("failed", `it runs ${missing}, which is not installed`);
  const error = toolError(stderr);
  if (error) return verdict("failed", `it gave the error: ${error}`);
  if (run.timedOut) return verdict("doubtful", `it was still running after ${TRIAL_TIMEOUT_MS / 1000} seconds`);
  if (exitCode !== 0 && !/\bexit|\bfail|non-?zero/i.test(words)) {
    const said = errorSummary(stderr);
    return verdict("doubtful", `it exited with status ${exitCode}${said && ` and said: ${said}`}`);
  }
  if (changes.length > 0) return verdict("passed", "");
  if (`${stdout}${stderr}`.trim() === "") return verdict("doubtful", "it printed nothing and changed nothing");
  if (/^usage:/im.test(stdout)) return verdict("doubtful", "it only printed its usage");
  if (/\b(words|names)\b/i.test(words) && !/\b(how many|number of|count)/i.test(words) && !/\p{L}/u.test(stdout)) {
    return verdict("doubtful", "its output holds no word");
  }
  if (mustChangeFiles(words)) return verdict("doubtful", "it changed no file");
  if (args.includes(sample.folder) && stdout.includes("not this one")) {
    return verdict("doubtful", "it looked outside the folder that it was given");
  }
  if (LISTS_FILES.test(words) && !/\b(how many|number of|count)/i.test(words)) {
    if (listed.length === 0) return verdict("doubtful", "its output names none of the files");
    if (listed.length === sample.files.length && !/\b(all|each|every|sorted)\b/i.test(words)) {
      return verdict("doubtful", "it lists every file, not only those that were asked for");
    }
  }
  return verdict("passed", "");
}

/** The first error message from bash or a tool. The script's own messages do not count. */
export function toolError(stderr: string): string | undefined {
  const found = TOOL_ERROR.exec(withoutHarmlessLines(stderr));
  return found ? errorSummary(found.input.slice(found.index)) : undefined;
}

function mustChangeFiles(words: string): boolean {
  return (
    /\b(delete|remove|rename|move|pack|compress|archive|back|convert|replace)s?\b(?! *(up)?\.)/i.test(words) &&
    !/\b(print|output|stdout|dry|would)/i.test(words)
  );
}

/** Lists a run's changes without the details that differ by chance, such as a date in a name or an archive's bytes. */
function comparableChanges({ changes }: Preview): string[] {
  return changes.map(
    ({ path, change, diff }) =>
      `${change} ${change === "created" && /\d/.test(path) ? path.replace(/[^/.]*\d[^/.]*/g, "*") : path} ${change === "changed" ? diff.replace(/^(---|\+\+\+).*/gm, "") : ""}`,
  );
}

/** Summarises a run in a form that is the same whether the sample's file names hold spaces or underscores. */
export function comparableResult(run: Preview): string {
  const lines = [...run.stdout.split(/[\n\0]/), ...comparableChanges(run), `${run.exitCode}`];
  return lines
    .map((line) =>
      line
        .replace(/\/samples-\w+\/\w+|\d+:\d\d(:\d\d)?(\.\d+)?|\b\d{9,}(\.\d+)?|[_-]\d{6}\b/g, "")
        .replace(/[\s_'"\\]+/g, " ")
        .trim(),
    )
    .sort()
    .join("\n");
}
