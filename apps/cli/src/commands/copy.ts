import { clipboardCopyTool } from "@gaia/bash-agent";
import { codeBlocks, counted, oneLine, ToolRegistry, type ToolResult } from "@gaia/core";
import { lastAnswerIn } from "../turns.ts";
import type { CommandContext } from "./command.ts";

/** `/copy`: puts the last answer, or a block of code from it, on the user's clipboard. */
export async function copy(argument: string, { agent, frontend, signal }: CommandContext): Promise<boolean> {
  if (argument !== "" && argument !== "code") throw new Error("Usage: /copy [code]");
  const answer = frontend.lastAnswer ?? lastAnswerIn(agent.conversation.entries);
  if (answer === undefined) throw new Error("There is no answer to copy yet.");
  const blocks = codeBlocks(answer);
  let text: string | undefined = answer;
  if (argument === "code" || blocks[0]?.alone) {
    if (blocks.length === 0) throw new Error("The last answer has no block of code. /copy copies all of it.");
    const labels = blocks.map(({ code }) => `${counted(code.split("\n").length - 1, "line")}: ${oneLine(code, 100)}`);
    text = blocks[blocks.length === 1 ? 0 : ((await frontend.choose("Code to copy", labels)) ?? -1)]?.code;
  }
  if (text === undefined) return true;
  // The final newline is removed, or a command would run as soon as it is pasted into a shell.
  const result = await toClipboard(text.trimEnd(), signal);
  if (!result.ok)
    throw new Error(String(result.data.error).replace("Show the text in your answer instead", "Try /export"));
  frontend.show(result.text, "info");
  return true;
}

/**
 * Uses a registry of its own, because a sandbox and --read-only deny the clipboard to the model but not to the user.
 */
function toClipboard(text: string, signal: AbortSignal): Promise<ToolResult> {
  const terminal = process.stderr.isTTY ? (sequence: string): void => void process.stderr.write(sequence) : undefined;
  const tool = clipboardCopyTool(terminal);
  const tools = new ToolRegistry({ tools: [tool] });
  return tools.call(tool.name, { text }, { approved: true, signal }).finally(() => tools.close());
}
