import { askAside, clipToTokens, type Message, mainCode, TurnError } from "@gaia/core";
import type { Verdict } from "../checks/trial.ts";
import { fenced } from "../prompts/templates.ts";
import type { Task } from "../requests/task.ts";
import { isUnusableReply } from "../workflows/steps.ts";
import { SYSTEM } from "./examples.ts";
import { joinRequest, type Part } from "./fit-request.ts";

/** The first draft is the model's best guess. Later ones must differ from it to be of use. */
const TEMPERATURES = { first: 0.2, later: 0.6 };
/** A weak model that has lost its way adds stage after stage to a pipeline. */
const RAMBLING = /( \| .*){6}/;
const SEED_BONUS = 1.5;
const MAX_REPAIRED_LENGTH = 300;
/** The lead in votes that ends the search. */
const ENOUGH = 2;
const VOTES: Readonly<Record<Verdict["grade"], number>> = {
  passed: 1,
  doubtful: 0.1,
  untried: 0.05,
  failed: 0.001,
  harmful: 0,
};

/** A request for code. */
export interface CodePrompt {
  /** What the user is told is being written: "a script". */
  what: string;
  examples: readonly Message[];
  request: readonly Part[];
  /** What the code must begin with, where the engine can enforce that. */
  start?: string;
  /** Another start for one later draft, made from the first. If that draft passes, it counts most. */
  seed?: (first: string) => string | undefined;
  /** Defaults to bash. Empty leaves it to the model. */
  language?: string;
  maxTokens: number;
  /** Failed drafts go back to the model however long they are. */
  repairsLongDrafts?: boolean;
}

export interface Draft extends Verdict {
  code: string;
  /** In place of its grade's own. */
  votes?: number;
  /** No other draft is to be drawn, as when this one ran for real. */
  final?: boolean;
}

interface Feedback {
  /** What was wrong with an earlier draft. */
  note?: string;
  repair?: { code: string; problem: string };
}

export interface Choice<Chosen> {
  best: Chosen;
  /** How many drafts did the same as the best, itself included. */
  agreeing: number;
  /** Drafts that passed and did something else came close. */
  contested: boolean;
  drawn: number;
}

/**
 * Draws up to `limit` drafts, and stops when enough of them have done the same. A short draft that fails goes back to
 * the model once. All others start afresh with a note of the last problem, since a weak model copies code that it sees.
 */
export async function chooseDraft<Judged extends Draft>(
  task: Task,
  prompt: CodePrompt,
  limit: number,
  judge: (code: string) => Promise<Judged>,
): Promise<Choice<Judged>> {
  const { turn } = task;
  const judged = new Map<string, Judged>();
  const drafts: Judged[] = [];
  const alike = ({ grade, outcome }: Judged): Judged[] =>
    drafts.filter((each) => each.grade === grade && each.outcome === outcome);
  /** False if the seeded draft was drawn and did not pass. */
  let seeded: Judged | false | undefined;
  const votesFor = (draft: Judged): number =>
    draft.votes === undefined && draft.grade !== "passed"
      ? VOTES[draft.grade]
      : alike(draft).reduce(
          (votes, each) => votes + (each.votes ?? (RAMBLING.test(each.code) ? 0.5 : 1)),
          seeded && alike(draft).includes(seeded) ? SEED_BONUS : 0,
        );
  const leadOf = (draft: Judged): number =>
    votesFor(draft) -
    Math.max(0, ...drafts.filter((each) => each.grade === "passed" && !alike(draft).includes(each)).map(votesFor));
  let feedback: Feedback = {};
  let drawn = 0;
  const seeds = (await turn.prepare()).supports?.prefill === true && turn.sampling.thinking === false;
  let last = limit;
  let first: string | undefined;

  do {
    const seed: string | undefined =
      seeds && first !== undefined && seeded === undefined && !feedback.repair ? prompt.seed?.(first) : undefined;
    const code = await drawCode(
      task,
      seed ? { ...prompt, start: seed } : prompt,
      seed ? 0 : drawn,
      seed ? {} : feedback,
    );
    drawn++;
    first ??= code;
    if (seed) seeded = false;
    const wasRepair = feedback.repair !== undefined;
    feedback = { note: feedback.note };
    if (code === undefined) continue;
    const isNew = !judged.has(code);
    const draft = judged.get(code) ?? (await judge(code));
    judged.set(code, draft);
    drafts.push(draft);
    if (seed && code.startsWith(seed) && draft.grade === "passed") {
      seeded = draft;
      // Left to itself, the model would in time outvote it with a mistake that it likes.
      last = Math.min(limit, drawn + (drafts.some((each) => each !== draft && each.grade === "passed") ? 1 : 2));
    }
    if (draft.final) return { best: draft, agreeing: 1, contested: false, drawn };
    // A draft can pass and still have a lint finding, which one more draft may be rid of.
    const settled = draft.grade !== "passed" || alike(draft).some(({ problem }) => problem === "");
    if (
      (leadOf(draft) >= ENOUGH && alike(draft).length > 1 && settled) ||
      (draft.grade === "untried" && alike(draft).length >= ENOUGH)
    )
      break;
    if (!isNew || draft.problem === "" || draft.grade === "untried") continue;
    if (draft.grade === "doubtful" || draft.grade === "harmful") feedback.note = draft.problem;
    if (draft.grade !== "doubtful" && !wasRepair && (code.length <= MAX_REPAIRED_LENGTH || prompt.repairsLongDrafts)) {
      feedback.repair = { code, problem: draft.problem };
    }
  } while (drawn < last && turn.steps < turn.maxSteps);

  // Of results that tie, the earliest wins; of the drafts that gave it, the cleanest and shortest.
  const [winner] = drafts.toSorted((a, b) => votesFor(b) - votesFor(a));
  const [best] = (winner ? alike(winner) : []).toSorted(
    (a, b) =>
      Number(a.problem !== "") - Number(b.problem !== "") || (a.grade === "passed" ? a.code.length - b.code.length : 0),
  );
  if (!best)
    throw new TurnError(
      "unfinished",
      `The model was asked ${drawn} times for ${prompt.what}, and gave none that was whole.`,
    );
  return { best, agreeing: alike(best).length, contested: leadOf(best) < 1 && votesFor(best) > leadOf(best), drawn };
}

