import { type AgentEvent, codeBlocks, mainCode, type TurnEnd } from "@gaia/core";
import type { Args } from "../args.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { followTurn } from "../follow-turn.ts";
import { visible } from "../text/visible.ts";
import { oneTurn } from "./one-turn.ts";

/** `--print` and `--code`: stdout gets the answer and nothing else. */
export function printAnswer(args: Args): Promise<number> {
  const frontend = new ConsoleFrontend();
  const { screen, activity } = frontend;
  const write = (text: string): void => screen.out(process.stdout.isTTY ? visible(text) : text);
  return oneTurn(args, {
    frontend,
    hooks: () => ({ delivery: args.code ? "code" : "answer", onWarning: (message) => activity.warn(message) }),
    follow: (events, { streaming }) => {
      const answer = new AnswerWriter(write, { streaming: streaming && !args.code, codeOnly: args.code === true });
      return followTurn(events, (event) => {
        answer.see(event);
        if (event.type === "step" || event.type === "retry") screen.endLine();
        activity.see(event);
      });
    },
  });
}

/** Writes the answer at the end or, when streaming, as soon as it is clear that it does not open with a fence. */
class AnswerWriter {
  readonly #write: (text: string) => void;
  readonly #options: { streaming: boolean; codeOnly: boolean };
  #held = "";
  #flowing = false;

  constructor(write: (text: string) => void, options: { streaming: boolean; codeOnly: boolean }) {
    this.#write = write;
    this.#options = options;
  }

  see(event: AgentEvent): void {
    if (event.type === "step" || event.type === "retry") [this.#held, this.#flowing] = ["", false];
    else if (event.type === "turn_end" && !this.#flowing) this.#write(this.#final(event));
    else if (event.type === "text" && this.#options.streaming) {
      this.#held += event.text;
      this.#flowing ||= !/^\s*(`{3}|~{3}|[`~]{0,2}$)/.test(this.#held);
      if (!this.#flowing) return;
      this.#write(this.#held);
      this.#held = "";
    }
  }

  #final({ answer }: TurnEnd): string {
    if (this.#options.codeOnly) return mainCode(answer) ?? answer;
    const [block] = codeBlocks(answer);
    return block?.alone ? block.code : answer;
  }
}
