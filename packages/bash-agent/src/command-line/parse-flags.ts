import { parseArgs } from "node:util";
import { nearestName } from "./nearest-name.ts";

/** The sections of the help, in order. */
const GROUPS = [
  "Asking",
  "Scripts",
  "Cron and CI",
  "Model",
  "Safety",
  "Targets",
  "Sessions",
  "Settings",
  "Servers",
  "Other",
] as const;

export interface Flag {
  type: "boolean" | "string";
  short?: string;
  multiple?: true;
  /** The value may be left out, and is then `true`. */
  optional?: true;
  /** What the value is called in the help. */
  value?: string;
  group: (typeof GROUPS)[number];
  help: string;
}

type ValueOf<Given> = Given extends { multiple: true }
  ? string[]
  : Given extends { optional: true }
    ? string | true
    : Given extends { type: "string" }
      ? string
      : boolean;

/** The flags of a table that were given, with their values. */
export type FlagValues<Table> = { -readonly [Name in keyof Table]?: ValueOf<Table[Name]> };

/** The command line is wrong; the message says how. */
export class UsageError extends Error {}

const LOOKS_LIKE_FLAG = /^(--?[a-z-]+|--[a-z-]+=.*)$/s;

/** Parses a command line. `advice` is added to the error for an unknown flag that resembles no known one. */
export function parseFlags<Table extends Record<string, Flag>>(
  argv: readonly string[],
  table: Table,
  advice = "",
): { values: FlagValues<Table>; positionals: string[] } {
  const flagNamed = (name: string): Flag | undefined => (Object.hasOwn(table, name) ? table[name] : undefined);
  // parseArgs has no optional values, so a flag that was given without a value is declared as a boolean.
  const comesBare = (name: string): boolean => {
    const at = argv.indexOf(`--${name}`);
    return at >= 0 && LOOKS_LIKE_FLAG.test(argv[at + 1] ?? "--");
  };
  const options = Object.fromEntries(
    Object.entries(table).map(([name, flag]): [string, Flag] => [
      name,
      flag.optional && comesBare(name) ? { ...flag, type: "boolean" } : flag,
    ]),
  );
  const { values, positionals, tokens } = parseArgs({ args: [...argv], options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!flagNamed(name)) throw new UsageError(unknownFlag(argv[token.index] ?? rawName, Object.keys(table), advice));
    const takesValue = options[name]?.type === "string";
    if (!takesValue && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    const missing = !value?.trim() || (!inlineValue && /^--?[a-z-]+$/.test(value));
    if (takesValue && missing) throw new UsageError(`${rawName} needs a value.`);
  }
  return { values: { ...values } as FlagValues<Table>, positionals };
}

function unknownFlag(word: string, names: readonly string[], advice: string): string {
  const nearest = nearestName(word.replace(/^-+|=.*$/gs, ""), names);
  return `Unknown flag ${JSON.stringify(word.slice(0, 60))}. ${nearest ? `Did you mean --${nearest}?` : advice}`.trim();
}

/** The part of a help that lists the flags, by section. */
export function describeFlags(table: Record<string, Flag>): string {
  const line = ([name, { short, value, optional, help }]: [string, Flag]): string => {
    const argument = value === undefined ? "" : optional ? ` [${value}]` : ` <${value}>`;
    return `  ${`${short ? `-${short}, ` : ""}--${name}${argument}`.padEnd(22)} ${help}`;
  };
  return GROUPS.flatMap((group) => {
    const flags = Object.entries(table).filter(([, flag]) => flag.group === group);
    return flags.length > 0 ? `${group}:\n${flags.map(line).join("\n")}` : [];
  }).join("\n\n");
}

/** Carries out `--cwd`. As with `git -C`, every relative path then starts at that folder. */
export function changeFolder(folder: string | undefined): void {
  if (folder === undefined) return;
  try {
    process.chdir(folder);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: "there is no such folder",
      ENOTDIR: "it is not a folder",
      EACCES: "you may not enter it",
    };
    throw new UsageError(`--cwd ${JSON.stringify(folder)} cannot be used: ${causes[code] ?? message}.`);
  }
  process.env.PWD = process.cwd();
}
