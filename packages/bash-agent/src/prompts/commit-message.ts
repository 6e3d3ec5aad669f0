import { type ChatModel, codeBlocks, collectReply } from "@gaia/core";
import { fenced } from "./templates.ts";

/** Has the model word a commit in the manner of the recent ones. */
export async function writeCommitMessage(
  model: ChatModel,
  { diff, recentLog }: { diff: string; recentLog: string },
  signal: AbortSignal,
): Promise<string> {
  const style = recentLog.trim()
    ? `Match the style of these recent ones:\n${fenced(recentLog)}`
    : "Use the imperative.";
  const content = `${fenced(diff, "diff")}\n\nWrite the commit message for this change: one line of at most 72 characters. ${style}\nReply with the message alone.`;
  await model.prepare({ signal });
  const request = { messages: [{ role: "user" as const, content }], maxTokens: 200, temperature: 0.2, thinking: false };
  const { text } = await collectReply(model.stream(request, signal));
  return (codeBlocks(text)[0]?.code ?? text).trim().replace(/^(["'`])([^\n]*)\1$/, "$2");
}
