import { stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { type BashAgent, fenced, unquotePath } from "@gaia/bash-agent";
import { describeError, errorCode, isContext, type MessageEntry, plainText, type ToolCall } from "@gaia/core";
import { join, resolve } from "@gaia/core/path";
import type { CommandContext } from "./command.ts";

/** Matches the note that the conversation holds for a command that the user ran, as with `/run`. */
const OWN_COMMAND = /^\[For your information, I ran (?:bash_execute )?(.*?)\. The result:\n(.*)\]$/s;

/** `/export`: saves the conversation as Markdown on this machine. A file that exists is replaced only if the user agrees. */
export async function exportConversation(argument: string, { agent, frontend }: CommandContext): Promise<boolean> {
  if (agent.conversation.entries.every(isContext)) throw new Error("There is no conversation to export yet.");
  const path = await destination(unquotePath(argument), agent);
  // Deny rules apply to the workspace's machine, and the export is always written on this one.
  if (!agent.tools.workspace.target) await agent.guard.checkWrite(path);
  // The file can hold anything that a command printed, so only its owner may read it.
  const write = (flag: string): Promise<void> => writeFile(path, markdownOf(agent), { flag, mode: 0o600 });
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) throw new Error("it is not a regular file");
    if (existing && !(await frontend.confirm(`${path} exists. Replace it?`))) {
      frontend.show(`${path} was left as it is. Name another file: /export <file>`, "warning");
      return false;
    }
    await write(existing ? "w" : "wx");
  } catch (error) {
    const why = errorCode(error) === "ENOENT" ? "its folder does not exist" : describeError(error);
    throw new Error(`Cannot export to ${path}: ${why}. Name another file.`);
  }
  frontend.show(`Exported to ${path}${agent.tools.workspace.target ? ", on this machine" : ""}.`, "info");
  return true;
}

/** Resolves a name against the shell's folder. If the shell is on another machine, our own folder is used instead. */
async function destination(name: string, { session, tools }: BashAgent): Promise<string> {
  const path = resolve(tools.workspace.target ? "." : tools.state.cwd, name.replace(/^~(?=\/|$)/, homedir));
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  return isFolder ? join(path, `gaia-bash-${session?.id ?? "conversation"}.md`) : path;
}

function markdownOf({ conversation, session, tools: { workspace } }: BashAgent): string {
  const facts = [
    session && `- Session: ${session.id}`,
    workspace.target && `- Target: ${workspace.target}`,
    `- Folder: ${workspace.root}`,
    `- Model: ${conversation.model.id}`,
  ];
  const parts = ["# gaia-bash conversation", facts.filter(Boolean).join("\n")];
  const calls = new Map<string, ToolCall>();
  let speaker = "";
  for (const entry of conversation.entries) {
    const text = sectionOf(entry, calls);
    if (text.trim() === "") continue;
    const heading = entry.message.role === "user" ? "## You" : "## gaia-bash";
    parts.push(...(heading === speaker ? [] : [heading]), text.trimEnd());
    speaker = heading;
  }
  return `${parts.join("\n\n")}\n`;
}

/** An entry as Markdown. A call is kept in `calls` until its result comes, so that the two stand together. */
function sectionOf({ message, aside }: MessageEntry, calls: Map<string, ToolCall>): string {
  if (aside) {
    const [, command, output = ""] = OWN_COMMAND.exec(message.content) ?? [];
    return command === undefined ? "" : fenced(`$ ${command}\n${plainText(output)}`, "console");
  }
  if (message.role === "assistant") for (const call of message.toolCalls ?? []) calls.set(call.id, call);
  if (message.role !== "tool") return message.content;
  const args: Record<string, unknown> = JSON.parse(calls.get(message.callId)?.arguments ?? "{}");
  const output = plainText(message.content);
  if (message.name === "bash_execute") return fenced(`$ ${args.command}\n${output}`, "console");
  const { content, ...rest } = args;
  const written = typeof content === "string" ? [fenced(content)] : [];
  return [fenced(`${message.name} ${JSON.stringify(rest)}\n${output}`, "text"), ...written].join("\n\n");
}
