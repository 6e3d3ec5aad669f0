import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { visible } from "@gaia/core";

/** Foreign text that Markdown shows as it is, so that a file's name cannot become a link or an image. */
export function literal(text: string): string {
  return visible(text)
    .replace(/[\\`*[\]<~&]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&")
    .replace(/^(\s*)([#>+=|-])/gm, "$1\\$2")
    .replaceAll("\n", "  \n");
}

/** A remark of ours, set apart from the model's words. */
export function remark(text: string, label?: string): string {
  return `${label ? `**${label}:** ` : ""}${literal(text.trim())}`.replace(/^/gm, "> ");
}

/** What closes the code block in which some Markdown ends. Empty if it ends in none. */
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
