import { type ChatModel, clipToTokens, codeBlocks, collectReply, isSmallWindow, withinTokens } from "@gaia/core";
import { wholeLines } from "./project-notes.ts";
import { fenced } from "./templates.ts";

/** Has the model word a commit in the manner of the recent ones. */
export async function writeCommitMessage(
  model: ChatModel,
  change: { diff: string; recentLog: string },
  signal: AbortSignal,
): Promise<string> {
  const { contextSize: window } = await model.prepare({ signal });
  const small = isSmallWindow(window);
  const diff = small ? clipToTokens(change.diff, window / 2) : change.diff;
  const recentLog = small ? withinTokens(change.recentLog, window / 12, wholeLines) : change.recentLog;
  const style = recentLog.trim()
    ? `Match the style of these recent ones:\n${fenced(recentLog)}`
    : "Use the imperative.";
  const content = `${fenced(diff, "diff")}\n\nWrite the commit message for this change: one line of at most 72 characters. ${style}\nReply with the message alone.`;
  const request = { messages: [{ role: "user" as const, content }], maxTokens: 200, temperature: 0.2, thinking: false };
  const { text } = await collectReply(model.stream(request, signal));
  return (codeBlocks(text)[0]?.code ?? text).trim().replace(/^(["'`])([^\n]*)\1$/, "$2");
}
