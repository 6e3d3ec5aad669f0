import { askAside, clipToTokens, type Message, mainCode, TurnError } from "@gaia/core";
import type { Verdict } from "../checks/trial.ts";
import { fenced } from "../prompts/templates.ts";
import type { Task } from "../requests/task.ts";
import { isUnusableReply } from "../workflows/steps.ts";
import { SYSTEM } from "./examples.ts";
import { joinRequest, type Part } from "./fit-request.ts";

/**
 * The first draft is the model's best guess. Later ones are only useful if they differ, so they get more randomness.
 */
const TEMPERATURES = { first: 0.2, later: 0.6 };
/** Matches a pipeline of seven or more stages. A confused small model keeps adding stages, so these get half a vote. */
const LONG_PIPELINE = /( \| .*){6}/;
/** The extra votes for the seeded draft, because it starts from an idiom that is known to be correct. */
const SEED_BONUS = 1.5;
const MAX_REPAIRED_LENGTH = 300;
/** Drafting stops once one result is this many votes ahead of every other. */
const WINNING_LEAD = 2;
/** What a draft counts for, by its grade. The votes of passing drafts with the same result add up. */
const VOTES: Readonly<Record<Verdict["grade"], number>> = {
  passed: 1,
  doubtful: 0.1,
  untried: 0.05,
  failed: 0.001,
  harmful: 0,
};

/** A prompt that asks the model for code. */
export interface CodePrompt {
  /** What the status line says is being written, such as "a script". */
  what: string;
  examples: readonly Message[];
  request: readonly Part[];
  /** The text that the code must begin with. It is only used if the backend can prefill a reply. */
  start?: string;
  /**
   * Makes another `start` from the first draft and an idiom. One later draft, the seeded one, begins with it. This has
   * nothing to do with the random seed of sampling.
   */
  seed?: (first: string) => string | undefined;
  /** The language of the code block. It defaults to bash, and an empty string lets the model choose. */
  language?: string;
  maxTokens: number;
  /** Whether the model is asked to correct a failed draft even if that draft is long. */
  repairsLongDrafts?: boolean;
}

export interface Draft extends Verdict {
  code: string;
  /** Overrides the number of votes that the draft's grade would give it. */
  votes?: number;
  /** Ends the search with this draft, for example because it has already run for real. */
  final?: boolean;
}

interface Feedback {
  /** What was wrong with an earlier draft. */
  note?: string;
  repair?: { code: string; problem: string };
}

export interface DraftChoice<Chosen> {
  best: Chosen;
  /** How many drafts gave the same result as the best one, itself included. */
  agreeing: number;
  /** Whether other drafts passed with a different result and got nearly as many votes. */
  contested: boolean;
  draftCount: number;
}

/**
 * Asks for up to `limit` drafts, and stops when enough of them give the same result. A short draft that fails is sent
 * back once to be corrected. Otherwise the model only gets a note of the last problem, since a small model copies any
 * code that it sees.
 */
