import type { HarmlessUse } from "./harmless-use.ts";
import { isPlainFormat } from "./scripts.ts";

/** What bash runs by itself, whatever is on the PATH. */
export const BUILTINS = ": [ cd command echo false printf pwd read test true type";

/** The builtins, and the small programs that scripts use as such. */
export const SHELL_USES: readonly HarmlessUse[] = [
  {
    commands: "echo, true, false, :, basename, dirname",
    effect: "reads",
    syntax: { noOptions: true },
    operands: "text",
    anyValues: true,
  },
  {
    commands: "printf",
    effect: "reads",
    syntax: { noOptions: true },
    script: { allowed: isPlainFormat },
    operands: "text",
    anyValues: true,
  },
  {
    commands: "test, [",
    effect: "reads",
    syntax: { noOptions: true },
    operands: "text",
    // After -v, bash runs the substitutions in a name's subscript. A NUL stands for a value that is not known.
    pattern: /^(?!(.* )?(-[vR]|[-vR]*\0[-vR\0]*) ([^ ]*\0|.*\[))/s,
    anyValues: true,
  },
  {
    commands: "read",
    effect: "reads",
    syntax: { optionsFirst: true },
    options: "-r -dn=",
    operands: "text",
    // By convention, only lower-case names are a script's own.
    pattern: /^(?!.*(_proxy|npm_|histchars|auto_resume))([a-z_][a-z\d_]*( |$))*$/,
  },
  { commands: "cd", effect: "reads", operands: "next folder", pattern: /^(?!-$)/ },
  { commands: "pwd", effect: "reads", options: "-LP", operands: "none" },
  {
    commands: "command",
    effect: "reads",
    syntax: { optionsFirst: true },
    options: "-vV",
    needs: "-v -V",
    operands: "text",
  },
  { commands: "type", effect: "reads", options: "-apPt", operands: "text" },
  { commands: "which", effect: "reads", options: "-a", operands: "text" },
  { commands: "sleep, whereis", effect: "reads", operands: "text" },
];
