import type { Command, Word } from "unbash";
import { fixWith, insert, type Rule, replace } from "../change.ts";
import type { Script } from "../script/script.ts";
import { isConstant, nameOf, parameterOf, partsOf, wordsOf } from "../script/tree.ts";
import { filledBy, type Mention } from "../script/variables.ts";

/** Signals whose numbers POSIX does not fix, but which are the same on Linux, macOS and the BSDs. */
const SIGNAL_NAMES: Readonly<Record<string, string>> = { 4: "ILL", 5: "TRAP", 8: "FPE", 11: "SEGV", 13: "PIPE" };

/** Adds `|| exit` to `cd`, or `|| return` where `exit` would end more than the script's author may want. */
export const guardChangeOfFolder: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  if (!command || !/^(cd|pushd|popd)$/.test(nameOf(command))) return "it is not a plain change of folder";
  if (!script.ownStatement(command)) return "it is part of a larger command, whose other parts would also exit";
  if (/2>|&>/.test(script.source(command))) return "its errors are hidden, so the script may be meant to go on";
  if (/\$\{?\?/.test(script.source(script.next(command) ?? command))) return "the script checks its status afterwards";
  const scope = script.above(command, "Function", "Subshell", "CommandExpansion");
  if (!scope && script.maybeSourced) return "the file may be sourced, and exit would then end the calling shell";
  const [keyword, what] = scope?.type === "Function" ? ["return", "function"] : ["exit", scope ? "subshell" : "script"];
  return {
    edits: [insert(command.end, ` || ${keyword}`)],
    effect: `the ${what} now stops if ${nameOf(command)} fails`,
  };
};

/** Adds `-r` to `read` where a backslash in the input cannot be meant as an escape. */
export const readRaw: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  if (!command?.name || nameOf(command) !== "read") return "it is not clear what it reads";
  const names = filledBy(command).map(({ text }) => text);
  const isUsed = (name: string): boolean =>
    script.isExported(name) || script.sharesShell || script.mentions(name).some(({ role }) => role === "used");
  const pipeline = script.above(command, "Pipeline");
  const readsNames = pipeline?.commands.some(
    (stage, at) => at === 0 && stage.type === "Command" && /^(find|ls)$/.test(nameOf(stage)),
  );
  const prompts = wordsOf(command).some(({ text }) => /^-\w*p$/.test(text));
  const onlyWaits = !(names.length > 0 ? names : ["REPLY"]).some(isUsed) && !script.above(command, "While");
  const edits = [insert(command.name.end, " -r")];
  if (onlyWaits) return { edits };
  if (readsNames || prompts) return { edits, effect: "read now keeps the backslashes in its input" };
  return "its input may use backslashes to escape characters or continue lines, which -r would stop";
};

/** Changes a trap's double quotes to single ones, if its variables keep their values until it runs. */
export const deferTrap: Rule = ({ finding, script, values }) => {
  const quoted = script.at(finding.offset, "DoubleQuoted");
  const word = quoted && script.parent(quoted);
  if (!quoted || word?.type !== "Word" || word.text !== quoted.text) return "it may be meant to use today's values";
  if (/['\\]/.test(quoted.text)) return "its own quotes would have to change";
  let text = "";
  for (const part of quoted.parts) {
    if (part.type === "Literal") {
      text += part.text;
      continue;
    }
    const name = /^\$\{?\w+\}?$/.test(part.text) ? (parameterOf(part) ?? "") : "";
    const [assignment, ...others] = script.mentions(name).filter(({ role }) => role !== "used");
    const isSetOnce = assignment?.role === "assigned" && others.length === 0 && assignment.pos < word.pos;
    const isSettled = isSetOnce && !script.above(assignment.node, "Function", "For", "While") && !script.sharesShell;
    const { kind, empty } = values.of(part);
    if (!isSettled) return `${part.text} may have another value by the time the trap runs`;
    if (kind !== "one" || empty === "meant" || /(^|[;&|])\s*$/.test(text))
      return `${part.text} may hold code or several words`;
    text += `"${part.text}"`;
  }
  return fixWith(replace(word, `'${text}'`));
};

/** Writes the signals of a trap as POSIX does: `INT`, not `SIGINT`, `int` or a number that differs between systems. */
export const nameSignals: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  if (!word || !isConstant(word)) return undefined;
  const name = finding.code === 2172 ? SIGNAL_NAMES[word.value] : word.value.toUpperCase().replace(/^SIG/, "");
  return name ? fixWith(replace(word, name)) : `signal ${word.value} is not the same one on every system`;
};

/** `find | xargs` gets `-print0` and `-0`. */
export const separateNamesByNul: Rule = ({ finding, script }) => {
  const find = script.at(finding.offset, "Command");
  const pipeline = find && script.parent(find);
  const xargs =
    pipeline?.type === "Pipeline" ? pipeline.commands[pipeline.commands.indexOf(find as Command) + 1] : undefined;
  if (!find || nameOf(find) !== "find" || xargs?.type !== "Command" || !xargs.name || nameOf(xargs) !== "xargs")
    return undefined;
  const words = wordsOf(find);
  const prints = words.filter(({ text }) => text === "-print");
  const has = (pattern: RegExp): boolean => words.some(({ value }) => pattern.test(value));
  if (has(/^-(f?printf|f?ls|exec|execdir|ok|delete|quit)$/) || /\s-[dEeLl]/.test(leadingOptions(xargs))) {
    return "find prints more than names here, or xargs reads them in a way of its own";
  }
  if (prints.length === 0 && has(/^(-or?|,)$/)) return "-print0 would apply to one branch of its -o only";
  const edits =
    prints.length > 0 ? prints.map(({ end }) => insert(end, "0")) : [insert((words.at(-1) ?? find).end, " -print0")];
  return fixWith(...edits, insert(xargs.name.end, " -0"));
};

function leadingOptions(command: Command): string {
  return (
    /^\S+(\s+-\S+(\s+[^\s-]{1,2}(?=\s))?)*/.exec(
      [command.name, ...command.args].map((word) => word?.text).join(" "),
    )?.[0] ?? ""
  );
}

/** `for f in $(ls *.txt)` loops over the glob, and skips it when nothing matches, as `ls` did. */
export const loopOverGlob: Rule = ({ finding, script }) => {
  const loop = script.at(finding.offset, "For");
  const [word, other] = loop?.wordlist ?? [];
  const [ls, ...more] = word ? script.all("Command", word) : [];
  const [glob, extra] = ls ? wordsOf(ls) : [];
  const first = loop?.body.commands[0];
  // For a folder, `ls` lists the contents and a glob does not. A pattern with an extension is assumed to match files.
  const namesFiles = !glob || (/\*[^/]*\.\w+$/.test(glob.text) && partsOf(glob).some(({ type }) => type === "Glob"));
  if (!loop || !word || !ls || other || more.length > 0 || extra || !namesFiles || !first || partsOf(word).length > 1) {
    return "a glob would give other names, or another order, than this ls";
  }
  const skip = `[ -e "$${loop.name.text}" ] || continue${script.separator(first)}`;
  return fixWith(replace(word, glob?.text ?? "*"), insert(first.pos, skip));
};

/** Puts `true` before a redirection that has no command. With `:`, a failed redirection would end a POSIX shell. */
export const addEmptyCommand: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  if (!command || command.name || script.parent(command)?.type === "Pipeline") return "a command may be missing here";
  return fixWith(insert(command.pos, "true "));
};

