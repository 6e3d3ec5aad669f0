import { fallBackTo, fullyVisible, homeFolder, type Turn } from "@gaia/core";
import { checkScriptText, inspectCommand } from "@gaia/tools-bash";
import { notInstalled } from "../checks/command.ts";
import { isPlaceholderPath } from "../checks/trial.ts";
import { asksFor } from "../requests/intent.ts";
import type { UserShell } from "./shell-question.ts";
import { asBash, ownCommands, syntaxError } from "./shell-syntax.ts";

/** sudo has these on its PATH, even where the user does not. */
const ADMIN_FOLDERS = ["/usr/local/sbin", "/usr/sbin", "/sbin"];
const DELETES = /^(rm|unlink|shred|g?find) /;
/** Matches the placeholders in the idioms, which a small model may copy. */
const PLACEHOLDER = /(?<![\w$])(DEST|SRC|WORD|FILE|OTHER|ARCHIVE|DAYS|MINUTES)\b|\*\.ext\b|'word'|\$[NM]\b/g;
/** A `!` that an interactive shell would replace with a line of its history. */
const HISTORY_EXPANSION = /'[^']*'|\\.|[$[{]!|(![^\s=("])|"(?:\\.|[^"\\!]|![\s="])*"/g;

/** What is known about a suggested command without running it. */
export interface CheckedCommand {
  code: string;
  /** Why it cannot be offered. */
  fault?: string;
  /** Why it is probably not what was meant. */
  doubt?: string;
  /** What the user should know before running it. */
  warnings: readonly string[];
}

export async function checkSuggestion(
  turn: Turn,
  code: string,
  sentence: string,
  shell: UserShell,
): Promise<CheckedCommand> {
  const refused = (fault: string): CheckedCommand => ({ code, fault, warnings: [] });
  if (code === "") return refused("it was empty");
  if (code.includes("\n")) return refused("it is not on one line");
  if (code.includes("```")) return refused("it has a stray code fence");
  if (code.includes("\t") || fullyVisible(code) !== code) return refused("it has control or invisible characters");
  const errorText = await syntaxError(turn, shell, code);
  if (errorText) return refused(`it is not valid ${shell}: ${errorText}`);

  const { workspace, state } = turn.tools;
  const place = { cwd: state.cwd, home: homeFolder(workspace), workspace };
  const { programs, paths, warnings, opaque } = await inspectCommand(asBash(shell, code), place);
  const missing = await firstMissing(turn, programs, shell);
  if (missing) return refused(`${missing} is not installed`);

  const madeUp = paths.find((path) => isPlaceholderPath(path) && !sentence.includes(path));
  const placeholder = code.match(PLACEHOLDER)?.find((name) => !sentence.includes(name.replaceAll("'", "")));
  const deletesUnasked = warnings.some((warning) => DELETES.test(warning)) && !asksFor("deleted", sentence);
  const expandsHistory = shell !== "fish" && [...code.matchAll(HISTORY_EXPANSION)].some(([, sign]) => sign);
  const doubt =
    (deletesUnasked ? "it deletes files, which may not be wanted" : undefined) ??
    (madeUp && `${madeUp} is a made-up path`) ??
    (placeholder && `${placeholder} is only a placeholder`) ??
    (expandsHistory ? "at a prompt, ! outside single quotes is replaced from the history" : undefined) ??
    (shell === "bash" ? await lintError(turn, code, sentence) : undefined);
  const unseen = opaque ? ["Part of what it runs cannot be told from its text, and was not checked."] : [];
  return { code, doubt, warnings: [...warnings.map((warning) => `Destructive: ${warning}`), ...unseen] };
}

async function firstMissing(turn: Turn, programs: readonly string[], shell: UserShell): Promise<string | undefined> {
  const { workspace } = turn.tools;
  const absent = await notInstalled(workspace, programs);
  if (absent.length === 0) return undefined;
  const own = await ownCommands(turn, shell);
  const folders = programs.includes("sudo") ? ADMIN_FOLDERS : [];
  for (const name of absent.filter((each) => !own.includes(each))) {
    const found = await Promise.all(
      folders.map((each) => workspace.stat(`${each}/${name}`).catch(fallBackTo(undefined))),
    );
    if (!found.some(Boolean)) return name;
  }
  return undefined;
}

/** ShellCheck's first error, or its warning about an unset variable that the user did not mention. */
async function lintError({ tools, signal }: Turn, code: string, sentence: string): Promise<string | undefined> {
  const script = `#!/usr/bin/env bash\n${code}\n`;
  const { diagnostics } = await checkScriptText(tools.workspace, script, { name: "command", signal });
  const found = diagnostics.find(
    ({ severity, code, message }) =>
      severity === "error" || (code === "SC2154" && !sentence.includes(`$${message.split(" ")[0]}`)),
  );
  return found?.message.replace(/\.$/, "");
}
