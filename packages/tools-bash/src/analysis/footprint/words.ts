import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from "unbash";
import { expandBraces } from "./braces.ts";
import type { Changes } from "./changes.ts";
import { isKnown, SOME_LINES, UNKNOWN } from "./markers.ts";
import { expandParameter } from "./parameters.ts";
import { glob, hasWildcard, quotePattern } from "./patterns.ts";
import { absolute, assign, type SimulatedState, valuesOf } from "./shell-state.ts";

/** A part of an expanded word, as text and as a glob pattern. `undefined` marks the boundary between two fields. */
type Piece = { text: string; pattern: string } | undefined;

/** Expands the words of one command as bash would. */
export class WordExpander {
  /** The state after the assignments that expansions such as `${name:=value}` have made. */
  state: SimulatedState;
  /** The fields that came from a glob or a search, and so may be absent or in another position at run time. */
  readonly uncertain: Set<string> = new Set();
  /** Whether an unknown text was split into fields, which could then be any options. */
  hasUnknownArgs: boolean = false;
  readonly #changes: Changes;
  readonly #substitute: (script: ParsedScript | undefined, state: SimulatedState) => string;
  #someLines = false;

  constructor(
    state: SimulatedState,
    changes: Changes,
    substitute: (script: ParsedScript | undefined, state: SimulatedState) => string,
  ) {
    this.state = state;
    this.#changes = changes;
    this.#substitute = substitute;
  }