export async function chooseDraft<Judged extends Draft>(
  task: Task,
  prompt: CodePrompt,
  limit: number,
  judge: (code: string) => Promise<Judged>,
): Promise<DraftChoice<Judged>> {
  const { turn } = task;
  const judged = new Map<string, Judged>();
  const drafts: Judged[] = [];
  const sameResultAs = ({ grade, outcome }: Judged): Judged[] =>
    drafts.filter((each) => each.grade === grade && each.outcome === outcome);
  /** This is undefined until the seeded draft has been asked for, and false if that draft did not pass. */
  let seeded: Judged | false | undefined;
  const votesFor = (draft: Judged): number =>
    draft.votes === undefined && draft.grade !== "passed"
      ? VOTES[draft.grade]
      : sameResultAs(draft).reduce(
          (votes, each) => votes + (each.votes ?? (LONG_PIPELINE.test(each.code) ? 0.5 : 1)),
          seeded && sameResultAs(draft).includes(seeded) ? SEED_BONUS : 0,
        );
  const leadOf = (draft: Judged): number =>
    votesFor(draft) -
    Math.max(
      0,
      ...drafts.filter((each) => each.grade === "passed" && !sameResultAs(draft).includes(each)).map(votesFor),
    );
  let feedback: Feedback = {};
  let draftCount = 0;
  const canSeed = (await turn.prepare()).supports?.prefill === true && turn.sampling.thinking === false;
  let maxDrafts = limit;
  let first: string | undefined;

  do {
    const seed: string | undefined =
      canSeed && first !== undefined && seeded === undefined && !feedback.repair ? prompt.seed?.(first) : undefined;
    const code = await askForDraft(
      task,
      seed ? { ...prompt, start: seed } : prompt,
      seed ? 0 : draftCount,
      seed ? {} : feedback,
    );
    draftCount++;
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
      // Stop soon, because a model that repeats one mistake would in time outvote the seeded draft.
      maxDrafts = Math.min(
        limit,
        draftCount + (drafts.some((each) => each !== draft && each.grade === "passed") ? 1 : 2),
      );
    }
    if (draft.final) return { best: draft, agreeing: 1, contested: false, draftCount };
    // A draft can pass and still have a lint finding. One more draft may give the same result without it.
    const settled = draft.grade !== "passed" || sameResultAs(draft).some(({ problem }) => problem === "");
    if (
      (leadOf(draft) >= WINNING_LEAD && sameResultAs(draft).length > 1 && settled) ||
      (draft.grade === "untried" && sameResultAs(draft).length >= WINNING_LEAD)
    )
      break;
    if (!isNew || draft.problem === "" || draft.grade === "untried") continue;
    if (draft.grade === "doubtful" || draft.grade === "harmful") feedback.note = draft.problem;
    if (draft.grade !== "doubtful" && !wasRepair && (code.length <= MAX_REPAIRED_LENGTH || prompt.repairsLongDrafts)) {
      feedback.repair = { code, problem: draft.problem };
    }
  } while (draftCount < maxDrafts && turn.steps < turn.maxSteps);

  // If results tie, the earliest wins. Among the drafts with that result, a short one with no problem is preferred.
  const [winner] = drafts.toSorted((a, b) => votesFor(b) - votesFor(a));
  const [best] = (winner ? sameResultAs(winner) : []).toSorted(
    (a, b) =>
      Number(a.problem !== "") - Number(b.problem !== "") || (a.grade === "passed" ? a.code.length - b.code.length : 0),
  );
  if (!best)
    throw new TurnError(
      "unfinished",
      `The model was asked ${draftCount} times for ${prompt.what}, but no reply held complete code.`,
    );
  return {
    best,
    agreeing: sameResultAs(best).length,
    contested: leadOf(best) < 1 && votesFor(best) > leadOf(best),
    draftCount,
  };
}

/** Asks the model for one draft. Returns undefined if the reply holds no code or was cut off. */
async function askForDraft(
  { turn, setup }: Task,
  { what, examples, request: parts, start = "", language = "bash", maxTokens }: CodePrompt,
  attempt: number,
  { note, repair: failedDraft }: Feedback,
): Promise<string | undefined> {
  const { supports } = await turn.prepare();
  const thinks = turn.sampling.thinking !== false;
  const prefill = supports?.prefill && !thinks && language !== "" ? `\`\`\`${language}\n${start}` : undefined;
  const repair: Message[] = failedDraft
    ? [
        { role: "assistant", content: fenced(failedDraft.code, language) },
        { role: "user", content: `That is wrong: ${failedDraft.problem}. Write it another way.` },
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
  // A small context window may have no room for the failed draft. The model then only gets a note of its problem.
  const repairs = failedDraft !== undefined && (!budget.small || roomAfter(asking(request, repair)) >= 0);
  const problem = repairs ? undefined : (failedDraft?.problem ?? note);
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
        // A thinking model needs more tokens. Its thoughts, or a file in another language, may also hold code fences.
        ...(!thinks && { maxTokens }),
        ...(!thinks && language !== "" && { stop: [prefill ? "```" : "\n```\n"] }),
      },
      { draft: what },
    );
    // A small model often puts the closing code fence on the last line of its code.
    const code =
      mainCode(text.replace(/(?<=[^\n`])```\s*$/, "")) ?? (text.trimStart().startsWith("#!") ? `${text.trim()}\n` : "");
    const closed = /\n```\s*\n/.test(text);
    return code.trim() === "" || (finish === "length" && !closed) ? undefined : code;
  } catch (error) {
    if (!isUnusableReply(error)) throw error;
    return undefined;
  }
}
