import { randomUUID } from "node:crypto";
import { type Answer, askAside, clipMiddle, clipToTokens, isInside, ReadPolicy, TurnError } from "@gaia/core";
import { join } from "@gaia/core/path";
import { trialsOf } from "../checks/trial.ts";
import { fenced } from "../prompts/templates.ts";
import { separateQuestions } from "../requests/kind.ts";
import { findNamedPaths } from "../requests/named-paths.ts";
import type { Task } from "../requests/task.ts";
import { inform, isUnusableReply, say, warn } from "../workflows/steps.ts";
import { chooseDraft } from "./drafts.ts";
import { ASK_TO_LOOK, LOOK_EXAMPLES, SYSTEM } from "./examples.ts";
import { factsFor, skillFor } from "./facts.ts";
import { previewFile } from "./file-preview.ts";
import { idiomsHint, type Part, textHint } from "./fit-request.ts";
import { findIdioms } from "./idioms/search.ts";
import { judgeLook, type LookDraft } from "./judge-look.ts";

const MAX_DRAFTS = 6;
const MAX_EVIDENCE_LENGTH = 1500;
const WANTS_WORDS = /^(why|is|are|was|were|does|do|did|has|have|am|can|should|check)\b|\b(wrong|healthy|ok|okay)\b/i;
const AMOUNT_QUESTIONS: readonly (readonly [yesOrNo: RegExp, amount: string])[] = [
  [
    /^(is|are) (\w+ ){1,2}disks? (\w+ )?full\W*$|^(is|are|am) .{1,30} (out of|low on) (disk )?space\W*$/i,
    "how full is each disk?",
  ],
  [/^(is|are|am) .{1,30} (out of|low on) (memory|ram)\W*$/i, "how much memory is free?"],
];
const ABOUT_MACHINE = /\b(?:disks?|memory|swap|load|cpu|kernel|uptime|logged in|running|listening)\b/i;

/** The folder in which a question's commands run, and what the model is told about it. */
interface QuestionContext {
  task: Task;
  root: string;
  cwd: string;
  facts: Part[];
}

/** The answer to one question. `remembered` is the version of it that is saved in the history. */
interface QuestionAnswer {
  text: string;
  source: string;
  remembered: string;
}

/** Answers each question of a request with the output of a command that changed nothing. */
export async function look(task: Task): Promise<Answer> {
  const { turn, setup } = task;
  const questions = task.piped === undefined ? separateQuestions(task.words) : [task.words];
  const answers: QuestionAnswer[] = [];
  for (const words of questions) {
    const several = questions.length > 1;
    const own = several ? await findNamedPaths(setup.readAccess, turn.tools.state, words) : [];
    // A part that names no file uses the request's, as in "how many lines has a.log, and how many are errors?".
    const named = own.length > 0 || (several && ABOUT_MACHINE.test(words)) ? own : task.named;
    const found = await answerQuestion({ ...task, words, named });
    const heading = several ? `${answers.length + 1}. ${words}\n\n` : "";
    say(turn, `${answers.length > 0 ? "\n\n" : ""}${heading}${found.text}`);
    answers.push({ ...found, text: heading + found.text, remembered: heading + found.remembered });
  }
  const joined = (part: keyof QuestionAnswer): string => answers.map((each) => each[part]).join("\n\n");
  turn.history.addAside(joined("source"));
  turn.history.add({ role: "assistant", content: joined("remembered") });
  return { text: joined("text") };
}

