import type { Assignment, Command } from "unbash";
import { fixWith, insert, type Rule, replace, surround } from "../change.ts";
import type { Script } from "../script/script.ts";
import { type NodeOf, nameOf, wordsOf } from "../script/tree.ts";
import type { Mention } from "../script/variables.ts";

/** Variables that the shell or other programs read, so that their name matters. */
const SPECIAL = /^(IFS|PATH|CDPATH|HOME|PWD|OPTIND|OPTARG|REPLY|TZ|TERM|TMPDIR|LANG\w*|LC_\w+|LD_\w+|\w+_proxy|PS\d)$/;
const UNMASKS = "the script, or one that shares its shell, may start to act on a failure that is ignored today";
const READS_STATUS = "its value reads the status of the command before, which a new line would replace";

/** `local x=$(cmd)` becomes `local x` and `x=$(cmd)`. */
export const splitDeclaration: Rule = ({ finding, script }) => {
  const assignment = script.at(finding.offset, "Assignment");
  const command = assignment && script.parent(assignment);
  if (!assignment || command?.type !== "Command") return undefined;
  if (unmasksFailure(script, command)) return UNMASKS;
  const flags = wordsOf(command).filter(({ text }) => text.startsWith("-"));
  const assignments = command.args.filter((arg) => arg.type === "Assignment");
  const isPlain = script.ownStatement(command) && command.prefix.length + command.redirects.length === 0;
  if (!isPlain || assignments.some(({ index, append }) => index || append)) return "it is part of a larger command";
  const keyword = nameOf(command);
  const isGlobal = keyword === "export" || keyword === "readonly";
  // `export` and `readonly` are put after the assignment, so with those a value may read its own variable.
  if (readsEarlierValue(script, command, !isGlobal)) return "its value reads a variable that the same line declares";
  if ((!isGlobal || assignments.length > 1) && readsStatus(script, command)) return READS_STATUS;
  const hidden = isGlobal ? undefined : assignments.find(({ name }) => isSeenByValue(script, command, name));
  if (hidden) return `the command in its value may read the outer ${hidden.name}, which would be hidden by then`;
  const names = command.args
    .filter((arg) => !flags.includes(arg as never))
    .map((arg) => ("name" in arg ? arg.name : arg.text));
  const letters = flags.map(({ text }) => text.slice(1)).join("");
  if (/[^rxi]/.test(letters)) return "its options bear on how the value is assigned";
  const declaration = [keyword, ...(/[xi]/.test(letters) ? [`-${letters.replace("r", "")}`] : []), ...names].join(" ");
  const assigning = assignments.map(({ text }) => text);
  const lines = isGlobal ? [...assigning, declaration] : [declaration, ...assigning];
  if (letters.includes("r")) lines.push(`readonly ${names.join(" ")}`);
  return fixWith(replace(command, lines.join(script.separator(command))));
};

/** Drops `local`. If anything else uses the variable's name, the function's name is put in front of it. */
export const dropLocal: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  const definition = command && script.above(command, "Function");
  if (!command || !definition) return "it is outside a function";
  const hasOptions = command.args.some((arg) => arg.type === "Word" && !/^[A-Za-z_]\w*$/.test(arg.text));
  const isArray = command.args.some((arg) => arg.type === "Assignment" && (arg.index || arg.value.type !== "Word"));
  if (hasOptions || isArray || command.args.length === 0) return "it takes options or arrays, which sh does not have";
  if (command.args.length > 1 && !script.ownStatement(command)) return "it is part of a larger command";
  if (script.reachedFrom(definition).has(definition))
    return "the function may call itself, so each call needs its own variable";
  if (unmasksFailure(script, command)) return UNMASKS;
  if (readsEarlierValue(script, command, true)) return "its value reads a variable that the same line declares";
  if (command.args.length > 1 && readsStatus(script, command)) return READS_STATUS;
  const scopes = [definition, ...script.reachedFrom(definition)];
  if (script.calls(".", "source").some((source) => scopes.some((scope) => script.contains(scope, source))))
    return "the function sources a file, which may set or read the variable";

  const fix = fixWith();
  const lines: string[] = [];
  for (const arg of command.args) {
    const name = arg.type === "Assignment" ? arg.name : arg.text;
    const own = script.mentions(name).filter(({ node }) => script.contains(definition, node));
    const obstacle = obstacleToGlobal(script, definition, command, name, own);
    if (obstacle) return obstacle;
    const unique = globalName(script, definition, name);
    lines.push(arg.type === "Assignment" ? unique + arg.text.slice(name.length) : `unset ${unique}`);
    const later = unique === name ? [] : own.filter(({ pos }) => pos >= command.end);
    fix.edits.push(...later.map(({ pos }) => replace({ pos, end: pos + name.length }, unique)));
  }
  const merged = lines.join("\0").replace(/(?<=(?:^|\0)unset [\w \0]+)\0unset /g, " ");
  return fixWith(replace(command, merged.replaceAll("\0", script.separator(command))), ...fix.edits);
};

