import { fallBackTo } from "@gaia/core";
import type { BashAgent } from "../agent.ts";
import { unquotePath } from "../requests/named-paths.ts";

/** A word runs up to the next space that is neither quoted nor escaped. */
const WORD = /(?:"[^"]*"|'[^']*'|\\.|\S)+/gs;

/** The script that a command is about. A named script is remembered, and with no name the last one is used. */
export async function scriptArgument(argument: string, agent: BashAgent): Promise<string> {
  const { state, workspace } = agent.tools;
  if (argument === "") {
    if (agent.lastScript === undefined) throw new Error("No script has been touched yet; name one.");
    return agent.lastScript.startsWith(`${state.cwd}/`)
      ? agent.lastScript.slice(state.cwd.length + 1)
      : agent.lastScript;
  }
  const isFile = async (path: string): Promise<boolean> =>
    (await workspace.stat(state.resolve(path)).catch(fallBackTo(undefined)))?.kind === "file";
  const path = (await isFile(argument)) ? argument : unquotePath(argument);
  if (!path.endsWith(".bats") && (await isFile(path))) agent.lastScript = state.resolve(path);
  return path;
}

export interface ScriptArguments {
  /** Files, globs and folders, for `findScripts`. */
  names: string[];
  /** The options that were given, such as `--check`. */
  options: Set<string>;
}

/** Splits a command's argument into options and names. With no name, it is about the script that was last touched. */
export async function scriptArguments(
  argument: string,
  agent: BashAgent,
  known: readonly string[] = [],
): Promise<ScriptArguments> {
  const { state, workspace } = agent.tools;
  const exists = async (path: string): Promise<boolean> =>
    (await workspace.stat(state.resolve(path)).catch(fallBackTo(undefined))) !== undefined;
  const options = new Set(splitArguments(argument).filter((word) => known.includes(word)));
  const rest = argument.replace(WORD, (word) => (options.has(word) ? "" : word)).trim();
  if (rest === "") return { names: [await scriptArgument("", agent)], options };
  // One name with spaces needs no quotes.
  if (await exists(rest)) return { names: [rest], options };
  const unknown = splitArguments(rest).find((word) => /^--?[a-z]/.test(word));
  if (unknown !== undefined && !(await exists(unknown))) {
    throw new Error(`There is no option ${unknown}.${known.length > 0 ? ` Use ${known.join(" or ")}.` : ""}`);
  }
  return { names: splitArguments(rest).map(unquoteWord), options };
}

function splitArguments(text: string): string[] {
  return text.match(WORD) ?? [];
}

function unquoteWord(word: string): string {
  return word.replace(/"[^"]*"|'[^']*'|\\./gs, (part) => unquotePath(part));
}
