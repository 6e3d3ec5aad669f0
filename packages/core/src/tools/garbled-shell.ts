import { shellSyntax } from "./shell-syntax.ts";

const ENTITY = /&(?:(gt|lt|amp|quot|apos)|#(\d{2,3})|#x([\da-f]{2}));/gi;
const NAMED: Readonly<Record<string, string>> = { gt: ">", lt: "<", amp: "&", quot: '"', apos: "'" };
/** Where a command starts, `\nl` is the way to run `nl` past an alias. */
const COMMAND_START = /(?:^|[;&|] )$/;

/**
 * Finds HTML entities outside quotes, where the model must have meant shell syntax. Each is returned as advice: "> for
 * &gt;".
 */
export function strayEntities(shellText: string): string[] {
  if (shellText.search(ENTITY) < 0) return [];
  return [...shellSyntax(shellText).matchAll(ENTITY)].map(([entity, name, decimal, hex]) => {
    const meant = name ? NAMED[name.toLowerCase()] : String.fromCharCode(Number(decimal ?? `0x${hex}`));
    return `${meant} for ${entity}`;
  });
}

/** How often shell text has the two characters `\n` outside quotes, where only a line break can have been meant. */
export function strayLineBreaks(shellText: string): number {
  if (!shellText.includes("\\n")) return 0;
  const syntax = shellSyntax(shellText);
  return [...shellText.matchAll(/\\n/g)].filter(({ index }) => {
    const [before, after] = [shellText.slice(Math.max(0, index - 2), index), shellText.charAt(index + 2)];
    // In a comment, a stray \n pulls the next line of code into the comment. A comment that only mentions \n has a
    // space or a quote beside it.
    if (syntax[index] === "#") return /[^\s\\'"`(]$/.test(before) && /[^\n'"`),]/.test(after);
    return syntax[index] === "\\" && !(COMMAND_START.test(before) && /[a-z]/.test(after));
  }).length;
}
