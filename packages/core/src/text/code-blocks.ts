/** A fenced block of Markdown. */
export interface CodeBlock {
  language: string;
  /** Ends with a newline, unless it is empty. */
  code: string;
  /** Whether the text holds nothing but this block. */
  alone: boolean;
}

const OPENING = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/;

/** The fenced blocks of a reply. One that is never closed runs to the end. */
export function codeBlocks(markdown: string): CodeBlock[] {
  const lines = markdown.trimEnd().split(/\r?\n/);
  const firstLine = lines.findIndex((line) => line.trim() !== "");
  const blocks: CodeBlock[] = [];
  for (let at = 0; at < lines.length; at++) {
    const [, indent = "", fence, language = ""] = OPENING.exec(lines[at] ?? "") ?? [];
    if (fence === undefined) continue;
    const start = at;
    at = closingLine(lines, start, fence);
    const body = lines.slice(start + 1, at).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    const alone = start === firstLine && at >= lines.length - 1;
    blocks.push({ language, code: body.map((line) => `${line}\n`).join(""), alone });
  }
  return blocks;
}

/** The code that a reply is about: the longest block, preferring whole scripts to usage examples. */
export function mainCode(markdown: string): string | undefined {
  const blocks = codeBlocks(markdown).map(({ code }) => code);
  const scripts = blocks.filter((code) => code.startsWith("#!"));
  return (scripts.length > 0 ? scripts : blocks).sort((a, b) => b.length - a.length)[0];
}

/**
 * Finds the fence that closes a block. Models nest fences of the same length, as in a script that writes a README; an
 * inner opening fence is recognised by its language tag.
 */
function closingLine(lines: readonly string[], start: number, fence: string): number {
  let depth = 0;
  for (let at = start + 1; at < lines.length; at++) {
    const [, , marks = "", language] = OPENING.exec(lines[at] ?? "") ?? [];
    if (!marks.startsWith(fence)) continue;
    if (language) depth++;
    else if (depth-- === 0) return at;
  }
  return lines.length;
}
