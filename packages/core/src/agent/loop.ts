import type { Sampling } from "../model/chat-model.ts";
import type { Reply } from "../model/collect.ts";
import { askModel } from "./ask-model.ts";
import { CallLoopGuard } from "./call-loop-guard.ts";
import { TurnError } from "./events.ts";
import { RunawayReply } from "./repetition.ts";
import { prepareCalls, runCalls } from "./run-calls.ts";
import type { Turn } from "./turn.ts";

type Setback = "repetition" | "empty_answer" | "cut_off";

/** For a reply that is of no use: what the user is told, what the model is told, and why the turn stops if it recurs. */
const SETBACKS: Readonly<Record<Setback, { notice: string; nudge: string; stop: string }>> = {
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
};

/** Asks the model and runs its calls until it answers. Gives the answering reply; any other end is thrown. */
export async function runLoop(turn: Turn): Promise<Reply> {
  const { history, maxSteps } = turn;
  const loops = new CallLoopGuard();
  let nudged = new Set<Setback>();

  const nudge = (setback: Setback): void => {
    const { notice, nudge: advice, stop } = SETBACKS[setback];
    if (nudged.has(setback)) throw new TurnError(setback, stop);
    nudged.add(setback);
    turn.emit({ type: "retry", reason: notice });
    const next = turn.request().tools ? "If there is work left, call a tool now; if not, answer." : "Answer now.";
    history.addAside(`${advice} ${next}`);
  };

  for (let step = 1; step <= maxSteps; step++) {
    turn.emit({ type: "step", step, maxSteps });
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

    nudged = new Set();
    history.add({
      role: "assistant",
      content: reply.text,
      ...(reply.reasoning !== "" && { reasoning: reply.reasoning.toWellFormed() }),
      ...(calls.length > 0 && { toolCalls: calls.map(({ call }) => call) }),
    });
    if (calls.length === 0) return reply;

    await runCalls(turn, calls, loops);
    turn.signal.throwIfAborted();
    if (loops.stuck) {
      throw new TurnError("loop", "The model kept making the same calls with the same results, also after a warning.");
    }
    if (cutOff) nudge("cut_off");
  }
  throw new TurnError("step_limit", `Stopped at the limit of ${maxSteps} steps, before the model had finished.`);
}
