import type { ChatModel, Workspace } from "@gaia/core";
import type { Config } from "../config.ts";

export type UserShell = "bash" | "zsh" | "fish";

/** Who is asked, and about which shell on which machine. The caller closes the model and the workspace. */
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
  /** Empty if it is not known. */
  output: string;
}
