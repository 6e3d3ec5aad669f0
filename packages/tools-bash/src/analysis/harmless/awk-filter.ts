/** awk reaches files, commands and the environment only by these names, and by `>` or `|` after a `print`. */
const REACHES_OUT = /system|getline|extension|ENVIRON|ARGV|SYMTAB|@|\\\r?\n/;
const STRING = /"(?:[^"\\\n]|\\.)*"/y;
/** The awks disagree on a `/` or a `\` in brackets, so a regular expression with one is not read. */
const REGEX = /\/(?:[^/\\[\n]|\\.|\[\^?(?:\[:\w+:\]|\\[tnr.]|[^\]/\\[\n])+\])+\//y;
const BEFORE_REGEX = /(^|[{};,(!~&|\n])[ \t]*$/;
const BEFORE_DIVISION = /(\w+|[\])])[ \t]*$/;
/** After these, one awk or another takes a `/` for the start of a regular expression. */
const KEYWORD = /(print|printf|length|in|else|do|return|exit|case|delete|next|nextfile|break|continue|BEGIN|END)$/;
const MAX_PARSED_LENGTH = 4000;

/** Whether an awk program only reads its input and prints. */
export function isAwkFilter(program: string): boolean {
  const afterPrint = program.split("print").slice(1).join(" ").replaceAll("||", " ");
  if (!REACHES_OUT.test(program) && !/[>|]/.test(afterPrint)) return true;
  // The `>` may be a comparison, or stand in a string, as "system" does in /Filesystem/.
  const code = withoutLiterals(program);
  return code !== undefined && !REACHES_OUT.test(code) && !code.replaceAll("||", "").includes("|") && !redirects(code);
}

/** Whether an awk program has a loop or a function that its input may not bound. */
export function awkMayLoop(program: string): boolean {
  return /\b(while|func|function)\b|\bfor\s*\([^;)]*;\s*1?\s*;/.test(withoutLiterals(program) ?? program);
}

/** A program with `0` for each string and regular expression. Undefined unless every awk would find the same ones. */
function withoutLiterals(program: string): string | undefined {
  if (program.length > MAX_PARSED_LENGTH) return undefined;
  let code = "";
  for (let at = 0; at < program.length; ) {
    const character = program.charAt(at);
    const literal = character === '"' ? STRING : character === "/" && BEFORE_REGEX.test(code) ? REGEX : undefined;
    if (literal) {
      literal.lastIndex = at;
      if (!literal.test(program)) return undefined;
      at = literal.lastIndex;
      code += " 0 ";
      continue;
    }
    if ("#\\".includes(character) || (character === "/" && (program[at + 1] === "=" || !divides(code))))
      return undefined;
    code += character;
    at++;
  }
  return code;
}

/** Whether a `/` after this code is sure to be a division. */
function divides(code: string): boolean {
  const last = BEFORE_DIVISION.exec(code)?.[1];
  if (last !== ")") return last !== undefined && !KEYWORD.test(last);
  let [at, depth] = [code.lastIndexOf(")"), 1];
  while (depth > 0 && --at >= 0) depth += code[at] === ")" ? 1 : code[at] === "(" ? -1 : 0;
  return depth === 0 && !/(if|while|for|switch)\s*$/.test(code.slice(0, at));
}

/** Whether a `>` stands in a print statement, outside parentheses. */
function redirects(code: string): boolean {
  return [...code.matchAll(/print([^;}]*)/g)].some(([, rest = ""]) => {
    let depth = 0;
    return [...rest].some((character) => {
      depth += character === "(" ? 1 : character === ")" ? -1 : 0;
      return character === ">" && depth <= 0;
    });
  });
}
