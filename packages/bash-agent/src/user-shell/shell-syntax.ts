import { installedPrograms, plainText, type RunResult, type Turn, TurnError } from "@gaia/core";
import type { UserShell } from "./shell-question.ts";

const TIMEOUT_MS = 10_000;
const NO_RC_FILES: Readonly<Record<UserShell, string[]>> = {
  // Interactive shells mostly have extglob, since bash-completion turns it on.
  bash: ["--norc", "-O", "extglob"],
  zsh: ["-f"],
  fish: ["--no-config"],
};
const LIST_OWN_COMMANDS: Readonly<Record<UserShell, string>> = {
  bash: "compgen -b -k",
  zsh: "print -l ${(k)builtins} ${(k)reswords}",
  fish: "builtin --names; functions --names",
};
const FISH_TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|\$?\(|&\|/g;
const FISH_KEYWORDS = /(?<=^|[;|&(])(\s*(?:and|or|not|if|else|while|begin)(?=[\s;]|$))+/g;
const FISH_HEADINGS = /(?<=^|[;|&(])\s*(?:for|switch|case|function|end)(?=[\s;|&)]|$)/g;
const ZSH_GLOB_QUALIFIER = /'[^']*'|"[^"]*"|(?<=[^\s$<>=(])(\([^()\s|]+\))(?=[\s;|]|$)/g;

/** The shell's own message about a syntax error in a command, if there is one. With `-n`, nothing is run. */
export async function syntaxError(turn: Turn, shell: UserShell, code: string): Promise<string | undefined> {
  // The space keeps a leading dash from being read as an option.
  const { stderr } = await runShell(turn, shell, ["-n", "-c", ` ${code}`]);
  // The exit status is ignored, because fish 3 exits with 0 after any error, as does bash after a broken [[ ]].
  const lines = plainText(stderr).split("\n");
  // Only fish's syntax errors count. It also prints warnings when it cannot create its own folders.
  const errorText = lines.find((line) => (shell === "fish" ? /^fish: |\(line \d+\): /.test(line) : line !== ""));
  return errorText?.replace(/^.*?(line \d+\)?|zsh(:\d+)?|fish): /, "").replace(/\.$/, "");
}

/** The builtins, keywords and functions that a shell comes with. */
export async function ownCommands(turn: Turn, shell: UserShell): Promise<string[]> {
  return (await runShell(turn, shell, ["-c", LIST_OWN_COMMANDS[shell]])).stdout.split("\n");
}

/**
 * Rewrites a command in bash's syntax, the only one that can be analysed. It names the same programs, but must not be
 * run.
 */
export function asBash(shell: UserShell, code: string): string {
  if (shell === "bash") return code;
  if (shell === "zsh") return code.replace(ZSH_GLOB_QUALIFIER, (whole, qualifier?: string) => (qualifier ? "" : whole));
  const quoted: string[] = [];
  // Quoted text is set aside, so that no word in it is taken for a keyword.
  return code
    .replace(FISH_TOKEN, (token) => {
      if (token.endsWith("(") && !token.startsWith("\\")) return "$(";
      if (token === "&|") return "|";
      const text = token.startsWith("'")
        ? token.replace(/\\(.)/g, (pair, next) => (next === "'" ? "'\\''" : pair))
        : token;
      return `\0${quoted.push(text) - 1}\0`;
    })
    .replace(FISH_KEYWORDS, " :;")
    .replace(/;\s*;/g, ";")
    .replace(FISH_HEADINGS, " :")
    .replace(/\0(\d+)\0/g, (_, index) => quoted[Number(index)] ?? "");
}

async function runShell(
  { tools: { workspace }, signal }: Turn,
  shell: UserShell,
  args: readonly string[],
): Promise<RunResult> {
  const { find, env } = await installedPrograms(workspace);
  const program = await find(shell);
  const advice = "GAIA_SHELL names the shell to write for.";
  if (!program)
    throw new TurnError("tool_failed", `${shell} is not installed, so no command can be checked. ${advice}`);
  // The user's own locale may be missing here, and bash would complain of that.
  const options = { env: { ...env, LC_ALL: "C" }, timeoutMs: TIMEOUT_MS, signal };
  const result = await workspace.run([program, ...NO_RC_FILES[shell], ...args], options);
  if (result.timedOut) throw new TurnError("tool_failed", `${shell} took too long to check the command.`);
  return result;
}
