import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import type { ReadStream } from "node:tty";
import { oneLine, type TerminalAnswer, type TerminalQuestion, type TerminalUser, visible } from "@gaia/core";
import type { ConsoleFrontend } from "../console/console-frontend.ts";
import type { Screen } from "../console/screen.ts";
import { type Key, KeyReader } from "../input/keys.ts";
import { TYPING_PAUSE_MS } from "../input/timing.ts";
import { userAtTerminal } from "../input-source.ts";
import { AnswerLine, describeAsker, type QuestionSignals, WITHDRAWN } from "./answer-line.ts";
import { withRawKeyboard, withRawScreen } from "./raw-terminal.ts";

/** The time that it takes to read the keys that are already in the terminal's buffer. */
const TYPED_AHEAD_MS = 30;

/** Lets commands ask the user of the console for input. Returns undefined if nobody would see a question. */
export function consoleUser(frontend: ConsoleFrontend): TerminalUser | undefined {
  if (!userAtTerminal()) return undefined;
  const { screen, activity } = frontend;
  return {
    answer: (question, withdrawn) =>
      frontend.suspend(() =>
        withRawKeyboard(async (keyboard) => {
          await dropTypedAhead(keyboard, withdrawn);
          if (withdrawn.aborted) return undefined;
          activity.stop();
          const answer = await ask(question, { withdrawn, cancelled: frontend.signal }, keyboard, screen);
          screen.status("Running");
          return answer;
        }),
      ),
    lendScreen: (work) =>
      frontend.suspend(async () => {
        // Wait for the event that starts the status line, so that the line is not drawn again after we clear it.
        await nextTick();
        activity.stop();
        return withRawScreen(work);
      }),
  };
}

/** Discards what was typed before the question appeared, up to the next pause. None of it was meant as the answer. */
async function dropTypedAhead(keyboard: ReadStream, withdrawn: AbortSignal): Promise<void> {
  let until = performance.now() + TYPED_AHEAD_MS;
  const typed = (): void => {
    until = performance.now() + TYPING_PAUSE_MS;
  };
  keyboard.setEncoding("utf8").on("data", typed);
  do {
    await sleep(TYPED_AHEAD_MS);
    // Node runs timers before it reads input, so let it read first.
    await nextTick();
  } while (performance.now() < until && !withdrawn.aborted);
  keyboard.off("data", typed);
}

function ask(
  question: TerminalQuestion,
  signals: QuestionSignals,
  keyboard: ReadStream,
  screen: Screen,
): Promise<TerminalAnswer | undefined> {
  const { style } = screen;
  const write = (text: string): void => screen.err(text);
  // The margin marks the command's text, so that it cannot be mistaken for a message of ours.
  const margin = `${style.dim("│")} `;
  const rows = visible(question.prompt).split("\n");
  const heading = `${style.bold(`${describeAsker(question)}:`)} ${oneLine(question.command, 200)}`;
  const keys = style.dim("Enter sends, esc refuses, ctrl-d ends input. The model does not see your answer.");
  write([heading, keys, ...rows.map((row) => margin + row)].join("\n"));

  return new Promise((resolve) => {
    const line = new AnswerLine(question.masked, signals, (answer) => {
      process.stderr.off("resize", redraw);
      keyboard.removeAllListeners("data");
      write(answer ? "\n" : `\n${style.dim(WITHDRAWN)}\n`);
      resolve(answer);
    });
    const lastRow = (): string => `${margin}${rows.at(-1)}${line.shown}`;
    // After a resize, readline draws its own line over the prompt.
    const redraw = (): void => write(`\r\x1b[K${lastRow()}`);
    if (process.env.TERM !== "dumb") process.stderr.on("resize", redraw);
    const press = (key: Key): void => {
      if (line.ended) return;
      const before = [...line.shown];
      line.press(key);
      const after = [...line.shown];
      write(after.slice(before.length).join("") + "\b \b".repeat(Math.max(0, before.length - after.length)));
      if (line.problem) write(`\n${style.yellow(line.problem)}\n${lastRow()}`);
    };
    const reader = new KeyReader(press);
    keyboard.on("data", (input: string) => reader.feed(input)).once("close", () => line.end({ kind: "refused" }));
  });
}
