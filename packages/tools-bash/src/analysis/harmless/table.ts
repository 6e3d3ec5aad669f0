import { FILE_USES } from "./file-uses.ts";
import { GIT_USES } from "./git-uses.ts";
import type { HarmlessUse } from "./harmless-use.ts";
import { SERVICE_USES } from "./service-uses.ts";
import { SHELL_USES } from "./shell-uses.ts";
import { SYSTEM_USES } from "./system-uses.ts";
import { TEXT_USES } from "./text-uses.ts";

/** Every use that is known to be harmless. A command may have several. */
export const HARMLESS_USES: readonly HarmlessUse[] = [
  ...SHELL_USES,
  ...FILE_USES,
  ...TEXT_USES,
  ...SYSTEM_USES,
  ...SERVICE_USES,
  ...GIT_USES,
];

/** The options that may come before a subcommand. */
const BEFORE_SUBCOMMAND: ReadonlyMap<string, { alone: RegExp; valued?: RegExp }> = new Map([
  ["git", { alone: /^(--no-pager|-P|--no-optional-locks)$/ }],
  ["systemctl", { alone: /^--(user|system|no-pager)$/ }],
  ["kubectl", { alone: /^--namespace=/, valued: /^(-n|--namespace)$/ }],
]);

/** What the table says of a command. */
export interface Described {
  /** The words after the program that name the command, such as `stash list`. */
  subcommand: string[];
  uses: HarmlessUse[];
}

/** The commands of a use, each as its words. */
export function commandsOf(use: HarmlessUse): string[][] {
  return use.commands.split(",").map((command) => command.trim().split(" "));
}

/** How many of a program's arguments are harmless options before its subcommand. */
export function leadingOptions(program: string, args: readonly string[]): number {
  const { alone, valued } = BEFORE_SUBCOMMAND.get(program) ?? {};
  let count = 0;
  for (;;) {
    if (alone?.test(args[count] ?? "")) count += 1;
    else if (valued?.test(args[count] ?? "")) count += 2;
    else return count;
  }
}

/** The harmless uses of the command that these words begin with, or undefined if the table does not describe it. */
export function described(words: readonly string[]): Described | undefined {
  const begins = (command: string[]): boolean => command.every((word, index) => word === words[index]);
  const uses = HARMLESS_USES.filter((use) => commandsOf(use).some(begins));
  const command = uses[0] && commandsOf(uses[0]).find(begins);
  return command && { subcommand: command.slice(1), uses };
}
