import type { ByteString } from "../quoting.ts";

const HIDDEN = "[typed by the user]";
/** A shorter answer, such as "y" or "yes", occurs in too much other text to be hidden. Only its echo is removed. */
const MIN_HIDDEN_LENGTH = 4;

/** Keeps what the user typed out of one stream of output, however that is cut into chunks. */
export class AnswerFilter {
  /** The longest first, since one may begin with another. */
  #answers: ByteString[] = [];
  /** The echo that would come next, if the program makes one. */
  #echo: ByteString | undefined;
  /** The end of the stream so far, which may be the start of an answer. */
  #held: ByteString = "";

  hide(answer: ByteString): void {
    if (answer.length >= MIN_HIDDEN_LENGTH)
      this.#answers = [...this.#answers, answer].sort((a, b) => b.length - a.length);
  }

  /** The answer has just been typed. */
  expectEcho(answer: ByteString): void {
    this.#echo = answer || undefined;
  }

  /** Takes a chunk, and returns the filtered text that is safe to pass on so far. */
  push(bytes: ByteString): ByteString {
    let text = this.#held + bytes;
    const echo = this.#echo;
    this.#held = text;
    if (echo?.startsWith(text)) return "";
    if (echo && text.startsWith(echo) && /[\r\n]/.test(text.charAt(echo.length))) text = text.slice(echo.length);
    this.#echo = undefined;
    text = this.#without(text);
    const end = text.length - Math.max(0, ...this.#answers.map((answer) => overlap(text, answer)));
    this.#held = text.slice(end);
    return text.slice(0, end);
  }

  /** Gives the rest, at the end of the stream. */
  end(): ByteString {
    const rest = this.#held === this.#echo ? "" : this.#held;
    this.#held = "";
    return this.#without(rest);
  }

  #without(text: ByteString): ByteString {
    const replace = (part: ByteString, [answer, ...others]: ByteString[]): ByteString =>
      answer === undefined
        ? part
        : part
            .split(answer)
            .map((between) => replace(between, others))
            .join(HIDDEN);
    return replace(text, this.#answers);
  }
}

/** The length of the longest suffix of the text that is also a prefix of the answer. */
function overlap(text: ByteString, answer: ByteString): number {
  let length = Math.min(text.length, answer.length - 1);
  while (length > 0 && !text.endsWith(answer.slice(0, length))) length--;
  return length;
}
