import { type AgentEvent, codeBlocks, mainCode, type TurnEnd, visible } from "@gaia/core";
import type { Args } from "../args.ts";
import { exitCodeOf } from "../commands/dispatch.ts";
import { ConsoleFrontend } from "../console/console-frontend.ts";
import { EXIT } from "../exit-codes.ts";
import { SettledText } from "../settled-text.ts";
import { STREAM_RETRACTED, StreamedText } from "../streamed-text.ts";
import { followTurn } from "../turns.ts";
import { oneTurn } from "./one-turn.ts";

/** Matches a reply that starts with a code fence, or still might. It is not streamed, as the fence may be removed. */
const FENCE_FIRST = /^\s*(`{3}|~{3}|[`~]{0,2}$)/;

/** `--print` and `--code`: stdout gets the answer and nothing else. */
export function printAnswer(args: Args): Promise<number> {
  const frontend = new ConsoleFrontend();
  const { screen, activity } = frontend;
  const write = (text: string): void => screen.out(process.stdout.isTTY ? visible(text) : text);

  const follow = async (events: AsyncIterable<AgentEvent>, streaming: boolean): Promise<number> => {
    const stream = new StreamedText((reply) => streaming && !FENCE_FIRST.test(reply));
    const settled = new SettledText();
    const remarks: AgentEvent[] = [];
    const end = await followTurn(events, (event) => {
      const wasFlowing = stream.flowing;
      write(stream.see(event));
      if (wasFlowing && !stream.flowing) screen.endLine();
      const said = settled.see(event);
      if (event.type === "turn_end" && !stream.flowing && !stream.retracted) write(printed(event, said, args.code));
      // Printing a notice would end the line on stdout, so notices wait until the streamed answer is complete.
      if (stream.flowing && (event.type === "retry" || event.type === "notice")) remarks.push(event);
      else if (stream.flowing && event.type !== "turn_end") activity.see(event);
      else for (const each of [...remarks.splice(0), event]) activity.see(each);
    });
    if (!stream.retracted || end.outcome !== "answered") return exitCodeOf(end);
    activity.fail(`${STREAM_RETRACTED} The answer was:\n${end.answer}`);
    return EXIT.failed;
  };
  return oneTurn(args, {
    frontend,
    hooks: () => ({ delivery: args.code ? "code" : "answer", onWarning: (message) => activity.warn(message) }),
    follow: (events, { streaming }) => follow(events, streaming && !args.code),
  });
}

/** The text to print. A guided turn that was denied has no answer, so `said`, the command that it proposed, is used. */
function printed({ answer, error }: TurnEnd, said: string, codeOnly: boolean | undefined): string {
  const text = error?.code === "denied" ? said : answer;
  if (codeOnly) return mainCode(text) ?? text;
  const [block] = codeBlocks(text);
  return block?.alone ? block.code : text;
}
