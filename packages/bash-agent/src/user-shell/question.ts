import { type AgentEvent, Conversation, runLoop, type Workflow } from "@gaia/core";
import { profileOf } from "../profiles/profile.ts";
import type { FailedCommand, ShellQuestion } from "./shell-question.ts";

/** A turn whose answer is one checked command, on one line. What the user should know first comes as warnings. */
export function suggestCommand(sentence: string, question: ShellQuestion): AsyncIterable<AgentEvent> {
  return withoutTools(question, async (turn) => (await import("./suggest.ts")).suggest(turn, sentence, question));
}

/** A turn whose answer says why a command failed. */
export function explainCommand(failed: FailedCommand, question: ShellQuestion): AsyncIterable<AgentEvent> {
  return withoutTools(question, async (turn) =>
    (await import("./explain.ts")).explainFailure(turn, failed, question.shell),
  );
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
