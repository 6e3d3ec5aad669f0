import { randomUUID } from "node:crypto";
import type { LlamaModel, Token } from "node-llama-cpp";

const NORMAL_TYPE = 1;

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
      // llama.cpp also makes control tokens of some that the file calls normal, such as Qwen's "</s>".
      if (Number(types[id]) === NORMAL_TYPE && !text.startsWith("<")) return false;
      const { control, unknown, userDefined } = model.getTokenAttributes(id as Token);
      // Vocabularies also define plain things, such as runs of spaces; the template shows which are syntax.
      return control || unknown || (userDefined && /^\S{2,}$/.test(text) && template.includes(text));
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

  /**
   * A function from each next token to its text, in whole characters. Control tokens outside `syntax` give none.
   * The library's own detokenizer tidies spaces away: with Gemma 4's vocabulary, `find . -name` becomes `find. -name`.
   */
  decoder(syntax: readonly string[]): (token: Token) => string {
    const { tokens, model: kind } = this.#model.fileInfo.metadata.tokenizer.ggml;
    const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
    const bytesOf = (token: Token): Buffer => {
      const spelling = tokens[token] ?? "";
      const { control, userDefined, byte, normal } = this.#model.getTokenAttributes(token);
      if (userDefined || (control && syntax.some((mark) => mark.includes(spelling)))) return Buffer.from(spelling);
      if (byte) return Buffer.from(spelling.slice("<0x".length, -1), "hex");
      if (!normal) return Buffer.alloc(0);
      return kind === "gpt2"
        ? Buffer.from(Array.from(spelling, byteOfLetter))
        : Buffer.from(spelling.replaceAll("▁", " "));
    };
    return (token) => utf8.decode(bytesOf(token), { stream: true });
  }
}

/** Byte-level BPE writes a printable Latin-1 byte as itself, and the others (0-32, 127-160, 173) as U+0100 and up. */
function byteOfLetter(letter: string): number {
  const code = letter.charCodeAt(0);
  if (code < 0x100) return code;
  const rank = code - 0x100;
  return rank <= 32 ? rank : rank <= 66 ? rank + 94 : 173;
}