  /** The arguments that a word becomes. */
  fields(word: Word): string[] {
    const words = expandBraces(word);
    if (!words) this.sideEffects(word);
    return (words ?? []).flatMap((each) => this.#fields(each)).concat(words ? [] : UNKNOWN);
  }

  /** Expands a word without splitting or globbing, as in an assignment. */
  text(word: Word): string {
    return this.#pieces(word, false)
      .map((piece) => piece?.text ?? " ")
      .join("");
  }

  pattern(word: Word): string {
    return this.#pieces(word, false)
      .map((piece) => piece?.pattern ?? " ")
      .join("");
  }

  /** The text of a here-document. */
  quoted(parts: readonly WordPart[]): string {
    return parts
      .flatMap((part) => this.#part(part, true, false))
      .map((piece) => piece?.text ?? " ")
      .join("");
  }

  /** Simulates the substitutions and assignments inside a node whose own value is not needed, or cannot be known. */
  sideEffects(node: SyntaxNode): void {
    if (node.type === "Script") return void this.#substitute(node, this.state);
    const target =
      node.type === "ArithmeticBinary" && /^([^=!<>]|<<|>>)?=$/.test(node.operator)
        ? node.left
        : node.type === "ArithmeticUnary" && /^(\+\+|--)$/.test(node.operator) && node.operand;
    if (target && target.type === "ArithmeticWord")
      this.state = assign(this.state, target.value.replace(/\[.*/s, ""), [UNKNOWN]);
    forEachChild(node, (child) => this.sideEffects(child));
  }

  #fields(word: Word): string[] {
    this.#someLines = false;
    const fields: Piece[] = [undefined];
    for (const piece of this.#pieces(word, true)) {
      const last = piece && fields.pop();
      fields.push(piece && last ? { text: last.text + piece.text, pattern: last.pattern + piece.pattern } : piece);
    }
    const found = fields.flatMap((field) => (field ? this.#matches(field.text, field.pattern) : []));
    if (this.#someLines) for (const text of found) this.uncertain.add(text);
    return found;
  }

  #matches(text: string, pattern: string): string[] {
    if (!hasWildcard(pattern)) return [text];
    if (text.includes(UNKNOWN)) return [UNKNOWN];
    const { state } = this;
    const matches = glob(pattern, state, this.#changes);
    // A glob that matches nothing is passed on as written.
    const mayFail = matches.every((path) => this.#changes.touched(absolute(state.cwd, path)));
    const all = mayFail || state.options.includes("noglob") ? [...matches, text] : matches;
    if (all.length > 1 || (mayFail && state.options.includes("nullglob")))
      for (const each of all) this.uncertain.add(each);
    return all;
  }

  #pieces(word: Word, splits: boolean): Piece[] {
    const pieces = word.parts?.flatMap((part) => this.#part(part, false, splits)) ?? [literal(word.value)];
    const start = word.parts?.[0]?.text ?? word.text;
    // Bash expands `~` in an argument that looks like an assignment too, such as dd's `of=~/x`.
    const [prefix, before = "", user] = /^(\w+=)?~([^/]*)/.exec(start) ?? [];
    if (prefix === undefined || (prefix === start && start !== word.text)) return pieces;
    const home = user === "" ? (valuesOf(this.state, "HOME")[0] ?? UNKNOWN) : UNKNOWN;
    return [literal(before + home + pieces[0]?.text.slice(prefix.length)), ...pieces.slice(1)];
  }

  #part(part: WordPart, quoted: boolean, splits: boolean): Piece[] {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
        return [literal(part.value)];
      case "AnsiCQuoted":
        // Other escapes can produce bytes that are not valid text.
        return [literal(/\\[^nrt\\']/.test(part.text) ? UNKNOWN : part.value)];
      case "DoubleQuoted":
      case "LocaleString":
        return part.parts.flatMap((inner) => this.#part(inner, true, splits));
      case "Glob":
        if (/[$`'"]/.test(part.text)) break;
        return [{ text: part.value, pattern: part.text }];
      case "SimpleExpansion":
        return this.#values(valuesOf(this.state, part.text.slice(1)), part.text.slice(1), quoted, splits);
      case "ParameterExpansion": {
        const { parameter, operation, index } = part;
        const values = expandParameter(part, this.state, this);
        if (values.includes(UNKNOWN)) this.sideEffects(part);
        if (operation?.type === "Default" && operation.operator.endsWith("="))
          this.state = assign(this.state, parameter, values);
        return this.#values(values, index?.text ?? parameter, quoted, splits);
      }
      case "CommandExpansion": {
        const output = this.#substitute(part.script, this.state).replace(/\n+$/, "");
        const some = output.includes(SOME_LINES);
        this.#someLines ||= some;
        return this.#values(
          [some && (quoted || !splits) ? UNKNOWN : output.replaceAll(SOME_LINES, "")],
          "",
          quoted,
          splits,
        );
      }
      case "ProcessSubstitution":
        this.#substitute(part.script, { ...this.state, input: UNKNOWN });
        return [literal("/dev/fd/63")];
    }
    this.sideEffects(part);
    return [literal(UNKNOWN)];
  }

  #values(all: readonly string[], selector: string, quoted: boolean, splits: boolean): Piece[] {
    const separators = valuesOf(this.state, "IFS")[0] ?? " \t\n";
    const values = selector === "@" || selector === "*" ? all : [all[0] ?? ""];
    if (quoted && selector === "*") return [literal(values.join(separators.slice(0, 1)))];
    if (quoted) return asFields(values.map(literal));
    if (!splits) return asFields(values.map((text) => ({ text, pattern: text })));
    this.hasUnknownArgs ||= values.some((value) => value.includes(UNKNOWN));
    if (!isKnown(separators)) return [literal(UNKNOWN)];
    const fields = values.flatMap((value) => splitAt(value, separators));
    return asFields(fields.map((text) => (text === "" ? undefined : { text, pattern: text })));
  }
}

/** Splits a text at each of some characters. */
export function splitAt(text: string, separators: string): string[] {
  return [...separators].reduce((pieces, separator) => pieces.flatMap((piece) => piece.split(separator)), [text]);
}

function literal(text: string): Piece {
  return { text, pattern: quotePattern(text) };
}

function asFields(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece, index) => (index === 0 ? [piece] : [undefined, piece]));
}