/** `set x y` becomes `set -- x y`, where the script goes on to use its arguments. */
export const markArguments: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  const [first] = command ? wordsOf(command) : [];
  const isPlaceholder = first && /^(x|X|_|fnord|dummy)$/.test(first.text) && script.mentions(first.text).length === 0;
  return isPlaceholder ? fixWith(insert(first.pos, "-- ")) : undefined;
};

/** Adds `:?` to a variable, so that `rm -r "$dir/"` cannot become `rm -r /`. */
export const requireValue: Rule = ({ finding, script }) => {
  const word = script.at(finding.offset, "Word");
  const [part] = word ? expansionsIn(script, word) : [];
  const name = part && /^\$\{?(\w+)\}?$/.exec(script.source(part))?.[1];
  if (!part || !name) return undefined;
  return { edits: [replace(part, `\${${name}:?}`)], effect: `the script now stops if $${name} is empty` };
};

function expansionsIn(script: Script, word: Word): { pos: number; end: number }[] {
  return [...script.all("SimpleExpansion", word), ...script.all("ParameterExpansion", word)].sort(
    (a, b) => a.pos - b.pos,
  );
}

export const replaceOldGrep: Rule = ({ finding, script }) => {
  const name = script.at(finding.offset, "Command")?.name;
  const flag = { egrep: "-E", fgrep: "-F" }[name?.text ?? ""];
  const isRedefined = script.all("Function").some((each) => /^[ef]?grep$/.test(each.name.value));
  return name && flag && !isRedefined ? fixWith(replace(name, `grep ${flag}`)) : "it is not called in the usual way";
};

/** In arithmetic, `$x` inserts the variable's text and `x` uses its value. The two agree only for a single number. */
export const dropDollar: Rule = ({ finding, script, suggested }) => {
  const [text = "", ...names] =
    /^\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})(?![\w$#])/.exec(script.text.slice(finding.offset)) ?? [];
  const name = names.join("");
  if (name === "" || /[\w#]/.test(script.text[finding.offset - 1] ?? "")) return "it is more than a plain variable";
  const isExpression = ({ node }: Mention): boolean =>
    node.type === "Assignment" && /^\w+=["']?[\w${} ]+[-+*/%]/.test(node.text.replace(/\$\(.*|`.*/s, ""));
  if (script.mentions(name).some(isExpression))
    return `$${name} may hold an expression, which would then bind differently`;
  const isSubscript = /\[[^\]\n]*$/.test(
    script.text.slice(script.text.lastIndexOf("\n", finding.offset), finding.offset).replace(/(^|\s)\[+\s/g, ""),
  );
  const mayHaveKeys = script.sharesShell || /\b(declare|typeset|local|readonly)\s.*-\w*[An]/.test(script.text);
  return isSubscript && mayHaveKeys
    ? "it may be the key of an associative array"
    : {
        edits:
          suggested.length > 0 ? suggested : [{ pos: finding.offset, end: finding.offset + text.length, text: name }],
      };
};
