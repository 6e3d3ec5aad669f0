import type { Sampling } from "../model/chat-model.ts";
import { announcesStep } from "./announcement.ts";
import { askModel, beginStep } from "./ask-model.ts";
import { CallLoopGuard } from "./call-loop-guard.ts";
import { TurnError } from "./events.ts";
import { RunawayReply } from "./repetition.ts";
import { prepareCalls, runCalls } from "./run-calls.ts";
import { hasMessages, takeMessages } from "./steering.ts";
import type { Answer, Turn } from "./turn.ts";

type BadReply = "repetition" | "empty_answer" | "cut_off" | "unfinished";

/**
 * For each kind of unusable reply: the `notice` for the user, the `nudge` for the model, and the error message (`stop`)
 * if it happens again.
 */
const BAD_REPLIES: Readonly<Record<BadReply, { notice: string; nudge: string; stop: string }>> = {
  repetition: {
    notice: "The model kept repeating itself",
    nudge: "Your last reply kept repeating itself and was discarded.",
    stop: "The model kept repeating itself, also when asked again. Rephrase the request, or try another model.",
  },
  empty_answer: {
    notice: "The model gave no answer",
    nudge: "Your last reply was empty.",
    stop: "The model gave no answer, also when asked again without thinking. Rephrase the request, or try another model.",
  },
  cut_off: {
    notice: "The model's tool call was cut off by the token limit",
    nudge: "Your last tool call was cut off by the token limit and did not run. Do it in smaller parts.",
    stop: "The model's tool call was cut off by the token limit again, so it was not run. Raise the limit, or ask for less at once.",
  },
  unfinished: {
    notice: "The model announced a step and did not take it",
    nudge: "You said what you would do next, but called no tool.",
    stop: "The model stopped after saying what it would do, also when asked to do it. The work is not finished.",
  },
};

/** Why an answer is rejected: a `notice` for the user, and `advice` for the model. */
export interface Objection {
  notice: string;
  advice: string;
}

/**
 * Checks an answer before the turn ends. After a few objections it must accept or throw, or the turn runs to its step
 * limit.
 */
export type AnswerCheck = (answer: Answer) => Promise<Objection | undefined>;

/**
 * The agent loop: asks the model, runs the calls in its reply, and repeats until it answers. Failure and cancellation
 * are thrown.
 */
export async function runLoop(turn: Turn, check?: AnswerCheck): Promise<Answer> {
  const { history } = turn;
  let loops = new CallLoopGuard();
  let nudged = new Set<BadReply>();

  const nudge = (badReply: BadReply): void => {
    const { notice, nudge: advice, stop } = BAD_REPLIES[badReply];
    if (nudged.has(badReply)) throw new TurnError(badReply, stop);
    nudged.add(badReply);
    turn.emit({ type: "retry", reason: notice });
    const next = turn.request().tools ? "If there is work left, call a tool now; if not, answer." : "Answer now.";
    history.addAside(`${advice} ${next}`);
  };

  for (;;) {
    if (canSteer(turn)) {
      for (const text of takeMessages(turn)) await turn.afterMessage(text);
      // The user may well ask for the same call again.
      loops = new CallLoopGuard();
    }
    beginStep(turn);
    // Thinking is what uses up the tokens or goes round in circles, so a second try does without.
    const sampling: Sampling = nudged.size > 0 ? { thinking: false } : {};
    const reply = await askModel(turn, sampling).catch((error: unknown) => {
      if (!(error instanceof RunawayReply)) throw error;
    });
    if (!reply) {
      nudge("repetition");
      continue;
    }

    const cutOff = reply.finish === "length" && reply.calls.length > 0;
    const calls = prepareCalls(turn, cutOff ? reply.calls.slice(0, -1) : reply.calls);
    if (calls.length === 0 && (cutOff || reply.text.trim() === "")) {
      nudge(cutOff ? "cut_off" : "empty_answer");
      continue;
    }

    history.add({
      role: "assistant",
      content: reply.text,
      ...(reply.reasoning !== "" && { reasoning: reply.reasoning.toWellFormed() }),
      ...(calls.length > 0 && { toolCalls: calls.map(({ call }) => call) }),
    });
    if (calls.length === 0 && reply.finish === "stop" && turn.request().tools && announcesStep(reply.text)) {
      nudge("unfinished");
      continue;
    }
    nudged = new Set();
    if (calls.length === 0) {
      const answer = { text: reply.text, truncated: reply.finish === "length" };
      const objection = await check?.(answer);
      if (!objection) return answer;
      turn.emit({ type: "retry", reason: objection.notice });
      history.addAside(objection.advice);
      continue;
    }

    await runCalls(turn, calls, loops);
    turn.signal.throwIfAborted();
    if (loops.stuck && !hasMessages(turn)) {
      throw new TurnError("loop", "The model kept making the same calls with the same results, also after a warning.");
    }
    if (cutOff) nudge("cut_off");
  }
}

/**
 * Whether to take the user's new messages into this turn. With no steps left, or no tools to act on them, they wait for
 * the next turn.
 */
function canSteer(turn: Turn): boolean {
  return hasMessages(turn) && turn.steps < turn.maxSteps && turn.request().tools !== undefined;
}
