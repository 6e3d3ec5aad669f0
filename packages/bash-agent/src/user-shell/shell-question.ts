import type { ChatModel, Workspace } from "@gaia/core";
import type { Config } from "../config.ts";

export type UserShell = "bash" | "zsh" | "fish";

/**
 * The model to ask, and the shell and machine that the question is about. The caller closes the model and workspace.
 */
export interface ShellQuestion {
  model: ChatModel;
  config: Config;
  workspace: Workspace;
  shell: UserShell;
  mayDownload?: boolean;
  signal?: AbortSignal;
}

export interface FailedCommand {
  command: string;
  status: number;
  /** What the command printed. It is empty if that is not known. */
  output: string;
}
