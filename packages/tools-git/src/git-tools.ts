import type { Tool } from "@gaia/core";
import { gitDiff } from "./tools/git-diff.ts";
import { gitLog } from "./tools/git-log.ts";
import { gitShow } from "./tools/git-show.ts";
import { gitStatus } from "./tools/git-status.ts";

/** The git tools, which work in the repository around the conversation's current directory. */
export function gitTools(): Tool[] {
  return [gitStatus(), gitDiff(), gitLog(), gitShow()];
}
