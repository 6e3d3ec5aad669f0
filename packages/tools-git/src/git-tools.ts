import type { Tool } from "@gaia/core";
import { gitCommit, type MessageWriter } from "./tools/git-commit.ts";
import { gitDiff } from "./tools/git-diff.ts";
import { gitLog } from "./tools/git-log.ts";
import { gitShow } from "./tools/git-show.ts";
import { gitStatus } from "./tools/git-status.ts";

/** How the git tools are set up. */
export interface GitToolsOptions {
  /** Asked when `git_commit` is given no message. Without it, that is an error. */
  writeMessage?: MessageWriter;
}

/** The git tools, which work in the repository around the conversation's current directory. */
export function gitTools({ writeMessage }: GitToolsOptions = {}): Tool[] {
  return [gitStatus(), gitDiff(), gitLog(), gitShow(), gitCommit(writeMessage)];
}
