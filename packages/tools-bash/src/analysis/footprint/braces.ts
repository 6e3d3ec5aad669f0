import { parse, type Word } from "unbash";

const MAX_WORDS = 2000;
const TOKEN = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs;

/** The words that a word's braces stand for. Undefined if they are too many, or cannot be read. */
export function expandBraces(word: Word): Word[] | undefined {
  const parts = word.parts ?? [];
  const index = parts.findIndex(({ type }) => type === "BraceExpansion");
  if (index < 0) return [word];
  const texts = parts.map(({ text }) => text);
  const inside = texts[index]?.slice(1, -1) ?? "";
  const choices = /\$\(|`/.test(inside) ? undefined : (sequence(inside) ?? alternatives(inside));
  if (!choices) return undefined;
  const script = parse(`: ${choices.map((choice) => texts.with(index, choice).join("")).join(" ")}`);
  const command = script.commands[0]?.command;
  if (command?.type !== "Command" || script.errors?.length) return undefined;
  const words: Word[] = [];
  for (const each of command.args) {
    const inner = each.type === "Word" ? expandBraces(each) : undefined;
    if (!inner || words.push(...inner) > MAX_WORDS) return undefined;
  }
  return words;
}

function alternatives(text: string): string[] | undefined {
  const choices = [""];
  let depth = 0;
  for (const token of text.match(TOKEN) ?? []) {
    depth += Number(token === "{") - Number(token === "}");
    if (token === "," && depth === 0) choices.push("");
    else choices[choices.length - 1] += token;
  }
  return choices.length > 1 ? choices : undefined;
}

function sequence(text: string): string[] | undefined {
  const [, from, to = "", step = "1"] = /^(\d+|[a-z]|[A-Z])\.\.(\d+|[a-z]|[A-Z])(?:\.\.-?(\d+))?$/.exec(text) ?? [];
  if (from === undefined || /\d/.test(from) !== /\d/.test(to) || /[a-z]/.test(from) !== /[a-z]/.test(to))
    return undefined;
  if (!/\d/.test(from))
    return range(from.charCodeAt(0), to.charCodeAt(0), Number(step))?.map((code) => String.fromCharCode(code));
  const width = [from, to].some((end) => /^0\d/.test(end)) ? Math.max(from.length, to.length) : 0;
  return range(Number(from), Number(to), Number(step))?.map((number) => String(number).padStart(width, "0"));
}

/** The numbers from one to another, in either direction. Undefined if they are too many. */
export function range(from: number, to: number, step: number = 1): number[] | undefined {
  const length = Math.floor(Math.abs(to - from) / (step || 1)) + 1;
  if (!(length <= MAX_WORDS)) return undefined;
  return Array.from({ length }, (_, index) => from + Math.sign(to - from) * index * (step || 1));
}
