import { listed } from "../argument-tests.ts";
import { type Argument, UNKNOWN } from "../expand-word.ts";
import type { HarmlessUse } from "./harmless-use.ts";

/** What follows an option's name in the table. */
export type OptionValue = "" | "=" | "==" | "=FILE" | "[=]";

/** An option as it was given, taken out of any cluster. */
export interface GivenOption {
  name: string;
  values: string[];
  takes: OptionValue;
}

/** Arguments that fit a harmless use, sorted by what they are. */
export interface MatchedUse {
  use: HarmlessUse;
  options: GivenOption[];
  /** The first operand, where that is a pattern or a script. */
  script?: string;
  /** The other operands. */
  operands: string[];
  /** How many of the script and the operands came before a `--`, if there was one. */
  beforeDashes?: number;
}

/** The options of a use, by name. */
export function optionsOf({ options = "", syntax }: HarmlessUse): Map<string, OptionValue> {
  const entries = (options.match(/\S+/g) ?? []).flatMap((entry) => {
    const [, name = "", takes = ""] = /^(.+?)(=FILE|==|=|\[=\]|)$/.exec(entry) ?? [];
    const whole = syntax?.wholeWords || name.startsWith("--") || name === "-NUM";
    const names = whole ? [name] : [...name.slice(1)].map((letter) => `-${letter}`);
    return names.map((each) => [each, takes as OptionValue] as const);
  });
  return new Map(entries);
}

/** Whether one of these options, with spaces between, was given. */
export function hasOption({ options }: MatchedUse, names = ""): boolean {
  return names === "always" || options.some(({ name }) => listed(names, name));
}

/** The values that were given for these options. */
export function valuesOf({ options }: MatchedUse, names = ""): string[] {
  return options.flatMap(({ name, values }) => (listed(names, name) ? values : []));
}

/** Reads arguments as the program would. Undefined unless the use allows every one of them. */
export function matchUse(use: HarmlessUse, args: readonly Argument[]): MatchedUse | undefined {
  if (!use.anyValues && args.some(({ text }) => text.includes(UNKNOWN))) return undefined;
  const allowed = optionsOf(use);
  const { wholeWords, optionsFirst, noOptions } = use.syntax ?? {};
  const match: MatchedUse = { use, options: [], operands: [] };
  const operands: Argument[] = [];
  const rest = args.toReversed();
  for (let word = rest.pop(); word; word = rest.pop()) {
    const ended = noOptions || match.beforeDashes !== undefined || (optionsFirst && operands.length > 0);
    if (ended || !(/^-./s.test(word.text) || allowed.has(word.text))) operands.push(word);
    else if (word.globbed) return undefined;
    else if (word.text === "--" && !wholeWords) match.beforeDashes = operands.length;
    else {
      const options = readOptions(word.text, rest, allowed, wholeWords);
      if (!options) return undefined;
      match.options.push(...options);
    }
  }

  // Which of a glob's matches comes first depends on the locale, so it may not stand where the order counts.
  if (use.script && !hasOption(match, use.script.instead)) {
    const script = operands.shift();
    if (!script || script.globbed || script.text.includes(UNKNOWN)) return undefined;
    match.script = script.text;
  }
  if (use.pattern && use.operands === "text" && operands.some(({ globbed }) => globbed)) return undefined;
  match.operands = operands.map(({ text }) => text);
  return fits(match) ? match : undefined;
}

/** The options in one word. Their values may be the next words, which are then taken off the end of `rest`. */
function readOptions(
  word: string,
  rest: Argument[],
  allowed: ReadonlyMap<string, OptionValue>,
  wholeWords = false,
): GivenOption[] | undefined {
  const withValues = (name: string, attached: string | undefined): GivenOption | undefined => {
    const takes = allowed.get(name);
    if (takes === undefined) return undefined;
    if (attached !== undefined) return takes === "" || takes === "==" ? undefined : { name, takes, values: [attached] };
    const next = Array.from({ length: takes === "==" ? 2 : Number(takes.startsWith("=")) }, () => rest.pop());
    const values = next.flatMap((value) => (value && !value.globbed ? value.text : []));
    return values.length === next.length ? { name, takes, values } : undefined;
  };
  if (allowed.has("-NUM") && /^-\d+$/.test(word)) return [{ name: word, takes: "", values: [] }];
  if (wholeWords || word.startsWith("--")) {
    const [, name = word, attached] = (!wholeWords && /^([^=]+)=(.*)$/s.exec(word)) || [];
    const option = withValues(name, attached);
    return option && [option];
  }
  const options: GivenOption[] = [];
  for (let index = 1; index < word.length; index++) {
    const name = `-${word[index]}`;
    const option = withValues(name, (allowed.get(name) && word.slice(index + 1)) || undefined);
    if (!option) return undefined;
    options.push(option);
    if (option.takes !== "") break;
  }
  return options;
}

function fits(match: MatchedUse): boolean {
  const { needs, values = {}, script, operands, pattern } = match.use;
  const scripts = match.script === undefined ? valuesOf(match, script?.instead) : [match.script];
  return (
    (needs === undefined || hasOption(match, needs)) &&
    Object.entries(values).every(([names, allowed]) => valuesOf(match, names).every((value) => allowed.test(value))) &&
    scripts.every((text) => script?.allowed?.(text) ?? true) &&
    (operands !== "none" || match.operands.length === 0) &&
    (pattern?.test(match.operands.join(" ")) ?? true)
  );
}