async function answerQuestion(given: Task): Promise<QuestionAnswer> {
  const { turn, setup, words, piped } = given;
  const namesFile = given.named.some(({ kind, guessed }) => kind === "file" && !guessed);
  const { task, root, cwd, facts } =
    piped === undefined || namesFile ? await inFolder(given) : await inPipedInput(given, piped);
  const { named } = task;
  const files = named.filter(({ kind }) => kind === "file");
  const readable = files
    .filter(({ path, restriction }) => !restriction && !isInside(root, path))
    .map(({ path }) => path);
  // A remote machine gets no trials: a copy could be stale or incomplete, and this machine's tools may differ.
  const trials = turn.tools.workspace.target ?? (await trialsOf(task, root, { readable }));
  const { value, field } = files[0] ? await previewFile(task, files[0]) : {};
  const idioms = findIdioms(words, { userland: setup.facts.userland, count: 3, readOnly: true, named, value, field });
  const request = [...facts, idiomsHint(idioms), `${ASK_TO_LOOK} ${asAmount(words)}`];

  const prompt = { what: "a command", examples: LOOK_EXAMPLES, request, maxTokens: 100 };
  let answered = false;
  const { best, agreeing, contested, draftCount } = await chooseDraft(task, prompt, MAX_DRAFTS, async (code) => {
    const draft = await judgeLook(task, code, { trials, cwd, value, answered });
    answered ||= draft.grade === "passed";
    return draft;
  });
  if (best.grade === "failed" || best.grade === "harmful") {
    throw new TurnError(
      "check_failed",
      `There is no answer: none of the model's ${draftCount} commands worked. The best was \`${best.code}\`, but ${best.problem}.`,
    );
  }
  if (best.truncated) {
    throw new TurnError(
      "tool_failed",
      `The answer is longer than the limit of 32 KiB. To get all of it, run: ${best.code}`,
    );
  }

  const source = `The answer is from \`${best.code}\``;
  const doubt =
    best.problem ||
    (contested
      ? "other drafts gave another answer"
      : agreeing < 2 && !best.final && "no other draft gave the same answer");
  if (doubt) warn(turn, `${source}, but ${doubt}. Check the command.`);
  else inform(turn, best.final ? `${source}.` : `${source}; ${agreeing} of ${draftCount} drafts gave the same.`);
  if (best.withheld?.length) warn(turn, `Left out, as they may hold credentials: ${best.withheld.join(", ")}.`);

  const comment =
    WANTS_WORDS.test(words) && !best.secret && best.output !== "" ? await interpretOutput(task, best) : "";
  const text = [comment, formatAnswer(best.output)].filter(Boolean).join("\n\n");
  const remembered = best.secret
    ? "[Shown to the user only, as it may hold credentials.]"
    : clipMiddle(text, 4 * MAX_EVIDENCE_LENGTH);
  return { text, source: `[${source}.]`, remembered };
}

/**
 * Rewords "is the disk full?" as "how full is each disk?". For a yes-or-no question, a small model tests against a
 * limit that it makes up, and prints nothing.
 */
function asAmount(question: string): string {
  if (/\d/.test(question)) return question;
  return AMOUNT_QUESTIONS.find(([pattern]) => pattern.test(question))?.[1] ?? question;
}

async function inFolder(task: Task): Promise<QuestionContext> {
  const { workspace, state } = task.turn.tools;
  return { task, root: workspace.root, cwd: state.cwd, facts: await factsFor(task, { listing: true }) };
}

/** Saves piped input as a file, so that a program does the counting and not the model. */
async function inPipedInput(task: Task, piped: string): Promise<QuestionContext> {
  const { workspace } = task.turn.tools;
  const root = join(await workspace.scratch(), `input-${randomUUID().slice(0, 8)}`);
  const file = { name: "input.txt", path: join(root, "input.txt"), kind: "file" } as const;
  await workspace.write(file.path, Buffer.from(piped));
  // On a remote machine the command reads the file for real. It lies outside the project, so that needs a rule.
  const [rule] = (workspace.target && (await (await ReadPolicy.open(workspace)).restriction(root))?.scope) || [];
  if (rule) task.setup.grant(rule);
  const preview = await previewFile(task, file);
  const facts = [task.setup.facts.text, `Files: ${file.name}`, await skillFor(task), textHint(preview.text)];
  return { task: { ...task, named: [file] }, root, cwd: root, facts };
}

/**
 * The answer is the output itself, since a small model misreads numbers. It goes in a code block if it looks like
 * Markdown.
 */
function formatAnswer(output: string): string {
  if (output === "") return "Nothing was found.";
  return /[\n*`<[\\]|(^|\W)_|^\s*[#>-]/.test(output) ? fenced(output, "text") : output.trim();
}

/** Asks the model what an output means. The result is empty if the reply has a number that the output lacks. */
async function interpretOutput({ turn, words }: Task, { code, output }: LookDraft): Promise<string> {
  if (turn.steps >= turn.maxSteps) return "";
  const { small, window } = turn.budget;
  const shown = clipMiddle(output, MAX_EVIDENCE_LENGTH);
  const evidence = `$ ${code}\n${small ? clipToTokens(shown, window / 4) : shown}`;
  const content = `${fenced(evidence)}\nFrom this output alone, answer in one or two sentences: ${words}`;
  try {
    const messages = [SYSTEM, { role: "user", content }] as const;
    const { text, finish } = await askAside(
      turn,
      { messages, temperature: 0.2, maxTokens: 100 },
      { draft: "an answer" },
    );
    // Numbers that are only in the command, such as a threshold, do not count as known.
    const known = new Set(`${shown} ${words}`.match(/\d+/g));
    return finish === "stop" && (text.match(/\d+/g) ?? []).every((number) => known.has(number)) ? text.trim() : "";
  } catch (error) {
    if (!isUnusableReply(error)) throw error;
    return "";
  }
}
