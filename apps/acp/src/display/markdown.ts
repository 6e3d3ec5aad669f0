import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { visible } from "@gaia/core";

/** Escapes text, so that a file's name cannot become a link or an image. */
export function escapeMarkdown(text: string): string {
  return visible(text)
    .replace(/[\\`*[\]<~&]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&")
    .replace(/^(\s*)([#>+=|-])/gm, "$1\\$2")
    .replaceAll("\n", "  \n");
}

/** Formats a message of gaia-bash's own, to set it apart from the model's text. */
export function blockQuote(text: string, label?: string): string {
  return `${label ? `**${label}:** ` : ""}${escapeMarkdown(text.trim())}`.replace(/^/gm, "> ");
}

/** The fence that closes an unfinished code block at the end of the Markdown. Empty if there is none. */
export function closingFence(markdown: string): string {
  let open: { indent: string; fence: string } | undefined;
  for (const [, indent = "", fence = "", rest = ""] of markdown.matchAll(/^( *)(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = fence.startsWith("`") && rest.includes("`") ? undefined : { indent, fence };
    else if (fence.startsWith(open.fence) && rest.trim() === "") open = undefined;
  }
  return open ? `\n${open.indent}${open.fence}` : "";
}

export function textContent(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text: text.toWellFormed() } };
}