function obstacleToGlobal(
  script: Script,
  definition: NodeOf<"Function">,
  command: Command,
  name: string,
  own: readonly Mention[],
): string | undefined {
  const isRead = own.some(({ role }) => role === "used");
  if (SPECIAL.test(name) || script.isExported(name) || !isRead) return `other programs or scripts may read ${name}`;
  const block = script.above(command, "CompoundList") ?? definition;
  if (own.some(({ pos, node }) => pos < command.pos || !script.contains(block, node))) {
    return `the function also uses ${name} where it may not be local`;
  }
  const code = script.source(definition).replace(/^\s*#.*/gm, "");
  const written = code.match(new RegExp(`\\$\\{?[#!]?${name}\\b`, "g"))?.length ?? 0;
  const parsed = own.filter(({ pos }) => /\$\{?[#!]?$/.test(script.text.slice(Math.max(0, pos - 3), pos))).length;
  const isHidden = written !== parsed || /\b(eval|let)\b|\$\{!/.test(code);
  if (isHidden && globalName(script, definition, name) !== name)
    return `${name} may be named in code that is built as text`;
  const user = [...script.reachedFrom(definition)].find(
    (callee) => mentionsIn(script, callee, name).length > 0 && !startsByDeclaring(script, callee, name),
  );
  return user && `${user.name.value} uses this function's ${name}`;
}

/** The name itself if no other code can see the variable, else one that starts with the function's name. */
function globalName(script: Script, definition: NodeOf<"Function">, name: string): string {
  const others = script.mentions(name).filter(({ node }) => !script.contains(definition, node));
  // A name in capitals may be in the environment, where an assignment would reach the programs that run later.
  const isShared = others.length > 0 || script.sharesShell || /^[A-Z_\d]+$/.test(name);
  if (!isShared) return name;
  let unique = `${definition.name.value.replace(/\W/g, "_").replace(/^[_\d]+/, "")}_${name}`;
  while (new RegExp(`\\b${unique}\\b`).test(script.text)) unique += "_";
  return unique;
}

function mentionsIn(script: Script, definition: NodeOf<"Function">, name: string): Mention[] {
  return script.mentions(name).filter(({ node }) => script.contains(definition, node));
}

function startsByDeclaring(script: Script, definition: NodeOf<"Function">, name: string): boolean {
  const [first] = mentionsIn(script, definition, name);
  const command = first && script.parent(first.node);
  return command?.type === "Command" && nameOf(command) === "local" && !readsEarlierValue(script, command, true);
}

/**
 * Whether splitting a declaration would expose a failure. A declaration always succeeds, while a plain assignment has
 * the status of its command substitution.
 */
function unmasksFailure(script: Script, command: Command): boolean {
  return script.mayFail(command) && (script.stopsOnError || script.sharesShell || script.statusIsRead(command));
}

function readsStatus(script: Script, command: Command): boolean {
  return /\$\{?(\?|_\b|PIPESTATUS\b)/.test(script.source(command));
}

/** Whether a program or function that a declaration runs may read a variable. */
function isSeenByValue(script: Script, command: Command, name: string): boolean {
  const called = new Set(script.all("Command", command).map(nameOf));
  const functions = script.all("Function").filter((each) => called.has(each.name.value));
  const reads = (callee: NodeOf<"Function">): boolean =>
    mentionsIn(script, callee, name).length > 0 && !startsByDeclaring(script, callee, name);
  return SPECIAL.test(name) || functions.flatMap((each) => [each, ...script.reachedFrom(each)]).some(reads);
}

/** Whether a value reads a variable that the same declaration sets. Bash expands all values before it assigns any. */
function readsEarlierValue(script: Script, command: Command, ownToo: boolean): boolean {
  return command.args.some((arg) => {
    const name = arg.type === "Assignment" ? arg.name : arg.text;
    const isInside = ({ role, pos }: Mention): boolean =>
      role === "used" && pos < command.end && pos >= (ownToo ? command.pos : arg.end);
    return script.mentions(name).some(isInside);
  });
}

/** `declare x=1` outside a function is a plain assignment, and inside one is `local`. */
export const replaceDeclare: Rule = ({ finding, script }) => {
  const command = script.at(finding.offset, "Command");
  if (!command?.name || !/^(declare|typeset)$/.test(nameOf(command))) return "sh has no such command";
  const [flag, ...more] = wordsOf(command).map(({ text }) => text);
  const [first, second] = command.args.filter((arg) => arg.type === "Assignment");
  const keyword = flag === undefined ? "" : { "-r": "readonly ", "-x": "export " }[flag];
  if (!first || second || more.length > 0 || keyword === undefined || first.value.type !== "Word") {
    return "sh has no arrays and no attributes for variables";
  }
  if (script.above(command, "Function")) return "it makes a local variable; `local` can be ported";
  return unmasksFailure(script, command) ? UNMASKS : fixWith(replace({ pos: command.pos, end: first.pos }, keyword));
};

/** Renames an unused field of `read`, or an unused loop counter, to the customary `_`. */
export const nameUnused: Rule = ({ finding, script }) => {
  const name = /^\w+/.exec(finding.message)?.[0] ?? "";
  const mentions = script.mentions(name);
  const isPlaceholder = mentions.length > 0 && mentions.every(({ role }) => role === "input" || role === "loop");
  if (!isPlaceholder) return "only you can tell whether it is a leftover, a typo, or read by another script";
  const isIndirect = /\beval\b|\$\{!/.test(script.text) || new RegExp(`\\$\\{?${name}\\b`).test(script.text);
  const isLocalToRead = /^[a-z]/.test(name) && !script.sharesShell;
  if (
    isIndirect ||
    !isLocalToRead ||
    script.isExported(name) ||
    script.mentions("_").some(({ role }) => role === "used")
  ) {
    return "another script, or code that is built as text, may read it";
  }
  return fixWith(...mentions.map(({ pos }) => replace({ pos, end: pos + name.length }, "_")));
};

/** `a= b=` becomes `a='' b=''`. In `a= text` the space is probably a typo, which only the author can confirm. */
export const showEmptyValue: Rule = ({ finding, script }) => {
  const assignment = script
    .all("Assignment")
    .find(({ end, text }) => text.endsWith("=") && Math.abs(end - finding.offset) <= 1);
  const command = assignment && script.parent(assignment);
  if (!assignment || command?.type !== "Command") return undefined;
  const isForCommand = /^[A-Z_]+$/.test(assignment.name) && /^[a-z][\w-]*$/.test(command.name?.text ?? "");
  const isRead = script.mentions(assignment.name).some(({ role }) => role === "used");
  const runsCommand = command.name && command.prefix.at(-1) === assignment;
  if (runsCommand && (!isForCommand || (isRead && command.args.length === 0))) return undefined;
  return fixWith(insert(assignment.end, "''"));
};

/** `pager=less` becomes `pager="less"`. */
export const quoteCommandName: Rule = ({ finding, script }) => {
  const assignment = script.at(finding.offset, "Assignment");
  const command = assignment && script.parent(assignment);
  if (!assignment || command?.type !== "Command" || command.name)
    return "it may be meant to assign the command's output";
  return fixWith(...surround(assignment.value, '"', '"'));
};

/** `x+=more` becomes `x=${x}more`. */
export const replaceAppend: Rule = ({ finding, script }) => {
  const assignment: Assignment | undefined = script.at(finding.offset, "Assignment");
  if (!assignment?.append) return undefined;
  const { name, value, index } = assignment;
  const isTyped = script
    .calls("declare", "typeset", "local")
    .some((each) => /\s-\w*[iaA]/.test(script.source(each)) && script.source(each).includes(name));
  if (index || value.type !== "Word" || isTyped) return "it adds to an array or a number, which sh does not have";
  const old = `\${${name}${script.hasOption("u", "nounset") ? "-" : ""}}`;
  const opensQuote = value.text.startsWith('"');
  return fixWith(
    replace({ pos: assignment.pos, end: value.pos + (opensQuote ? 1 : 0) }, `${name}=${opensQuote ? '"' : ""}${old}`),
  );
};
