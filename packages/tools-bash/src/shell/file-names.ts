import { randomBytes } from "node:crypto";

/** What the names of one shell's files start with. A `randomName` follows. */
export function filePrefix(): string {
  return `shell-${randomName()}.`;
}

export function randomName(): string {
  return randomBytes(6).toString("hex");
}

/** Puts the word "command" in place of each path that is one of the prefixes and a random name. */
export function unname(text: string, prefixes: readonly string[]): string {
  return prefixes.reduce((named, prefix) => {
    const [first, ...rest] = named.split(prefix);
    return [first, ...rest.map((part) => part.replace(/^[\da-f]+/, ""))].join("command");
  }, text);
}
