import { parseArgs } from "node:util";
import { FLAGS, type FlagName } from "./flags.ts";

/** The command line is wrong; the message says how. */
export class UsageError extends Error {}

type Value<Flag> = Flag extends { multiple: true } ? string[] : Flag extends { type: "string" } ? string : boolean;

/** The flags that were given. Plain words are the `paths` of a job on scripts, or else are joined into `query`. */
export type Args = { [Name in FlagName]?: Value<(typeof FLAGS)[Name]> } & { paths?: string[] };

const SCRIPT_JOBS: FlagName[] = ["lint", "fmt", "fix", "posix", "test", "review"];

/** These do a job of their own instead of talking to a model. */
const JOBS: FlagName[] = [
  "serve",
  "mcp",
  "list-sessions",
  "list-models",
  "preview",
  "diff",
  "undo",
  "redo",
  "doctor",
  "completion",
  "shell-init",
  "command",
  "why",
  "lint",
  "fmt",
  "fix",
  "test",
  "review",
];
const CONFLICTS: FlagName[][] = [
  [...JOBS, "query"],
  [...JOBS, "print", "json-events", "tui"],
  [...JOBS, "code", "json-events", "tui"],
  [...JOBS, "resume", "continue"],
  ...(["ssh", "container", "pod"] as const).map((target): FlagName[] => [target, "preview"]),
  [...JOBS.filter((name) => name !== "fix"), "posix", "query"],
  ["tui", "no-tui"],
  ["think", "no-think"],
];

export function parseCommandLine(argv: readonly string[]): Args {
  const { values, positionals, tokens } = parseArgs({ args: [...argv], options: FLAGS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(FLAGS, name)) throw new UsageError(unknownFlag(argv[token.index] ?? rawName));
    const takesValue = FLAGS[name as FlagName].type === "string";
    if (!takesValue && value !== undefined) throw new UsageError(`${rawName} takes no value.`);
    const missing = !value?.trim() || (!inlineValue && /^--?[a-z-]+$/.test(value));
    if (takesValue && missing) throw new UsageError(`${rawName} needs a value.`);
  }

  const args = { ...values } as Args;
  if (args.why || SCRIPT_JOBS.some((name) => args[name])) args.paths = positionals.splice(0);
  const words = [args.query ?? [], positionals].flat().join(" ");
  if (positionals.length > 0 && words.trim() === "") throw new UsageError("The query is empty.");
  if (words !== "") args.query = words;
  if (!args.help && !args.version) checkCombination(args);
  return args;
}

function checkCombination(args: Args): void {
  const label = (name: FlagName): string =>
    name === "query" ? `a query (${JSON.stringify(args.query?.slice(0, 40))})` : `--${name}`;
  for (const group of CONFLICTS) {
    const [first, second] = group.filter((name) => args[name] !== undefined);
    if (first && second) throw new UsageError(`${label(first)} cannot be used with ${label(second)}.`);
  }
  const stray = (["port", "host", "cors-origin"] as const).find((name) => args[name] !== undefined);
  if (stray && !args.serve) throw new UsageError(`--${stray} only works with --serve.`);
}

function unknownFlag(word: string): string {
  const typed = word.replace(/^-+|=.*$/gs, "");
  const [nearest] = Object.keys(FLAGS)
    .map((name) => ({ name, distance: name.startsWith(typed) ? 1 : distance(name, typed.slice(0, 40)) }))
    .filter((candidate) => typed.length > 2 && candidate.distance <= (typed.length > 4 ? 2 : 1))
    .sort((a, b) => a.distance - b.distance);
  const advice = nearest ? `Did you mean --${nearest.name}?` : "If it is part of your query, put -- before the query.";
  return `Unknown flag ${JSON.stringify(word.slice(0, 60))}. ${advice}`;
}

/** Levenshtein's. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, letter] of [...a].entries()) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (letter === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}
