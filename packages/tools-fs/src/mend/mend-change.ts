import { type Mending, strayEntities, strayLineBreaks } from "@gaia/core";
import { isOneLine, likelyLineBreaks, surelyUnescaped, unescaped } from "./escapes.ts";

const SHELL_NAME = /\.(sh|bash|bats|ksh|zsh)$|(^|\/)\.(bashrc|bash_\w+|profile|envrc|zshrc)$/;
const SHELL_SHEBANG = /^#!.*\b(ba|da|k|z)?sh\b|^#!.*\bbats\b/;
/** No interpreter's path contains `\n`, so in a shebang line it proves that the text was escaped twice. */
const ESCAPED_SHEBANG = /^#![ \t]*\/[^\n\\'"]*(\\r)?\\n/;
const MAY_BE_GARBLED = /\\[nt"]|&#?\w+;/;
const MENDED = "Its text was escaped twice, which was undone. Send real line breaks, not the two characters \\n.";

type WriteInput = { path: string; content: string };
type EditInput = { path: string; old_string: string; new_string: string };

/** Undoes a second layer of escapes in a model's file_write where that is certain, and objects where it is likely. */
export function mendWrite<Input extends WriteInput>(input: Input): Mending<Input> {
  const { path, content } = input;
  if (ESCAPED_SHEBANG.test(content)) {
    const plain = isOneLine(content) ? surelyUnescaped(content) : undefined;
    if (plain === undefined) return { problem: escapedTwice("content") };
    return entityProblem(path, "", plain) ?? { input: { ...input, content: plain }, note: MENDED };
  }
  if (isShell(path, content)) {
    if (isOneLine(content) && strayLineBreaks(content.trim()) > 0) return { problem: escapedTwice("content") };
    return entityProblem(path, "", content);
  }
  if (content.includes("\n") || likelyLineBreaks(content) === 0) return undefined;
  return { problem: `${escapedTwice("content")} If \\n is meant as text, end content with a real line break.` };
}

/** The same for file_edit. Its new text is judged in its place in the file's `text`, which may be inside quotes. */
export function mendEdit<Input extends EditInput>(input: Input, text: string): Mending<Input> {
  const { path, old_string: old, new_string: fresh } = input;
  if (!MAY_BE_GARBLED.test(old) && !MAY_BE_GARBLED.test(fresh)) return undefined;
  const replaced = (from: string, to: string): string => text.replace(from, () => to);

  if (!text.includes(old)) {
    if (!text.includes(unescaped(old))) return undefined;
    const plain = fresh.includes("\n") || !fresh.includes("\\") ? fresh : surelyUnescaped(fresh);
    if (plain === undefined) return { problem: escapedTwice("old_string") };
    const mended = { ...input, old_string: unescaped(old), new_string: plain };
    return entityProblem(path, text, replaced(mended.old_string, plain)) ?? { input: mended, note: MENDED };
  }

  const after = replaced(old, fresh);
  const start = text.indexOf(old);
  const added = isShell(path, text)
    ? strayLineBreaks(after) > strayLineBreaks(text)
    : likelyLineBreaks(lineAround(after, start)) > likelyLineBreaks(lineAround(text, start));
  if (!added || fresh.includes("\n") || old.includes("\\n")) return entityProblem(path, text, after);
  const wayOut = "If \\n is meant as text, give both strings up to and with the real line break that follows.";
  return { problem: `${escapedTwice("new_string")} ${wayOut}` };
}

function isShell(path: string, text: string): boolean {
  return text.startsWith("#!") ? SHELL_SHEBANG.test(text) : SHELL_NAME.test(path);
}

function escapedTwice(parameter: string): string {
  return (
    `${parameter} has the two characters \\n where line breaks belong, so it was escaped twice. Nothing was written. ` +
    "Send it again with real line breaks, and no added backslash before quotes."
  );
}

function entityProblem(path: string, before: string, after: string): { problem: string } | undefined {
  const found = isShell(path, after) ? strayEntities(after) : [];
  if (found.length === 0 || found.length <= strayEntities(before).length) return undefined;
  const advice = [...new Set(found)].join(", ");
  return { problem: `the script has HTML entities, which no shell reads. Nothing was written. Write ${advice}.` };
}

function lineAround(text: string, offset: number): string {
  const start = text.slice(0, offset).lastIndexOf("\n") + 1;
  return text.slice(start).split("\n", 1)[0] ?? "";
}
