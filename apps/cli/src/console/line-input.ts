import { PipedLines } from "../input/piped-lines.ts";

/** Where the answers to questions come from. */
export interface AnswerSource {
  /** Whether a person is typing. */
  readonly interactive: boolean;
  /** Shows the prompt and reads one line. Returns undefined at the end of input, or on abort. */
  answer(prompt: string, signal?: AbortSignal): Promise<string | undefined>;
  /**
   * Queues a line that did not answer the question as the next message, and returns whether it was accepted. A single
   * query has no next message, so there this method is absent.
   */
  putBack?(line: string): boolean;
}

/** Where the console reads both messages and answers from. */
export interface LineInput extends AnswerSource {
  /** The next line; undefined at the end of input, or on abort. */
  next(prompt: string, signal?: AbortSignal): Promise<string | undefined>;
  /** Hands the terminal to another program while `work` runs. */
  suspend<Value>(work: () => Promise<Value>): Promise<Value>;
}

/** Reads lines from a pipe or file on stdin. A question is answered by the next line. */
export function pipedInput(): LineInput {
  const lines = new PipedLines(process.stdin);
  return {
    interactive: false,
    next: (_, signal) => lines.next(signal),
    answer: (prompt, signal) => {
      process.stderr.write(`${prompt}\n`);
      // A line that cannot be read is not an answer. The console reports the error when it asks for its next message.
      return lines.next(signal).catch(() => undefined);
    },
    putBack: (line) => {
      lines.putBack(line);
      return true;
    },
    suspend: (work) => work(),
  };
}
