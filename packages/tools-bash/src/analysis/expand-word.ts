import { fallBackTo } from "@gaia/core";
import type { CommandExpansionPart, WordPart } from "unbash";
import { pathFrom } from "./shell-paths.ts";
import type { KnownVariable, ShellView } from "./shell-view.ts";
import type { ShellWord } from "./shell-word.ts";

/** Stands for text that is only known when the command runs. No real argument can hold it. */
export const UNKNOWN = "\0";
/** Stands for any wildcard. A command that holds this character is never analysed. */
const WILDCARD = "\x01";
export const MAX_ARGUMENTS = 2000;

/** A word as the program would get it. */
export interface Argument {
  text: string;
  /** Whether a glob gave it. */
  globbed: boolean;
}

export interface Expansion {
  args: Argument[];
  /** The folders whose names the globs went through. */
  listed: string[];
  /** Whether some of the arguments come from a list of names, which may turn out empty. */
  fromList?: true;
}

/**
 * What bash would make of some words in a folder, or undefined when there is no telling. `?` and `[ab]` count as `*`,
 * so a glob may give more names than bash would, but never fewer.
 */
export async function expandWords(
  words: readonly ShellWord[],
  folder: string | undefined,
  view: ShellView,
): Promise<Expansion | undefined> {
  const expansion: Expansion = { args: [], listed: [] };
  for (const word of words) {
    const names = word.names ?? (await namesBehind(word, folder, view));
    if (names) {
      // An empty list must not pass where a word's place counts, either.
      const given = names.length > 0 ? names : ["/dev/null"];
      expansion.args.push(...given.map((text) => ({ text, globbed: true })));
      expansion.fromList = true;
      continue;
    }
    const texts = spellings(word, folder, view);
    if (!texts) return undefined;
    // Like a glob's matches, a loop's values are not one word that is sure to stand in one place.
    const looped = (word.parts ?? []).flatMap(innerParts).some((part) => knownVariable(part, view)?.loops);
    for (const { pattern, literal } of texts) {
      const matches = pattern.includes(WILDCARD) ? await glob(pattern, folder, view, expansion.listed) : [];
      if (!matches) return undefined;
      // Bash passes a glob on as written when it matches nothing, and it may match less than it does here.
      const asWritten = matches.length === 0 || /[?[]/.test(literal) ? [literal] : [];
      expansion.args.push(
        ...[...matches, ...asWritten].map((text) => ({ text, globbed: looped || matches.length > 0 })),
      );
      if (expansion.args.length > MAX_ARGUMENTS) return undefined;
    }
    // What is not quoted can split, so two words stand for any number.
    if (!word.single && texts[0]?.literal.includes(UNKNOWN)) expansion.args.push({ text: UNKNOWN, globbed: false });
  }
  return expansion;
}

/** Whether a name fits a pattern, given as the pieces between its wildcards. */
export function fitsPieces(name: string, [first = "", ...others]: readonly string[]): boolean {
  const last = others.pop();
  if (last === undefined) return name === first;
  let end = first.length;
  for (const piece of others) {
    const found = name.indexOf(piece, end);
    if (found < 0) return false;
    end = found + piece.length;
  }
  return name.startsWith(first) && name.slice(end).endsWith(last);
}

/** The substitution that is all of a word, in quotes or not. */
export function soleSubstitution({ parts = [] }: ShellWord): CommandExpansionPart | undefined {
  const [only, ...more] = parts.flatMap(innerParts);
  return only?.type === "CommandExpansion" && more.length === 0 && parts.length === 1 ? only : undefined;
}

async function namesBehind(
  word: ShellWord,
  folder: string | undefined,
  { namesOf }: ShellView,
): Promise<string[] | undefined> {
  const only = soleSubstitution(word);
  return only && folder !== undefined ? namesOf?.(only, only !== word.parts?.[0], folder) : undefined;
}

interface Spelling {
  /** With `WILDCARD` for each wildcard. */
  pattern: string;
  literal: string;
}

/** A word after the expansion of braces, `~` and variables. */
function spellings(word: ShellWord, folder: string | undefined, view: ShellView): Spelling[] | undefined {
  let found: Spelling[] = word.parts ? [{ pattern: "", literal: "" }] : [{ pattern: word.value, literal: word.value }];
  for (const part of word.parts ?? []) {
    const choices = alternatives(part, folder, view);
    if (!choices || found.length * choices.length > MAX_ARGUMENTS) return undefined;
    found = found.flatMap(({ pattern, literal }) =>
      choices.map((choice) => ({
        pattern: pattern + (part.type === "Glob" ? WILDCARD : choice),
        literal: literal + choice,
      })),
    );
  }
  if (!word.tilde) return found;
  const start = word.parts?.[0]?.text ?? word.text;
  if (word.text !== "~" && !start.startsWith("~/")) return undefined;
  return found.map(({ pattern, literal }) => ({
    pattern: view.home + pattern.slice(1),
    literal: view.home + literal.slice(1),
  }));
}

function alternatives(part: WordPart, folder: string | undefined, view: ShellView): string[] | undefined {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
      return [part.value];
    case "AnsiCQuoted":
      // Other escapes can make bytes that are no text.
      return /\\[^nrt\\']/.test(part.text) ? undefined : [part.value];
    case "DoubleQuoted":
      return part.parts.reduce<string[] | undefined>(
        (starts, inner) => {
          const ends = inner.type === "Literal" ? [inner.value] : variable(inner, folder, view);
          if (!starts || starts.length * ends.length > MAX_ARGUMENTS) return undefined;
          return starts.flatMap((start) => ends.map((end) => start + end));
        },
        [""],
      );
    case "Glob":
      return view.usualGlobs && !/[/$`]/.test(part.text) ? [part.text] : undefined;
    case "ExtendedGlob":
    case "LocaleString":
      return undefined;
    case "BraceExpansion":
      return /^\{[\w./-]+(,[\w./-]+)+\}$/.test(part.text) ? part.text.slice(1, -1).split(",") : undefined;
    case "ProcessSubstitution":
      return part.operator === "<" ? ["/dev/stdin"] : undefined;
    default: {
      const values = variable(part, folder, view);
      return values.every((value) => /^[\w./-]+$/.test(value)) ? values : [UNKNOWN];
    }
  }
}

function variable(part: WordPart, folder: string | undefined, view: ShellView): string[] {
  const { text } = part;
  if (/^\$(HOME|\{HOME\})$/.test(text)) return [view.env.HOME ?? UNKNOWN];
  if (/^\$(PWD|\{PWD\}|\(pwd\))$/.test(text)) return [folder ?? UNKNOWN];
  return knownVariable(part, view)?.values ?? [/^\$[?#]$/.test(text) ? "0" : UNKNOWN];
}

function knownVariable({ type, text }: WordPart, { variables }: ShellView): KnownVariable | undefined {
  if (type === "CommandExpansion") return variables?.get(text);
  const [, bare, braced] = type.endsWith("Expansion") ? (/^\$(?:(\w+)|\{(\w+)\})$/.exec(text) ?? []) : [];
  return variables?.get(bare ?? braced ?? "");
}

function innerParts(part: WordPart): readonly WordPart[] {
  return part.type === "DoubleQuoted" ? part.parts : [part];
}

async function glob(
  pattern: string,
  folder: string | undefined,
  view: ShellView,
  listed: string[],
): Promise<string[] | undefined> {
  const { workspace } = view;
  // On Windows, the top of the shell's tree holds the drives, which no listing shows.
  if (pattern.includes(UNKNOWN) || (view.gitBash && /^\/+[^/]*\x01|\x01.*\\/s.test(pattern))) return undefined;
  // `new/..` leads nowhere now, but will once an earlier part of the command has made that folder.
  const climbs = pattern.split("/").includes("..");
  if (climbs && pattern.indexOf(WILDCARD) < pattern.lastIndexOf("..")) return undefined;
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const parents = paths.map((path) => (index === 0 ? path : `${path}/`));
    paths = segment.includes(WILDCARD) ? [] : parents.map((parent) => parent + segment);
    for (const parent of segment.includes(WILDCARD) ? parents : []) {
      const place = pathFrom(folder, parent, view);
      if (place === undefined) return undefined;
      const entries = await workspace.list(place).catch(fallBackTo(undefined));
      if (!entries && climbs) return undefined;
      if (!entries) continue;
      listed.push(place);
      // Before version 5.2, bash lets `.*` match these two.
      const names = [".", "..", ...entries.map(({ name }) => name)].filter(
        (name) => name.startsWith(".") === segment.startsWith(".") && fitsPieces(name, segment.split(WILDCARD)),
      );
      // A name that is not UTF-8 cannot be looked up again.
      if (paths.length + names.length > MAX_ARGUMENTS || names.some((name) => name.includes("\uFFFD")))
        return undefined;
      paths.push(...names.map((name) => parent + name));
    }
  }
  const places = paths.map((path) => pathFrom(folder, path, view));
  if (!places.every((place) => place !== undefined)) return undefined;
  const found = await Promise.all(
    places.map((place) => workspace.stat(place, { followLinks: false }).catch(fallBackTo(undefined))),
  );
  return paths.filter((_, index) => found[index]);
}
