import { PipedLines } from "../input/piped-lines.ts";

/** Where the answers to questions come from. */
export interface AnswerSource {
  /** Whether a person is typing. */
  readonly interactive: boolean;
  /** Undefined if the input has ended, or on abort. */
  answer(prompt: string, signal?: AbortSignal): Promise<string | undefined>;
  /** Takes back a line that was no answer, as a later message, and gives whether it was kept. Absent where there is no later message. */
  putBack?(line: string): boolean;
}

/** The console's messages and answers. */
export interface LineInput extends AnswerSource {
  /** The next line; undefined at the end of input, or on abort. */
  next(prompt: string, signal?: AbortSignal): Promise<string | undefined>;
  /** Leaves the terminal to another program for the time of `work`. */
  suspend<Value>(work: () => Promise<Value>): Promise<Value>;
}

/** A script on stdin, in which the line after a question answers it. */
export function pipedInput(): LineInput {
  const lines = new PipedLines(process.stdin);
  return {
    interactive: false,
    next: (_, signal) => lines.next(signal),
    answer: (prompt, signal) => {
      process.stderr.write(`${prompt}\n`);
      // Input that is refused answers nothing. The console reports it when it reads on.
      return lines.next(signal).catch(() => undefined);
    },
    putBack: (line) => {
      lines.putBack(line);
      return true;
    },
    suspend: (work) => work(),
  };
}
