import { fallBackTo } from "@gaia/core";
import type { BashAgent } from "../agent.ts";

/** A path as people type or drop it into a terminal: plain, in quotes, or with backslashes before its spaces. */
export function unquotePath(text: string): string {
  const quoted = /^(["'])(.*)\1$/s.exec(text)?.[2];
  return quoted ?? (process.platform === "win32" ? text : text.replace(/\\(.)/gs, "$1"));
}

/** The script that a command is about: the one named, which is then remembered, or the one last touched. */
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