/** One reply's code. Undefined if it has none, or was cut off. */
async function drawCode(
  { turn, setup }: Task,
  { what, examples, request: parts, start = "", language = "bash", maxTokens }: CodePrompt,
  attempt: number,
  { note, repair: setback }: Feedback,
): Promise<string | undefined> {
  const { supports } = await turn.prepare();
  const thinks = turn.sampling.thinking !== false;
  const prefill = supports?.prefill && !thinks && language !== "" ? `\`\`\`${language}\n${start}` : undefined;
  const repair: Message[] = setback
    ? [
        { role: "assistant", content: fenced(setback.code, language) },
        { role: "user", content: `That is wrong: ${setback.problem}. Write it another way.` },
      ]
    : [];
  const { budget } = turn;
  const request = joinRequest(turn, [SYSTEM, ...examples], parts);
  const asking = (content: string, after: readonly Message[] = []): Message[] => [
    SYSTEM,
    ...examples,
    { role: "user", content },
    ...after,
  ];
  const roomAfter = (messages: Message[]): number =>
    budget.limit(turn.maxTokens) - budget.estimate({ messages, prefill });
  // A small window may have no room for the failed draft. A note of its problem then has to do.
  const repairs = setback !== undefined && (!budget.small || roomAfter(asking(request, repair)) >= 0);
  const problem = repairs ? undefined : (setback?.problem ?? note);
  const remark = problem === undefined ? "" : `\nAn earlier attempt was wrong: ${problem}.`;
  const messages = repairs
    ? asking(request, repair)
    : asking(request + (budget.small ? clipToTokens(remark, roomAfter(asking(request))) : remark));
  try {
    const { text, finish } = await askAside(
      turn,
      {
        messages,
        sharedMessages: 1 + examples.length,
        prefill,
        temperature: setup.temperature ?? (attempt === 0 ? TEMPERATURES.first : TEMPERATURES.later),
        ...(turn.sampling.seed !== undefined && { seed: turn.sampling.seed + attempt }),
        // Thoughts need room, and may hold fences of their own; so may a file in another language.
        ...(!thinks && { maxTokens }),
        ...(!thinks && language !== "" && { stop: [prefill ? "```" : "\n```\n"] }),
      },
      { draft: what },
    );
    // A small model often closes the fence on the last line of its code.
    const code =
      mainCode(text.replace(/(?<=[^\n`])```\s*$/, "")) ?? (text.trimStart().startsWith("#!") ? `${text.trim()}\n` : "");
    const closed = /\n```\s*\n/.test(text);
    return code.trim() === "" || (finish === "length" && !closed) ? undefined : code;
  } catch (error) {
    if (!isUnusableReply(error)) throw error;
    return undefined;
  }
}
