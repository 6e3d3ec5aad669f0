import { type AgentEvent, type ChatModel, Conversation, runLoop, type Workflow, type Workspace } from "@gaia/core";
import type { Config } from "../config.ts";
import { profileOf } from "../profiles/profile.ts";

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

/** A turn whose answer is one checked command, on one line. What the user should know first comes as warnings. */
export function suggestCommand(sentence: string, question: ShellQuestion): AsyncIterable<AgentEvent> {
  return withoutTools(question, async (turn) => (await import("./suggest.ts")).suggest(turn, sentence, question));
}

/** A turn whose answer says why a command failed. */
export function explainCommand(failed: FailedCommand, question: ShellQuestion): AsyncIterable<AgentEvent> {
  return withoutTools(question, async (turn) => (await import("./explain.ts")).explain(turn, failed, question.shell));
}

function withoutTools(question: ShellQuestion, work: Workflow): AsyncIterable<AgentEvent> {
  const { model, config, workspace, mayDownload, signal } = question;
  const { maxTokens, temperature, thinking } = config;
  return new Conversation({
    model,
    workspace,
    sampling: { maxTokens, temperature, thinking },
    confirmDownload: mayDownload ? async () => true : undefined,
    strategy: ({ id }, info) => ({
      opening: [],
      offersTools: false,
      respond: runLoop,
      sampling: profileOf(id, info).sampling,
    }),
  }).run(work, { signal });
}
