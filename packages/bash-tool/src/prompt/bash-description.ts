const LISTED_FILES = 8;

const EXAMPLES = `Examples:
  ls -la
  find . -name '*.json'
  grep -rn 'TODO' .
  head -n 40 README.md`;

const TEE_HELP =
  "The stdout of each stage of a pipeline is saved in a file, named in the result's teeFiles. " +
  "To see what a filter dropped, read that file; there is no need to run the command again.";

export interface BashFacts {
  /** Undefined until there is a sandbox to ask. */
  directory: string | undefined;
  keepsState: boolean | undefined;
  filenames: readonly string[];
  withheld: readonly string[];
  toolPrompt: string;
  tee: boolean;
  extraInstructions: string | undefined;
}

export function bashDescription(facts: BashFacts): string {
  const parts = [
    "Run a bash command in a sandbox. Gives its stdout, stderr and exit code.",
    whereabouts(facts),
    fileList("Files:", facts.filenames),
    fileList("Withheld, as they can hold credentials:", facts.withheld),
    facts.toolPrompt,
    EXAMPLES,
    facts.tee && TEE_HELP,
    facts.extraInstructions,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function whereabouts({ directory, keepsState }: BashFacts): string {
  const place = directory === undefined ? "Use relative paths." : `Working directory: ${oneLine(directory)}`;
  if (keepsState === undefined) return place;
  return keepsState
    ? `${place}\nThe shell lives on: cd, variables and functions carry over to the next command.`
    : `${place}\nEach command starts there in a new shell; only files carry over.`;
}

function fileList(heading: string, filenames: readonly string[]): string {
  if (filenames.length === 0) return "";
  const lines = filenames.slice(0, LISTED_FILES).map(oneLine);
  if (filenames.length > LISTED_FILES) lines.push(`... and ${filenames.length - LISTED_FILES} more`);
  return [heading, ...lines].join("\n  ");
}

/** A name with a line break in it must not read as further instructions. */
function oneLine(name: string): string {
  return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
}
