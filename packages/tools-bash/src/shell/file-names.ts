import { randomBytes } from "node:crypto";

/** What the names of one shell's files start with. A `randomName` follows. */
export function filePrefix(): string {
  return `shell-${randomName()}.`;
}

export function randomName(): string {
  return randomBytes(6).toString("hex");
}

/** Replaces each path of a private script file (one of the prefixes and a random name) with the word "command". */
export function hideScriptPaths(text: string, prefixes: readonly string[]): string {
  return prefixes.reduce((named, prefix) => {
    const [first, ...rest] = named.split(prefix);
    return [first, ...rest.map((part) => part.replace(/^[\da-f]+/, ""))].join("command");
  }, text);
}
