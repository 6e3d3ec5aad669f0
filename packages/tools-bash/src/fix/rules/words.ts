import { fixWith, type Rule, replace, surround } from "../change.ts";
import { mayBeSetOutside } from "../script/assignments.ts";
import { nameOf, parameterOf, partsOf } from "../script/tree.ts";

/** Quotes an expansion in a pattern, if the script's own text shows that it holds no wildcard. */
export const quoteInPattern: Rule = ({ finding, script, values }) => {
  const part = script.at(finding.offset, "SimpleExpansion", "ParameterExpansion");
  if (!part || part.pos !== finding.offset) return "it may be meant to match as a pattern";
  const isLiteral = (name: string, depth: number): boolean => {
    const assignments = script.mentions(name).filter(({ role }) => role !== "used" && role !== "named");
    const isText = ({ node }: (typeof assignments)[number]): boolean =>
      node.type === "Assignment" &&
      !/`|\$\(|\\/.test(node.text) &&
      [...node.text.matchAll(/\$\{?([\w@*]+)/g)].every(([, inner = ""]) => depth < 3 && isLiteral(inner, depth + 1));
    return (
      /^(HOME|PWD)$/.test(name) ||
      (assignments.length > 0 && assignments.every(isText) && !mayBeSetOutside(script, name, part))
    );
  };
  const isPlain = values.of(part).kind !== "pattern" && isLiteral(parameterOf(part) ?? "", 0);
  return isPlain ? fixWith(...surround(part, '"', '"')) : `${part.text} may be meant to match as a pattern`;
};

/** Quotes a pattern that is assigned or meant for a program. Unquoted, it only got through if no file matched it. */
export const quoteForProgram: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  return word && /^[^\s'"\\$`~{]+$/.test(word.text) ? fixWith(...surround(word, "'", "'")) : undefined;
};

/** The arguments of `:` are thrown away, so quotes change nothing. */
export const quoteDefault: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "ParameterExpansion");
  return part && !/['\\~]/.test(part.text) ? fixWith(...surround(part, '"', '"')) : "quotes would change its default";
};

/** Replaces `$@` with `$*` where the arguments are joined into one string anyway. */
export const joinArguments: Rule = ({ finding, script }) => {
  const holder = finding.code === 2124 ? script.at(finding.offset, "Assignment") : script.at(finding.offset, "Word");
  const command = holder && script.parent(holder);
  const isJoined = holder?.type === "Assignment" || (command?.type === "Command" && nameOf(command) === "echo");
  if (!holder || !isJoined) return "the command gets several arguments here, and may rely on that";
  if (script.separatorSettings().length > 0) {
    return "the script sets IFS, which $* would put between the arguments";
  }
  const expansions = [...script.all("SimpleExpansion", holder), ...script.all("ParameterExpansion", holder)];
  const edits = expansions.flatMap((part) => {
    const at = /^\$\{?(\w+\[)?(?=@)/.exec(part.text)?.[0].length;
    const isOwn = script.above(part, "Command") === command;
    return at && isOwn ? [replace({ pos: part.pos + at, end: part.pos + at + 1 }, "*")] : [];
  });
  const effect = "if a script that shares this shell sets IFS, that now joins the arguments in place of a space";
  return script.sharesShell ? { edits, effect } : { edits };
};

/** Quotes braces that are meant as plain text. */
export const quoteBraces: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  const isText =
    word &&
    partsOf(word).every(({ type }) => type !== "BraceExpansion") &&
    !/^[{}]$|\}$/.test(word.text.replace(/\{.*\}/, ""));
  if (!isText) return "a `;` or a line break may be missing before the brace";
  const { offset } = finding;
  const pair = [...word.text.matchAll(/\{[\w.@^-]*\}/g)].find(
    ({ index, 0: text }) => offset === word.pos + index || offset === word.pos + index + text.length - 1,
  );
  if (!pair) return fixWith({ pos: offset, end: offset, text: "\\" });
  return fixWith(...surround({ pos: word.pos + pair.index, end: word.pos + pair.index + pair[0].length }, "'", "'"));
};

/** Backticks become `$( )`, without the escapes that only backticks need. */
export const replaceBackticks: Rule = ({ finding, script }) => {
  const part = script.at(finding.offset, "CommandExpansion");
  if (!part?.text.startsWith("`") || part.pos !== finding.offset) return "its backticks are nested in others";
  const body = part.text.slice(1, -1);
  if (/(^|\s)#[^\n]*$|<</.test(body)) return "a comment or here-document in the backticks would swallow the `)`";
  const inQuotes = script.parent(part)?.type === "DoubleQuoted";
  if (body.includes('\\"') && !inQuotes && script.above(part, "DoubleQuoted", "HereDocBody")) {
    return "shells differ on the escaped quotes in these backticks";
  }
  const escapes = [...body.matchAll(/\\(.)/gs)].filter(([, next = ""]) => (inQuotes ? '\\`$"' : "\\`$").includes(next));
  const at = (pos: number): { pos: number; end: number } => ({ pos, end: pos + 1 });
  return fixWith(
    replace(at(part.pos), body.startsWith("(") ? "$( " : "$("),
    ...escapes.map(({ index }) => replace(at(part.pos + 1 + index), "")),
    replace(at(part.end - 1), ")"),
  );
};
