import type { SyntaxNode } from "unbash";
import { type Edit, Lines } from "../lint/lines.ts";
import { replace } from "./change.ts";
import type { Script } from "./script/script.ts";
import { asOneWord, isExpansion, nameOf, parameterOf, partsOf, wordsOf } from "./script/tree.ts";

const BASH_SYNTAX =
  /^(TestCommand|ArithmeticCommand|ArithmeticFor|ArrayValue|HereString|ProcessSubstitution|ExtendedGlob|AnsiCQuoted|BraceExpansion|Select|Coproc|Time|Replace|Slice|CaseModification|Transform|Names)$/;
const BASH_COMMANDS =
  /^(local|declare|typeset|let|source|shopt|mapfile|readarray|pushd|popd|dirs|compgen|complete|builtin|caller|disown|enable)$/;
const BASH_VARIABLES = /^(BASH\w*|FUNCNAME|PIPESTATUS|S?RANDOM|SECONDS|EPOCH\w+|E?UID|OSTYPE|SHLVL)$/;

/** Finds what only bash can run, even where a directive or a setting hides it from ShellCheck. */
export function bashOnlyRemains(script: Script): string | undefined {
  const needsBash = (node: SyntaxNode): boolean => {
    if (node.type === "Redirect") return node.operator.startsWith("&");
    if (node.type === "Assignment") return Boolean(node.append || node.index);
    if (node.type === "Function") return script.source(node).startsWith("function ");
    if (node.type === "ParameterExpansion" && (node.index || node.prefix === "!")) return true;
    if (node.type !== "Command") {
      const name = parameterOf(node) ?? "";
      return (
        BASH_SYNTAX.test(node.type) ||
        (BASH_VARIABLES.test(name) && script.mentions(name).every(({ role }) => role === "used"))
      );
    }
    const line = [nameOf(node), ...wordsOf(node).map(({ text }) => text)].join(" ");
    // Only bash looks for a sourced file in the current folder.
    if (/^\. ["']?[\w.-]+["']?$/.test(line)) return true;
    return BASH_COMMANDS.test(nameOf(node)) || /^(set .*pipefail|echo -[nE]*e|read( -r)?$|(\[|test) .* == )/.test(line);
  };
  const found = script.nodes.find(needsBash);
  return found && `line ${new Lines(script.text).lineAt(found.pos)} still needs bash`;
}

/** Dash's `echo` reads the backslashes in a value as escapes, and bash's does not, so values are printed with `printf`. */
export function printfForEcho(script: Script): Edit[] {
  const isText = (part: SyntaxNode): boolean =>
    isExpansion(part) && part.type !== "ArithmeticExpansion" && !/^\$[#?$!0]$/.test(script.source(part));
  return script.calls("echo").flatMap((command) => {
    const words = wordsOf(command);
    const isQuoted = words.every((word) => asOneWord(word) !== undefined && !partsOf(word).some(isExpansion));
    const parts = words.flatMap(partsOf).flatMap((part) => (part.type === "DoubleQuoted" ? part.parts : []));
    if (!command.name || !isQuoted || !parts.some(isText) || /^-[neE]+$/.test(words[0]?.text ?? "")) return [];
    return replace(command.name, `printf '${words.map(() => "%s").join(" ")}\\n'`);
  });
}

/** The edits that make a script name sh, or why it cannot. */
export function shebangForSh(text: string): Edit[] | string {
  const directives = [...text.matchAll(/(?<=^#\s*shellcheck\s.*\bshell=)bash\b/gm)];
  const edits = directives.map(({ index }) => ({ pos: index, end: index + "bash".length, text: "sh" }));
  const [line, options = ""] = /^#!.*?\bbash\b(.*)/.exec(text) ?? [];
  if (!line) return edits;
  if (!/^( +-[aefuvx]+)?\s*$/.test(options)) return `sh does not take the options${options} of its shebang`;
  return [{ pos: 0, end: line.length, text: `#!/bin/sh${options.trimEnd()}` }, ...edits];
}
