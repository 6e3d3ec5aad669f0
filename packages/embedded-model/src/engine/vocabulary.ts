import { randomUUID } from "node:crypto";
import type { LlamaModel, Token } from "node-llama-cpp";

const TOKEN_TYPE = { unknown: 2, control: 3, userDefined: 4 };
const LONGEST_CHARACTER_BYTES = 4;

/** Turns prompts into tokens, such that only the template can spell a special token, and tokens back into text. */
export class Vocabulary {
  readonly #model: LlamaModel;
  /** Put inside whatever looks like a special token; the tokenizer is never given text from both sides of it. */
  readonly #seam = randomUUID();
  readonly #specialStart: RegExp;

  constructor(model: LlamaModel, template: string) {
    this.#model = model;
    const { tokens = [], token_type: types = [] } = model.fileInfo.metadata.tokenizer?.ggml ?? {};
    const special = tokens.filter((text, id) => {
      const type: number | undefined = types[id];
      // Vocabularies also define plain things this way, such as runs of spaces; the template shows which are syntax.
      if (type === TOKEN_TYPE.userDefined) return /^\S{2,}$/.test(text) && template.includes(text);
      return type === TOKEN_TYPE.control || type === TOKEN_TYPE.unknown;
    });
    const patterns = special.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.#specialStart = new RegExp(`(?=${patterns.join("|") || "(?!)"}).`, "gsu");
  }

  /** Text that `tokenize` will read as plain text, wherever a template puts it. */
  shield(text: string): string {
    return text.toWellFormed().replace(this.#specialStart, `$&${this.#seam}`);
  }

  tokenize(prompt: string): Token[] {
    const tokens = prompt
      .split(this.#seam)
      .flatMap((part, index) => this.#model.tokenize(part, true, index > 0 ? "trimLeadingSpace" : undefined));
    const { bos, shouldPrependBosToken } = this.#model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }

  /** A function from each next token to its text, in whole characters. Control tokens outside `syntax` give none. */
  decoder(prompt: readonly Token[], syntax: readonly string[]): (token: Token) => string {
    let before = prompt.slice(-LONGEST_CHARACTER_BYTES);
    let held: Token[] = [];
    return (token) => {
      if (this.#model.getTokenAttributes(token).control) {
        const text = this.#model.detokenize([token], true);
        return syntax.some((mark) => mark.includes(text)) ? text : "";
      }
      held.push(token);
      const text = this.#model.detokenize(held, true, before);
      if (text.endsWith("\uFFFD") && held.length < 4 * LONGEST_CHARACTER_BYTES) return "";
      before = held;
      held = [];
      return text;
    };
  }
}
