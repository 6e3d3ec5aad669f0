// Without Git Bash, Windows runs commands with cmd.exe. Its quoting, variables and programs are not bash's, so nothing
// that the parser says of such a command can be relied on.
import { resolve } from "node:path";
import type { Intent, Workspace } from "@gaia/core";
import { findBash } from "../shell/find-bash.ts";

/** These reach the files inside a folder that they are given. An option may follow the name without a space. */
const DELETES = /^(rd|rmdir|del|erase)(\/|$)/i;

/** Whether a workspace's commands go to cmd.exe. */
export async function runsInCmd(workspace: Workspace): Promise<boolean> {
  return workspace.system.platform === "win32" && (await findBash(workspace)) === undefined;
}

/** No rule covers such a command, and it is never taken to only read. */
export function cmdIntent(command: string): Intent {
  return {
    summary: "Run a command with cmd.exe",
    command,
    scopes: [[]],
    whyNoRule:
      "Commands for cmd.exe are not analysed, so each one needs approval. Install Git for Windows to get bash.",
  };
}

/** Everything in a command that could be a program's name, an argument or a path. */
export function cmdWords(command: string): string[] {
  const text = command.replaceAll("^", "");
  const quoted = [...text.matchAll(/"([^"]*)"/g)].map(([, inner = ""]) => inner);
  return [...quoted, ...text.replaceAll('"', "").split(/[\s&|<>(),;=@]+/)].filter(Boolean);
}

/** The files that those words may name. Network shares are left out, since looking at one signs the user in to it. */
export function cmdPaths(words: readonly string[], cwd: string): string[] {
  return words.filter((word) => !/^[\\/]{2}/.test(word)).map((word) => resolve(cwd, word));
}

/** Every path that a command mentions. If it deletes anything, each path stands for all that is below it too. */
export function cmdMayWrite(words: readonly string[], cwd: string): { path: string; tree: boolean }[] {
  const tree = words.some((word) => DELETES.test(word));
  return cmdPaths(words, cwd).map((path) => ({ path, tree }));
}
