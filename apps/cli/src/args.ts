import { type FlagValues, parseFlags, UsageError } from "@gaia/bash-agent/command-line";
import { FLAGS, type FlagName } from "./flags.ts";

/** The flags that were given. Plain words are the `paths` of a job on scripts, or else are joined into `query`. */
export type Args = FlagValues<typeof FLAGS> & {
  paths?: string[];
  /** Aborted once the time that `--timeout` gives is up. */
  deadline?: AbortSignal;
};

const SCRIPT_JOBS: FlagName[] = ["lint", "fmt", "fix", "posix", "test", "review"];

/** These do a job of their own instead of talking to a model. */
const JOBS: FlagName[] = [
  "serve",
  "mcp",
  "acp",
  "list-sessions",
  "list-models",
  "preview",
  "diff",
  "undo",
  "redo",
  "doctor",
  "show-config",
  "config-schema",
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
  [...JOBS.filter((name) => name !== "show-config"), "json", "json-events", "tui"],
  [...JOBS, "resume", "continue"],
  ["serve", "no-session"],
  ["mcp", "no-tools"],
  ["acp", "no-session"],
  ...(["ssh", "container", "pod"] as const).map((target): FlagName[] => [target, "preview"]),
  [...JOBS.filter((name) => name !== "fix"), "posix", "query"],
  ["tui", "no-tui"],
  ["think", "no-think"],
];

export function parseCommandLine(argv: readonly string[]): Args {
  const { values, positionals } = parseFlags(argv, FLAGS, "If it is part of your query, put -- before the query.");
  const args: Args = values;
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
  if (args.format !== undefined && !args.lint) throw new UsageError("--format only works with --lint.");
  if (args.check && !args.fmt && !args.fix) throw new UsageError("--check only works with --fmt or --fix.");
}
